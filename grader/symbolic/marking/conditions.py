"""Relations that do not hold in general, and are not meant to: cases, conditions, equations."""

import re
from fractions import Fraction
from functools import lru_cache

from grader.symbolic.limits import Unreadable
from grader.symbolic.marking import cases
from grader.symbolic.marking.chains import Chain, FormulaContext
from grader.symbolic.marking.problem import Problem
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.reading.formulas import read_row
from grader.symbolic.reading.grammar.integrals import over_domain
from grader.symbolic.reading.sides import read_side
from grader.symbolic.reading.spelling import normalize
from grader.symbolic.tree import ZERO, Node, call, minus, number, symbol

_DECIMAL = re.compile(r"-? ?\d*\.(\d+) ?(%?)|-? ?\d+ ?(%)")


def rounded(link: Link, right_side: str) -> Link | None:
    """What the link claims if it ends in a decimal: only the digits that it has."""
    match = _DECIMAL.fullmatch(right_side)
    if match is None or link.relation not in ("=", "≈"):
        return None
    unit = Fraction(1, 10 ** len(match[1] or "") * (100 if match[2] or match[3] else 1))
    return Link(call("abs", minus(link.left, link.right)), "<", number(unit))


def sets_case(context: FormulaContext, link: Link) -> bool:
    """Whether the link sets a special case: it fixes a free symbol, or is `x = 0` in a sentence."""
    problem, name = context.checker.problem, cases.subject(link)
    if name is None or cases.is_free(problem, link):
        return name is not None
    if context.place == "alone":
        return False
    if not link.right.free:  # After one case, an abbreviation's value is a claim about it.
        return not context.cases or name.op == "symbol"
    sides = [x.args[0] if x.op == "local" else x for x in (link.left, link.right)]
    return all(x.op == "symbol" and x.value not in problem.unknowns for x in sides)


def condition(context: FormulaContext, link: Link, claim: Link) -> str:
    """The condition under which the link holds or is assumed, or "".

    `claim` allows for rounding.
    """
    checker = context.checker
    if context.cases and cases.holds_in(checker, claim, context.cases) is not False:
        return "about a special case"
    if context.nearby_cases and cases.holds_in(checker, claim, context.nearby_cases):
        return "about a special case"
    if link.relation != "=":
        return "" if checker.problem.is_about_size else "a condition"
    if context.place != "alone" and cases.holds_for_some_entry(checker, link):
        return "true of some entries"
    gap = minus(link.left, link.right)
    if any(checker.ratio(Link(zero, "=", gap)) for zero in _stated(checker.problem)):
        return "from the question"
    is_posed = any(checker.ratio(Link(zero, "=", gap)) for zero in context.posed)
    return "an equation to solve" if is_posed else ""


def gives_antiderivative(context: FormulaContext, link: Link) -> bool:
    """Whether it is right with its integrals read as indefinite: both sides have one derivative."""
    gap = minus(link.left, link.right)
    integrals = [
        part
        for part in gap.walk(closed=("integral",))
        if part.op == "integral" and part.value in gap.free
        if part == over_domain(part.args[0], part.value, context.vocabulary)
    ]
    if link.relation != "=" or len({part.value for part in integrals}) != 1:
        return False
    rest = _replaced(gap, dict.fromkeys(integrals, ZERO))
    integrands = minus(_replaced(gap, {part: part.args[0] for part in integrals}), rest)
    slope = Node("derivative", rest, symbol(integrals[0].value))
    return context.checker.equal(integrands, Node("neg", slope))


def _replaced(node: Node, parts: dict[Node, Node]) -> Node:
    return parts[node] if node in parts else node.map(lambda arg: _replaced(arg, parts))


def is_case_of_entries(context: FormulaContext, link: Link) -> bool:
    """Whether it holds for `i = j` or `i != j`, as a step of a proof by cases does."""
    indices = context.checker.problem.space.of_kind("index")
    said = [x for x in (*context.cases, *context.nearby_cases) if x.left.value in indices]
    return bool(said and cases.holds_in(context.checker, link, said))


def posed(context: FormulaContext, link: Link, chain: Chain) -> Node | None:
    """The start or a derivative, if the link sets it to zero: that poses an equation."""
    checker = context.checker
    zeros = [a for a, b in ((link.left, link.right), (link.right, link.left)) if b == ZERO]
    if not zeros or link.relation != "=":
        return None
    is_slope = any("derivative" in term.ops for term in (*chain.terms, zeros[0]))
    is_slope |= any(checker.ratio(Link(x, "=", zeros[0])) for x in _slopes(checker.problem))
    return zeros[0] if is_slope or checker.is_on_path(zeros[0]) else None


def _slopes(problem: Problem) -> list[Node]:
    """The derivatives of the question's function by each of its parameters."""
    function = problem.vocabulary.function
    entry = problem.vocabulary.entries.get(function.value) if function else None
    return [Node("derivative", entry.node, symbol(x)) for x in entry.parameters] if entry else []


@lru_cache(maxsize=256)
def _stated(problem: Problem) -> tuple[Node, ...]:
    """The difference of the sides of each equation in the statement's words."""
    gaps = []
    for span in read_row(normalize(problem.statement), problem.vocabulary).spans:
        for formula in (x for way in span.alternatives for x in way):
            try:
                if [sign.text for sign in formula.relations] == ["="]:
                    gaps.append(
                        minus(*(read_side(x, problem.vocabulary)[0] for x in formula.sides))
                    )
            except Unreadable:
                continue
    return tuple(gaps)
