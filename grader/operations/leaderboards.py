"""Switches a leaderboard on or off, and measures what has been handed in."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from grader.checks.measures import validated_measure
from grader.classroom import choosing
from grader.classroom.assignments import Assignment
from grader.classroom.folder import open_class
from grader.classroom.history import changing
from grader.classroom.leaderboards import (
    Leaderboard,
    leaderboard_seed,
    leaderboards,
    save_measurement,
)
from grader.course import load_source_course
from grader.errors import InputError
from grader.judge.measuring import measure_answer
from grader.judge.own_work import PRACTICE_SEED
from grader.operations.updating import Actor
from grader.sandbox.processes import Launcher
from grader.submissions import Submission


def require_measures(assignment: Assignment, ids: Iterable[str]) -> None:
    course = load_source_course(assignment.course)
    for name in sorted(ids):
        with validated_measure(course, course.exercise(name), PRACTICE_SEED):
            pass


def set_leaderboard(place: Path, name: str, exercise: str, is_on: bool, actor: Actor) -> None:
    summary = f"Switched {'on' if is_on else 'off'} the leaderboard of {exercise} in {name}"
    with open_class(place) as classroom:
        if is_on:
            require_measures(classroom.assignment(name), [exercise])
        with changing(classroom, actor.author, summary) as change:
            if exercise not in (stored := classroom.assignment(name)).points:
                raise InputError(f"{name} does not hold {exercise}.")
            ids = stored.leaderboard | {exercise} if is_on else stored.leaderboard - {exercise}
            choosing.set_assignment(classroom, change, replace(stored, leaderboard=ids))


def measure_hand_ins(place: Path, name: str | None, actor: Actor) -> list[Leaderboard]:
    with open_class(place) as classroom:
        book, assignment = classroom.book, classroom.assignment(name)
        if not assignment.leaderboard:
            raise InputError(
                f"{assignment.name} has no leaderboard. Name an exercise under `leaderboard` in "
                f"{classroom.assignment_file(assignment.name)}."
            )
        course = load_source_course(assignment.course)
        for board in leaderboards(book, assignment):
            uploads = list(dict.fromkeys(entry.upload for entry in board.unmeasured))
            with (
                validated_measure(course, board.exercise, leaderboard_seed(book)) as validated,
                contextlib.closing(Launcher(course.packages, trusted=actor.unconfined)) as launcher,
            ):
                launcher.launch().end()  # a machine with no sandbox fails here, and no student does
                for at in actor.progress(range(len(uploads)), len(uploads)):
                    work = Submission(book.upload(uploads[at]), course.ids)
                    taken = measure_answer(launcher, validated, work)
                    save_measurement(book, board, uploads[at], taken)
        return list(leaderboards(book, assignment))
