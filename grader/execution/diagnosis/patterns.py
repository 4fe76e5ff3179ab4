"""Finds the one property of an argument that all failing cases have, and no passing one."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.checks.cases import Case
from grader.execution.diagnosis.pairing import Explanation

_FEWEST = 3
"""The fewest cases that must have a property, and the fewest that must lack it."""
_CHANCE = 1000
"""A match counts only if the odds that these cases fail by chance are under 1 in this many."""


def _counts(array: np.ndarray) -> np.ndarray:
    return np.unique(array, return_counts=True)[1]


def _numeric(test: Callable[[np.ndarray], Any]) -> Callable[[np.ndarray], bool]:
    return lambda array: array.dtype.kind in "iuf" and bool(np.any(test(array)))


def _is_tied_for_first(array: np.ndarray) -> bool:
    return array.size > 1 and (_counts(array) == _counts(array).max()).sum() > 1


_PROPERTIES: tuple[tuple[str, str, Callable[[np.ndarray], Any]], ...] = (
    ("only_two_values", "holds more than two distinct values", lambda x: len(_counts(x)) > 2),
    ("only_two_values", "holds other than two distinct values", lambda x: len(_counts(x)) != 2),
    (
        "fails_on_ties",
        "holds a value twice, so that there is a tie",
        lambda x: len(_counts(x)) < x.size,
    ),
    ("fails_on_ties", "has a tie for its commonest value", _is_tied_for_first),
    (
        "fails_on_one_value",
        "holds only one distinct value",
        lambda x: x.ndim and len(_counts(x)) == 1,
    ),
    ("fails_on_empty", "is empty", lambda x: not x.size),
    ("fails_on_text", "holds text", lambda x: x.dtype.kind == "U"),
    ("fails_on_integers", "holds integers", lambda x: x.dtype.kind in "iu"),
    ("fails_on_negatives", "is or holds a negative number", _numeric(lambda x: x < 0)),
    ("fails_on_zero", "is or holds a zero", _numeric(lambda x: x == 0)),
    ("fails_on_nan", "holds NaN", _numeric(np.isnan)),
    ("only_sorted", "is not sorted", lambda x: x.ndim == 1 and (x[1:] < x[:-1]).any()),
    ("only_one_dimension", "has more than one dimension", lambda x: x.ndim > 1),
    ("only_square", "is not square", lambda x: x.ndim == 2 and x.shape[0] != x.shape[1]),
    ("only_one_row", "has more than one row", lambda x: x.ndim == 2 and len(x) > 1),
    ("only_one_column", "has more than one column", lambda x: x.ndim == 2 and x.shape[1] > 1),
    ("only_two_columns", "has more than two columns", lambda x: x.ndim == 2 and x.shape[1] > 2),
)


def patterns(cases: Sequence[Case], parameters: Sequence[str]) -> dict[frozenset[int], Explanation]:
    """For each set of cases that one property alone picks out, what to say if just those fail."""
    found: dict[frozenset[int], dict[str, str]] = {}
    for position, parameter in enumerate(parameters):
        arrays = {id(case): _as_array(case.args[position : position + 1]) for case in cases}
        if any(array.dtype.kind not in "biufU" for array in arrays.values()):
            continue
        for name, phrase, test in _PROPERTIES:
            having = frozenset(key for key, array in arrays.items() if test(array))
            is_enough = _FEWEST <= len(having) <= len(cases) - _FEWEST
            if is_enough and math.comb(len(cases), len(having)) >= _CHANCE:
                says = f"It fails in just those cases where {parameter} {phrase}."
                found.setdefault(having, {}).setdefault(name, says)
    return {having: names.popitem() for having, names in found.items() if len(names) == 1}


def _as_array(argument: tuple[Any, ...]) -> np.ndarray:
    """The argument as an array. It holds objects if the argument is left out or ragged."""
    try:
        return np.asarray(argument[0])
    except (IndexError, ValueError):
        return np.asarray(None)
