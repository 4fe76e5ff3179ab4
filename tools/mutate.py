"""Shows how strong the checks are: judges every mutant of the reference's exercises.

Usage: python tools/mutate.py [IDS]
"""

import ast
import contextlib
import dataclasses
import functools
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mutants import mutants

from grader.checks.plans import Plan
from grader.course import Exercise, load_course
from grader.course.definitions import definitions_of, reference_for
from grader.errors import GraderFault, InputError
from grader.execution.exercise_run import ExerciseRun
from grader.execution.runtime import Runtime
from grader.judge.judge import Judge
from grader.sandbox.budget import Stopped
from grader.sandbox.processes import Launcher

GOAL = 0.95
SURVIVORS = Path(__file__).with_name("survivors.toml")
OUTCOMES = ("caught", "crashed", "hung", "equivalent", "tolerated", "surviving", "faulty")


def main(ids: list[str]) -> int:
    course = load_course(Path(__file__).parents[1] / "course")
    exercises = [item for item in course.select(" ".join(ids) or None) if item.kind == "code"]
    counts = Counter[str]()
    launcher = Launcher(course.packages, trusted=True)
    with Judge(course, launcher, b"practice", own_work=True) as judge:
        for exercise in exercises:
            labels = recorded(exercise)
            for name, outcome in outcomes(launcher, exercise, judge.plan(exercise)):
                label = labels.pop(name, None)
                if label and outcome == "surviving":
                    outcome = label
                elif label and outcome == "caught":
                    print(f"{exercise.id}: caught, yet recorded as {label}: {name}", flush=True)
                elif outcome in ("surviving", "faulty"):
                    print(f"{exercise.id}: {outcome}: {name}", flush=True)
                counts[outcome] += 1
            for name in labels:
                print(f"{exercise.id}: recorded, but no longer a mutant: {name}", flush=True)
    return report(counts)


def recorded(exercise: Exercise) -> dict[str, str]:
    """The exercise's known survivors, each labelled "equivalent" or "tolerated"."""
    groups = read_survivors().get(exercise.id, [])
    labels = ("equivalent", "tolerated")
    return {name: label for group in groups for label in labels for name in group.get(label, [])}


@functools.cache
def read_survivors() -> dict[str, list[dict]]:
    return tomllib.loads(SURVIVORS.read_text(encoding="utf-8"))


def report(counts: Counter[str]) -> int:
    print(f"{counts.total()} mutants:", ", ".join(f"{counts[key]} {key}" for key in OUTCOMES))
    # Any check catches a crash or an endless loop, so those do not count towards the goal.
    changed = sum(counts[key] for key in ("caught", "tolerated", "surviving", "faulty"))
    share = counts["caught"] / changed if changed else 1.0
    print(f"Caught {share:.1%} of the {changed} that run and change behaviour. Goal: {GOAL:.0%}.")
    return int(share < GOAL or counts["faulty"] > 0)


def outcomes(launcher: Launcher, exercise: Exercise, plan: Plan) -> Iterator[tuple[str, str]]:
    names = [exercise.id, *plan.called]
    text = definitions_of(exercise.chapter)[exercise.id].text
    function = without_docstrings(text)
    rest = reference_for(exercise.chapter, " ".join(names)).replace(text, "")

    def run(source: str, seconds: float) -> str:
        with contextlib.closing(Runtime.of_text(launcher, f"{rest}\n{source}\n", names)) as runtime:
            hurried = dataclasses.replace(exercise, seconds=seconds)
            return outcome_of(ExerciseRun(hurried, plan, runtime, one_by_one=False))

    started = time.monotonic()
    if run(function, exercise.seconds) != "surviving":
        raise InputError(f"The solution of {exercise.id} does not pass. Run `mlkata verify`.")
    # The exercise's own limit would spend most of the run on endless loops.
    seconds = min(0.1 + 3 * (time.monotonic() - started), exercise.seconds)
    for name, source in mutants(function).items():
        yield name, run(source, seconds)


def outcome_of(run: ExerciseRun) -> str:
    """The judge's own trials, without the diagnosis, and only as far as the first wrong result."""
    for step in (run.run_public, run.run_hidden):
        try:
            step()
        except GraderFault:
            return "faulty"  # the check broke, and a student would wait for review
        failures = [trial.failure for trial in run.wrong]
        if any(failure and not isinstance(failure, Stopped) for failure in failures):
            return "caught"
    if not failures:
        return "caught" if any(award.share < 1 for award in run.awards) else "surviving"
    return "hung" if getattr(failures[-1], "status", None) == "timeout" else "crashed"


def without_docstrings(function: str) -> str:
    """As `mutants` takes it: a changed docstring is no mutant."""
    tree = ast.parse(function)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.unparse(tree)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
