"""Compares a result with the wanted one: type, then shape, then value."""

import math
from functools import partial
from typing import Any

import numpy as np

from grader.checks import tables
from grader.checks.failures import Failure, sentence, show
from grader.checks.forms import conform
from grader.sandbox.library_values import FRAME, INDEX, SERIES, SPARSE
from grader.sandbox.values import library_codec

TOLERANCE = 1e-6
_BLOCK = 2**20
"""Elements to compare at a time. Each step makes an array of floats, even from one of bytes."""


def expect(
    got: Any,
    want: Any,
    name: str = "the result",
    tolerance: float = TOLERANCE,
    mistake: str | None = None,
) -> None:
    """Fail unless `got` is `want`, to within `tolerance`, absolute plus relative."""
    if isinstance(got, float) and isinstance(want, float) and _close(got, want, tolerance):
        return
    if found := _difference(conform(got, want, name, strict=False), want, name, tolerance):
        place, mine, theirs = found
        name = ("result" if name == "the result" else name) + place if place else name
        failure = Failure(
            sentence(f"{name} is {show(mine)}, and should be {show(theirs)}."), mistake
        )
        failure.wanted = want
        raise failure


def is_same(got: Any, want: Any, tolerance: float = TOLERANCE) -> bool:
    try:
        expect(got, want, tolerance=tolerance)
    except Failure:
        return False
    return True


def _difference(got: Any, want: Any, name: str, tolerance: float) -> tuple[str, Any, Any] | None:
    """The first place where two values of the same form differ, and what each holds there."""
    if isinstance(want, np.generic | np.ndarray) and want.dtype.kind in "mM":
        wrong = np.flatnonzero((got != want) & ~(np.isnat(got) & np.isnat(want)))
        return next(((f".flat[{at}]", got.flat[at], want.flat[at]) for at in wrong), None)
    if isinstance(want, np.generic) or (isinstance(want, np.ndarray) and want.ndim == 0):
        want = want.item()
    if isinstance(want, np.ndarray):
        if want.dtype.kind not in "biufc":
            return _difference(np.asarray(got).tolist(), want.tolist(), name, tolerance)
        return _array_difference(np.asarray(got).reshape(want.shape), want, tolerance)
    if isinstance(want, dict | list | tuple):
        for key in want if isinstance(want, dict) else range(len(want)):
            if found := _difference(got[key], want[key], name, tolerance):
                return f"[{key!r}]{found[0]}", found[1], found[2]
        return None
    if (codec := library_codec(want)) is INDEX:
        return _difference(got, np.asarray(want), name, tolerance)
    if codec in (FRAME, SERIES, SPARSE):
        return tables.difference(got, want, name, tolerance, partial(is_same, tolerance=tolerance))
    is_inexact = isinstance(want, float | complex)
    is_equal = _close(got, want, tolerance) if is_inexact else got is want or got == want
    return None if is_equal else ("", got, want)


def _array_difference(
    got: np.ndarray, want: np.ndarray, tolerance: float
) -> tuple[str, Any, Any] | None:
    if (at := _first_wrong(got, want, tolerance)) is None:
        return None
    index = np.unravel_index(at, want.shape)
    mine = got[index].item()
    if want.dtype.kind in "biu" and mine == round(mine):
        mine = bool(mine) if want.dtype.kind == "b" and mine in (0, 1) else round(mine)
    return f"[{', '.join(map(str, index))}]", mine, want[index]


def _first_wrong(got: np.ndarray, want: np.ndarray, tolerance: float) -> int | None:
    """The flat position of the first element that differs."""
    if want.size > _BLOCK:
        got, want = got.ravel(), np.asarray(want).ravel()
        for start in range(0, want.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            if (at := _first_wrong(got[block], want[block], tolerance)) is not None:
                return start + at
        return None
    if want.dtype.kind in "biu":
        close = np.abs(got - want) <= min(tolerance, TOLERANCE)
    else:
        with np.errstate(all="ignore"):
            # Strictly less, so that nothing is close to an infinity but itself.
            close = np.abs(got - want) < tolerance * (1 + np.abs(want))
    if close.all():
        return None
    wrong = np.flatnonzero(~(close | (got == want) | (np.isnan(got) & np.isnan(want))))
    return int(wrong[0]) if len(wrong) else None


def _close(got: complex, want: complex, tolerance: float) -> bool:
    gap = math.hypot((got - want).real, (got - want).imag)
    return gap < tolerance * (1 + abs(want)) or got == want or (got != got and want != want)
