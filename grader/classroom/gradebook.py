"""The SQLite gradebook. It stores facts, and never a total or a penalty that grades depend on.

Open one for each thread. Any number of threads and processes may read while one writes.
"""

import contextlib
import hashlib
import itertools
import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from grader.classroom.disks import is_on_network
from grader.classroom.records import Adjustment, Arrival, Attempt, Judged, Student
from grader.errors import InputError
from grader.submissions.uploads import Upload

FORMAT = 1
"""Of the whole class folder."""

_SCHEMA = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, name TEXT NOT NULL, enrolled INTEGER NOT NULL);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, student TEXT NOT NULL);
CREATE TABLE uploads (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
    upload TEXT NOT NULL, arrival TEXT NOT NULL, received TEXT NOT NULL, judged TEXT NOT NULL);
CREATE INDEX attempts_by_student ON attempts (assignment, student);
CREATE TABLE adjustments (
    id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
    exercise TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,
    made TEXT NOT NULL, author TEXT NOT NULL);
CREATE TABLE announced (
    assignment TEXT NOT NULL, student TEXT NOT NULL, grade TEXT NOT NULL,
    PRIMARY KEY (assignment, student))
"""
_ATTACHMENTS = "CREATE TABLE IF NOT EXISTS attachments (digest TEXT PRIMARY KEY, content BLOB)"
_ATTEMPT = "attempts.id, upload, arrival, received, judged"
_read_judged = msgspec.json.Decoder(dict[str, Judged]).decode
_read_arrival = msgspec.json.Decoder(Arrival).decode


class _StoredUpload(msgspec.Struct):
    files: dict[str, bytes]
    others: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    attachments: dict[str, str] = {}
    """By digest, since a whole class hands in the same lessons and data."""


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        # A write-ahead log lets readers go on beside a writer, but works on one machine only.
        self._is_remote = is_on_network(path.resolve())
        self.db = sqlite3.connect(path, timeout=60, isolation_level=None)
        try:
            if (found := self._one("PRAGMA user_version")) > FORMAT:
                raise InputError(
                    f"{path.parent} is from a newer mlkata. Upgrade mlkata to open it."
                )
            if found == 0:
                self._create(path)
            # If another command is in the way, the next does it.
            with contextlib.suppress(sqlite3.OperationalError):
                self.db.execute(f"PRAGMA journal_mode = {'DELETE' if self._is_remote else 'WAL'}")
        except BaseException:
            self.db.close()
            raise

    def _create(self, path: Path) -> None:
        with self.transaction():
            if self._one("PRAGMA user_version"):
                return
            if self._one("SELECT count(*) FROM sqlite_master"):
                raise InputError(f"{path} is not mlkata's. Give --class-dir another folder.")
            for statement in _SCHEMA.split(";"):
                self.db.execute(statement)
            self.set("seed", secrets.token_hex(32))
            self.db.execute(f"PRAGMA user_version = {FORMAT}")

    @contextlib.contextmanager
    def transaction(self, *, synced: bool = True) -> Iterator[None]:
        """All or nothing, and one writer at a time. Within another, it is part of that one.

        Whatever commits survives a kill. With `synced` it survives a power cut as well.
        """
        if self.db.in_transaction:
            yield
            return
        self.db.execute(f"PRAGMA synchronous = {'FULL' if synced or self._is_remote else 'NORMAL'}")
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def _one(self, query: str, *values: Any) -> Any:
        rows = self.db.execute(query, values).fetchall()
        return rows[0][0] if rows else None

    def get(self, key: str) -> Any:
        return json.loads(self._one("SELECT value FROM settings WHERE key = ?", key) or "null")

    def set(self, key: str, value: Any) -> None:
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))

    def students(self) -> Iterator[Student]:
        for key, name, enrolled in self.db.execute("SELECT * FROM students ORDER BY id"):
            yield Student(key, name, bool(enrolled))

    def save_student(self, student: Student) -> None:
        self.db.execute(
            "REPLACE INTO students VALUES (?, ?, ?)", (student.id, student.name, student.enrolled)
        )

    def aliases(self) -> dict[str, str]:
        """The other ids that rosters and downloads have for students."""
        return dict(self.db.execute("SELECT * FROM aliases"))

    def save_alias(self, alias: str, student: str) -> None:
        self.db.execute("REPLACE INTO aliases VALUES (?, ?)", (alias, student))

    def merge_students(self, kept: str, other: str) -> None:
        for table in ("attempts", "adjustments", "aliases"):
            self.db.execute(f"UPDATE {table} SET student = ? WHERE student = ?", (kept, other))
        self.db.execute(
            "UPDATE OR REPLACE announced SET student = ? WHERE student = ? AND grade != 'missing'",
            (kept, other),
        )
        self.db.execute("DELETE FROM announced WHERE student = ?", (other,))
        self.db.execute("DELETE FROM students WHERE id = ?", (other,))

    def upload(self, digest: str) -> Upload:
        content = self._one("SELECT content FROM uploads WHERE digest = ?", digest)
        stored = msgspec.msgpack.decode(content, type=_StoredUpload)
        query = "SELECT content FROM attachments WHERE digest = ?"
        attachments = {name: self._one(query, key) for name, key in stored.attachments.items()}
        return Upload(stored.files, stored.others, stored.problems, attachments)

    def _save_upload(self, upload: Upload) -> str:
        digest, keys = digest_of(upload), _attachment_digests(upload)
        if keys:
            self.db.execute(_ATTACHMENTS)
            rows = ((keys[name], content) for name, content in upload.attachments.items())
            self.db.executemany("INSERT OR IGNORE INTO attachments VALUES (?, ?)", rows)
        stored = _StoredUpload(upload.files, upload.others, upload.problems, keys)
        row = (digest, msgspec.msgpack.encode(stored))
        self.db.execute("INSERT OR IGNORE INTO uploads VALUES (?, ?)", row)
        return digest

    def set_upload(self, attempt: int, upload: Upload) -> None:
        query = "UPDATE attempts SET upload = ?, judged = '{}' WHERE id = ?"
        self.db.execute(query, (self._save_upload(upload), attempt))

    def uploads_of(self, assignment: str) -> list[str]:
        query = "SELECT upload FROM attempts WHERE assignment = ? ORDER BY id"
        return [digest for (digest,) in self.db.execute(query, (assignment,))]

    def holders(self, assignment: str) -> frozenset[str]:
        """The students who have an attempt on it."""
        query = "SELECT student FROM attempts WHERE assignment = ?"
        return frozenset(student for (student,) in self.db.execute(query, (assignment,)))

    def is_begun(self, assignment: str) -> bool:
        """Whether anybody has an attempt or an adjustment on it."""
        return any(
            self._one(f"SELECT 1 FROM {table} WHERE assignment = ? LIMIT 1", assignment)
            for table in ("attempts", "adjustments")
        )

    def labelled(self, assignment: str) -> list[str]:
        """The students whose work on it has a label from the LMS."""
        query = (
            "SELECT student FROM attempts WHERE assignment = ? AND json_extract(arrival, ?) > ''"
        )
        return [student for (student,) in self.db.execute(query, (assignment, "$.label"))]

    def add_attempt(self, assignment: str, student: str, upload: Upload, arrival: Arrival) -> int:
        now = datetime.now(UTC).isoformat()
        with self.transaction():
            digest = self._save_upload(upload)
            self.db.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, '{}')",
                (assignment, student, digest, _json(arrival), now),
            )
            return self._one("SELECT last_insert_rowid()")

    def set_arrival(self, attempt: int, arrival: Arrival) -> None:
        self.db.execute("UPDATE attempts SET arrival = ? WHERE id = ?", (_json(arrival), attempt))

    def attempts(self, assignment: str, student: str) -> list[Attempt]:
        """In the order in which they reached the class."""
        query = f"SELECT {_ATTEMPT} FROM attempts WHERE assignment = ? AND student = ? ORDER BY id"
        return [_attempt(*row) for row in self.db.execute(query, (assignment, student))]

    def attempts_by_student(
        self, assignment: str, student: str | None = None
    ) -> Iterator[tuple[Student, list[Attempt]]]:
        """Every student in the order of ids, or the one named, a student in memory at a time."""
        rows = self.db.execute(
            f"SELECT students.*, {_ATTEMPT} FROM students LEFT JOIN attempts "
            "ON assignment = :assignment AND student = students.id "
            f"{'' if student is None else 'WHERE students.id = :student'} "
            "ORDER BY students.id, attempts.id",
            {"assignment": assignment, "student": student},
        )
        for (key, name, enrolled), own in itertools.groupby(rows, lambda row: row[:3]):
            attempts = [_attempt(*row[3:]) for row in own if row[3] is not None]
            yield Student(key, name, bool(enrolled)), attempts

    def save_verdicts(self, attempt: int, judged: dict[str, Judged]) -> None:
        # Not synced: what a power cut takes of these is simply judged again.
        with self.transaction(synced=False):
            earlier = _read_judged(self._one("SELECT judged FROM attempts WHERE id = ?", attempt))
            self.db.execute(
                "UPDATE attempts SET judged = ? WHERE id = ?", (_json(earlier | judged), attempt)
            )

    def add_adjustments(self, assignment: str, adjustments: Iterable[Adjustment]) -> None:
        with self.transaction():
            self.db.executemany(
                "INSERT INTO adjustments VALUES "
                "(NULL, :assignment, :student, :exercise, :kind, :value, :made, :author)",
                (
                    msgspec.to_builtins(item)
                    | {"assignment": assignment, "value": _json(item.value)}
                    for item in adjustments
                ),
            )

    def adjustments(self, assignment: str, student: str | None = None) -> list[Adjustment]:
        """The whole history, or one student's, oldest first."""
        rows = self.db.execute(
            "SELECT student, exercise, kind, value, made, author FROM adjustments "
            "WHERE assignment = ? AND student = coalesce(?, student) ORDER BY id",
            (assignment, student),
        )
        return [
            Adjustment(student, exercise, kind, json.loads(value), datetime.fromisoformat(made), by)
            for student, exercise, kind, value, made, by in rows
        ]

    def announced(self, assignment: str) -> dict[str, str]:
        """The grades as the instructor last saw them, kept only to say which have moved."""
        query = "SELECT student, grade FROM announced WHERE assignment = ?"
        return dict(self.db.execute(query, (assignment,)))

    def announce(self, assignment: str, grades: dict[str, str]) -> None:
        with self.transaction(synced=False):
            rows = ((assignment, *item) for item in grades.items())
            self.db.executemany("REPLACE INTO announced VALUES (?, ?, ?)", rows)


def digest_of(upload: Upload) -> str:
    parts = [sorted(upload.files.items()), sorted(upload.others), upload.problems]
    parts += sorted(_attachment_digests(upload).items())
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


def _attachment_digests(upload: Upload) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in upload.attachments.items()}


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _attempt(key: int, upload: str, arrival: str, received: str, judged: str) -> Attempt:
    when = datetime.fromisoformat(received)
    return Attempt(key, upload, _read_arrival(arrival), when, _read_judged(judged))
