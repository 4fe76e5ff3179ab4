"""Takes a leaderboard's measure of an answer, in a sandbox that is given nothing else."""

import contextlib

from grader.checks.direct_calls import Backend
from grader.checks.measures import ValidatedMeasure
from grader.checks.plans import Plan
from grader.course.data import data_folder
from grader.course.definitions import definitions_of
from grader.execution.exercise_run import ExerciseRun
from grader.execution.faults import verdict_on_fault
from grader.execution.feedback import failed_verdict
from grader.execution.runtime import Runtime
from grader.results import Measurement, Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission
from grader.submissions.program import Program, RunMode, may_differ
from grader.submissions.submission import Answer


def measure_answer(
    launcher: Launcher, validated: ValidatedMeasure, work: Submission
) -> Measurement:
    name, is_lowest_best = validated.measure.name, validated.measure.best == "lowest"
    try:
        found = _run_in_any_mode(launcher, validated, work)
    except Exception as error:
        found = verdict_on_fault(error, own_work=True)
    if isinstance(found, Verdict):
        return Measurement(name, is_lowest_best, None, found.status, found.message)
    return Measurement(name, is_lowest_best, found)


def _run_in_any_mode(
    launcher: Launcher, validated: ValidatedMeasure, work: Submission
) -> float | Verdict:
    if not isinstance(answer := work.answer(validated.exercise.id), Answer):
        return answer
    found = _run(launcher, validated, work, RunMode.MAIN)
    for mode in (RunMode.IMPORTED, RunMode.ABORTING, RunMode.WHOLE):
        if isinstance(found, Verdict) and may_differ(answer, mode, found.status):
            found = _run(launcher, validated, work, mode)
    return found


def _run(
    launcher: Launcher, validated: ValidatedMeasure, work: Submission, mode: RunMode
) -> float | Verdict:
    exercise, values = validated.exercise, []

    def take(backend: Backend) -> None:
        values.append(validated.of(backend))

    program = Program(work, [exercise.id, *sorted(validated.called)], mode)
    plan = Plan((), definitions_of(exercise.chapter)[exercise.id].parameters, validated.called)
    runtime = Runtime(launcher, program, exercise.barred, data=data_folder(exercise.chapter))
    with contextlib.closing(runtime):
        run = ExerciseRun(exercise, plan, runtime, one_by_one=False)
        run.interact(take)
        return failed_verdict(run, None, reveal=True) if run.wrong else values[0]
