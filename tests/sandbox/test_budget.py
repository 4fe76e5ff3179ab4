"""Only the student's own time counts, however busy the machine is."""

import contextlib
import time

import pytest

from grader.execution.runtime import Runtime
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import Launcher
from grader.sandbox.sandbox import value_of

CODE = """
import time
def ask(f, times): return sum(f(-1) for _ in range(times))
def doze(f):
    while f(-1): time.sleep(0.01)
"""


@pytest.fixture
def runtime():
    with (
        contextlib.closing(Launcher(("numpy",), trusted=True)) as launcher,
        contextlib.closing(Runtime.of_text(launcher, CODE, ["ask", "doze"])) as runtime,
    ):
        yield runtime


def test_waiting_for_a_judge_that_gets_no_core_is_not_sleeping(runtime, monkeypatch):
    runtime.call("ask", [Arguments.of((abs, 1))], Budget(3))
    read = runtime._sandbox._process.read
    monkeypatch.setattr(
        runtime._sandbox._process, "read", lambda timeout: (read(timeout), time.sleep(0.06))[0]
    )
    (outcome,) = runtime.call("ask", [Arguments.of((abs, 12))], Budget(0.3))
    assert value_of(outcome) == 12


def test_a_sleeper_that_keeps_calling_the_judge_is_stopped(runtime):
    with pytest.raises(Stopped, match="slept"):
        runtime.call("doze", [Arguments.of((abs,))], Budget(0.3))
