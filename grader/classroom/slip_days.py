"""Each student's slip days, which late work spends in the order of the deadlines.

What an assignment needs follows from times alone, and never from a verdict. Where a time is not
known, a number of days is a range, and only a grade that differs within it has to wait.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from grader.classroom.assignments import Assignment
from grader.classroom.facts import FactReader, Facts
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Student
from grader.classroom.times import in_utc
from grader.errors import InputError

ANY_NUMBER = 10**6
"""The upper end of a range of days that has no limit."""


@dataclass(frozen=True)
class Days:
    """A range of days. Its ends are equal if the number is known."""

    least: int = 0
    most: int = 0
    doubt: str = ""
    """Why the ends differ. It may quote the class's files, so it is for the staff."""

    @property
    def known(self) -> int | None:
        return self.least if self.least == self.most else None

    @property
    def is_bounded(self) -> bool:
        return self.most < ANY_NUMBER // 2  # some days may have been taken from it

    def __str__(self) -> str:
        if self.known is not None:
            return str(self.known)
        return f"{self.least} to {self.most}" if self.is_bounded else "unknown"

    def less(self, needed: "Days") -> "Days":
        least, most = max(self.least - needed.most, 0), max(self.most - needed.least, 0)
        return Days(least, most, (self.doubt or needed.doubt) if least != most else "")

    def capped(self, other: "Days") -> "Days":
        return Days(min(self.least, other.least), min(self.most, other.most))


@dataclass(frozen=True)
class SlipDayUse:
    """A student's slip days on one assignment."""

    spent: Days = Days()
    available: Days = Days()
    """What earlier assignments have left. It is looked up only for late work."""


class Ledger:
    """A class's slip days. It caches, so the class must not change meanwhile."""

    def __init__(self, book: Gradebook, needed_by: Callable[[Assignment, Facts], Days]) -> None:
        self._classroom, self._needed_by = Classroom(book.path.parent, book), needed_by
        self.extra = extra_slip_days(book)
        try:
            days = self._classroom.policy().slip_days
            self._for_all = Days(days, days)
        except InputError as error:
            self._for_all = Days(0, ANY_NUMBER, str(error))
        self._needs: dict[tuple[str, int], Days] = {}
        self._left: dict[int, list[Days]] = {}
        """By student: the days that they were given, and those after each assignment in turn."""
        self._readers: dict[str, FactReader] = {}

    @property
    def is_in_use(self) -> bool:
        return bool(self._for_all.most or self.extra)

    def given(self, student: Student) -> Days:
        extra, days = self.extra.get(student.key, 0), self._for_all
        return Days(days.least + extra, days.most + extra, days.doubt)

    def to_show(self, student: Student) -> Days | None:
        """What they have left. None for one who was given none."""
        return self.left(student) if self.given(student).most else None

    def left(self, student: Student, before: Assignment | None = None) -> Days:
        """The days left before that assignment, or with none after all the work so far."""
        count = self._count_before(before) if before else len(self._begun)
        days = self._left.setdefault(student.key, [self.given(student)])
        while len(days) <= count and days[-1].most:
            days.append(days[-1].less(self._needed(*self._begun[len(days) - 1], student)))
        return days[min(count, len(days) - 1)]

    def spend(self, assignment: Assignment, student: Student, needed: Days) -> SlipDayUse:
        if not needed.most:
            return SlipDayUse()
        available = self.left(student, assignment)
        return SlipDayUse(needed.capped(available), available)

    def note(self, assignment: Assignment, student: Student, needed: Days) -> None:
        """Cache the days that the caller has worked out."""
        self._needs[assignment.name, student.key] = needed

    @functools.cached_property
    def _begun(self) -> list[tuple[str, Assignment | InputError]]:
        """In their turns."""
        every = sorted(self._classroom.assignments().items(), key=lambda pair: _turn(pair[1]))
        return [(name, item) for name, item in every if self._classroom.book.is_active(name)]

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, (name, _) in enumerate(self._begun)}

    def _count_before(self, assignment: Assignment) -> int:
        if assignment.name in self._places:
            return self._places[assignment.name]
        return sum(_turn(item) < _turn(assignment) for _, item in self._begun)

    def _needed(self, name: str, assignment: Assignment | InputError, student: Student) -> Days:
        if (name, student.key) not in self._needs:
            if name not in self._readers:
                has_teams = isinstance(assignment, InputError) or assignment.teams
                self._readers[name] = FactReader(self._classroom.book, name, has_teams=has_teams)
            facts = self._readers[name].of(student)
            if isinstance(assignment, Assignment):
                needed = self._needed_by(assignment, facts)
            elif facts.attempts and ("excused", "") not in facts.decisions:
                needed = Days(0, ANY_NUMBER, str(assignment))
            else:
                needed = Days()
            self._needs[name, student.key] = needed
        return self._needs[name, student.key]


def _turn(assignment: Assignment | InputError) -> tuple[datetime, str]:
    """A sort key by deadline.

    An unreadable assignment comes first, and one with no deadline last.
    """
    if isinstance(assignment, InputError):
        return datetime.min.replace(tzinfo=UTC), ""
    due = in_utc(assignment.due, None) if assignment.due else datetime.max.replace(tzinfo=UTC)
    return due, assignment.name


def extra_slip_days(book: Gradebook) -> dict[int, int]:
    """By student, beyond what all have."""
    query = "SELECT owner, max(days) FROM extra_slip_days JOIN students USING (key) GROUP BY owner"
    return dict(book.db.execute(query))


def give_extra_slip_days(book: Gradebook, student: Student, days: int) -> None:
    """In place of any that they were given before."""
    if days == extra_slip_days(book).get(student.key, 0):
        return
    query = "SELECT key FROM extra_slip_days JOIN students USING (key) WHERE owner = ?"
    for (record,) in book.db.execute(query, (student.key,)).fetchall():
        book.write("extra_slip_days", record)
    if days:
        book.write("extra_slip_days", student.key, days)
