"""Plain data as bytes. Decoding builds nothing else, whatever the bytes are."""

import math
import numbers
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from typing import Annotated, Any

import msgspec
import numpy as np

MAX_DEPTH = 200
MAX_KEYS = 20_000
MAX_ELEMENTS = 4_000_000

Function = Callable[..., Any]


class NotPlain(Exception):
    """The value cannot cross to the other process. The message says what it is."""


class _Node(msgspec.Struct, array_like=True, gc=False):
    pass


class _List(_Node, tag=0):
    items: "list[_Value]"


class _Tuple(_Node, tag=1):
    items: "list[_Value]"


class _Set(_Node, tag=2):
    items: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"


class _Dict(_Node, tag=3):
    keys: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"
    items: "list[_Value]"


class _Numbers(_Node, tag=4):
    dtype: str
    shape: list[int]
    data: bytes
    is_matrix: bool


class _Labels(_Node, tag=5):
    """An array of strings or of other objects."""

    is_text: bool
    shape: list[int]
    items: "list[_Value]"


class _Complex(_Node, tag=6):
    real: float
    imag: float


class _BigInt(_Node, tag=7):
    hexadecimal: Annotated[str, msgspec.Meta(max_length=3000)]


class _Bytes(_Node, tag=8):
    data: bytes


class _Function(_Node, tag=9):
    handle: int


_Container = _List | _Tuple | _Set | _Dict | _Numbers | _Labels
_Value = None | bool | int | float | str | _Container | _Complex | _BigInt | _Bytes | _Function

_SCALARS = (float, str, bool, type(None))
_DTYPES = {
    dtype.str: dtype
    for code in "?bhiqlBHIQLefdFD"
    for dtype in (np.dtype(f"<{code}"), np.dtype(f">{code}"))
}
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Value).decode


def pack(value: Any, functions: list[Function] | None = None) -> bytes:
    """Encode a value. Functions in it are appended to `functions` and travel as their index."""
    try:
        return _encode(_freeze(value, functions, 0))
    except UnicodeError:
        raise NotPlain("a string that is not valid Unicode") from None


def unpack(
    data: bytes, resolve: Callable[[int], Function] | None = None, *, writable: bool = True
) -> Any:
    """Decode a value. `resolve` gives the function that an index stands for."""
    try:
        return _thaw(_decode(data), resolve, writable, 0)
    except (msgspec.DecodeError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise NotPlain("too large, or not well formed") from error


def _freeze(value: Any, functions: list[Function] | None, depth: int) -> _Value:
    if type(value) in _SCALARS:
        return value
    if type(value) is int:
        return value if -(2**63) <= value < 2**63 else _BigInt(hex(value))
    if depth > MAX_DEPTH:
        raise NotPlain(f"nested more than {MAX_DEPTH} deep, or contains itself")
    depth += 1
    if isinstance(value, np.ndarray):
        return _freeze_array(value, functions, depth)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, tuple):
        return _Tuple([_freeze(item, functions, depth) for item in value])
    if isinstance(value, Mapping):
        keys = [_freeze(key, functions, depth) for key in value]
        return _Dict(keys, [_freeze(item, functions, depth) for item in value.values()])
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, bytes):
        return _Bytes(value)
    if isinstance(value, Sequence | MappingView | Iterator):
        return _List([_freeze(item, functions, depth) for item in value])  # type: ignore[union-attr]
    if isinstance(value, Set):
        return _Set(sorted((_freeze(item, functions, depth) for item in value), key=_encode))
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return _freeze(int(value), functions, depth)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, numbers.Complex):
        return _Complex(float(value.real), float(value.imag))
    if callable(value) and functions is not None:
        functions.append(value)
        return _Function(len(functions) - 1)
    raise NotPlain(f"an object of type {type(value).__name__}")


def _freeze_array(array: np.ndarray, functions: list[Function] | None, depth: int) -> _Value:
    is_matrix = isinstance(array, np.matrix)
    array = np.asarray(array)
    if array.size > MAX_ELEMENTS:
        raise NotPlain(f"an array of more than {MAX_ELEMENTS:,} elements")
    if array.dtype.char in "gG":
        array = array.astype(float if array.dtype.char == "g" else complex)
    if array.dtype.kind in "biufc":
        return _Numbers(array.dtype.str, list(array.shape), array.tobytes(), is_matrix)
    is_text = array.dtype.kind in "UT"
    items = array.ravel().tolist()
    if not is_text:
        items = [_freeze(item, functions, depth) for item in items]
    return _Labels(is_text, list(array.shape), items)


def _thaw(
    node: _Value, resolve: Callable[[int], Function] | None, writable: bool, depth: int
) -> Any:
    if not isinstance(node, _Node):
        return node
    if depth > MAX_DEPTH:
        raise ValueError("too deep")
    if isinstance(node, _Numbers):
        array = np.frombuffer(node.data, _DTYPES[node.dtype])
        if node.shape != [array.size] or array.size > MAX_ELEMENTS:
            array = array.reshape(_bounded(node.shape))
        array = array.copy() if writable else array
        return array.view(np.matrix) if node.is_matrix and array.ndim == 2 else array
    if isinstance(node, _Complex):
        return complex(node.real, node.imag)
    if isinstance(node, _BigInt):
        return int(node.hexadecimal, 16)
    if isinstance(node, _Bytes):
        return node.data
    if isinstance(node, _Function):
        if resolve is None:
            raise NotPlain("a function")
        return resolve(node.handle)
    items = [
        _thaw(item, resolve, writable, depth + 1) if isinstance(item, _Node) else item
        for item in node.items
    ]
    if isinstance(node, _Tuple):
        return tuple(items)
    if isinstance(node, _Labels):
        return _label_array(items, node, writable)
    if isinstance(node, _Dict):
        keys = [_hashable(_thaw(key, resolve, writable, depth + 1)) for key in node.keys]
        return dict(zip(keys, items, strict=True))
    if isinstance(node, _Set):
        return set(map(_hashable, items))
    return items


def _label_array(items: list[Any], node: _Labels, writable: bool) -> np.ndarray:
    if node.is_text:
        # Every element takes the room of the longest, so one long string could fill the memory.
        _bounded([len(items), max(map(str.__len__, items), default=0)])
        array = np.array(items, dtype=str)
    else:
        array = np.fromiter(items, dtype=object, count=len(items))
    array = array.reshape(_bounded(node.shape))
    array.flags.writeable = writable
    return array


def _bounded(shape: list[int]) -> list[int]:
    # A zero counts as one: an empty array of shape (10**9, 0) is still 10**9 rows to loop over.
    if (
        len(shape) > 32
        or math.prod(filter(None, shape)) > MAX_ELEMENTS
        or min(shape, default=0) < 0
    ):
        raise ValueError("too many elements")
    return shape


def _hashable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value
