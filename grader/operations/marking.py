"""Marking by question. These are quick, as they judge nothing and write no report."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.classroom import adjusting, regrade_requests, rubrics
from grader.classroom.adjusting import ByRubric
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom, open_class
from grader.classroom.gradebook import Gradebook
from grader.classroom.history import add_moves, changing
from grader.classroom.records import AdjustmentKind, Move
from grader.classroom.rubrics import RubricItem
from grader.classroom.standings import Standing, standing_of, standings
from grader.errors import Conflict, InputError
from grader.operations.updating import Actor
from grader.reports.outcome import Outcome
from grader.text import counted, one_line, shorten, some

TypedItem = tuple[str, float]
"""A rubric item's text and points."""


@dataclass(frozen=True)
class Marking:
    """One mark, for one answer or for several."""

    exercise: str
    attempts: Mapping[int, int]
    """By student, the attempt that the marker was shown."""
    seen: int
    """The newest adjustment at that time."""
    score: ByRubric
    comment: str | None = None
    """None leaves each answer's own."""
    new_item: TypedItem | None = None
    """It joins the rubric, and this mark."""
    replies: Mapping[int, str] = field(default_factory=dict)
    """By the key of a regrade request."""


def mark(place: Path, name: str, marking: Marking, actor: Actor) -> Outcome:
    """Give the mark to all of the answers, or on an error to none."""
    with open_class(place) as classroom, (book := classroom.book).transaction():
        assignment, exercise = classroom.assignment(name), marking.exercise
        before = [standing_of(book, assignment, key) for key in marking.attempts]
        if [x.attempt.id if x.attempt else 0 for x in before] != list(marking.attempts.values()):
            raise Conflict("Another attempt counts by now. Save again if your mark fits it.")
        verb = "Replied on" if marking.replies else "Marked"
        summary = f"{verb} {exercise} of {some([x.student.id for x in before], 3)} on {name}"
        with _change(classroom, assignment, before, actor, summary) as outcome:
            changes: dict[AdjustmentKind, Any] = {
                "score": _score(book, assignment, marking, before)
            }
            if marking.comment is not None:
                changes["comment"] = marking.comment
            for key, text in marking.replies.items():
                regrade_requests.set_reply(book, key, text, actor.author)
            for key in marking.attempts:
                adjusting.adjust(
                    book, assignment, key, exercise, changes, actor.author, marking.seen
                )
    return outcome


def change_item(
    place: Path,
    name: str,
    exercise: str,
    old: RubricItem | None,
    new: TypedItem | None,
    actor: Actor,
) -> Outcome:
    """Adds, edits or deletes an item. `old` is as the actor saw it."""
    with open_class(place) as classroom, (book := classroom.book).transaction():
        assignment = classroom.assignment(name)
        if old and old not in rubrics.rubric(book, name, exercise):
            raise Conflict("Somebody has changed that item since you opened this page.")
        holders = [x for x in standings(book, assignment) if _has(x, exercise, old)] if old else []
        text = shorten(one_line(new[0] if new else old.text if old else ""), 60)
        verb = "Changed" if old and new else "Added" if new else "Deleted"
        summary = f'{verb} "{text}" in the rubric of {exercise} on {name}'
        with _change(classroom, assignment, holders, actor, summary) as outcome:
            if new:
                rubrics.save_item(book, assignment, exercise, old.key if old else None, *new)
            elif old:
                count = counted(len(holders), "student")
                actor.confirm(
                    [f'This takes "{text}" from the marks of {count}.'] if holders else []
                )
                rubrics.delete_item(book, old.key)
    return outcome


def _score(
    book: Gradebook, assignment: Assignment, marking: Marking, marked: list[Standing]
) -> ByRubric:
    score, exercise = marking.score, marking.exercise
    if marking.new_item:
        key = rubrics.save_item(book, assignment, exercise, None, *marking.new_item)
        score = replace(score, items=(*score.items, key))
    items = rubrics.items_among(book, assignment.name, exercise, score.items)
    if len(items) < len(set(score.items)):
        raise Conflict("An item that you ticked has been deleted from the rubric. Save again.")
    verdicts = (line.verdict for x in marked for line in x.lines if line.id == exercise)
    if items and score.start is None and any(item.status == "review" for item in verdicts):
        raise InputError("The judge has no score to add the items to. Say which to start from.")
    if score.start == assignment.points[exercise] and sum(item.share for item in items) > 1e-9:
        raise InputError("The items add points to full marks. Start from 0, or make them negative.")
    return score


def _has(standing: Standing, exercise: str, item: RubricItem) -> bool:
    return any(x.id == exercise and x.marked and item in x.marked.items for x in standing.lines)


@contextlib.contextmanager
def _change(
    classroom: Classroom,
    assignment: Assignment,
    touched: Sequence[Standing],
    actor: Actor,
    summary: str,
) -> Iterator[Outcome]:
    """Within a transaction: one step of `undo`, with the grades that it moves."""
    book, outcome = classroom.book, Outcome()
    before = {item.student: item.grade for item in touched}
    for mate in {mate for item in touched for mate in item.teammates} - before.keys():
        before[mate] = standing_of(book, assignment, mate.key).grade
    with changing(classroom, actor.author, summary) as change:
        yield outcome
    after = {student: standing_of(book, assignment, student.key).grade for student in before}
    moved = [student for student in before if after[student] != before[student]]
    outcome.change = change.id
    outcome.moves = [Move(assignment.name, x.id, before[x], after[x]) for x in moved]
    if change.id and moved:
        add_moves(book, change.id, outcome.moves)
        book.announce(assignment.name, {student.key: after[student] for student in moved})
