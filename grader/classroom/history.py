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
from grader.files import write_atomically

_FILE = "file"
_CHANGE = """
SELECT *, EXISTS (SELECT 1 FROM journal WHERE change = changes.key) AS can_be_undone FROM changes
"""


@dataclass
class PendingChange:
    """A change under way."""

    summary: str
    files: dict[Path, bytes | None] = field(default_factory=dict)
    """The files to write when the change commits. None moves a file to `removed/`."""
    id: int | None = None
    """Set at the end, unless nothing has changed."""


@contextlib.contextmanager
def changing(classroom: Classroom, author: str, summary: str) -> Iterator[PendingChange]:
    """One transaction, and one step of `undo`."""
    book, pending = classroom.book, PendingChange(summary)
    with book.transaction():
        book.change = key = book.one("SELECT coalesce(max(key), 0) + 1 FROM changes")
        try:
            yield pending
            for path, content in pending.files.items():
                if (before := _content(path)) != content:
                    book.note(_FILE, path.relative_to(classroom.folder).as_posix(), before, content)
                    if content is not None:
                        write_atomically(path, content)
        finally:
            book.change = None
        if book.one("SELECT 1 FROM journal WHERE change = ? LIMIT 1", key):
            pending.id = add_entry(book, author, pending.summary)
    # Only now, so that no kill leaves an assignment's work without its file.
    for path in (path for path, content in pending.files.items() if content is None):
        _replace(classroom, path, None, str(key))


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


def places(book: Gradebook, change: Change) -> set[str]:
    """The tables that it wrote to, and `file` for any file."""
    rows = book.db.execute("SELECT DISTINCT place FROM journal WHERE change = ?", (change.id,))
    return {place for (place,) in rows}


def take_back(classroom: Classroom, change: Change) -> list[Path]:
    """Undo a change, within a transaction. Returns the files left alone, as edited or in use."""
    book = classroom.book
    query = "SELECT place, key, before, after FROM journal WHERE change = ? ORDER BY rowid DESC"
    entries = book.db.execute(query, (change.id,)).fetchall()
    # Newcomers who have since got a link, or handed in work with it, stay with their ids.
    new = {(place, key) for place, key, before, _ in entries if before is None}
    staying = _in_use(book, new)
    for place, key, before, _ in entries:
        if place != _FILE and (place, key) not in staying:
            book.write(place, key, *json.loads(before or "[]"))
    rows = ((key,) for place, key in staying if place == "students")
    book.db.executemany("UPDATE students SET status = '', owner = key WHERE key = ?", rows)
    kept = []
    for name, before, after in (entry[1:] for entry in entries if entry[0] == _FILE):
        path = classroom.folder / name
        if _content(path) == before:  # a command was killed half way
            continue
        if after is None:  # a namesake that was made since gives way
            _replace(classroom, path, None, f"{change.id}-later")
        is_in_use = before is None and path != classroom.policy_file and book.is_active(path.stem)
        if _content(path) != after or is_in_use:
            kept.append(path)
        else:
            _replace(classroom, path, before, str(change.id))
    book.db.execute("DELETE FROM journal WHERE change = ?", (change.id,))
    book.db.execute("UPDATE changes SET is_undone = TRUE WHERE key = ?", (change.id,))
    return kept


def _in_use(book: Gradebook, new: set[tuple[str, int]]) -> set[tuple[str, int]]:
    """The `new` rows of students who have since got a link or handed in work, and of their ids."""
    attempts = book.db.execute("SELECT key, student FROM attempts")
    students = {key for (key,) in book.db.execute("SELECT student FROM tokens")}
    students |= {student for key, student in attempts if ("attempts", key) not in new}
    students = {key for key in students if ("students", key) in new}
    ids = book.db.execute("SELECT key, student FROM ids")
    return {("students", x) for x in students} | {("ids", x) for x, y in ids if y in students}


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _replace(classroom: Classroom, path: Path, content: bytes | None, mark: str) -> None:
    if content is not None:
        write_atomically(path, content)
    elif path.exists():  # an instructor's edits are never deleted
        (folder := classroom.folder / "removed").mkdir(exist_ok=True)
        path.replace(folder / f"{path.stem}-{mark}{path.suffix}")
