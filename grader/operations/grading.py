"""Takes in a download, a roster or both, and grades."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import choosing, intake
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom, open_class, open_if_there
from grader.classroom.history import changing
from grader.classroom.policy import POLICY_FILE, read_policy
from grader.classroom.standings import standings
from grader.lms.downloads import Download, open_download
from grader.lms.rosters import read_roster
from grader.operations.filing import Filing
from grader.operations.updating import Actor, active_assignments, conclude, judge, judge_only
from grader.reports.outcome import Outcome
from grader.text import one_line, some


@dataclass(frozen=True)
class GradeRequest:
    submissions: Path | None = None
    roster: Path | None = None
    assignment: str | None = None
    only: str | None = None
    course: Path | None = None
    is_for_all: bool = False
    """Whether, with no download, every assignment is brought up to date."""


def grade(place: Path, request: GradeRequest, actor: Actor) -> Outcome:
    """Take in the request, and grade. Bad input changes nothing.

    The outcome's first updates are those of the assignments that were asked for.
    """
    outcome = Outcome()
    read_policy(place / POLICY_FILE)
    roster = read_roster(request.roster) if request.roster else None
    with contextlib.ExitStack() as stack:
        download = None
        if request.submissions:
            download = stack.enter_context(open_download(request.submissions, place))
        with open_if_there(place) as found:
            names = found.assignment_names() if found else []
            assignments = _choose(found, download, request, actor)
        classroom = stack.enter_context(open_class(place, create=True))
        if found is None:
            outcome.done.append(f"Made a new class in {place}.")
        works = (
            intake.store_files(classroom.book, assignments[0].name, download) if download else []
        )
        with changing(classroom, actor.author, _summary(request, assignments)) as change:
            if classroom.assignment_names() != names:  # another command has been quicker
                assignments = _choose(classroom, download, request, actor)
            for assignment in assignments:
                choosing.set_assignment(classroom, change, assignment)
            filing = Filing(classroom, assignments, roster, outcome)
            filing.file(download, works, is_named=request.assignment is not None, only=request.only)
            actor.confirm(filing.questions)
        graded = [(item, judge(classroom, item, actor)) for item in assignments]
        # A roster, or Canvas's names after its anonymous ones, can join students.
        others = list(active_assignments(classroom)) if filing.has_joined else []
        asked = {item.name for item in assignments}
        rest = [(item, None) for item in others if item.name not in asked]
        return conclude(classroom, actor, outcome, change.id, [*graded, *rest])


def grade_hand_ins(place: Path, name: str, actor: Actor) -> Outcome:
    """Grade what students handed in to the server. New grades are not reported as moves."""
    with open_class(place) as classroom:
        book, assignment = classroom.book, classroom.assignment(name)
        new = book.unjudged(assignment.name)
        graded = judge_only(classroom, assignment, actor, new)
        with book.transaction(synced=False):
            new |= book.unjudged(assignment.name)
            own = (x for x in standings(book, assignment) if x.attempt and x.attempt.id in new)
            book.announce(assignment.name, {item.student.key: item.grade for item in own})
        return conclude(classroom, actor, Outcome(), None, [(assignment, graded)])


def _choose(
    classroom: Classroom | None, download: Download | None, request: GradeRequest, actor: Actor
) -> list[Assignment]:
    every = classroom.assignment_names() if classroom and request.is_for_all else []
    names: Sequence[str | None] = every or (request.assignment,)
    return [
        choosing.choose_assignment(
            classroom, download, name, request.only, request.course, actor.workers
        )
        for name in names
    ]


def _summary(request: GradeRequest, assignments: list[Assignment]) -> str:
    given = " with ".join(
        path.resolve().name for path in (request.submissions, request.roster) if path
    )
    names = some([item.name for item in assignments], 5)
    return one_line(f"Took in {given} for {names}" if given else f"Set the terms of {names}")
