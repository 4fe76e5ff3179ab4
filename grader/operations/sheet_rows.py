"""Tells whose each row of a grade sheet is, by trying the sheet as the roster."""

from collections import defaultdict
from typing import NamedTuple

from grader.classroom import worksheets
from grader.classroom.folder import Classroom
from grader.classroom.people import Directory
from grader.classroom.records import Student
from grader.classroom.standings import standings
from grader.errors import InputError, Needs
from grader.lms.people import Person, letters
from grader.lms.rosters import Roster
from grader.operations.filing import Filing
from grader.reports.outcome import Outcome
from grader.reports.overview import Overview
from grader.text import listed


class Match(NamedTuple):
    students: dict[Person, int]
    """The student of each row, if the class knows them."""
    grades: dict[Person, str]
    """The grades if the sheet were the roster. It may know of an extension or a namesake."""


def match_rows(classroom: Classroom, summary: Overview, sheet: Roster) -> Match:
    book, assignment, outcome = classroom.book, summary.assignment, Outcome()
    with book.dry_run():
        if sheet.layout:
            _require_teams(Directory(book, assignment.name), sheet)
        before = {item.key: item for item in book.records()}
        (filing := Filing(classroom, [assignment], sheet, outcome)).file()
        grades = {x.student.key: x.grade for x in standings(book, assignment)}
        owners = {item.key: item.owner for item in book.records()}
    assert outcome.enrolment is not None
    if outcome.enrolment.parted:
        one, other = outcome.enrolment.parted[0]
        raise InputError(
            f"{sheet.table.path}: both {one} and another row could be {other}. "
            "Remove the row that is not."
        )
    rows = {person: owners[record] for person, record in filing.records.items()}
    found = {person: grades.get(owner, "missing") for person, owner in rows.items()}
    formerly = defaultdict(set)
    for record in before.values():
        formerly[owners[record.key]].add(before[record.owner])
    students = _students(summary, sheet, {person: formerly[x] for person, x in rows.items()})
    return Match(students, found | dict.fromkeys(outcome.enrolment.renamed, "pending"))


def _students(
    summary: Overview, sheet: Roster, candidates: dict[Person, set[Student]]
) -> dict[Person, int]:
    """The student of each row. A row with the ids of two graded students is refused."""
    graded = {row.key for row in summary.rows if row.grade != "missing"}
    students, path = {}, sheet.table.path
    for person, own in candidates.items():
        if len(found := [student for student in own if student.key in graded]) > 1:
            both, line = listed(sorted(student.id for student in found)), sheet.lines[person]
            raise Needs("roster", f"{path}, line {line}, is both {both}, who each have a grade.")
        if own:
            students[person] = min(student.key for student in found or own)
    if {row.key for row in summary.rows}.isdisjoint(students.values()):
        raise Needs(
            "roster",
            f"{path} lists none of the students of {summary.assignment.name}. If it is the right "
            "file, the class needs a roster that has both kinds of id.",
        )
    return students


def _require_teams(directory: Directory, sheet: Roster) -> None:
    teams = worksheets.teams_in(sheet)
    folders = (directory.records[key] for key in worksheets.participants(directory).values())
    if any(letters(x.name) in teams and not directory.owner(x.key).status for x in folders):
        cause = f"The work was handed in by teams, whose members only {sheet.table.path} names."
        raise Needs("roster", cause)
