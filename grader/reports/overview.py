"""Sums up a class's standings on one assignment, keeping little in memory for each student."""

import functools
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from grader.classroom.assignments import Assignment
from grader.classroom.records import EnrolmentStatus
from grader.classroom.standings import Line, Remedy, Standing, in_short
from grader.classroom.times import in_utc
from grader.results import Verdict
from grader.text import shorten, without_spaces

GroupKind = Literal["mistake", "unexplained", "rubric", "manual", "untouched"]


class StudentRow(NamedTuple):
    student: str
    name: str
    grade: str
    notes: str
    status: EnrolmentStatus
    key: int
    score: float = 0.0
    is_overdue: bool = False
    """Whether nothing was handed in, and the time for it is up."""
    slip_days: int = 0
    """The slip days that the work is sure to have used."""

    @property
    def stands(self) -> bool:
        return self.grade not in ("pending", "missing", "excused")


class Review(NamedTuple):
    student: str
    subjects: list[str]
    cause: str
    remedy: Remedy


@dataclass(slots=True, eq=False)
class Group:
    """Students who lost points on an exercise for the same reason."""

    exercise: str
    key: str
    kind: GroupKind
    title: str
    example: Verdict
    upload: str
    """The digest of the work that the example is from."""
    rows: list[int] = field(default_factory=list)
    """Their places in `Overview.rows`."""

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def is_named(self) -> bool:
        """Whether its title means the same on another exercise."""
        return self.kind in ("mistake", "rubric")


class Tally(NamedTuple):
    """How those who handed in work did on one exercise."""

    exercise: str
    passed: int
    wrong: int
    untouched: int
    pending: int
    is_bonus: bool

    @property
    def judged(self) -> int:
        return self.passed + self.wrong + self.untouched

    @property
    def cost(self) -> int:
        """How many students lost points. Leaving out a bonus exercise does not count."""
        return self.wrong if self.is_bonus else self.wrong + self.untouched


@dataclass
class Overview:
    assignment: Assignment
    rows: list[StudentRow] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    """The scores of the grades that are not pending, missing or excused."""
    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    groups: dict[tuple[str, str], Group] = field(default_factory=dict)
    """By exercise and key."""
    groups_by_row: list[tuple[Group, ...]] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)
    """The students whose work may be late, as it has no time and the LMS does not say."""
    has_teams: bool = False
    """Whether anybody is in a team."""

    def reviews_by_cause(self) -> dict[tuple[str, str, Remedy], list[str]]:
        """The students, by what waits and why, so that a broken check is listed once."""
        students = defaultdict(list)
        for student, what, reason, remedy in self.reviews:
            students[in_short(what), reason, remedy].append(student)
        return students

    def tallies(self) -> Iterator[Tally]:
        for name in self.assignment.points:
            counts, is_bonus = self.statuses[name], name in self.assignment.bonus
            wrong = counts["failed"] + counts["error"] + counts["timeout"]
            yield Tally(name, counts["passed"], wrong, counts["todo"], counts["review"], is_bonus)

    @property
    def strangers(self) -> list[str]:
        """Those who have work and are not on the roster, if there is one."""
        others = [row.student for row in self.rows if row.status != "enrolled"]
        return others if len(others) < len(self.rows) else []

    def with_grade(self, grade: str) -> list[str]:
        return [row.student for row in self.rows if row.grade == grade]


def group_key(verdict: Verdict) -> str:
    """A key that is equal for wrong answers which share a mistake, or else behave alike."""
    shared = (
        verdict.mistake or verdict.behaviour or without_spaces(verdict.message.partition("\n")[0])
    )
    return _digest(bool(verdict.mistake), shared)


@functools.lru_cache(maxsize=4096)
def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def overview(assignment: Assignment, standings: Iterable[Standing]) -> Overview:
    summary = Overview(assignment)
    for standing in standings:
        summary.rows.append(row := _row_of(standing))
        summary.has_teams |= bool(standing.team)
        summary.groups_by_row.append(tuple(_join_groups(summary, standing)))
        if row.grade == "pending":
            summary.reviews += _reviews(standing)
        elif row.stands:
            summary.scores.append(row.score)
        if standing.attempt is None:
            continue
        arrival = standing.attempt.arrival
        is_vouched_for = arrival.serial and not arrival.marked_late
        if not (standing.timing.handed_in or is_vouched_for or standing.days_late is None):
            summary.untimed.append(row.student)
    return summary


def _row_of(standing: Standing) -> StudentRow:
    student, grade, due = standing.student, standing.grade, standing.timing.due
    is_owed = grade == "missing" and student.status != "dropped"
    is_overdue = is_owed and (due is None or in_utc(due, None) < datetime.now(UTC))
    shown = (student.id, student.name, grade, "; ".join(standing.notes))
    slip_days = standing.slip.spent.least if standing.slip else 0
    return StudentRow(*shown, student.status, student.key, standing.score, is_overdue, slip_days)


def _join_groups(summary: Overview, standing: Standing) -> Iterator[Group]:
    """Count the last row's answers, and yield the groups that they are in."""
    if standing.attempt is None:
        return
    index, statuses = len(summary.rows) - 1, summary.statuses
    for line in standing.lines:
        status = line.status
        # Unless the grade is pending, a manual total has settled what waited.
        if status != "review" or summary.rows[index].grade == "pending":
            statuses[line.id][status] += 1
        if status == "passed" or (status == "todo" and line.id in summary.assignment.bonus):
            continue
        for key, kind, title in _causes(line):
            if (group := summary.groups.get((line.id, key))) is None:
                group = Group(line.id, key, kind, title, line.verdict, standing.attempt.upload)
                summary.groups[line.id, key] = group
            group.rows.append(index)
            yield group


def _causes(line: Line) -> Iterator[tuple[str, GroupKind, str]]:
    """Why the answer lost points: the key, kind and title of each of its groups."""
    if line.status == "review":
        return
    verdict = line.verdict
    deductions = [item for item in line.marked.items if item.share < 0] if line.marked else []
    if verdict.status == "todo":
        yield "untouched", "untouched", "Untouched"
    elif verdict.status in ("passed", "review"):
        if not deductions:
            yield "manual", "manual", "Marked down by hand"
    elif verdict.mistake:
        yield group_key(verdict), "mistake", verdict.mistake.replace("_", " ").capitalize()
    else:
        yield group_key(verdict), "unexplained", verdict.message.partition("\n")[0]
    for item in deductions:
        yield f"item{item.key}", "rubric", shorten(item.text.partition("\n")[0], 120)


def _reviews(standing: Standing) -> list[Review]:
    alike = defaultdict(list)
    for hold in standing.holds:
        alike[hold.cause, hold.remedy].append(hold.subject)
    return [Review(standing.student.id, subjects, *why) for why, subjects in alike.items()]
