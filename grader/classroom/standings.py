"""Each student's grade, derived from the verdicts, the adjustments and today's assignment file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import Timing, late_penalty, timing_of
from grader.classroom.manual_scores import ManualScore, manual_score
from grader.classroom.records import Adjustment, Attempt, Kind, Student
from grader.classroom.times import in_utc
from grader.results import Mark, Status, Verdict
from grader.text import counted, listed

_MISSING = Verdict("todo", "Nothing was handed in.")
_UNJUDGED = Verdict("review", "This has not been graded yet.")

Decisions = dict[tuple[Kind, str], Any]
"""The adjustments in force, by kind and exercise. Scores and times go by attempt instead."""
Remedy = Literal["score", "rescore", "attempt", "time", "worksheet", "download"]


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
        fields = Mark(self.id, self.max_score, self.verdict).to_json()
        if self.marked:
            fields.update(automatic_score=fields["score"], score=self.score, status=self.status)
            fields["message"] = self.marked.doubt or fields["message"]
        return fields | {"comment": self.comment} if self.comment else fields


@dataclass(frozen=True)
class Standing:
    """One student on one assignment."""

    student: Student
    assignment: Assignment
    attempts: Sequence[Attempt]
    attempt: Attempt | None
    """The one that counts."""
    history: Sequence[Adjustment]
    decisions: Decisions
    lines: Sequence[Line]
    marked: ManualScore | None
    """For the whole."""
    timing: Timing
    teammates: Sequence[Student] = ()
    """The others who share its attempts, and the marks on their exercises."""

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
        return _points(self.marked, self.assignment.max_score)

    @property
    def missing(self) -> bool:
        is_marked = self.marked or any(line.marked for line in self.lines)
        return not (self.attempt or is_marked or ("moodle_status", "") in self.decisions)

    @property
    def marked_late(self) -> bool:
        return self.days_late is None and bool(self.attempt and self.attempt.arrival.marked_late)

    @property
    def penalty(self) -> float:
        if not self.days_late or self.manual is not None:
            return 0.0
        return late_penalty(self.assignment, self.days_late, sum(x.score for x in self.lines))

    @property
    def score(self) -> float:
        if self.manual is not None:
            return self.manual
        return round(max(sum([line.score for line in self.lines]) - self.penalty, 0.0), 6)

    @cached_property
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
        return holds + list(self._holds_on_attempt())

    def _holds_on_attempt(self) -> Iterator[Hold]:
        is_marked = all(line.marked for line in self.lines)
        if self.attempt is None:
            status = self.decisions.get(("moodle_status", ""))
            if status and not is_marked:
                cause = f'Moodle says "{status}", and no download has brought that work.'
                yield Hold("the work", cause, "download")
        elif self.decisions.get(("attempt", "")) != self.attempt.id:
            arrival = self.attempt.arrival
            if self.attempts[-1].arrival.is_superseded and not is_marked:
                cause = "Moodle's worksheet tells of later work, and no download has brought that."
                yield Hold("the work", cause, "download")
            if arrival.unsubmitted:
                yield Hold("the attempt", f'Moodle says "{arrival.unsubmitted}".', "attempt")
            lacking = [x.id for x in self.lines if x.id in arrival.lacks and x.manual is None]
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
        if self.manual is not None or any(line.manual is not None for line in self.lines):
            notes.append("manual score")
        if self.attempt and (status := self.decisions.get(("moodle_status", ""))):
            notes.append(f'Moodle says "{status}"')
        return notes

    def part(self, narrowed: Assignment) -> "Standing":
        """On some of the exercises, of which a manual total says nothing."""
        return replace(
            self,
            assignment=narrowed,
            lines=[line for line in self.lines if line.id in narrowed.points],
            marked=None,
            history=[item for item in self.history if item.exercise in narrowed.points],
        )

    def to_json(self) -> dict[str, Any]:
        return {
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
            "results": [line.to_json() for line in self.lines],
        }


def standings(
    book: Gradebook, assignment: Assignment, up_to: int | None = None
) -> Iterator[Standing]:
    """Of all who are on the roster, handed in work or were adjusted.

    With `up_to`, as if no attempt had come after the one with that id.
    """
    histories = defaultdict(list)
    for adjustment in book.adjustments(assignment.name):
        histories[adjustment.student].append(adjustment)
    for student, attempts in book.attempts_by_student(assignment.name):
        history = histories.get(student.key, [])
        if attempts or history or student.enrolled:
            yield _standing(book, student, assignment, attempts, history, up_to)


def standing_of(
    book: Gradebook, assignment: Assignment, student: int, up_to: int | None = None
) -> Standing:
    facts = book.attempts(assignment.name, student), book.adjustments(assignment.name, student)
    return _standing(book, book.student(student), assignment, *facts, up_to)


def in_short(waiting: Sequence[str]) -> str:
    return listed(waiting) if len(waiting) < 4 else counted(len(waiting), "exercise")


def show_score(score: float) -> str:
    return f"{score:.4f}".rstrip("0").rstrip(".")


def _points(marked: ManualScore | None, most: float) -> float | None:
    return round(marked.share * most, 9) if marked and not marked.doubt else None


def _standing(
    book: Gradebook,
    student: Student,
    assignment: Assignment,
    attempts: list[Attempt],
    history: list[Adjustment],
    up_to: int | None,
) -> Standing:
    if up_to is not None:
        attempts = [item for item in attempts if item.id <= up_to]
        history = [item for item in history if (item.attempt or 0) <= up_to]
    newest = {
        (x.kind, x.exercise): x.value for x in history if x.kind not in ("score", "handed_in")
    }
    decisions: Decisions = {key: value for key, value in newest.items() if value is not None}
    scores: dict[str, list[Adjustment]] = {}
    for item in (item for item in history if item.kind == "score"):
        scores[item.exercise] = [*scores.get(item.exercise, []), item] if item.value else []

    def counting(attempt: Attempt | None) -> Standing:
        marked = {
            name: manual_score(book, assignment, name, given, attempts, attempt)
            for name, given in scores.items()
            if not name or name in assignment.points
        }
        lines = [
            Line(x, points, _verdict(attempt, x), marked.get(x), decisions.get(("comment", x), ""))
            for x, points in assignment.points.items()
        ]
        handed_in = set_time(history, attempt) if attempt else None
        timing = timing_of(assignment, attempt, decisions, handed_in)
        return Standing(
            student,
            assignment,
            attempts,
            attempt,
            history,
            decisions,
            lines,
            marked.get(""),
            timing,
        )

    if chosen := [item for item in attempts if item.id == decisions.get(("attempt", ""))]:
        return counting(chosen[0])
    if assignment.attempt == "best" and attempts:
        return _best([counting(attempt) for attempt in reversed(attempts)])
    return counting(latest(attempts, assignment))


def set_time(history: Sequence[Adjustment], attempt: Attempt) -> str | None:
    """When the instructor says that the attempt was handed in."""
    own = (
        x for x in reversed(history) if x.kind == "handed_in" and x.attempt in (attempt.id, None)
    )
    return next((item.value for item in own), None)


def _best(candidates: list[Standing]) -> Standing:
    """An attempt that waits for review comes first, if it could yet turn out the best."""

    def at_most(item: Standing) -> tuple[float, bool]:
        open_points = sum(line.max_score for line in item.lines if line.status == "review")
        if item.marked:  # a total is final, or else it has to be looked at again
            open_points = item.assignment.max_score if item.marked.doubt else 0
        return item.score + open_points, not item.waiting

    return max(candidates, key=at_most)


def latest(attempts: Sequence[Attempt], assignment: Assignment) -> Attempt | None:
    """By the LMS's times or numbers where two have them, else by the order of arrival."""
    zone = assignment.due.tzinfo if assignment.due else None

    def is_older(attempt: Attempt, other: Attempt) -> bool:
        one, two = attempt.arrival, other.arrival
        if one.handed_in and two.handed_in:
            return in_utc(one.handed_in, zone) < in_utc(two.handed_in, zone)
        return one.serial is not None and two.serial is not None and one.serial < two.serial

    found = None
    for attempt in attempts:
        if found is None or not is_older(attempt, found):
            found = attempt
    return found


def _verdict(attempt: Attempt | None, exercise: str) -> Verdict:
    if attempt is None:
        return _MISSING
    return attempt.judged[exercise].verdict if exercise in attempt.judged else _UNJUDGED
