"""The order in which a learner is led through a course: the core first, as the lessons teach it."""

import re
from collections.abc import Container, Iterable

from grader.course.model import Exercise
from grader.text import IN_NAME

PLACED = re.compile(rf"^<!-- *exercises:((?:{IN_NAME}|[, ])*)-->[ \t]*$", re.MULTILINE)
"""A lesson's line that names the exercises of its section."""


def placed_in(lesson: str) -> list[str]:
    return re.findall(rf"{IN_NAME}+", " ".join(PLACED.findall(lesson)))


def in_lesson_order(exercises: Iterable[Exercise]) -> list[Exercise]:
    """Sort each chapter's exercises as its lesson names them. Unnamed ones come last."""
    chapters: dict[str, list[Exercise]] = {}
    for exercise in exercises:
        chapters.setdefault(exercise.chapter.folder.name, []).append(exercise)
    ordered = []
    for own in chapters.values():
        ranks = {name: at for at, name in enumerate(placed_in(own[0].chapter.lesson))}
        ordered += sorted(own, key=lambda item: ranks.get(item.id, len(ranks)))
    return ordered


def next_to_do(
    taught: list[Exercise], done: Container[str], current: str | None
) -> Exercise | None:
    """The next unfinished core exercise after `current`, wrapping around, or else an
    optional one.
    """
    at = next((at + 1 for at, item in enumerate(taught) if item.id == current), 0)
    left = [item for item in taught[at:] + taught[:at] if item.id not in done]
    others = [item for item in left if item.id != current]
    return next((item for item in others if item.is_core), others[0] if others else None)
