"""Tells whether a lone expression that does not follow is a false step, or is only mentioned."""

from grader.symbolic.marking.notes import mistake_in
from grader.symbolic.marking.path import Mention, Path
from grader.symbolic.marking.quantities import CONSTANT, Quantity, parts
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.tree import Node


def is_claim(path: Path, mention: Mention, result_at: int | None) -> bool:
    """Whether it was meant as a step. `result_at` is the first chain that has the result."""
    problem, node = path.checker.problem, mention.node
    if result_at is None or mention.position <= result_at:
        is_result = result_at is None and problem.form.fits(node)
        could_be_step = bool(problem.starts or is_result or node.free & set(problem.unknowns))
    else:
        is_result = mention.is_offered and not mention.has_subject and problem.form.fits(node)
        could_be_step = is_result and bool(problem.starts)
    asked = {name for side in problem.asked for name in side.free}
    is_entry = bool(node.free.intersection(problem.space.of_kind("index")) - asked)
    stands_alone = mention.note is not None and mention.note.kind == "refuted"
    if not (stands_alone or (could_be_step and not is_entry)) or is_part_of_work(path, node):
        return False
    # Within a sentence, only a usual mistake shows that it was meant as the next step.
    ruling = mention.note.ruling if mention.note else None
    return mention.is_offered or bool(ruling and ruling.point and mistake_in(path.checker, ruling))


def is_part_of_work(path: Path, node: Node) -> bool:
    """Whether it is a part of the question or of a line, or a product of such parts."""
    checker, problem = path.checker, path.checker.problem

    def whole(expression: Node) -> Quantity:
        return parts(problem, expression, checker.meter)[0]

    is_offer = bool(problem.starts) and problem.form.fits(node)
    if not (node.free or is_offer) or whole(node).value is None:
        return True
    slopes = (side for side in problem.asked if side.op == "derivative")
    asked = (*problem.starts, *slopes)
    known = [part for other in _work(path, node) for part in parts(problem, other, checker.meter)]
    if any((x.value, x.size) == (whole(node).value, whole(node).size) for x in known):
        return not checker.is_on_path(Node("neg", node))
    if is_offer or any(checker.ratio(Link(x, "=", node)) for x in asked):
        return False
    values = {part.value for part in known} | {CONSTANT}
    return all(values & {whole(x).value, *whole(x).powers} for x in _factors(node))


def _work(path: Path, node: Node) -> list[Node]:
    problem = path.checker.problem
    facts = (side for fact in problem.facts for side in (fact.left, fact.right))
    names = (x.node for x in path.vocabulary.entries.values() if x.node.args[:1] != (node,))
    terms = (term for chain in path.chains if chain.terms[0] != node for term in chain.terms)
    return list(dict.fromkeys([*problem.asked, *problem.lemmas, *facts, *names, *terms]))


def _factors(node: Node) -> list[Node]:
    if node.op in ("mul", "div", "neg", "transpose"):
        return [factor for arg in node.args for factor in _factors(arg)]
    return _factors(node.args[0]) if node.op == "pow" and not node.args[1].free else [node]
