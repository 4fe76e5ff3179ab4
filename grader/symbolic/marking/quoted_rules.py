"""A rule that is quoted in letters of its own, such as `ln(ab) = ln a + ln b`, is tried too."""

from functools import lru_cache
from itertools import pairwise

from grader.symbolic.limits import Meter, Unreadable
from grader.symbolic.marking.notes import Note
from grader.symbolic.numbers import probes
from grader.symbolic.numbers.agreement import Link, counterexample, examine
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.reading.formulas import Formula, written
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.sides import as_rule
from grader.symbolic.reading.tokens import RELATIONS
from grader.symbolic.spec import Domain

_POINTS = 4


def check_rule(row: Row, formula: Formula) -> list[Note] | None:
    """The notes on a quoted rule, or None if the formula is no rule."""
    sides = as_rule(formula)
    if sides is None or any(sign.text not in RELATIONS for sign in formula.relations):
        return None
    quote, names = written(formula.tokens), sorted(sides[0].free)
    for (left, right), sign in zip(pairwise(sides), formula.relations, strict=True):
        link = Link(left, sign.text, right)
        try:
            point = examine(
                link, probes.points(_space(tuple(names)), probes.ProbeSettings(), _POINTS), Meter()
            ).point
        except Unreadable:
            return None
        example = (
            counterexample(link, point, names, ("the left side", "the right")) if point else ""
        )
        if example and "no value" not in example:
            return [
                Note("doubt", row, sign.at, quote, f"quotes a rule that does not hold: {example}")
            ]
    return [Note("aside", row, formula.tokens[0].at, quote, "a rule in letters of its own")]


@lru_cache(maxsize=256)
def _space(names: tuple[str, ...]) -> Space:
    return Space(dict.fromkeys(names, Domain("positive")))
