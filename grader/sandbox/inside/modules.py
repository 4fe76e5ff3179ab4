"""Runs a student's files a statement at a time, so that one that fails costs nothing more."""

import builtins
import contextlib
import copy
import inspect
import marshal
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Container
from types import ModuleType
from typing import Any, NoReturn, cast

from grader.sandbox.inside.fake_packages import FakeObject, fake_package, get_ipython
from grader.sandbox.inside.imports import Importer, Libraries
from grader.sandbox.inside.methods import replace_method
from grader.sandbox.inside.output import sendable
from grader.sandbox.inside.refusals import what_was_refused
from grader.sandbox.protocol import (
    KEEP,
    OUT_OF_MEMORY_CODE,
    REFUSE,
    RUN,
    Load,
    Loaded,
    LoadStep,
    Module,
    Raised,
    Redefine,
    Starting,
)
from grader.sandbox.values import Function

_MAX_FAILURES = 1000
_MAX_ROUNDS = 20


class Modules:
    def __init__(
        self,
        request: Load,
        replacements: dict[str, Function],
        announce: Callable[[Starting], None],
        libraries: Libraries,
    ) -> None:
        self._sources = {module.path: module for module in request.modules}
        self._exercises = set(request.exercises)
        self._functions = {name: x for name, x in replacements.items() if "." not in name}
        self._methods = {name: x for name, x in replacements.items() if "." in name}
        self._kept: dict[tuple[str, int | None], Any] = {}
        self._last_kept: dict[str, tuple[object, Any]] = {}
        self._announce = announce
        self._importer = Importer(
            self._sources, lambda path: self.load(path, is_imported=True), libraries
        )
        self._failures: dict[tuple[str, int], Raised] = {}
        self._running: set[str] = set()
        self.by_path: dict[str, ModuleType] = {}
        # IPython defines the last two for every cell.
        added: dict[str, Any] = {
            KEEP: self._keep,
            RUN: self._run_file,
            REFUSE: _refuse,
            "display": fake_package("IPython"),
            "get_ipython": get_ipython,
        }
        added |= dict.fromkeys(("exit", "quit"), sys.exit)  # `site` defines them, and is not run
        # Nobody is there to answer a debugger, so a stop that was left in costs nothing.
        added["breakpoint"] = sys.modules["pdb"] = cast(ModuleType, fake_package("IPython"))
        vars(builtins).update(added)

    @property
    def paths(self) -> Container[str]:
        return self._sources

    @property
    def failures(self) -> list[tuple[str, int, Raised]]:
        return [(*place, raised) for place, raised in self._failures.items()][:_MAX_FAILURES]

    def load(self, path: str, *, is_imported: bool = False) -> ModuleType:
        if path not in self.by_path:
            source = self._sources[path]
            is_main = source.is_main and not is_imported
            module = ModuleType("__main__" if is_main else f"_file{len(self.by_path)}")
            module.__file__ = path
            self.by_path[path] = sys.modules[module.__name__] = module
            self._run(source, vars(module))
        return self.by_path[path]

    def redefine(self, request: Redefine) -> Loaded:
        names = vars(self.load(request.path, is_imported=True))
        old = names.get(request.name)
        if error := _execute(request.code, names):
            return Loaded([(request.path, 0, self.describe(error))])
        # Other files may have imported the old one.
        if callable(old):
            for others in map(vars, self.by_path.values()):
                others.update({key: names[request.name] for key, x in others.items() if x is old})
        self._replace(names)
        return Loaded([])

    def variable(self, name: str, place: int | None) -> Any:
        if (value := self._kept.get((name, place), self._kept.get((name, None), ...))) is ...:
            raise NameError(f"{name} has no value where its exercise ends")
        return _copied(value)

    def _keep(self, name: str, place: int | None, value: Any) -> None:
        """Keep a copy of a variable. While it is unchanged, the last copy is reused."""
        state: object = object()
        with contextlib.suppress(Exception):
            state = zlib.crc32(pickle.dumps(value))
        if (last := self._last_kept.get(name)) is None or last[0] != state:
            last = self._last_kept[name] = state, _copied(value)
        self._kept[name, place] = last[1]

    def describe(self, error: BaseException) -> Raised:
        frames = []
        trace = error.__traceback__
        while trace is not None:
            place = (trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0)
            if place[0] in self._sources and place not in frames:
                frames.append(place)
            trace = trace.tb_next
        try:
            text, refused = str(error), what_was_refused(error)
        except BaseException:
            text = refused = ""
        kind = next(kind for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
        return Raised(sendable(kind.__name__), sendable(text), frames[-8:], sendable(refused))

    def _run_file(self, name: str, shares_globals: bool) -> None:
        caller = sys._getframe(1)
        path = self._sources[caller.f_code.co_filename].imports.get(name)
        if path not in self._sources:
            raise FileNotFoundError(f"there is no file {name} to run")
        if not shares_globals:
            made = vars(self.load(path)).items()
            caller.f_globals.update(item for item in made if not item[0].startswith("__"))
        elif path not in self._running:
            self._run(self._sources[path], caller.f_globals)

    def _run(self, source: Module, names: dict[str, Any]) -> None:
        self._running.add(source.path)
        answers: dict[str, Function] = {}
        steps = source.steps
        for _ in range(_MAX_ROUNDS):
            early, ended_cells = [], set()
            for step in (item for item in steps if item.cell not in ended_cells):
                error = self._run_step(source.path, step, names)
                if step.cell is None and isinstance(error, NameError):
                    early.append(step)
                elif step.cell is not None and _ends_cell(error, source):
                    ended_cells.add(step.cell)
                for name in self._exercises.intersection(step.binds):
                    if callable(names.get(name)) and not isinstance(names[name], FakeObject):
                        answers[name] = names[name]
            # The author ran such a cell after the one that it needs.
            early = [step for step in early if not names.keys() >= set(step.binds)]
            if len(early) in (0, len(steps)):
                break
            steps = early
        # Scratch work such as `gini = round(score)` does not displace an answer.
        names.update(answers)
        self._replace(names)
        self._running.discard(source.path)

    def _replace(self, names: dict[str, Any]) -> None:
        names.update(self._functions)
        for name, remote in self._methods.items():
            owner, _, method = name.partition(".")
            if inspect.isclass(kind := names.get(owner)):
                replace_method(kind, method, remote)

    def _run_step(self, path: str, step: LoadStep, names: dict[str, Any]) -> BaseException | None:
        if step.may_hang:
            self._announce(Starting(path, step.index))
        self._replace(names)
        with self._importer.watching(is_lenient=False) as missed:
            error = _execute(step.code, names)
        self._failures.pop((path, step.index), None)
        if error is not None:
            self._failures[path, step.index] = self.describe(error)
        if missed:
            self._run_past_imports(step, names)
        return error

    def _run_past_imports(self, step: LoadStep, names: dict[str, Any]) -> None:
        """Run a step again with its missing packages faked, since its author had them.

        Values from the first run, such as the student's own fallback, are kept.
        """
        before = dict(names)
        with self._importer.watching(is_lenient=True):
            _execute(step.code, names)
        for name, value in before.items():
            if value is not None or isinstance(names.get(name), FakeObject):
                names[name] = value


def _copied(value: Any) -> Any:
    with contextlib.suppress(Exception):  # It may hold what has no copy, such as an open file.
        return copy.deepcopy(value)
    return value


def _ends_cell(error: BaseException | None, source: Module) -> bool:
    return isinstance(error, SystemExit) or (error is not None and source.is_notebook)


def _execute(code: bytes, names: dict[str, Any]) -> BaseException | None:
    try:
        exec(marshal.loads(code), names)
    except MemoryError:
        # What it filled is still held. The judge starts afresh, without this statement.
        os._exit(OUT_OF_MEMORY_CODE)
    except BaseException as error:
        return error
    return None


def _refuse() -> NoReturn:
    raise OSError("shell commands and magics give no result here")
