"""The arguments of a call, ready to send: data, and a `Ref` for anything else.

A function or an object of the course stays in the judge, and the sandbox calls it remotely, unless
it is marked `in_sandbox`. An object of a library is copied into the sandbox, since its methods
might open the judge's files.
"""

import copy
import inspect
import io
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from grader.sandbox.protocol import Script
from grader.sandbox.sent_functions import as_source, is_installed_module
from grader.sandbox.values import NotPlain, Ref, pack, unpack

_SERVED_OPERATORS = ("__call__", "__contains__", "__getitem__", "__iter__", "__len__")


class Remote:
    """Stands for a value on the other side."""

    _ref: Ref


@dataclass(frozen=True)
class Arguments:
    data: bytes
    objects: tuple[Any, ...] = ()
    """The values that stay in the judge, by handle."""
    script: Script | None = None
    """What to do with them, if it is more than one call by position."""

    @staticmethod
    def of(args: Sequence[Any]) -> "Arguments":
        objects: list[Any] = []
        return Arguments(pack(tuple(args), lambda x: refer(x, objects)), tuple(objects))

    def unpacked(self, *, writable: bool = True) -> tuple[Any, ...]:
        return unpack(self.data, self.resolver(), writable=writable)

    def resolver(self) -> Callable[[Ref], Any]:
        """A function that turns each `Ref` into its object. The sandbox's own stay a `Ref`."""
        objects = self.fresh_objects() if self.objects else ()

        def resolve(ref: Ref) -> Any:
            is_here = ref.kind not in ("yours", "slot") and objects[ref.handle] is not None
            return objects[ref.handle] if is_here else ref

        return resolve

    def fresh_objects(self) -> list[Any]:
        """Copies of the objects, so that one student's changes cannot reach the next."""
        return [x if _is_function(x) else copy.deepcopy(x) for x in self.objects]


def refer(value: Any, objects: list[Any]) -> Ref:
    """The `Ref` for a value that is not data. The judge's own values are added to `objects`."""
    if isinstance(value, Remote):
        return value._ref
    objects.append(value)
    handle, name = len(objects) - 1, type(value).__name__
    if _is_function(value):
        return as_source(value, handle) or Ref(handle)
    if is_copied(value):
        return Ref(handle, "copy", name, copy=pickled(value))
    return Ref(handle, "object", name, _served_methods(value))


def is_copied(value: Any) -> bool:
    return not _is_function(value) and _is_installed(
        value if inspect.isclass(value) else type(value)
    )


def _served_methods(value: Any) -> tuple[str, ...]:
    """The names of the value's public methods that the course wrote itself."""
    own = (vars(kind) for kind in type(value).__mro__ if not _is_installed(kind))
    names = {name for members in own for name in members if _is_public(name)}
    return tuple(sorted(name for name in names if inspect.isroutine(getattr(type(value), name))))


def served_member(value: Any, name: str) -> Any:
    """What a sandbox may use of a value: a function itself, or a member that the course wrote."""
    if _is_function(value) and not name:
        return value
    own = [vars(kind) for kind in type(value).__mro__ if not _is_installed(kind)]
    if own and _is_public(name) and any(name in x for x in (getattr(value, "__dict__", ()), *own)):
        return getattr(value, name)
    raise AttributeError(f"{type(value).__name__} has no attribute {name}")


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name in _SERVED_OPERATORS


def _is_function(value: Any) -> bool:
    if inspect.isclass(value):
        return not _is_installed(value)
    return callable(value) and _is_installed(type(value))


def _is_installed(definition: Any) -> bool:
    return is_installed_module(str(getattr(definition, "__module__", "")))


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if (inspect.isclass(value) or inspect.isfunction(value)) and not _is_installed(value):
            raise pickle.PicklingError(f"it holds the course's {value.__name__}")
        return NotImplemented


def pickled(value: Any) -> bytes:
    """Pickle a library's object. Only a sandbox ever unpickles it."""
    try:
        _Pickler(stream := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise NotPlain(f"a {type(value).__name__} that cannot be copied: {error}") from None
    return stream.getvalue()
