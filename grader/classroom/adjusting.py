"""Records an instructor's decisions, apart from the automatic scores and with their history."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, Kind
from grader.classroom.standings import Standing, show_score, standing_of
from grader.classroom.times import in_utc, local_zone, parse_time, show_time
from grader.errors import InputError
from grader.text import counted, listed, printable

MAX_COMMENT = 20_000


def adjust(
    book: Gradebook,
    assignment: Assignment,
    student: int,
    exercise: str,
    changes: Mapping[Kind, Any],
    author: str,
) -> None:
    """Within a transaction. A value of None takes an earlier decision back.

    `exercise` is empty for the assignment as a whole. Times are text, and attempts count from 1.
    """
    if exercise and exercise not in assignment.points:
        raise InputError(f"{assignment.name} has no {exercise!r}, but {listed(assignment.points)}.")
    if exercise and (whole := changes.keys() - {"score", "comment"}):
        what = min(whole).replace("_", "-")
        raise InputError(f"`{what}` is for the whole assignment. Leave out {exercise}.")
    # A score and a time belong to the attempt that counts, so that is settled first.
    for kind in sorted(changes, key=lambda kind: kind != "attempt"):
        standing = standing_of(book, assignment, student)
        value = None if changes[kind] is None else _value(standing, exercise, kind, changes[kind])
        if _is_new(standing, exercise, kind, value):
            attempt, now = standing.attempt, datetime.now(UTC)
            about = attempt.id if attempt and kind in ("score", "comment", "handed_in") else None
            # With the record of the work, so that it stays with that if two students are parted.
            record = attempt.student if attempt else standing.student.key
            about = value if kind == "attempt" else about
            made = Adjustment(record, exercise, kind, value, now, author, about)
            book.add_adjustment(assignment.name, made)


def _is_new(standing: Standing, exercise: str, kind: Kind, value: Any) -> bool:
    if kind not in ("score", "handed_in"):
        return value != standing.decisions.get((kind, exercise))
    own = (x for x in reversed(standing.history) if (x.kind, x.exercise) == (kind, exercise))
    if (last := next(own, None)) is None:
        return value is not None
    return (last.value, last.attempt) != (value, standing.attempt and standing.attempt.id)


def _value(standing: Standing, exercise: str, kind: Kind, given: Any) -> Any:
    assignment, attempts = standing.assignment, standing.attempts
    if kind == "score":
        most = assignment.points[exercise] if exercise else assignment.max_score
        if not 0 <= given <= most + 1e-9:
            what = exercise or assignment.name
            raise InputError(f"A score for {what} is from 0 to {show_score(most)}, not {given:g}.")
        return [min(abs(float(given)), most), most]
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
