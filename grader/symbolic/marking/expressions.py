"""Compares one answer with one expected expression."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from grader.symbolic.limits import Meter, OutOfWork, Unreadable
from grader.symbolic.marking.declaration import declare, errors_in
from grader.symbolic.marking.notes import quoted
from grader.symbolic.marking.point_sets import SCALAR_POINTS
from grader.symbolic.numbers import probes
from grader.symbolic.numbers.agreement import Link, counterexample, examine, value_at
from grader.symbolic.numbers.matrices import is_array
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.printing import show
from grader.symbolic.reading.answers import read_answer
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import Node

_BUDGET = 300_000


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["equal", "different", "invalid", "undecided"]
    reading: str = ""
    """How the answer was read."""
    counterexample: str = ""
    message: str = ""
    """Why it is invalid or undecided."""


def compare_expressions(expected: str, answer: str, symbols: Mapping[str, str]) -> Comparison:
    """Whether `answer` equals `expected` over domains such as `{"eps": "unit"}`."""
    vocabulary = _declared(tuple(symbols.items()))[1]
    with errors_in("expected"):
        wanted = parse(expected, vocabulary)
    try:
        nodes = read_answer(answer, vocabulary)
        meter = Meter(_BUDGET)
        first, *others = (_compare(symbols, wanted, node, meter) for node in nodes)
    except Unreadable as error:
        return Comparison("invalid", message=f"The answer cannot be read: {error}.")
    except OutOfWork:
        return Comparison("undecided", message="The answer takes too much work to check.")
    for other in others:
        if other.verdict != first.verdict:
            both = f"{quoted(first.reading)} or as {quoted(other.reading)}"
            return Comparison("invalid", message=f"It can be read as {both}, which differ.")
    return first


@lru_cache(maxsize=256)
def _declared(symbols: tuple[tuple[str, str], ...]) -> tuple[Space, Vocabulary]:
    domains, vocabulary = declare(dict(symbols))
    return Space(domains), vocabulary


def _compare(symbols: Mapping[str, str], wanted: Node, answer: Node, meter: Meter) -> Comparison:
    link = Link(wanted, "=", answer)
    space = _declared(tuple(symbols.items()))[0]
    if space.is_scalar:
        # The fewer the symbols, the more of their signs and sizes are tried together.
        used = wanted.free | answer.free
        space = _declared(tuple(item for item in symbols.items() if item[0] in used))[0]
    settings = probes.settings_for(space, wanted, answer)
    points = probes.points(space, settings, SCALAR_POINTS)
    if (
        space.is_scalar
        and "matrix" in answer.ops - wanted.ops
        and any(is_array(value_at(answer, point, meter)) for point in points)
    ):
        raise Unreadable("it is a list, and one expression was asked for")
    finding = examine(link, points, meter)
    if finding.holds and settings.is_coarse:
        return Comparison("undecided", show(answer), message="Its constants are too large.")
    if finding.outcome == "undecided":
        return Comparison("undecided", show(answer), message="Too few points gave both a value.")
    if finding.point is None:
        return Comparison("equal", show(answer))
    names = [name for name in space.domains if name in wanted.free | answer.free]
    example = counterexample(link, finding.point, names, ("the expected value", "the answer"))
    return Comparison("different", show(answer), example)
