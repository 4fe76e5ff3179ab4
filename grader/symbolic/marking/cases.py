"""Special cases, which a sentence sets with `z = 0` or `i != j`, and what holds in them."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from grader.symbolic.limits import Unreadable
from grader.symbolic.marking.point_sets import points_for, solved_at
from grader.symbolic.marking.problem import Problem
from grader.symbolic.marking.rulings import Checker
from grader.symbolic.numbers.agreement import Link, holds, value_at
from grader.symbolic.numbers.intervals import NoValue
from grader.symbolic.numbers.matrices import each, is_array
from grader.symbolic.numbers.point import Point
from grader.symbolic.tree import NAMES, Node

_POINTS = 3


def subject(link: Link) -> Node | None:
    """The name that stands alone on the left, with or without a subscript."""
    left = link.left.args[0] if link.left.op in ("index", "guess") else link.left
    return left if left.op in NAMES else None


def is_free(problem: Problem, link: Link) -> bool:
    """Whether it fixes a symbol that may take any value, which nothing could derive."""
    name = subject(link)
    if name is None or name.op != "symbol":
        return False
    sought = {slope.args[1].value for gradient in problem.gradients for slope in gradient}
    is_set = (name.free | link.right.free) & {*problem.unknowns, *problem.space.given, *sought}
    abbreviations = (x for x in link.right.walk(NAMES) if x.op in ("named", "local"))
    return not is_set and not any(name.value in x.free for x in abbreviations)


def holds_in(checker: Checker, link: Link, cases: Sequence[Link]) -> bool | None:
    """Whether the link holds in these special cases. None if no point meets them."""
    try:
        points = _points(checker, link, cases)
        outcome = checker.at(link, points).outcome if points else "undecided"
    except Unreadable:
        return None
    return None if outcome == "undecided" else outcome == "holds"


def holds_for_some_entry(checker: Checker, link: Link) -> bool:
    """Whether it holds at some index. A sentence may say in words which entries it means."""
    if not _indices(checker.problem, link):
        return False
    points = _for_each_entry(checker.problem, link, points_for(checker.problem).solutions[1])
    return any(holds(link, (point,), checker.meter) for point in points)


def _indices(problem: Problem, *links: Link) -> list[str]:
    names = {name for x in links for name in x.left.free | x.right.free}
    return sorted(names & problem.space.indices)


def _for_each_entry(problem: Problem, link: Link, point: Point, *others: Link) -> list[Point]:
    indices = _indices(problem, link, *others)[:3]
    choices = itertools.product(*(point.ranges.get(index, (1, 2))[:3] for index in indices))
    return [
        replace(point, values={**point.values, **dict(zip(indices, x, strict=True))})
        for x in choices
    ]


def _points(checker: Checker, link: Link, cases: Sequence[Link]) -> tuple[Point, ...]:
    problem = checker.problem
    drawn = points_for(problem, link.left, link.right)
    points = [
        x for p in drawn.solutions[:_POINTS] for x in _for_each_entry(problem, link, p, *cases)
    ]
    for case in {subject(case): case for case in cases}.values():
        if meeting := [point for point in points if _meets(checker, case, point)]:
            points = meeting
        else:
            points = list(filter(None, (_imposed(checker, case, x) for x in points[:_POINTS])))
    return tuple(points)


def _meets(checker: Checker, case: Link, point: Point) -> bool:
    if case.relation == "!=":
        return not holds(replace(case, relation="="), (point,), checker.meter)
    return case.relation[0] in "=<>" and holds(case, (point,), checker.meter)


def _imposed(checker: Checker, case: Link, point: Point) -> Point | None:
    problem, name = checker.problem, subject(case)
    if name is None or name.op != "symbol" or case.relation != "=" or name.value in point.ranges:
        return None
    if case.left.op == "index" and not all(index.free for index in case.left.args):
        return None
    old, new = point.values.get(name.value), value_at(case.right, point, checker.meter)
    if (
        old is None
        or isinstance(new, NoValue)
        or (type(old) is int)
        or is_array(new) > is_array(old)
    ):
        return None
    new = each(lambda _: new, old) if is_array(old) and not is_array(new) else new
    point = replace(point, values={**point.values, name.value: new})
    if not _meets(checker, case, point):  # As `A = A^T` is not brought about by setting `A`.
        return None
    is_solved = problem.premises and name.value not in problem.unknowns
    return solved_at(problem, point) if is_solved else point
