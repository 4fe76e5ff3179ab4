"""Grades as CSV."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.records import Student
from grader.classroom.standings import Standing, show_score, standings
from grader.reports.overview import Overview, Row, row_of


def class_table(classroom: Classroom, known: Sequence[Overview]) -> bytes:
    """A row a student, with every assignment graded so far. `known` is not worked out again."""
    book, summaries = classroom.book, {item.assignment.name: item for item in known}
    columns: dict[str, tuple[str, Iterator[Row]]] = {}
    for name, assignment in classroom.assignments().items():
        if not book.is_begun(name):
            continue
        if summary := summaries.get(name):
            columns[name] = show_score(summary.assignment.max_score), iter(summary.rows)
        elif isinstance(assignment, Assignment):
            rows = map(row_of, standings(book, assignment))
            columns[name] = show_score(assignment.max_score), rows
        else:
            note = f"{name}.toml cannot be read"
            waiting = [x for x in book.students() if x.enrolled or name in book.work_of(x.key)]
            columns[name] = (
                "",
                iter([Row(x.id, x.name, "pending", note, x.status, x.key) for x in waiting]),
            )
    titles = [f"{name}{suffix}" for name in columns for suffix in ("", " out of", " note")]
    cells = _joined(book.students(), list(columns.values()))
    return to_csv(itertools.chain([["student", "name", *titles]], cells))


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
    """A spreadsheet would run a cell that starts as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _joined(
    students: Iterable[Student], columns: list[tuple[str, Iterator[Row]]]
) -> Iterator[list[str]]:
    """All come in the order of ids, so one student is in memory at a time."""
    heads = [next(rows, None) for _, rows in columns]
    for student in students:
        cells, is_listed = [student.id, student.name], student.enrolled
        for index, (most, rows) in enumerate(columns):
            grade, notes = "missing", ""
            if (head := heads[index]) and head.key == student.key:
                grade, notes, is_listed = head.grade, head.notes, True
                heads[index] = next(rows, None)
            cells += [grade, most, notes]
        if is_listed:
            yield cells
