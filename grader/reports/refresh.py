"""Brings the files that show a class's grades up to date."""

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.standings import standings
from grader.reports.overview import Overview, overview
from grader.reports.tables import write_grades


def refresh(classroom: Classroom, assignment: Assignment) -> Overview:
    """Writes grades.csv and the class page."""
    write_grades(classroom)
    return overview(assignment, standings(classroom.book, assignment))


def moved_grades(classroom: Classroom, summary: Overview) -> list[tuple[str, str, str]]:
    """Each student whose grade differs from the last time this was asked, with both grades."""
    name = summary.assignment.name
    before = classroom.book.announced(name)
    changed = {
        row.student: row.grade for row in summary.rows if before.get(row.student) != row.grade
    }
    classroom.book.announce(name, changed)
    return [
        (key, before.get(key, "missing"), grade)
        for key, grade in changed.items()
        if before and before.get(key, "missing") != grade
    ]
