"""The `student` fixture."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from grader.checks.proxies import Dispatcher


class StudentFixture:
    """`student.f(x)` calls f, and `student.f.check(cases)` checks it. So it is with a class.

    A variable is read anew each time, as a copy.
    """

    def __init__(
        self,
        reference: ModuleType,
        dispatcher: Dispatcher,
        check: Callable[..., None] = lambda *_, **__: None,
    ) -> None:
        self._reference, self._dispatcher, self._check = reference, dispatcher, check

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._reference, name):
            raise AttributeError(f"{name} is no exercise of this chapter")

        if not callable(getattr(self._reference, name)):
            return self._dispatcher.dispatch(None, name, None)

        def call(*args: Any, **keywords: Any) -> Any:
            return self._dispatcher.dispatch(None, name, (args, keywords))

        def read(attribute: str) -> Any:
            return getattr(self._dispatcher.dispatch(None, name, None), attribute)

        found = _Class(call, read) if inspect.isclass(getattr(self._reference, name)) else call
        vars(found)["check"] = functools.partial(self._check, name)
        return found

    @contextlib.contextmanager
    def _dispatching_to(self, dispatcher: Dispatcher) -> Iterator[None]:
        """Swap the dispatcher. This is private, as a public name could hide an exercise."""
        outer, self._dispatcher = self._dispatcher, dispatcher
        try:
            yield
        finally:
            self._dispatcher = outer


class _Class:
    def __init__(self, call: Callable[..., Any], read: Callable[[str], Any]) -> None:
        self.__call, self.__read = call, read

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.__call(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__read(name)
