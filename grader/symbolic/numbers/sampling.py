"""Draws the points at which lines are compared. They are the same on every run and machine."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Any

from grader.symbolic.limits import Meter
from grader.symbolic.numbers import matrices
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.intervals import Interval
from grader.symbolic.numbers.matrices import Value
from grader.symbolic.numbers.point import Point
from grader.symbolic.spec import Domain
from grader.symbolic.tree import SPARE_INDICES, Node

# The first size is the largest, so m samples of d features have full rank. Sizes mostly differ,
# so a missing transpose does not fit.
_SIZES = ((3, 2, 4, 5), (4, 3, 2, 3), (5, 2, 3, 2), (3, 2, 2, 4))
_SPARE_VALUES = ((1, 1, 1, 1), (2, 1, 2, 1), (1, 2, 2, 1))
_OUTCOMES = (2, 3, 2, 2)
_LABELS = {"binary outcome": (0, 1), "sign outcome": (-1, 1)}
_READABLE_POINTS = 2
MODERATE_POINTS = 8
_SCALES = (1, -2, 6, -7, 2, -1, 13, -14, 3, -4, 0, 0, 30, -30)
"""Powers of ten for the points after the moderate ones."""


@dataclass(frozen=True, eq=False)
class Space:
    """The symbols with their domains, and what is fixed about them."""

    domains: Mapping[str, Domain]
    given: Mapping[str, Node] = field(default_factory=dict)
    """Symbols that are set by a formula when drawn, which is how facts are met."""
    parents: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def is_scalar(self) -> bool:
        return all(d.role == "scalar" and d.kind != "size" for d in self.domains.values())

    @property
    def indices(self) -> set[str]:
        """The declared indices, and the spare letters that name nothing else."""
        return {*self.of_kind("index"), *(x for x in SPARE_INDICES if x not in self.domains)}

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, domain in self.domains.items() if domain.kind in kinds]


def contains(domain: Domain, value: Value) -> bool:
    """That probabilities sum to 1 is left to the caller, for whom it is an equation."""
    if domain.kind == "definite":
        return all(matrices.determinant(value[:k, :k]).sign > 0 for k in range(1, len(value) + 1))
    numbers = value.diagonal() if domain.kind == "diagonal" else matrices.entries(value)
    if domain.kind == "unit":
        return all(x.sign > 0 and (1 - x).sign > 0 for x in numbers)
    if domain.kind == "integer":
        return all(x.sign > 0 and x.whole is not None for x in numbers)
    if domain.kind in ("positive", "probability", "diagonal"):
        return all(x.sign > 0 for x in numbers)
    return domain.kind in ("real", "symmetric")


def draw(space: Space, turn: int, bits: int, fixed: Mapping[str, Value] | None = None) -> Point:
    """The point of that number. The first have short decimals, to be quoted as counterexamples."""
    values: dict[str, Value] = {}
    for k, name in enumerate(space.of_kind("size")):
        values[name] = _SIZES[turn % 4][k % 4]
    ranges: dict[str, Sequence[int]] = {}
    laws = {}
    for name, domain in space.domains.items():
        k = space.of_kind(domain.kind).index(name)
        sampler = _Sampler(name, turn, k, bits)
        shape = [int(size) if size.isdigit() else values[size] for size in domain.sizes]
        if domain.role in ("index", "outcome"):
            # Free indices are equal at the first point, and differ at the next.
            count = shape[0] if shape else _OUTCOMES[(turn + k) % 4]
            ranges[name] = _LABELS.get(domain.kind) or range(1, count + 1)
            values[name] = ranges[name][turn * (k + 1) % len(ranges[name])]
        elif domain.role == "random":
            laws[name] = sampler.law(centred=domain.kind == "noise")
            values[name] = laws[name][0][1]
        elif domain.kind != "size":
            values[name] = (
                sampler.array(domain.kind, *shape) if shape else sampler.scalar(domain.kind)
            )
    if not space.is_scalar:
        values = dict(zip(SPARE_INDICES, _SPARE_VALUES[turn % 3], strict=True)) | values
    values |= fixed or {}
    point = Point(values, bits, ranges, _joint(space, ranges, turn, bits), laws)
    for name, formula in space.given.items():
        value = Evaluator(point, Meter()).value(formula, {})
        point = replace(point, values={**point.values, name: value})
    return point


def _joint(
    space: Space, ranges: Mapping[str, Sequence[int]], turn: int, bits: int
) -> dict[Any, Interval]:
    """A joint distribution. A variable depends on its parents: by default, all before it."""
    names = space.of_kind("outcome", *_LABELS)
    joint = {}
    for outcomes in itertools.product(*(ranges[name] for name in names)):
        cell = dict(zip(names, outcomes, strict=True))
        chance = Interval.of(1, bits)
        for k, name in enumerate(names):
            context = [cell[parent] for parent in space.parents.get(name, names[:k])]
            shares = _Sampler(f"{name}{context}", turn, 0, bits).shares(len(ranges[name]))
            chance *= shares[ranges[name].index(cell[name])]
        joint[tuple(cell.items())] = chance
    return joint


class _Sampler:
    def __init__(self, name: str, turn: int, position: int, bits: int) -> None:
        # Only `random()` is promised to stay the same across versions of Python.
        self.random = Random(f"{name} {turn}").random
        self.turn, self.position, self.bits = turn, position, bits
        step = (turn - MODERATE_POINTS) // 2
        self.scale = _SCALES[step % len(_SCALES)] if step >= 0 else 0

    def between(self, low: float, high: float) -> Fraction:
        steps = 100 if self.turn < _READABLE_POINTS else 10**9
        return Fraction(round((low + (high - low) * self.random()) * steps), steps)

    def scalar(self, kind: str) -> Interval:
        """Over the moderate points, any three symbols take every combination of signs."""
        is_planned = self.turn < MODERATE_POINTS and self.position < 3
        low = bool(self.turn >> self.position & 1) if is_planned else self.random() < 0.5
        scale = 0
        if self.turn >= MODERATE_POINTS:
            if self.position == 0:
                low = bool(self.turn % 2)
            if self.position == 0 or self.random() < 0.6:
                scale = self.scale
        return Interval.of(self.number(kind, low, scale), self.bits)

    def number(self, kind: str, low: bool, scale: int = 0) -> Fraction:
        match kind:
            case "binary":
                return Fraction(not low)
            case "sign":
                return Fraction(-1 if low else 1)
            case "integer":
                return Fraction(2 * int(self.between(1, 6) * 10 ** abs(scale)) + low)
            case "unit":
                share = self.between(0.06, 0.44) / 10 ** abs(scale)
                return 1 - share if low else share
            case "positive":
                size = self.between(0.15, 0.9) if low else self.between(1.1, 3.5)
                return size * Fraction(10) ** scale
        size = self.between(0.15, 0.9) if self.random() < 0.5 else self.between(1.1, 2.9)
        return (-size if low else size) * Fraction(10) ** scale

    def shares(self, count: int) -> list[Interval]:
        # Every third point is close to even, where bounds tend to be tight.
        spread = 0.01 if self.turn % 3 == 2 else 0.9
        weights = [self.between(1 - spread, 1 + spread) for _ in range(count)]
        weights[0] *= Fraction(10) ** self.scale
        return [Interval.of(weight / sum(weights), self.bits) for weight in weights]

    def law(self, *, centred: bool) -> list[tuple[Interval, Interval]]:
        chances, values = self.shares(3), matrices.entries(self.array("real", 3))
        mean = sum(p * x for p, x in zip(chances, values, strict=True)) if centred else 0
        return [(p, x - mean) for p, x in zip(chances, values, strict=True)]

    def array(self, kind: str, rows: int, columns: int = 1) -> Value:
        zero, one = Interval.of(0, self.bits), Interval.of(1, self.bits)
        match kind:
            case "probability" if columns > 1:
                return matrices.array(
                    [x for _ in range(rows) for x in self.shares(columns)], columns
                )
            case "probability":
                return matrices.array(self.shares(rows))
            case "identity":
                return matrices.diagonal([one] * rows, zero)
            case "diagonal":
                return matrices.diagonal(matrices.entries(self.array("positive", rows)), zero)
            case "symmetric" | "definite":
                square = self.array("real", rows, rows)
                if kind == "symmetric":
                    return square + square.T
                return square.T.dot(square) + self.array("identity", rows)
            case "orthogonal":
                return self._reflection(rows).dot(self._reflection(rows))[:, :columns]
        # The first two entries differ, so that both classes of a label occur.
        lows = [False, True] if kind in ("binary", "sign") else []
        lows += [self.random() < 0.5 for _ in range(rows * columns - len(lows))]
        numbers = [Interval.of(self.number(kind, low, self.scale), self.bits) for low in lows]
        return matrices.array(numbers, columns)

    def _reflection(self, size: int) -> Value:
        u = self.array("real", size)
        return self.array("identity", size) - u.dot(u.T) * (2 / u.T.dot(u)[0, 0])
