"""Gets from the judge the modules that this process cannot find for itself."""

import marshal
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from types import CodeType
from typing import Any

from grader.sandbox.protocol import FindModule, ImportResult, LibraryModule


class ServedLibrary:
    def __init__(self, ask: Callable[[FindModule], ImportResult]) -> None:
        self._ask = ask

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        found = self._ask(FindModule(name))
        if module := found.module:
            # A shared library that the parent has mapped is loaded without being opened.
            loader = (
                _Loader(name, module) if module.code else ExtensionFileLoader(name, module.path)
            )
            spec = ModuleSpec(name, loader, origin=module.path)
            spec.has_location = True
        elif found.folder:
            spec = ModuleSpec(name, None)  # a namespace package
        else:
            return None
        spec.submodule_search_locations = [found.folder] if found.folder else None
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, module: LibraryModule) -> None:
        super().__init__(name, module.path)
        self._code = module.code

    def get_code(self, fullname: str) -> CodeType:
        return marshal.loads(self._code)
