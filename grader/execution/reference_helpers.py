"""Lets a student's sandbox call the reference's version of a helper.

The reference runs in a second sandbox: the student chooses its arguments, so it needs limits too.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from grader.course import Exercise
from grader.execution.runtime import Runtime
from grader.sandbox.budget import Budget
from grader.sandbox.processes import Launcher
from grader.sandbox.session import Arguments, Memory, Pure, value_of
from grader.sandbox.values import Function

_DISPATCH = "\ndef _by_name(name, args, kwargs):\n    return globals()[name](*args, **kwargs)\n"
_REMEMBERED_BYTES = 8 * 2**20


class ReferenceHelpers:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        # A class has the same cases, so it makes the same calls of a helper.
        self._memory = Memory(_REMEMBERED_BYTES)

    @contextlib.contextmanager
    def serving(self, exercise: Exercise, names: list[str]) -> Iterator[dict[str, Function]]:
        runtime = Runtime.of_text(self._launcher, exercise.chapter.source + _DISPATCH, ["_by_name"])
        budget = Budget(exercise.seconds)

        def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
            (outcome,) = runtime.call("_by_name", [Arguments.of((name, args, kwargs))], budget)
            return value_of(outcome)

        with contextlib.closing(runtime):
            yield {name: Pure(name, functools.partial(call, name), self._memory) for name in names}
