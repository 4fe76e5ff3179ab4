"""The changes that instructors have made to a class, and taking the last one back."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Change, Move
from grader.files import write_whole

_FILE = "file"
_CHANGE = """
SELECT *, EXISTS (SELECT 1 FROM journal WHERE change = changes.key) AS can_be_undone FROM changes
"""


@dataclass
class Draft:
    """A change under way."""

    summary: str
    files: dict[Path, bytes | None] = field(default_factory=dict)
    """To be written, or with None set aside, once nothing can refuse the change."""
    id: int | None = None
    """Set at the end, unless nothing has changed."""


@contextlib.contextmanager
def changing(classroom: Classroom, author: str, summary: str) -> Iterator[Draft]:
    """One transaction, and one step of `undo`."""
    book, draft = classroom.book, Draft(summary)
    with book.transaction():
        book.change = key = book.one("SELECT coalesce(max(key), 0) + 1 FROM changes")
        try:
            yield draft
            for path, content in draft.files.items():
                if (before := _content(path)) != content:
                    book.note(_FILE, path.relative_to(classroom.folder).as_posix(), before, content)
                    _replace(classroom, path, content, key)
        finally:
            book.change = None
        if book.one("SELECT 1 FROM journal WHERE change = ? LIMIT 1", key):
            draft.id = add_entry(book, author, draft.summary)


def add_entry(book: Gradebook, author: str, summary: str) -> int:
    return book.insert("changes", datetime.now(UTC).isoformat(), author, summary, "[]", False)


def add_moves(book: Gradebook, change: int, moves: list[Move]) -> None:
    earlier = json.loads(book.one("SELECT moves FROM changes WHERE key = ?", change))
    text = json.dumps(earlier + moves)
    book.db.execute("UPDATE changes SET moves = ? WHERE key = ?", (text, change))


def history(book: Gradebook, limit: int, condition: str = "TRUE") -> list[Change]:
    """The newest first."""
    rows = book.db.execute(f"{_CHANGE} WHERE {condition} ORDER BY key DESC LIMIT ?", (limit,))
    return [
        Change(
            key,
            datetime.fromisoformat(made),
            author,
            summary,
            [Move(*move) for move in json.loads(moves)],
            bool(is_undone),
            bool(can_be_undone),
        )
        for key, made, author, summary, moves, is_undone, can_be_undone in rows
    ]


def last_change(book: Gradebook) -> Change | None:
    """The one that `undo` would take back."""
    return next(iter(history(book, 1, "can_be_undone")), None)


def take_back(classroom: Classroom, change: Change) -> list[Path]:
    """Within a transaction. Returns the files that stay as they are, having been edited or used."""
    book = classroom.book
    query = "SELECT place, key, before, after FROM journal WHERE change = ? ORDER BY rowid DESC"
    entries = book.db.execute(query, (change.id,)).fetchall()
    in_use = _in_use(book, {key for place, key, _, _ in entries if place == "attempts"})
    for place, key, before, _ in entries:
        if place == "students" and before is None and key in in_use:
            # They have since got a link, or handed in work with it.
            book.db.execute("UPDATE students SET status = '', owner = key WHERE key = ?", (key,))
        elif place != _FILE:
            book.write(place, key, *json.loads(before or "[]"))
    kept = []
    for name, before, after in (entry[1:] for entry in entries if entry[0] == _FILE):
        path = classroom.folder / name
        is_free = not book.is_begun(path.stem) if before is None else _content(path) == after
        if is_free:
            _replace(classroom, path, before, change.id)
        else:
            kept.append(path)
    book.db.execute("DELETE FROM journal WHERE change = ?", (change.id,))
    book.db.execute("UPDATE changes SET is_undone = TRUE WHERE key = ?", (change.id,))
    return kept


def _in_use(book: Gradebook, undone_attempts: set[int]) -> set[int]:
    attempts = book.db.execute("SELECT key, student FROM attempts")
    linked = {key for (key,) in book.db.execute("SELECT student FROM tokens")}
    return linked | {student for key, student in attempts if key not in undone_attempts}


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _replace(classroom: Classroom, path: Path, content: bytes | None, change: int) -> None:
    if content is not None:
        write_whole(path, content)
    elif path.exists():  # an instructor's edits are never deleted
        (folder := classroom.folder / "removed").mkdir(exist_ok=True)
        path.replace(folder / f"{path.stem}-{change}{path.suffix}")
