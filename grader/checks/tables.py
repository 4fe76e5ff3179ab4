"""Compares the frames and series of pandas, and sparse matrices, without importing either."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.checks.failures import Failure, sentence, show
from grader.sandbox.library_values import FRAME, SPARSE
from grader.sandbox.values import library_codec
from grader.text import counted

Difference = tuple[str, Any, Any]
"""A place, what the result holds there, and what it should."""


def shape_mismatch(got: Any, like: Any) -> str | None:
    """How the shape or the columns differ, for two values of one type."""
    codec = library_codec(like)
    if codec is FRAME and (mine := got.columns.tolist()) != (theirs := like.columns.tolist()):
        if missing := [item for item in theirs if item not in mine]:
            return f"lacks the column {show(missing[0], 60)}. It has {show(mine, 200)}."
        if extra := [item for item in mine if item not in theirs]:
            return f"has the column {show(extra[0], 60)}, and should not."
        return f"has its columns as {show(mine, 200)}, and should have {show(theirs, 200)}."
    if got.shape == like.shape:
        return None
    if codec is SPARSE:
        return f"has shape {got.shape}, and should have shape {like.shape}."
    return f"has {counted(len(got), 'row')}, and should have {len(like)}."


def difference(
    got: Any, want: Any, name: str, tolerance: float, is_same: Callable[[Any, Any], bool]
) -> Difference | None:
    """The first difference of two values of one shape.

    `is_same` compares cells that are no numbers.
    """
    if (codec := library_codec(want)) is SPARSE:
        return _sparse_difference(got, want, tolerance)
    mine, theirs = got.index.to_flat_index(), want.index.to_flat_index()
    if (
        not mine.equals(theirs)
        and (at := _first(_cells(mine), _cells(theirs), is_same)) is not None
    ):
        if set(mine.tolist()) == set(theirs.tolist()):
            order = f"Row {at} is labelled {show(mine[at], 60)}, not {show(theirs[at], 60)}."
            fault = "has the right row labels, in another order."
            raise Failure(sentence(f"{name} {fault} {order}"), None, f"The result {fault}")
        return f".index[{at}]", mine[at], theirs[at]
    columns = (x.items() if codec is FRAME else [("", x)] for x in (got, want))
    for (_, own), (label, right) in zip(*columns, strict=True):
        if (at := _first_cell(own, right, tolerance, is_same)) is not None:
            column = f", {show(label, 60)}" if codec is FRAME else ""
            return f".loc[{show(theirs[at], 60)}{column}]", own.iloc[at], right.iloc[at]
    return None


def _cells(column: Any) -> np.ndarray:
    """A column as an array of objects, with None for every kind of missing value."""
    cells = np.array(column.to_numpy(object))
    cells[np.asarray(column.isna())] = None
    return cells


def _first_cell(
    got: Any, want: Any, tolerance: float, is_same: Callable[[Any, Any], bool]
) -> int | None:
    if not (got.dtype.kind in "biuf" and want.dtype.kind in "biuf"):
        return _first(_cells(got), _cells(want), is_same)
    mine, theirs = (column.to_numpy(float, na_value=np.nan) for column in (got, want))
    relative = tolerance if want.dtype.kind == "f" else 0
    wrong = ~np.isclose(mine, theirs, relative, tolerance, equal_nan=True)
    return int(wrong.argmax()) if wrong.any() else None


def _first(got: np.ndarray, want: np.ndarray, is_same: Callable[[Any, Any], bool]) -> int | None:
    for at, (mine, theirs) in enumerate(zip(got, want, strict=True)):
        is_plainly_equal = type(mine) is type(theirs) is str and mine == theirs
        if not (is_plainly_equal or is_same(mine, theirs)):
            return at
    return None


def _sparse_difference(got: Any, want: Any, tolerance: float) -> Difference | None:
    """Compare only where either matrix has an entry, so that neither is made dense."""
    kind = np.result_type(got.dtype, want.dtype, float)
    mine, theirs = got.astype(kind).tocsr(), want.astype(kind).tocsr()
    gaps = (mine - theirs).tocoo()
    if not gaps.nnz:
        return None
    own, right = (np.ravel(matrix[gaps.coords]) for matrix in (mine, theirs))
    if not (wrong := ~np.isclose(own, right, tolerance, tolerance, equal_nan=True)).any():
        return None
    at = wrong.argmax()
    return f"[{', '.join(str(axis[at]) for axis in gaps.coords)}]", own[at], right[at]
