"""Newton's method, for a system that may say the same thing more than once."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from grader.symbolic.numbers import matrices
from grader.symbolic.numbers.intervals import Interval, NoValue
from grader.symbolic.numbers.matrices import ShapeMismatch, entries, is_array

_MOST_STEPS = 80
_MOST_HALVINGS = 12

Vector = list[Interval]
Residual = Callable[[Vector], Vector]


def root(residual: Residual, x: Vector, accuracy: int) -> Vector | None:
    """Where the residual is zero, to that many bits, if the way from `x` leads there."""
    left = residual(x)
    if len(left) < len(x):
        raise ShapeMismatch(f"the start has {len(left)} equations for {len(x)} unknown numbers")
    inverse = None
    for _ in range(_MOST_STEPS):
        if inverse is None:
            inverse = _inverse_jacobian(residual, x, left, accuracy * 2 // 3)
        step = _times(inverse, left)
        scale = max(_size(x), 0)
        if _size(step) < scale - accuracy:
            if len(left) > len(x) and _size(left) > -accuracy // 2:
                return None  # The equations contradict each other.
            error = Interval.of(Fraction(2) ** int(scale + 4 - accuracy))
            return [entry.give_or_take(error) for entry in x]
        if scale > 200 or (moved := _damped(residual, x, step, inverse)) is None:
            return None
        x, left, gain = moved
        if gain < 20:  # Otherwise the old Jacobian serves as well, and is cheaper.
            inverse = None
    return None


def _inverse_jacobian(residual: Residual, x: Vector, left: Vector, step_bits: int) -> Any:
    """By least squares, where there are more equations than unknowns."""
    bits, count = x[0].bits, len(x)
    h = Interval.of(Fraction(1, 2**step_bits), bits)
    slopes = []
    for k in range(count):
        moved = residual([*x[:k], x[k] + h, *x[k + 1 :]])
        slopes += [((b - a) / h).middle for a, b in zip(left, moved, strict=True)]
    if len(slopes) == 1:
        return 1 / slopes[0]
    turned = matrices.array(slopes, len(left))
    if len(left) > count:
        return matrices.solve(turned.dot(turned.T), turned, lambda y: y.magnitude)
    unit = matrices.diagonal([Interval.of(1, bits)] * count, Interval.of(0, bits))
    return matrices.solve(turned.T, unit, lambda y: y.magnitude)


def _damped(
    residual: Residual, x: Vector, step: Vector, inverse: Any
) -> tuple[Vector, Vector, float] | None:
    """The longest part of the step after which the next one would be shorter."""
    for halvings in range(_MOST_HALVINGS):
        moved = [(a - b / 2**halvings).middle for a, b in zip(x, step, strict=True)]
        try:
            left = residual(moved)
        except NoValue:
            continue
        following = _times(inverse, left)
        if _size(following) <= _size(step):
            return moved, left, _size(step) - _size(following)
    return None


def _times(inverse: Any, vector: Vector) -> Vector:
    product = inverse.dot(matrices.array(vector)) if is_array(inverse) else inverse * vector[0]
    return [entry.middle for entry in entries(product)]


def _size(vector: Vector) -> float:
    return max(entry.magnitude for entry in vector)
