"""Gives out grades, as files or to students. What is out of date is judged first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from grader.classroom import choosing, publishing
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom, open_class
from grader.classroom.history import changing
from grader.classroom.lateness import count_days_late
from grader.errors import InputError
from grader.lms.rosters import read_roster
from grader.lms.sheets import grade_column
from grader.operations.sheet_rows import match_rows
from grader.operations.updating import Actor, conclude, judge
from grader.reports import exports, sheets
from grader.reports.outcome import Outcome
from grader.text import some

_BEFORE_THE_DEADLINE = (
    "The deadline has not passed, so students could read their hidden results and hand in again."
)


@dataclass(frozen=True)
class ExportRequest:
    kinds: Sequence[str] = ()
    sheet: Path | None = None
    column: str | None = None
    out_of: float | None = None
    out: Path | None = None
    course: Path | None = None


def export(
    place: Path, name: str | None, wanted: ExportRequest, actor: Actor
) -> tuple[Outcome, list[str]]:
    """Write the exports. Returns the outcome, and the lines that say where each file is."""
    with open_class(place) as classroom:
        assignment = choosing.chosen_assignment(classroom, name, wanted.course)
        if not classroom.book.is_active(assignment.name):
            raise InputError(f"{assignment.name} has no work yet.")
        assignment, outcome = _up_to_date(classroom, assignment, actor, saves=not wanted.course)
        out, told = wanted.out or classroom.reports_folder(assignment.name), []
        if wanted.sheet:
            sheet, summary = read_roster(wanted.sheet), outcome.updates[0].summary
            is_bonus = bool(assignment.bonus) and not assignment.max_score
            column = grade_column(
                sheet, assignment.name, wanted.column, wanted.out_of, is_bonus=is_bonus
            )
            students, by_sheet = match_rows(classroom, summary, sheet)
            filled = sheets.fill_sheet(summary, sheet, column, students, by_sheet)
            told.append(exports.write_sheet(sheet, filled, out))
        told += [exports.WRITERS[kind](classroom, assignment, out) for kind in wanted.kinds]
    return outcome, "\n".join(told).split("\n")


def publish(place: Path, name: str, actor: Actor) -> Outcome:
    with open_class(place) as classroom:
        # Work that comes in meanwhile has not been judged, and is left for the next time.
        up_to = publishing.newest_attempt(classroom.book)
        assignment, outcome = _up_to_date(classroom, classroom.assignment(name), actor, saves=True)
        summary = outcome.updates[0].summary
        questions = [_BEFORE_THE_DEADLINE] if _takes_work_on_time(classroom, assignment) else []
        if summary.strangers and (missing := summary.with_grade("missing")):
            question = (
                f"{some(missing, 5)} would read that they handed in nothing, while the work of "
                f"{some(summary.strangers, 5)} belongs to nobody on the roster."
            )
            questions.append(question)
        actor.confirm(questions)
        with changing(classroom, actor.author, f"Published {assignment.name}"):
            publishing.set_published(classroom.book, assignment.name, up_to)
    outcome.done.append(f"Students see their grades on {assignment.name}.")
    return outcome


def _takes_work_on_time(classroom: Classroom, assignment: Assignment) -> bool:
    if assignment.due is None or publishing.is_closed(classroom.book, assignment.name):
        return False
    return not count_days_late(assignment, datetime.now(UTC), assignment.due)


def withdraw(place: Path, name: str, actor: Actor) -> None:
    with open_class(place) as classroom, changing(classroom, actor.author, f"Withdrew {name}"):
        publishing.set_published(classroom.book, name, None)


def _up_to_date(
    classroom: Classroom, assignment: Assignment, actor: Actor, *, saves: bool
) -> tuple[Assignment, Outcome]:
    classroom.policy()  # a fault in class.toml is an error here, and not a sheet of pending grades
    with changing(classroom, actor.author, f"Set the terms of {assignment.name}") as change:
        name, course = assignment.name, assignment.course
        assignment = choosing.choose_assignment(classroom, None, name, None, course, 1)
        if saves:
            choosing.set_assignment(classroom, change, assignment)
    count = judge(classroom, assignment, actor) or None
    has_page = (classroom.reports_folder(assignment.name) / "class.html").exists()
    graded, is_same = [(assignment, count)], has_page and not (count or change.id)
    return assignment, conclude(
        classroom, actor, Outcome(), change.id, graded, is_unchanged=is_same
    )
