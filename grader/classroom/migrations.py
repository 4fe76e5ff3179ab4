"""Brings an older gradebook to today's format, all or nothing, and keeps a copy of the old file.

When the tables change again, the last step must be given its own copy of the present ones.
"""

import contextlib
import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from grader.classroom.assignments import read_assignment
from grader.classroom.schema import FORMAT, TABLES
from grader.errors import InputError
from grader.text import one_line, printable

_ESCAPE = re.compile(r"\\(x[a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """The caller holds the write lock, and commits."""
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found < FORMAT:  # or another command has been quicker
        _keep_copy(path, path.with_name(f"gradebook-format-{found}.sqlite"))
        for step in range(found, FORMAT):
            _STEPS[step](db, path.parent)
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _keep_copy(path: Path, copy: Path) -> None:
    draft = copy.with_name(f".{copy.name}")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch(0o600)
    with (
        contextlib.closing(sqlite3.connect(path)) as source,
        contextlib.closing(sqlite3.connect(draft)) as target,
    ):
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")
    draft.replace(copy)


def _from_format_1(db: sqlite3.Connection, folder: Path) -> None:
    """Students get keys and namespaced ids, and a manual score gets what it was out of."""
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    db.execute("DROP INDEX attempts_by_student")
    for name in tables:
        db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
    _restore_spelling(db, tables)
    for statement in TABLES.split(";"):
        db.execute(statement)
    for name in {"settings", "uploads", "attachments", "hand_ins"}.intersection(tables):
        db.execute(f"INSERT INTO {name} SELECT * FROM old_{name}")
    db.execute("DELETE FROM settings WHERE key LIKE 'last download of %'")
    keys, records = _students_from_format_1(db)
    for key, assignment, student, *rest in db.execute("SELECT * FROM old_attempts").fetchall():
        record = records.get((assignment, student, json.loads(rest[1])["label"]), keys[student])
        db.execute(
            "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)", (key, assignment, record, *rest)
        )
    _adjustments_from_format_1(db, folder, keys)
    known = "JOIN students ON students.id = student AND students.key = owner"
    db.execute(f"INSERT INTO announced SELECT assignment, key, grade FROM old_announced {known}")
    if "tokens" in tables:
        db.execute(f"INSERT INTO tokens SELECT digest, key, NULL FROM old_tokens {known}")
        db.execute("INSERT INTO tokens SELECT *, 0 FROM old_tokens WHERE student IS NULL")
    for name in tables:
        db.execute(f"DROP TABLE old_{name}")


def _restore_spelling(db: sqlite3.Connection, tables: list[str]) -> None:
    """Format 1 escaped joiners and the like. An id must be what the next download will say."""

    def restored(text: str | None, is_comment: bool = False) -> str | None:
        if not text or not _ESCAPE.search(text):
            return text
        plain = _ESCAPE.sub(
            lambda x: x[0] if (y := chr(int(x[0][2:], 16))).isprintable() else y, text
        )
        return printable(plain) if is_comment else one_line(plain)

    db.create_function("restored", 1, restored)
    db.create_function("restored_comment", 1, lambda x: json.dumps(restored(json.loads(x), True)))
    for table in tables:
        columns = {row[1] for row in db.execute(f"PRAGMA table_info(old_{table})")}
        names = {"id", "name"} if table == "students" else columns & {"student", "alias"}
        for name in names:
            db.execute(f"UPDATE old_{table} SET {name} = restored({name})")
    db.execute("UPDATE old_adjustments SET value = restored_comment(value) WHERE kind = 'comment'")


def _students_from_format_1(
    db: sqlite3.Connection,
) -> tuple[dict[str, int], dict[tuple[str, str, str], int]]:
    """The key of each student, and of each further record by assignment, student and label."""
    students = db.execute("SELECT * FROM old_students ORDER BY id").fetchall()
    keys = {student: key for key, (student, _, _) in enumerate(students, 1)}
    aliases = defaultdict(list)
    work: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    for alias, student in db.execute("SELECT * FROM old_aliases"):
        aliases[student].append(alias)
    query = "SELECT student, assignment, json_extract(arrival, '$.label') FROM old_attempts"
    for student, assignment, label in db.execute(query):
        work[student][assignment, label] = None
    # With no roster, those who were added by hand were all the class that there was.
    enrols_all = not any(row[2] for row in students) and any(not work[row[0]] for row in students)
    records: dict[tuple[str, str, str], int] = {}
    add_student = "INSERT INTO students VALUES (?, ?, ?, ?, ?, ?)"
    add_id = "INSERT INTO ids VALUES (NULL, ?, ?, ?, ?)"
    for student, name, enrolled in students:
        key, status = keys[student], "enrolled" if enrolled or enrols_all else ""
        db.execute(add_student, (key, student, name, status, key, False))
        own = {alias: alias for alias in aliases[student]} | {student.casefold(): student}
        has_email = any("@" in alias for alias in own)
        for value in own.values():
            if value.startswith("anon_"):
                for assignment in {assignment for assignment, _ in work[student]}:
                    db.execute(add_id, ("anonymous", assignment, value, key))
            elif "participant " not in value.casefold():
                db.execute(add_id, ("email" if "@" in value else "id", "", value, key))
        for count, (assignment, label) in enumerate(item for item in work[student] if item[1]):
            record = key
            # Only a name may have joined this work to the rest, so a worksheet can still part them.
            if not has_email and (count or not student.startswith(name)):
                record = records[assignment, student, label] = len(keys) + len(records) + 1
                db.execute(add_student, (record, name, name, "", key, True))
            db.execute(add_id, ("participant", assignment, label, record))
    return keys, records


def _adjustments_from_format_1(db: sqlite3.Connection, folder: Path, keys: dict[str, int]) -> None:
    points: dict[str, dict[str, float]] = defaultdict(dict)
    for path in folder.glob("assignments/*.toml"):
        with contextlib.suppress(InputError):
            assignment = read_assignment(path)
            points[path.stem] = assignment.points | {"": assignment.max_score}
    newest = "SELECT max(id) FROM old_attempts WHERE assignment = ? AND student = ?"
    for row in db.execute("SELECT * FROM old_adjustments").fetchall():
        key, assignment, student, exercise, kind, text, made, author = row
        value, attempt = json.loads(text), None
        if kind == "score" and value is not None:
            # It counted for every attempt so far, and still does.
            (through,) = db.execute(newest, (assignment, student)).fetchone()
            value = [value, points[assignment].get(exercise), through]
        elif kind == "handed_in" and value is not None:
            attempt, value = value
        new = (key, assignment, keys[student], exercise, kind, json.dumps(value), made, author)
        db.execute("INSERT INTO adjustments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*new, attempt))


_STEPS: dict[int, Callable[[sqlite3.Connection, Path], None]] = {1: _from_format_1}
"""By the format that each starts from."""
