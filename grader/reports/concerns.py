"""Why a student needs help. A grade that is pending, excused or not yet due is never a reason."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from grader.reports.term import Column, Entry, percent
from grader.text import listed

LOW = 60
"""In percent of the points. A score under it is low."""
FALL = 20
"""In percentage points."""

Record = Sequence[tuple[Column, Entry]]
"""One student's, in the order of the term."""


class Concern(NamedTuple):
    kind: Literal["missing", "low", "falling", "repeated"]
    text: str
    weight: int
    """By their sum, those who need help most come first."""


def on_assignment(record: Record) -> list[Concern]:
    """On the last of the record, in the light of the earlier ones."""
    column, entry = record[-1]
    if entry.is_overdue:
        others = [own.name for own, item in record[:-1] if item.is_overdue]
        more = f", nor for {listed(others)}" if others else ""
        return [Concern("missing", f"Nothing handed in{more}", 100 * (1 + len(others)))]
    if entry.grade == "excused":
        return []
    return _low(column.percent(entry), "") + _falling(record) + _repeated(record)


def over_the_term(record: Record) -> list[Concern]:
    missed = [column.name for column, entry in record if entry.is_overdue]
    text = f"Nothing handed in for {listed(missed)}" if missed else ""
    found = [Concern("missing", text, 100 * len(missed))] if missed else []
    graded = [(column, entry) for column, entry in record if entry.score is not None]
    if graded:
        low = _low(percent(*total(graded)), " on what was handed in")
        found += low + _falling(graded) + _repeated(graded)
    return found


def total(record: Record) -> tuple[float, float]:
    """The points, and what they are out of. Overdue work counts as none."""
    counting = [(x, entry) for x, entry in record if entry.score is not None or entry.is_overdue]
    score = sum(entry.score or 0 for _, entry in counting)
    return score, sum(column.max_score or 0 for column, _ in counting)


def percents(record: Record) -> list[int]:
    return [found for column, entry in record if (found := column.percent(entry)) is not None]


def trend(scores: Sequence[int]) -> int | None:
    """The last, less the mean of those before it. Bonus points make no later score a fall."""
    if len(scores) < 2:
        return None
    *earlier, last = (min(score, 100) for score in scores)
    return round(last - sum(earlier) / len(earlier))


def _low(score: int | None, where: str) -> list[Concern]:
    if score is None or score >= LOW:
        return []
    return [Concern("low", f"Low score: {score}%{where}", 100 - score)]


def _falling(record: Record) -> list[Concern]:
    """By more than the class has, or a hard assignment would put everybody on the list."""
    if len(record) < 2 or record[-1][1].score is None:
        return []
    scores = percents(record)
    if (change := trend(scores)) is None or change > -FALL or scores[-1] >= scores[-2]:
        return []
    medians = [x.median or 0 for x, entry in record if x.percent(entry) is not None]
    if change - (trend(medians) or 0) > -FALL:
        return []
    steps = " → ".join(f"{score}%" for score in scores[-4:])
    return [Concern("falling", f"Falling: {steps}", -change)]


def _repeated(record: Record) -> list[Concern]:
    """Only mistakes that are still being made."""
    if not (latest := record[-1][1].mistakes):
        return []
    made = [title for _, entry in record for title in entry.mistakes]
    return [
        Concern("repeated", f"Same mistake {count} times: {title}", 10 * count)
        for title in dict.fromkeys(latest)
        if (count := made.count(title)) > 1
    ]
