"""Splits results into parts, and finds the relation to the right result that holds in
every case.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.checks.comparison import is_same
from grader.execution.diagnosis.relations import Relation, ResultPair
from grader.text import listed

Relations = Callable[[list[ResultPair]], Iterable[Relation]]
Explanation = tuple[str, str]
"""A diagnosis's name and its sentence."""


@dataclass(frozen=True)
class ComparedCase:
    """One case: the student's result, and the result that it is compared with."""

    got: Any
    want: Any
    sizes: dict[str, float]
    tolerance: float


class PartComparison:
    """The numeric parts of the result that differ in some case.

    It is empty if a part differs that is not numeric, or has too few values to show a relation.
    """

    def __init__(self, rows: Sequence[ComparedCase]) -> None:
        self._parts: dict[str, list[ResultPair]] = {}
        self._differing: dict[str, list[ResultPair]] = {}
        for label, part in _split(rows).items():
            pairs = _paired(part)
            differing = [pair for pair in pairs if not pair.agrees(pair.got, pair.want)]
            if _is_significant(differing):
                self._parts[label], self._differing[label] = pairs, differing
            elif differing or not (pairs or all(is_same(row.got, row.want) for row in part)):
                self._parts.clear()
                return

    def explanations(self, relations: Relations) -> list[Explanation]:
        """Each relation that holds in every case, on every part that differs."""
        common: dict[str, Relation] | None = None
        for label, pairs in self._parts.items():
            probe = self._differing[label][-1]
            held: dict[str, Relation] = {}
            for relation in relations(pairs):
                is_open = common is None or relation.name in common
                if is_open and relation.holds(probe) and all(map(relation.holds, pairs)):
                    held.setdefault(relation.name, relation)
            common = held
        labels = list(self._parts)
        subject = f"Each of {listed(labels)}" if len(labels) > 1 else "".join(labels)
        return [(name, f"{subject} {item.says}") for name, item in (common or {}).items()]

    def swapped_parts(self) -> list[Explanation]:
        if len(self._parts) == 2 and all(
            one.agrees(one.got, other.want) and one.agrees(other.got, one.want)
            for one, other in zip(*self._parts.values(), strict=True)
        ):
            return [("swapped_parts", f"{listed(self._parts)} are in each other's places.")]
        return []


def _split(rows: Sequence[ComparedCase]) -> dict[str, Sequence[ComparedCase]]:
    """Split tuples or dicts into their parts, provided that every case has the same ones."""
    keys = _keys(rows[0].want) if isinstance(rows[0].want, tuple | dict) else None
    if not keys or any(_keys(value) != keys for row in rows for value in (row.got, row.want)):
        return {"The result": rows}
    return {
        f"result[{key!r}]": [replace(row, got=row.got[key], want=row.want[key]) for row in rows]
        for key in sorted(keys, key=repr)
    }


def _keys(value: Any) -> set[Any] | None:
    if isinstance(value, dict):
        return set(value)
    return set(range(len(value))) if isinstance(value, tuple | list) else None


def _paired(rows: Sequence[ComparedCase]) -> list[ResultPair]:
    """Convert both results of each case to arrays. Empty unless all are numbers."""
    pairs = []
    for row in rows:
        got, want = row.got, row.want
        if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
            got, want = [got[key] for key in want], list(want.values())
        try:
            pairs.append(ResultPair(_numbers(got), _numbers(want), row.sizes, row.tolerance))
        except (TypeError, ValueError, OverflowError):
            return []
    return pairs


def _numbers(value: Any) -> np.ndarray:
    if value is None or isinstance(value, str | bytes):
        raise TypeError(value)
    try:
        return np.asarray(value, dtype=float)
    except ValueError:
        if not isinstance(value, list | tuple):
            raise
        return np.concatenate([_numbers(item).ravel() for item in value])  # of different shapes


def _is_significant(differing: list[ResultPair]) -> bool:
    """Whether there are enough distinct values that a relation cannot hold by chance."""
    if not differing:
        return False
    # A function that always gives 0 has not rounded, and has no factor.
    got = np.concatenate([pair.got.ravel() for pair in differing])
    if not got.size or (got == got[0]).all():
        return False
    return (
        len({pair.want.tobytes() for pair in differing}) >= 2
        or len(np.unique(differing[0].want)) >= 3
    )
