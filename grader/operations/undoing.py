"""Takes back the last change to a class."""

from pathlib import Path

from grader.classroom import history
from grader.classroom.folder import open_class
from grader.errors import InputError
from grader.operations.updating import (
    Actor,
    active_assignments,
    conclude,
    conclude_removal,
    judge_new,
)
from grader.reports.outcome import Outcome


def undo(place: Path, actor: Actor, expected: int | None = None) -> Outcome:
    """`expected` is the change that its author saw as the last one."""
    with open_class(place) as classroom:
        book, names = classroom.book, classroom.assignment_names()
        with book.transaction():
            if (change := history.last_change(book)) is None:
                raise InputError("There is no change to take back.")
            if expected not in (None, change.id):
                raise InputError(f"The last change is by now another: {change.summary}.")
            shown = {item.key: item.id for item in book.records()}
            kept = history.take_back(classroom, change)
            entry = history.add_entry(book, actor.author, f"Took back: {change.summary}")
        outcome = Outcome(done=[f"Took back: {change.summary}."])
        outcome.done += [f"{path} stays, as it has been edited or used since." for path in kept]
        for name in sorted(set(names) - set(classroom.assignment_names())):
            outcome.done.append(f"{name} is no assignment any more.")
            outcome.moves += conclude_removal(classroom, name, shown)
        graded = [
            (item, judge_new(classroom, item, actor)) for item in active_assignments(classroom)
        ]
        return conclude(classroom, actor, outcome, entry, graded, shown)
