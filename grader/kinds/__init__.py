"""The kinds of exercise, a module each. Nothing outside this package asks which kind one is.

They are light to import: each loads numpy, pytest or sympy only when it grades or verifies.
"""

from collections.abc import Iterable

from grader.course import Exercise
from grader.kinds.code import Code
from grader.kinds.derivation import Derivation
from grader.kinds.kind import Kind

_KINDS: dict[str, Kind] = {"code": Code(), "derivation": Derivation()}


def kind_of(exercise: Exercise) -> Kind:
    return _KINDS[exercise.kind]


def by_kind(exercises: Iterable[Exercise]) -> list[tuple[Kind, list[Exercise]]]:
    groups: dict[Kind, list[Exercise]] = {}
    for exercise in exercises:
        groups.setdefault(kind_of(exercise), []).append(exercise)
    return list(groups.items())
