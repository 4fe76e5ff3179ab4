"""Runs a student's files a statement at a time, so that one that fails costs nothing more."""

import marshal
import os
import posixpath
import sys
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.sandbox.inside.output import sendable
from grader.sandbox.protocol import Found, Import, Library, Module, Raised, Starting
from grader.sandbox.values import Function

PACKAGE = "_submission"
"""The parent of every student's module, so that `from .utils import f` works too."""

_MAX_FAILURES = 1000


class Modules:
    """The student's modules, and the importer that gets further ones from the judge."""

    def __init__(
        self,
        find: Callable[[Import], Found],
        announce: Callable[[Starting], None],
        exercises: Collection[str],
        replacements: dict[str, Function],
        sealed: bool,
    ) -> None:
        self._find, self._announce, self._sealed = find, announce, sealed
        self._exercises, self._replacements = exercises, replacements
        self._importer = ""
        self.by_path: dict[str, ModuleType] = {}
        self.failures: list[tuple[str, int, Raised]] = []
        sys.modules[PACKAGE] = ModuleType(PACKAGE)
        sys.modules[PACKAGE].__path__ = []
        sys.meta_path.append(self)

    def load(self, source: Module) -> None:
        if source.path in self.by_path:
            return
        if posixpath.dirname(source.path) != posixpath.dirname(self._importer):
            # Another folder may have a utils.py of its own.
            for name, module in list(sys.modules.items()) if self.by_path else ():
                if "." not in name and module in self.by_path.values():
                    del sys.modules[name]
        self._importer = source.path
        self._run(source)

    def describe(self, error: BaseException) -> Raised:
        frames = []
        trace = error.__traceback__
        while trace is not None:
            place = (trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0)
            if place[0] in self.by_path and place not in frames:
                frames.append(place)
            trace = trace.tb_next
        try:
            text = str(error)
        except BaseException:
            text = ""
        kind = next(kind for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
        return Raised(sendable(kind.__name__), sendable(text), frames[-8:])

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        found = self._find(Import(name.removeprefix(PACKAGE + "."), self._importer, self._sealed))
        if found.module is None:
            return None
        spec = ModuleSpec(name, self, origin=found.module.path, is_package=found.is_package)  # type: ignore[arg-type]
        spec.loader_state = found.module
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        source = module.__spec__.loader_state
        if isinstance(source, Library):
            exec(marshal.loads(source.code), vars(module))
        elif source.path in self.by_path:
            sys.modules[module.__name__] = self.by_path[source.path]
        else:
            self._run(source, module)

    def _run(self, source: Module, module: ModuleType | None = None) -> None:
        if module is None:
            module = ModuleType(f"{PACKAGE}.file{len(self.by_path)}")
            module.__package__, module.__file__ = PACKAGE, source.path
            sys.modules[module.__name__] = module
        self.by_path[source.path] = module
        names = vars(module)
        answers = {}
        names.update(self._replacements)
        for step in source.steps:
            if step.may_hang:
                self._announce(Starting(source.path, step.line))
            try:
                exec(marshal.loads(step.code), names)
            except MemoryError:
                # What it filled is still held. The judge starts afresh, without this statement.
                os._exit(1)
            except BaseException as error:
                if len(self.failures) < _MAX_FAILURES:
                    self.failures.append((source.path, step.line, self.describe(error)))
            for name in step.binds:
                if name in self._exercises and callable(names.get(name)):
                    answers[name] = names[name]
            names.update(self._replacements)
        # Scratch work such as `gini = gini(y)`, or a late import, does not displace an answer.
        names.update(answers | self._replacements)
