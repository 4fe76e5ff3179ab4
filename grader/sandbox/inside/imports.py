"""What `import` gives a student's code: their own files, and fakes of missing packages."""

import builtins
import contextlib
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any

from grader.sandbox.display import DISPLAY
from grader.sandbox.inside.fake_packages import fake_package, reexported
from grader.sandbox.protocol import Module

_import, _import_module = builtins.__import__, importlib.import_module


class Libraries:
    """The libraries that a student's code may import. In a process, those already loaded."""

    def has(self, package: str) -> bool:
        return package in sys.modules

    def admit(self, name: str) -> None:
        """Called before an import, which it may refuse with ModuleNotFoundError."""


class Importer:
    """Imports the file that the judge chose for each import, so two folders may each
    have a utils.
    """

    def __init__(
        self, sources: Mapping[str, Module], load: Callable[[str], ModuleType], libraries: Libraries
    ) -> None:
        self._sources, self._load, self._libraries = sources, load, libraries
        self._folders: dict[str, ModuleType] = {}
        self._missed: list[str] = []
        self._is_lenient = False
        builtins.__import__ = self._import  # type: ignore[assignment]
        importlib.import_module = self._import_module
        importlib.reload = self._reload(importlib.reload)

    @contextlib.contextmanager
    def watching(self, *, is_lenient: bool) -> Iterator[list[str]]:
        """Collect the packages found missing meanwhile. If lenient, each is faked."""
        outer = self._missed, self._is_lenient
        self._missed, self._is_lenient = [], is_lenient
        try:
            yield self._missed
        finally:
            self._missed, self._is_lenient = outer

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        caller = sys._getframe(1)
        if (source := self._sources.get(caller.f_code.co_filename)) is None:
            return _import(name, globals, locals, fromlist, level)
        inner = {item: f"{name}.{item}".lstrip(".") for item in fromlist or ()}
        if self._is_own(source, name, *inner.values()):
            module = self._own(source, name)
            for item, dotted in inner.items():
                if dotted in source.imports:
                    setattr(module, item, self._own(source, dotted))
            if "*" in inner and hasattr(module, "__all__"):  # only what is needed has been run
                vars(module)["__all__"] = [x for x in module.__all__ if hasattr(module, x)]
            return module if fromlist else self._own(source, name.partition(".")[0])
        try:
            self._libraries.admit(library := name or next(iter(inner), ""))
            return _import(library, globals, locals, fromlist)
        except ModuleNotFoundError:
            fake = self._fake_package(name or next(iter(inner)))
            if fake is None:
                raise
        vars(fake).update(reexported(name))
        wanted = (item for item in source.undefined if item not in caller.f_globals)
        fake.__all__ = [*wanted, *(item for item in vars(fake) if item[0] != "_")]
        return fake

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        source = self._sources.get(sys._getframe(1).f_code.co_filename)
        if source and self._is_own(source, name):
            return self._own(source, name)
        try:
            if source:
                self._libraries.admit(name)
            return _import_module(name, package)
        except ModuleNotFoundError:
            if source is None or (fake := self._fake_package(name)) is None:
                raise
            return fake

    def _reload(self, reload: Callable[[ModuleType], ModuleType]) -> Any:
        """Make `reload` skip a student's file, which cannot have changed since it was loaded."""
        return lambda module: module if module.__spec__ is None else reload(module)

    def _fake_package(self, name: str) -> Any:
        package = name.partition(".")[0]
        if self._libraries.has(package):  # it is here, and has no such part
            return None
        if package not in DISPLAY:
            self._missed.append(package)
        return fake_package(package) if package in DISPLAY or self._is_lenient else None

    def _is_own(self, source: Module, *names: str) -> bool:
        """Whether it is a student's module. As in Python, one can hide a standard module."""
        top = names[0].partition(".")[0]
        is_allowed_package = self._libraries.has(top) and top not in sys.stdlib_module_names
        return not is_allowed_package and any(name in source.imports for name in names)

    def _own(self, source: Module, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        around = self._own(source, parent) if parent else None
        if (path := source.imports.get(name)) is None:
            module = self._folders.setdefault(name, ModuleType(name))
        elif path in self._sources:
            module = self._load(path)
        else:
            raise ImportError(f"{path} cannot be read")
        if around is not None:
            vars(around).setdefault(last, module)
        return module
