"""Sets, releases, closes and removes assignments."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.classroom import choosing, publishing, releases
from grader.classroom.assignments import (
    Assignment,
    TypedTerms,
    checked_source,
    place_of,
)
from grader.classroom.draws import choose_draws, store_draws
from grader.classroom.folder import open_class, open_if_there
from grader.classroom.history import changing
from grader.course import load_source_course
from grader.errors import InputError
from grader.lms.rosters import read_roster
from grader.operations.grading import Filing
from grader.operations.updating import Actor, begun, conclude, conclude_removal, judge_new
from grader.reports.outcome import Outcome
from grader.text import counted


@dataclass(frozen=True)
class Release:
    name: str
    only: str | None = None
    due: datetime | None = None
    notebooks: bool = False
    roster: Path | None = None
    course: Path | None = None
    install_from: str | None = None
    """None keeps the assignment's."""


def release(place: Path, wanted: Release, actor: Actor) -> tuple[Assignment, Outcome]:
    roster, outcome = read_roster(wanted.roster) if wanted.roster else None, Outcome()
    with open_if_there(place) as found:
        assignment = releases.plan_release(
            found, wanted.name, wanted.only, wanted.due, wanted.course
        )
        exercises = load_source_course(assignment.course).select(assignment.points)
        draws = choose_draws(found.book if found else None, assignment.name, exercises)
    if wanted.install_from is not None:
        assignment = replace(assignment, install_from=checked_source(wanted.install_from))
    content = releases.bundle(assignment, draws, notebooks=wanted.notebooks)
    with open_class(place, create=True) as classroom:
        with changing(classroom, actor.author, f"Released {assignment.name}") as draft:
            choosing.set_assignment(classroom, draft, assignment)
            draft.files[classroom.release_file(assignment.name)] = content
            store_draws(classroom.book, assignment.name, draws)
            if roster:
                known = [x for x in begun(classroom) if x.name != assignment.name]
                filing = Filing(classroom, [assignment, *known], roster, outcome, is_certain=False)
                filing.file()
                actor.confirm(filing.questions)
        if graded := [(item, None) for item in begun(classroom)]:
            conclude(classroom, actor, outcome, draft.id, graded)
    return assignment, outcome


def set_terms(place: Path, name: str, terms: TypedTerms, actor: Actor) -> Outcome:
    """What editing the assignment's file does, as a change that can be taken back."""
    with open_class(place) as classroom:
        with changing(classroom, actor.author, f"Set the terms of {name}") as draft:
            stored = classroom.assignment(name)
            if terms.points.keys() != stored.points.keys():
                raise InputError(f"The exercises of {name} have changed. Load the page again.")
            assignment = replace(
                terms.checked(stored.name), course=stored.course, install_from=stored.install_from
            )
            choosing.set_assignment(classroom, draft, assignment)
        graded = [(assignment, judge_new(classroom, assignment, actor))]
        return conclude(classroom, actor, Outcome(), draft.id, graded)


def set_closed(place: Path, name: str, closed: bool, actor: Actor) -> None:
    summary = f"{'Closed' if closed else 'Opened'} {name} for hand-ins"
    with open_class(place) as classroom, changing(classroom, actor.author, summary):
        publishing.set_closed(classroom.book, name, closed)


def set_course(place: Path, course: Path, actor: Actor) -> None:
    """Have all of a class's assignments follow this course, or none if one does not fit it."""
    folder = place_of(load_source_course(course))
    with open_class(place, create=True) as classroom:
        with changing(classroom, actor.author, "Moved the class to another course") as draft:
            for name in classroom.assignment_names():
                chosen = choosing.choose_assignment(classroom, None, name, None, course, 1)
                choosing.set_assignment(classroom, draft, chosen)
        with classroom.book.transaction():  # for the first assignment, if there is none yet
            classroom.book.set("course", folder and str(folder))


def remove(place: Path, name: str, actor: Actor) -> Outcome:
    """Its file need not be readable: it may be the very mistake."""
    with open_class(place) as classroom:
        book, name = classroom.book, classroom.stored_name(name) or classroom.assignment(name).name
        with changing(classroom, actor.author, f"Removed {name}") as draft:
            query = "SELECT count(DISTINCT student) FROM attempts WHERE assignment = ?"
            if count := book.one(query, name):
                actor.confirm(
                    [f"This removes {name} with the work of {counted(count, 'student')}."]
                )
            for table in ("attempts", "adjustments", "ids", "rubric_items", "regrade_requests"):
                rows = book.db.execute(f"SELECT key FROM {table} WHERE assignment = ?", (name,))
                for (key,) in rows.fetchall():
                    book.write(table, key)
            publishing.set_published(book, name, None)
            publishing.set_closed(book, name, False)
            publishing.set_hides_names(book, name, False)
            publishing.set_takes_requests(book, name, True)
            book.set(f"dropboxes of {name}", None)
            draft.files |= dict.fromkeys(
                [classroom.assignment_file(name), classroom.release_file(name)]
            )
        outcome = Outcome(done=[f"Removed {name}. Its file is in {classroom.folder / 'removed'}."])
        outcome.moves += conclude_removal(classroom, name)
        return conclude(classroom, actor, outcome, draft.id, [])
