"""Grades as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from grader.classroom.assignments import Assignment, read_assignment
from grader.classroom.folder import Classroom
from grader.classroom.standings import Standing, show_score, standings
from grader.files import write_whole


def write_grades(classroom: Classroom) -> None:
    """grades.csv: a row a student, with every assignment graded so far."""
    book = classroom.book
    # In a transaction, so that of two commands the later one writes last.
    with book.transaction(synced=False):
        assignments = [
            read_assignment(classroom.assignment_file(name))
            for name in classroom.assignment_names()
            if book.is_begun(name)
        ]
        write_whole(classroom.folder / "grades.csv", to_csv(_grade_rows(classroom, assignments)))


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

    return to_csv([header, *map(cells, rows)])


def to_csv(rows: Iterable[list[str]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(as_text, row) for row in rows)
    text = stream.getvalue()
    # Excel needs the mark to read UTF-8, and other programs are happier without it.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _grade_rows(classroom: Classroom, assignments: list[Assignment]) -> Iterator[list[str]]:
    titles = [f"{item.name}{suffix}" for item in assignments for suffix in ("", " out of", " note")]
    yield ["student", "name", *titles]
    # All are in the order of ids, so only one student is in memory at a time.
    columns = [standings(classroom.book, item) for item in assignments]
    heads = [next(column, None) for column in columns]
    for student in classroom.book.students():
        row, is_listed = [student.id, student.name], student.enrolled
        for index, head in enumerate(heads):
            grade, notes = "missing", []
            if head and head.student.id == student.id:
                grade, notes, is_listed = head.grade, head.notes, True
                heads[index] = next(columns[index], None)
            row += [grade, show_score(assignments[index].max_score), "; ".join(notes)]
        if is_listed:
            yield row
