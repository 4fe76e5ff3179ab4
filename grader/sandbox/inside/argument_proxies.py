"""What an answer gets for an argument that is not data, such as a function of the check."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.sandbox.protocol import CALLED_RAISED, Invoke, InvokeResult
from grader.sandbox.scripts import Objects
from grader.sandbox.values import Function, NotPlain, Ref, noun_of, pack, unpack


class ArgumentProxies:
    def __init__(self, ask: Callable[[Invoke], InvokeResult], objects: Objects) -> None:
        self._ask, self._objects = ask, objects
        self._defined: dict[str, Function] = {}

    def resolve(self, table: int, ref: Ref) -> Any:
        if ref.kind == "yours":
            return self._objects[ref.handle]
        if ref.kind == "source":
            return self._from_source(ref)
        if ref.kind == "copy":
            try:
                return pickle.loads(ref.copy)
            except Exception as error:
                fix = "Install the versions of the course's packages that your instructor has."
                raise ImportError(f"The check's {ref.name} cannot be built here. {fix}") from error
        return (
            self._object(table, ref) if ref.kind == "object" else self.function(table, ref.handle)
        )

    def function(self, table: int, handle: int) -> Function:
        def function(*args: Any, **kwargs: Any) -> Any:
            return self._invoke(function, Invoke(table, handle, self._packed(args, kwargs)))

        return function

    def _from_source(self, ref: Ref) -> Function:
        """Define an `in_sandbox` function.

        As in the judge, results are copies and nothing warns.
        """
        source, bound, named = unpack(ref.copy)
        if source not in self._defined:
            names: dict[str, Any] = {"__name__": "checks"}
            exec(compile(source, "<checks>", "exec"), names)
            self._defined[source] = np.errstate(all="ignore")(names[ref.name])
        defined = self._defined[source]

        def function(*args: Any, **kwargs: Any) -> Any:
            try:
                return unpack(pack(defined(*bound, *args, **named | kwargs)))
            except Exception as error:
                raise ValueError(f"{CALLED_RAISED} {type(error).__name__}: {error}") from None

        return function

    def _object(self, table: int, ref: Ref) -> Any:
        def method(name: str) -> Function:
            def call(proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
                request = Invoke(table, ref.handle, self._packed(args, kwargs), name)
                result = self._invoke(proxy, request)
                return iter(result) if name == "__iter__" else result

            return call

        def read(proxy: Any, name: str) -> Any:
            return self._invoke(proxy, Invoke(table, ref.handle, None, name))

        return type(
            ref.name, (), {name: method(name) for name in ref.methods} | {"__getattr__": read}
        )()

    def _packed(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes:
        def refer(value: Any) -> Ref:
            if not callable(value):
                raise NotPlain(noun_of(value))
            return self._objects.keep(value)

        return pack((args, kwargs), refer)

    def _invoke(self, proxy: Any, request: Invoke) -> Any:
        if (answer := self._ask(request)).error:
            raise AttributeError(answer.error) if answer.is_missing else ValueError(answer.error)
        return unpack(answer.value, lambda _: proxy)
