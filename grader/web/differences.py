"""Lays a result out beside the wanted one, and marks the entries that the judge tells apart."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.checks.comparison import is_same
from grader.checks.failures import show
from grader.results import Evidence
from grader.sandbox.values import NotPlain, unpack
from grader.web.catalogue import Json

Span = tuple[str, bool]
"""Some text, and whether it differs."""

_GOT, _WANT = 0, 1
_ABSENT = object()
_ITEMS = (24, 12, 6, 3)
"""How many items of a collection are shown, by how deeply it is nested."""


def side_by_side(evidence: Evidence) -> tuple[Json | None, Json | None]:
    """The layouts of the result and of the wanted one. Either is None if there is no such value."""
    got, want = _unpacked(evidence.got), _unpacked(evidence.want)

    def shown(side: int, value: Any) -> Json | None:
        if value is _ABSENT:
            return None
        layout = _Layout(
            side, evidence.tolerance, is_compared=_ABSENT is not got and _ABSENT is not want
        )
        return {"caption": _caption(value), "spans": list(layout.spans(got, want, 0))}

    return shown(_GOT, got), shown(_WANT, want)


class _Layout:
    def __init__(self, side: int, tolerance: float, *, is_compared: bool) -> None:
        self._side, self._tolerance, self._is_compared = side, tolerance, is_compared

    def spans(self, got: Any, want: Any, depth: int) -> Iterator[Span]:
        value = (got, want)[self._side]
        if depth == len(_ITEMS) or not (keys := _keys(value)):
            yield show(value), self._differs(got, want)
            return
        # Both sides show the same part of a long value: that around the first difference.
        differing = (
            at for at, x in enumerate(keys) if self._differs(_item(got, x), _item(want, x))
        )
        room = _ITEMS[depth]
        first = next(differing, 0) if len(keys) > room else 0
        start = 0 if first < room else first - 1
        is_nested = any(_keys(value[key]) for key in keys[start : start + room])
        comma = ",\n" + " " * (depth + 1) if is_nested else ", "
        opening, closing = (
            "{}" if isinstance(value, dict) else "()" if type(value) is tuple else "[]"
        )
        yield opening + (f"… {start} before{comma}" if start else ""), False
        for at, key in enumerate(keys[start : start + room]):
            label = f"{show(key)}: " if isinstance(value, dict) else ""
            yield (comma if at else "") + label, False
            yield from self.spans(_item(got, key), _item(want, key), depth + 1)
        rest = len(keys) - start - room
        yield (f"{comma}… {rest} more" if rest > 0 else "") + closing, False

    def _differs(self, got: Any, want: Any) -> bool:
        is_missing = got is _ABSENT or want is _ABSENT
        return self._is_compared and (is_missing or not is_same(got, want, self._tolerance))


def _unpacked(packed: bytes) -> Any:
    try:
        return unpack(packed) if packed else _ABSENT
    except (NotPlain, ValueError):
        return _ABSENT


def _keys(value: Any) -> list[Any] | range:
    if isinstance(value, dict):
        return list(value)
    is_sequence = isinstance(value, list | tuple) or (type(value) is np.ndarray and value.ndim > 0)
    return range(len(value) if is_sequence else 0)


def _item(value: Any, key: Any) -> Any:
    if isinstance(value, dict):
        return value.get(key, _ABSENT)
    return value[key] if type(key) is int and key in _keys(value) else _ABSENT


def _caption(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} array of shape {value.shape}"
    if isinstance(value, list | tuple | dict | set):
        return f"{type(value).__name__} of {len(value)}"
    return "" if value is None else type(value).__name__
