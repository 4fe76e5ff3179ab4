"""An instructor's decisions on one student's work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.classroom import adjusting
from grader.classroom.choosing import chosen_assignment
from grader.classroom.folder import open_class
from grader.classroom.history import changing
from grader.classroom.people import Directory
from grader.classroom.records import AdjustmentKind, subject_of
from grader.classroom.standings import Standing, standing_of
from grader.operations.updating import Actor, conclude, judge_new
from grader.reports.outcome import Outcome
from grader.text import listed

Changes = Mapping[str, Mapping[AdjustmentKind, Any]]
"""The changes by exercise id. The key "" stands for the assignment as a whole."""


def adjust(
    place: Path,
    name: str | None,
    student: str,
    changes: Changes,
    actor: Actor,
    course: Path | None = None,
    seen: int | None = None,
) -> tuple[Standing, Outcome]:
    """Make all of the changes or none, and return the student's standing. They may be empty."""
    with open_class(place) as classroom:
        book, assignment = classroom.book, chosen_assignment(classroom, name, course)
        found, outcome = Directory(book).meant_by(student), Outcome()
        what = [subject_of(kind, exercise) for exercise, own in changes.items() for kind in own]
        summary = f"Adjusted {found.id} on {assignment.name}: {listed(what or ['nothing'])}"
        with changing(classroom, actor.author, summary) as change:
            # The attempt that counts comes first, since scores are for that one.
            for exercise in sorted(changes):
                adjusting.adjust(
                    book, assignment, found.key, exercise, changes[exercise], actor.author, seen
                )
        if what:
            graded = None
            if "attempt" in changes.get("", {}):
                attempts = standing_of(book, assignment, found.key).attempts
                graded = judge_new(classroom, assignment, actor, attempts)
            conclude(classroom, actor, outcome, change.id, [(assignment, graded)])
        return standing_of(book, assignment, found.key), outcome
