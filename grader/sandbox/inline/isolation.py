"""Gives a sandbox its own version of the interpreter's global state, for as long as it runs."""

import builtins
import gc
import operator
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

# This module gets its own builtins, in case a student's code replaces one.
globals()["__builtins__"] = vars(builtins).copy()

_UNSET = object()
_Setting = tuple[Callable[[], Any], Callable[[Any], Any]]
_GENERATORS: list[_Setting] = [
    (random.getstate, random.setstate),
    (np.random.get_state, np.random.set_state),
]
_SWITCHES: list[_Setting] = [
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (gc.isenabled, lambda is_on: gc.enable() if is_on else gc.disable()),
    (sys.gettrace, sys.settrace),
]


class _Settings:
    def __init__(self, settings: list[_Setting]) -> None:
        self._settings, self._others = settings, [get() for get, _ in settings]

    def swap(self) -> None:
        others, self._others = self._others, [get() for get, _ in self._settings]
        for (_, put), value in zip(self._settings, others, strict=True):
            put(value)


class _Namespace:
    """A module's names, or `sys.modules`, with what the sandbox has made of them."""

    def __init__(self, names: dict[str, Any], prefix: str) -> None:
        self._names, self._prefix = names, prefix
        self._own: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}
        self._entered: dict[str, Any] = {}

    def enter(self) -> None:
        self._shared = {name: self._names.get(name, _UNSET) for name in self._own}
        self._assign(self._own)
        self._entered = self._names.copy()

    def leave(self) -> None:
        now, before = self._names, self._entered
        if len(now) != len(before) or not all(map(operator.is_, now.values(), before.values())):
            for name in now.keys() | before.keys():
                new, old = now.get(name, _UNSET), before.get(name, _UNSET)
                if new is not old and not (old is _UNSET and self._was_imported(name, new)):
                    self._own[name] = new
                    self._shared.setdefault(name, old)
        self._assign(self._shared)

    def suspend(self) -> None:
        self._own = {name: self._names.get(name, _UNSET) for name in self._own}
        self._assign(self._shared)

    def resume(self) -> None:
        self._assign(self._own)

    def _was_imported(self, name: str, value: object) -> bool:
        """Whether the value is a newly imported module. It stays: C modules load only once."""
        spec = value.__spec__ if isinstance(value, ModuleType) else None
        return spec is not None and spec.name == self._prefix + name

    def _assign(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if value is _UNSET:
                self._names.pop(name, None)
            else:
                self._names[name] = value


class Isolation:
    """What changes between `enter` and `leave` is taken back, and returns at the next `enter`."""

    def __init__(self) -> None:
        self._namespaces = {id(sys.modules): _Namespace(sys.modules, "")}
        self._generators, self._switches = _Settings(_GENERATORS), _Settings(_SWITCHES)
        self._is_entered = self._is_suspended = False

    def cover(self, module: ModuleType) -> None:
        """Isolate this module's names too.

        Doing so for all modules would make each call too slow.
        """
        if id(module) not in self._namespaces:
            self._namespaces[id(module)] = _Namespace(vars(module), f"{module.__name__}.")
            if self._is_entered:
                self._namespaces[id(module)].enter()

    def enter(self) -> None:
        if self._is_suspended:  # calls nest, and the outer one's changes must be noted first
            self.resume()
            self.leave()
        self._is_entered = True
        self._generators.swap()
        self._switches.swap()
        for namespace in self._namespaces.values():
            namespace.enter()

    def leave(self) -> None:
        for namespace in self._namespaces.values():
            namespace.leave()
        self._switches.swap()
        self._generators.swap()
        self._is_entered = False

    def suspend(self) -> None:
        """A quick `leave`, for a check's function that an answer may call thousands of times.

        It does not look for names that have changed since `enter`, and leaves the generators.
        """
        for namespace in self._namespaces.values():
            namespace.suspend()
        self._switches.swap()
        self._is_suspended = True

    def resume(self) -> None:
        """Return to the sandbox's state after `leave` or `suspend`."""
        if not self._is_suspended:
            self.enter()
            return
        self._is_suspended = False
        self._switches.swap()
        for namespace in self._namespaces.values():
            namespace.resume()
