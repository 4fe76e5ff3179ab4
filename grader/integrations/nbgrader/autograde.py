"""Stands in for `nbgrader autograde`: the judge grades, and no kernel is started."""

import contextlib
import dataclasses
import itertools
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.classroom.draws import given_draws
from grader.classroom.folder import open_class
from grader.course import load_source_course
from grader.course.questions import Draws
from grader.errors import InputError
from grader.integrations.nbgrader.folders import Folders
from grader.integrations.nbgrader.gradebook import (
    NbgraderGradebook,
    NotebookScores,
    SubmissionScores,
    open_gradebook,
)
from grader.integrations.nbgrader.hidden import class_in, draws_key
from grader.integrations.nbgrader.notebooks import (
    Cell,
    as_notebook,
    printed,
    read_cells,
    returned,
    verdict_text,
)
from grader.integrations.nbgrader.repair import GatheredWork, Master, gather
from grader.judge.pool import GradingJob, JudgeConfig, grade_all
from grader.judge.workers import core_count
from grader.results import Result, Verdict
from grader.submissions import read_path
from grader.text import listed

_STUDENTS_A_COMMIT = 25
_FOREIGN = "This test cell is not mlkata's, so it was not run. It waits for the instructor."

Notebooks = dict[str, list[Cell]]
Judged = tuple[str, Notebooks, dict[str, Verdict]]


@dataclass
class AutogradeReport:
    graded: int = 0
    foreign: list[str] = field(default_factory=list)
    """The test cells that are not ours."""
    waiting: set[str] = field(default_factory=set)
    """The students who have a cell that waits for the instructor."""
    remarks: list[tuple[str, str]] = field(default_factory=list)
    """A student, and what the instructor has to know about their work."""


def autograde(settings: Any, course: Path | None, unconfined: bool) -> AutogradeReport:
    with open_gradebook(settings) as book:
        return _Run(settings, book).grade(course, unconfined)


class _Run:
    def __init__(self, settings: Any, book: NbgraderGradebook) -> None:
        self._settings, self._book, self._folders = settings, book, Folders(settings)
        self._report = AutogradeReport(
            foreign=[
                f"{name} in {master.name}.ipynb"
                for master in book.masters
                for name, test in master.tests.items()
                if test is None
            ]
        )

    def grade(self, chosen: Path | None, unconfined: bool) -> AutogradeReport:
        root = Path(self._settings.coursedir.root)
        course = _course_of(self._book.masters, root, chosen)
        students = self._students()
        with open_class(class_in(root), create=True) as classroom:
            config = JudgeConfig(course, classroom.seed, unconfined)
            draws = given_draws(classroom.book, draws_key(self._settings.coursedir.assignment_id))
        with contextlib.closing(self._judged(config, draws, students)) as judged:
            while batch := list(itertools.islice(judged, _STUDENTS_A_COMMIT)):
                self._store(batch)
        return self._report

    def _students(self) -> list[str]:
        if not (students := self._folders.students()):
            place = self._folders.submitted("*")
            raise InputError(f"There is no work in {place}. Run `nbgrader collect` first.")
        if self._settings.create_student:
            return students
        for student in set(students) - self._book.students:
            self._remark(student, "Not graded: not in the gradebook, and create_student is off.")
        return [student for student in students if student in self._book.students]

    def _judged(
        self, config: JudgeConfig, draws: Draws, students: list[str]
    ) -> Generator[Judged, None, None]:
        """Each student, once all the parts of their work are judged."""
        under_way: dict[str, tuple[GatheredWork, list[Result]]] = {}

        def jobs() -> Iterator[GradingJob[str]]:
            for student in students:
                self._run_hook(self._settings.run_pre_convert_hook, student)
                upload = dataclasses.replace(
                    read_path(self._folders.submitted(student)), draws=draws
                )
                work = gather(upload, self._folders.given_modules, self._book.masters)
                under_way[student] = work, []
                yield from (GradingJob(student, files, ids) for files, ids in work.parts)

        for student, result in grade_all(config, jobs(), core_count()):
            work, results = under_way[student]
            results.append(result)
            if len(results) == len(work.parts):
                del under_way[student]
                verdicts = {mark.id: mark.verdict for item in results for mark in item.marks}
                yield student, work.notebooks, verdicts

    def _store(self, batch: Sequence[Judged]) -> None:
        marked = [self._mark(*item) for item in batch]
        # The gradebook comes first: the files tell the next run which work it has seen.
        self._report.waiting |= self._book.store([entry for entry, _ in marked])
        for entry, files in marked:
            self._report.graded += 1
            try:
                self._folders.fill(entry.student, files)
            except (OSError, RecursionError) as error:
                self._remark(entry.student, f"Graded, but not all files could be copied: {error}")
            self._run_hook(self._settings.run_post_convert_hook, entry.student)

    def _mark(
        self, student: str, notebooks: Notebooks, verdicts: Mapping[str, Verdict]
    ) -> tuple[SubmissionScores, dict[str, bytes]]:
        pending = (item for item in verdicts.values() if item.status == "review")
        for cause in dict.fromkeys(item.detail or item.message for item in pending):
            self._remark(student, cause)
        try:
            timestamp, is_time_unknown = self._folders.timestamp(student), False
        except ValueError:
            timestamp, is_time_unknown = None, True
            self._remark(student, "timestamp.txt holds no time, so the work may be late.")
        sheets, files = {}, {}
        for master in self._book.masters:
            earlier = read_cells(self._folders.graded_before(student, master.name))
            sheets[master.name], cells = _marked(master, notebooks[master.name], verdicts, earlier)
            files[master.name] = as_notebook(cells, master.metadata)
        return SubmissionScores(student, timestamp, is_time_unknown, sheets), files

    def _run_hook(self, hook: Any, student: str) -> None:
        if self._settings.pre_convert_hook or self._settings.post_convert_hook:
            notebooks = self._folders.submitted(student).glob("*.ipynb")
            self._settings.notebooks = sorted(map(str, notebooks))
            hook()

    def _remark(self, student: str, text: str) -> None:
        self._report.remarks.append((student, text))


def _course_of(masters: Sequence[Master], root: Path, chosen: Path | None) -> Path:
    """The course that our test cells name. Refuses unless it has all their exercises."""
    tests = [test for master in masters for test in master.tests.values() if test]
    if not tests:
        raise InputError(
            "The assignment has no test cell from `mlkata nbgrader source`. "
            "Grade it with `nbgrader autograde`."
        )
    if len(places := {test.course for test in tests}) > 1:
        names = listed(sorted(place or "the bundled one" for place in places))
        raise InputError(f"The test cells are of several courses, {names}. Keep to one.")
    course = load_source_course(chosen or (root / tests[0].course if tests[0].course else None))
    for test in tests:
        course.exercise(test.exercise)
    return course.folder


def _marked(
    master: Master, cells: list[Cell], verdicts: Mapping[str, Verdict], earlier: list[Cell] | None
) -> tuple[NotebookScores, list[Cell]]:
    """The notebook's scores, and its cells with each verdict as the output of its test."""
    is_new = earlier is None or _texts(earlier) != _texts(cells)
    kept = {} if is_new else {cell.name: cell.outputs for cell in earlier or []}
    scores: dict[str, float | None] = {}
    marked = []
    for cell in cells:
        if test := master.tests.get(cell.name):
            verdict = verdicts[test.exercise]
            score = None if verdict.status == "review" else verdict.credit * cell.points
            scores[cell.name] = score
            said = printed(verdict_text(test.exercise, verdict) + "\n")
            outputs = (said,) if score is None else (said, returned(score))
            cell = dataclasses.replace(cell, outputs=outputs)
        elif cell.is_test:
            cell = dataclasses.replace(cell, outputs=kept.get(cell.name, (printed(_FOREIGN),)))
        marked.append(cell)
    unanswered = {
        cell.name
        for cell in cells
        if cell.is_answer and not cell.is_filler and cell.source == master.cells[cell.name].source
    }
    return NotebookScores(scores, unanswered, is_new), marked


def _texts(cells: list[Cell]) -> list[str]:
    """What the student wrote, apart from what this command or nbgrader has put back."""
    return [cell.source for cell in cells if not cell.meta.get("locked")]
