"""Converts a result to the wanted type and shape, accepting any reasonable container or number."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.checks.failures import Failure, sentence, show, unusable
from grader.checks.tables import shape_mismatch
from grader.sandbox.library_values import FRAME, INDEX, SERIES, SPARSE
from grader.sandbox.values import library_codec, noun_of

_NEARLY_ZERO = 1e-6
_MAX_DENSE = 2**24
_DTYPES = {"b": bool, "i": int, "u": int, "f": float, "c": complex}
_NUMBERS = (bool, int, float, complex)


def conform(got: Any, like: Any, name: str = "the result", *, strict: bool = True) -> Any:
    """`got` in the containers, shapes and types of `like`.

    Unless `strict`, a number that should be whole but is not is left for a comparison to find.
    """
    # `bool` reads a 1 x 1 matrix, as `float` and `int` do not. And a reference may return one.
    if isinstance(got, np.matrix) and got.size == 1 and _allows_matrix(like):
        got = got.item()
    like = _scalar(like.item() if isinstance(like, np.matrix) and like.size == 1 else like)
    if isinstance(like, _NUMBERS):
        number = _number(got, name, complex if isinstance(like, complex) else float)
        if cmath.isfinite(like):
            _require_finite(cmath.isfinite(number), number, name)
        if isinstance(like, int) and (strict or _is_whole(number)):
            whole = as_integer(got, name)
            return bool(whole) if isinstance(like, bool) and whole in (0, 1) else whole
        return number
    if isinstance(like, np.ndarray):
        return _conform_array(got, like, name, strict)
    if isinstance(like, list | tuple):
        if isinstance(like, tuple):
            _require_unpacks(got, name)
        items = as_list(got, name)
        if len(items) != len(like):
            raise _wrong_shape(f"{name} has {len(items)} items, and should have {len(like)}.")
        return type(like)(
            conform(item, model, part_name(name, position), strict=strict)
            for position, (item, model) in enumerate(zip(items, like, strict=True))
        )
    if isinstance(like, dict):
        mapping = as_dict(got, name, *like)
        for key in mapping:
            if key not in like:
                raise _wrong_shape(f"{name} has the key {show(key, 60)}, and should not.")
        return {
            key: conform(mapping[key], like[key], part_name(name, key), strict=strict)
            for key in like
        }
    if isinstance(like, set | frozenset):
        return _as_set(got, name)
    if (codec := library_codec(like)) is INDEX:
        return _conform_array(got, np.asarray(like), name, strict)
    if codec in (FRAME, SERIES, SPARSE):
        if library_codec(got) is not codec:
            raise _wrong_type(got, name, noun_of(like))
        if fault := shape_mismatch(got, like):
            raise _wrong_shape(f"{name} {fault}")
        return got
    got = _scalar(got)
    if not isinstance(got, type(like)):
        raise _wrong_type(got, name, noun_of(like))
    return got


def as_number(value: Any, name: str = "the result") -> float:
    return conform(value, 0.0, name)


def as_integer(value: Any, name: str = "the result") -> int:
    if isinstance(whole := _scalar(value), int):
        return int(whole)
    number = as_number(value, name)
    if not _is_whole(number):
        raise _wrong_type(number, name, "a whole number")
    return round(number)


def as_list(value: Any, name: str = "the result") -> list[Any]:
    if library_codec(value) in (SERIES, INDEX):
        return value.tolist()
    if isinstance(value, np.matrix) and 1 in value.shape:
        return np.ravel(value).tolist()
    if isinstance(value, np.ndarray) and value.ndim:
        return value.tolist() if value.ndim == 1 else list(np.asarray(value))
    if not isinstance(value, list | tuple):
        raise _wrong_type(value, name, "a list or a tuple")
    return list(value)


def as_parts(value: Any, *names: str) -> tuple[Any, ...]:
    wanted = f"a tuple ({', '.join(names)})"
    if not (isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)):
        raise _wrong_type(value, "the result", wanted)
    _require_unpacks(value, "the result")
    if len(parts := as_list(value)) != len(names):
        raise _wrong_shape(f"the result has {len(parts)} items, and should be {wanted}.")
    return tuple(parts)


def as_dict(value: Any, name: str = "the result", *keys: Any) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise _wrong_type(value, name, "a dict")
    for key in keys:
        if key not in value:
            raise _wrong_shape(f"{name} lacks the key {show(key, 60)}.")
    return value


def as_array(
    value: Any,
    name: str = "the result",
    shape: Sequence[int | None] | None = None,
    dtype: type = float,
) -> np.ndarray:
    array = _shaped(value, name, shape, labels=dtype is object)
    if dtype is object:
        if not all(isinstance(item, (str, type(None), *_NUMBERS)) for item in array.flat):
            raise _wrong_type(value, name, "an array of labels")
        return array
    array = _numbers(array, name, complex if dtype is complex else float)
    _require_finite(np.isfinite(array).all(), array, name)
    return _whole(array, name, dtype) if dtype in (int, bool) else array


def _conform_array(got: Any, like: np.ndarray, name: str, strict: bool) -> np.ndarray:
    if like.dtype.kind in "mM":
        if (array := _shaped(got, name, like.shape, labels=False)).dtype.kind != like.dtype.kind:
            raise _wrong_type(got, name, f"an array of {like.dtype.name.partition('[')[0]}")
        return array
    dtype = _DTYPES.get(like.dtype.kind)
    array = _shaped(got, name, like.shape, labels=dtype is None)
    if dtype is None:
        items = conform(array.ravel().tolist(), like.ravel().tolist(), name, strict=strict)
        array = np.fromiter(items, dtype=object, count=like.size).reshape(like.shape)
        return array.astype(str) if like.dtype.kind == "U" else array
    array = _numbers(array, name, complex if dtype is complex else float)
    finite = np.isfinite(array)
    if not finite.all():
        _require_finite((finite | ~np.isfinite(like)).all(), array, name)
    return _whole(array, name, dtype) if strict and dtype in (int, bool) else array


def _shaped(value: Any, name: str, shape: Sequence[int | None] | None, labels: bool) -> np.ndarray:
    if type(value) is not np.ndarray:
        value = _without_labels(value)
    if not isinstance(value, np.ndarray | list | tuple) and shape != ():
        raise _wrong_type(value, name, "an array")
    try:
        # As objects, so that numpy neither turns numbers into strings nor pads a long string.
        is_ready = isinstance(value, np.ndarray) and not labels
        array = np.asarray(value, dtype=None if is_ready else object)
    except ValueError:
        raise _wrong_shape(f"{name} has rows of different lengths.") from None
    if shape is None or array.shape == shape:
        return array
    if isinstance(value, np.matrix) and len(shape) == 1 and 1 in array.shape:
        array = array.ravel()
    if array.shape == (0,) and len(shape) > 1 and not shape[0]:
        array = array.reshape([length or 0 for length in shape])
    lengths = zip(shape, array.shape, strict=False)
    if array.ndim != len(shape) or any(want not in (None, got) for want, got in lengths):
        wanted = str(tuple(shape)).replace("None", "any")
        raise _wrong_shape(f"{name} has shape {array.shape}, and should have shape {wanted}.")
    return array


def _without_labels(value: Any) -> Any:
    """Convert a table or a sparse matrix, which is accepted in place of an array."""
    codec = library_codec(value)
    if codec is SPARSE and math.prod(value.shape) <= _MAX_DENSE:
        return value.toarray()
    return value.to_numpy() if codec in (FRAME, SERIES, INDEX) else value


def _numbers(array: np.ndarray, name: str, kind: type) -> np.ndarray:
    if array.dtype.kind not in _DTYPES:
        items = [_number(item, f"an element of {name}", complex) for item in array.flat]
        array = np.array(items, dtype=complex).reshape(array.shape)
    if array.dtype.kind == "c" and kind is float:
        if (np.abs(array.imag) > _NEARLY_ZERO).any():
            raise _wrong_type(array, name, "real, not complex")
        array = array.real
    return array.astype(kind, copy=False)


def _whole(array: np.ndarray, name: str, dtype: type) -> np.ndarray:
    rounded = np.round(array)
    if (np.abs(array - rounded) > _NEARLY_ZERO).any() or (np.abs(rounded) > 2**62).any():
        raise _wrong_type(array, name, "an array of whole numbers")
    if dtype is bool and not ((rounded == 0) | (rounded == 1)).all():
        raise _wrong_type(array, name, "an array of booleans")
    return rounded.astype(dtype)


def _number(value: Any, name: str, kind: type) -> Any:
    value = _scalar(value)
    if isinstance(value, np.matrix) and value.size == 1:
        fix = "Take the number out with .item()."
        raise unusable(name, "is a 1 x 1 np.matrix, not a number", fix, "matrix_for_number")
    if isinstance(value, np.ndarray):
        raise _wrong_shape(f"{name} has shape {value.shape}, and should be a single number.")
    if not isinstance(value, _NUMBERS):
        raise _wrong_type(value, name, "a number")
    if isinstance(value, complex) and kind is float:
        if abs(value.imag) > _NEARLY_ZERO:
            raise _wrong_type(value, name, "a real number")
        value = value.real
    try:
        return kind(value)
    except OverflowError:
        return kind("inf")


def _as_set(value: Any, name: str) -> set[Any]:
    def hashable(item: Any) -> Any:
        if isinstance(item := _scalar(item), dict):
            raise _wrong_type(item, f"an item of {name}", "a number, a string or a tuple")
        if isinstance(item, list | tuple | np.ndarray):
            return tuple(map(hashable, item.tolist() if isinstance(item, np.ndarray) else item))
        return frozenset(item) if isinstance(item, set) else item

    if isinstance(value, set | frozenset):
        return set(value)
    items = as_list(value, name)
    if len(unique := set(map(hashable, items))) < len(items):
        raise Failure(sentence(f"{name} holds an item twice."))
    return unique


def _scalar(value: Any) -> Any:
    if not isinstance(value, np.generic | np.ndarray) or value.ndim:
        return value
    return np.asarray(value) if value.dtype.kind in "mM" else value.item()


def _allows_matrix(like: Any) -> bool:
    return isinstance(_scalar(like), bool) or (isinstance(like, np.matrix) and like.size == 1)


def _require_unpacks(value: Any, name: str) -> None:
    if isinstance(value, np.matrix) and 1 in value.shape:
        fault = "is an np.matrix, which does not unpack into numbers"
        raise unusable(name, fault, "Return a tuple.", "matrix_for_tuple")


def _is_whole(number: float) -> bool:
    return cmath.isfinite(number) and abs(number - round(number)) <= _NEARLY_ZERO


def part_name(name: str, key: Any) -> str:
    return f"{'result' if name == 'the result' else name}[{key!r}]"


def _require_finite(is_finite: Any, value: Any, name: str) -> None:
    if not is_finite:
        what = "NaN" if np.isnan(value).any() else "infinity"
        message = sentence(f"{name} {'holds' if np.ndim(value) else 'is'} {what}.")
        raise Failure(message, "not_finite", f"The result holds {what}.")


def _wrong_type(value: Any, name: str, wanted: str) -> Failure:
    message = sentence(f"{name} is {show(value, 120)}, and should be {wanted}.")
    return Failure(message, redacted="The result, or a part of it, has the wrong type.")


def _wrong_shape(message: str) -> Failure:
    return Failure(sentence(message), redacted="The result, or a part of it, has the wrong shape.")
