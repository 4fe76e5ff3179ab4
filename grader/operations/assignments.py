"""Sets, releases, closes and removes assignments."""

import contextlib
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.classroom import choosing, publishing, releases
from grader.classroom.assignments import (
    Assignment,
    checked_name,
    checked_source,
    place_of,
)
from grader.classroom.draws import choose_draws, issue_draws, store_draws
from grader.classroom.folder import Classroom, open_class, open_if_there
from grader.classroom.history import changing
from grader.course import load_source_course
from grader.errors import Conflict, GraderFault, InputError
from grader.lms.rosters import read_roster
from grader.operations.filing import Filing
from grader.operations.leaderboards import require_measures
from grader.operations.updating import (
    Actor,
    active_assignments,
    conclude,
    conclude_removal,
    judge,
    judge_new,
)
from grader.reports.outcome import Outcome
from grader.text import counted, some


@dataclass(frozen=True)
class ReleaseRequest:
    name: str
    only: str | None = None
    due: datetime | None = None
    notebooks: bool = False
    roster: Path | None = None
    course: Path | None = None
    install_from: str | None = None
    """None keeps the assignment's."""


def release(place: Path, wanted: ReleaseRequest, actor: Actor) -> tuple[Assignment, Outcome]:
    roster, outcome = read_roster(wanted.roster) if wanted.roster else None, Outcome()
    with open_if_there(place) as found:
        seen = found.find_assignment(wanted.name) if found else None
        assignment = releases.plan_release(
            found, wanted.name, wanted.only, wanted.due, wanted.course
        )
        exercises = load_source_course(assignment.course).select(assignment.points)
        draws = choose_draws(found.book if found else None, assignment.name, exercises)
    require_measures(assignment, assignment.leaderboard.intersection(assignment.points))
    if wanted.install_from is not None:
        assignment = replace(assignment, install_from=checked_source(wanted.install_from))
    if wanted.notebooks and assignment.notebooks is False:
        assignment = replace(assignment, notebooks=True)
    notebooks = wanted.notebooks or bool(assignment.notebooks)
    sources = releases.sources_digest(assignment)
    content = releases.bundle(assignment, draws, notebooks=notebooks)
    with open_class(place, create=True) as classroom:
        with changing(classroom, actor.author, f"Released {assignment.name}") as change:
            if classroom.find_assignment(assignment.name) != seen:
                raise Conflict(f"{assignment.name} was changed meanwhile. Release it again.")
            choosing.set_assignment(classroom, change, assignment)
            change.files[classroom.release_file(assignment.name)] = content
            releases.set_released_sources(classroom.book, assignment.name, sources)
            store_draws(classroom.book, assignment.name, draws)
            if roster:
                known = [x for x in active_assignments(classroom) if x.name != assignment.name]
                filing = Filing(classroom, [assignment, *known], roster, outcome, is_certain=False)
                filing.file()
                actor.confirm(filing.questions)
        if graded := [(item, None) for item in active_assignments(classroom)]:
            conclude(classroom, actor, outcome, change.id, graded)
    return assignment, outcome


def release_as_set(place: Path, name: str, actor: Actor) -> Outcome:
    """Release the assignment as its file has it, for the first time or again."""
    with open_class(place) as classroom:
        notebooks = releases.gives_notebooks(classroom, classroom.assignment(name))
    return release(place, ReleaseRequest(name, notebooks=notebooks), actor)[1]


def trial_release(place: Path, name: str) -> bytes:
    """The zip that releasing a draft would give out."""
    with open_class(place) as classroom:
        return _bundle(classroom, classroom.assignment(name))


def would_release_differ(place: Path, name: str) -> bool:
    """Whether releasing it again would give another zip. Nothing is changed."""
    with open_class(place) as classroom:
        assignment = classroom.assignment(name)
        exercises = load_source_course(assignment.course).select(assignment.points)
        draws = choose_draws(classroom.book, name, exercises)
        notebooks = releases.gives_notebooks(classroom, assignment)
        released = classroom.release_file(name).read_bytes()
    return releases.bundle(assignment, draws, notebooks=notebooks) != released


def _bundle(classroom: Classroom, assignment: Assignment) -> bytes:
    exercises = load_source_course(assignment.course).select(assignment.points)
    draws = issue_draws(classroom.book, assignment.name, exercises)
    notebooks = releases.gives_notebooks(classroom, assignment)
    return releases.bundle(assignment, draws, notebooks=notebooks)


def make_draft(place: Path, assignment: Assignment, actor: Actor) -> None:
    """Add an assignment that students cannot see until it is released."""
    name = checked_name(assignment.name)
    with (
        open_class(place) as classroom,
        changing(classroom, actor.author, f"Made {name}") as change,
    ):
        if taken := classroom.stored_name(name):
            raise Conflict(f"The class already has {taken}. Give this one another name.")
        choosing.set_assignment(classroom, change, assignment)


def set_terms(place: Path, seen: Assignment, wanted: Assignment, actor: Actor) -> Outcome:
    """Save an assignment's settings, as a change that can be undone.

    A released zip is made again.
    """
    name, outcome, content = seen.name, Outcome(), None
    with open_class(place) as classroom:
        if (dropped := seen.points.keys() - wanted.points.keys()) and classroom.book.is_active(
            name
        ):
            actor.confirm(
                [f"{name} has been graded with {some(sorted(dropped), 10)}, which would not count."]
            )
        try:
            if releases.is_out_of_date(classroom, wanted):
                sources, content = releases.sources_digest(wanted), _bundle(classroom, wanted)
                outcome.done.append("The zip is made anew. Tell those who have the earlier one.")
        except (InputError, GraderFault) as error:  # a half edited course holds up no deadline
            outcome.done.append(f"The zip is out of date, and cannot be made now: {error}")
        with changing(classroom, actor.author, f"Set the terms of {name}") as change:
            if classroom.assignment(name) != seen:
                raise Conflict(f"The terms of {name} have been changed meanwhile.")
            choosing.set_assignment(classroom, change, wanted)
            if content:
                change.files[classroom.release_file(name)] = content
                releases.set_released_sources(classroom.book, name, sources)
        outcome.done.insert(0, "The terms are saved.")
        graded = [
            (item, _judge_for(classroom, seen, item, actor) if item.name == name else None)
            for item in active_assignments(classroom)
        ]
        return conclude(classroom, actor, outcome, change.id, graded)


def _judge_for(
    classroom: Classroom, earlier: Assignment, assignment: Assignment, actor: Actor
) -> int | None:
    """Judge the work that has no verdict under the new settings."""
    if assignment.points.keys() - earlier.points.keys():
        with contextlib.suppress(InputError):  # the terms stand, and the work waits
            return judge(classroom, assignment, actor) or None
    return judge_new(classroom, assignment, actor)


def set_closed(place: Path, name: str, closed: bool, actor: Actor) -> None:
    summary = f"{'Closed' if closed else 'Opened'} {name} for hand-ins"
    with open_class(place) as classroom, changing(classroom, actor.author, summary):
        publishing.set_closed(classroom.book, name, closed)


def set_hides_names(place: Path, name: str, hides: bool, actor: Actor) -> None:
    summary = f"{'Hid' if hides else 'Showed'} names to the markers of {name}"
    with open_class(place) as classroom, changing(classroom, actor.author, summary):
        publishing.set_hides_names(classroom.book, name, hides)


def set_takes_requests(place: Path, name: str, takes: bool, actor: Actor) -> None:
    summary = f"{'Opened' if takes else 'Closed'} {name} for regrade requests"
    with open_class(place) as classroom, changing(classroom, actor.author, summary):
        publishing.set_takes_requests(classroom.book, name, takes)


def set_course(place: Path, course: Path, actor: Actor) -> None:
    """Have all of a class's assignments follow this course, or none if one does not fit it."""
    folder = place_of(load_source_course(course))
    with open_class(place, create=True) as classroom:
        with changing(classroom, actor.author, "Moved the class to another course") as change:
            for name in classroom.assignment_names():
                chosen = choosing.choose_assignment(classroom, None, name, None, course, 1)
                choosing.set_assignment(classroom, change, chosen)
        with classroom.book.transaction():  # for the first assignment, if there is none yet
            classroom.book.set("course", folder and str(folder))


def remove(place: Path, name: str, actor: Actor) -> Outcome:
    """Remove an assignment. Its file need not be readable, as that may be why it is removed."""
    with open_class(place) as classroom:
        book, name = classroom.book, classroom.stored_name(name) or classroom.assignment(name).name
        with changing(classroom, actor.author, f"Removed {name}") as change:
            query = "SELECT count(DISTINCT student) FROM attempts WHERE assignment = ?"
            if count := book.one(query, name):
                actor.confirm(
                    [f"This removes {name} with the work of {counted(count, 'student')}."]
                )
            for table in (
                "attempts",
                "adjustments",
                "ids",
                "rubric_items",
                "regrade_requests",
                "teams",
            ):
                rows = book.db.execute(f"SELECT key FROM {table} WHERE assignment = ?", (name,))
                for (key,) in rows.fetchall():
                    book.write(table, key)
            publishing.set_published(book, name, None)
            publishing.set_closed(book, name, False)
            publishing.set_hides_names(book, name, False)
            publishing.set_takes_requests(book, name, True)
            releases.set_released_sources(book, name, None)
            book.set(f"dropboxes of {name}", None)
            change.files |= dict.fromkeys(
                [classroom.release_file(name), classroom.assignment_file(name)]
            )
        outcome = Outcome(done=[f"Removed {name}. Its file is in {classroom.folder / 'removed'}."])
        outcome.moves += conclude_removal(classroom, name)
        return conclude(classroom, actor, outcome, change.id, [])
