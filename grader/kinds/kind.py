"""The protocol that every kind of exercise follows."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.course import Exercise
from grader.kinds.answer_forms import AnswerForm
from grader.results import Verdict
from grader.submissions.submission import Answer

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.decoding import Prose
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement
    from grader.symbolic.typesetting import TypesetRow

SolutionWrapper = Callable[[str, str], str]
"""Gets some lines of a solution and their indentation, and gives what is to stand for them."""
Cell = tuple[str, str]
"""Of a notebook: its type, `code` or `markdown`, and its text."""


def unwrapped(lines: str, indent: str) -> str:
    return lines


class PublicPart(NamedTuple):
    table: dict[str, Any]
    """For the release's copy of the file that declares the exercise."""
    files: dict[str, bytes]
    """Further files of the chapter, by name."""


class Writing(NamedTuple):
    """An answer, as far as it is for a person to read."""

    texts: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    """A notebook's, in Base64."""
    files: tuple[str, ...] = ()
    """Their paths in the hand-in."""
    is_certain: bool = True
    """False if it is only what may hold the answer."""


class Kind(ABC):
    # What students get

    @abstractmethod
    def stub(self, exercise: Exercise) -> str:
        """Python that states the exercise, with a gap for the answer."""

    @abstractmethod
    def solution(self, exercise: Exercise, wrap: SolutionWrapper = unwrapped) -> str:
        """The stub, filled in."""

    def gap(self, exercise: Exercise) -> str:
        """The stub without the comment above it."""
        lines = self.stub(exercise).splitlines(keepends=True)
        return "".join(itertools.dropwhile(lambda line: line[0] == "#", lines))

    def cells(
        self, exercise: Exercise, worth: str, wrap: SolutionWrapper | None = None
    ) -> list[Cell]:
        """The cell that introduces it, the one to answer in, and any of given code.

        With `wrap`, it is solved.
        """
        text = self.solution(exercise, wrap) if wrap else self.stub(exercise)
        return [("markdown", f"### `{exercise.id}`\n\n{worth}"), ("code", text)]

    @abstractmethod
    def secrets(self, exercise: Exercise) -> list[str]:
        """The texts that would give the answer away."""

    @abstractmethod
    def public_part(self, context: GradingContext, exercise: Exercise) -> PublicPart:
        """What a release holds of it."""

    # Finding the answer, which runs nothing

    def find(self, submission: Submission, exercise: Exercise) -> Answer | Verdict:
        """The answer, or the verdict if there is none to judge."""
        return submission.answer(exercise.id)

    @abstractmethod
    def is_definition(self, statement: Statement) -> bool:
        """Whether a statement that binds the id is the stub or an answer, and no scratch work."""

    def places(
        self, submission: Submission, exercise: Exercise
    ) -> list[tuple[Source, list[Statement]]]:
        """Each file that has the stub or an answer, with the statements that are one."""
        answer = self.find(submission, exercise)
        judged = answer.statement if isinstance(answer, Answer) else None
        # Any other `gini = gini(y)` or `gini = 0.3` is scratch work.
        found = {}
        for source in submission.codebase.mentioning(exercise.id):
            named = source.binding(exercise.id)
            if definitions := [x for x in named if self.is_definition(x) or x is judged]:
                found[source] = definitions
        sources = submission.without_helpers(exercise.id, list(found))
        return [(source, found[source]) for source in sources]

    def as_stated(self, submission: Submission, exercise: Exercise) -> Exercise:
        """With the draw that a learner's own work names, if it has a generator."""
        return exercise

    def markdown(self, submission: Submission, exercise: Exercise) -> list[tuple[Source, Prose]]:
        """The Markdown cells that are part of the answer."""
        return []

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        """Scratch work may prove to be an answer, but is no attempt."""
        return submission.has_attempted(exercise.id)

    def may_answer(self, submission: Submission, exercise: Exercise) -> bool:
        return submission.may_answer(exercise.id)

    def version(self, submission: Submission, exercise: Exercise) -> object:
        """Equal for two submissions where a person would give the answer the same score."""
        return submission.version(exercise.id)

    def texts(self, submission: Submission, exercise: Exercise) -> list[str]:
        """All that a verdict on the answer depends on, as it was typed."""
        answer = self.find(submission, exercise)
        return answer.texts() if isinstance(answer, Answer) else []

    # Grading

    is_marked_by_hand = False

    def preload(self) -> None:  # noqa: B027
        """Import what grading needs, before workers are forked."""

    def prepare(self, context: GradingContext, exercise: Exercise) -> None:  # noqa: B027
        """Do ahead of time what the first verdict would wait for."""

    @abstractmethod
    def grade_all(
        self, context: GradingContext, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        """By id."""

    def still_valid(
        self,
        context: GradingContext,
        submission: Submission,
        earlier: Submission,
        verdicts: Mapping[str, Verdict],
        exercises: Sequence[Exercise],
    ) -> set[str]:
        """The ids whose `verdicts` on an earlier attempt are what judging this one would give."""
        return set()

    # For authors

    depends_on_seed = False
    """Whether another class's seed can change what `verify` finds."""

    def lint(self, exercise: Exercise) -> Iterable[str]:
        """The findings that need nothing to be run."""
        return ()

    def faults(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """Those of its declaration or its check, which keep even the solution from a verdict."""
        return ()

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """Further findings, once its solution has passed."""
        return ()

    def seed_weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """The ones that depend on the class's seed."""
        return ()

    # Display

    is_typeset = False
    """Whether pages show more of an answer than its text."""

    def statement(self, submission: Submission, exercise: Exercise) -> tuple[str, str] | None:
        """The place where the work states the exercise, and that text, if it is not the stub's."""
        return None

    def is_restated(self, submission: Submission, exercise: Exercise) -> bool:
        """Whether that text is not the course's."""
        return False

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        """For the marker's eyes alone: some texts, each with its title."""
        return []

    def writing(self, submission: Submission, exercise: Exercise) -> Writing | None:
        return None

    def comparable(self, submission: Submission, exercise: Exercise) -> Answer | str | None:
        """What two students are unlikely to have alike by chance."""
        answer = self.find(submission, exercise)
        return answer if isinstance(answer, Answer) else None

    def formula(self, exercise: Exercise, answer: Answer) -> str:
        """The answer as one display in LaTeX, if it is mathematics."""
        return ""

    def rows(self, exercise: Exercise, answer: Answer) -> list[TypesetRow]:
        """The same row by row, for a page."""
        return []

    # Answering in a page

    @abstractmethod
    def form(self, exercise: Exercise) -> AnswerForm:
        """It is the same for every learner, and needs no numpy."""

    def own_statement(self, submission: Submission, exercise: Exercise) -> str:
        """In Markdown, if it differs by student."""
        return ""

    def blocks(
        self, submission: Submission, exercise: Exercise, source: Source
    ) -> list[list[Statement]]:
        """Each run of statements there that answers it, and that no other editor may change."""
        return [[item] for item in source.binding(exercise.id) if self.is_definition(item)]

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        """What the form's widget holds for that definition. None if only code can say it."""
        return None

    def entered(self, exercise: Exercise, entry: str) -> str:
        """The definition that `entry` stands for."""
        return entry

    def answer_cell(self, submission: Submission, exercise: Exercise) -> tuple[Source, int] | None:
        """The Markdown cell to answer in, by its number."""
        return None

    def preview(self, exercise: Exercise, entry: str) -> list[TypesetRow]:
        """Mathematics as it is being typed. With none yet, what it is to start from."""
        return []


class IndependentKind(Kind):
    """A kind in which one answer's verdict depends on no other's."""

    def grade_all(
        self, context: GradingContext, submission: Submission, exercises: Sequence[Exercise]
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
    def grade(self, context: GradingContext, submission: Submission, exercise: Exercise) -> Verdict:
        """An exception makes the work wait for review."""
