"""Ranks a class on an exercise. It reads no verdict, so it cannot depend on a hidden case."""

import hmac
import itertools
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import latest
from grader.classroom.records import Student
from grader.classroom.standings import standings
from grader.course import Exercise, load_source_course
from grader.course.leaderboards import measure_version
from grader.results import Measurement

_COLOURS = ("Amber", "Azure", "Bronze", "Cobalt", "Coral", "Golden", "Indigo", "Jade", "Lilac")
_ANIMALS = ("Badger", "Crane", "Falcon", "Gecko", "Heron", "Lynx", "Otter", "Raven", "Wren")
_DIGITS = 5
"""The significant digits shown. Measures that look alike share a rank."""


@dataclass(frozen=True)
class LeaderboardEntry:
    """A student, or a team."""

    alias: str
    members: list[Student]
    upload: str
    """The latest upload. Choosing the best attempt would reveal hidden verdicts."""
    is_measured: bool
    measurement: Measurement | None
    """The measurement of the latest upload that has one."""

    @property
    def value(self) -> float | None:
        value = self.measurement and self.measurement.value
        return None if value is None else float(f"{value:.{_DIGITS}g}")


@dataclass(frozen=True)
class Leaderboard:
    exercise: Exercise
    version: str
    entries: list[LeaderboardEntry]

    @property
    def measure(self) -> Measurement | None:
        """Any that was taken, as each says what it measures."""
        return next((x.measurement for x in self.entries if x.measurement), None)

    @property
    def ranked(self) -> list[tuple[int, LeaderboardEntry]]:
        sign = 1 if self.measure and self.measure.is_lowest_best else -1
        valued = [(sign * x.value, x) for x in self.entries if x.value is not None]
        valued.sort(key=lambda pair: (pair[0], pair[1].alias))
        ranks: dict[float, int] = {}
        return [(ranks.setdefault(key, at), entry) for at, (key, entry) in enumerate(valued, 1)]

    @property
    def unranked(self) -> list[LeaderboardEntry]:
        return [entry for entry in self.entries if entry.value is None]

    @property
    def unmeasured(self) -> list[LeaderboardEntry]:
        return [entry for entry in self.entries if not entry.is_measured]


def leaderboards(book: Gradebook, assignment: Assignment) -> Iterator[Leaderboard]:
    course, aliases = load_source_course(assignment.course), _aliases(book, assignment.name)
    teams = {}
    for standing in standings(book, assignment):
        members = sorted([standing.student, *standing.teammates], key=lambda x: x.key)
        last = latest(standing.attempts, assignment)
        if last and standing.student.status != "dropped":
            uploads = [item.upload for item in (last, *reversed(standing.attempts))]
            teams[members[0].key] = members, uploads
    for exercise in (course.exercise(x) for x in assignment.points if x in assignment.leaderboard):
        known, entries = _measurements(book, exercise.id, version := measure_version(exercise)), []
        for key, (members, uploads) in teams.items():
            shown = next((known[x] for x in uploads if x in known), None)
            entries.append(
                LeaderboardEntry(aliases[key], members, uploads[0], uploads[0] in known, shown)
            )
        yield Leaderboard(exercise, version, entries)


def leaderboard_seed(book: Gradebook) -> bytes:
    """A secret of its own, which has nothing to do with the seed of grading."""
    if book.get("leaderboard seed") is None:
        with book.transaction():
            row = ("leaderboard seed", json.dumps(secrets.token_hex(32)))
            book.db.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", row)
    return book.get("leaderboard seed").encode()


def save_measurement(book: Gradebook, board: Leaderboard, upload: str, taken: Measurement) -> None:
    with book.transaction(synced=False):
        row = (board.exercise.id, board.version, upload, msgspec.json.encode(taken))
        book.db.execute("REPLACE INTO measurements VALUES (?, ?, ?, ?)", row)


def _measurements(book: Gradebook, exercise: str, version: str) -> dict[str, Measurement]:
    query = "SELECT upload, content FROM measurements WHERE exercise = ? AND version = ?"
    rows = book.db.execute(query, (exercise, version))
    return {upload: msgspec.json.decode(content, type=Measurement) for upload, content in rows}


def _aliases(book: Gradebook, assignment: str) -> dict[int, str]:
    """An alias for each record. On a clash the newer draws again, so that no alias ever changes."""
    secret, holders = leaderboard_seed(book), dict[str, int]()
    for key in sorted(record.key for record in book.records()):
        for turn in itertools.count():
            digest = hmac.digest(secret, f"{assignment} {key} {turn}".encode(), "sha256")
            rest, colour = divmod(int.from_bytes(digest), len(_COLOURS))
            rest, animal = divmod(rest, len(_ANIMALS))
            alias = f"{_COLOURS[colour]} {_ANIMALS[animal]} {100 + rest % 900}"
            if holders.setdefault(alias, key) == key:
                break
    return {key: alias for alias, key in holders.items()}
