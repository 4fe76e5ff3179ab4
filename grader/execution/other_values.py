"""Tries every value that a variable has during one run of the whole file."""

import contextlib
from collections.abc import Iterator, Mapping

import msgspec

from grader.checks.plans import Plan
from grader.course import Exercise
from grader.course.data import data_folder
from grader.execution.exercise_run import ExerciseRun
from grader.execution.runtime import Runtime
from grader.execution.task_runner import awarded
from grader.execution.tasks import combined
from grader.results import Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission
from grader.submissions.program import Program, RunMode
from grader.submissions.submission import Answer

MOST_PLACES = 200
"""The most positions at which one variable is read."""


def better_values(
    launcher: Launcher,
    submission: Submission,
    plans: Mapping[Exercise, Plan],
    verdicts: Mapping[str, Verdict],
) -> Iterator[tuple[str, Verdict]]:
    """Yield a new verdict for each of a chapter's exercises that another value would improve."""
    ends = {item.id: submission.places_to_read(item.id) for item in plans}
    names = [name for item, plan in plans.items() for name in (item.id, *sorted(plan.called))]
    kept = {name: own for name, own in ends.items() if len(own) <= MOST_PLACES}
    program = Program(submission, names, RunMode.WHOLE, kept)
    runtime = Runtime(launcher, program, data=data_folder(next(iter(plans)).chapter))
    with contextlib.closing(runtime):
        for exercise, plan in plans.items():
            name, first = exercise.id, verdicts[exercise.id]
            if name not in kept:
                yield name, _review(f"{name} may change more than {MOST_PLACES} times.", first)
            for end in kept.get(name, ()):
                if (verdict := _verdict_at(runtime, exercise, plan, end)).credit > first.credit:
                    yield name, _pass_or_review(program.answers[name], end, verdict, first)
                    break


def _verdict_at(runtime: Runtime, exercise: Exercise, plan: Plan, end: int) -> Verdict:
    verdicts = {}
    for part, own in (plan.parts or {"": plan}).items():
        run = ExerciseRun(exercise, own, runtime, one_by_one=False)
        run.restrictions = msgspec.structs.replace(run.restrictions, read_at=end)
        run.run_all()
        verdicts[part] = Verdict("failed", "It is not right.") if run.wrong else awarded(run)
    return combined(exercise, verdicts)


def _pass_or_review(answer: Answer, end: int, better: Verdict, first: Verdict) -> Verdict:
    """Accept a better value only at the exercise's end. Elsewhere it may be a guess: review."""
    if end == answer.end:  # it needed code that the walk could not see, such as a seed
        return better
    place = answer.source.quote(answer.source.statements[end - 1].line)
    return _review(f"{answer.variables[0]} earns more with its value after {place}", first)


def _review(cause: str, first: Verdict) -> Verdict:
    fix = "Keep one answer, below the exercise's statement."
    return Verdict("review", f"{cause}\n{fix}\n{first.message}", detail=first.detail)
