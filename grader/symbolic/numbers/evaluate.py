"""The value of a tree at a point. Sums and matrices are worked out at the point's small sizes."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from grader.symbolic.limits import Meter, Unreadable
from grader.symbolic.numbers import calls, extrema, integrals, matrices, operators
from grader.symbolic.numbers.arithmetic import FUNCTION_WORK, Arithmetic
from grader.symbolic.numbers.matrices import (
    MatrixMismatch,
    ShapeMismatch,
    Value,
    each,
    entries,
    is_array,
    is_square,
    is_vector,
)
from grader.symbolic.numbers.point import Bound, Point
from grader.symbolic.tree import INFINITY, MINUS_ONE, WRAPPERS, E, Node


class Evaluator(Arithmetic):
    def __init__(self, point: Point, meter: Meter, *, remembers: bool = False) -> None:
        """`remembers` keeps every value, for a caller that asks for the parts of a tree too."""
        super().__init__(point, meter)
        self.remembers = remembers
        self.memo: dict[tuple[Any, ...], tuple[Value, Bound]] = {}

    def value(self, node: Node, bound: Bound) -> Value:
        if not node.args or not (bound or self.remembers or node.op == "named"):
            self.meter.spend(1 + 2 * self.level)
            return _RULES[node.op](self, node, bound)
        # The memo keeps `bound` alive, so an id stands for one value.
        key = (node, *((name, id(x)) for name, x in bound.items() if name in node.free))
        if key not in self.memo:
            self.meter.spend(3**self.level)
            self.memo[key] = _RULES[node.op](self, node, bound), bound
        return self.memo[key][0]

    def integral(self, node: Node, bound: Bound) -> Value:
        return integrals.integral(self, node, bound)

    def _wrapped(self, node: Node, bound: Bound) -> Value:
        return self.value(node.args[0], bound)

    def _pair(self, node: Node, bound: Bound) -> Value:
        both = self.operands(node, bound)
        return matrices.multiply(both) if all(map(is_vector, both)) else matrices.array(both)

    def _number(self, node: Node, bound: Bound) -> Value:
        return self.number(node.value)

    def _identity(self, node: Node, bound: Bound) -> Value:
        return self.number(1)  # It takes its size from what it is added to.

    def _constant(self, node: Node, bound: Bound) -> Value:
        if node == INFINITY:
            raise Unreadable("infinity can only be the target of a limit or a bound of an integral")
        return self.function("exp", self.number(1)) if node == E else self.function("pi")

    def _symbol(self, node: Node, bound: Bound) -> Value:
        value = self.lookup(node.value, bound)
        return self.number(value) if type(value) is int else value

    def _named(self, node: Node, bound: Bound) -> Value:
        return bound[node.value] if node.value in bound else self.value(node.args[0], bound)

    def _add(self, node: Node, bound: Bound) -> Value:
        values = self.operands(node, bound)
        if not any(map(is_array, values)):
            return reduce(lambda a, b: a + b, values)
        like = next(filter(is_array, values))
        fitted = (self.fit(arg, x, like) for arg, x in zip(node.args, values, strict=True))
        return reduce(matrices.add, fitted)

    def _neg(self, node: Node, bound: Bound) -> Value:
        return -self.value(node.args[0], bound)

    def _mul(self, node: Node, bound: Bound) -> Value:
        return matrices.multiply(self.operands(node, bound))

    def _dot(self, node: Node, bound: Bound) -> Value:
        """The sides' factors are taken in one row, which suits both `Av · Aw` and `w · x x`."""
        factors = (f for side in node.args for f in (side.args if side.op == "mul" else (side,)))
        return self._mul(Node("mul", *factors), bound)

    def _hadamard(self, node: Node, bound: Bound) -> Value:
        return reduce(matrices.hadamard, self.operands(node, bound))

    def _div(self, node: Node, bound: Bound) -> Value:
        top, bottom = self.operands(node, bound)
        if not is_array(bottom):
            return each(lambda x: x / bottom, top)
        if not is_vector(bottom):
            raise ShapeMismatch(
                "it divides by a matrix: multiply by the inverse, on the proper side"
            )
        return matrices.hadamard(top, each(lambda x: 1 / x, bottom))

    def _pow(self, node: Node, bound: Bound) -> Value:
        if node.args[0] == E:
            return self.each("exp", self.value(node.args[1], bound))
        base = self.value(node.args[0], bound)
        if (
            is_array(base)
            and not (is_square(base) or is_vector(base))
            and node.args[1] == MINUS_ONE
        ):
            raise MatrixMismatch(f"it inverts {matrices.shape_of(base)}")
        if not is_square(base):
            exponent = self.scalar(node.args[1], bound)
            self.meter.spend(FUNCTION_WORK * len(entries(base)))
            return each(lambda x: self.function("pow", x, exponent), base)
        count = self.whole(node.args[1], bound)
        self.meter.spend((1 + abs(count)) * len(base) ** 3)
        unit = matrices.diagonal([self.number(1)] * len(base), self.number(0))
        if count < 0:
            base = matrices.solve(base, unit, self.size_of)
        return matrices.multiply([base] * abs(count) or [unit])

    def _transpose(self, node: Node, bound: Bound) -> Value:
        value = self.value(node.args[0], bound)
        return value.T if is_array(value) else value

    def _matrix(self, node: Node, bound: Bound) -> Value:
        return matrices.array(self.operands(node, bound), node.value)


_RULES: dict[str, Callable[[Evaluator, Node, Bound], Value]] = {
    "number": Evaluator._number,
    "identity": Evaluator._identity,
    "constant": Evaluator._constant,
    "symbol": Evaluator._symbol,
    "named": Evaluator._named,
    "local": Evaluator._named,
    "add": Evaluator._add,
    "neg": Evaluator._neg,
    "mul": Evaluator._mul,
    "dot": Evaluator._dot,
    "hadamard": Evaluator._hadamard,
    "div": Evaluator._div,
    "pow": Evaluator._pow,
    "transpose": Evaluator._transpose,
    "matrix": Evaluator._matrix,
    "index": Evaluator.entry,
    "pair": Evaluator._pair,
    **dict.fromkeys(WRAPPERS, Evaluator._wrapped),
    "integral": lambda evaluator, node, bound: evaluator.integral(node, bound),
    "extremum": extrema.extremum,
    "limit": lambda evaluator, node, bound: evaluator.limit(node, bound),
    "call": calls.call,
    "family": operators.family,
    "sum": operators.series,
    "prod": operators.series,
    "test": operators.test,
    "at": operators.substituted,
    "derivative": operators.derivative,
    "probability": operators.probability,
    "expectation": operators.expectation,
}
