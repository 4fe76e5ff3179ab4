"""Runs a `Runner` in this interpreter, and turns its questions into calls of the judge."""

import contextvars
import functools
import importlib
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, Protocol, TypeVar

import numpy as np

from grader.sandbox.budget import exited
from grader.sandbox.inline.isolation import Isolation
from grader.sandbox.inside import audit_hook, file_calls
from grader.sandbox.inside.barred_calls import holders
from grader.sandbox.inside.imports import Libraries
from grader.sandbox.inside.refusals import name_refused_operations
from grader.sandbox.inside.runner import Runner
from grader.sandbox.protocol import Call, Command, Invoke, Load, Reply, Request

Value = TypeVar("Value")

# The runner changes these, or they are reached with no import of their own.
_ALWAYS_COVERED = "builtins importlib os sys warnings numpy numpy.linalg numpy.random".split()  # noqa: SIM905
_is_inside = contextvars.ContextVar("is_inside", default=False)


class _Ended(BaseException):
    """Unwinds a student's code, where a process would be killed."""


class Timer(Protocol):
    def resume(self) -> None:
        """The student's code is about to run."""

    def pause(self, *, is_brief: bool) -> None:
        """The student's code has stopped. Both methods raise `Stopped` if its time is up."""


class Interpreter(Libraries):
    """Stands for the sandbox's process. `ask` passes the sandbox's questions to the judge."""

    def __init__(
        self, packages: tuple[str, ...], ask: Callable[[Reply], Request | None], timer: Timer
    ) -> None:
        _imitate_confinement()
        self._packages, self._ask, self._timer = packages, ask, timer
        self._isolation = Isolation()
        for module in (*map(importlib.import_module, _ALWAYS_COVERED), file_calls):
            self._isolation.cover(module)
        # numpy keeps its error handling and its print options in the context.
        self._context, self._judges_context = contextvars.Context(), contextvars.copy_context()
        self._cause_of_end: Exception | None = None
        self._answer: Request | None = None
        self._is_loaded = False
        self._runner = self._inside(self._start)

    def run(self, request: Command) -> Reply:
        self._is_loaded |= isinstance(request, Call)
        if isinstance(request, Load):
            for name in request.watched:
                for holder in holders(name):
                    self._isolation.cover(holder)
        return self._inside(lambda: self._answer_to(request))

    def send(self, message: Reply) -> None:
        is_brief = isinstance(message, Invoke) and self._is_loaded
        self._answer = self._outside(lambda: self._ask(message), is_brief=is_brief)

    def receive(self) -> Request:
        assert self._answer is not None
        return self._answer

    def has(self, package: str) -> bool:
        return package in sys.modules and self._allows(package)

    def admit(self, name: str) -> None:
        package = name.partition(".")[0]
        if not self._allows(package):
            if getattr(sys.modules.get(package), "__spec__", True) is None:
                return  # the student's code has made it
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        if name not in sys.modules:
            self._outside(lambda: _try_import(name))  # it may have to be downloaded
        for module in filter(None, map(sys.modules.get, (package, name))):
            self._isolation.cover(module)

    def _allows(self, package: str) -> bool:
        return package in self._packages or package in sys.stdlib_module_names

    def _start(self) -> Runner:
        _is_inside.set(True)
        # Copies, since only the binding of a name is taken back.
        vars(sys).update(meta_path=sys.meta_path[:], path=sys.path[:], argv=[""])
        vars(os).update(environ={}, _exit=self._exit, abort=self._exit)
        vars(warnings).update(filters=[])
        warnings.simplefilter("ignore")
        np.random.seed(0)
        return Runner(self, self)

    def _answer_to(self, request: Command) -> Reply:
        try:
            return self._runner.answer(request)
        except Exception:  # the student's code has broken the runner, as a process would end
            self._exit()

    def _exit(self, status: object = None) -> NoReturn:
        self._cause_of_end = self._cause_of_end or exited(status)
        raise _Ended

    def _inside(self, work: Callable[[], Value]) -> Value:
        self._timer.resume()
        # A context cannot be entered twice, and calls nest.
        context = self._context = self._context.copy()
        self._isolation.enter()
        try:
            return context.run(work)
        finally:
            self._isolation.leave()
            self._timer.pause(is_brief=False)
            if self._cause_of_end:
                raise self._cause_of_end from None

    def _outside(self, work: Callable[[], Value], *, is_brief: bool = False) -> Value:
        if self._cause_of_end:
            raise _Ended
        if is_brief:
            self._isolation.suspend()
        else:
            self._isolation.leave()
        try:
            try:
                self._timer.pause(is_brief=is_brief)
                return self._judges_context.copy().run(work)
            finally:
                self._timer.resume()
        except RecursionError:
            raise  # the student's code has used up the stack
        except Exception as error:
            self._cause_of_end = error
            raise _Ended from None
        finally:
            self._isolation.resume()


def _try_import(name: str) -> None:
    try:
        importlib.import_module(name)
    except ImportError:
        return  # the student's own import fails next, and says why


@functools.cache
def _imitate_confinement() -> None:
    """Install the audit hook. It is cached, as a hook cannot be removed."""
    audit = audit_hook.refusing([path for path in sys.path if os.path.isabs(path)], [])

    def audit_inside(event: str, details: tuple[Any, ...]) -> None:
        if _is_inside.get():
            audit(event, details)

    sys.addaudithook(audit_inside)
    name_refused_operations()
