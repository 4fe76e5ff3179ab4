"""What `verify` reports. Each finding starts with a file and a line, and ends with the fix."""

from grader.course import Exercise
from grader.course.functions import functions_of


class Advice(str):
    """A finding that makes no grade wrong. Every other is a fault."""


def place_of(exercise: Exercise) -> str:
    if exercise.kind == "derivation":
        return exercise.chapter.place("derivations.toml", exercise.id)
    return f"{exercise.chapter.reference}:{functions_of(exercise.chapter)[exercise.id].line}"
