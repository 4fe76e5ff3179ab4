"""Plain data as bytes. Decoding builds nothing else, whatever the bytes are."""

import functools
import math
import numbers
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

MAX_DEPTH = 200
MAX_KEYS = 20_000
MAX_ELEMENTS = 4_000_000
_MAX_COLLISIONS = 300

Function = Callable[..., Any]


class NotPlain(Exception):
    """The value cannot cross to the other process. The message says what it is."""

    culprit: object = None


class _Reading(msgspec.Struct):
    resolve: Callable[[int], Function] | None
    writable: bool

    def items(self, nodes: list[Any], depth: int) -> list[Any]:
        if depth > MAX_DEPTH:
            raise ValueError("too deep")
        return [node if type(node) in _NATIVE else node.thaw(self, depth + 1) for node in nodes]

    def keys(self, nodes: "list[_Value]", depth: int) -> list[Any]:
        keys = list(map(_hashable, self.items(nodes, depth)))
        # Keys that were made to collide take quadratic time to store.
        if len(keys) > _MAX_COLLISIONS and max(Counter(map(hash, keys)).values()) > _MAX_COLLISIONS:
            raise ValueError("too many keys with one hash")
        return keys


class _Node(msgspec.Struct, array_like=True, gc=False):
    pass


class _List(_Node, tag=0):
    items: "list[_Value]"

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return reading.items(self.items, depth)


class _Tuple(_Node, tag=1):
    items: "list[_Value]"

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return tuple(reading.items(self.items, depth))


class _Set(_Node, tag=2):
    items: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return set(reading.keys(self.items, depth))


class _Dict(_Node, tag=3):
    keys: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"
    items: "list[_Value]"

    def thaw(self, reading: _Reading, depth: int) -> Any:
        keys, items = reading.keys(self.keys, depth), reading.items(self.items, depth)
        return dict(zip(keys, items, strict=True))


class _Numbers(_Node, tag=4):
    dtype: str
    shape: tuple[int, ...]
    data: bytes
    is_matrix: bool

    def thaw(self, reading: _Reading, depth: int) -> Any:
        array = np.frombuffer(self.data, _DTYPES[self.dtype])
        if self.shape != array.shape or array.size > MAX_ELEMENTS:
            array = array.reshape(_bounded(self.shape))
        array = array.copy() if reading.writable else array
        return array.view(np.matrix) if self.is_matrix and array.ndim == 2 else array


class _Labels(_Node, tag=5):
    """An array of strings or of other objects."""

    is_text: bool
    shape: tuple[int, ...]
    items: "list[_Value]"

    def thaw(self, reading: _Reading, depth: int) -> Any:
        if self.is_text:
            # Every element takes the room of the longest, so one long string could fill the memory.
            longest = max(map(str.__len__, self.items), default=0)  # type: ignore[arg-type]
            _bounded((len(self.items), longest))
            array = np.array(self.items, dtype=str)
        else:
            array = np.fromiter(reading.items(self.items, depth), object, len(self.items))
        if self.shape != array.shape:
            array = array.reshape(_bounded(self.shape))
        array.flags.writeable = reading.writable
        return array


class _Complex(_Node, tag=6):
    real: float
    imag: float

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return complex(self.real, self.imag)


class _BigInt(_Node, tag=7):
    hexadecimal: Annotated[str, msgspec.Meta(max_length=3000)]

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return int(self.hexadecimal, 16)


class _Bytes(_Node, tag=8):
    data: bytes

    def thaw(self, reading: _Reading, depth: int) -> Any:
        return self.data


class _Function(_Node, tag=9):
    handle: int

    def thaw(self, reading: _Reading, depth: int) -> Any:
        if reading.resolve is None:
            raise NotPlain("a function")
        return reading.resolve(self.handle)


_Container = _List | _Tuple | _Set | _Dict | _Numbers | _Labels
_Value = None | bool | int | float | str | _Container | _Complex | _BigInt | _Bytes | _Function

_SCALARS = frozenset([float, str, bool, type(None)])
_NATIVE = _SCALARS | {int}
_DTYPES = {
    dtype.str: dtype
    for code in "?bhiqlBHIQLefdFD"
    for dtype in (np.dtype(f"<{code}"), np.dtype(f">{code}"))
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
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
        node: Any = _decode(data)
        return node if type(node) in _NATIVE else node.thaw(_Reading(resolve, writable), 0)
    except (msgspec.DecodeError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise NotPlain("too large, or not well formed") from error


def _freeze(value: Any, functions: list[Function] | None, depth: int) -> _Value:
    kind = type(value)
    if kind in _SCALARS:
        return value
    # Nearly all values are of these types, which need not go through the table.
    if kind is np.ndarray and (code := _CODES.get(value.dtype)) and value.size <= MAX_ELEMENTS:
        return _Numbers(code, value.shape, value.tobytes(), False)
    if kind is np.float64:
        return float(value)
    if depth > MAX_DEPTH:
        raise NotPlain(f"nested more than {MAX_DEPTH} deep, or contains itself")
    if codec := _codec_of(kind):  # type: ignore[arg-type]
        return codec.freeze(value, lambda item: _freeze(item, functions, depth + 1))
    if callable(value) and functions is not None:
        functions.append(value)
        return _Function(len(functions) - 1)
    error = NotPlain(f"an object of type {type(value).__name__}")
    error.culprit = value
    raise error


_Freeze = Callable[[Any], _Value]


def _freeze_integer(value: Any, _: _Freeze) -> _Value:
    return whole if -(2**63) <= (whole := int(value)) < 2**63 else _BigInt(hex(whole))


def _freeze_array(array: np.ndarray, inner: _Freeze) -> _Value:
    if array.size > MAX_ELEMENTS:
        raise NotPlain(f"an array of more than {MAX_ELEMENTS:,} elements")
    if code := _CODES.get(array.dtype):
        return _Numbers(code, array.shape, np.asarray(array).tobytes(), type(array) is np.matrix)
    if array.dtype.char in "gG":
        return inner(array.astype(float if array.dtype.char == "g" else complex))
    is_text, items = array.dtype.kind in "UT", np.asarray(array).ravel().tolist()
    return _Labels(is_text, array.shape, items if is_text else list(map(inner, items)))


class Codec(NamedTuple):
    types: Any
    noun: str
    """What a message calls such a value."""
    freeze: Callable[[Any, _Freeze], _Value]
    """Gets the value, and the function that freezes a part of it."""


_CODECS = (
    Codec(type(None), "None", lambda value, _: None),
    Codec(bool | np.bool_, "a boolean", lambda value, _: bool(value)),
    Codec(np.ndarray, "an array", _freeze_array),
    Codec(str, "a string", lambda value, _: "".join(value)),
    Codec(bytes, "bytes", lambda value, _: _Bytes(value)),
    Codec(tuple, "a tuple", lambda value, inner: _Tuple(list(map(inner, value)))),
    Codec(Mapping, "a dict", lambda x, f: _Dict(list(map(f, x)), list(map(f, x.values())))),
    Codec(Sequence | MappingView | Iterator, "a list", lambda x, f: _List(list(map(f, x)))),
    Codec(Set, "a set", lambda value, inner: _Set(sorted(map(inner, value), key=_encode))),
    Codec(numbers.Integral, "a whole number", _freeze_integer),
    Codec(numbers.Real | Decimal, "a number", lambda value, _: float(value)),
    Codec(numbers.Complex, "a number", lambda x, _: _Complex(float(x.real), float(x.imag))),
)
"""Every type of value that can cross. The first that fits is taken."""


@functools.lru_cache(maxsize=256)
def _codec_of(kind: type) -> Codec | None:
    return next((codec for codec in _CODECS if issubclass(kind, codec.types)), None)


def noun_of(value: Any) -> str:
    codec = _codec_of(type(value))  # type: ignore[arg-type]
    return codec.noun if codec else f"an object of type {type(value).__name__}"


def _bounded(shape: tuple[int, ...]) -> tuple[int, ...]:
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
