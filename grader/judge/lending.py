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
from grader.sandbox.session import Arguments, value_of
from grader.sandbox.values import Function

_DISPATCH = "\ndef _by_name(name, args, kwargs):\n    return globals()[name](*args, **kwargs)\n"


@contextlib.contextmanager
def lent_functions(
    launcher: Launcher, exercise: Exercise, names: list[str]
) -> Iterator[dict[str, Function]]:
    runtime = Runtime.of_text(launcher, exercise.chapter.source + _DISPATCH, ["_by_name"])
    budget = Budget(exercise.seconds)

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        return value_of(runtime.call("_by_name", [Arguments.of((name, args, kwargs))], budget)[0])

    with contextlib.closing(runtime):
        yield {name: functools.partial(call, name) for name in names}
