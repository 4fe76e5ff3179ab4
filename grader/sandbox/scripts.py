"""Runs a script of calls, and keeps the objects that cannot cross the channel.

The judge runs the reference with this same code, so that both sides give the same results.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from grader.sandbox.protocol import Operation, Script
from grader.sandbox.values import Ref, Resolve, as_is, unpack


class Objects:
    """What this side keeps, while the other holds a handle to it."""

    def __init__(self) -> None:
        self._kept: list[Any] = []
        self._refs: dict[int, Ref] = {}

    def __getitem__(self, handle: int) -> Any:
        return self._kept[handle]

    def keep(self, value: Any) -> Ref:
        if id(value) not in self._refs:
            kind = "function" if inspect.isroutine(value) else "object"
            self._refs[id(value)] = Ref(len(self._kept), kind, _name_of(value))  # type: ignore[arg-type]
            self._kept.append(value)
        return self._refs[id(value)]

    def keeping_instances(self, call: Callable[..., Any]) -> Callable[..., Any]:
        def keeping(function: Any, /, *args: Any, **keywords: Any) -> Any:
            result = call(function, *args, **keywords)
            if inspect.isclass(function):
                self.keep(result)
            return result

        return keeping

    def known(self, value: Any) -> Any:
        """The value's `Ref` if it is kept.

        It then stays an object, even if it looks like a list.
        """
        return self._refs.get(id(value), value)


def _name_of(value: Any) -> str:
    if inspect.ismethod(value):
        owner = value.__self__
        return f"{(owner if inspect.isclass(owner) else type(owner)).__name__}.{value.__name__}"
    is_named = inspect.isroutine(value) or inspect.isclass(value)
    return str(getattr(value, "__name__", "") if is_named else type(value).__name__)[:100]


def attributes_of(script: Script) -> Iterator[str]:
    for operation in (item for item in script.operations if item.target):
        # To call a method, once it is read, is not to call its object.
        if operation.attribute:
            yield operation.attribute
        elif not (source := _source_of(operation, script)) or source.arguments is not None:
            yield "__call__"


def _source_of(operation: Operation, script: Script) -> Operation | None:
    """The operation whose result is this one's target."""
    target = unpack(operation.target, as_is)
    return (
        script.operations[target.handle - len(script.parameters)] if target.kind == "slot" else None
    )


def run_script(
    script: Script,
    args: Sequence[Any],
    look_up: Callable[[str], Any],
    resolve: Resolve,
    call: Callable[..., Any],
) -> Any:
    """`call(function, *args, **keywords)` makes each call."""
    slots = list(args)

    def resolved(ref: Ref) -> Any:
        return slots[ref.handle] if ref.kind == "slot" else resolve(ref)

    for operation in script.operations:
        if not operation.target:
            value = look_up(operation.attribute)
        elif (value := unpack(operation.target, resolved)) is None and operation.attribute:
            cause = "The call before it returned None. Is a `return` missing?"
            if (source := _source_of(operation, script)) and source.arguments is None:
                cause = f"The .{source.attribute} before it is None."
            raise AttributeError(f"There is no .{operation.attribute}. {cause}")
        elif operation.attribute:
            value = getattr(value, operation.attribute)
        if operation.arguments is not None:
            positional, keywords = unpack(operation.arguments, resolved)
            value = call(value, *positional, **keywords)
        slots.append(value)
    return unpack(script.result, resolved)
