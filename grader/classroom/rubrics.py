"""An exercise's rubric. A mark names its items, so changing an item changes all who have it."""

from collections.abc import Collection
from dataclasses import dataclass

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.errors import InputError
from grader.text import printable

MAX_ITEMS = 100
MAX_TEXT = 2_000


@dataclass(frozen=True)
class RubricItem:
    key: int
    text: str
    share: float
    """Of the exercise's points. It is negative for a deduction."""


def rubric(book: Gradebook, assignment: str, exercise: str) -> list[RubricItem]:
    query = "SELECT key, text, share FROM rubric_items WHERE assignment = ? AND exercise = ?"
    return [RubricItem(*row) for row in book.db.execute(query, (assignment, exercise))]


def items_among(
    book: Gradebook, assignment: str, exercise: str, keys: Collection[int]
) -> tuple[RubricItem, ...]:
    """Those that have not been deleted."""
    return tuple(item for item in rubric(book, assignment, exercise) if item.key in keys)


def save_item(
    book: Gradebook,
    assignment: Assignment,
    exercise: str,
    key: int | None,
    text: str,
    points: float,
) -> int:
    """With no key it is a new one. Returns its key."""
    most = assignment.points[exercise]
    if not 0 < len(text := printable(text).strip()) <= MAX_TEXT:
        raise InputError(f"A rubric item needs a text, of at most {MAX_TEXT:,} characters.")
    if not abs(points) <= most:
        raise InputError(f"An item of {exercise} is worth -{most:g} to {most:g}, not {points:g}.")
    row = (assignment.name, exercise, text, points / most if most else 0.0)
    if key is not None:
        book.write("rubric_items", key, *row)
        return key
    if len(rubric(book, assignment.name, exercise)) >= MAX_ITEMS:
        raise InputError(f"A rubric has at most {MAX_ITEMS} items.")
    return book.insert("rubric_items", *row)


def delete_item(book: Gradebook, key: int) -> None:
    book.write("rubric_items", key)
