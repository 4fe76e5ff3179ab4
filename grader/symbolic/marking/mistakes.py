"""Names the usual mistakes behind a step that does not follow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from grader.symbolic.limits import Meter, OutOfWork
from grader.symbolic.numbers import agreement
from grader.symbolic.numbers.agreement import Link, holds
from grader.symbolic.numbers.matrices import is_array
from grader.symbolic.numbers.point import Point
from grader.symbolic.printing import show
from grader.symbolic.tree import TWO, Node, call, number

_MOST_REPAIRS = 40
_BUDGET = 30_000
_POINTS = 3


@dataclass(frozen=True)
class StepMistake:
    name: str
    advice: str


_SIGN = StepMistake("sign", "Check the signs.")
_BASE = StepMistake(
    "log_base", "Check the base of the logarithm: `log` and `ln` are both to base e."
)
_TRANSPOSE = StepMistake("transposed", "Check the transposes.")
_ORDER = StepMistake("product_order", "Check the order of the factors: matrices do not commute.")
SHAPE_MISTAKES = (_TRANSPOSE, _ORDER)
_TERM = StepMistake("constant_factor", "One of its terms is off by a factor of 2.")
_DIRECTION = StepMistake(
    "inequality_direction",
    "The inequality points the wrong way. Multiplying by a negative number turns it round.",
)


def diagnose(link: Link, points: tuple[Point, ...], variable: Node | None) -> StepMistake | None:
    """The mistake in a link that fails, taking its right side as the new one."""
    meter = Meter(_BUDGET)
    try:
        if link.relation != "=" and holds(
            Link(link.right, link.relation, link.left), points, meter
        ):
            return _DIRECTION
        points = points[:_POINTS]
        if link.relation == "=" and (mistake := _factor(link, points, meter)):
            return mistake
        for mistake, repaired in _candidates(link, points[0], variable):
            if holds(repaired, points[:1], meter) and holds(repaired, points, meter):
                return mistake
    except OutOfWork:
        pass
    return None


def _factor(link: Link, points: tuple[Point, ...], meter: Meter) -> StepMistake | None:
    ratio = agreement.ratio(link, points, meter)
    if ratio is None:
        return None
    if math.isclose(ratio, -1):
        return _SIGN
    bases = (math.log(2), math.log(10), math.log2(10))
    if any(math.isclose(abs(math.log(abs(ratio))), abs(math.log(base))) for base in bases):
        return _BASE
    if abs(ratio - 1) < 0.01:
        return StepMistake(
            "rounded", "It is close, but not exact. Write fractions, not rounded decimals."
        )
    simple = Fraction(ratio).limit_denominator(100)
    if not (math.isclose(simple, ratio) or link.right.free):
        return None  # Any two numbers are in some ratio.
    factor = simple if math.isclose(simple, ratio) else f"{ratio:.6g}"
    return StepMistake("constant_factor", f"It is off by a constant factor of {factor}.")


def _candidates(
    link: Link, point: Point, variable: Node | None
) -> Iterator[tuple[StepMistake, Link]]:
    left, relation, right = link.left, link.relation, link.right
    has_arrays = any(is_array(point.values.get(name)) for name in left.free | right.free)
    for mistake, repaired in islice(_repairs(right, has_arrays), _MOST_REPAIRS):
        yield mistake, Link(left, relation, repaired)
    if variable is not None and "derivative" in left.ops:
        inner = (part for part in dict.fromkeys(left.walk()) if _is_inner(part, variable))
        for part in islice(inner, 12):
            slope = Node("derivative", part, variable)
            advice = f"The chain rule also needs the derivative of `{show(part)}`."
            yield StepMistake("chain_rule", advice), Link(left, relation, Node("mul", right, slope))
    for mistake, repaired in islice(_repairs(left, has_arrays), _MOST_REPAIRS):
        yield mistake, Link(repaired, relation, right)
    if relation == "=":
        yield from ((_TERM, Link(left, "=", scaled)) for scaled in _one_term_scaled(right))
        yield from ((_TERM, Link(scaled, "=", right)) for scaled in _one_term_scaled(left))


def _one_term_scaled(node: Node) -> Iterator[Node]:
    for at, term in enumerate(node.args[:6] if node.op == "add" else ()):
        for op in ("mul", "div"):
            yield Node("add", *node.args[:at], Node(op, term, TWO), *node.args[at + 1 :])


def _is_inner(part: Node, variable: Node) -> bool:
    return bool(part.args and part.free & variable.free) and "derivative" not in part.ops


def _repairs(node: Node, has_arrays: bool) -> Iterator[tuple[StepMistake, Node]]:
    """The tree with one small change, outermost first."""
    args = node.args

    def swap(at: int, *new: Node) -> Node:
        return Node(node.op, *args[:at], *new, *args[at + len(new) :], value=node.value)

    if node.op == "neg":
        yield _SIGN, args[0]
    if node.op == "add":
        yield from ((_SIGN, swap(at, Node("neg", arg))) for at, arg in enumerate(args))
    if node.op == "pow":
        yield _SIGN, swap(1, Node("neg", args[1]))
    if node.op == "call" and node.value == "log":
        yield _BASE, call("log", args[0]) if args[1:] else call("log", args[0], number(2))
    if has_arrays and node.op == "mul":
        yield from ((_ORDER, swap(at, args[at + 1], args[at])) for at in range(len(args) - 1))
        yield _ORDER, Node("mul", *reversed(args))
        yield _ORDER, Node("mul", *reversed(args[:-1]), args[-1])
    if has_arrays and node.op in ("mul", "add", "symbol", "named", "transpose"):
        yield _TRANSPOSE, Node("transpose", node)
    if node.op not in ("named", "local", "index", "derivative", "probability"):
        for at, arg in enumerate(args):
            yield from ((mistake, swap(at, new)) for mistake, new in _repairs(arg, has_arrays))
