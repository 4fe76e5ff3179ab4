"""What there is to run for one exercise, and where that comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.checks.cases import Batch, Case

Caller = Callable[[str, tuple[Any, ...]], Any]
"""Calls the named function of a student with these arguments, and returns its result."""
InteractiveTest = Callable[[Caller], None]
"""A test that calls the student's function itself, and so runs again for each student."""


@dataclass(frozen=True)
class RecordedTest:
    """A test that takes `student`, and what it brings to a plan."""

    place: str
    name: str
    batches: tuple[Batch, ...]
    interactive: InteractiveTest | None


@dataclass(frozen=True)
class Plan:
    batches: tuple[Batch, ...]
    parameters: tuple[str, ...]
    """The names of the exercise's arguments."""
    interactive_tests: tuple[InteractiveTest, ...] = ()
    called: frozenset[str] = frozenset()
    """Every function of the student's that the plan calls."""
    direct_calls: int = 0
    reference: Caller | None = None
    tests: tuple[RecordedTest, ...] = ()
    probes: tuple[Case, ...] = ()
    """What the interactive_tests asked of the reference. They name mistakes, and score nothing."""
    graded_cases: int = 0
    """In a release: how many cases grading runs that are no smaller than a public one."""
