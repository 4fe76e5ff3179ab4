"""Solves a premise numerically, so that judging needs no stored answer."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.symbolic.limits import MAX_SOLVING_WORK, Meter, OutOfWork
from grader.symbolic.numbers import newton
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.intervals import SHARPNESS, Interval, NoValue
from grader.symbolic.numbers.matrices import ShapeMismatch, Value, entries, is_array
from grader.symbolic.numbers.newton import Vector
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import Space, contains
from grader.symbolic.spec import Domain
from grader.symbolic.tree import Node

_GUESSES = (Fraction(3, 7), Fraction(1, 23), Fraction(-9, 11))
_SMALL = Fraction(1, 50)
"""A definite matrix starts small: from too large a covariance, Newton's method runs away."""
_MIRRORED = ("symmetric", "definite")
_MATRIX_WORK = 15


def solve(
    space: Space, gaps: Sequence[Node], unknowns: Sequence[str], point: Point
) -> Point | None:
    """The point with its unknowns moved to where every gap is zero, if that can be found."""
    system = _System(space, gaps, unknowns, point)
    accuracy = point.bits * 3 // 5 if point.sharpness == SHARPNESS else point.sharpness + 12
    for start in system.starts():
        try:
            if root := newton.root(system.residual, start, accuracy):
                return system.placed(root)
        except NoValue:
            continue
        except OutOfWork:
            break
    return None


def _places(domain: Domain, value: Value) -> list[tuple[int, int]]:
    """The entries that are free to move, by row and column."""
    rows, columns = value.shape if is_array(value) else (1, 1)
    every = itertools.product(range(rows), range(columns))
    if domain.kind == "diagonal":
        return [(i, j) for i, j in every if i == j]
    return [(i, j) for i, j in every if i <= j or domain.kind not in _MIRRORED]


class _System:
    def __init__(
        self, space: Space, gaps: Sequence[Node], unknowns: Sequence[str], point: Point
    ) -> None:
        self.space, self.gaps, self.unknowns, self.point = space, gaps, unknowns, point
        self.places = [
            (name, place)
            for name in unknowns
            for place in _places(space.domains[name], point.values[name])
        ]
        has_matrix = any(len(space.domains[name].sizes) == 2 for name in unknowns)
        self.meter = Meter(MAX_SOLVING_WORK * (_MATRIX_WORK if has_matrix else len(self.places)))

    def starts(self) -> Iterator[Vector]:
        if 1 < len(self.gaps) == len(self.unknowns):
            # Each equation solved for its own unknown comes close, and spares many slow steps.
            point = self.point
            try:
                for gap, name in zip(self.gaps, self.unknowns, strict=True):
                    point = solve(self.space, [gap], [name], point) or point
                values = ((point.values[name], place) for name, place in self.places)
                yield [(x[place] if is_array(x) else x).middle for x, place in values]
            except ShapeMismatch:  # They do not pair up.
                pass
        for guess in _GUESSES:
            yield [
                Interval.of(self._start(name, place, guess + Fraction(k, 97)), self.point.bits)
                for k, (name, place) in enumerate(self.places)
            ]

    def _start(self, name: str, place: tuple[int, int], guess: Fraction) -> Fraction:
        if self.space.domains[name].kind == "definite":
            return _SMALL * guess * (place[0] == place[1])
        if self.space.domains[name].kind == "probability":
            return Fraction(1, len(self.point.values[name]))
        return guess

    def placed(self, x: Vector) -> Point:
        values = dict(self.point.values)
        values |= {name: values[name].copy() for name in self.unknowns if is_array(values[name])}
        for (name, (i, j)), entry in zip(self.places, x, strict=True):
            if not is_array(values[name]):
                values[name] = entry
                continue
            values[name][i, j] = entry
            if self.space.domains[name].kind in _MIRRORED:
                values[name][j, i] = entry
        return replace(self.point, values=values)

    def residual(self, x: Vector) -> Vector:
        point = self.placed(x)
        found: list[Any] = []
        for name in self.unknowns:
            domain, value = self.space.domains[name], point.values[name]
            if not contains(domain, value):
                raise NoValue
            if domain.kind == "probability":
                found += [sum(row) - 1 for row in (value if domain.sizes[1:] else value.T)]
        evaluator = Evaluator(point, self.meter)
        for gap in self.gaps:  # An equation with a free index holds for each of its values.
            indices = sorted(gap.free & point.ranges.keys())
            for chosen in itertools.product(*(point.ranges[index] for index in indices)):
                found += entries(evaluator.value(gap, dict(zip(indices, chosen, strict=True))))
        return [entry.middle for entry in found]
