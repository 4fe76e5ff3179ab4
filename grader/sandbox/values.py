"""Plain data as bytes. Decoding builds nothing else, whatever the bytes are."""

import functools
import math
import numbers
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np

from grader.sandbox.library_values import LIBRARY_CODECS, LibraryCodec

MAX_DEPTH = 200
MAX_KEYS = 20_000
MAX_ELEMENTS = 2**27
_MAX_PADDING = 4_000_000
"""The most elements that take no room on the channel: in an empty array, or padding strings."""
_LARGE_BYTES = 2**16
_MAX_COLLISIONS = 300

TOO_DEEP = f"nested more than {MAX_DEPTH} deep, or contains itself"
TOO_MANY_KEYS = f"a dict or a set of more than {MAX_KEYS:,} keys"
TOO_MANY_ELEMENTS = f"an array of more than {MAX_ELEMENTS:,} elements"
TOO_LARGE = "far too large"
PAST_A_LIMIT = (TOO_DEEP, TOO_MANY_KEYS, TOO_MANY_ELEMENTS, TOO_LARGE)
"""The reasons for `NotPlain` that tell nothing else of the value."""

Function = Callable[..., Any]


class NotPlain(Exception):
    """The value cannot cross to the other process. The message says what it is."""


class _Decoder(msgspec.Struct):
    resolve: "Resolve | None"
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

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return decoder.items(self.items, depth)


class _Tuple(_Node, tag=1):
    items: "list[_Value]"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return tuple(decoder.items(self.items, depth))


class _Set(_Node, tag=2):
    items: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return set(decoder.keys(self.items, depth))


class _Dict(_Node, tag=3):
    keys: "Annotated[list[_Value], msgspec.Meta(max_length=MAX_KEYS)]"
    items: "list[_Value]"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        keys, items = decoder.keys(self.keys, depth), decoder.items(self.items, depth)
        return dict(zip(keys, items, strict=True))


class _Numbers(_Node, tag=4):
    dtype: str
    shape: tuple[int, ...]
    data: memoryview
    is_matrix: bool

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        array = np.frombuffer(self.data, _DTYPES[self.dtype])
        if self.shape != array.shape:
            array = array.reshape(_bounded(self.shape, array.size))
        array = array.copy()
        array.flags.writeable = decoder.writable
        return array.view(np.matrix) if self.is_matrix and array.ndim == 2 else array


class _Labels(_Node, tag=5):
    """An array of strings or of other objects."""

    is_text: bool
    shape: tuple[int, ...]
    items: "list[_Value]"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        if self.is_text:
            # Every element takes the room of the longest, so one long string could fill the memory.
            lengths = list(map(str.__len__, self.items))  # type: ignore[arg-type]
            _bounded((len(lengths), max(lengths, default=0)), 4 * sum(lengths))
            array = np.array(self.items, dtype=str)
        else:
            array = np.fromiter(decoder.items(self.items, depth), object, len(self.items))
        if self.shape != array.shape:
            array = array.reshape(_bounded(self.shape, array.size))
        array.flags.writeable = decoder.writable
        return array


class _Complex(_Node, tag=6):
    real: float
    imag: float

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return complex(self.real, self.imag)


class _BigInt(_Node, tag=7):
    hexadecimal: Annotated[str, msgspec.Meta(max_length=3000)]

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return int(self.hexadecimal, 16)


class _Bytes(_Node, tag=8):
    data: bytes

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        return self.data


class _Library(_Node, tag=10):
    codec: str
    parts: "list[_Value]"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        parts = decoder.items(self.parts, depth)
        try:
            return _BY_NAME[self.codec].join(*parts)
        except Exception as error:  # Each library has errors of its own.
            raise ValueError(self.codec) from error


class Ref(_Node, tag=9, eq=False):
    """Stands for a value that is not data."""

    handle: int
    kind: Literal["function", "source", "object", "copy", "yours", "slot"] = "function"
    """`yours` is an object of the receiver's, and `slot` a value of the script that is running."""
    name: Annotated[str, msgspec.Meta(max_length=200)] = ""
    methods: tuple[str, ...] = ()
    copy: bytes = b""

    @property
    def noun(self) -> str:
        is_function = self.kind in ("function", "source")
        return "a function" if is_function else f"an object of type {self.name}"

    def thaw(self, decoder: _Decoder, depth: int) -> Any:
        if decoder.resolve is None:
            raise NotPlain(self.noun)
        return decoder.resolve(self)


Refer = Callable[[Any], Ref]
Resolve = Callable[[Ref], Any]

_Container = _List | _Tuple | _Set | _Dict | _Numbers | _Labels | _Library
_Value = None | bool | int | float | str | _Container | _Complex | _BigInt | _Bytes | Ref

_BY_NAME = {codec.name: codec for codec in LIBRARY_CODECS}
_SCALARS = frozenset([float, str, bool, type(None)])
_NATIVE = _SCALARS | {int}
_UNITS = ("Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns")
_DTYPES = {
    dtype.str: dtype
    for code in (*"?bhiqlBHIQLefdFD", *(f"{x}8[{unit}]" for x in "mM" for unit in _UNITS))
    for dtype in (np.dtype(f"<{code}"), np.dtype(f">{code}"))
}
_NARROW = {np.dtype(int)} - {np.dtype(np.int64)}
"""A browser's default integer has 32 bits. It crosses with 64, as it does elsewhere."""
_CODES = {dtype: code for code, dtype in _DTYPES.items() if dtype not in _NARROW}
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Value).decode


def pack(value: Any, refer: Refer | None = None) -> bytes:
    """Encode a value. `refer` gives the `Ref` for each part that is not data."""
    try:
        return _encode(_freeze(value, refer, 0))
    except UnicodeError:
        raise NotPlain("a string that is not valid Unicode") from None


def unpack(
    data: bytes | memoryview, resolve: Resolve | None = None, *, writable: bool = True
) -> Any:
    """Decode a value. `resolve` gives the object for each `Ref`."""
    try:
        node: Any = _decode(data)
        return node if type(node) in _NATIVE else node.thaw(_Decoder(resolve, writable), 0)
    except (msgspec.DecodeError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise NotPlain("too large, or not well formed") from error


def as_is(ref: Ref) -> Ref:
    """A `refer` or `resolve` that leaves each `Ref` as it is."""
    return ref


def _freeze(value: Any, refer: Refer | None, depth: int) -> _Value:
    kind = type(value)
    if kind in _SCALARS:
        return value
    # Nearly all values are of these types, which need not go through the table.
    if kind is np.ndarray and value.nbytes < _LARGE_BYTES and (code := _CODES.get(value.dtype)):
        return _Numbers(code, value.shape, value.tobytes(), False)
    if kind is np.float64:
        return float(value)
    if depth > MAX_DEPTH:
        raise NotPlain(TOO_DEEP)
    if codec := _codec_of(kind):  # type: ignore[arg-type]
        return codec.freeze(value, lambda item: _freeze(item, refer, depth + 1))
    if refer is not None:
        return value if kind is Ref else refer(value)
    raise NotPlain(noun_of(value))


_Freeze = Callable[[Any], _Value]


def _freeze_integer(value: Any, _: _Freeze) -> _Value:
    return whole if -(2**63) <= (whole := int(value)) < 2**63 else _BigInt(hex(whole))


def _freeze_array(value: Any, inner: _Freeze) -> _Value:
    if (array := np.asarray(value)).size > MAX_ELEMENTS:
        raise NotPlain(TOO_MANY_ELEMENTS)
    if code := _CODES.get(array.dtype):
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data  # no copy
        return _Numbers(code, array.shape, data, isinstance(value, np.matrix))
    if array.dtype in _NARROW:
        return inner(np.asanyarray(value).astype(np.int64))
    if array.dtype.char in "gG":
        return inner(array.astype(float if array.dtype.char == "g" else complex))
    is_text, items = array.dtype.kind in "UT", array.ravel().tolist()
    return _Labels(is_text, array.shape, items if is_text else list(map(inner, items)))


def _freeze_keys(keys: Collection[Any], inner: _Freeze) -> list[_Value]:
    if len(keys) > MAX_KEYS:
        raise NotPlain(TOO_MANY_KEYS)
    return list(map(inner, keys))


def _is_tensor(kind: type) -> bool:
    """Whether numpy can convert the type, whatever library it is from."""
    return hasattr(kind, "__array__") and not issubclass(kind, Callable)  # type: ignore[arg-type]


def _freeze_tensor(tensor: Any, inner: _Freeze) -> _Value:
    """Detach it first: PyTorch converts no tensor that has a gradient or is on another device."""
    return _freeze_array(tensor.detach().cpu() if hasattr(tensor, "detach") else tensor, inner)


def _freeze_library(codec: LibraryCodec, value: Any, inner: _Freeze) -> _Value:
    return _Library(codec.name, list(map(inner, codec.split(value))))


def _of(types: Any) -> Callable[[type], bool]:
    return lambda kind: issubclass(kind, types)


class Codec(NamedTuple):
    accepts: Callable[[type], bool]
    noun: str
    """What a message calls such a value."""
    freeze: Callable[[Any, _Freeze], _Value]
    """Gets the value, and the function that freezes a part of it."""
    library: LibraryCodec | None = None


_CODECS = (
    Codec(_of(type(None)), "None", lambda value, _: None),
    Codec(_of(bool | np.bool_), "a boolean", lambda value, _: bool(value)),
    Codec(_of(np.ndarray | np.timedelta64), "an array", _freeze_array),
    *(Codec(x.accepts, x.noun, functools.partial(_freeze_library, x), x) for x in LIBRARY_CODECS),
    Codec(_of(str), "a string", lambda value, _: "".join(value)),
    Codec(_of(bytes), "bytes", lambda value, _: _Bytes(value)),
    Codec(_of(tuple), "a tuple", lambda value, inner: _Tuple(list(map(inner, value)))),
    Codec(_of(Mapping), "a dict", lambda x, f: _Dict(_freeze_keys(x, f), list(map(f, x.values())))),
    Codec(_of(Sequence | MappingView | Iterator), "a list", lambda x, f: _List(list(map(f, x)))),
    Codec(_of(Set), "a set", lambda x, f: _Set(sorted(_freeze_keys(x, f), key=_encode))),
    Codec(_of(numbers.Integral), "a whole number", _freeze_integer),
    Codec(_of(numbers.Real | Decimal), "a number", lambda value, _: float(value)),
    Codec(_of(numbers.Complex), "a number", lambda x, _: _Complex(float(x.real), float(x.imag))),
    Codec(_is_tensor, "a tensor", _freeze_tensor),
)
"""Every type of value that can cross. The first that fits is taken."""


@functools.lru_cache(maxsize=256)
def _codec_of(kind: type) -> Codec | None:
    return next((codec for codec in _CODECS if codec.accepts(kind)), None)


def library_codec(value: Any) -> LibraryCodec | None:
    return codec.library if (codec := _codec_of(type(value))) else None  # type: ignore[arg-type]


def noun_of(value: Any) -> str:
    if isinstance(value, Ref):
        return value.noun
    codec = _codec_of(type(value))  # type: ignore[arg-type]
    return codec.noun if codec else f"an object of type {type(value).__name__}"


def _bounded(shape: tuple[int, ...], sent: int) -> tuple[int, ...]:
    # A zero counts as one: an empty array of shape (10**9, 0) is still 10**9 rows to loop over.
    count = math.prod(filter(None, shape))
    if len(shape) > 32 or count > sent + _MAX_PADDING or min(shape, default=0) < 0:
        raise ValueError("too many elements")
    return shape


def _hashable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value
