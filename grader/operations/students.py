"""Changes to who is in the class."""

from pathlib import Path

from grader.classroom import enrolment
from grader.classroom.assignments import Assignment
from grader.classroom.folder import open_class
from grader.classroom.history import changing
from grader.classroom.people import Directory
from grader.errors import InputError
from grader.lms.people import clean
from grader.lms.rosters import read_roster
from grader.operations.filing import Filing
from grader.operations.updating import Actor, active_assignments, conclude, judge_new
from grader.reports.outcome import Outcome
from grader.text import one_line

_LONGEST_ID = 200


def set_roster(place: Path, path: Path, name: str | None, actor: Actor) -> Outcome:
    """`name` is the assignment that a worksheet is of, where its numbers do not tell."""
    roster, outcome = read_roster(path), Outcome()
    with open_class(place) as classroom:
        known = [x for x in classroom.assignments().values() if isinstance(x, Assignment)]
        known = [classroom.assignment(name)] if name else known
        with changing(classroom, actor.author, one_line(f"Set the roster {path.name}")) as change:
            filing = Filing(classroom, known, roster, outcome, is_certain=bool(name))
            filing.file(is_named=bool(name))
            actor.confirm(filing.questions)
        graded = [
            (item, judge_new(classroom, item, actor)) for item in active_assignments(classroom)
        ]
        return conclude(classroom, actor, outcome, change.id, graded)


def add_student(place: Path, shown: str, name: str, actor: Actor) -> Outcome:
    if not 0 < len(shown := clean(shown)) <= _LONGEST_ID:
        raise InputError(f"Give the student an id of at most {_LONGEST_ID} characters.")
    with open_class(place) as classroom:
        with changing(classroom, actor.author, f"Added {shown}") as change:
            enrolment.add_student(Directory(classroom.book), shown, clean(name))
        return conclude(classroom, actor, Outcome(), change.id, [])
