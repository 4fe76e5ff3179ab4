"""Runs the measure that a leaderboard ranks by.

An answer can leak whatever it sees through its score. So a measure runs in a copy of its chapter
that has no checks and no hidden files, and is never given the seed of grading.
"""

import contextlib
import io
import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.checks.awards import Measure
from grader.checks.direct_calls import Backend, DirectCalls, Expectations
from grader.checks.failures import require
from grader.checks.recording import seeded
from grader.checks.reference_calls import ReferenceCalls
from grader.checks.student import StudentFixture
from grader.checks.time_limit import with_time_limit
from grader.course import Course, Exercise
from grader.course.data import copies_of_hidden
from grader.course.leaderboards import MEASURES, ROWS, has_measure, leaderboard_files
from grader.course.modules import import_copy
from grader.errors import InputError, explain


class ValidatedMeasure:
    """A measure that has been shown to give a number for the reference."""

    def __init__(self, course: Course, exercise: Exercise, seed: bytes, copy: Path) -> None:
        self.exercise, self._seed, self._copy = exercise, seed, copy
        with self._in_copy():
            module = with_time_limit(import_copy, course, copy / MEASURES)
        if not isinstance(found := getattr(module, exercise.id), Measure):
            raise TypeError('put a line like @measure("accuracy", best="highest") above it')
        self.measure, self._expected = found, Expectations()
        reference = ReferenceCalls(course, exercise.chapter)
        self._module = reference.module
        calls = DirectCalls(self._module, reference, self._expected, is_recording=True)
        self._run(calls)
        self.called = frozenset(name for name, _ in calls.attempted)
        require(not self.called.isdisjoint(exercise.names), f"it never calls student.{exercise.id}")

    def of(self, backend: Backend) -> float:
        return self._run(DirectCalls(self._module, backend, self._expected, is_recording=False))

    def _run(self, calls: DirectCalls) -> float:
        student, rng = StudentFixture(self._module, calls), seeded(self._seed, self.exercise.id)
        with self._in_copy():
            value = float(
                with_time_limit(
                    self.measure.function, student, rng, extra_seconds=self.exercise.seconds
                )
            )
        require(math.isfinite(value), f"The {self.measure.name} is {value}.")
        return value

    @contextlib.contextmanager
    def _in_copy(self) -> Iterator[None]:
        with contextlib.chdir(self._copy), contextlib.redirect_stdout(io.StringIO()):
            yield


@contextlib.contextmanager
def validated_measure(
    course: Course, exercise: Exercise, seed: bytes
) -> Iterator[ValidatedMeasure]:
    """Raises InputError with the reason, if the exercise can have no leaderboard."""
    refusal, files = f"{exercise.id} can have no leaderboard", leaderboard_files(exercise.chapter)
    if not has_measure(exercise):
        raise InputError(
            f"{refusal}: its checks would give away the rows that decide the grade. It needs a "
            f"function or class to call, and a measure on other rows in "
            f"{exercise.chapter.folder / MEASURES}."
        )
    if copied := next(copies_of_hidden(course, files.values()), None):
        path, twin = copied
        raise InputError(f"{path}:1: {refusal}, as this is the same as {twin}. Give it other rows.")
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary) / "chapter"
        for name, path in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / name)
        try:
            validated = ValidatedMeasure(course, exercise, seed, copy)
        except (Exception, SystemExit) as error:
            cause = explain(error).replace(str(copy), str(files[MEASURES].parent))
            advice = "Mend it."
            if isinstance(error, ImportError | FileNotFoundError):
                advice = f"A measure has neither checks.py nor hidden/. Put its rows in {ROWS}/."
            raise InputError(
                f"{files[MEASURES]}:1: {refusal}, as its measure fails. {cause}. {advice}"
            ) from None
        yield validated
