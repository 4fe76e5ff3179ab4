"""The protocol that every kind of exercise follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.course import Exercise
from grader.results import Verdict

if TYPE_CHECKING:
    from grader.kinds.context import Context
    from grader.submissions import Submission
    from grader.submissions.statements import Statement
    from grader.submissions.submission import Answer
    from grader.symbolic.typesetting import TypesetRow

Marker = Callable[[str, str], str]
"""Gets some lines of a solution and their indentation, and gives what is to stand for them."""


def unmarked(lines: str, indent: str) -> str:
    return lines


class PublicPart(NamedTuple):
    table: dict[str, Any]
    """For the release's copy of the file that declares the exercise."""
    files: dict[str, bytes]
    """Further files of the chapter, by name."""


class Kind(ABC):
    # What students get

    @abstractmethod
    def stub(self, exercise: Exercise) -> str:
        """Python that states the exercise, with a gap for the answer."""

    @abstractmethod
    def solution(self, exercise: Exercise, mark: Marker = unmarked) -> str:
        """The stub, filled in."""

    @abstractmethod
    def secrets(self, exercise: Exercise) -> list[str]:
        """The texts that would give the answer away."""

    @abstractmethod
    def public_part(self, context: Context, exercise: Exercise) -> PublicPart:
        """What a release holds of it."""

    # Grading

    def find(self, submission: Submission, exercise: Exercise) -> Answer | Verdict:
        """The answer, or the verdict if there is none to judge."""
        return submission.answer(exercise.id)

    @abstractmethod
    def is_definition(self, statement: Statement) -> bool:
        """Whether a statement that binds the id is the stub or an answer, and no scratch work."""

    def preload(self) -> None:  # noqa: B027
        """Import what grading needs, before workers are forked."""

    def prepare(self, context: Context, exercise: Exercise) -> None:  # noqa: B027
        """Do ahead of time what the first verdict would wait for."""

    @abstractmethod
    def grade_all(
        self, context: Context, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        """By id."""

    # For authors

    depends_on_seed = False
    """Whether another class's seed can change what `verify` finds."""

    def lint(self, exercise: Exercise) -> Iterable[str]:
        """The findings that need nothing to be run."""
        return ()

    def faults(self, context: Context, exercise: Exercise) -> Iterable[str]:
        """Those of its declaration or its check, which keep even the solution from a verdict."""
        return ()

    def weaknesses(self, context: Context, exercise: Exercise) -> Iterable[str]:
        """Further findings, once its solution has passed."""
        return ()

    def weaknesses_by_chance(self, context: Context, exercise: Exercise) -> Iterable[str]:
        """The ones that depend on the class's seed."""
        return ()

    # Display

    is_typeset = False
    """Whether pages show more of an answer than its text."""

    def formula(self, exercise: Exercise, answer: Answer) -> str:
        """The answer as one display in LaTeX, if it is mathematics."""
        return ""

    def rows(self, exercise: Exercise, answer: Answer) -> list[TypesetRow]:
        """The same row by row, for a page."""
        return []


class JudgedAlone(Kind):
    """A kind in which one answer's verdict depends on no other's."""

    def grade_all(
        self, context: Context, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        from grader.execution.faults import verdict_on_fault

        verdicts = {}
        for exercise in exercises:
            try:
                verdicts[exercise.id] = self.grade(context, submission, exercise)
            except Exception as error:
                verdicts[exercise.id] = verdict_on_fault(error, own_work=context.own_work)
        return verdicts

    @abstractmethod
    def grade(self, context: Context, submission: Submission, exercise: Exercise) -> Verdict:
        """An exception makes the work wait for review."""
