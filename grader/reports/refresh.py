"""Brings the files that show a class's grades up to date, and tells which grades have moved."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Move
from grader.course import load_source_course
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.reports.class_page import chapters_of, class_page_values
from grader.reports.links import Links
from grader.reports.mathematics import mathml
from grader.reports.overview import Overview, StudentRow
from grader.reports.pages import environment, stream
from grader.reports.tables import class_table
from grader.reports.term import Term, before, columns_file, packed_columns
from grader.reports.term_page import term_page_values


def warm_up(assignment: Assignment) -> None:
    """Load what the class page needs: during grading, that keeps no core idle."""
    load_templates()
    chapters_of(assignment.course)
    if any(
        kind_of(item).is_typeset
        for item in load_source_course(assignment.course).select(assignment.points)
    ):
        mathml("x")


def load_templates() -> None:
    for template in ("class.html", "term.html", "dashboard.html", "page.html", "steps.html"):
        environment().get_template(template)
    environment().filters["python"]("x")


def write_grades(classroom: Classroom, term: Term) -> dict[Path, str]:
    """Write grades.csv. Call it in a transaction, so that of two commands the later writes last."""
    return try_writing(classroom.folder / "grades.csv", class_table(term))


def write_pages(classroom: Classroom, term: Term, summaries: Sequence[Overview]) -> dict[Path, str]:
    """Write the class page of each of these assignments, and the term's page."""
    try_writing(columns_file(classroom), packed_columns(term))  # pages do without it, if need be
    unwritten: dict[Path, str] = {}
    for summary in summaries:
        name = summary.assignment.name
        values = class_page_values(classroom.book, summary, before(name, term.columns), Links())
        path = classroom.reports_folder(name) / "class.html"
        unwritten |= try_writing(path, stream("class.html", **values))
    page = stream("term.html", **term_page_values(term, Links()))
    return unwritten | try_writing(term_page_file(classroom), page)


def term_page_file(classroom: Classroom) -> Path:
    return classroom.folder / "reports" / "term.html"


def try_writing(path: Path, content: bytes | Iterable[bytes]) -> dict[Path, str]:
    """Write a report, or return its path with why it failed.

    The gradebook has the grades anyway.
    """
    try:
        write_atomically(path, content)
    except OSError as error:
        return {path: str(error.strerror)}
    return {}


def moved_grades(
    book: Gradebook,
    assignment: str,
    rows: Sequence[StudentRow],
    former_ids: Mapping[int, str] | None = None,
) -> list[Move]:
    """The grades that differ from the last time this was called. First grades do not count."""
    announced, now = book.announced(assignment), {row.key: row for row in rows}
    before = {key: grade for key, grade in announced.items() if key in now}
    gone = {key: grade for key, grade in announced.items() if key not in now}
    records = {item.key: item for item in book.records()} if gone else {}
    moves = []
    for key, grade in gone.items():
        if (record := records.get(key)) and record.owner in now:
            if before.get(record.owner, "missing") == "missing":  # joined, with the same grade
                before[record.owner] = grade
        elif record and record.status == "team":  # its members have the grade now
            continue
        elif grade != "missing" and (shown := record.id if record else (former_ids or {}).get(key)):
            moves.append(Move(assignment, shown, grade, "missing"))
    moves += [
        Move(assignment, row.student, before.get(row.key, "missing"), row.grade)
        for row in rows
        if announced and before.get(row.key, "missing") != row.grade
    ]
    news = {row.key: row.grade for row in rows if announced.get(row.key) != row.grade}
    book.announce(assignment, dict.fromkeys(gone) | news)
    return moves
