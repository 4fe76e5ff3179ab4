"""Brings the files that show a class's grades up to date."""

from collections.abc import Callable
from pathlib import Path

from grader.classroom.assignments import Assignment, teaching_course
from grader.classroom.folder import Classroom
from grader.classroom.standings import standings
from grader.files import write_whole
from grader.reports.class_page import class_page_values
from grader.reports.mathematics import mathml
from grader.reports.overview import Overview, overview
from grader.reports.pages import environment, render
from grader.reports.tables import class_table
from grader.text import one_line


class ReportWriter:
    """Goes on past a file that cannot be replaced. The grades themselves are in the gradebook."""

    def __init__(self) -> None:
        self.failures: dict[Path, str] = {}
        """What to tell the user about each file that was left as it was."""

    def write(self, path: Path, content: bytes) -> None:
        try:
            write_whole(path, content)
        except OSError as error:
            self.failures[path] = one_line(
                f"{path} is out of date, as it could not be written. {error.strerror}. "
                "The grades are saved: run this command again when the file can be written."
            )


def reports_folder(classroom: Classroom, assignment: Assignment) -> Path:
    return classroom.folder / "reports" / assignment.name


def warm_up(assignment: Assignment) -> None:
    """Load what the class page needs: during grading, that keeps no core idle."""
    for template in ("class.html", "page.html", "steps.html"):
        environment().get_template(template)
    if any(
        item.kind != "code" for item in teaching_course(assignment.course).select(assignment.points)
    ):
        mathml("x")


def refresh(
    classroom: Classroom, assignment: Assignment, write: Callable[[Path, bytes], None] = write_whole
) -> Overview:
    """Writes grades.csv and the class page."""
    # In a transaction, so that of two commands the later one writes last.
    with classroom.book.transaction(synced=False):
        summary = overview(assignment, standings(classroom.book, assignment))
        write(classroom.folder / "grades.csv", class_table(classroom, summary))
    page = render("class.html", **class_page_values(classroom.book, summary))
    write(reports_folder(classroom, assignment) / "class.html", page)
    return summary


def moved_grades(classroom: Classroom, summary: Overview) -> list[tuple[str, str, str]]:
    """Each student whose grade differs from the last time this was asked, with both grades."""
    name = summary.assignment.name
    before = classroom.book.announced(name)
    new = {row.student: row.grade for row in summary.rows if before.get(row.student) != row.grade}
    classroom.book.announce(name, new)
    moves = [(student, before.get(student, "missing"), grade) for student, grade in new.items()]
    return [move for move in moves if before and move[1] != move[2]]
