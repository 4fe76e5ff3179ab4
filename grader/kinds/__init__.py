"""The kinds of exercise, a module each. Nothing outside this package asks which kind one is.

They are light to import: each loads numpy, pytest or sympy only when it grades or verifies.
"""

import functools
import importlib
from collections.abc import Iterable

from grader.course import Exercise
from grader.kinds.kind import Kind


def kind_of(exercise: Exercise) -> Kind:
    return _named(exercise.kind)


@functools.cache
def _named(name: str) -> Kind:
    """The kind `number` is the class `Number` of the module `number`.

    It is imported on first use.
    """
    return getattr(importlib.import_module(f"{__name__}.{name}"), name.capitalize())()


def by_kind(exercises: Iterable[Exercise]) -> list[tuple[Kind, list[Exercise]]]:
    groups: dict[Kind, list[Exercise]] = {}
    for exercise in exercises:
        groups.setdefault(kind_of(exercise), []).append(exercise)
    return list(groups.items())
