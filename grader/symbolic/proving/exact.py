"""The same trees in sympy's numbers. They are built from the tree, never from a student's text."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from grader.symbolic.limits import Meter
from grader.symbolic.numbers import matrices
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.matrices import Value, each, entries, with_entry
from grader.symbolic.numbers.point import Bound, Point
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.tree import INFINITY, Node

DIGITS = 40
_INFINITIES = {INFINITY: sympy.oo, Node("neg", INFINITY): -sympy.oo}
_FUNCTIONS = {"pi": lambda: sympy.pi, "abs": sympy.Abs, "max": sympy.Max, "pow": sympy.Pow}
_FUNCTIONS |= {"cbrt": lambda x: sympy.real_root(x, 3), "order": lambda x: x}


class SympyEvaluator(Evaluator):
    """sympy takes the derivatives and limits, so it is a second opinion on the dual numbers."""

    def number(self, value: int | Fraction) -> Any:
        return sympy.Rational(*value.as_integer_ratio())

    def function(self, name: str, *args: Any) -> Any:
        return (_FUNCTIONS.get(name) or getattr(sympy, name))(*args)

    def size_of(self, x: Any) -> float:
        return float("-inf") if x == 0 else float(abs(x)) if x.is_number else 1.0

    def slope(self, body: Node, name: str, start: Value, entry: int, bound: Bound) -> Value:
        h = sympy.Dummy(real=True)
        moved = self.value(body, {**bound, name: with_entry(start, entry, lambda x: x + h)})
        return each(lambda y: y.diff(h).xreplace({h: sympy.S.Zero}), moved)

    def limit(self, node: Node, bound: Bound) -> Value:
        x = sympy.Dummy(positive=True)
        body, target = node.args
        if INFINITY in target.walk():
            place = x if target == INFINITY else -x
        else:
            place = self.scalar(target, bound) + 1 / x
        return sympy.limit(self.scalar(body, {**bound, node.value: place}), x, sympy.oo)

    def integral(self, node: Node, bound: Bound) -> Value:
        body, *limits = node.args
        x = sympy.Dummy(real=True)
        low, high = (_INFINITIES.get(end) or self.scalar(end, bound) for end in limits)
        return sympy.integrate(self.scalar(body, {**bound, node.value: x}), (x, low, high))


def value(node: Node, point: Point) -> Value:
    return SympyEvaluator(point, Meter()).value(node, {})


def in_floats(point: Point) -> Point:
    def convert(x: Value) -> Value:
        return x if type(x) is int else each(lambda y: sympy.Float(y.text(DIGITS), DIGITS), x)

    return replace(
        point,
        values={name: convert(x) for name, x in point.values.items()},
        joint={cell: convert(chance) for cell, chance in point.joint.items()},
        laws={name: [(convert(p), convert(x)) for p, x in law] for name, law in point.laws.items()},
    )


def gap(link: Link, point: Point) -> Value:
    return matrices.add(value(link.left, point), -value(link.right, point))


def in_symbols(space: Space) -> Iterator[Point]:
    """Points that stand for all, where the symbols are scalars: one for each choice of labels."""
    choices = [_stand_ins(name, domain.kind) for name, domain in space.domains.items()]
    for chosen in itertools.product(*choices):
        values = dict(zip(space.domains, chosen, strict=True))
        for name, formula in space.given.items():
            values[name] = value(formula, Point(values))
        yield Point(values)


def _stand_ins(name: str, kind: str) -> list[Any]:
    if kind in ("sign", "binary"):
        return [sympy.S.One, sympy.Integer(-1 if kind == "sign" else 0)]
    x = sympy.Symbol(name, **{"real" if kind == "real" else "positive": True})
    # sympy knows no upper bounds, but it can see that 1 - x/(1 + x) is 1/(1 + x).
    return [x / (1 + x) if kind == "unit" else x]


def roots(
    space: Space, premise: Sequence[Link], unknowns: Sequence[str], point: Point
) -> list[Point]:
    """sympy's solutions of the premise, with the other symbols as at a point of short decimals."""

    def rational(x: Value) -> Value:
        return x if type(x) is int else each(lambda y: sympy.Rational(y.text(DIGITS)), x)

    def unknown(name: str) -> Value:
        kind = space.domains[name].kind
        is_positive = kind not in ("real", "symmetric", "definite")
        free = each(lambda _: sympy.Dummy(real=True, positive=is_positive or None), known[name])
        if kind in ("symmetric", "definite"):
            return np.triu(free) + np.triu(free, 1).T
        return np.diag(free.diagonal()) if kind == "diagonal" else free

    known = {name: rational(x) for name, x in point.values.items()}
    free = {name: unknown(name) for name in unknowns}
    open_point = replace(point, values=known | free)
    indices = sorted(
        {name for x in premise for name in x.left.free | x.right.free} & {*point.ranges}
    )
    choices = itertools.product(*(point.ranges[index] for index in indices))
    points = [
        replace(point, values={**open_point.values, **dict(zip(indices, x, strict=True))})
        for x in choices
    ]
    gaps = [x for link in premise for place in points for x in entries(gap(link, place))]
    gaps += [sum(entries(free[x])) - 1 for x in unknowns if space.domains[x].kind == "probability"]
    numbers = dict.fromkeys(x for name in unknowns for x in entries(free[name]) if x != 0)
    found = sympy.solve(gaps, list(numbers), dict=True)

    def placed(root: dict[Any, Any]) -> Point:
        solved = {name: each(lambda x: sympy.S(x).subs(root), free[name]) for name in unknowns}
        return replace(point, values=known | solved)

    return list(map(placed, found))
