"""The names that students bring in: by an equation, as a label, or in the words of a sentence."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from grader.symbolic.limits import PastLimit, UnknownName, Unreadable
from grader.symbolic.marking.rulings import Checker
from grader.symbolic.reading.formulas import Formula, ParsedRow, Span, Tokens
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.sides import (
    LeftSide,
    as_asked_derivative,
    label,
    new_name,
    read_side,
    run_of_letters,
)
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.tree import Node, symbol

# Students who bring in the same name share a vocabulary, and so the readings of their lines.
extended = lru_cache(maxsize=256)(Vocabulary.adding)


def left_side_of(side: Tokens, vocabulary: Vocabulary) -> LeftSide | None:
    """The name that a formula brings in with this first side, if it does."""
    if left_side := new_name(side, vocabulary):
        return left_side
    entry = vocabulary.entries.get(side[0].text)
    if entry and entry.node.op == "symbol" and {x.text for x in side} <= vocabulary.placeholders:
        return LeftSide(side[0].text)
    try:
        read_side(side, vocabulary)
    except UnknownName:
        if not as_asked_derivative(side, vocabulary)[1]:
            return run_of_letters(side, vocabulary) or label(side, vocabulary)
    except Unreadable:
        pass
    return None


def defined(
    checker: Checker, vocabulary: Vocabulary, left_side: LeftSide, value: Node
) -> Vocabulary:
    entry = left_side.entry("local", _abbreviated(checker, value), vocabulary)
    return extended(vocabulary, left_side.name, entry)


def _abbreviated(checker: Checker, value: Node) -> Node:
    """The exercise's abbreviation for the value, if it has one, and otherwise the value."""
    names = (x.node for x in checker.problem.vocabulary.entries.values() if x.node.op == "named")
    alike = (x for x in names if x.free - {x.value} == value.free and x.args[0].op != "family")
    return next((x for x in alike if checker.equal(x, value)), value)


def guessing(vocabulary: Vocabulary, guesses: Mapping[str, Entry]) -> Vocabulary:
    new = {name: entry for name, entry in guesses.items() if name not in vocabulary.guesses}
    return replace(vocabulary, guesses={**vocabulary.guesses, **new}) if new else vocabulary


def asked_function(checker: Checker, function: Node) -> Entry:
    """What the student's letter stands for in `g'(z)`, where the question differentiates this."""
    node = _abbreviated(checker, function)
    return checker.problem.vocabulary.entries.get(node.value) or Entry(node)


def named_in_words(parsed: ParsedRow, vocabulary: Vocabulary) -> dict[str, Entry]:
    """`Write u for 1 + z`: a lone new name, and the lone expression nearest to it."""
    guesses: dict[str, Entry] = {}
    lone = [span for span in parsed.spans if not span.whole.relations]
    for at, span in enumerate(lone):
        is_function = span.whole.tokens[0].kind == "function"
        left_side = None if is_function else new_name(span.whole.tokens, vocabulary)
        near = (x for x in (*lone[at + 1 : at + 2], *lone[:at][-1:]) if x.sentence == span.sentence)
        entries = (_entry(left_side, other, vocabulary) for other in near) if left_side else ()
        if left_side and (entry := next(filter(None, entries), None)):
            guesses.setdefault(left_side.name, entry)
    return guesses


def _entry(left_side: LeftSide, span: Span, vocabulary: Vocabulary) -> Entry | None:
    """What the name stands for: the span's expression, or its function, as in `g is
    the sigmoid`.
    """
    first, *others = span.whole.tokens
    if first.kind == "function" and not others:
        with suppress(Unreadable):
            body = build(first.text, [symbol("·")])
            return replace(left_side, parameters=("·",)).entry("local", body, vocabulary)
    for formula, nodes in expressions_in(span, vocabulary):
        if nodes[0].free and not (span.may_be_words and formula.tokens[1:]):
            return left_side.entry("local", nodes[0], vocabulary)
    return None


def expressions_in(span: Span, vocabulary: Vocabulary) -> list[tuple[Formula, tuple[Node, ...]]]:
    """Each way to take the span as one expression, with its readings."""
    found = []
    for formula in (way[0] for way in span.alternatives if len(way) == 1 and not way[0].relations):
        try:
            found.append((formula, read_side(formula.tokens, vocabulary)))
        except PastLimit:
            raise
        except Unreadable:
            continue
    return found
