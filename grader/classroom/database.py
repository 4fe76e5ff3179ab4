"""A gradebook's SQLite file: its transactions, and the journal from which a change is undone.

Open one for each thread. Any number of threads and processes may read while one writes.
"""

import contextlib
import json
import secrets
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.classroom.disks import is_on_network
from grader.classroom.schema import FORMAT, TABLES
from grader.errors import InputError


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.change: int | None = None
        """While it is set, each write to a fact goes into that change's journal."""
        # A write-ahead log lets readers go on beside a writer, but works on one machine only.
        self._is_remote = is_on_network(path.resolve())
        self.db = sqlite3.connect(path, timeout=60, isolation_level=None)
        try:
            if (found := self.one("PRAGMA user_version")) > FORMAT:
                raise InputError(
                    f"{path.parent} is from a newer mlkata. Upgrade mlkata to open it."
                )
            if found == 0:
                self._create(path)
            elif found < FORMAT:
                from grader.classroom.migrations import migrate

                with self.transaction():
                    migrate(self.db, path)
            # If another command is in the way, the next does it.
            with contextlib.suppress(sqlite3.OperationalError):
                self.db.execute(f"PRAGMA journal_mode = {'DELETE' if self._is_remote else 'WAL'}")
        except BaseException:
            self.db.close()
            raise

    def _create(self, path: Path) -> None:
        with self.transaction():
            if self.one("PRAGMA user_version"):
                return
            if self.one("SELECT count(*) FROM sqlite_master"):
                raise InputError(f"{path} is not mlkata's. Give --class-dir another folder.")
            for statement in TABLES.split(";"):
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

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads see one state of the class, while others go on writing."""
        self.db.execute("BEGIN")
        with self.db:
            yield

    @contextlib.contextmanager
    def dry_run(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        with self.transaction(synced=False):
            yield
            self.db.rollback()

    def one(self, query: str, *values: Any) -> Any:
        rows = self.db.execute(query, values).fetchall()
        return rows[0][0] if rows else None

    def get(self, key: str) -> Any:
        return json.loads(self.one("SELECT value FROM settings WHERE key = ?", key) or "null")

    def set(self, key: str, value: Any) -> None:
        if value != self.get(key):
            self.write("settings", key, json.dumps(value))

    def insert(self, table: str, *values: Any) -> int:
        """Returns the new row's key."""
        marks = ", ?" * len(values)
        key = self.db.execute(f"INSERT INTO {table} VALUES (NULL{marks})", values).lastrowid
        assert key is not None
        self.note(table, key, None)
        return key

    def write(self, table: str, key: int | str, *values: Any) -> None:
        """Replace the row with that key. With no values, delete it."""
        if self.change is not None:
            rows = self.db.execute(f"SELECT * FROM {table} WHERE key = ?", (key,)).fetchall()
            self.note(table, key, json.dumps(rows[0][1:]) if rows else None)
        if values:
            self.db.execute(f"REPLACE INTO {table} VALUES (?{', ?' * len(values)})", (key, *values))
        else:
            self.db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))

    def note(self, place: str, key: int | str, before: Any, after: Any = None) -> None:
        if self.change is not None:
            row = (self.change, place, key, before, after)
            self.db.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", row)
