"""Each student's grade, derived from the verdicts, the adjustments and today's assignment file."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from grader.classroom.assignments import Assignment
from grader.classroom.facts import Decisions, FactReader, Facts
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import Timing, late_penalty, latest, timing_of
from grader.classroom.manual_scores import ManualScore, manual_score
from grader.classroom.records import Adjustment, Attempt, Student
from grader.classroom.slip_days import ANY_NUMBER, Days, Ledger, SlipDayUse
from grader.classroom.team_work import TeamConflict, team_conflict_of
from grader.results import Mark, Status, Verdict
from grader.text import counted, listed

_MISSING = Verdict("todo", "Nothing was handed in.")
_UNJUDGED = Verdict("review", "This has not been graded yet.")

Remedy = Literal["score", "rescore", "attempt", "time", "worksheet", "download", "slip_days"]


class Hold(NamedTuple):
    """Why a grade waits, and the kind of action that settles it."""

    subject: str
    cause: str
    remedy: Remedy


@dataclass(slots=True)
class Line:
    """One exercise of a standing."""

    id: str
    max_score: float
    verdict: Verdict
    marked: ManualScore | None
    comment: str
    is_bonus: bool = False

    @property
    def manual(self) -> float | None:
        return _points(self.marked, self.max_score)

    @property
    def score(self) -> float:
        return self.max_score * self.verdict.credit if self.marked is None else self.manual or 0.0

    @property
    def status(self) -> Status:
        if self.marked is None:
            return self.verdict.status
        if self.marked.doubt:
            return "review"
        return "passed" if self.marked.share >= 1 else "failed"

    def to_json(self) -> dict[str, Any]:
        fields = Mark(self.id, self.max_score, self.verdict, self.is_bonus).to_json()
        if self.marked:
            fields.update(automatic_score=fields["score"], score=self.score, status=self.status)
            fields["message"] = self.marked.doubt or fields["message"]
        return fields | {"comment": self.comment} if self.comment else fields


@dataclass(frozen=True)
class Standing:
    """One student's grade on one assignment, with all that it is derived from."""

    student: Student
    assignment: Assignment
    attempts: Sequence[Attempt]
    attempt: Attempt | None
    """The one that counts."""
    history: Sequence[Adjustment]
    decisions: Decisions
    lines: Sequence[Line]
    marked: ManualScore | None
    """A manual total, if there is one."""
    timing: Timing
    teammates: Sequence[Student] = ()
    """The others who share its attempts, and the marks on their exercises."""
    team: str = ""
    authors: Mapping[int, Student] = field(default_factory=dict)
    """In a team, who handed in each attempt."""
    is_folder: bool = False
    """Whether `student` is no person, but the name under which a team's work came."""
    team_conflict: TeamConflict = field(default_factory=TeamConflict)
    slip: SlipDayUse | None = None
    """None in a class with no slip days."""

    @property
    def keys(self) -> list[int]:
        """The student's, and then their teammates'."""
        return [self.student.key, *(member.key for member in self.teammates)]

    def is_own(self, attempt: Attempt) -> bool:
        return self.authors.get(attempt.id, self.student).key == self.student.key

    @property
    def is_chosen(self) -> bool:
        """Whether the instructor has said which attempt counts."""
        return bool(self.attempt and self.attempt.id == self.decisions.get(("attempt", "")))

    @property
    def takes_the_best(self) -> bool:
        """Whether hidden verdicts decide which attempt counts."""
        return self.assignment.attempt == "best" and len(self.attempts) > 1 and not self.is_chosen

    @property
    def days_late(self) -> int | None:
        return self.timing.days_late

    def timing_of(self, attempt: Attempt) -> Timing:
        return timing_of(self.assignment, attempt, self.decisions, set_time(self.history, attempt))

    @property
    def excused(self) -> bool:
        return bool(self.decisions.get(("excused", "")))

    @property
    def comment(self) -> str:
        return self.decisions.get(("comment", ""), "")

    @property
    def manual(self) -> float | None:
        """A total that the instructor set. It is final: no penalty is taken from it."""
        return _points(self.marked, self.assignment.full_marks) if self.marked else None

    @property
    def missing(self) -> bool:
        is_marked = self.marked or any(line.marked for line in self.lines)
        return not (self.attempt or is_marked or ("moodle_status", "") in self.decisions)

    @property
    def marked_late(self) -> bool:
        return self.days_late is None and bool(self.attempt and self.attempt.arrival.marked_late)

    @property
    def penalty(self) -> float:
        """The late penalty. While the slip days are unknown, the least that it can be."""
        return self._penalty(self.slip.available.most if self.slip else 0)

    def _penalty(self, slip_days: int) -> float:
        if not self.days_late or self.manual is not None:
            return 0.0
        days = max(self.days_late - slip_days, 0)
        return late_penalty(self.assignment, days, sum(line.score for line in self.lines))

    @property
    def score(self) -> float:
        if self.manual is not None:
            return self.manual
        return round(max(sum([line.score for line in self.lines]) - self.penalty, 0.0), 6)

    @functools.cached_property
    def holds(self) -> list[Hold]:
        """What a person has to settle before the grade stands."""
        if self.excused or self.manual is not None:
            return []
        if self.marked:
            return [Hold("the total", self.marked.doubt, "rescore")]
        holds = [
            Hold(line.id, line.marked.doubt, "rescore")
            if line.marked
            else Hold(line.id, line.verdict.detail or line.verdict.message, "score")
            for line in self.lines
            if line.status == "review"
        ]
        if self.days_late is None and self.assignment.late_percent_per_day:
            holds.append(Hold("the time of hand-in", self.timing.doubt, self.timing.remedy))
        if self.slip and self._penalty(self.slip.available.least) != self.penalty:
            holds.append(Hold("the slip days", self.slip.available.doubt, "slip_days"))
        return holds + list(self._holds_on_attempt())

    def _holds_on_attempt(self) -> Iterator[Hold]:
        is_marked = all(line.marked for line in self.lines)
        if self.attempt is None:
            status = self.decisions.get(("moodle_status", ""))
            if status and not is_marked:
                cause = f'Moodle says "{status}", and no download has brought that work.'
                yield Hold("the work", cause, "download")
        elif not self.is_chosen:
            arrival = self.attempt.arrival
            newest = {self.authors.get(item.id): item for item in self.attempts}.values()
            if any(item.arrival.is_superseded for item in newest) and not is_marked:
                cause = "Moodle's worksheet tells of later work, and no download has brought that."
                yield Hold("the work", cause, "download")
            if arrival.unsubmitted:
                yield Hold("the attempt", f'Moodle says "{arrival.unsubmitted}".', "attempt")
            unmarked = [line.id for line in self.lines if line.manual is None]
            if differing := [name for name in unmarked if name in self.team_conflict.differs]:
                cause = (
                    f"Members of the team have handed in different answers to {listed(differing)}, "
                    "and nothing tells which came last."
                )
                yield Hold("the attempt", cause, "attempt")
            lacking = [x for x in unmarked if x in arrival.lacks or x in self.team_conflict.lacks]
            if lacking and self.assignment.attempt == "latest":
                cause = f"The latest attempt lacks {listed(lacking)}, which an earlier one answers."
                yield Hold("the attempt", cause, "attempt")

    @property
    def waiting(self) -> list[str]:
        return [hold.subject for hold in self.holds]

    @property
    def grade(self) -> str:
        """What a table shows: the score, or the word for why there is none."""
        if self.excused:
            return "excused"
        if self.missing:
            return "missing"
        return "pending" if self.waiting else show_score(self.score)

    @property
    def notes(self) -> list[str]:
        notes = []
        if waiting := self.waiting:
            notes.append(f"{show_score(self.score)} so far, review {in_short(waiting)}")
        if self.marked_late:
            notes.append("marked late by the LMS")
        elif self.days_late:
            cost = f", less {show_score(self.penalty)}" if self.penalty else ""
            notes.append(f"{counted(self.days_late, 'day')} late{cost}")
        if self.slip and self.slip.spent.known:
            notes.append(f"{counted(self.slip.spent.known, 'slip day')} used")
        if self.team:
            notes.append(f"team: {self.team}")
        if self.manual is not None or any(line.manual is not None for line in self.lines):
            notes.append("manual score")
        if self.attempt and (status := self.decisions.get(("moodle_status", ""))):
            notes.append(f'Moodle says "{status}"')
        return notes

    def part(self, narrowed: Assignment) -> "Standing":
        """The standing on some of the exercises. A manual total does not apply to that."""
        return replace(
            self,
            assignment=narrowed,
            lines=[line for line in self.lines if line.id in narrowed.points],
            marked=None,
            history=[item for item in self.history if item.exercise in narrowed.points],
        )

    def to_json(self) -> dict[str, Any]:
        fields = {
            "student": self.student.id,
            "name": self.student.name,
            "score": self.score,
            "max_score": self.assignment.max_score,
            "pending": len(self.waiting),
            "missing": self.missing,
            "excused": self.excused,
            "attempts": len(self.attempts),
            "late": bool(self.days_late) or self.marked_late,
            "days_late": self.days_late,
            "late_penalty": self.penalty,
            "comment": self.comment,
        }
        if self.slip:
            fields["slip_days_used"] = self.slip.spent.known
        if self.assignment.teams:
            fields["team"] = self.team
        return fields | {"results": [line.to_json() for line in self.lines]}


def standings(
    book: Gradebook, assignment: Assignment, up_to: int | None = None, ledger: Ledger | None = None
) -> Iterator[Standing]:
    """The standings of all who are on the roster, handed in work or were adjusted.

    With `up_to`, attempts after the one with that id are ignored. To go through several
    assignments, pass the same `ledger` to each.
    """
    ledger = ledger or ledger_of(book)
    for facts in FactReader.on(book, assignment).of_all():
        yield _standing(book, assignment, facts, up_to, ledger)


def standing_of(
    book: Gradebook,
    assignment: Assignment,
    student: int,
    up_to: int | None = None,
    ledger: Ledger | None = None,
) -> Standing:
    facts = FactReader.on(book, assignment).of(book.student(student))
    return _standing(book, assignment, facts, up_to, ledger or ledger_of(book))


def ledger_of(book: Gradebook) -> Ledger:
    return Ledger(book, lambda assignment, facts: _days_needed(_by_time(book, assignment, facts)))


def in_short(waiting: Sequence[str]) -> str:
    return listed(waiting) if len(waiting) < 4 else counted(len(waiting), "exercise")


def show_score(score: float) -> str:
    return f"{score:.4f}".rstrip("0").rstrip(".")


def show_points(assignment: Assignment) -> str:
    """Such as `10 points, and 2 as a bonus`."""
    bonus = assignment.max_with_bonus - assignment.max_score
    more = f", and {show_score(bonus)} as a bonus" if bonus else ""
    return counted(round(assignment.max_score, 4), "point") + more


def _points(marked: ManualScore | None, most: float) -> float | None:
    return round(marked.share * most, 9) if marked and not marked.doubt else None


def _standing(
    book: Gradebook, assignment: Assignment, facts: Facts, up_to: int | None, ledger: Ledger
) -> Standing:
    standing = _by_time(book, assignment, facts := facts.up_to(up_to))
    if ledger.is_in_use:
        needed = _days_needed(standing)
        standing = replace(standing, slip=ledger.spend(assignment, facts.student, needed))
        if up_to is None:
            ledger.note(assignment, facts.student, needed)
    if not standing.takes_the_best:
        return standing
    others = (
        standing if item is standing.attempt else _counting(book, assignment, facts, item)
        for item in reversed(facts.attempts)
    )
    return _best([replace(item, slip=standing.slip) for item in others])


def _by_time(book: Gradebook, assignment: Assignment, facts: Facts) -> Standing:
    """The standing with the chosen attempt, or else the latest. No verdict affects the choice."""
    chosen = facts.decisions.get(("attempt", ""))
    if attempt := next((item for item in facts.attempts if item.id == chosen), None):
        return _counting(book, assignment, facts, attempt)
    standing = _counting(book, assignment, facts, attempt := latest(facts.attempts, assignment))
    if attempt and facts.team and assignment.attempt == "latest":
        return replace(standing, team_conflict=team_conflict_of(book, assignment, facts, attempt))
    return standing


def _counting(
    book: Gradebook, assignment: Assignment, facts: Facts, attempt: Attempt | None
) -> Standing:
    decisions, history, team = facts.decisions, facts.history, facts.team
    scores: dict[str, list[Adjustment]] = {}
    for item in (item for item in history if item.kind == "score"):
        scores[item.exercise] = [*scores.get(item.exercise, []), item] if item.value else []
    marked = {
        name: manual_score(book, assignment, name, given, facts.attempts, attempt)
        for name, given in scores.items()
        if not name or name in assignment.points
    }

    def line(name: str, points: float) -> Line:
        comment, is_bonus = decisions.get(("comment", name), ""), name in assignment.bonus
        return Line(name, points, _verdict(attempt, name), marked.get(name), comment, is_bonus)

    return Standing(
        facts.student,
        assignment,
        facts.attempts,
        attempt,
        history,
        decisions,
        [line(*item) for item in assignment.points.items()],
        marked.get(""),
        timing_of(assignment, attempt, decisions, set_time(history, attempt) if attempt else None),
        [member for member in team.members if member.key != facts.student.key] if team else (),
        team.name if team else "",
        facts.authors,
        bool(team and facts.student in team.folders),
    )


def _days_needed(standing: Standing) -> Days:
    """The slip days that would leave it with no penalty, whichever attempt proves the best."""
    assignment = standing.assignment
    if standing.excused or not (assignment.late_percent_per_day and standing.timing.due):
        return Days()
    remedies = {hold.remedy for hold in standing.holds}
    days = [standing.days_late]
    if standing.takes_the_best or "attempt" in remedies:
        days = [standing.timing_of(item).days_late for item in standing.attempts]
    known = [count or 0 for count in days]
    least = min(known) if "attempt" in remedies else max(known)
    most = ANY_NUMBER if None in days or "download" in remedies else max(known)
    return Days(least, most, f"It is not settled how late {assignment.name} was.")


def set_time(history: Sequence[Adjustment], attempt: Attempt) -> str | None:
    """When the instructor says that the attempt was handed in."""
    own = (
        x for x in reversed(history) if x.kind == "handed_in" and x.attempt in (attempt.id, None)
    )
    return next((item.value for item in own), None)


def _best(candidates: list[Standing]) -> Standing:
    """The best standing. An attempt that waits for review wins if it could yet be the best."""

    def at_most(item: Standing) -> tuple[float, bool]:
        open_points = sum(line.max_score for line in item.lines if line.status == "review")
        if item.marked:  # a total is final, or else it has to be looked at again
            open_points = item.assignment.max_with_bonus if item.marked.doubt else 0
        return item.score + open_points, not item.waiting

    return max(candidates, key=at_most)


def _verdict(attempt: Attempt | None, exercise: str) -> Verdict:
    if attempt is None:
        return _MISSING
    return attempt.judged[exercise].verdict if exercise in attempt.judged else _UNJUDGED
