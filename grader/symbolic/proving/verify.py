"""Proves an author's derivation: the declaration, the solution, the broken chain and the truth."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from grader.errors import InputError
from grader.symbolic.limits import Meter, OutOfWork, Unreadable
from grader.symbolic.marking.chain import Walk
from grader.symbolic.marking.faults import quoted
from grader.symbolic.marking.marks import judge
from grader.symbolic.marking.problem import Problem, load, reading
from grader.symbolic.marking.progress import claims
from grader.symbolic.numbers.agreement import Link, examine, value_at
from grader.symbolic.numbers.intervals import Interval, NoValue
from grader.symbolic.numbers.matrices import Value, entries, is_array, is_vector
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import contains
from grader.symbolic.proving import exact, proofs
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.lines import split_lines
from grader.symbolic.spec import FEATURES, PRIVATE_KEYS, PUBLIC_KEYS, Spec, listed
from grader.symbolic.tree import Node
from grader.symbolic.writing.printing import show

_POINTS = 2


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


def _declaration(spec: Spec, problem: Problem) -> Iterator[str]:
    for key in spec.get("form", {}).keys() - {"uses", "without", "at_most"}:
        yield f"Remove the unknown key `form.{key}`."
    for name in problem.form.at_most.keys() - FEATURES.keys() - problem.vocabulary.entries.keys():
        yield f"`form` counts `{name}`: use a declared name or one of {', '.join(FEATURES)}."
    trial = problem.trial()
    if len(trial.solutions) < 3:
        yield "No solution of `start` was found for some values: narrow the domains."
        return
    if not all(examine(link, trial.solutions, Meter()).holds for link in problem.facts):
        yield "One of `facts` does not hold: make it true with a domain or with `given`."
    others = [Link(problem.starts[0], "=", start) for start in problem.starts[1:]]
    others += [link for way in problem.premises[1:] for link in way]
    if not all(examine(link, trial.solutions, Meter()).holds for link in others):
        yield "The ways to `start` differ: make them say the same."


def _chains(spec: Spec, problem: Problem) -> Iterator[str]:
    verdict = judge(problem, spec["solution"])
    if verdict.status != "passed":
        yield f"Mend `solution`, which does not earn full marks. {verdict.message}"
    elif verdict.message:
        yield f"Add brackets to `solution`. {verdict.message}"
    for start in listed(spec, "start") + listed(spec, "bound"):
        if judge(problem, start).credit > 0:
            yield "The question repeated earns marks: narrow `form` so that `start` is not in it."
    fault = Walk(problem, split_lines(spec["broken"])).fault
    if fault is None or not fault.is_sure:
        yield "`broken` is not refused: put a real slip in it."
    elif fault.line != spec["broken_line"] or "cannot be read" in fault.message:
        yield f"`broken` should have its slip at line {spec['broken_line']}. {fault.message}"


def _truth(spec: Spec, problem: Problem, reference: object) -> Iterator[str]:
    """sympy works from the premise alone, and must arrive where the solution does."""
    walk = Walk(problem, split_lines(spec["solution"]))
    trial = problem.trial()
    points = (trial.boundary or trial.solutions)[:_POINTS]
    if problem.premises:
        results = [claims(problem, c, wanted) for wanted in problem.wanted for c in walk.chains]
        pairs = [(link.left, link.right) for link in problem.premises[0]]
        pairs += [(found[-1].left, found[-1].right) for found in results if found]
        truth = problem.wanted[0]
    else:
        terms = [term for chain in walk.chains for term in chain.terms if walk.is_on_track(term)]
        truth = problem.starts[0]
        pairs = [(truth, terms[-1])]
    for point in points:
        floats = exact.in_floats(point)
        for by_sympy, ours in pairs:
            if not _close(exact.value(by_sympy, floats), value_at(ours, point, Meter()), 1e-10):
                yield "sympy's value of `start` differs from the solution's: check both."
                return
        if "reference" in spec and (
            fault := _against(spec["reference"], problem, truth, point, reference)
        ):
            yield fault
            return


def _roots(problem: Problem) -> Iterator[str]:
    """Lines are judged at one solution of the start. sympy must find that one, and no other."""
    if not problem.premises:
        return
    trial = problem.trial()
    ours = (trial.boundary or trial.solutions)[0]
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
            contains(problem.space.domains[name], Interval.of(Fraction(float(x))))
            for name, value in solved.items()
            for x in entries(value)
        )
        if is_allowed and not all(_close(x, ours.values[n], 1e-10) for n, x in solved.items()):
            yield "sympy finds a second solution of `start`: narrow the unknowns' domains."
            return


def _proofs(spec: Spec, problem: Problem) -> Iterator[str]:
    if proofs.can_prove(problem):
        proved, steps = proofs.prove(problem, spec["solution"])
        for step in [step for step in filter(proofs.is_provable, steps) if step not in proved][:1]:
            claim = quoted(f"{show(step.left)} = {show(step.right)}")
            yield f"sympy cannot prove {claim} in `solution`: take a smaller step there."


def _against(link: Spec, problem: Problem, truth: Node, point: Point, reference: object) -> str:
    name = link.get("function", "")
    if not callable(function := getattr(reference, name, None)):
        return f"The reference has no function `{name}`: mend `reference.function`."
    floats = exact.in_floats(point)
    with reading("reference"):
        arguments = [parse(text, problem.vocabulary) for text in link.get("arguments", [])]
        truth = parse(link["equals"], problem.vocabulary) if "equals" in link else truth
    given = [_plain(exact.value(argument, floats)) for argument in arguments]
    try:
        result = function(*given)
        result = result[link["part"]] if "part" in link else result
        if _close(exact.value(truth, floats), np.asarray(result, dtype=float), 1e-6):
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
