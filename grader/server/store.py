"""What the server keeps in a gradebook: hand-ins and their public results."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import msgspec

from grader.classroom.facts import FactReader
from grader.classroom.gradebook import Gradebook, digest_of
from grader.classroom.records import Arrival, Attempt
from grader.results import Result
from grader.server.limits import ATTEMPTS_A_DAY
from grader.submissions import Upload

ORIGIN = "the class server"


class TooMany(Exception):
    """A student is past a limit of rate."""


@dataclass(frozen=True)
class QueuedHandIn:
    """An attempt that waits for its public results."""

    attempt: int
    assignment: str
    student: int
    upload: str


def hand_in(
    book: Gradebook,
    assignment: str,
    student: int,
    upload: Upload,
    now: datetime,
    *,
    has_teams: bool = False,
) -> tuple[int, QueuedHandIn | None]:
    """Put an attempt on disk. Returns its number, and itself unless it repeats the last one."""
    digest = digest_of(upload)
    with book.transaction():
        book.db.execute("DELETE FROM unconfirmed WHERE student = ?", (student,))
        me = book.student(student)
        facts = FactReader(book, assignment, has_teams=has_teams).of(me)
        attempts = facts.attempts
        if attempts and (attempts[-1].upload, attempts[-1].arrival.origin) == (digest, ORIGIN):
            return len(attempts), None
        own = (item for item in attempts if facts.authors.get(item.id, me) == me)
        if sum(now - item.received < timedelta(days=1) for item in own) >= ATTEMPTS_A_DAY:
            raise TooMany(f"You have made {ATTEMPTS_A_DAY} attempts in a day, the limit.")
        attempt = book.add_attempt(
            assignment, student, book.save_upload(upload), Arrival(ORIGIN, now)
        )
        book.db.execute("INSERT INTO hand_ins VALUES (?, NULL)", (attempt,))
    return len(attempts) + 1, QueuedHandIn(attempt, assignment, student, digest)


def keep_unconfirmed(book: Gradebook, assignment: str, student: int, upload: Upload) -> None:
    """Keep an upload while its sender is asked about it. It replaces their last such upload."""
    with book.transaction(synced=False):
        row = (student, assignment, msgspec.msgpack.encode(upload))
        book.db.execute("REPLACE INTO unconfirmed VALUES (?, ?, ?)", row)


def unconfirmed(book: Gradebook, assignment: str, student: int) -> Upload | None:
    query = "SELECT content FROM unconfirmed WHERE student = ? AND assignment = ?"
    rows = book.db.execute(query, (student, assignment)).fetchall()
    return msgspec.msgpack.decode(rows[0][0], type=Upload) if rows else None


def receipt_code(attempt: Attempt) -> str:
    return f"{attempt.id}-{attempt.upload[:10]}"


def unchecked(book: Gradebook) -> list[QueuedHandIn]:
    rows = book.db.execute(
        "SELECT key, assignment, student, upload FROM hand_ins JOIN attempts ON key = attempt "
        "WHERE public IS NULL ORDER BY key"
    )
    return [QueuedHandIn(*row) for row in rows]


def save_public(book: Gradebook, attempt: int, result: Result) -> None:
    with book.transaction(synced=False):
        text = msgspec.json.encode(result).decode()
        book.db.execute("UPDATE hand_ins SET public = ? WHERE attempt = ?", (text, attempt))


def public_result(book: Gradebook, attempt: int) -> Result | None:
    rows = book.db.execute("SELECT public FROM hand_ins WHERE attempt = ?", (attempt,)).fetchall()
    return msgspec.json.decode(rows[0][0], type=Result) if rows and rows[0][0] else None


def authors(book: Gradebook, assignment: str) -> dict[int, int]:
    """The student of each attempt."""
    query = (
        "SELECT attempts.key, owner FROM attempts JOIN students ON students.key = student "
        "WHERE assignment = ? AND status != 'team'"
    )
    return dict(book.db.execute(query, (assignment,)))


def since_last_hand_in(book: Gradebook) -> timedelta:
    query = "SELECT received FROM attempts WHERE key = (SELECT max(attempt) FROM hand_ins)"
    for (received,) in book.db.execute(query).fetchall():
        return abs(datetime.now(UTC) - datetime.fromisoformat(received))
    return timedelta.max
