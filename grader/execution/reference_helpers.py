"""Lets a student's sandbox call the reference's version of a helper.

The reference runs in a second sandbox: the student chooses its arguments, so it needs limits too.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from grader.course import Exercise
from grader.execution.runtime import Runtime
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget
from grader.sandbox.processes import Launcher
from grader.sandbox.session import Memory, Pure, value_of
from grader.sandbox.values import Function

_DISPATCH = "\ndef _by_name(name, args, kwargs):\n    return globals()[name](*args, **kwargs)\n"
_REMEMBERED_BYTES = 8 * 2**20


class ReferenceHelpers:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        # A class has the same cases, so it makes the same calls of a helper.
        self._memory = Memory(_REMEMBERED_BYTES)

    @contextlib.contextmanager
    def serving(
        self, exercise: Exercise, names: list[str], room: int
    ) -> Iterator[dict[str, Function]]:
        """`names` are functions, and methods as `Class.name`."""
        classes = [name.partition(".")[0] for name in names if "." in name]
        source = exercise.chapter.source + _DISPATCH
        runtime = Runtime.of_text(self._launcher, source, ["_by_name", *classes], exercise.chapter)
        budget = Budget(exercise.seconds)

        def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
            target, sent = (name, args) if "." in name else ("_by_name", (name, args, kwargs))
            (outcome,) = runtime.call(target, [Arguments.of(sent)], budget, room=room)
            return value_of(outcome)

        with contextlib.closing(runtime):
            yield {name: Pure(name, functools.partial(call, name), self._memory) for name in names}
