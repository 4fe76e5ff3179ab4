"""What a class's standings add up to, with only a few words in memory for each student."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.classroom.assignments import Assignment
from grader.classroom.records import Status
from grader.classroom.standings import Remedy, Standing, in_short
from grader.results import Verdict

_NAMED = 12


class Row(NamedTuple):
    student: str
    name: str
    grade: str
    notes: str
    status: Status
    key: int
    score: float = 0.0


class Review(NamedTuple):
    student: str
    subjects: list[str]
    cause: str
    remedy: Remedy


@dataclass(slots=True)
class Group:
    """Students whose answers have something in common."""

    example: Verdict
    upload: str
    """The digest of the work that the example is from."""
    count: int = 0
    students: list[str] = field(default_factory=list)
    """The first few."""


@dataclass
class Overview:
    assignment: Assignment
    rows: list[Row] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    """The grades that stand."""
    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: dict[tuple[str, str], Group] = field(default_factory=dict)
    """By exercise and mistake."""
    unexplained: dict[tuple[str, str], Group] = field(default_factory=dict)
    """By exercise and behaviour."""
    reviews: list[Review] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)
    """Those of whose work neither a time nor the LMS says whether it was late."""

    def reviews_by_cause(self) -> dict[tuple[str, str, Remedy], list[str]]:
        """By what waits and why. A broken check is one thing to mend, however large the class."""
        students = defaultdict(list)
        for student, what, reason, remedy in self.reviews:
            students[in_short(what), reason, remedy].append(student)
        return students

    @property
    def strangers(self) -> list[str]:
        """Those who have work and are not on the roster, if there is one."""
        others = [row.student for row in self.rows if row.status != "enrolled"]
        return others if len(others) < len(self.rows) else []

    def with_grade(self, grade: str) -> list[str]:
        return [row.student for row in self.rows if row.grade == grade]


def group_key(verdict: Verdict) -> str:
    """Equal for an exercise's wrong answers that share a mistake, or else behave alike."""
    shared = verdict.mistake or verdict.behaviour or verdict.message.partition("\n")[0]
    return hashlib.sha256(ascii((bool(verdict.mistake), shared)).encode()).hexdigest()[:12]


def row_of(standing: Standing) -> Row:
    student, notes = standing.student, "; ".join(standing.notes)
    shown = (student.id, student.name, standing.grade, notes)
    return Row(*shown, student.status, student.key, standing.score)


def overview(assignment: Assignment, standings: Iterable[Standing]) -> Overview:
    summary = Overview(assignment)
    for standing in standings:
        summary.rows.append(row_of(standing))
        student, grade = standing.student, summary.rows[-1].grade
        if grade == "pending":
            summary.reviews += _reviews(standing)
        elif grade not in ("missing", "excused"):
            summary.scores.append(summary.rows[-1].score)
        if standing.attempt is None:
            continue
        arrival = standing.attempt.arrival
        is_vouched_for = arrival.serial and not arrival.marked_late
        if not (standing.timing.handed_in or is_vouched_for or standing.days_late is None):
            summary.untimed.append(student.id)
        for line in standing.lines:
            verdict, status = line.verdict, line.status
            if status != "review" or grade == "pending":  # else a manual total has settled it
                summary.statuses[line.id][status] += 1
            if status in ("passed", "todo") or verdict.status in ("passed", "todo", "review"):
                continue
            groups = summary.mistakes if verdict.mistake else summary.unexplained
            key = line.id, group_key(verdict)
            group = groups.setdefault(key, Group(verdict, standing.attempt.upload))
            group.count += 1
            group.students += [student.id] * (group.count <= _NAMED)
    return summary


def _reviews(standing: Standing) -> list[Review]:
    alike = defaultdict(list)
    for hold in standing.holds:
        alike[hold.cause, hold.remedy].append(hold.subject)
    return [Review(standing.student.id, subjects, *why) for why, subjects in alike.items()]
