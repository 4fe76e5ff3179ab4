"""Proves an author's derivation: the declaration, the solution, the broken chain and the truth."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from grader.errors import InputError
from grader.symbolic.limits import Meter, OutOfWork, Unreadable
from grader.symbolic.marking.certainty import NUMERIC, can_prove, links_and_results
from grader.symbolic.marking.declaration import errors_in, links
from grader.symbolic.marking.marks import Marked, judge
from grader.symbolic.marking.milestones import Routes
from grader.symbolic.marking.notes import quoted
from grader.symbolic.marking.point_sets import points_for
from grader.symbolic.marking.problem import Problem, load
from grader.symbolic.numbers import probes
from grader.symbolic.numbers.agreement import Link, counterexample, examine, value_at
from grader.symbolic.numbers.intervals import Interval, NoValue
from grader.symbolic.numbers.matrices import Value, each, entries, is_array, is_vector
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import contains
from grader.symbolic.printing import show
from grader.symbolic.proving import exact, proofs
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.vocabulary import FUNCTIONS
from grader.symbolic.spec import FEATURES, PRIVATE_KEYS, PUBLIC_KEYS, Spec, listed
from grader.symbolic.tree import Node

_POINTS = 2
_POINTS_FOR_A_FACT = 200


def faults_of(spec: Spec, reference: object) -> list[str]:
    faults = [
        f"Remove the unknown key `{key}`." for key in spec if key not in PUBLIC_KEYS + PRIVATE_KEYS
    ]
    faults += [f"Add `{key}`." for key in ("solution", "broken", "broken_line") if key not in spec]
    try:
        if not faults:
            problem = load(spec)
            faults = list(_declaration(spec, problem)) or list(_chains(spec, problem))
            faults = faults or list(_truth(spec, problem, reference))
            faults = faults or [*_roots(problem), *_proofs(spec, problem)]
    except (InputError, Unreadable, NoValue) as error:
        faults.append(f"The declaration is not usable: {error}.")
    except (TypeError, ValueError, AttributeError, LookupError) as error:
        faults.append(
            f"The declaration is not usable: a key holds the wrong kind of value ({error})."
        )
    except OutOfWork:
        faults.append("The declaration takes too much work to check: simplify it.")
    return faults


def clashes_of(spec: Spec) -> list[str]:
    """A declared name wins over the notation that is spelled the same."""
    problem = load(spec)
    vocabulary, ops = problem.vocabulary, {op for side in problem.asked for op in side.ops}
    hidden = dict.fromkeys(FUNCTIONS, "the function") | {"e": "the base of `e^x`"}
    if vocabulary.having("array"):
        hidden |= {"T": "the transpose in `A^T`", "I": "the identity matrix"}
    elif "derivative" in ops:
        hidden |= {"d": "the `d` of `d/dx`"}
    if vocabulary.having("random") or "integral" in ops:
        hidden |= {"E": "the expectation `E[...]`"}
    if vocabulary.having("outcome"):
        hidden |= {"P": "the probability `P(...)`"}
    return [
        f"The name `{name}` clashes with {hidden[name]}: choose another."
        for name in vocabulary.entries
        if name in hidden
    ]


def _declaration(spec: Spec, problem: Problem) -> Iterator[str]:
    for key in spec.get("form", {}).keys() - {"uses", "without", "at_most"}:
        yield f"Remove the unknown key `form.{key}`."
    for name in problem.form.at_most.keys() - FEATURES.keys() - problem.vocabulary.entries.keys():
        yield f"`form` counts `{name}`: use a declared name or one of {', '.join(FEATURES)}."
    solutions = points_for(problem).solutions
    if len(solutions) < 3 and problem.space.domains:
        fix = "narrow the domains, and declare the larger size first"
        yield f"No solution of `start` was found for some values: {fix}."
        return
    for text in listed(spec, "facts"):
        yield from islice(_failures(problem, text), 1)
    others = [Link(problem.starts[0], "=", start) for start in problem.starts[1:]]
    others += [link for way in problem.premises[1:] for link in way]
    if not all(
        examine(x, points_for(problem, x.left, x.right).solutions, Meter()).holds for x in others
    ):
        yield "The ways to `start` differ: make them say the same."


def _failures(problem: Problem, fact: str) -> Iterator[str]:
    for link in links(fact, problem.vocabulary):
        points = points_for(problem, link.left, link.right).solutions
        is_cheap = (
            problem.space.is_scalar
            and not problem.premises
            and "integral" not in link.left.ops | link.right.ops
        )
        if is_cheap and link.relation != "=":  # An inequality can fail in a narrow range alone.
            points += probes.points(problem.space, probes.ProbeSettings(), _POINTS_FOR_A_FACT)
        finding = examine(link, points, Meter())
        if finding.point:
            names = [
                name for name in problem.space.domains if name in link.left.free | link.right.free
            ]
            example = counterexample(link, finding.point, names, ("the left side", "the right"))
            fix = "Make it true with a domain or with `given`."
            yield f"The fact {quoted(fact)} does not hold: {example}. {fix}"
        elif not finding.holds:
            yield f"The fact {quoted(fact)} cannot be decided: narrow the domains."


def _marked(spec: Spec, text: str) -> Marked:
    return judge(load(spec), Routes.of(spec), text)


def _chains(spec: Spec, problem: Problem) -> Iterator[str]:
    solution = _marked(spec, spec["solution"])
    kinds = {note.kind for note in solution.assessment.notes} if solution.assessment else set()
    if solution.verdict.status != "passed":
        yield f"Mend `solution`, which does not earn full marks. {solution.verdict.message}"
    elif "reading" in kinds:
        yield f"Add brackets to `solution`. {solution.verdict.message}"
    for number, text in enumerate(listed(spec, "routes"), 1):
        if (route := _marked(spec, text)).fault:
            yield f"Mend route {number} of `routes`. {route.verdict.message}"
    for start in listed(spec, "start") + listed(spec, "bound"):
        if _marked(spec, start).verdict.credit > 0:
            yield "The question repeated earns marks: narrow `form` so that `start` is not in it."
    broken = _marked(spec, spec["broken"])
    if broken.fault is None:
        yield "`broken` is not refused: put a real slip in it."
    elif broken.fault.kind == "undecided":
        yield f"`broken` is not refused. {broken.verdict.message}"
    elif broken.fault.row.number != spec["broken_line"] or "cannot be read" in broken.fault.reason:
        line = spec["broken_line"]
        yield f"`broken` should have its slip at line {line}. {broken.verdict.message}"


def _truth(spec: Spec, problem: Problem, reference: object) -> Iterator[str]:
    """sympy works from the premise alone, and must arrive where the solution does."""
    assessment = _marked(spec, spec["solution"]).assessment
    results = {x.target: x.link for x in assessment.claimed_results}.values() if assessment else ()
    found = points_for(problem, *problem.asked)
    truth = (*problem.wanted, *problem.starts)[0]
    premises = problem.premises[0] if problem.premises else ()
    pairs = [] if problem.bound else [(x.left, x.right) for x in (*premises, *results)]
    for point in (found.boundary or found.solutions)[:_POINTS]:
        for by_sympy, ours in pairs:
            if not _close(_second_opinion(by_sympy, point), value_at(ours, point, Meter()), 1e-8):
                yield "sympy's value of `start` differs from the solution's: check both."
                return
        if "reference" in spec and (
            fault := _against(spec["reference"], problem, truth, point, reference)
        ):
            yield fault
            return


def _second_opinion(node: Node, point: Point) -> Value:
    if node.ops & NUMERIC:
        return value_at(node, point, Meter())
    return exact.value(node, exact.in_floats(point))


def _roots(problem: Problem) -> Iterator[str]:
    """Lines are judged at one solution of the start. sympy must find that one, and no other."""
    if not problem.premises or any(side.ops & NUMERIC for side in problem.asked):
        return
    ours = (points_for(problem).boundary or points_for(problem).solutions)[0]
    found: list[list[Point]] = []
    proofs.bounded(
        lambda: found.append(
            exact.roots(problem.space, problem.premises[0], problem.unknowns, ours)
        )
    )
    for root in found[0] if found else ():
        solved = {name: root.values[name] for name in problem.unknowns}
        if not all(x.is_number for value in solved.values() for x in entries(value)):
            yield "`start` leaves an unknown free: add an equation that fixes it."
            return
        is_allowed = all(
            contains(
                problem.space.domains[name], each(lambda x: Interval.of(Fraction(float(x))), value)
            )
            for name, value in solved.items()
        )
        if is_allowed and not all(_close(x, ours.values[n], 1e-10) for n, x in solved.items()):
            yield "sympy finds a second solution of `start`: narrow the unknowns' domains."
            return


def _proofs(spec: Spec, problem: Problem) -> Iterator[str]:
    if can_prove(problem):
        steps, results = links_and_results(_marked(spec, spec["solution"]))
        proved = proofs.proved(problem.space, steps, results)
        for step in [step for step in filter(proofs.is_provable, steps) if step not in proved][:1]:
            claim = quoted(f"{show(step.left)} = {show(step.right)}")
            yield f"sympy cannot prove {claim} in `solution`: take a smaller step there."


def _against(link: Spec, problem: Problem, truth: Node, point: Point, reference: object) -> str:
    name = link.get("function", "")
    if not callable(function := getattr(reference, name, None)):
        return f"The reference has no function `{name}`: mend `reference.function`."
    with errors_in("reference"):
        arguments = [parse(text, problem.vocabulary) for text in link.get("arguments", [])]
        truth = parse(link["equals"], problem.vocabulary) if "equals" in link else truth
    given = [_plain(_second_opinion(argument, point)) for argument in arguments]
    try:
        result = function(*given)
        result = result[link["part"]] if "part" in link else result
        if _close(_second_opinion(truth, point), np.asarray(result, dtype=float), 1e-6):
            return ""
    except Exception as error:
        return f"The reference's `{name}` raised {error!r}: mend `reference.arguments`."
    return f"The reference's `{name}` disagrees with sympy's value of the derivation: mend one."


def _plain(value: Value) -> Any:
    if not is_array(value):
        return float(value)
    return value.astype(float).ravel() if is_vector(value) else value.astype(float)


def _close(a: Value, b: Value, tolerance: float) -> bool:
    if isinstance(b, NoValue):
        return False
    x, y = ([float(entry) for entry in entries(value)] for value in (a, b))
    return (len(x) == len(y) or y == [0.0]) and np.allclose(x, y, tolerance, tolerance)
