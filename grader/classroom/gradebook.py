"""The gradebook's facts. It never stores a total or a penalty that grades depend on."""

import dataclasses
import hashlib
import itertools
import json
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from grader.classroom.database import Database
from grader.classroom.records import Adjustment, Arrival, Attempt, Judged, Student
from grader.submissions.uploads import Upload

_ATTEMPT = "attempts.key, student, upload, arrival, received, judged"
_OF_RECORDS = "JOIN students AS records ON records.key = student"
_read_judged = msgspec.json.Decoder(dict[str, Judged]).decode
_read_arrival = msgspec.json.Decoder(Arrival).decode


class _StoredUpload(msgspec.Struct):
    files: dict[str, bytes]
    others: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    attachments: dict[str, str] = {}
    """By digest, since a whole class hands in the same lessons and data."""


class Gradebook(Database):
    """Wherever it takes a `student`, the key of any of their records will do."""

    def records(self) -> Iterator[Student]:
        return map(_student, self.db.execute("SELECT * FROM students ORDER BY id"))

    def students(self) -> Iterator[Student]:
        """Each person once, in the order of ids."""
        return (x for x in self.records() if x.key == x.owner and x.status != "team")

    def strangers(self) -> list[Student]:
        """Those whom no roster has listed."""
        query = "SELECT * FROM students WHERE status = '' AND key = owner"
        return list(map(_student, self.db.execute(query)))

    def student(self, key: int) -> Student:
        query = "SELECT * FROM students WHERE key = (SELECT owner FROM students WHERE key = ?)"
        return _student(self.db.execute(query, (key,)).fetchall()[0])

    def save_student(self, student: Student) -> None:
        self.write("students", *dataclasses.astuple(student))

    def upload(self, digest: str) -> Upload:
        content = self.one("SELECT content FROM uploads WHERE digest = ?", digest)
        stored = msgspec.msgpack.decode(content, type=_StoredUpload)
        query = "SELECT content FROM attachments WHERE digest = ?"
        attachments = {name: self.one(query, key) for name, key in stored.attachments.items()}
        return Upload(stored.files, stored.others, stored.problems, attachments)

    def save_upload(self, upload: Upload) -> str:
        """Store an upload, and return its digest. It has no effect until an attempt names it."""
        keys = _attachment_digests(upload)
        rows = ((keys[name], content) for name, content in upload.attachments.items())
        self.db.executemany("INSERT OR IGNORE INTO attachments VALUES (?, ?)", rows)
        stored = _StoredUpload(upload.files, upload.others, upload.problems, keys)
        row = (_digest(upload, keys), msgspec.msgpack.encode(stored))
        self.db.execute("INSERT OR IGNORE INTO uploads VALUES (?, ?)", row)
        return row[0]

    def uploads_of(self, assignment: str) -> list[str]:
        query = "SELECT DISTINCT upload FROM attempts WHERE assignment = ?"
        return [digest for (digest,) in self.db.execute(query, (assignment,))]

    def work_of(self, student: int) -> frozenset[str]:
        """The assignments on which they have an attempt."""
        query = f"SELECT assignment FROM attempts {_OF_RECORDS} WHERE owner = ?"
        return frozenset(name for (name,) in self.db.execute(query, (self.student(student).key,)))

    def is_active(self, assignment: str) -> bool:
        """Whether anybody has an attempt or an adjustment on it."""
        return any(
            self.one(f"SELECT 1 FROM {table} WHERE assignment = ? LIMIT 1", assignment)
            for table in ("attempts", "adjustments")
        )

    def add_attempt(self, assignment: str, student: int, upload: str, arrival: Arrival) -> int:
        now = datetime.now(UTC).isoformat()
        return self.insert("attempts", assignment, student, upload, _json(arrival), now, "{}")

    def save_attempt(self, assignment: str, attempt: Attempt) -> None:
        facts = (_json(attempt.arrival), attempt.received.isoformat(), _json(attempt.judged))
        self.write("attempts", attempt.id, assignment, attempt.student, attempt.upload, *facts)

    def move_work(self, came_as: str, source: int, target: int) -> None:
        query = "SELECT key, json_extract(arrival, '$.came_as') FROM attempts WHERE student = ?"
        for attempt, own in self.db.execute(query, (source,)).fetchall():
            if (own or "").casefold() != came_as.casefold():
                continue
            for table, column in (("attempts", "key"), ("adjustments", "attempt")):
                rows = self.db.execute(f"SELECT * FROM {table} WHERE {column} = ?", (attempt,))
                for key, assignment, record, *rest in rows.fetchall():
                    if self.student(record) == self.student(source):  # and not a teammate
                        self.write(table, key, assignment, target, *rest)

    def attempts(self, assignment: str, student: int) -> list[Attempt]:
        """In the order in which they reached the class."""
        rows = self.db.execute(
            f"SELECT {_ATTEMPT} FROM attempts {_OF_RECORDS} WHERE assignment = ? "
            "AND owner = (SELECT owner FROM students WHERE key = ?) ORDER BY attempts.key",
            (assignment, student),
        )
        return [_attempt(*row) for row in rows]

    def attempts_by_student(self, assignment: str) -> Iterator[tuple[Student, list[Attempt]]]:
        """Every student in the order of ids, with one in memory at a time."""
        rows = self.db.execute(
            f"SELECT students.*, {_ATTEMPT} FROM students "
            "CROSS JOIN students AS records ON records.owner = students.key "
            "LEFT JOIN attempts ON assignment = ? AND student = records.key "
            "WHERE students.status != 'team' ORDER BY students.id, students.key",
            (assignment,),
        )
        for student, own in itertools.groupby(rows, lambda row: row[:6]):
            attempts = sorted(row[6:] for row in own if row[6] is not None)
            yield _student(student), [_attempt(*row) for row in attempts]

    def save_verdicts(self, attempt: int, judged: dict[str, Judged]) -> None:
        # Not synced: what a power cut takes of these is simply judged again.
        with self.transaction(synced=False):
            if earlier := self.one("SELECT judged FROM attempts WHERE key = ?", attempt):
                text = _json(_read_judged(earlier) | judged)
                self.db.execute("UPDATE attempts SET judged = ? WHERE key = ?", (text, attempt))

    def verdicts(self, attempt: int, upload: str) -> dict[str, Judged]:
        """Empty if that attempt has been taken back, though another may have its key by now."""
        query = "SELECT judged FROM attempts WHERE key = ? AND upload = ?"
        return _read_judged(self.one(query, attempt, upload) or "{}")

    def unjudged(self, assignment: str) -> frozenset[int]:
        query = "SELECT key FROM attempts WHERE assignment = ? AND judged = '{}'"
        return frozenset(key for (key,) in self.db.execute(query, (assignment,)))

    def forget_verdicts(self, attempts: Collection[int]) -> None:
        with self.transaction(synced=False):
            rows = ((key,) for key in attempts)
            self.db.executemany("UPDATE attempts SET judged = '{}' WHERE key = ?", rows)

    def add_adjustment(self, assignment: str, item: Adjustment) -> None:
        what = (item.exercise, item.kind, _json(item.value))
        how = (item.made.isoformat(), item.author, item.attempt)
        self.insert("adjustments", assignment, item.student, *what, *how)

    def adjustments(self, assignment: str, student: int | None = None) -> list[Adjustment]:
        """The whole history, or one student's, oldest first, each under its student's own key."""
        whose = (
            "" if student is None else "AND owner = (SELECT owner FROM students WHERE key = :key)"
        )
        rows = self.db.execute(
            "SELECT owner, exercise, kind, value, made, author, attempt, adjustments.key "
            f"FROM adjustments {_OF_RECORDS} WHERE assignment = :assignment {whose} "
            "ORDER BY adjustments.key",
            {"assignment": assignment, "key": student},
        )
        return [
            Adjustment(key, exercise, kind, json.loads(value), datetime.fromisoformat(made), *rest)
            for key, exercise, kind, value, made, *rest in rows
        ]

    def newest_adjustment(self) -> int:
        """The key of the newest adjustment. A form carries it, to detect a conflict."""
        return self.one("SELECT coalesce(max(key), 0) FROM adjustments")

    def announced(self, assignment: str) -> dict[int, str]:
        """The grades as the instructor last saw them, kept only to say which have moved."""
        query = "SELECT student, grade FROM announced WHERE assignment = ?"
        return dict(self.db.execute(query, (assignment,)))

    def announce(self, assignment: str, grades: dict[int, str | None]) -> None:
        """Record the grades that were shown. None is for a student who is no longer listed."""
        with self.transaction(synced=False):
            for student, grade in grades.items():
                query = "DELETE FROM announced WHERE assignment = ? AND student = ?"
                self.db.execute(query, (assignment, student))
                if grade is not None:
                    self.db.execute(
                        "INSERT INTO announced VALUES (?, ?, ?)", (assignment, student, grade)
                    )


def digest_of(upload: Upload) -> str:
    return _digest(upload, _attachment_digests(upload))


def _digest(upload: Upload, attachments: dict[str, str]) -> str:
    parts = [sorted(upload.files.items()), sorted(upload.others), upload.problems]
    parts += sorted(attachments.items())
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


def _attachment_digests(upload: Upload) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in upload.attachments.items()}


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def _student(row: tuple[Any, ...]) -> Student:
    key, shown, name, status, owner, by_name = row
    return Student(key, shown, name, status, owner, bool(by_name))


def _attempt(key: int, student: int, upload: str, arrival: str, when: str, judged: str) -> Attempt:
    received = datetime.fromisoformat(when)
    return Attempt(key, student, upload, _read_arrival(arrival), received, _read_judged(judged))
