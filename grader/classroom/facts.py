"""All that a gradebook holds on one student and one assignment, with their team's share of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, AdjustmentKind, Attempt, Student
from grader.classroom.teams import Team, Teams
from grader.classroom.times import in_utc, parse_time

Decisions = dict[tuple[AdjustmentKind, str], Any]
"""The adjustments in force, by kind and exercise. Scores and times go by attempt instead."""


@dataclass(frozen=True)
class Facts:
    student: Student
    attempts: Sequence[Attempt]
    history: Sequence[Adjustment]
    team: Team | None = None
    authors: Mapping[int, Student] = field(default_factory=dict)
    """In a team, who handed in each attempt."""
    from_teammates: Decisions = field(default_factory=dict)

    @property
    def decisions(self) -> Decisions:
        return self.from_teammates | _in_force(self.history)

    def up_to(self, attempt: int | None) -> "Facts":
        """As if no attempt had come after that one."""
        if attempt is None:
            return self
        return replace(
            self,
            attempts=[item for item in self.attempts if item.id <= attempt],
            history=[item for item in self.history if (item.attempt or 0) <= attempt],
        )


def is_shared(kind: AdjustmentKind, exercise: str) -> bool:
    """Whether an adjustment is about the work, and so holds for a whole team."""
    return bool(exercise) or kind in ("attempt", "handed_in")


class FactReader:
    """Reads facts on one assignment. It caches, so the class must not change meanwhile."""

    def __init__(self, book: Gradebook, assignment: str, *, has_teams: bool) -> None:
        self._book, self._name = book, assignment
        self._teams = Teams(book, assignment) if has_teams else None

    @staticmethod
    def on(book: Gradebook, assignment: Assignment) -> "FactReader":
        return FactReader(book, assignment.name, has_teams=assignment.teams)

    def of(self, student: Student) -> Facts:
        if team := self._teams and self._teams.of(student.key):
            return self._of_team(team)[student.key]
        return self._own(student)

    def of_all(self) -> Iterator[Facts]:
        """The facts of all who are on the roster, have work or were adjusted, in the
        order of ids.
        """
        histories, ahead = defaultdict(list), dict[int, Facts]()
        for adjustment in self._book.adjustments(self._name):
            histories[adjustment.student].append(adjustment)
        for student, attempts in self._book.attempts_by_student(self._name):
            if self._teams and self._teams.is_folder(student.key):
                continue
            if student.key not in ahead and (team := self._teams and self._teams.of(student.key)):
                ahead |= self._of_team(team)
            facts = ahead.pop(student.key, None)
            facts = facts or Facts(student, attempts, histories.get(student.key, []))
            if facts.attempts or facts.history or student.enrolled:
                yield facts

    def _own(self, student: Student) -> Facts:
        where = self._name, student.key
        return Facts(student, self._book.attempts(*where), self._book.adjustments(*where))

    def _of_team(self, team: Team) -> dict[int, Facts]:
        parts = [self._own(student) for student in (*team.members, *team.folders)]
        attempts = sorted((x for part in parts for x in part.attempts), key=lambda x: x.id)
        authors = {x.id: part.student for part in parts for x in part.attempts}
        shared = {x.key: x for part in parts for x in part.history if is_shared(x.kind, x.exercise)}
        common = _from_teammates([part.decisions for part in parts])

        def merged(part: Facts) -> Facts:
            history = shared | {item.key: item for item in part.history}
            in_order = [history[key] for key in sorted(history)]
            return Facts(part.student, attempts, in_order, team, authors, common)

        return {part.student.key: merged(part) for part in parts}


def _in_force(history: Sequence[Adjustment]) -> Decisions:
    newest = {
        (x.kind, x.exercise): x.value for x in history if x.kind not in ("score", "handed_in")
    }
    return {key: value for key, value in newest.items() if value is not None}


def _from_teammates(members: Sequence[Decisions]) -> Decisions:
    """The decisions that a team shares: its longest extension, and work that Moodle awaits."""
    found: Decisions = {}
    if extensions := [own["extension", ""] for own in members if ("extension", "") in own]:
        found["team_extension", ""] = max(extensions, key=lambda x: in_utc(parse_time(x), None))
    if statuses := [own["moodle_status", ""] for own in members if ("moodle_status", "") in own]:
        found["moodle_status", ""] = statuses[0]
    return found
