"""Reads an assignment from nbgrader's gradebook, and writes many students' scores at once.

`nbgrader.api.Gradebook` commits for every row, so this works on its tables through its session.
"""

import contextlib
import fnmatch
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import make_url
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import selectinload

from grader.errors import InputError, explain
from grader.integrations.nbgrader.folders import source_folder
from grader.integrations.nbgrader.notebooks import Cell, read_cells, role
from grader.integrations.nbgrader.repair import Master


@dataclass(frozen=True)
class NotebookScores:
    """What there is to store about one student's notebook."""

    scores: Mapping[str, float | None]
    """The scores of our test cells, by grade id. None waits for review."""
    unanswered: set[str]
    is_new: bool
    """Whether the work differs from that which was graded before."""


@dataclass(frozen=True)
class SubmissionScores:
    student: str
    timestamp: datetime | None
    is_time_unknown: bool
    sheets: Mapping[str, NotebookScores]


@contextlib.contextmanager
def open_gradebook(settings: Any) -> Iterator["NbgraderGradebook"]:
    layout = settings.coursedir
    advice = f"Run `nbgrader generate_assignment {layout.assignment_id}` first."
    try:
        url = make_url(layout.db_url)
        if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
            raise InputError(f"There is no {url.database}. In the course's folder: {advice}")
        with api.Gradebook(layout.db_url, layout.course_id) as book:
            book.db().expire_on_commit = book.db().autoflush = False
            yield NbgraderGradebook(book.db, book.find_assignment(layout.assignment_id), settings)
    except api.MissingEntry:
        raise InputError(f"nbgrader knows no assignment {layout.assignment_id}. {advice}") from None
    except (SQLAlchemyError, api.InvalidEntry) as error:
        raise InputError(f"nbgrader's gradebook: {getattr(error, 'orig', error)}.") from None


class NbgraderGradebook:
    def __init__(self, session: Any, assignment: Any, settings: Any) -> None:
        self._session, self._assignment = session, assignment
        penalties = AssignLatePenalties(parent=settings)
        try:
            penalties.init_plugin()
        except Exception as error:
            raise InputError(f"The late penalty cannot be loaded: {explain(error)}") from None
        self._plugin = penalties.plugin_inst
        self.students = {student for (student,) in session.query(api.Student.id)}
        self.masters = [
            _master(notebook, source_folder(settings))
            for notebook in assignment.notebooks
            if fnmatch.fnmatch(notebook.name, settings.coursedir.notebook_id)
        ]
        self._names = {
            cell.id: cell.name
            for notebook in assignment.notebooks
            for cell in (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
        }

    def store(self, entries: Sequence[SubmissionScores]) -> set[str]:
        """Store in one transaction. Returns the students with a cell that needs marking."""
        table, notebooks = api.SubmittedAssignment, selectinload(api.SubmittedAssignment.notebooks)
        query = self._session.query(table).options(
            notebooks.selectinload(api.SubmittedNotebook.grades),
            notebooks.selectinload(api.SubmittedNotebook.comments),
        )
        students = [entry.student for entry in entries]
        rows = query.filter_by(assignment_id=self._assignment.id).filter(
            table.student_id.in_(students)
        )
        known = {row.student_id: row for row in rows}
        names = {notebook.id: notebook.name for notebook in self._assignment.notebooks}
        waiting = set()
        for entry in entries:
            submission = known.get(entry.student) or self._add(entry.student)
            submission.timestamp = entry.timestamp or submission.timestamp
            for notebook in submission.notebooks:
                if sheet := entry.sheets.get(names[notebook.notebook_id]):
                    self._fill(notebook, sheet, entry.is_time_unknown)
                    notebook.late_submission_penalty = self._penalty(submission, notebook)
                if any(grade.needs_manual_grade for grade in notebook.grades):
                    waiting.add(entry.student)
        self._session.commit()
        return waiting

    def _add(self, student: str) -> Any:
        """The rows that nbgrader makes for a submission. With ids given, they are sent in bulk."""
        if student not in self.students:
            self.students.add(student)
            self._session.add(api.Student(id=student))
        notebooks = [
            api.SubmittedNotebook(
                id=api.new_uuid(),
                notebook_id=notebook.id,
                grades=_rows(api.Grade, [*notebook.grade_cells, *notebook.task_cells]),
                comments=_rows(api.Comment, [*notebook.solution_cells, *notebook.task_cells]),
            )
            for notebook in self._assignment.notebooks
        ]
        submission = api.SubmittedAssignment(
            id=api.new_uuid(),
            assignment_id=self._assignment.id,
            student_id=student,
            notebooks=notebooks,
        )
        self._session.add(submission)
        return submission

    def _fill(self, notebook: Any, sheet: NotebookScores, is_time_unknown: bool) -> None:
        """Manual scores, extra credit and manual comments are never touched."""
        for grade in notebook.grades:
            name = self._names[grade.cell_id]
            # The score that nbgrader gave a cell of its own holds for as long as the work does.
            score = sheet.scores.get(name, None if sheet.is_new else grade.auto_score)
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None or is_time_unknown
                if is_time_unknown or (score is None and name in sheet.scores):
                    notebook.flagged = True
            elif sheet.is_new or score != grade.auto_score:
                grade.needs_manual_grade = True
            grade.auto_score = score
        for comment in notebook.comments:
            is_unanswered = self._names[comment.cell_id] in sheet.unanswered
            comment.auto_comment = "No response." if is_unanswered else None

    def _penalty(self, submission: Any, notebook: Any) -> float | None:
        if submission.timestamp is None or (due := self._assignment.duedate) is None:
            return None
        due = due + submission.extension if submission.extension else due
        if (late := (submission.timestamp - due).total_seconds()) <= 0:
            return None
        score = sum(map(_score, notebook.grades), 0.0)
        try:
            penalty = self._plugin.late_submission_penalty(submission.student_id, score, late)
            return None if penalty is None else max(0.0, min(float(penalty), score))
        except Exception as error:
            raise InputError(f"The course's late penalty failed: {explain(error)}") from None


def _rows(table: Any, cells: Sequence[Any]) -> list[Any]:
    return [table(id=api.new_uuid(), cell_id=cell.id) for cell in cells]


def _score(grade: Any) -> float:
    """`Grade.score`, which is SQL and so knows nothing of rows that are yet to be written."""
    given = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if given is None else given + (grade.extra_credit or 0.0)


def _master(notebook: Any, source: Path) -> Master:
    marks: dict[str, dict[str, Any]] = {cell.name: {} for cell in notebook.source_cells}
    for cell in notebook.solution_cells:
        marks[cell.name]["solution"] = True
    for kind, graded in (("grade", notebook.grade_cells), ("task", notebook.task_cells)):
        for cell in graded:
            marks[cell.name] |= {kind: True, "points": cell.max_score}
    cells = {
        cell.name: Cell(
            cell.cell_type,
            cell.source,
            role(cell.name, locked=cell.locked, checksum=cell.checksum, **marks[cell.name]),
        )
        for cell in notebook.source_cells
    }
    # The gradebook does not keep the cells' order.
    path = source / f"{notebook.name}.ipynb"
    written = read_cells(path.read_bytes()) if path.is_file() else None
    ordered = {cell.name: cells[cell.name] for cell in written or [] if cell.name in cells}
    kernel = json.loads(notebook.kernelspec or "{}")
    metadata = {"kernelspec": kernel} if kernel else {}
    return Master(notebook.name, metadata | {"language_info": {"name": "python"}}, ordered | cells)
