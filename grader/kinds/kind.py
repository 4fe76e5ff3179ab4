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
"""Takes a solution's lines and their indentation, and returns the text to write for them."""
Cell = tuple[str, str]
"""A notebook cell's type, `code` or `markdown`, and its text."""


def unwrapped(lines: str, indent: str) -> str:
    return lines


class PublicPart(NamedTuple):
    table: dict[str, Any]
    """The exercise's table in the release's copy of the TOML file that declares it."""
    files: dict[str, bytes]
    """Further files of the chapter, by name."""


class Writing(NamedTuple):
    """The parts of an answer that a person reads."""

    texts: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    """The pictures of notebook cells, in Base64."""
    files: tuple[str, ...] = ()
    """Paths in the submission."""
    is_certain: bool = True
    """False if this only may be the answer."""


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
        """Its notebook cells: the introduction, the one to answer in, and any given code.

        With `wrap`, the answer's cell holds the solution.
        """
        text = self.solution(exercise, wrap) if wrap else self.stub(exercise)
        return [("markdown", f"### `{exercise.id}`\n\n{worth}"), ("code", text)]

    @abstractmethod
    def secrets(self, exercise: Exercise) -> list[str]:
        """The texts that would give the answer away."""

    @abstractmethod
    def public_part(self, context: GradingContext, exercise: Exercise) -> PublicPart:
        """What a release holds of the exercise."""

    # Finding the answer, which runs nothing

    def find(self, submission: Submission, exercise: Exercise) -> Answer | Verdict:
        """The answer, or the verdict if there is none to judge."""
        return submission.answer(exercise.id)

    @abstractmethod
    def is_definition(self, statement: Statement) -> bool:
        """Whether a statement that binds the id is the stub or an answer, and not scratch work."""

    def places(
        self, submission: Submission, exercise: Exercise
    ) -> list[tuple[Source, list[Statement]]]:
        """Each file that has the stub or an answer, with those statements."""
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
        """The exercise with the draw that a learner's own work names, if it has a generator."""
        return exercise

    def as_released(self, release: Submission, exercise: Exercise) -> Exercise:
        """The exercise with the draw that a release's files state. Its course holds none."""
        return exercise

    def markdown(self, submission: Submission, exercise: Exercise) -> list[tuple[Source, Prose]]:
        """The Markdown cells that are part of the answer."""
        return []

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        """Whether there is a real attempt. Scratch work that sets the same name is none."""
        return submission.has_attempted(exercise.id)

    def may_answer(self, submission: Submission, exercise: Exercise) -> bool:
        """Whether anything in the submission may prove to be an answer."""
        return submission.may_answer(exercise.id)

    def version(self, submission: Submission, exercise: Exercise) -> object:
        """A value that is equal for two submissions if a person would give them the same score."""
        return submission.version(exercise.id)

    def texts(self, submission: Submission, exercise: Exercise) -> list[str]:
        """All that a verdict on the answer depends on, as it was typed."""
        answer = self.find(submission, exercise)
        return answer.texts() if isinstance(answer, Answer) else []

    # Grading

    is_marked_by_hand = False
    has_calls = False
    """Whether its checks call the student's code, so that `debug` can replay a call."""

    def preload(self) -> None:  # noqa: B027
        """Import what grading needs, before workers are forked."""

    def prepare(self, context: GradingContext, exercise: Exercise) -> None:  # noqa: B027
        """Do slow set-up now, so that the first verdict need not wait for it."""

    @abstractmethod
    def grade_all(
        self, context: GradingContext, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        """The verdicts, by exercise id."""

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
        """What `verify` can find without running anything."""
        return ()

    def faults(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """Faults of the declaration or the check that keep even the solution from a verdict."""
        return ()

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """What else `verify` finds, once the solution has passed."""
        return ()

    def seed_weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        """The weaknesses that depend on the class's seed."""
        return ()

    # Display

    is_typeset = False
    """Whether pages show more of an answer than its text."""

    def statement(self, submission: Submission, exercise: Exercise) -> tuple[str, str] | None:
        """Where the submission has its own copy of the statement, and the text of that copy."""
        return None

    def is_restated(self, submission: Submission, exercise: Exercise) -> bool:
        """Whether the submission's copy of the statement differs from the course's."""
        return False

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        """Titled texts for the marker alone, such as the model answer."""
        return []

    def writing(self, submission: Submission, exercise: Exercise) -> Writing | None:
        """What a marker reads, if the answer is not code."""
        return None

    def comparable(self, submission: Submission, exercise: Exercise) -> Answer | str | None:
        """What the similarity report compares: something that is unlikely to be alike by chance."""
        answer = self.find(submission, exercise)
        return answer if isinstance(answer, Answer) else None

    def formula(self, exercise: Exercise, answer: Answer) -> str:
        """The answer as one display in LaTeX, if it is mathematics."""
        return ""

    def rows(self, exercise: Exercise, answer: Answer) -> list[TypesetRow]:
        """The answer's mathematics row by row, for a page."""
        return []

    # Answering in a page

    @abstractmethod
    def form(self, exercise: Exercise) -> AnswerForm:
        """The form to answer in. It is the same for every learner, and needs no numpy."""

    def own_statement(self, submission: Submission, exercise: Exercise) -> str:
        """This student's statement in Markdown, if it differs by student."""
        return ""

    def blocks(
        self, submission: Submission, exercise: Exercise, source: Source
    ) -> list[list[Statement]]:
        """Each run of statements in the file that answers it.

        Only its own editor may change them.
        """
        return [[item] for item in source.binding(exercise.id) if self.is_definition(item)]

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        """The form's text for that statement, or None if it can be edited only as code."""
        return None

    def entered(self, exercise: Exercise, entry: str) -> str:
        """The Python statement for the form's text: the inverse of `entry`."""
        return entry

    def answer_cell(self, submission: Submission, exercise: Exercise) -> tuple[Source, int] | None:
        """The file and the number of the Markdown cell to answer in, if there is one."""
        return None

    def preview(self, exercise: Exercise, entry: str) -> list[TypesetRow]:
        """Typeset the entry as it is being typed. For an empty entry, typeset the start."""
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
        """Grade one exercise. If this raises, the work waits for review."""
