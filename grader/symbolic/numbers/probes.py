"""Chooses how to compare a pair of expressions: how precisely, and at which points."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.symbolic.limits import MAX_POWER_OF_TEN, Meter, Unreadable
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.intervals import PRECISION, Interval, NoValue, TooLarge, Undefined
from grader.symbolic.numbers.matrices import ShapeMismatch
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import MODERATE_POINTS, Space, contains, draw
from grader.symbolic.tree import INFINITY, Node

_KINKS = {"max", "min", "sign", "floor", "ceiling", "relu", "heaviside"}
_KINKS |= {"if_positive", "if_not_negative"}
_HYPERBOLIC = {"sinh", "cosh", "tanh", "coth", "sech", "csch"}
_EXPONENTIALS = {"exp", "expm1", "sigmoid", "softplus", "erf", *_HYPERBOLIC}
_SCALAR_KINKS = {"abs", "norm", "asin", "acos", "atan", "acot", "asec", "acsc", "acosh", "cbrt"}
_LIMIT_BITS = 768
_INTEGRAL_SHARPNESS = 26
_MOST_LANDMARKS = 8
_MOST_MOVED = 6
_FAR = 20
"""A constant above this can hide a difference from the moderate points."""
_SHARPEST_EXPONENT = 1_400
_SHARPEST_BESIDE_KINKS = 400
_FAR_ARRAY_TURNS = (12, 14, 8, 10, 13, 20, 22)


@dataclass(frozen=True)
class ProbeSettings:
    bits: int = PRECISION
    landmarks: frozenset[Fraction] | None = None
    """The constants beside which to look, where a kink could hide a difference."""
    is_coarse: bool = False
    """A difference could hide from all the points: they can refute, but not confirm."""
    has_integral: bool = False


def settings_for(space: Space, *nodes: Node, is_solved: bool = False) -> ProbeSettings:
    """`is_solved` says that the points solve a premise, and so cannot be placed at will."""
    found = [_constants(node) for node in nodes]
    bits = max((needed for needed, _, _ in found), default=PRECISION)
    constants = sorted({c for _, sizes, _ in found for c in sizes})
    steepest = max((exponent for _, _, exponent in found), default=0)
    ops = {op for node in nodes for op in node.ops}
    if "integral" in ops:
        return ProbeSettings(bits, has_integral=True)
    is_far = any(c > _FAR for c in constants)
    has_edge = is_far and any(map(_has_edge, nodes))
    is_free = space.is_scalar and not is_solved
    has_soft_kink = ops & _SCALAR_KINKS and (
        space.is_scalar or ("abs" in ops and any(not 1 / _FAR <= c <= _FAR for c in constants))
    )
    if not (ops & _KINKS or has_soft_kink or has_edge or steepest > _FAR):
        return ProbeSettings(bits)
    is_beyond = any(not 1 / 4 <= c <= 4 for c in constants) if ops & _KINKS else is_far
    half = _MOST_LANDMARKS // 2
    return ProbeSettings(
        bits,
        frozenset(constants[:half] + constants[-half:]),
        steepest > _SHARPEST_EXPONENT or (is_beyond and not is_free),
    )


def _has_edge(node: Node) -> bool:
    """Whether it holds a root or a logarithm, whose domain ends somewhere."""
    exponents = (part.args[1] for part in node.walk() if part.op == "pow" and part.args[0].free)
    sizes = (x.args[0] if x.op == "neg" else x for x in exponents)
    return bool(node.ops & {"sqrt", "log"}) or any(
        size.op != "number" or size.value.denominator > 1 for size in sizes
    )


@lru_cache(maxsize=4096)
def _constants(node: Node) -> tuple[int, frozenset[Fraction], Fraction]:
    """The precision that the constants call for, their sizes, and the largest in an exponent."""
    evaluator = Evaluator(Point({}), Meter())
    exponents = (
        part.args[-1]
        for part in node.walk()
        if (part.op == "pow" and part.args[1].free)
        or (part.op == "call" and part.value in _EXPONENTIALS)
    )
    in_exponents = {part for exponent in exponents for part in exponent.walk()}
    reach = 0.0
    steepest = Fraction(0)
    found = set()
    for part in dict.fromkeys(node.walk()):
        if (
            part.free
            or part.op in ("absent", "test")
            or INFINITY in part.walk()
            or "matrix" in part.ops
        ):
            continue
        try:
            value = evaluator.value(part, {})
        except (TooLarge, Undefined) as error:
            raise Unreadable(str(error)) from None
        except (NoValue, ShapeMismatch):  # Such as a sum, which needs a point for its range.
            continue
        if not value.sign:
            continue
        if abs(value.magnitude) > MAX_POWER_OF_TEN * math.log2(10) + 1:
            raise Unreadable(f"a number in it is beyond 10^{MAX_POWER_OF_TEN} or its reciprocal")
        reach = max(reach, abs(value.magnitude))
        if part.op == "number":
            reach = max(reach, part.value.denominator.bit_length())
        size = abs(Fraction(value.text(30)))
        found.add(size)
        if part in in_exponents:
            steepest = max(steepest, size)
    sharpest = _SHARPEST_BESIDE_KINKS if node.ops & _KINKS else _SHARPEST_EXPONENT
    rate = 1.5 if node.ops & _HYPERBOLIC else 1.0  # 1 - tanh(x) falls as e^(-2x) does.
    reach = max(reach, rate * float(steepest if steepest <= sharpest else _SHARPEST_BESIDE_KINKS))
    bits = _LIMIT_BITS if "limit" in node.ops else PRECISION
    while bits < PRECISION - 64 + 2 * reach:
        bits *= 2
    return bits, frozenset(found), steepest


@lru_cache(maxsize=256)
def points(space: Space, settings: ProbeSettings, count: int) -> tuple[Point, ...]:
    """`count` points for a smooth expression, and many more for one with kinks."""
    if settings.has_integral:  # Quadrature would miss a peak that is very narrow or far away.
        moderate = points(space, ProbeSettings(settings.bits), min(count, MODERATE_POINTS))
        return tuple(replace(point, sharpness=_INTEGRAL_SHARPNESS) for point in moderate)
    if not space.domains:
        return (Point({}, settings.bits),)
    if settings.landmarks is None:
        return tuple(_point(space, turn, settings.bits) for turn in range(count))
    if not space.is_scalar:
        return tuple(
            _point(space, turn, settings.bits) for turn in (*range(count), *_FAR_ARRAY_TURNS)
        )
    drawn = [_point(space, turn, settings.bits) for turn in range(4 * count + 2 * MODERATE_POINTS)]
    found = drawn[:MODERATE_POINTS]  # Then those most likely to refute, before the work runs out.
    farthest = max(settings.landmarks, default=0)
    for name, domain in list(space.domains.items())[:_MOST_MOVED]:
        for turn, place in enumerate(_beside(settings.landmarks)):
            x = Interval.of(place, settings.bits)
            if contains(domain, x):
                point = draw(space, turn % MODERATE_POINTS, settings.bits, {name: x})
                is_far = domain.kind != "integer" and abs(place) > 2 * farthest > 200
                found.append(replace(point, generic=False, far=name if is_far else ""))
    return (*found, *_corners(space, settings), *drawn[MODERATE_POINTS:])


def _corners(space: Space, settings: ProbeSettings) -> Iterator[Point]:
    """Several symbols beyond every constant at once, with every combination of signs."""
    names = list(space.domains)[:3]
    if len(names) < 2 or not settings.landmarks:
        return
    for size in (7 * max(settings.landmarks), min(settings.landmarks) / 7):
        for signs in itertools.product((1, -1), repeat=len(names)):
            places = (Interval.of(s * size * (k + 2), settings.bits) for k, s in enumerate(signs))
            moved = {
                name: x
                for name, x in zip(names, places, strict=True)
                if contains(space.domains[name], x)
            }
            if len(moved) > 1:
                yield replace(draw(space, 0, settings.bits, moved), generic=False)


_point = lru_cache(maxsize=2048)(draw)


def _beside(landmarks: frozenset[Fraction]) -> list[Fraction]:
    nudge = Fraction(1, 10**6)
    places = {Fraction(0), Fraction(1)}
    for c in landmarks:
        places |= {c, c * (1 + nudge), c * (1 - nudge), c + 1, 3 * c, c / 3, 1 - c / 3, 1 / (3 * c)}
    return sorted(places | {-place for place in places}, key=lambda x: (abs(x), x))
