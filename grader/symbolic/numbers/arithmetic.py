"""What each rule of evaluation may ask of the evaluator: numbers, and the values of operands."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

from grader.symbolic.limits import Meter, Unreadable
from grader.symbolic.numbers import matrices, scalars
from grader.symbolic.numbers.intervals import Imprecise, Interval, Undefined
from grader.symbolic.numbers.matrices import (
    ShapeMismatch,
    Value,
    each,
    entries,
    is_array,
    is_square,
    is_vector,
)
from grader.symbolic.numbers.point import Bound, Point
from grader.symbolic.tree import INFINITY, Node

FUNCTION_WORK = 8
_DEAR_WORK = {"erf": 100, "factorial": 30}


class Arithmetic(ABC):
    """Works in intervals. Another kind of number replaces the methods from `number` to `limit`."""

    def __init__(self, point: Point, meter: Meter) -> None:
        self.point, self.meter = point, meter
        self.level = 0

    @abstractmethod
    def value(self, node: Node, bound: Bound) -> Value:
        """The value of any tree."""

    def number(self, value: int | Fraction) -> Any:
        return Interval.of(value, self.point.bits)

    def function(self, name: str, *args: Any) -> Any:
        if name == "pi":
            return Interval.pi(self.point.bits)
        if name == "max":
            return scalars.larger(*args)
        return scalars.power(*args) if name == "pow" else scalars.apply(name, *args)

    def size_of(self, x: Any) -> float:
        return scalars.plain(x).magnitude if scalars.plain(x).sign else -math.inf

    def slope(self, body: Node, name: str, start: Value, entry: int, bound: Bound) -> Value:
        """The derivative of `body` by one entry of `name`."""
        self.level += 1
        level = self.level
        moved = matrices.with_entry(start, entry, lambda x: scalars.Dual(level, x, self.number(1)))
        result = self.value(body, {**bound, name: moved})
        self.level -= 1
        return each(
            lambda y: y.slope if type(y) is scalars.Dual and y.level == level else self.number(0),
            result,
        )

    def limit(self, node: Node, bound: Bound) -> Value:
        """The value very near the target, give or take how much it still moves."""
        body, target = node.args
        far = [self.number(2**120), self.number(2**140 + 1)]
        if INFINITY in target.walk():
            places = far if target == INFINITY else [-x for x in far]
        else:
            places = [self.scalar(target, bound) + 1 / x for x in far]
        near, nearer = (self.scalar(body, {**bound, node.value: x}) for x in places)
        drift = scalars.plain(nearer - near)
        if drift.magnitude > max(scalars.plain(near).magnitude, 0) - 3:
            if not drift.sign:
                raise Imprecise("a limit in it cannot be worked out")
            raise Undefined("a limit in it does not exist")
        return nearer + self.number(0).give_or_take(2 * drift)

    def scalar(self, node: Node, bound: Bound) -> Any:
        value = self.value(node, bound)
        if is_array(value):
            raise ShapeMismatch(f"it has {matrices.shape_of(value)} where a number belongs")
        return value

    def whole(self, node: Node, bound: Bound) -> int:
        if node.op == "symbol" and type(known := self.lookup(node.value, bound)) is int:
            return known
        if node.op == "number" and node.value.denominator == 1:
            return int(node.value)
        value = self.scalar(node, bound)
        whole = value.whole if type(value) is Interval else getattr(value, "p", None)
        if whole is None:
            raise ShapeMismatch("an index or a bound is not a whole number")
        return whole

    def lookup(self, name: str, bound: Bound) -> Value:
        if name not in bound and name not in self.point.values:
            raise Unreadable(f"`{name}` has no value outside its sum or function")
        return bound[name] if name in bound else self.point.values[name]

    def operands(self, node: Node, bound: Bound) -> list[Value]:
        values = [self.value(arg, bound) for arg in node.args]
        for value in filter(is_array, values):
            self.meter.spend(value.size * (1 + self.level))
        return values

    def fit(self, node: Node, value: Value, like: Value) -> Value:
        """Gives `0` and multiples of `I` the shape of what they stand beside."""
        if is_array(value) or not is_array(like):
            return value
        if "identity" in node.ops and is_square(like):
            return matrices.diagonal([value] * len(like), self.number(0))
        return each(lambda _: value, like) if self.size_of(value) == -math.inf else value

    def entry(self, node: Node, bound: Bound) -> Value:
        value = self.value(node.args[0], bound)
        for index in node.args[1:]:
            at = self.whole(index, bound)
            if not is_array(value):
                raise ShapeMismatch("it has more subscripts than the symbol takes")
            rows = entries(value) if is_vector(value) else value
            if not 1 <= at <= len(rows):
                raise ShapeMismatch(f"it asks for entry {at} of {matrices.shape_of(value)}")
            value = rows[at - 1] if is_vector(value) else rows[at - 1].reshape(-1, 1)
        return value

    def each(self, name: str, value: Value) -> Value:
        self.meter.spend(_DEAR_WORK.get(name, FUNCTION_WORK) * len(entries(value)))
        return each(lambda x: self.function(name, x), value)
