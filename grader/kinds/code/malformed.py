"""Corrupted copies of a right result, to prove that a rule refuses them without crashing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.sandbox.library_values import FRAME, SERIES, SPARSE
from grader.sandbox.values import library_codec

_WRONG_TYPES: tuple[Any, ...] = (None, "text", [], {}, -7.5, 10**6, [None], np.zeros((2, 3, 4)))


def corrupted(value: Any, depth: int = 3) -> Iterator[Any]:
    yield from _WRONG_TYPES
    if isinstance(value, np.ndarray) and value.ndim:
        yield from (value[:-1], value[..., None], value.T, value[::-1])
        if value.dtype.kind in "iuf":
            yield from (value * 0, value + 1000, -1000 - value.astype(float), value * np.nan)
    elif library_codec(value) in (FRAME, SERIES):
        yield from (value.iloc[:-1], value.iloc[::-1], value.shift(), value.to_numpy())
    elif library_codec(value) is SPARSE:
        yield from (value * 0, value * 1000, value.T)
    elif isinstance(value, list | tuple) and value and depth:
        yield value[:-1]
        for position in sorted({*range(min(len(value), 3)), len(value) - 1}):
            for item in corrupted(value[position], depth - 1):
                yield [*value[:position], item, *value[position + 1 :]]
    elif isinstance(value, dict) and depth:
        for key in list(value)[:6]:
            yield {other: item for other, item in value.items() if other != key}
            for item in corrupted(value[key], depth - 1):
                yield value | {key: item}
