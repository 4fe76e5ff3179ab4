"""Takes in a roster's teams, without regrouping the work that has been handed in."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import count_days_late
from grader.classroom.teams import ROSTER, Teams, store_teams, stored_teams
from grader.errors import InputError


@dataclass
class Regrouping:
    """What a roster did to the teams."""

    sizes: dict[str, int] = field(default_factory=dict)
    """Of its teams, by name."""
    kept: dict[str, list[str]] = field(default_factory=dict)
    """By assignment, the students whose team there is not the roster's."""
    corrected: list[str] = field(default_factory=list)
    """Those who have changed teams on the assignment that was to be corrected."""


def regroup(
    classroom: Classroom, wanted: Mapping[int, str], correcting: str | None = None
) -> Regrouping:
    """`wanted` has a team, or "", by record. `correcting` is an assignment that takes them too."""
    book = classroom.book
    students = {record: book.student(record) for record in wanted}
    before = stored_teams(book, ROSTER)
    new = {x: name for x, name in wanted.items() if name != before.get(students[x].key, "")}
    spelt: dict[str, str] = {}
    done = Regrouping(Counter(spelt.setdefault(x.casefold(), x) for x in wanted.values() if x))
    assignments = classroom.assignments() if new or correcting else {}
    for name, assignment in assignments.items():
        if isinstance(assignment, Assignment) and not assignment.teams:
            continue
        # The first teams that a class gets are those of the work that has waited for them.
        if not (teams := Teams(book, name)).names:
            continue
        now = {record: teams.names.get(student.key, "") for record, student in students.items()}
        moving = [x for x in wanted if wanted[x].casefold() != now[x].casefold()]
        if name == correcting:
            store_teams(book, name, {record: wanted[record] for record in moving})
            done.corrected = sorted(students[record].id for record in moving)
            continue
        busy, own = _with_work(book, name, teams), stored_teams(book, name)
        is_over = bool(busy) and _is_past_due(assignment)
        kept = [
            x
            for x in moving
            if x in new
            if is_over or students[x].key in own or busy & {students[x].key, wanted[x].casefold()}
        ]
        store_teams(book, name, {record: now[record] for record in kept})
        if staying := sorted(students[x].id for x in kept if students[x].enrolled):
            done.kept[name] = staying
    store_teams(book, ROSTER, new)
    return done


def _with_work(book: Gradebook, assignment: str, teams: Teams) -> set[int | str]:
    """The keys of the students who have work or marks, and the names of their teams."""
    query = (
        "SELECT owner FROM students WHERE key IN (SELECT student FROM attempts WHERE assignment = ?"
        " UNION SELECT student FROM adjustments WHERE assignment = ? AND kind = 'score')"
    )
    found: set[int | str] = set()
    for (student,) in book.db.execute(query, (assignment, assignment)).fetchall():
        if student not in found and (team := teams.of(student)):
            found |= {team.name.casefold(), *(member.key for member in team.members)}
        found.add(student)
    return found


def _is_past_due(assignment: Assignment | InputError) -> bool:
    """Whether the deadline has passed. An unreadable assignment counts as past."""
    if isinstance(assignment, InputError):
        return True
    return count_days_late(assignment, datetime.now(UTC), assignment.due) > 0
