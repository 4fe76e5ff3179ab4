"""Gets Python's and the allowed packages' modules from the judge, where no file opens."""

import marshal
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.sandbox.protocol import Found, Import


class ServedLibrary:
    def __init__(self, ask: Callable[[Import], Found]) -> None:
        self._ask = ask

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (found := self._ask(Import(name))).module is None:
            return None
        spec = ModuleSpec(name, self, origin=found.module.path, is_package=found.is_package)  # type: ignore[arg-type]
        spec.loader_state, spec.has_location = found.module.code, True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        exec(marshal.loads(module.__spec__.loader_state), vars(module))
