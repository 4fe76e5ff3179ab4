"""A question: a statement under a heading, and a variable for the answer."""

from __future__ import annotations

import re
import textwrap
from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grader.course import Exercise
from grader.kinds.comments import as_comment
from grader.kinds.kind import Cell, IndependentKind, PublicPart, SolutionWrapper, unwrapped
from grader.kinds.questions import draws
from grader.results import Verdict
from grader.submissions.documents import quoted
from grader.submissions.headings import QuestionHeading
from grader.submissions.question_values import bindings_of, is_mistyped, is_stub
from grader.submissions.sections import QuestionSection, sections_of
from grader.text import without_spaces

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement
    from grader.submissions.submission import Answer

_AROUND_A_STATEMENT = re.compile(
    r"\A### Question .*\s+[\d.]+ points?\s+|\n\nSet `(?:.|\n(?!\n))*\Z"
)
"""A notebook's heading and points, and the instructions for a file."""


class Question(IndependentKind):
    @abstractmethod
    def instructions(self, exercise: Exercise, *, in_notebook: bool) -> list[str]:
        """The paragraphs that follow the statement."""

    @abstractmethod
    def solution_code(self, exercise: Exercise) -> str:
        """The Python that answers it."""

    def public_keys(self, exercise: Exercise) -> dict[str, Any]:
        """What a release's table holds besides what every question's does."""
        return {}

    # What students get

    def gap(self, exercise: Exercise) -> str:
        return f"{exercise.id} = None\n"

    def stub(self, exercise: Exercise) -> str:
        return self._comment(draws.with_draw(exercise)) + self.gap(exercise)

    def solution(self, exercise: Exercise, wrap: SolutionWrapper = unwrapped) -> str:
        exercise = draws.with_draw(exercise)
        return self._comment(exercise) + wrap(self.solution_code(exercise), "")

    def cells(
        self, exercise: Exercise, worth: str, wrap: SolutionWrapper | None = None
    ) -> list[Cell]:
        heading = _heading(exercise := draws.with_draw(exercise))
        parts = [heading.markdown, worth, *self._paragraphs(exercise, in_notebook=True)]
        code = wrap(self.solution_code(exercise), "") if wrap else self.gap(exercise)
        # A kernel sees only the code cells, so the draw is named there too.
        return [("markdown", "\n\n".join(parts)), ("code", f"{heading.comment}\n{code}")]

    def public_part(self, context: GradingContext, exercise: Exercise) -> PublicPart:
        table = {key: exercise.spec[key] for key in ("kind", "statement")}
        table |= {"points": exercise.points, "hints": exercise.hints, "released": True}
        return PublicPart(table | self.public_keys(exercise), {})

    def _comment(self, exercise: Exercise) -> str:
        text = "\n\n".join(self._paragraphs(exercise, in_notebook=False))
        return f"{_heading(exercise).comment}\n{as_comment(text.splitlines())}"

    def _paragraphs(self, exercise: Exercise, *, in_notebook: bool) -> list[str]:
        statement = dedented(draws.statement_of(exercise))
        return [statement, *self.instructions(exercise, in_notebook=in_notebook)]

    # Finding the answer

    def sections(self, submission: Submission, exercise: Exercise) -> list[QuestionSection]:
        if draws.is_drawn(exercise):
            return sections_of(submission, exercise, None)
        texts = [x for form in (False, True) for x in self._paragraphs(exercise, in_notebook=form)]
        return sections_of(submission, exercise, " ".join(texts))

    def bindings(self, submission: Submission, exercise: Exercise) -> list[list[Answer]]:
        """The statements that set its variable, grouped by file.

        If a file that states the question sets it, other files do not count.
        """
        by_file: dict[Source, list[Answer]] = {}
        for answer in bindings_of(submission, exercise.id):
            by_file.setdefault(answer.source, []).append(answer)
        if len(by_file) < 2:
            return list(by_file.values())
        stating = {x.source for x in self.sections(submission, exercise) if x.statement}
        return [own for source, own in by_file.items() if source in stating] or [*by_file.values()]

    def absent(self, submission: Submission, exercise: Exercise) -> Verdict:
        """The verdict when nothing certainly answers the question."""
        sections, name = self.sections(submission, exercise), exercise.id
        places = (quoted(x.place, x.text) for own in sections for x in own.answers + own.remarks)
        if place := next(places, None) or submission.documents.assigning(name):
            return Verdict("review", f"The answer may stand in text that is not run: {place}")
        if line := next(_near_misses(submission, sections, name), None):
            fix = f"Write {name} = and your answer, outside any function and with no indent."
            return Verdict("review", f"{fix}\n{line}")
        verdict = submission.absent(name)
        return Verdict("todo", "Not started.") if sections and verdict.status == "todo" else verdict

    def is_definition(self, statement: Statement) -> bool:
        return statement.role in ("constant", "code", "broken")

    def places(
        self, submission: Submission, exercise: Exercise
    ) -> list[tuple[Source, list[Statement]]]:
        """Skips files that do not state the question and only have a variable of the same name."""
        name, bindings = exercise.id, bindings_of(submission, exercise.id)
        sources = [x.source for x in self.sections(submission, exercise) if x.statement]
        if any(item.source in sources for item in bindings):
            bindings = [item for item in bindings if item.source in sources]
        else:
            bindings = [item for item in bindings if self.is_attempt(exercise, item)]
        found: dict[Source, list[Statement]] = {source: [] for source in sources}
        for source in submission.codebase.mentioning(name):
            own = [x for x in source.binding(name) if is_stub(source, x, name)]
            if own := own + [item.statement for item in bindings if item.source is source]:
                found[source] = sorted(own, key=lambda item: item.line)
        return list(found.items())

    @abstractmethod
    def is_attempt(self, exercise: Exercise, answer: Answer) -> bool:
        """Whether the value has the form of an answer, wherever it stands."""

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        bindings = bindings_of(submission, exercise.id)
        sections = self.sections(submission, exercise) if bindings else []
        stating = {item.source for item in sections if item.statement}
        return any(x.source in stating or self.is_attempt(exercise, x) for x in bindings)

    # Display

    def statement(self, submission: Submission, exercise: Exercise) -> tuple[str, str] | None:
        stating = (item for item in self.sections(submission, exercise) if item.statement)
        return next(((item.place, item.statement.strip()) for item in stating), None)

    def is_restated(self, submission: Submission, exercise: Exercise) -> bool:
        if draws.is_drawn(exercise) or not (found := self.statement(submission, exercise)):
            return False
        forms = (self._paragraphs(exercise, in_notebook=form) for form in (False, True))
        return not any(without_spaces("".join(form)) in without_spaces(found[1]) for form in forms)

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        return [("The question", dedented(exercise.spec["statement"]))]

    def comparable(self, submission: Submission, exercise: Exercise) -> Answer | str | None:
        return None

    # Answering in a page

    def common_statement(self, exercise: Exercise) -> str:
        return "" if draws.is_drawn(exercise) else dedented(exercise.spec["statement"])

    def own_statement(self, submission: Submission, exercise: Exercise) -> str:
        if not draws.is_drawn(exercise):
            return ""
        if (stated := self.as_stated(submission, exercise)).draw:
            return dedented(draws.statement_of(stated))
        # A release holds no draw, so only the student's file has the numbers.
        _, text = self.statement(submission, exercise) or ("", "")
        return _AROUND_A_STATEMENT.sub("", text)


def dedented(text: str) -> str:
    return textwrap.dedent(text).strip()


def _heading(exercise: Exercise) -> QuestionHeading:
    return QuestionHeading(exercise.id, exercise.draw.name if exercise.draw else "")


def _near_misses(
    submission: Submission, sections: list[QuestionSection], name: str
) -> Iterator[str]:
    """Quote each piece of code that gives the variable no value, but may be meant to."""
    indented = re.compile(rf"\s+{name}\s*=\s*(?!None\b)\S")
    for source in submission.codebase.mentioning(name):
        for item in source.statements:
            if name in item.effects.functions or name in item.effects_later.stores:
                yield source.quote(item.line)
            elif item.broken:
                lines = enumerate(item.broken.text.split("\n"), item.broken.line)
                yield from (source.quote(number) for number, x in lines if indented.match(x))
    for own in sections:
        yield from (own.source.quote(x.line) for x in own.code if is_mistyped(own.source, x, name))
