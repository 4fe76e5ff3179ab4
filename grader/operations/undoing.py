"""Takes back the last change to a class."""

from pathlib import Path

from grader.classroom import history
from grader.classroom.folder import Classroom, open_class
from grader.errors import InputError
from grader.operations.updating import (
    Actor,
    active_assignments,
    conclude,
    conclude_removal,
    judge_new,
)
from grader.reports.outcome import Outcome

_UNFINISHED = "unfinished undo"
"""The setting that holds an undo's entry in the history, until its command has ended."""


def undo(place: Path, actor: Actor, expected: int | None = None) -> Outcome:
    """`expected` is the change that its author saw as the last one."""
    with open_class(place) as classroom:
        book, names = classroom.book, classroom.assignment_names()
        with book.transaction():
            shown, newest = {item.key: item.id for item in book.records()}, history.history(book, 1)
            # Whoever repeats an interrupted undo does not mean the change before, too.
            if expected is None and newest and newest[0].id == book.get(_UNFINISHED):
                entry = newest[0].id
                done = [f"{newest[0].summary}.", "That undo was interrupted, and is now finished."]
            else:
                entry, done = _take_back(classroom, actor, expected)
            book.set(_UNFINISHED, entry)
        outcome = Outcome(done=done)
        for name in sorted(set(names) - set(classroom.assignment_names())):
            outcome.done.append(f"{name} is no assignment any more.")
            outcome.moves += conclude_removal(classroom, name, shown)
        graded = [
            (item, judge_new(classroom, item, actor)) for item in active_assignments(classroom)
        ]
        conclude(classroom, actor, outcome, entry, graded, shown)
        with book.transaction():
            book.set(_UNFINISHED, None)
    return outcome


def _take_back(classroom: Classroom, actor: Actor, expected: int | None) -> tuple[int, list[str]]:
    """Returns the new entry of the history, and the sentences that say what was done."""
    if (change := history.last_change(classroom.book)) is None:
        raise InputError("There is no change to take back.")
    if expected not in (None, change.id):
        raise InputError(f"The last change is by now another: {change.summary}.")
    kept = history.take_back(classroom, change)
    entry = history.add_entry(classroom.book, actor.author, f"Took back: {change.summary}")
    staying = (f"{path} stays, as it has been edited or used since." for path in kept)
    return entry, [f"Took back: {change.summary}.", *staying]
