"""Records an instructor's decisions, apart from the automatic scores and with their history."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from grader.classroom.assignments import Assignment
from grader.classroom.facts import is_shared
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, AdjustmentKind, subject_of
from grader.classroom.standings import Standing, show_score, standing_of
from grader.classroom.times import in_utc, local_zone, parse_time, show_time
from grader.errors import Conflict, InputError
from grader.text import counted, listed, printable

MAX_COMMENT = 20_000


@dataclass(frozen=True)
class ByRubric:
    """A score, as a start to which a rubric's items are added."""

    start: float | None
    """In points. None is the judge's score."""
    items: tuple[int, ...]


def adjust(
    book: Gradebook,
    assignment: Assignment,
    student: int,
    exercise: str,
    changes: Mapping[AdjustmentKind, Any],
    author: str,
    seen: int | None = None,
) -> None:
    """Record decisions, within a transaction. A value of None takes an earlier decision back.

    `exercise` is empty for the assignment as a whole. Times are text, and attempts count from 1.
    `seen` is the newest adjustment that the author knows of: no later one is replaced.
    """
    if exercise and exercise not in assignment.points:
        raise InputError(f"{assignment.name} has no {exercise!r}, but {listed(assignment.points)}.")
    if exercise and (whole := changes.keys() - {"score", "comment"}):
        what = min(whole).replace("_", "-")
        raise InputError(f"`{what}` is for the whole assignment. Leave out {exercise}.")
    # A score and a time belong to the attempt that counts, so that is settled first.
    for kind in sorted(changes, key=lambda kind: kind != "attempt"):
        standing = standing_of(book, assignment, student)
        if not is_shared(kind, exercise):
            _require_a_student(standing, kind)
        value = None if changes[kind] is None else _value(standing, exercise, kind, changes[kind])
        if _is_new(standing, exercise, kind, value):
            _require_seen(standing, exercise, kind, seen)
            attempt, now = standing.attempt, datetime.now(UTC)
            about = attempt.id if attempt and kind in ("score", "comment", "handed_in") else None
            # With the record of the work, so that it stays with that if two students are parted.
            record = standing.student.key
            if attempt and (is_shared(kind, exercise) or standing.is_own(attempt)):
                record = attempt.student
            about = value if kind == "attempt" else about
            made = Adjustment(record, exercise, kind, value, now, author, about)
            book.add_adjustment(assignment.name, made)


def _require_a_student(standing: Standing, kind: AdjustmentKind) -> None:
    """Refuse the record of a team's folder, which has no grade of its own."""
    if standing.is_folder and kind != "extension":
        members = listed(member.id for member in standing.teammates)
        raise InputError(f"{standing.student.id} is a team. That is set for a member: {members}.")


def _require_seen(
    standing: Standing, exercise: str, kind: AdjustmentKind, seen: int | None
) -> None:
    if seen is None:
        return
    for item in reversed(standing.history):
        if (item.kind, item.exercise) == (kind, exercise) and item.key > seen:
            raise Conflict(
                f"{item.author} has set the {subject_of(kind, exercise)} since you opened this. "
                "Look at theirs, and save again if yours is to replace it."
            )


def _is_new(standing: Standing, exercise: str, kind: AdjustmentKind, value: Any) -> bool:
    if kind not in ("score", "handed_in"):
        return value != standing.decisions.get((kind, exercise))
    own = (x for x in reversed(standing.history) if (x.kind, x.exercise) == (kind, exercise))
    if (last := next(own, None)) is None:
        return value is not None
    return (last.value, last.attempt) != (value, standing.attempt and standing.attempt.id)


def _value(standing: Standing, exercise: str, kind: AdjustmentKind, given: Any) -> Any:
    assignment, attempts = standing.assignment, standing.attempts
    if isinstance(given, ByRubric):
        start = None if given.start is None else _value(standing, exercise, kind, given.start)
        if not given.items:
            return start
        return {"start": start and start[0] / (start[1] or 1), "items": sorted(given.items)}
    if kind == "score":
        most = assignment.points[exercise] if exercise else assignment.max_with_bonus
        if not 0 <= given <= most + 1e-9:
            what = exercise or assignment.name
            raise InputError(f"A score for {what} is from 0 to {show_score(most)}, not {given:g}.")
        return [min(abs(float(given)), most), most if exercise else assignment.full_marks]
    if kind == "comment":
        if len(given) > MAX_COMMENT:
            raise InputError(f"A comment is at most {MAX_COMMENT:,} characters long.")
        return printable(given.replace("\r\n", "\n")).strip() or None
    if kind == "excused":
        return True if given else None
    if kind == "attempt":
        if not 1 <= given <= len(attempts):
            raise InputError(f"{standing.student.id} has {counted(len(attempts), 'attempt')}.")
        return attempts[given - 1].id
    due = assignment.due
    moment = parse_time(given, due.tzinfo if due else local_zone())
    if kind == "handed_in":
        if standing.attempt is None:
            raise InputError(f"{standing.student.id} has handed in nothing for {assignment.name}.")
        return show_time(moment)
    if due and in_utc(moment, None) < in_utc(due, None):
        raise InputError(f"{show_time(moment)} is before the deadline, {show_time(due)}.")
    return show_time(moment)
