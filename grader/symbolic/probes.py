"""Chooses how hard to look at a pair of expressions: how precisely, and at which points."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.symbolic.evaluate import Evaluator, Point
from grader.symbolic.intervals import PRECISION, Interval, NoValue, TooLarge, Undefined
from grader.symbolic.limits import MAX_POWER_OF_TEN, Meter, Unreadable
from grader.symbolic.matrices import Misfit
from grader.symbolic.sampling import MODERATE_POINTS, Space, contains, draw
from grader.symbolic.tree import INFINITY, Node

_KINKS = {"max", "min", "sign", "floor", "ceiling", "relu", "heaviside"}
_SCALAR_KINKS = {"abs", "norm", "asin", "acos", "atan", "acot", "asec", "acsc", "acosh", "cbrt"}
_LIMIT_BITS = 768
_MOST_LANDMARKS = 8
_MOST_MOVED = 6


@dataclass(frozen=True)
class Scrutiny:
    bits: int = PRECISION
    landmarks: frozenset[Fraction] | None = None
    """The constants beside which to look, where a kink could hide a difference."""


def scrutiny(space: Space, *nodes: Node) -> Scrutiny:
    bits = PRECISION
    constants: set[Fraction] = set()
    ops: set[str] = set()
    for node in nodes:
        needed, found = _constants(node)
        bits = max(bits, needed)
        constants |= found
        ops |= node.ops
    has_far_edge = any(c > 20 for c in constants) and any(map(_has_edge, nodes))
    if not (ops & _KINKS or (space.is_scalar and (ops & _SCALAR_KINKS or has_far_edge))):
        return Scrutiny(bits)
    ordered = sorted(constants)
    half = _MOST_LANDMARKS // 2
    return Scrutiny(bits, frozenset(ordered[:half] + ordered[-half:]))


def _has_edge(node: Node) -> bool:
    """Whether it holds a root or a logarithm, whose domain ends somewhere."""
    powers = (part.args for part in node.walk() if part.op == "pow")
    return bool(node.ops & {"sqrt", "log"}) or any(
        base.free and (exponent.op != "number" or exponent.value.denominator > 1)
        for base, exponent in powers
    )


@lru_cache(maxsize=4096)
def _constants(node: Node) -> tuple[int, frozenset[Fraction]]:
    """The precision that the constants call for, and their absolute values."""
    evaluator = Evaluator(Point({}), Meter())
    exponents = (
        part.args[-1]
        for part in node.walk()
        if part.op == "pow" or (part.op, part.value) == ("call", "exp")
    )
    in_exponents = {part for exponent in exponents if exponent.free for part in exponent.walk()}
    reach = 0.0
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
        except (NoValue, Misfit):  # Such as a sum, which needs a point for its range.
            continue
        if not value.sign:
            continue
        if abs(value.magnitude) > MAX_POWER_OF_TEN * 10 / 3:
            raise Unreadable(f"a number in it is beyond 10^{MAX_POWER_OF_TEN} or its reciprocal")
        reach = max(reach, abs(value.magnitude))
        if part.op == "number":
            reach = max(reach, part.value.denominator.bit_length())
        size = abs(Fraction(value.text(30)))
        found.add(size)
        if part in in_exponents:
            reach = max(reach, float(min(size, Fraction(400))))
    bits = _LIMIT_BITS if "limit" in node.ops else PRECISION
    while bits < PRECISION - 64 + 2 * reach:
        bits *= 2
    return bits, frozenset(found)


@lru_cache(maxsize=256)
def points(space: Space, care: Scrutiny, count: int) -> tuple[Point, ...]:
    """`count` points for a smooth expression, and many more for one with kinks."""
    if not space.domains:
        return (Point({}, care.bits),)
    if care.landmarks is None:
        return tuple(_point(space, turn, care.bits) for turn in range(count))
    if not space.is_scalar:
        return tuple(_point(space, turn, care.bits) for turn in range(max(count, MODERATE_POINTS)))
    found = [_point(space, turn, care.bits) for turn in range(4 * count + 2 * MODERATE_POINTS)]
    farthest = max(care.landmarks, default=0)
    for name, domain in list(space.domains.items())[:_MOST_MOVED]:
        for turn, place in enumerate(_beside(care.landmarks)):
            x = Interval.of(place, care.bits)
            if contains(domain, x):
                point = draw(space, turn % MODERATE_POINTS, care.bits, {name: x})
                is_far = domain.kind != "integer" and abs(place) > 2 * farthest > 200
                found.append(replace(point, generic=False, far=name if is_far else ""))
    return tuple(found)


_point = lru_cache(maxsize=2048)(draw)


def _beside(landmarks: frozenset[Fraction]) -> list[Fraction]:
    nudge = Fraction(1, 10**6)
    places = {Fraction(0), Fraction(1)}
    for c in landmarks:
        places |= {c, c * (1 + nudge), c * (1 - nudge), c + 1, 3 * c, c / 3, 1 - c / 3, 1 / (3 * c)}
    return sorted(places | {-place for place in places}, key=lambda x: (abs(x), x))
