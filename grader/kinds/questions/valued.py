"""A question whose answer is a value, which the judge reads and compares with the author's."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
from abc import abstractmethod
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from grader.course import Exercise
from grader.course.findings import Advice
from grader.kinds.kind import Writing
from grader.kinds.questions.question import Question
from grader.results import Verdict
from grader.submissions import Submission, Upload
from grader.submissions.question_values import bindings_of, plain_value, typed_value
from grader.submissions.submission import Answer
from grader.text import listed, one_line, shorten

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext

_MOST_BINDINGS = 20
"""The most values that are judged for one question. Each may need its own sandbox."""


class Interpretation(NamedTuple):
    """What a student's value is taken to mean."""

    meant: Hashable | None
    """None if there is no telling which of the `others` it is."""
    others: tuple[Hashable, ...] = ()
    """What else its author may have meant."""
    advice: str = ""
    """How to leave no doubt."""


class InvalidValue(Exception):
    """The value is understood, and cannot be right. The message names the cause."""


class WrongType(InvalidValue):
    """The value is of a type that no answer has, so it may be scratch work."""


class UnclearValue(Exception):
    """The judge cannot read the value, but a person may be able to."""


class ValuedQuestion(Question):
    @abstractmethod
    def read(self, exercise: Exercise, value: object) -> Interpretation:
        """Interpret a value without looking at the right answer.

        Raises InvalidValue or UnclearValue.
        """

    @abstractmethod
    def show(self, meant: Hashable) -> str: ...

    @abstractmethod
    def compare(self, exercise: Exercise, meant: Hashable) -> Verdict:
        """Passed or failed. The message does not give the right answer away."""

    @abstractmethod
    def wrong_answers(self, exercise: Exercise) -> dict[str, object]:
        """A value for each explained mistake, by its name."""

    def as_given(
        self, context: GradingContext, submission: Submission, exercise: Exercise
    ) -> Exercise | Verdict:
        """The question as it was put to this student."""
        return exercise

    def literal(self, answer: Answer) -> object:
        """The value, or its text if it is no Python. Raises ValueError if code has to run."""
        source, statement = answer.source, answer.statement
        if statement.broken:
            return typed_value(source, statement)
        if (node := plain_value(statement)) is None:
            raise ValueError
        try:
            value = ast.literal_eval(node)
        except (TypeError, OverflowError, RecursionError, MemoryError):
            raise ValueError from None
        # To Python, `0,971` is two numbers.
        if type(value) is tuple and value[1:] and {int, float}.issuperset(map(type, value)):
            return typed_value(source, statement)
        return value

    # Finding the answer

    def find(self, submission: Submission, exercise: Exercise) -> Answer | Verdict:
        bindings = self.bindings(submission, exercise)
        return bindings[0][-1] if bindings else self.absent(submission, exercise)

    def is_attempt(self, exercise: Exercise, answer: Answer) -> bool:
        with contextlib.suppress(ValueError, InvalidValue, UnclearValue):
            return bool(self.read(exercise, self.literal(answer)))
        return False

    def may_answer(self, submission: Submission, exercise: Exercise) -> bool:
        return bool(bindings_of(submission, exercise.id))

    def version(self, submission: Submission, exercise: Exercise) -> object:
        bindings = bindings_of(submission, exercise.id)
        if bindings:
            reaches = [item.reach for item in bindings]
            is_whole = not any(item.unreadable or item.undefined for item in reaches)
        else:
            is_whole = self.absent(submission, exercise).status == "todo"
        sections = self.sections(submission, exercise)
        return (
            tuple(item.reach.version() for item in bindings),
            frozenset(name for item in sections for name in item.draws),
            () if bindings else tuple(x.text for item in sections for x in item.remarks),
            is_whole or submission.non_code_version(),
        )

    def texts(self, submission: Submission, exercise: Exercise) -> list[str]:
        names = {name for item in self.sections(submission, exercise) for name in item.draws}
        bindings = bindings_of(submission, exercise.id)
        return [*(text for item in bindings for text in item.texts()), *sorted(names)]

    def writing(self, submission: Submission, exercise: Exercise) -> Writing | None:
        if bindings_of(submission, exercise.id):
            return None
        sections = self.sections(submission, exercise)
        texts = tuple(x.text for item in sections for x in item.answers + item.remarks)
        return Writing(texts, files=tuple(submission.documents.unread), is_certain=False)

    # Grading

    def grade(self, context: GradingContext, submission: Submission, exercise: Exercise) -> Verdict:
        """In each file the last value counts. A wrong one waits if another may be right."""
        if not (by_file := self.bindings(submission, exercise)):
            return self.absent(submission, exercise)
        if isinstance(given := self.as_given(context, submission, exercise), Verdict):
            return given
        candidates = _Candidates(self, context, submission, given)
        finals = [candidates.final(own) for own in by_file[:_MOST_BINDINGS]]
        verdict = candidates.verdict(finals[0])
        if by_file[_MOST_BINDINGS:] or not all(candidates.agree(finals[0], x) for x in finals[1:]):
            return Verdict("review", f"There are different answers in {_places(finals)}. Keep one.")
        if verdict.status in ("passed", "answered", "review") or candidates.is_released:
            return verdict
        seen = {item.statement for item in finals}
        others = [x for x in bindings_of(submission, exercise.id) if x.statement not in seen]
        rivals = (x for x in others if candidates.verdict(x).status in ("passed", "review"))
        if others[_MOST_BINDINGS:] or any(rivals):
            places = _places([*finals, *others])
            return Verdict("review", f"{exercise.id} is set in {places}. Keep only your answer.")
        return verdict

    # For authors

    def secrets(self, exercise: Exercise) -> list[str]:
        return [self.solution_code(exercise)] if "answer" in exercise.spec else []

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterator[str]:
        where = f"{exercise.place}: [{exercise.id}]"
        released = dataclasses.replace(exercise, spec=self.public_part(context, exercise).table)
        texts = {"": self.solution_code(exercise)}
        for name, value in self.wrong_answers(exercise).items():
            texts[name] = f"{exercise.id} = {value!r}\n"
        for name, text in texts.items():
            work = Submission(Upload({"solution.py": text.encode()}), context.course.ids)
            if (status := self.grade(context, work, released).status) != "answered":
                yield f"{where} is {status} in a release, on `{text.strip()}`. Reword it."
            if name and (verdict := self.grade(context, work, exercise)).mistake != name:
                taken = verdict.mistake or "the right answer"
                finding = (
                    f"{exercise.chapter.place(exercise.file, exercise.id, name)}: [{exercise.id}] "
                    f"has a mistake, {name}, that is taken for {taken}. Change its answer."
                )
                yield Advice(finding) if exercise.draw else finding


class _Candidates:
    """The values that one submission gives one question. Each is worked out once."""

    def __init__(
        self,
        kind: ValuedQuestion,
        context: GradingContext,
        submission: Submission,
        exercise: Exercise,
    ) -> None:
        self._kind, self._context = kind, context
        self._submission, self._exercise = submission, exercise
        self.is_released = bool(exercise.spec.get("released"))
        self._is_graded = not (self.is_released or context.own_work)
        self._verdicts: dict[Answer, Verdict] = {}
        self._of_other_type: set[Answer] = set()
        self._interpretations: dict[Answer, Interpretation] = {}

    def final(self, bindings: list[Answer]) -> Answer:
        """The binding that counts: the last, unless it reuses the name for an array or the like."""
        for answer in bindings[::-1][:_MOST_BINDINGS]:
            self.verdict(answer)
            if answer in self._interpretations:
                return answer
            if answer not in self._of_other_type or self._exercise.id in answer.statement.reads:
                break
        return bindings[-1]

    def agree(self, one: Answer, other: Answer) -> bool:
        first, second = self.verdict(one), self.verdict(other)
        if self.is_released:
            return self._interpretations.get(one) == self._interpretations.get(other)
        return first.credit == second.credit and second.status != "review"

    def verdict(self, answer: Answer) -> Verdict:
        if answer not in self._verdicts:
            self._verdicts[answer] = self._judge(answer)
        return self._verdicts[answer]

    def _judge(self, answer: Answer) -> Verdict:
        with contextlib.suppress(ValueError):
            return self._judge_value(answer, self._kind.literal(answer))
        from grader.kinds.questions.evaluation import evaluate

        found = evaluate(self._context, self._submission, self._exercise, answer)
        if isinstance(found, Verdict):
            return found
        verdict = self._judge_value(answer, found.value)
        if verdict.status == "passed":
            return verdict
        if found.review_reason:
            return Verdict("review", found.review_reason)
        return dataclasses.replace(verdict, message="\n".join([verdict.message, *found.causes]))

    def _judge_value(self, answer: Answer, value: object) -> Verdict:
        kind, exercise = self._kind, self._exercise
        place = answer.source.quote(answer.statement.line)
        try:
            interpretation = kind.read(exercise, value)
        except InvalidValue as error:
            self._of_other_type.update([answer] if isinstance(error, WrongType) else [])
            return Verdict("error", f"{error}\n{place}")
        except UnclearValue as error:
            broken = answer.statement.broken
            return self._unclear(
                "\n".join([str(error), *([broken.error] if broken else []), place])
            )
        self._interpretations[answer] = interpretation
        if interpretation.meant is None and not self._is_graded:
            return self._unclear(f"{interpretation.advice}\n{place}")
        if self.is_released:
            told = (
                f"Read as {kind.show(interpretation.meant)}. Grading tells whether that is right."
            )
            return Verdict("answered", f"{told} {interpretation.advice}".strip())
        meanings = [
            item for item in (interpretation.meant, *interpretation.others) if item is not None
        ]
        first, *rest = (kind.compare(exercise, item) for item in meanings)
        if interpretation.meant is not None and first.status == "passed":
            return first
        if any(item.status != first.status for item in rest):
            return self._unclear(f"{interpretation.advice}\n{place}")
        return first

    def _unclear(self, message: str) -> Verdict:
        return Verdict("review" if self._is_graded else "error", message)


def quote_value(value: object) -> str:
    return shorten(one_line(repr(value)), 80) if isinstance(value, str) else _type_of(value)


def _type_of(value: object) -> str:
    if isinstance(value, Exception):  # it stands for what could not leave the sandbox
        return shorten(one_line(str(value)), 80)
    if isinstance(value, list | tuple | set | dict):
        return f"a collection of {len(value)} items"
    is_short = value is None or isinstance(value, bool | float | complex)
    return repr(value) if is_short else f"of the type {type(value).__name__}"


def _places(answers: list[Answer]) -> str:
    return listed(item.source.where(item.statement.line) for item in answers[:5])
