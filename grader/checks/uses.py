"""Readers for a result whose type matters: equal values are not enough to index or to multiply."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from grader.checks.failures import unusable
from grader.checks.forms import as_array, as_integer, as_list, part_name

Reader = Callable[..., Any]

_KINDS = {"b": "boolean", "i": "integer", "u": "integer", "f": "float", "c": "complex number"}


def as_index(value: Any, name: str = "the result") -> int:
    """An integer that `X[:, value]` accepts."""
    index = as_integer(value, name)
    if type(value) is not int and (kind := _kind(value)) != "integer":
        fault = f"is a {kind}, and an index must be an integer"
        fix = "Convert it with int(). An array that holds a float makes floats of all its items."
        if kind == "boolean":
            fix = "Give the position, not True or False."
        raise unusable(name, fault, fix, "not_an_index")
    return index


def as_indices(value: Any, name: str = "the result") -> np.ndarray:
    """A flat array or list of integers, which `y[value]` accepts."""
    indices = as_array(value, name, (None,), int)
    fix = "Convert them with np.asarray(..., dtype=int)."
    if _kind(value) == "boolean":
        fix = "np.flatnonzero turns a mask into indices."
    _require_selects(value, name, "integer", "indices", fix)
    return indices


def as_mask(value: Any, name: str = "the result") -> np.ndarray:
    """A flat array or list of booleans, with which `y[value]` selects."""
    mask = as_array(value, name, (None,), bool)
    fix = "Convert them with np.asarray(..., dtype=bool)."
    _require_selects(value, name, "boolean", "a mask", fix)
    return mask


def as_vector(
    value: Any,
    name: str = "the result",
    length: int | None = None,
    matrix: Literal["row", "column"] | None = None,
) -> np.ndarray:
    """Numbers along one axis. `matrix` is the kind of np.matrix that serves as well, if any."""
    vector = as_array(value, name, (length,))
    shapes = {"row": (1, len(vector)), "column": (len(vector), 1)}
    if matrix is None or np.shape(value) != shapes[matrix]:
        _require_flat(value, name)
    return vector


@dataclass(frozen=True)
class Use:
    read: Reader
    path: tuple[Any, ...]
    """Positions and keys that lead to a part of the result; `...` is every item."""

    def require(self, result: Any) -> None:
        parts = {"the result": result}
        for step in self.path:
            parts = {
                part_name(name, key): item
                for name, part in parts.items()
                for key, item in _items(part, name, step)
            }
        for name, part in parts.items():
            self.read(part, name)


def _items(value: Any, name: str, step: Any) -> Iterable[tuple[Any, Any]]:
    """The items that one step of a path selects. A bad step raises, as it is the rule's fault."""
    if step is ... and isinstance(value, dict):
        return value.items()
    items = value if isinstance(value, dict) else as_list(value, name)
    return enumerate(items) if step is ... else [(step, items[step])]


def _kind(value: Any) -> str:
    return _KINDS.get(np.asarray(value).dtype.kind, "Python object")


def _require_flat(value: Any, name: str) -> None:
    if isinstance(value, np.matrix):
        fault = "is an np.matrix, which has two axes where the statement needs one"
        raise unusable(name, fault, "Flatten it with np.ravel.", "matrix_for_vector")


def _require_selects(value: Any, name: str, wanted: str, role: str, fix: str) -> None:
    if not np.size(value):
        return  # np.array([]) holds floats, though its author chose no type
    _require_flat(value, name)
    if (kind := _kind(value)) != wanted:
        fault = f"holds {kind}s, and {role} must be {wanted}s"
        raise unusable(name, fault, fix, "not_an_index")
    if isinstance(value, tuple):
        fault = "is a tuple, which numpy reads as one index for each axis"
        raise unusable(name, fault, "Make it an array or a list.", "not_an_index")
