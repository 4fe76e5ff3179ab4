"""Has the judge decide what is not yet decided, and stores each result as it comes."""

import dataclasses
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.classroom.assignments import Assignment
from grader.classroom.draws import draws_for
from grader.classroom.fingerprints import fingerprints
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.publishing import published
from grader.classroom.records import Attempt, Judged
from grader.classroom.standings import ledger_of, standings
from grader.course import load_source_course
from grader.course.questions import Draws
from grader.judge.pool import GradingJob, JudgeConfig
from grader.judge.resubmission import EarlierAttempt
from grader.kinds.questions.draws import is_drawn
from grader.results import Result, Verdict
from grader.text import printable

Grader = Callable[[JudgeConfig, Iterable[GradingJob[int]]], Iterator[tuple[int, Result]]]
"""Grades jobs in any order, as `grader.judge.pool.grade_all` does."""


@dataclass(frozen=True)
class Backlog:
    """The verdicts of an assignment that are missing or out of date."""

    config: JudgeConfig
    fingerprints: dict[str, str]
    items: list[tuple[int, str, tuple[str, ...]]]
    """An attempt's id, the digest of its files, and the exercises to judge."""
    unused: list[int]
    """Attempts that do not count, and whose verdicts are out of date."""
    draws: dict[int, Draws]
    """The draws that each attempt may name."""
    earlier: dict[int, tuple[int, str]]
    """By attempt, the id and the digest of an earlier one whose verdicts may serve for it."""


def find_backlog(
    classroom: Classroom, assignment: Assignment, *, unconfined: bool = False
) -> Backlog:
    course = load_source_course(assignment.course)
    exercises = [course.exercise(name) for name in assignment.points]
    current = fingerprints(course, exercises, classroom.seed)
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    items, unused, draws = {}, set(), dict[int, Draws]()
    earlier = {}
    has_draws = any(map(is_drawn, exercises))
    # A student's feedback can be on another attempt than the one that counts by now.
    ledger = ledger_of(classroom.book)
    for up_to in dict.fromkeys([None, published(classroom.book, assignment.name)]):
        for standing in standings(classroom.book, assignment, up_to, ledger):
            for attempt in standing.attempts:
                if has_draws:
                    draws[attempt.id] = draws_for(
                        classroom.book, assignment.name, attempt, standing.keys
                    )
                if not (ids := _outdated(attempt, _with_draws(current, draws.get(attempt.id)))):
                    continue
                if assignment.attempt == "best" or attempt is standing.attempt:
                    items[attempt.id] = (attempt.id, attempt.upload, shared.setdefault(ids, ids))
                    if other := _last_judged(standing.attempts, attempt, current):
                        earlier[attempt.id] = other.id, other.upload
                elif attempt.judged:
                    unused.add(attempt.id)
    config = JudgeConfig(course.folder, classroom.seed, unconfined)
    unused -= items.keys()
    return Backlog(config, current, list(items.values()), sorted(unused), draws, earlier)


def grade_backlog(
    classroom: Classroom, backlog: Backlog, grader: Grader
) -> Generator[int, None, None]:
    """Yields the id of each attempt once its verdicts are stored."""
    book = classroom.book
    book.forget_verdicts(backlog.unused)  # so that they are judged again if they come to count
    jobs = (_job(book, backlog, *item) for item in backlog.items)
    for attempt, result in grader(backlog.config, jobs):
        current = _with_draws(backlog.fingerprints, backlog.draws.get(attempt))
        judged = {mark.id: _judged(mark.verdict, current[mark.id]) for mark in result.marks}
        book.save_verdicts(attempt, judged)
        yield attempt


def _job(
    book: Gradebook, backlog: Backlog, key: int, digest: str, ids: tuple[str, ...]
) -> GradingJob[int]:
    upload = dataclasses.replace(book.upload(digest), draws=backlog.draws.get(key, {}))
    if key not in backlog.earlier:
        return GradingJob(key, upload, ids)
    other, files = backlog.earlier[key]
    verdicts = _up_to_date(book.verdicts(other, files), backlog.fingerprints)
    return GradingJob(key, upload, ids, EarlierAttempt(book.upload(files), verdicts))


def _last_judged(
    attempts: Sequence[Attempt], attempt: Attempt, current: dict[str, str]
) -> Attempt | None:
    """The latest other attempt with valid verdicts.

    It must be of the same record, as joins can be undone.
    """
    own = (x for x in reversed(attempts) if x.student == attempt.student and x is not attempt)
    return next((item for item in own if _up_to_date(item.judged, current)), None)


def _up_to_date(judged: dict[str, Judged], current: dict[str, str]) -> dict[str, Verdict]:
    return {name: x.verdict for name, x in judged.items() if x.fingerprint == current.get(name)}


def is_graders_fault(verdict: Verdict) -> bool:
    return verdict.status == "review" and bool(verdict.detail)


def _judged(verdict: Verdict, fingerprint: str) -> Judged:
    if verdict.message or verdict.detail:
        message, detail = printable(verdict.message), printable(verdict.detail)
        verdict = dataclasses.replace(verdict, message=message, detail=detail)
    return Judged(verdict, "" if is_graders_fault(verdict) else fingerprint)


def _with_draws(current: dict[str, str], draws: Draws | None) -> dict[str, str]:
    """Add the draws to the fingerprints, since joining or parting students changes them."""
    if not draws:
        return current
    return {
        name: " ".join([fingerprint, *(draw.name for draw in draws.get(name, ()))])
        for name, fingerprint in current.items()
    }


def _outdated(attempt: Attempt, current: dict[str, str]) -> tuple[str, ...]:
    judged = attempt.judged
    return tuple(
        name
        for name, fingerprint in current.items()
        if name not in judged or judged[name].fingerprint != fingerprint
    )
