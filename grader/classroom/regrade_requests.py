"""A student's request that one exercise be looked at again, and the reply to it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import Standing
from grader.errors import Conflict, InputError
from grader.text import printable

MAX_TEXT = 5_000


@dataclass(frozen=True)
class RegradeRequest:
    key: int
    student: int
    exercise: str
    attempt: int | None
    """The one whose grade the student saw."""
    text: str
    made: datetime
    reply: str
    """Empty while it is open."""
    replier: str


def requests_on(book: Gradebook, assignment: str) -> list[RegradeRequest]:
    """The oldest first."""
    rows = book.db.execute(
        "SELECT own.key, owner, exercise, attempt, text, made, reply, replier "
        "FROM regrade_requests AS own JOIN students ON students.key = student "
        "WHERE assignment = ? ORDER BY own.key",
        (assignment,),
    )
    return [
        RegradeRequest(key, student, exercise, attempt, text, datetime.fromisoformat(made), *rest)
        for key, student, exercise, attempt, text, made, *rest in rows
    ]


def requests_of(book: Gradebook, standing: Standing) -> list[RegradeRequest]:
    """The student's requests, and their team's, since a team shares its marks."""
    found = requests_on(book, standing.assignment.name)
    return [item for item in found if item.student in standing.keys]


def add_request(book: Gradebook, standing: Standing, exercise: str, text: str) -> None:
    """Store a request. It is outside the journal, so `undo` leaves it."""
    if exercise not in standing.assignment.points:
        raise InputError("Choose one of the assignment's exercises.")
    text, attempt = _checked(text, "A request"), standing.attempt and standing.attempt.id
    with book.transaction():
        for item in requests_of(book, standing):
            if item.exercise == exercise and not item.reply:
                if item.text == text:  # sent twice
                    return
                raise InputError(f"A request on {exercise} is open. Wait for the reply.")
        row = (standing.student.key, exercise, attempt, text, datetime.now(UTC).isoformat())
        book.insert("regrade_requests", standing.assignment.name, *row, "", "")


def set_reply(book: Gradebook, key: int, text: str, author: str) -> None:
    """Within a transaction."""
    for row in book.db.execute("SELECT * FROM regrade_requests WHERE key = ?", (key,)).fetchall():
        *request, reply, replier = row
        if reply:
            raise Conflict(f"{replier} has replied to this request since you opened it.")
        book.write("regrade_requests", *request, _checked(text, "A reply"), author)


def _checked(text: str, what: str) -> str:
    if not 0 < len(text.strip()) <= MAX_TEXT:
        raise InputError(f"{what} needs a text, of at most {MAX_TEXT:,} characters.")
    return printable(text).strip()
