"""A choice of one option, or of all that apply."""

import ast
import json
import re
from collections.abc import Hashable, Iterable
from typing import Any

import msgspec

from grader.course import Exercise
from grader.course.questions import ChoiceTable
from grader.kinds.answer_forms import AnswerForm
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
from grader.submissions.question_values import plain_value
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import listed

Letters = frozenset[str]

_BETWEEN_LETTERS = re.compile(r"(?:[\s,;.:&+()\[\]{}'\"`*“”‘’]|\band\b)+")
_QUOTED_LETTERS = r"""["']\w["']|\[(?:["']\w["'](?:, *|(?=\])))+\]"""
_LETTER_FIRST = re.compile(r"\(?(\w)[).:]\s*(.+)")


class Choice(ValuedQuestion):
    def instructions(self, exercise: Exercise, *, in_notebook: bool) -> list[str]:
        table = _table(exercise)
        options = "\n".join(f"- ({key}) {dedented(text)}" for key, text in table.options.items())
        what = "a list of the letters of all that apply" if _takes_several(table) else "one letter"
        return [options, f"Set `{exercise.id}` to {what}, in quotes."]

    def solution_code(self, exercise: Exercise) -> str:
        return f"{exercise.id} = {json.dumps(_table(exercise).answer, ensure_ascii=False)}\n"

    def public_keys(self, exercise: Exercise) -> dict[str, Any]:
        table = _table(exercise)
        return {"options": table.options, "multiple": _takes_several(table)}

    def literal(self, answer: Answer) -> object:
        """Also read letters without quotes, if no variable has their name."""
        node = plain_value(answer.statement)
        items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
        names = [item.id for item in items if isinstance(item, ast.Name)]
        if names and len(names) == len(items) and answer.reach.undefined.issuperset(names):
            return names
        return super().literal(answer)

    def read(self, exercise: Exercise, value: object) -> Interpretation:
        table = _table(exercise)
        items = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
        meanings = [self._meanings(exercise, table, item) for item in items]
        unsure = [own for own in meanings if len(own) > 1]
        if len(unsure) > 1:
            raise UnclearValue(
                "Its items may be letters, or the text of options. Write the letters."
            )
        sure = frozenset[str]().union(*(own[0] for own in meanings if len(own) == 1))
        found = [sure | letters for letters in unsure[0]] if unsure else [sure]
        found = [x for x in found if len(x) == 1 or _takes_several(table)] or found
        if not found[0]:
            raise WrongType(f"{exercise.id} chooses no option.")
        if len(found[0]) > 1 and not _takes_several(table):
            raise InvalidValue(f"Choose one option. {exercise.id} has {self.show(found[0])}.")
        if len(found) == 1:
            return Interpretation(found[0])
        either = ", or ".join(map(self.show, found))
        return Interpretation(
            None, tuple(found), f"It may mean {either}. Write the letter as it is listed."
        )

    def _meanings(self, exercise: Exercise, table: ChoiceTable, item: object) -> list[Letters]:
        """Each set of options that one item of the answer may name."""
        options = {key.lower(): text for key, text in table.options.items()}
        fix = f"The options are {listed(table.options)}."
        is_scalar = isinstance(item, str | float) or (isinstance(item, int) and abs(item) < 10**30)
        if (text := str(item).strip() if is_scalar else "") in table.options:
            return [frozenset(text.lower())]
        found = [frozenset(key) for key in _with_text(options, text)]
        parts = [part for part in _BETWEEN_LETTERS.split(text.lower()) if part]
        letters = "".join(parts)
        is_run = len(parts) == 1 and len(set(letters)) == len(letters)  # as in "ac"
        is_spelt = len(letters) == len(parts)
        if letters and (is_spelt or is_run) and options.keys() >= set(letters):
            found.append(frozenset(letters))
        if found:
            return list(dict.fromkeys(found))
        if not is_scalar or isinstance(item, float):
            raise WrongType(f"{exercise.id} must name an option, not {quote_value(item)}. {fix}")
        if is_spelt and letters.isalpha() and letters.isascii():
            raise InvalidValue(f"There is no option {min(set(letters) - options.keys())}. {fix}")
        raise UnclearValue(f"{quote_value(text)} cannot be read as an option. {fix}")

    def show(self, meant: Hashable) -> str:
        assert isinstance(meant, frozenset)
        return listed(f"({letter})" for letter in sorted(meant))

    def compare(self, exercise: Exercise, meant: Hashable) -> Verdict:
        assert isinstance(meant, frozenset)
        if meant == (table := _table(exercise)).letters:
            return PASSED
        made = {x: own for x, own in table.mistakes.items() if str(own.answer).lower() in meant}
        says = " ".join(word for item in made.values() for word in item.says.split())
        return Verdict(
            "failed",
            f"{says}\nYou chose {self.show(meant)}, which is not right.".strip(),
            next(iter(made), None),
            behaviour=self.show(meant),
        )

    def wrong_answers(self, exercise: Exercise) -> dict[str, object]:
        return {name: item.answer for name, item in _table(exercise).mistakes.items()}

    def guide(self, exercise: Exercise) -> list[tuple[str, str]]:
        ((title, statement),) = super().guide(exercise)
        options = self.instructions(exercise, in_notebook=False)[0]
        answer = self.show(_table(exercise).letters)
        return [(title, f"{statement}\n\n{options}"), ("The answer", answer)]

    # Answering in a page

    def form(self, exercise: Exercise) -> AnswerForm:
        table = _table(exercise)
        return AnswerForm(
            "choice",
            self.common_statement(exercise),
            label="Choose all that apply" if _takes_several(table) else "Choose one",
            options=tuple((key, dedented(text)) for key, text in table.options.items()),
            multiple=_takes_several(table),
        )

    def entry(self, exercise: Exercise, source: Source, statement: Statement) -> str | None:
        """The ticked options. None unless the answer is plain letters in quotes."""
        text, table = source.text_of(statement).rstrip(), _table(exercise)
        if not (found := re.fullmatch(rf"{exercise.id} *= *(?:None|{_QUOTED_LETTERS})", text)):
            return None
        chosen = set(re.findall(r"(?<=[\"'])\w(?=[\"'])", found[0].lower()))
        keys = [key for key in table.options if key.lower() in chosen]
        fits = len(keys) == len(chosen) and (len(keys) < 2 or _takes_several(table))
        return " ".join(keys) if fits else None

    def entered(self, exercise: Exercise, entry: str) -> str:
        keys = entry.split()
        value = json.dumps(keys if _takes_several(_table(exercise)) else entry, ensure_ascii=False)
        return f"{exercise.id} = {value if keys else None}"


def _table(exercise: Exercise) -> ChoiceTable:
    return msgspec.convert(exercise.spec, ChoiceTable)


def _takes_several(table: ChoiceTable) -> bool:
    return table.multiple or isinstance(table.answer, list)


def _with_text(options: dict[str, str], text: str) -> Iterable[str]:
    """The keys of the options that have this text, with or without their letter in front."""
    if exact := [key for key, own in options.items() if own.strip() == text]:
        return exact
    lettered = _LETTER_FIRST.fullmatch(text := _folded(text))
    return [
        key
        for key, own in options.items()
        if _folded(own) == text or (lettered and lettered.groups() == (key, _folded(own)))
    ]


def _folded(text: str) -> str:
    return " ".join(text.lower().split()).removesuffix(".")
