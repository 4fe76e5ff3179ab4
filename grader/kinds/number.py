"""A number: typed, or worked out by code. It may be drawn from a generator."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import msgspec

from grader.course import Exercise
from grader.course.findings import Advice
from grader.course.questions import PLACEHOLDER, Draw, NumberTable
from grader.errors import InputError
from grader.kinds.answer_forms import AnswerForm
from grader.kinds.questions import draws
from grader.kinds.questions.numerals import values_of
from grader.kinds.questions.question import dedented
from grader.kinds.questions.valued import (
    Interpretation,
    InvalidValue,
    UnclearValue,
    ValuedQuestion,
    WrongType,
    quote_value,
)
from grader.results import PASSED, Verdict
from grader.text import listed, shorten, some

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement

_ROUNDING = Fraction(1, 10**12)
"""The relative error that floating-point arithmetic is allowed."""
_DRAWS_TRIED = 200
_NUMERAL = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?!\w)")


class Number(ValuedQuestion):
    def instructions(self, exercise: Exercise, *, in_notebook: bool) -> list[str]:
        how = self._precision(exercise)
        return [f"Set `{exercise.id}` to the number, {how}, or to code that works it out."]

    def _precision(self, exercise: Exercise) -> str:
        tolerance = _table(exercise).tolerance
        return f"to within {self.show(_exact(tolerance))}" if tolerance else "exactly"

    def solution_code(self, exercise: Exercise) -> str:
        return f"{exercise.id} = {_key(exercise)[0]!r}\n"

    def public_keys(self, exercise: Exercise) -> dict[str, Any]:
        return {"tolerance": _table(exercise).tolerance or 0.0, "drawn": draws.is_drawn(exercise)}

    def read(self, exercise: Exercise, value: object) -> Interpretation:
        while isinstance(value, list | tuple | set) and len(value) == 1:
            (value,) = value
        if isinstance(value, complex) and not value.imag:
            value = value.real
        if isinstance(value, str):
            return self._read_text(exercise, value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise WrongType(f"{exercise.id} must be one number, and it is {quote_value(value)}.")
        if isinstance(value, float) and not math.isfinite(value):
            raise InvalidValue(f"{exercise.id} must be a finite number, and it is {value}.")
        return Interpretation(_exact(value))

    def _read_text(self, exercise: Exercise, text: str) -> Interpretation:
        numeral = text.strip().strip("$").strip()
        is_percent = numeral.endswith("%")
        if not (values := values_of(numeral.removesuffix("%").removesuffix("\\"))):
            fix = f"Write the number alone, as in {exercise.id} = 1.5."
            raise UnclearValue(f"{quote_value(text)} cannot be read as a number. {fix}")
        shares = [item / 100 for item in values] if is_percent else []
        if len(values) > 1:
            either = " or ".join(map(self.show, shares or values))
            advice = f"{quote_value(text)} may mean {either}. Write it with no comma."
            return Interpretation(None, (*shares, *values), advice)
        if is_percent:
            advice = f"{quote_value(text)} is {self.show(shares[0])}. If the question asks for a "
            return Interpretation(
                shares[0], (values[0],), advice + "percentage, leave out the % sign."
            )
        return Interpretation(values[0])

    def show(self, meant: Hashable) -> str:
        assert isinstance(meant, Fraction)
        if abs(meant) > sys.float_info.max:
            return "a number of over 300 digits"
        is_count = meant.denominator == 1 and abs(meant) < 10**30
        return str(meant) if is_count else f"{float(meant):.15g}"

    def compare(self, exercise: Exercise, meant: Hashable) -> Verdict:
        assert isinstance(meant, Fraction)
        table, (answer, mistakes) = _table(exercise), _key(exercise)
        if _is_near(meant, answer, table):
            return PASSED
        message = f"{self.show(meant)} is not right."
        detail = ""
        if exercise.draw:
            detail = f"The answer to this draw is {answer!r}."
            message += f" You were asked, in draw {exercise.draw.name}:"
            message += f"\n{shorten(dedented(draws.statement_of(exercise)), 1000)}"
        for name, value in mistakes.items():
            if name in table.mistakes and _is_near(meant, value, table):
                says = " ".join(table.mistakes[name].says.split())
                return Verdict("failed", f"{says}\n{message}", name, detail=detail)
        return Verdict("failed", message, detail=detail, behaviour=self.show(meant))

    def as_given(
        self, context: GradingContext, submission: Submission, exercise: Exercise
    ) -> Exercise | Verdict:
        if not _table(exercise).generator or exercise.draw:
            return exercise
        if len(named := self._named_draws(submission, exercise)) > 1:
            return Verdict("review", f"It names several draws, {some(named, 5)}. Keep one.")
        if context.own_work and named:
            if draw := draws.reproduced(exercise, named[0]):
                return draws.with_draw(exercise, draw)
            fix = f"`mlkata draw {exercise.id}` gives you a new one."
            return Verdict("review", f"The course has no draw {shorten(named[0], 40)}. {fix}")
        given = submission.upload.draws.get(exercise.id) or (draws.draw_of(exercise, 0),)
        if len(found := [item for item in given if item.name in named or not named]) == 1:
            # Draw it again if possible, so that a fix of the generator's answer takes effect.
            return draws.with_draw(exercise, draws.reproduced(exercise, found[0].name) or found[0])
        own = listed(item.name for item in given)
        cause = f"names draw {shorten(named[0], 40)}" if named else "names no draw"
        return Verdict("review", f"It {cause}, and its author was given {own}.")

    def as_stated(self, submission: Submission, exercise: Exercise) -> Exercise:
        named = self._named_draws(submission, exercise) if _table(exercise).generator else []
        return (
            draws.with_draw(exercise, draws.reproduced(exercise, named[0])) if named else exercise
        )

    def as_released(self, release: Submission, exercise: Exercise) -> Exercise:
        """Only the draw's name and values are read, never an answer or a remark."""
        if not draws.is_drawn(exercise):
            return exercise
        statement = exercise.spec["statement"]
        for section in self.sections(release, exercise):
            for in_notebook in (False, True):
                parts = [statement, *self.instructions(exercise, in_notebook=in_notebook)]
                found = re.search(_pattern("\n".join(parts)), section.statement, re.DOTALL)
                if found and len(section.draws) == 1:
                    values = dict(zip(PLACEHOLDER.findall(statement), found.groups(), strict=True))
                    return draws.with_draw(exercise, Draw(min(section.draws), values, 0, {}))
        fix = "Unzip the release anew."
        raise InputError(f"The statement of {exercise.id} is not as released. {fix}")

    def _named_draws(self, submission: Submission, exercise: Exercise) -> list[str]:
        """The draws named in the files that answer the question, or else in any file."""
        answering = {own[0].source for own in self.bindings(submission, exercise)}
        sections = [item for item in self.sections(submission, exercise) if item.draws]
        sections = [item for item in sections if item.source in answering] or sections
        return sorted({name for item in sections for name in item.draws})

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        if (table := _table(exercise)).answer is None:
            return super().guide(exercise)
        answer = f"{table.answer!r}, to within {table.tolerance or 0:g}"
        return [*super().guide(exercise), ("The answer", answer)]

    # Answering in a page

    def form(self, exercise: Exercise) -> AnswerForm:
        label = f"The number, {self._precision(exercise)}, or Python that works it out"
        return AnswerForm("line", self.common_statement(exercise), label=label)

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        if found := re.fullmatch(rf"{exercise.id} *=(.*)", source.text_of(statement)):
            return "" if (value := found[1].strip()) == "None" else value
        return None

    def entered(self, exercise: Exercise, entry: str) -> str:
        return f"{exercise.id} = {entry.strip() or None}"

    # For authors

    def wrong_answers(self, exercise: Exercise) -> dict[str, object]:
        return dict(_key(exercise)[1])

    def faults(self, context: GradingContext, exercise: Exercise) -> Iterator[str]:
        try:
            if draws.is_drawn(exercise):
                self._try_generator(exercise)
        except InputError as error:
            yield str(error)

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterator[str]:
        exercise, table = draws.with_draw(exercise), _table(exercise)
        yield from super().weaknesses(context, exercise)
        says = [("mistakes", item.says) for item in table.mistakes.values()]
        for key, text in [*(("hints", hint) for hint in table.hints), *says]:
            numbers = map(Fraction, _NUMERAL.findall(text))
            if table.answer is not None and any(_is_near(x, table.answer, table) for x in numbers):
                where = exercise.chapter.place(exercise.file, exercise.id, key)
                yield Advice(f"{where}: [{exercise.id}] has its answer in `{key}`. Take it out.")

    def _try_generator(self, exercise: Exercise) -> None:
        table, shown = _table(exercise), PLACEHOLDER.findall(exercise.spec["statement"])
        made = [draws.draw_of(exercise, seed) for seed in range(_DRAWS_TRIED)]
        by_statement: dict[tuple[str, ...], Draw] = {}
        for seed, draw in enumerate(made):
            if draws.draw_of(exercise, seed) != draw:
                raise draws.fault_in(exercise, "gives another draw on every run. Draw from `rng`")
            first = by_statement.setdefault(tuple(draw.values[name] for name in shown), draw)
            if not _is_near(_exact(first.answer), draw.answer, table):
                fix = "Show all that the answer depends on, as {{name}} in the statement"
                raise draws.fault_in(exercise, f"gives one statement several answers. {fix}")
        if all(_is_near(_exact(made[0].answer), draw.answer, table) for draw in made):
            raise draws.fault_in(exercise, "gives every draw one answer. Vary it, or use `answer`")
        for name in table.mistakes:
            if not any(name in draw.mistakes for draw in made):
                fix = f'Return it, as in "mistakes": {{"{name}": 1.5}}'
                raise draws.fault_in(exercise, f"has no number for the mistake {name}. {fix}")


def _table(exercise: Exercise) -> NumberTable:
    return msgspec.convert(exercise.spec, NumberTable)


def _key(exercise: Exercise) -> tuple[Any, dict[str, Any]]:
    """The right number, and that of each mistake."""
    if exercise.draw:
        return exercise.draw.answer, exercise.draw.mistakes
    table = _table(exercise)
    return table.answer, {name: item.answer for name, item in table.mistakes.items()}


def _pattern(template: str) -> str:
    """A regex for the statement with any values, wherever its lines are broken."""
    texts = PLACEHOLDER.split(template)[::2]
    return r"\s*(.+?)\s*".join(r"\s*".join(map(re.escape, text.split())) for text in texts)


def _exact(number: float) -> Fraction:
    """The number as the decimal that was typed, and not the nearest binary fraction."""
    return Fraction(repr(number)) if isinstance(number, float) else Fraction(number)


def _is_near(got: Fraction, number: float, table: NumberTable) -> bool:
    want, tolerance = _exact(number), _exact(table.tolerance or 0)
    are_whole = got.denominator == want.denominator == 1
    slack = 0 if are_whole else max(abs(want), tolerance) * _ROUNDING
    return abs(got - want) <= tolerance + slack
