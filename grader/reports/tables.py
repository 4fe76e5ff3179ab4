"""Grades as CSV."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator

from grader.classroom.assignments import Assignment
from grader.classroom.records import Student
from grader.classroom.standings import Standing, show_score
from grader.reports.term import ABSENT, Term


def class_table(term: Term) -> bytes:
    """A row a student, with every assignment graded so far."""
    columns = sorted(term.columns, key=lambda column: column.name)
    titles = [f"{x.name}{suffix}" for x in columns for suffix in ("", " out of", " note")]
    titles += ["slip days left"] if term.slip_days_left else []
    maxima = ["" if x.max_score is None else show_score(x.max_score) for x in columns]

    def cells(student: Student) -> Iterator[str]:
        yield from (student.id, student.name)
        for column, most in zip(columns, maxima, strict=True):
            entry = column.entries.get(student.key, ABSENT)
            yield from (entry.grade, most, entry.notes)
        if term.slip_days_left:
            yield term.slip_days_left[student.key]

    rows = (list(cells(student)) for student in term.students)
    return to_csv(itertools.chain([["student", "name", *titles]], rows))


def assignment_table(assignment: Assignment, rows: Iterable[Standing]) -> bytes:
    """One assignment, with a column for each exercise."""
    header = ["student", "name", "score", "out of", *assignment.points, "note", "comment"]

    def cells(standing: Standing) -> list[str]:
        scores = [
            "pending" if line.status == "review" else show_score(line.score)
            for line in standing.lines
        ]
        return [
            *(standing.student.id, standing.student.name),
            *(standing.grade, show_score(assignment.max_score)),
            *([""] * len(scores) if standing.missing else scores),
            *("; ".join(standing.notes), standing.comment),
        ]

    return to_csv(itertools.chain([header], map(cells, rows)))


def to_csv(rows: Iterable[list[str]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(as_text, row) for row in rows)
    text = stream.getvalue()
    # Excel needs the mark to read UTF-8, and other programs are happier without it.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_text(cell: str) -> str:
    """Escape a cell that starts as a formula does, which a spreadsheet would run."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
