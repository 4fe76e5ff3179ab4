"""Linear algebra over any kind of number. A vector is a column, and a 1 by 1 result is a scalar."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.symbolic.limits import Unreadable

Value = Any
"""A scalar, or a two-dimensional numpy array of them."""


class ShapeMismatch(Unreadable):
    """Shapes that do not go together."""


class MatrixMismatch(ShapeMismatch):
    """A mismatch of two matrices, which no convention on rows and columns could excuse."""


def is_array(value: Value) -> bool:
    return type(value) is np.ndarray


def is_vector(value: Value) -> bool:
    return is_array(value) and 1 in value.shape


def is_square(value: Value) -> bool:
    return is_array(value) and value.shape[0] == value.shape[1]


def entries(value: Value) -> list[Any]:
    return list(value.flat) if is_array(value) else [value]


def array(items: Sequence[Any], columns: int = 1) -> Value:
    if any(map(is_array, items)):
        raise ShapeMismatch("the entries of a matrix must be numbers")
    result = np.empty(len(items), dtype=object)
    result[:] = items
    return result.reshape(-1, columns) if len(items) > 1 else items[0]


def each(function: Callable[[Any], Any], value: Value) -> Value:
    if is_array(value):
        return array([function(entry) for entry in value.flat], value.shape[1])
    return function(value)


def with_entry(value: Value, entry: int, change: Callable[[Any], Any]) -> Value:
    if not is_array(value):
        return change(value)
    changed = value.copy()
    changed.flat[entry] = change(value.flat[entry])
    return changed


def diagonal(items: Sequence[Any], zero: Any) -> Value:
    span = range(len(items))
    return array([items[i] if i == j else zero for i in span for j in span], len(items))


def shape_of(value: Value) -> str:
    if not is_array(value):
        return "a number"
    rows, columns = value.shape
    if columns == 1:
        return f"a column of {rows}"
    return f"a row of {columns}" if rows == 1 else f"a {rows} by {columns} matrix"


def add(a: Value, b: Value) -> Value:
    """A number may be added to each entry of a vector, as in `1 - p`."""
    if is_array(a) and is_array(b):
        fits = a.shape == b.shape
    else:
        fits = all(is_vector(x) or not is_array(x) for x in (a, b))
    if not fits:
        raise ShapeMismatch(f"it adds {shape_of(a)} and {shape_of(b)}")
    return _entrywise(lambda x, y: x + y, a, b)


def hadamard(a: Value, b: Value) -> Value:
    if is_array(a) and is_array(b) and a.shape != b.shape:
        raise ShapeMismatch(f"it multiplies {shape_of(a)} and {shape_of(b)} entry by entry")
    return _entrywise(lambda x, y: x * y, a, b)


def _entrywise(operation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
    if not is_array(b):
        return each(lambda x: operation(x, b), a)
    if not is_array(a):
        return each(lambda y: operation(a, y), b)
    return array(list(map(operation, a.flat, b.flat)), a.shape[1])


def multiply(factors: Sequence[Value]) -> Value:
    """The product in order. Two columns side by side give their dot product, as in `w x + b`."""
    numbers = [factor for factor in factors if not is_array(factor)]
    waiting: list[Value] = []
    for factor in filter(is_array, factors):
        while waiting and is_array(factor) and (product := _pair(waiting[-1], factor)) is not None:
            waiting.pop()
            factor = product
        (waiting if is_array(factor) else numbers).append(factor)
    if len(waiting) > 1:
        error = ShapeMismatch if any(map(is_vector, waiting[:2])) else MatrixMismatch
        raise error(f"it multiplies {shape_of(waiting[0])} by {shape_of(waiting[1])}")
    result, *rest = numbers + waiting
    for factor in rest:
        result = hadamard(result, factor) if is_array(factor) else result * factor
    return result


def _pair(a: Value, b: Value) -> Value:
    if a.shape == b.shape and a.shape[1] == 1:
        a = a.T
    if a.shape[1] != b.shape[0]:
        return None
    product = a.dot(b)
    return product[0, 0] if product.size == 1 else product


def solve(matrix: Value, right: Value, size_of: Callable[[Any], float]) -> Value:
    """The solution of `matrix @ x = right`, by Gauss-Jordan."""
    count = len(matrix)
    rows = [[*row, *extra] for row, extra in zip(matrix, right, strict=True)]
    for k in range(count):
        best = k + int(np.argmax([size_of(row[k]) for row in rows[k:]]))
        rows[k], rows[best] = rows[best], rows[k]
        pivot = rows[k][k]
        rows[k][k:] = [entry / pivot for entry in rows[k][k:]]
        for row in rows[:k] + rows[k + 1 :]:
            row[k:] = [x - row[k] * y for x, y in zip(row[k:], rows[k][k:], strict=True)]
    return array([x for row in rows for x in row[count:]], len(right[0]))


def determinant(matrix: Value) -> Any:
    """By cofactors, which needs no division and so holds for a singular matrix too."""
    if len(matrix) == 1:
        return matrix[0, 0]
    minors = (np.delete(matrix[1:], j, axis=1) for j in range(len(matrix)))
    return sum((-1) ** j * matrix[0, j] * determinant(minor) for j, minor in enumerate(minors))
