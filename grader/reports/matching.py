"""Finds who share lines that few others have, without trying every pair.

The lines go into a temporary database, so memory does not grow with the class.
"""

import contextlib
import itertools
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader.reports.answer_lines import Lines, fingerprint

_SHARE = 0.5
"""Two answers are alike if this much of the larger one is in the other."""
_CHANCE = 12
"""So much of two answers, about a line of numpy, is the same by chance."""
_TELLING = 20
"""What two students must share beyond that, over the whole assignment."""
_MODEST = 45
"""A smaller answer counts only if it is rare: many write the same by themselves."""
_LONG = 85
"""From this size on, an answer that is wholly the same counts however many have it."""
_MOST_HOLDERS = 12
"""A line that more students have says nothing. This also bounds the pairs that are tried."""

_SCHEMA = """
CREATE TABLE lines (student, exercise, line, size, is_shipped);
CREATE TABLE answers (student, exercise, whole, size, is_shipped,
    PRIMARY KEY (student, exercise)) WITHOUT ROWID;
"""
_RARE = """
CREATE TABLE rare AS SELECT * FROM lines JOIN (
    SELECT exercise, line FROM lines GROUP BY exercise, line HAVING count(*) <= :few
) USING (exercise, line)
"""
_PAIRS = """
SELECT a.student, b.student, exercise, sum(a.size) AS shared
FROM rare a JOIN rare b USING (exercise, line) WHERE a.student < b.student AND NOT a.is_shipped
GROUP BY 1, 2, 3 HAVING shared > :chance ORDER BY 1, 2
"""
_LIKE_SHIPPED = """
SELECT student, exercise, sum(lines.size) FROM answers JOIN lines USING (student, exercise)
WHERE answers.is_shipped AND lines.is_shipped AND
    (answers.size >= :modest OR (exercise, line) IN (SELECT exercise, line FROM rare))
GROUP BY 1, 2 ORDER BY 1
"""
_RINGS = """
SELECT exercise, whole, size FROM answers WHERE NOT is_shipped GROUP BY exercise, whole
HAVING count(*) > :few AND (size >= :long OR size >= :modest AND count(*) <= :many)
"""


@dataclass(frozen=True)
class Match:
    students: tuple[str, ...]
    """The two with most in common first."""
    with_solution: bool
    exercises: tuple[str, ...]
    """On which the first two are alike, or the first and the solution."""
    evidence: float


def find_matches(
    work: Iterable[tuple[str, Mapping[str, Lines]]], solutions: Mapping[str, Lines]
) -> list[Match]:
    """`work` has each student's answers by exercise. The strongest evidence comes first."""
    with contextlib.closing(sqlite3.connect("")) as db:
        db.executescript(_SCHEMA)
        count = sum(_file(db, student, answers, solutions) for student, answers in work)
        limits = {"modest": _MODEST, "long": _LONG, "many": count / 4}
        limits["few"] = min(max(3, count // 20), _MOST_HOLDERS)
        db.execute("CREATE INDEX lines_by_student ON lines (student, exercise)")
        db.execute(_RARE, limits)
        db.execute("CREATE INDEX rare_by_line ON rare (exercise, line)")
        found = [*_joined(_pairs(db)), *_rings(db, limits), *_like_shipped(db, limits)]
    return sorted(found, key=lambda match: -match.evidence)


def _file(
    db: sqlite3.Connection,
    student: str,
    answers: Mapping[str, Lines],
    solutions: Mapping[str, Lines],
) -> bool:
    for name, lines in answers.items():
        shipped = solutions.get(name, {})
        rows = ((student, name, line, size, line in shipped) for line, size in lines.items())
        db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", rows)
        whole = fingerprint(sorted(lines)), sum(lines.values()), _are_alike(lines, shipped)
        db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", (student, name, *whole))
    return bool(answers)


def _are_alike(one: Lines, two: Lines) -> bool:
    shared = sum(size for line, size in one.items() if line in two)
    return shared >= _SHARE * max(sum(one.values()), sum(two.values()), 1)


def _evidence(shared: Mapping[str, int]) -> int:
    """0 unless what is shared, by exercise, adds up to something."""
    total = sum(max(size - _CHANCE, 0) for size in shared.values())
    return total if total >= _TELLING else 0


def _pairs(db: sqlite3.Connection) -> Iterator[Match]:
    def lines(student: str, exercise: str) -> Lines:
        query = "SELECT line, size FROM lines WHERE student = ? AND exercise = ?"
        return dict(db.execute(query, (student, exercise)))

    rows = db.execute(_PAIRS, {"chance": _CHANCE})
    for (one, two), own in itertools.groupby(rows, lambda row: row[:2]):
        if _evidence(shared := {exercise: size for *_, exercise, size in own}):
            alike = {k: n for k, n in shared.items() if _are_alike(lines(one, k), lines(two, k))}
            if evidence := _evidence(alike):
                yield Match((one, two), False, tuple(alike), evidence)


def _joined(pairs: Iterable[Match]) -> Iterator[Match]:
    """Pairs that have a student in common, and match on the same exercises, are one group."""
    groups: list[tuple[Match, list[str]]] = []
    members_of: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for pair in sorted(pairs, key=lambda match: -match.evidence):
        keys = [(student, pair.exercises) for student in pair.students]
        members = members_of.get(keys[0]) or members_of.get(keys[1])
        if members is None or len(members) >= _MOST_HOLDERS:
            groups.append((pair, members := []))
        members += [student for student in pair.students if student not in members]
        members_of |= dict.fromkeys(keys, members)
    for first, members in groups:
        yield Match(tuple(members), False, first.exercises, first.evidence)


def _rings(db: sqlite3.Connection, limits: Mapping[str, float]) -> Iterator[Match]:
    """Answers that too many have for their lines to be rare. The more, the less it says."""
    db.execute("CREATE INDEX answers_by_whole ON answers (exercise, whole)")
    shared: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for exercise, whole, size in db.execute(_RINGS, limits):
        query = "SELECT student FROM answers WHERE exercise = ? AND whole = ? ORDER BY student"
        shared[tuple(key for (key,) in db.execute(query, (exercise, whole)))][exercise] = size
    for students, sizes in shared.items():
        yield Match(students, False, tuple(sizes), _evidence(sizes) * 2 / len(students))


def _like_shipped(db: sqlite3.Connection, limits: Mapping[str, float]) -> Iterator[Match]:
    """Those who match the solutions on the same exercises are listed together."""
    groups = defaultdict(list)
    for student, own in itertools.groupby(db.execute(_LIKE_SHIPPED, limits), lambda row: row[0]):
        if evidence := _evidence(shared := {key: size for _, key, size in own if size > _CHANCE}):
            groups[tuple(shared)].append((-evidence, student))
    for exercises, members in groups.items():
        students = tuple(student for _, student in sorted(members))
        yield Match(students, True, exercises, -min(members)[0])
