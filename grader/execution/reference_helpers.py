"""Lets a student's sandbox call the reference's version of a helper.

The reference runs in a second sandbox: the student chooses its arguments, so it needs limits too.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from grader.course import Course, Exercise
from grader.course.modules import import_reference
from grader.execution.runtime import Runtime
from grader.sandbox.arguments import Arguments, pickled
from grader.sandbox.budget import Budget
from grader.sandbox.processes import Launcher
from grader.sandbox.sandbox import CachedFunction, CallCache, value_of
from grader.sandbox.values import Function, NotPlain
from grader.submissions.program import getter_of

_DISPATCH = "\ndef _by_name(name, args, kwargs):\n    return globals()[name](*args, **kwargs)\n"
_CACHE_BYTES = 8 * 2**20


class ReferenceHelpers:
    def __init__(self, course: Course, launcher: Launcher) -> None:
        self._course, self._launcher = course, launcher
        # A class has the same cases, so it makes the same calls of a helper.
        self._cache = CallCache(_CACHE_BYTES)

    @contextlib.contextmanager
    def serving(
        self, exercise: Exercise, names: list[str], room: int
    ) -> Iterator[dict[str, Function]]:
        """`names` are functions, methods as `Class.name`, and exercises that ask for variables."""
        variables = [x for name in names for x in exercise.chapter.variables.get(name, ())]
        names = [name for name in names if name not in variables]
        classes = [name.partition(".")[0] for name in names if "." in name]
        source = exercise.chapter.source + _DISPATCH
        runtime = Runtime.of_text(self._launcher, source, ["_by_name", *classes], exercise.chapter)
        budget = Budget(exercise.seconds)

        def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
            target, sent = (name, args) if "." in name else ("_by_name", (name, args, kwargs))
            (outcome,) = runtime.call(target, [Arguments.of(sent)], budget, room=room)
            return value_of(outcome)

        with contextlib.closing(runtime):
            served = {x: CachedFunction(x, functools.partial(call, x), self._cache) for x in names}
            yield {**served, **dict(self._getters(exercise, variables))}

    def _getters(self, exercise: Exercise, names: list[str]) -> Iterator[tuple[str, Function]]:
        for name in names:
            value = getattr(import_reference(self._course, exercise.chapter), name)
            with contextlib.suppress(NotPlain):  # it holds the reference's code
                yield getter_of(name), functools.partial(bytes, pickled(value))
