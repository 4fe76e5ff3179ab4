"""The points at which a problem's links are tried: on its solution, and off it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.symbolic.limits import Meter, Unreadable
from grader.symbolic.marking.problem import Problem
from grader.symbolic.numbers import probes
from grader.symbolic.numbers.agreement import sides_at, truth
from grader.symbolic.numbers.intervals import PRECISION
from grader.symbolic.numbers.matrices import entries
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import MODERATE_POINTS, contains
from grader.symbolic.numbers.solving import solve
from grader.symbolic.tree import Node, minus

SCALAR_POINTS = 14
_ARRAY_POINTS = 3
_SOLVED_POINTS = 4
_MOST_SOLVED_BITS = 2 * PRECISION


@dataclass(frozen=True)
class PointSet:
    solutions: tuple[Point, ...]
    """Every link has to hold here."""
    others: tuple[Point, ...] = ()
    """The premise is false here, so a link that holds here too says nothing of the unknown."""
    boundary: tuple[Point, ...] = ()
    """Here the sides of an inequality are equal."""
    is_coarse: bool = False
    """The points do not reach as far as the constants call for: they can only refute."""


@lru_cache(maxsize=4096)
def points_for(problem: Problem, *nodes: Node) -> PointSet:
    """The points that these expressions call for."""
    integrals = [side for side in problem.asked if "integral" in side.ops and problem.premises]
    settings = probes.settings_for(
        problem.space, *nodes, *integrals, is_solved=bool(problem.premises)
    )
    return _point_set(problem, settings)


@lru_cache(maxsize=256)
def _point_set(problem: Problem, settings: probes.ProbeSettings) -> PointSet:
    space = problem.space
    if settings.is_coarse:
        return replace(_point_set(problem, replace(settings, is_coarse=False)), is_coarse=True)
    if not problem.premises:
        count = SCALAR_POINTS if space.is_scalar else _ARRAY_POINTS * (3 if problem.bound else 1)
        return PointSet(probes.points(space, settings, count))
    if settings.bits > _MOST_SOLVED_BITS:
        return replace(
            _point_set(problem, replace(settings, bits=_MOST_SOLVED_BITS)), is_coarse=True
        )
    drawn = _to_solve(problem, settings, problem.unknowns)
    solved = tuple(filter(None, (solved_at(problem, point) for point in drawn)))
    if not problem.is_inequality:
        return PointSet(solved, drawn[:2])
    premise = problem.premises[0][0]
    inside: list[Point] = []
    outside: list[Point] = []
    for point in (near for root in solved for near in _around(problem, root)):
        is_true = truth(premise.relation, *sides_at(premise, point, Meter()))
        if is_true is not None:
            (inside if is_true else outside).append(point)
    return PointSet(tuple(inside), tuple(outside), solved)


def _to_solve(
    problem: Problem, settings: probes.ProbeSettings, unknowns: Sequence[str]
) -> tuple[Point, ...]:
    """The points at which to solve for them. That is slow, so they ignore the constants."""
    space = problem.space
    settings = replace(settings, landmarks=None if settings.landmarks is None else frozenset())
    if space.is_scalar:
        return probes.points(space, settings, _SOLVED_POINTS)
    if all(len(space.domains[name].sizes) < 2 for name in unknowns):
        return probes.points(space, settings, _ARRAY_POINTS)[: _ARRAY_POINTS + 2]

    def count(point: Point) -> int:
        return sum(len(entries(point.values[name])) for name in unknowns)

    drawn = probes.points(space, replace(settings, landmarks=None), MODERATE_POINTS)
    return tuple(sorted(drawn, key=count)[:_ARRAY_POINTS])


@lru_cache(maxsize=1024)
def solved_at(problem: Problem, point: Point) -> Point | None:
    gaps = [minus(link.left, link.right) for link in problem.premises[0]]
    return solve(problem.space, gaps, problem.unknowns, point)


@lru_cache(maxsize=256)
def solved_but_for(problem: Problem, point: Point, variable: Node) -> Point | None:
    """With the other unknowns at their best, as when they have been eliminated already."""
    others = [name for name in problem.unknowns if name not in variable.free]
    gaps = [
        minus(link.left, link.right)
        for link in problem.premises[0]
        if not (link.left.op == "derivative" and link.left.args[1].free & variable.free)
    ]
    try:
        return solve(problem.space, gaps, others, point) if others and gaps else None
    except Unreadable:
        return None


@lru_cache(maxsize=256)
def stationary_points(problem: Problem, gradient: tuple[Node, ...]) -> tuple[Point, ...]:
    """Points with the variables of these derivatives moved to where all of them are zero."""
    variables = [slope.args[1].value for slope in gradient]
    drawn = _to_solve(problem, probes.settings_for(problem.space, is_solved=True), variables)
    try:
        return tuple(filter(None, (solve(problem.space, gradient, variables, x) for x in drawn)))
    except Unreadable:
        return ()


def _around(problem: Problem, root: Point) -> Iterator[Point]:
    name = problem.unknowns[0]
    x, hair = root.values[name], Fraction(1, 10**20)
    near = (x * Fraction(5, 4), x * Fraction(3, 4), x + hair, x - hair)
    for place in (*near, x * 40, x / 40, -x, x):
        if contains(problem.space.domains[name], place):
            yield replace(root, values={**root.values, name: place})
