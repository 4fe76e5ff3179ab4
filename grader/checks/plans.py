"""What there is to run for one exercise, and where that comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.checks.cases import Batch

Caller = Callable[[str, tuple[Any, ...]], Any]
"""Calls the named function of a student with these arguments, and returns its result."""


@dataclass(frozen=True)
class Plan:
    batches: tuple[Batch, ...]
    parameters: tuple[str, ...]
    """The names of the exercise's arguments."""
    dialogues: tuple[Callable[[Caller], None], ...] = ()
    """Tests that call the student's function themselves, and so run again for each student."""
    called: frozenset[str] = frozenset()
    """Every function of the student's that the plan calls."""
    direct_calls: int = 0
    reference: Caller | None = None
