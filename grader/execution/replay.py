"""Finds the call on which an answer fails, with the calls that led up to it."""

import contextlib
import dataclasses
from collections.abc import Iterator

from grader.checks.plans import Plan
from grader.course import Exercise
from grader.course.data import data_folder
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.execution.feedback import quoted_trial
from grader.execution.runtime import Runtime
from grader.sandbox.processes import Launcher
from grader.submissions.program import Program


def calls_to_replay(
    launcher: Launcher, program: Program, exercise: Exercise, plan: Plan
) -> tuple[ExerciseRun, list[Trial]]:
    """The run, and its calls up to the failing one. If none fails, those of the first case."""
    data, runs = data_folder(exercise.chapter), []
    for piece in _pieces(plan):
        with contextlib.closing(Runtime(launcher, program, exercise.barred, None, data)) as runtime:
            runs.append(run := ExerciseRun(exercise, piece, runtime, one_by_one=True))
            run.run_all()
        if run.wrong:
            return run, run.test_calls or [quoted_trial(run, None, reveal=True)]
    return runs[0], runs[0].test_calls or runs[0].trials[:1]


def _pieces(plan: Plan) -> Iterator[Plan]:
    """Split the plan so that each interactive test gets a new process, whose handles start at 0."""
    if plan.batches:
        yield plan.only(*plan.batches)
    for test in (item for item in plan.tests if item.interactive):
        yield dataclasses.replace(plan, batches=(), tests=(test,))
