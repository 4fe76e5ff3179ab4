"""Cases: arguments with the reference's result, and the rule that a student's result must meet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from grader.checks.comparison import TOLERANCE, expect
from grader.checks.failures import Failure, returned_none, show
from grader.checks.forms import conform
from grader.checks.time_limit import with_time_limit
from grader.checks.uses import Reader, Use
from grader.sandbox.arguments import Arguments
from grader.sandbox.values import unpack

Rule = Callable[..., None]


@dataclass(frozen=True)
class Public:
    args: tuple[Any, ...]


def public(*args: Any) -> Public:
    """Mark a case as one that students may see."""
    return Public(args)


def free_form(rule: Rule) -> Rule:
    """Mark a rule that reads the raw result, because right answers differ in form."""
    vars(rule)["is_free_form"] = True
    return rule


def usable(read: Reader, *path: Any, **options: Any) -> Callable[[Rule], Rule]:
    """Mark a rule whose raw result, or the part of it at `path`, must also pass `read`."""

    def mark(rule: Rule) -> Rule:
        use = Use(partial(read, **options), path)
        vars(rule)["uses"] = (use, *vars(rule).get("uses", ()))
        return rule

    return mark


@dataclass(frozen=True)
class Case:
    arguments: Arguments
    args: tuple[Any, ...]
    packed_want: bytes
    want: Any
    judged: dict[bytes, Failure | None] = field(default_factory=dict, repr=False, compare=False)
    """A cache of the verdicts on the first few distinct results, which a class repeats."""

    @staticmethod
    def of(arguments: Arguments, packed_want: bytes) -> "Case":
        # Read-only, because every student's results are compared with these same arrays.
        args, want = arguments.unpacked(writable=False), unpack(packed_want, writable=False)
        return Case(arguments, args, packed_want, want)


@dataclass(frozen=True)
class Batch:
    """The cases of one `check` call."""

    function: str
    public: tuple[Case, ...]
    hidden: tuple[Case, ...]
    rule: Rule | None = None
    tolerance: float = TOLERANCE
    slowdown: float | None = None
    """How many times the solution's CPU time an answer may take on it."""

    def shaped(self, got: Any, case: Case) -> Any:
        """The result in the form that the rule expects."""
        return got if self._mark("is_free_form", False) else conform(got, case.want)

    def _mark(self, name: str, default: Any) -> Any:
        # Marks sit on the rule, since that is what a release ships.
        return getattr(getattr(self.rule, "func", self.rule), name, default)

    def assert_correct(self, got: Any, case: Case) -> None:
        """Raise AssertionError if the result is wrong. Any other error is the rule's own fault."""
        if got is None and case.want is not None:
            raise returned_none()
        if self.rule is None:
            expect(got, case.want, tolerance=self.tolerance)
            return
        shaped = self.shaped(got, case)
        try:
            with np.errstate(all="ignore"):
                with_time_limit(self.rule, shaped, case.want, *case.args)
        except Failure:
            raise
        except AssertionError as error:
            raise Failure(str(error) or f"{show(got)} is not a right answer.") from error
        # These come last, so that a wrong value is reported before a wrong type.
        for use in self._mark("uses", ()):
            use.require(got)
