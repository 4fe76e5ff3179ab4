"""One exercise across the class: which answers need a marker, and which are alike."""

import hmac
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.publishing import hides_names
from grader.classroom.standings import Line, Standing, standings
from grader.reports.overview import group_key
from grader.text import listed

State = Literal["pending", "wrong", "right", "marked", "untouched", "unjudged", "settled"]
"""`settled` needs no mark, as its student is excused or has a manual total."""

_WRONG = ("failed", "error", "timeout")


@dataclass(frozen=True)
class QueueEntry:
    """One student's answer, or a team's."""

    alias: str
    """It stands for the student in addresses, and tells nothing of who they are."""
    label: str
    standing: Standing
    line: Line

    @property
    def attempt(self) -> int:
        return self.standing.attempt.id if self.standing.attempt else 0

    @property
    def state(self) -> State:
        return state_of(self.standing, self.line)


@dataclass(frozen=True)
class AnswerGroup:
    key: str
    reason: str
    entries: Sequence[QueueEntry]

    @property
    def unmarked(self) -> int:
        return sum(entry.state != "marked" for entry in self.entries)


def state_of(standing: Standing, line: Line) -> State:
    if line.manual is not None:
        return "marked"
    if standing.attempt and line.id not in standing.attempt.judged:
        return "unjudged"
    if line.status == "review":
        return "pending" if standing.holds else "settled"
    return "wrong" if line.status in _WRONG else "right" if line.status == "passed" else "untouched"


def with_work(found: Iterable[Standing]) -> list[Standing]:
    """The standings that have an attempt, with each team's only once."""
    by_attempt: dict[int, Standing] = {}
    for standing in found:
        if standing.attempt:
            by_attempt.setdefault(standing.attempt.id, standing)
    return list(by_attempt.values())


def entry_maker(
    classroom: Classroom, assignment: Assignment
) -> Callable[[Standing, str], QueueEntry]:
    """What makes the entry of a standing on an exercise."""
    seed, is_hidden = classroom.seed, hides_names(classroom.book, assignment.name)

    def entry(standing: Standing, exercise: str) -> QueueEntry:
        whose = f"marking {assignment.name} {standing.student.key}"
        alias = hmac.new(seed, whose.encode(), "sha256").hexdigest()[:12]
        names = (item.name or item.id for item in [standing.student, *standing.teammates])
        line = next(line for line in standing.lines if line.id == exercise)
        return QueueEntry(
            alias, f"Answer {alias[:6]}" if is_hidden else listed(names), standing, line
        )

    return entry


class MarkingQueue:
    def __init__(self, classroom: Classroom, assignment: Assignment, exercise: str) -> None:
        make, every = (
            entry_maker(classroom, assignment),
            list(standings(classroom.book, assignment)),
        )
        by_student = {item.student.key: make(item, exercise) for item in every}
        self.by_alias = {entry.alias: entry for entry in by_student.values()}
        self.entries = [by_student[item.student.key] for item in with_work(every)]
        if hides_names(classroom.book, assignment.name):  # the order of ids would tell
            self.entries.sort(key=lambda entry: entry.alias)

    def after(self, current: QueueEntry | None) -> list[QueueEntry]:
        """All the others, from the next one on and round to the one before."""
        attempts = [entry.attempt for entry in self.entries]
        if current is None or current.attempt not in attempts:
            return self.entries
        at = attempts.index(current.attempt)
        return self.entries[at + 1 :] + self.entries[:at]

    def wrong_groups(self) -> list[AnswerGroup]:
        """Wrong answers with one mistake, or that behave alike."""
        alike = defaultdict(list)
        for entry in self.entries:
            if entry.line.verdict.status in _WRONG:
                alike[group_key(entry.line.verdict)].append(entry)
        return [AnswerGroup(key, _reason(own[0]), own) for key, own in alike.items()]

    def identical_groups(self, version: Callable[[str], int | None]) -> list[AnswerGroup]:
        """Answers that only a person can judge. `version` gets the digest of an upload."""
        alike = defaultdict(list)
        for entry in self.entries:
            attempt, is_open = entry.standing.attempt, entry.line.verdict.status == "review"
            if attempt and is_open and entry.state != "unjudged":
                alike[version(attempt.upload)].append(entry)
        alike.pop(None, None)
        return [AnswerGroup(own[0].alias, "The same answer", own) for own in alike.values()]


def _reason(entry: QueueEntry) -> str:
    verdict = entry.line.verdict
    if verdict.mistake:
        return verdict.mistake.replace("_", " ").capitalize()
    return "The same wrong results" if verdict.behaviour else "The same fault"
