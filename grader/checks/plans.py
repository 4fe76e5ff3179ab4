"""What there is to run for one exercise, and where that comes from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from grader.checks.cases import Batch, Case
from grader.checks.direct_calls import Backend
from grader.checks.failures import Failure
from grader.sandbox.arguments import Arguments
from grader.sandbox.scripts import attributes_of

InteractiveTest = Callable[[Backend], None]
"""A test that calls the student's code itself, and so runs again for each student."""


class StudentError(Exception):
    """The student's code raised, in an interactive test."""


class WrongShape(Exception):
    """An interactive test has crashed, as one call gave it a result of the wrong form."""

    def __init__(self, arguments: Arguments, failure: Failure) -> None:
        self.arguments, self.failure = arguments, failure


@dataclass(frozen=True)
class RecordedTest:
    """A test that takes `student`, and what it brings to a plan."""

    place: str
    name: str
    batches: tuple[Batch, ...]
    interactive: InteractiveTest | None
    roots: frozenset[str]
    attributes: frozenset[str]
    direct_calls: int
    probes: tuple[Case, ...]
    """Its direct calls as cases. They serve diagnosis only, and earn no points."""


@dataclass(frozen=True)
class Plan:
    batches: tuple[Batch, ...]
    parameters: tuple[str, ...]
    """The names of the exercise's arguments."""
    called: frozenset[str]
    """Every function and class of the student's that the plan calls."""
    tests: tuple[RecordedTest, ...] = ()
    """The recorded tests. A release has none."""
    parts: dict[str, "Plan"] = field(default_factory=dict)
    graded_cases: int = 0
    """In a release: how many cases grading runs that are no smaller than a public one."""

    @property
    def interactive_tests(self) -> list[InteractiveTest]:
        return [test.interactive for test in self.tests if test.interactive]

    @property
    def probes(self) -> tuple[Case, ...]:
        return tuple(case for test in self.tests for case in test.probes)

    @cached_property
    def attributes(self) -> frozenset[str]:
        """The methods and attributes that its scripts and its tests use."""
        cases = (case for batch in self.batches for case in batch.public + batch.hidden)
        scripted = (attributes_of(x.arguments.script) for x in cases if x.arguments.script)
        return frozenset[str]().union(*scripted, *(test.attributes for test in self.tests))

    def only(self, *batches: Batch) -> "Plan":
        return Plan(batches, self.parameters, self.called)
