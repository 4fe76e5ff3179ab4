"""Every student on every assignment, in the order of the term.

Students with equal results share one `TermEntry`, so a large class takes little memory.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.records import Student
from grader.classroom.slip_days import Ledger
from grader.classroom.standings import ledger_of, standings
from grader.classroom.times import in_utc
from grader.reports.overview import Overview, Tally, overview


class TermEntry(NamedTuple):
    """One student on one assignment."""

    grade: str
    notes: str = ""
    score: float | None = None
    """None if the grade is pending, missing or excused."""
    is_overdue: bool = False
    """Whether nothing was handed in, and the time for it is up."""
    mistakes: tuple[str, ...] = ()
    """The title of each named mistake, once for each exercise on which it was made."""
    slip_days: int = 0


ABSENT = TermEntry("missing")
"""The entry of a student who is not on the roster and has no work, and so owes none."""


@dataclass
class TermColumn:
    """One assignment."""

    name: str
    max_score: float | None
    """None if its file cannot be read."""
    entries: dict[int, TermEntry]
    """By the student's key."""
    median: int | None = None
    """In percent."""

    def percent(self, entry: TermEntry) -> int | None:
        return None if entry.score is None else percent(entry.score, self.max_score or 0)


StudentTerm = Sequence[tuple[TermColumn, TermEntry]]
"""One student's entries, in the order of the term."""


@dataclass
class Term:
    students: list[Student]
    """In the order of ids."""
    columns: list[TermColumn] = field(default_factory=list)
    tallies: list[tuple[Assignment, Tally]] = field(default_factory=list)
    slip_days_left: dict[int, str] = field(default_factory=dict)
    """By the student's key, in a class that has any."""

    def record_of(self, student: Student) -> StudentTerm:
        return [(column, column.entries.get(student.key, ABSENT)) for column in self.columns]


def percent(score: float, most: float) -> int | None:
    """Rounded down, so that 100 is full marks."""
    return int(100 * score / most + 1e-6) if most else None


def read_term(
    classroom: Classroom, known: Sequence[Overview] = (), ledger: Ledger | None = None
) -> Term:
    """Read the assignments that have work or decisions. Those in `known` are not derived again."""
    book, summaries = classroom.book, {item.assignment.name: item for item in known}
    begun = {x: found for x, found in classroom.assignments().items() if book.is_active(x)}
    term, ledger = Term(list(book.students())), ledger or ledger_of(book)
    for name in sorted(begun, key=lambda name: _date(classroom, name, begun[name])):
        assignment, summary = begun[name], summaries.get(name)
        if summary is None and isinstance(assignment, Assignment):
            summary = overview(assignment, standings(book, assignment, ledger=ledger))
        if summary:
            term.columns.append(column_of(summary))
            term.tallies += [(summary.assignment, item) for item in summary.tallies()]
        else:
            keys = (x.key for x in term.students if x.enrolled or name in book.work_of(x.key))
            waiting = TermEntry("pending", f"{name}.toml cannot be read")
            term.columns.append(TermColumn(name, None, dict.fromkeys(keys, waiting)))
    term.students = [
        student
        for student in term.students
        if student.enrolled or any(student.key in column.entries for column in term.columns)
    ]
    if ledger.is_in_use:
        term.slip_days_left = {student.key: str(ledger.left(student)) for student in term.students}
    return term


def column_of(summary: Overview) -> TermColumn:
    most, entries, shared = summary.assignment.max_score, {}, dict[TermEntry, TermEntry]()
    for row, groups in zip(summary.rows, summary.groups_by_row, strict=True):
        mistakes = tuple([group.title for group in groups if group.is_named]) if groups else ()
        score = row.score if row.stands else None
        entry = TermEntry(row.grade, row.notes, score, row.is_overdue, mistakes, row.slip_days)
        entries[row.key] = shared.setdefault(entry, entry)
    median = percent(statistics.median(summary.scores), most) if summary.scores else None
    return TermColumn(summary.assignment.name, most, entries, median)


def columns_file(classroom: Classroom) -> Path:
    """A cache of the term, so that the server's page on one assignment need not derive the rest."""
    return classroom.folder / "reports" / ".term"


def packed_columns(term: Term) -> bytes:
    return msgspec.msgpack.encode(term.columns)


def load_columns(classroom: Classroom) -> list[TermColumn]:
    """The columns as they were when grades.csv was last written. No grade is taken from them."""
    try:
        content = columns_file(classroom).read_bytes()
        return msgspec.msgpack.decode(content, type=list[TermColumn])
    except (OSError, msgspec.DecodeError):
        return []


def before(name: str, columns: Sequence[TermColumn]) -> Sequence[TermColumn]:
    """The columns before the named one. If it is not among them, it is new and comes last."""
    names = [column.name for column in columns]
    return columns[: names.index(name)] if name in names else columns


def _date(classroom: Classroom, name: str, assignment: object) -> datetime:
    """Its deadline, or else when the class first had work or a decision on it."""
    if isinstance(assignment, Assignment) and assignment.due:
        return in_utc(assignment.due, None)
    query = (
        "SELECT coalesce((SELECT received FROM attempts WHERE assignment = ?1 ORDER BY key), "
        "(SELECT made FROM adjustments WHERE assignment = ?1 ORDER BY key))"
    )
    return in_utc(datetime.fromisoformat(classroom.book.one(query, name)), None)
