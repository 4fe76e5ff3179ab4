"""What the zip holds of an assignment, and what Gradescope says of a hand-in."""

from datetime import datetime
from pathlib import Path

import msgspec

from grader.classroom.assignments import Assignment
from grader.classroom.lateness import count_days_late
from grader.course.questions import Draws

TERMS_FILE = "assignment.json"


class AutograderTerms(msgspec.Struct):
    name: str
    seed: bytes
    points: dict[str, float]
    late_percent_per_day: float
    grace_minutes: float
    draws: Draws = {}
    bonus: frozenset[str] = frozenset()

    @staticmethod
    def of(assignment: Assignment, seed: bytes, draws: Draws) -> "AutograderTerms":
        late = (assignment.late_percent_per_day, assignment.grace_minutes)
        return AutograderTerms(
            assignment.name, seed, assignment.points, *late, draws, assignment.bonus
        )

    @property
    def assignment(self) -> Assignment:
        return Assignment(
            self.name,
            self.points,
            late_percent_per_day=self.late_percent_per_day,
            grace_minutes=self.grace_minutes,
        )


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    assignment: _Dates | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime
    assignment: _Dates
    users: list[_User] = []


def days_late(terms: AutograderTerms, metadata_file: Path) -> int:
    """The days late by Gradescope's deadline, since instructors give extensions there."""
    if not terms.late_percent_per_day:
        return 0
    metadata = msgspec.json.decode(metadata_file.read_bytes(), type=_Metadata)
    dates = [user.assignment for user in metadata.users if user.assignment] or [metadata.assignment]
    due = max((item.due_date for item in dates if item.due_date), default=None)
    return count_days_late(terms.assignment, metadata.created_at, due)
