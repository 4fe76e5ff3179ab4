"""Lends a student's sandbox the reference's version of a helper.

The reference runs in a second sandbox: the student chooses its arguments, so it needs limits too.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from grader.course import Exercise
from grader.judge.runtime import Runtime
from grader.sandbox.budget import Budget
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Outcome
from grader.sandbox.session import Arguments, value_of
from grader.sandbox.values import Function

_DISPATCH = "\ndef _by_name(name, args, kwargs):\n    return globals()[name](*args, **kwargs)\n"
_REMEMBERED_BYTES = 8 * 2**20


class Lender:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        # A class has the same cases, so it makes the same calls of a helper.
        self._outcomes: dict[bytes, Outcome] = {}
        self._room = _REMEMBERED_BYTES

    @contextlib.contextmanager
    def lend(self, exercise: Exercise, names: list[str]) -> Iterator[dict[str, Function]]:
        runtime = Runtime.of_text(self._launcher, exercise.chapter.source + _DISPATCH, ["_by_name"])
        budget = Budget(exercise.seconds)

        def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
            arguments = Arguments.of((name, args, kwargs))
            if (outcome := self._outcomes.get(arguments.data)) is None:
                (outcome,) = runtime.call("_by_name", [arguments], budget)
                if not (arguments.functions or outcome.raised) and self._room > 0:
                    self._outcomes[arguments.data] = outcome
                    self._room -= len(arguments.data) + len(outcome.value) + 300
            return value_of(outcome)

        with contextlib.closing(runtime):
            yield {name: functools.partial(call, name) for name in names}
