"""The value of a named function, of a number or of an array."""

import math
from functools import reduce

from grader.symbolic.numbers import matrices
from grader.symbolic.numbers.arithmetic import Arithmetic
from grader.symbolic.numbers.intervals import Undefined
from grader.symbolic.numbers.matrices import (
    ShapeMismatch,
    Value,
    each,
    entries,
    is_array,
    is_square,
    is_vector,
)
from grader.symbolic.numbers.point import Bound
from grader.symbolic.tree import Node

_LARGEST_DETERMINANT = 6


def call(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    name = node.value
    if name in ("if_positive", "if_not_negative"):
        return _case(evaluator, node, bound)
    x, *rest = evaluator.operands(node, bound)
    match name:
        case "max" | "min":
            sign = 1 if name == "max" else -1
            numbers = [sign * evaluator.scalar(arg, bound) for arg in node.args]
            return sign * reduce(lambda a, b: evaluator.function("max", a, b), numbers)
        case "log" if rest:
            base = evaluator.function("log", evaluator.scalar(node.args[1], bound))
            return each(lambda y: y / base, evaluator.each("log", x))
        case "sigmoid":
            return each(lambda y: 1 / (1 + y), evaluator.each("exp", -x))
        case "logit":
            return evaluator.each("log", each(lambda y: y / (1 - y), x))
        case "softplus" | "log1p":
            inner = evaluator.each("exp", x) if name == "softplus" else x
            return evaluator.each("log", each(lambda y: 1 + y, inner))
        case "expm1":
            return each(lambda y: y - 1, evaluator.each("exp", x))
        case "heaviside":
            return each(lambda y: (1 + y) / 2, evaluator.each("sign", x))
        case "mean_row":
            rows = x.T if is_array(x) and x.shape[0] == 1 else x
            return (
                matrices.array([sum(column) / len(column) for column in rows.T])
                if is_array(x)
                else x
            )
        case "relu":
            return each(lambda y: evaluator.function("max", y, evaluator.number(0)), x)
        case "trace" | "det" | "diag" | "total" | "mean" | "norm" | "norm1" | "norm2" | "abs":
            if is_array(x):
                return _of_array(evaluator, name, x)
            if name in ("trace", "det") and "identity" in node.ops:
                return _of_identity(evaluator, node, x)
            return evaluator.each("abs", x) if name[:3] in ("nor", "abs") else x
    return evaluator.each(name, x)


def _case(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    """Only the case that applies is worked out, since the others may have no value."""
    gap, value, *otherwise = node.args
    sign = evaluator.function("sign", evaluator.scalar(gap, bound))
    is_zero, is_positive = (evaluator.size_of(sign - k) == -math.inf for k in (0, 1))
    if is_positive or (is_zero and node.value == "if_not_negative"):
        return evaluator.value(value, bound)
    if not otherwise:
        raise Undefined("none of its cases applies")
    return evaluator.value(otherwise[0], bound)


def _of_identity(evaluator: Arithmetic, node: Node, multiple: Value) -> Value:
    size = next(part.value for part in node.walk() if part.op == "identity") or ""
    count = int(size) if size.isdigit() else evaluator.point.values.get(size)
    if type(count) is not int:
        raise ShapeMismatch("give the size of the identity, as in `I_d`")
    return (
        multiple * count
        if node.value == "trace"
        else evaluator.function("pow", multiple, evaluator.number(count))
    )


def _of_array(evaluator: Arithmetic, name: str, x: Value) -> Value:
    if name in ("total", "mean"):
        return sum(entries(x)) / (x.size if name == "mean" else 1)
    if name == "norm" or (name in ("norm2", "abs") and is_vector(x)):
        return evaluator.function("sqrt", sum(y * y for y in entries(x)))
    if name == "norm1" and is_vector(x):
        return sum(entries(evaluator.each("abs", x)))
    if name == "diag" and is_vector(x):
        evaluator.meter.spend(x.size**2)
        return matrices.diagonal(entries(x), evaluator.number(0))
    if not is_square(x) or name.startswith("norm") or len(x) > _LARGEST_DETERMINANT:
        raise ShapeMismatch(f"`{name}` cannot be taken of {matrices.shape_of(x)} here")
    if name in ("trace", "diag"):
        return sum(x.diagonal()) if name == "trace" else matrices.array(list(x.diagonal()))
    evaluator.meter.spend(3 * math.factorial(len(x)))
    return matrices.determinant(x)
