"""The draws that a class has given out: one for all, and one to each student or team who asks.

They are outside the journal: a student still holds theirs after `undo`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

import msgspec

from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Attempt
from grader.course import Exercise
from grader.course.questions import Draw, Draws
from grader.kinds.questions import draws


def choose_draws(
    book: Gradebook | None,
    assignment: str,
    exercises: Iterable[Exercise],
    students: Sequence[int] = (),
) -> dict[str, Draw]:
    """Choose the students' draws, or else the class's. One is kept while its generator makes it."""
    drawn = list(filter(draws.is_drawn, exercises))
    earlier = given_draws(book, assignment, students) if book and drawn else {}
    chosen = {}
    for exercise in drawn:
        last = earlier.get(exercise.id, ())[-1:]
        kept = draws.reproduced(exercise, last[0].name) if last else None
        chosen[exercise.id] = kept or draws.fresh(exercise)
    return chosen


def store_draws(
    book: Gradebook, assignment: str, chosen: Mapping[str, Draw], student: int | None = None
) -> None:
    now = datetime.now(UTC).isoformat()
    with book.transaction():
        for exercise, draw in chosen.items():
            row = (assignment, exercise, draw.name, student, now, msgspec.json.encode(draw))
            book.db.execute("INSERT OR IGNORE INTO draws VALUES (?, ?, ?, ?, ?, ?)", row)


def issue_draws(
    book: Gradebook, assignment: str, exercises: Iterable[Exercise], students: Sequence[int] = ()
) -> dict[str, Draw]:
    """Choose and store draws in one transaction, so that two downloads at once get the same."""
    with book.transaction():
        chosen = choose_draws(book, assignment, exercises, students)
        store_draws(book, assignment, chosen, next(iter(students), None))
    return chosen


def given_draws(
    book: Gradebook, assignment: str, students: Sequence[int] = (), until: datetime | None = None
) -> Draws:
    """The draws given to these students, or with none to the class, oldest first."""
    owners = "SELECT owner FROM students WHERE key IN (SELECT value FROM json_each(:keys))"
    records = f"SELECT key FROM students WHERE owner IN ({owners})"
    whose = f"student IN ({records})" if students else "student IS NULL"
    rows = book.db.execute(
        f"SELECT exercise, made, content FROM draws WHERE assignment = :name AND {whose} "
        "ORDER BY rowid",
        {"name": assignment, "keys": msgspec.json.encode(students).decode()},
    )
    found = defaultdict(list)
    for exercise, made, content in rows.fetchall():
        if until is None or datetime.fromisoformat(made) <= until:
            found[exercise].append(msgspec.json.decode(content, type=Draw))
    return {exercise: tuple(own) for exercise, own in found.items()}


def draws_for(
    book: Gradebook, assignment: str, attempt: Attempt, team: Sequence[int] = ()
) -> Draws:
    """The draws that the attempt may name. A student's own replace the class's."""
    shared = given_draws(book, assignment, (), attempt.received)
    return shared | given_draws(book, assignment, [attempt.student, *team], attempt.received)
