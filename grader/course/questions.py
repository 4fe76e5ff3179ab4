"""The tables of questions.toml, and the faults that keep one from being a question."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from grader.course.parsing import convert, place, suggest
from grader.errors import InputError
from grader.text import listed

QUESTIONS = "questions.toml"
GENERATORS = "generators.py"
PLACEHOLDER = re.compile(r"\{\{ *([^\W\d]\w*) *\}\}")
"""A `{{name}}` in a drawn statement. Single braces and dollar signs belong to LaTeX."""

_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f]|(?<=[^\n\t])\t(?=[a-z])")
"""What TOML makes of \\beta, \\frac, \\rho or \\times between double quotes."""

Difficulty = Literal["easy", "medium", "hard"]
Fault = tuple[str, str]
"""A key, and what is wrong with it."""


class Draw(msgspec.Struct, frozen=True):
    """One instance of a question that has a generator."""

    name: str
    values: dict[str, str]
    """For the statement's placeholders."""
    answer: int | float
    mistakes: dict[str, int | float]


Draws = dict[str, tuple[Draw, ...]]
"""By the id of their question."""


class MistakeTable(msgspec.Struct, forbid_unknown_fields=True):
    says: str
    answer: int | float | str | None = None


class QuestionTable(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    kind: str
    statement: str
    points: Annotated[float, msgspec.Meta(ge=0, le=10**6)] = 1.0
    hints: tuple[str, ...] = ()
    difficulty: Difficulty | None = None
    core: bool = True
    released: bool = False
    """Whether it is a release's copy, which has no answer."""

    takes_files: ClassVar[bool] = False

    def texts(self) -> Iterator[tuple[str, str]]:
        yield "statement", self.statement
        yield from (("hints", hint) for hint in self.hints)

    def faults(self) -> Iterator[Fault]:
        if not self.statement.strip():
            yield "statement", "has an empty statement. Write the question there."
        for key, text in self.texts():
            if _ESCAPED.search(text):
                fix = "Put text with a backslash in 'single quotes'."
                yield key, f"has a backslash in `{key}` that became a control character. {fix}"


class NumberTable(QuestionTable, kw_only=True):
    answer: int | float | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0)] | None = None
    generator: str = ""
    mistakes: dict[str, MistakeTable] = {}
    drawn: bool = False
    """What a release has in place of `generator`."""

    def texts(self) -> Iterator[tuple[str, str]]:
        yield from QuestionTable.texts(self)
        yield from (("mistakes", item.says) for item in self.mistakes.values())

    def faults(self) -> Iterator[Fault]:
        yield from QuestionTable.faults(self)
        if self.released:
            return
        if self.drawn:
            yield "drawn", f"has `drawn`. Name a function of {GENERATORS} in `generator` instead."
        if (self.answer is None) == (not self.generator):
            yield "answer", "needs either `answer` or `generator`. Give it one of them."
        for key, value in (("answer", self.answer), ("tolerance", self.tolerance)):
            if isinstance(value, float) and not math.isfinite(value):
                yield key, f"has {key} = {value}. Give it a finite number."
        if self.tolerance is None and self.answer is not None and self.answer % 1:
            yield "answer", "needs a `tolerance`, as its answer is no whole number. Give it one."
        for name, mistake in self.mistakes.items():
            if self.generator and mistake.answer is not None:
                yield (
                    name,
                    f"is drawn, so the number of {name} is too. Return it from the generator.",
                )
            if not (self.generator or is_finite(mistake.answer)):
                yield name, f"needs a number as the `answer` of its mistake {name}. Give it one."


class ChoiceTable(QuestionTable, kw_only=True):
    options: dict[str, str]
    answer: str | list[str] | None = None
    mistakes: dict[str, MistakeTable] = {}
    multiple: bool = False
    """What a release has in place of a list as the `answer`."""

    @property
    def letters(self) -> frozenset[str]:
        """The letters of the right options, in lower case."""
        right = [self.answer] if isinstance(self.answer, str) else self.answer or []
        return frozenset(letter.lower() for letter in right)

    def texts(self) -> Iterator[tuple[str, str]]:
        yield from QuestionTable.texts(self)
        yield from (("options", text) for text in self.options.values())
        yield from (("mistakes", item.says) for item in self.mistakes.values())

    def faults(self) -> Iterator[Fault]:
        yield from QuestionTable.faults(self)
        keys = [key.lower() for key in self.options]
        if len(keys) < 2:
            yield "options", "needs two options or more. Add some."
        for key in keys:
            if not (len(key) == 1 and key.isalpha()) or keys.count(key) > 1:
                yield "options", f"has the option {key!r}. Give each option a letter of its own."
        texts = [text.strip() for text in self.options.values()]
        if not all(texts) or len(set(texts)) < len(texts):
            yield "options", "has an option that is empty, or repeats another. Reword it."
        if self.released:
            return
        if self.multiple:
            yield "multiple", "has `multiple`. Give a list as the `answer` instead."
        if not self.letters:
            yield "answer", "needs an `answer`. Give it a letter, or a list of them."
        for letter in sorted(self.letters.difference(keys)):
            yield "answer", f"has the answer {letter!r}. Give one of its options, {listed(keys)}."
        for name, mistake in self.mistakes.items():
            if str(mistake.answer).lower() not in set(keys) - self.letters:
                yield name, f"needs a wrong option's letter as the `answer` of its mistake {name}."


class WrittenTable(QuestionTable, kw_only=True):
    answer: str = ""
    """A model answer."""

    takes_files: ClassVar[bool] = True

    def texts(self) -> Iterator[tuple[str, str]]:
        yield from QuestionTable.texts(self)
        yield "answer", self.answer


_TABLES: dict[str, type[QuestionTable]] = {
    "number": NumberTable,
    "choice": ChoiceTable,
    "written": WrittenTable,
}


def read_question(spec: dict[str, Any], path: Path, name: str) -> QuestionTable:
    if not isinstance(kind := spec.get("kind"), str) or kind not in _TABLES:
        fix = 'Give it kind = "number", "choice" or "written".'
        fault = "has no kind" if kind is None else f"has the unknown kind {kind!r}"
        where = place(path, name) if kind is None else place(path, name, "kind")
        raise InputError(f"{where}: [{name}] {fault}. {suggest(str(kind), _TABLES, fix)}")
    table: QuestionTable = convert(spec, _TABLES[kind], path, name)
    if found := next(table.faults(), None):
        key, fault = found
        keys = [key] if key in spec or key in spec.get("mistakes", ()) else []
        raise InputError(f"{place(path, name, *keys)}: [{name}] {fault}")
    return table


def is_finite(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
