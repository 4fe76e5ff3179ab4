"""Whether a relation between two expressions holds at a set of points."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from grader.symbolic.limits import MAX_VALUE_WORK, Meter, Unreadable
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.intervals import (
    PRECISION,
    SHARPNESS,
    Interval,
    NearPole,
    NoValue,
    Pole,
    TooLarge,
    Undefined,
)
from grader.symbolic.numbers.matrices import Value, each, entries, is_array, shape_of
from grader.symbolic.numbers.point import Point
from grader.symbolic.tree import Node, symbol

_SIGNS = {"=": (0,), "<=": (-1, 0), "<": (-1,), ">=": (0, 1), ">": (1,)}
_ENOUGH_POINTS = 2


class Valueless(Unreadable):
    """A side has a pole at every point."""


@dataclass(frozen=True)
class Link:
    left: Node
    relation: str
    right: Node


@dataclass(frozen=True)
class Agreement:
    outcome: Literal["holds", "fails", "undecided"]
    point: Point | None = None
    """Where it fails."""

    @property
    def holds(self) -> bool:
        return self.outcome == "holds"


def value_at(node: Node, point: Point, meter: Meter) -> Value:
    """The value, or the `NoValue` that says why there is none."""
    value, work = _value_at(node, point)
    # Charged even when it is remembered, or a verdict would hang on who was graded before.
    meter.spend_once((node, point), work)
    return value


@lru_cache(maxsize=8192)
def _value_at(node: Node, point: Point) -> tuple[Value, int]:
    weight = 1 + (point.bits // (4 * PRECISION)) ** 2
    meter = Meter(MAX_VALUE_WORK // weight)
    try:
        value = Evaluator(point, meter).value(node, {})
    except NoValue as error:
        value = error.with_traceback(None)
    return value, meter.spent * weight


def sides_at(link: Link, point: Point, meter: Meter) -> tuple[Value, Value]:
    left, right = value_at(link.left, point, meter), value_at(link.right, point, meter)
    if isinstance(left, NoValue) or isinstance(right, NoValue) or is_array(left) == is_array(right):
        return left, right
    fit = Evaluator(point, meter).fit
    return fit(link.left, left, right), fit(link.right, right, left)


def truth(relation: str, left: Value, right: Value, sharpness: int = SHARPNESS) -> bool | None:
    if shape_of(left) != shape_of(right):
        return False
    signs = [a.compare(b, sharpness) for a, b in zip(entries(left), entries(right), strict=True)]
    if any(sign is not None and sign not in _SIGNS[relation] for sign in signs):
        return False
    return None if None in signs else True


def examine(link: Link, points: tuple[Point, ...], meter: Meter) -> Agreement:
    # No one link may take more than half of the budget, since it is charged only afterwards.
    finding, jobs = _examine(link, points, meter.budget // 2)
    if (link, points) not in meter.paid:
        for job, work in jobs.items():
            meter.spend_once(job, work)
        meter.spend_once((link, points), len(points))
    return finding


def holds(link: Link, points: tuple[Point, ...], meter: Meter) -> bool:
    """Whether the link holds. False too if it cannot be worked out."""
    try:
        return examine(link, points, meter).holds
    except Unreadable:
        return False


def ratio(link: Link, points: tuple[Point, ...], meter: Meter) -> float | None:
    """The right side over the left, if that is the same everywhere and of a moderate size."""
    ratios: list[Interval] = []
    try:
        for point in points:
            left, right = sides_at(link, point, meter)
            if isinstance(left, NoValue) or isinstance(right, NoValue):
                return None
            if shape_of(left) != shape_of(right):
                return None
            pairs = zip(entries(left), entries(right), strict=True)
            ratios += [b / a for a, b in pairs if a.sign or b.sign]
            if not all(truth("=", x, ratios[0], point.sharpness) for x in ratios):
                return None
    except (NoValue, Unreadable):
        return None
    if len(ratios) < min(_ENOUGH_POINTS, len(points)) or not ratios:
        return None
    return float(ratios[0]) if ratios[0].sign and abs(ratios[0].magnitude) <= 20 else None


@lru_cache(maxsize=2048)
def _examine(
    link: Link, points: tuple[Point, ...], budget: int
) -> tuple[Agreement, dict[Hashable, int]]:
    meter = Meter(budget)
    agreed = 0
    is_out_of_reach = False
    poles: list[Point] = []
    gaps: list[list[NoValue]] = [[], []]
    outside: Point | None = None
    for point in points:
        sides = sides_at(link, point, meter)
        missing = [side for side in sides if isinstance(side, NoValue)]
        for side, found in zip(sides, gaps, strict=True):
            found += [side] if isinstance(side, Pole | NearPole | TooLarge) else []
        is_out_of_reach |= bool(point.far) and any(isinstance(x, TooLarge) for x in missing)
        if not missing:
            is_true = truth(link.relation, *sides, point.sharpness)
            if is_true is False or (point.far and _slopes_differ(link, point, meter)):
                return Agreement("fails", point), meter.paid
            agreed += bool(is_true)
        elif len(missing) == 1 and point.generic:
            if isinstance(missing[0], Undefined):
                outside = outside or point
            elif isinstance(missing[0], Pole):
                poles.append(point)
    for found in gaps:
        if len(found) == len(points) > 0:
            error = Unreadable if isinstance(found[0], TooLarge) else Valueless
            raise error(str(found[0]))
    # One pole is a gap that algebra passes over. Several are a region without a value.
    if outside or len(poles) > 2:
        return Agreement("fails", outside or poles[0]), meter.paid
    is_enough = agreed >= max(1, min(_ENOUGH_POINTS, len(points)))
    return Agreement("holds" if is_enough and not is_out_of_reach else "undecided"), meter.paid


def _slopes_differ(link: Link, point: Point, meter: Meter) -> bool:
    """Far out, a clipped sigmoid matches the real one to any precision, but its slope is 0."""
    left, right = (
        value_at(Node("derivative", side, symbol(point.far)), point, meter)
        for side in (link.left, link.right)
    )
    if link.relation != "=" or isinstance(left, NoValue) or isinstance(right, NoValue):
        return False
    return truth("=", left, right) is False


def counterexample(link: Link, point: Point, names: list[str], labels: tuple[str, str]) -> str:
    """A clause such as `at z = 1.5, this is 0.2 and that is 0.3`."""
    left, right = sides_at(link, point, Meter())
    digits = next((n for n in (6, 12, 24, 48) if written(left, n) != written(right, n)), 6)
    place = ", ".join(f"{name} = {written(point.values[name], 10)}" for name in names)
    if point.joint.keys() != {()} and point.joint:
        place += f"{' with ' if place else ''}a random joint distribution"
    said = [
        f"{label} has no value ({side})"
        if isinstance(side, NoValue)
        else f"{label} is {written(side, digits)}"
        for label, side in zip(labels, (left, right), strict=True)
    ]
    return (
        (f"at {place}, " if place else "")
        + " and ".join(said)
        + (
            ", but not exactly"
            if written(left, 48) == written(right, 48) and link.relation == "="
            else ""
        )
    )


def written(value: Value, digits: int = 6) -> str:
    if isinstance(value, int | NoValue):
        return str(value)
    if not is_array(value):
        return value.text(digits)
    texts = each(lambda x: x.text(min(digits, 6) if digits <= 10 else digits), value)
    rows = ["[" + ", ".join(row) + "]" for row in (texts.T if value.shape[1] == 1 else texts)]
    return rows[0] if value.shape[1] == 1 else "[" + ", ".join(rows) + "]"
