"""Tells whether a team's latest attempt may count, where several members have handed in work."""

from pathlib import Path
from typing import NamedTuple

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import UploadAnswers, readable_course
from grader.classroom.facts import Facts
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import is_earlier, latest
from grader.classroom.manual_scores import version_of
from grader.classroom.records import Attempt

_REMEMBERED = 20_000
_lacking: dict[tuple[Path | None, tuple[str, ...], str, str], frozenset[str]] = {}
"""By the course, the exercises, and the digests of an earlier upload and a later one."""


class TeamConflict(NamedTuple):
    lacks: frozenset[str] = frozenset()
    """Exercises that only another member's attempt answers."""
    differs: frozenset[str] = frozenset()
    """Those that another member answers otherwise, with nothing to tell who was later."""


def team_conflict_of(
    book: Gradebook, assignment: Assignment, facts: Facts, last: Attempt
) -> TeamConflict:
    """Compare `last` with the other members' attempts. Work from the server has no conflict."""
    if not (facts.team and (last.arrival.came_as or last.arrival.label)):
        return TeamConflict()
    lacks, differs = set[str](), set[str]()
    for author in set(facts.authors.values()) - {facts.authors[last.id]}:
        other = latest([x for x in facts.attempts if facts.authors[x.id] == author], assignment)
        if other is None or other.upload == last.upload:
            continue
        if is_earlier(other, last, assignment) or other.arrival.change != last.arrival.change:
            lacks |= _only_in(book, assignment, other.upload, last.upload)
            continue
        for name in assignment.points:
            one, two = (version_of(book, assignment, x.upload, name) for x in (other, last))
            if one is None or one != two:
                differs.add(name)
    return TeamConflict(frozenset(lacks), frozenset(differs))


def _only_in(book: Gradebook, assignment: Assignment, earlier: str, later: str) -> frozenset[str]:
    ids = tuple(assignment.points)
    if (key := (assignment.course, ids, earlier, later)) in _lacking:
        return _lacking[key]
    course = readable_course(assignment.course, ids)
    old, new = (UploadAnswers(book.upload(digest), course) for digest in (earlier, later))
    found = frozenset(x for x in ids if not new.may_answer(x) and old.has_attempted(x))
    if len(_lacking) > _REMEMBERED:
        _lacking.clear()
    if course:
        _lacking[key] = found
    return found
