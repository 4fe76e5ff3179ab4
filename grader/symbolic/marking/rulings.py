"""Decides one link, at the points where it claims to hold."""

from dataclasses import dataclass, replace
from typing import Literal

from grader.symbolic.limits import Meter, PastLimit, Unreadable
from grader.symbolic.marking.point_sets import points_for, solved_but_for
from grader.symbolic.marking.problem import Problem
from grader.symbolic.numbers import agreement
from grader.symbolic.numbers.agreement import Link, Valueless, examine, sides_at
from grader.symbolic.numbers.intervals import NoValue
from grader.symbolic.numbers.matrices import MatrixMismatch, ShapeMismatch, is_array, shape_of
from grader.symbolic.numbers.point import Point
from grader.symbolic.tree import ZERO, Node

RulingOutcome = Literal["holds", "undecided", "refuted", "mismatch", "unreadable"]
OUTCOMES: tuple[RulingOutcome, ...] = ("holds", "undecided", "refuted", "mismatch", "unreadable")
"""From the best to the worst, among the readings of one link."""


@dataclass(frozen=True)
class Ruling:
    outcome: RulingOutcome
    link: Link
    reason: str = ""
    point: Point | None = None
    """Where it fails."""
    points: tuple[Point, ...] = ()
    """Where it was tried."""
    is_plain: bool = False
    """Whether no other convention could excuse it: two matrices do not fit, or it divides by 0."""


class Checker:
    """Rules on the links of one derivation, within one budget of work."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.meter = problem, Meter()

    def rule(self, link: Link) -> Ruling:
        try:
            return self._rule(link)
        except PastLimit:
            raise
        except ShapeMismatch as error:
            points, is_plain = points_for(self.problem).solutions, isinstance(error, MatrixMismatch)
            return Ruling("mismatch", link, str(error), None, points, is_plain)
        except Unreadable as error:
            is_plain = isinstance(error, Valueless) and bool(link.left.free | link.right.free)
            return Ruling("unreadable", link, str(error), is_plain=is_plain)

    def holds(self, link: Link) -> bool:
        return self.rule(link).outcome == "holds"

    def equal(self, a: Node, b: Node) -> bool:
        return a == b or self.holds(Link(a, "=", b))

    def is_on_path(self, term: Node) -> bool:
        return bool(self.problem.starts) and self.equal(self.problem.starts[0], term)

    def is_identity(self, link: Link) -> bool:
        """Whether it holds off the solution too."""
        try:
            points = points_for(self.problem, link.left, link.right).others
            return self.at(link, points).outcome == "holds"
        except Unreadable:
            return False

    def is_set_to_zero(self, term: Node) -> bool:
        """Whether it is a derivative that vanishes at the solution, as those of the start do."""
        is_zero = Link(term, "=", ZERO)
        return (
            bool(self.problem.premises)
            and "derivative" in term.ops
            and agreement.holds(is_zero, points_for(self.problem, term).solutions, self.meter)
            and not self.is_identity(is_zero)
        )

    def ratio(self, link: Link) -> float | None:
        """The constant by which the right side exceeds the left, whatever the unknowns are."""
        found = points_for(self.problem, link.left, link.right)
        return agreement.ratio(link, found.others or found.solutions[:3], self.meter)

    def as_identity(self, link: Link, slope: Node) -> Ruling:
        """A link that works the derivative `slope` out has to hold off the solution too."""
        others = points_for(self.problem, link.left, link.right).others
        try:
            ruling = self.at(link, others)
        except ShapeMismatch as error:
            return Ruling("mismatch", link, str(error))
        if ruling.outcome != "refuted":
            return ruling
        variable = next(part.args[1] for part in slope.walk() if part.op == "derivative")
        nearer = tuple(filter(None, (solved_but_for(self.problem, x, variable) for x in others)))
        return self.at(link, nearer) if agreement.holds(link, nearer, self.meter) else ruling

    def at(self, link: Link, points: tuple[Point, ...]) -> Ruling:
        """Raises `Unreadable` where a side cannot be worked out."""
        finding = examine(link, points, self.meter)
        if finding.point is None:
            return Ruling("holds" if finding.holds else "undecided", link)
        sides = sides_at(link, finding.point, self.meter)
        if any(isinstance(x, NoValue) for x in sides) or len(set(map(shape_of, sides))) == 1:
            return Ruling("refuted", link, "does not follow", finding.point, points)
        # Books differ on whether a gradient is a row or a column.
        is_slope = "derivative" in (link.left.op, link.right.op) and all(map(is_array, sides))
        if is_slope and sides[0].shape == sides[1].T.shape:
            return self.at(replace(link, right=Node("transpose", link.right)), points)
        raise ShapeMismatch(f"it sets {shape_of(sides[0])} against {shape_of(sides[1])}")

    def _rule(self, link: Link) -> Ruling:
        problem = self.problem
        found = points_for(problem, link.left, link.right)
        ruling = self.at(link, found.solutions)
        if problem.is_inequality and link.relation == "=" and ruling.outcome != "holds":
            ruling = self.at(link, found.boundary)
        elif problem.is_inequality and ruling.outcome == "holds" and not self.is_identity(link):
            for point in found.others:
                if examine(link, (point,), self.meter).holds:
                    reason = "allows values that the start rules out"
                    return Ruling("refuted", link, reason, point)
        if ruling.outcome == "refuted" and (link.left.free | link.right.free) & {*problem.unknowns}:
            ruling = replace(ruling, reason="loses a solution of the start")
        if ruling.outcome in ("holds", "refuted") and (slope := self._named_slope(link)):
            return self.as_identity(link, slope)
        is_unsure = ruling.outcome == "holds" and found.is_coarse
        return replace(ruling, outcome="undecided") if is_unsure else ruling

    def _named_slope(self, link: Link) -> Node | None:
        """The derivative of which the link gives a formula, rather than its value of zero."""
        for slope, other in ((link.left, link.right), (link.right, link.left)):
            is_another = other.op == slope.op == "derivative" and other.args[1] != slope.args[1]
            is_formula = other.free & set(self.problem.unknowns) and not is_another
            if link.relation == "=" and is_formula and self.is_set_to_zero(slope):
                return slope
        return None
