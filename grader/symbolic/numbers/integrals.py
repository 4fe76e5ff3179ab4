"""Integrals, by two quadrature rules whose difference bounds the error."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np

from grader.symbolic.numbers import matrices, scalars
from grader.symbolic.numbers.arithmetic import Arithmetic
from grader.symbolic.numbers.intervals import Imprecise, Interval
from grader.symbolic.numbers.matrices import Value, each, entries, is_array
from grader.symbolic.numbers.point import Bound
from grader.symbolic.numbers.samples import Samples
from grader.symbolic.tree import INFINITY, Node, minus

_WORK = 300
_STEP = 0.02
_LAST_RESOLVED = 34
"""Beyond `e^-34` of its range, a float cannot tell a node from the end of that range."""
_HERMITE_NODES = {1: (80, 60), 2: (24, 18), 3: (8, 6), 4: (6, 4), 5: (4, 3)}


@dataclass(frozen=True)
class _Rule:
    fine: Any
    coarse: Any
    """Weights for the same nodes."""
    has_ends: bool
    """Whether the range is cut off, so that the outermost terms say how much is missing."""


def integral(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    others = (x for name in node.free & bound.keys() for x in entries(bound[name]))
    if any(isinstance(scalars.plain(x), Samples) for x in others):
        raise Imprecise("it holds an integral within another")
    evaluator.meter.spend(_WORK)
    with np.errstate(all="ignore"):
        if is_array(evaluator.point.values.get(node.value)):
            return _over_vector(evaluator, node, bound)
        ends = _ends(evaluator, node, bound)
        pieces = (_between(evaluator, node, bound, *pair) for pair in itertools.pairwise(ends))
        return reduce(matrices.add, pieces)


def _ends(evaluator: Arithmetic, node: Node, bound: Bound) -> list[Any]:
    """The bounds, with the integrand's kinks between them. None is an end at infinity."""
    body, *limits = node.args
    if limits[0] == INFINITY or limits[1] == Node("neg", INFINITY):
        raise Imprecise("an integral in it runs backwards")
    low, high = (None if INFINITY in x.walk() else evaluator.scalar(x, bound) for x in limits)
    kinks = []
    for part in dict.fromkeys(body.walk()):
        if part.op == "call" and part.value in _KINKED and node.value in part.free:
            gap = minus(*part.args[:2]) if part.value in ("max", "min") else part.args[0]
            a, b = (
                evaluator.scalar(gap, {**bound, node.value: evaluator.number(k)}) for k in (1, 2)
            )
            if scalars.plain(b - a).sign:
                kinks.append(1 - a / (b - a))
    inside = [
        x
        for x in kinks
        if (low is None or scalars.plain(x - low).sign > 0)
        and (high is None or scalars.plain(high - x).sign > 0)
    ]
    by_place = {float(scalars.plain(x)): x for x in inside}
    return [low, *(by_place[place] for place in sorted(by_place)), high]


_KINKED = ("abs", "sign", "relu", "heaviside", "max", "min", "if_positive", "if_not_negative")


def _between(evaluator: Arithmetic, node: Node, bound: Bound, low: Any, high: Any) -> Value:
    """The trapezoid rule, after a substitution that makes the integrand fall fast at both ends."""
    t = np.arange(-650, 651) * _STEP
    u, slope = t + np.sinh(t) / 1000, 1 + np.cosh(t) / 1000
    end = high if low is None else low
    kept = (
        np.ones(len(u), bool) if end is None or not scalars.plain(end).sign else u > -_LAST_RESOLVED
    )
    if low is not None and high is not None:
        kept &= u < _LAST_RESOLVED
    u, slope = u[kept], slope[kept]
    if end is None:
        x, stretch = Samples(np.sinh(u)), Samples(np.cosh(u))
    elif low is None or high is None:
        stretch = Samples(np.exp(u))
        x = end - stretch if low is None else end + stretch
    else:
        share = 1 / (1 + np.exp(-u))
        x, stretch = (
            low + (high - low) * Samples(share),
            (high - low) * Samples(share / (1 + np.exp(u))),
        )
    rule = _Rule(_STEP * slope, 2 * _STEP * slope * (np.arange(len(u)) % 2), has_ends=True)
    values = evaluator.value(node.args[0], {**bound, node.value: x})
    return each(lambda y: _total(y * stretch, rule), values)


def _over_vector(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    """Gauss-Hermite, which is exact for a polynomial under the integrand's normal density."""
    body = node.args[0]
    densities = (p for p in body.walk() if p.op == "density" and p.value == "normal")
    density = next((p for p in densities if p.args[1].value == node.value), None)
    if density is None:
        raise Imprecise("an integral over a vector needs a normal density")
    mean, covariance = (evaluator.value(arg, bound) for arg in density.args[2:])
    root = _cholesky(evaluator, covariance)
    nodes, rule = _hermite(len(root))
    x = matrices.add(root.dot(matrices.array([Samples(row) for row in nodes])), mean)
    inside = {**bound, node.value: x}
    weight = evaluator.value(density, inside)
    return each(lambda y: _total(y / weight, rule), evaluator.value(body, inside))


def _cholesky(evaluator: Arithmetic, matrix: Value) -> Value:
    root = each(lambda _: evaluator.number(0), matrix)
    for j, i in itertools.combinations_with_replacement(range(len(matrix)), 2):
        rest = matrix[i, j] - sum(root[i, k] * root[j, k] for k in range(j))
        root[i, j] = evaluator.function("sqrt", rest) if i == j else rest / root[j, j]
    return root


@cache
def _hermite(dimensions: int) -> tuple[Any, _Rule]:
    if dimensions not in _HERMITE_NODES:
        raise Imprecise(f"an integral may be over {max(_HERMITE_NODES)} numbers at most")
    nodes, weights = [], []
    for count in _HERMITE_NODES[dimensions]:
        z, w = np.polynomial.hermite_e.hermegauss(count)
        nodes.append(np.array(list(itertools.product(z, repeat=dimensions))).T)
        weights.append(np.prod(list(itertools.product(w / w.sum(), repeat=dimensions)), axis=1))
    fine, coarse = weights
    rule = _Rule(np.append(fine, 0 * coarse), np.append(0 * fine, coarse), has_ends=False)
    return np.hstack(nodes), rule


def _total(y: Any, rule: _Rule) -> Any:
    if type(y) is scalars.Dual:
        return scalars.Dual(y.level, _total(y.value, rule), _total(y.slope, rule))
    values = Samples.of(y).floats() * np.ones(len(rule.fine))
    terms = values * rule.fine
    error = abs(terms.sum() - values @ rule.coarse) + 1e-12 * np.abs(terms).sum()
    if rule.has_ends:
        error += 1000 * (abs(terms[0]) + abs(terms[-1]))
    if not math.isfinite(error):
        raise Imprecise("an integral in it has no finite value")
    return Interval.of(Fraction(terms.sum())).give_or_take(Interval.of(Fraction(error + 1e-300)))
