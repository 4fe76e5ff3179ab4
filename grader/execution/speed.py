"""Compares an answer's CPU time with the solution's, on the batches that set a `slowdown`."""

import contextlib
import dataclasses
import math

from grader.checks.cases import Batch
from grader.errors import GraderFault
from grader.execution.exercise_run import ExerciseRun
from grader.execution.runtime import Runtime
from grader.results import Verdict

_SLACK_SECONDS = 0.05
"""The system counts CPU time in hundredths of a second."""


class SpeedCheck:
    def __init__(self) -> None:
        self._solutions: dict[int, float] = {}
        """The solution's seconds, by the id of the batch."""

    def verdict(self, run: ExerciseRun) -> Verdict | None:
        """The verdict on an answer that is too slow, or None if it is fast enough."""
        for batch in run.plan.batches:
            # Both are timed again before it fails, as the machine may have been busier for one.
            if (
                batch.slowdown
                and self._is_slow(run, batch)
                and self._is_slow(run, batch, anew=True)
            ):
                if run.runtime.replacements:
                    cause = "Its speed cannot be told while it runs with the course's helpers."
                    return Verdict("review", cause)
                limit = f"{batch.slowdown:g} times as long as the course's solution"
                return Verdict(
                    "timeout", f"It is too slow: it takes more than {limit}.", "too_slow"
                )
        return None

    def _is_slow(self, run: ExerciseRun, batch: Batch, anew: bool = False) -> bool:
        if anew or id(batch) not in self._solutions:
            solution = Runtime.of_solution(run.runtime.launcher, run.exercise, run.plan.called)
            if (seconds := _seconds(solution, run, batch, run.exercise.seconds)) == math.inf:
                raise GraderFault("The course's solution does not pass the cases that are timed.")
            self._solutions[id(batch)] = seconds
        limit = (batch.slowdown or 1) * max(self._solutions[id(batch)], 0.01) + _SLACK_SECONDS
        return _seconds(run.runtime.fresh(), run, batch, limit) > limit


def _seconds(runtime: Runtime, run: ExerciseRun, batch: Batch, limit: float) -> float:
    """Time the batch in a new process, which cannot have cached its results."""
    exercise = dataclasses.replace(run.exercise, seconds=limit)
    timed = ExerciseRun(exercise, run.plan.only(batch), runtime, one_by_one=False)
    with contextlib.closing(runtime):
        before = runtime.cpu_seconds()
        timed.run_all()
        return math.inf if timed.wrong else runtime.cpu_seconds() - before
