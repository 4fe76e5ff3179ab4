"""Why a student needs help. A grade that is pending, excused or not yet due is never a reason."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from grader.reports.term import StudentTerm, percent
from grader.text import listed

LOW = 60
"""A score under this percentage of the points is low."""
FALL = 20
"""A drop of this many percentage points is a fall."""


class Concern(NamedTuple):
    kind: Literal["missing", "low", "falling", "repeated"]
    text: str
    weight: int
    """Students are ranked by the sum of their concerns' weights."""


Concerns = tuple[Concern, ...]


def weight(found: Concerns) -> int:
    return sum([item.weight for item in found])


def neediest_first(found: Mapping[int, Concerns], count: int) -> list[int]:
    """Order `range(count)` by concern. Students with none keep their order."""
    in_need = sorted(found, key=lambda index: -weight(found[index]))
    return in_need + [index for index in range(count) if index not in found]


def on_assignment(record: StudentTerm) -> Concerns:
    """The concerns on the record's last assignment, given the earlier ones."""
    column, entry = record[-1]
    if entry.is_overdue:
        others = [own.name for own, item in record[:-1] if item.is_overdue]
        more = f", nor for {listed(others)}" if others else ""
        return (Concern("missing", f"Nothing handed in{more}", 100 * (1 + len(others))),)
    if entry.grade == "excused":
        return ()
    return (*_low(column.percent(entry), ""), *_falling(record), *_repeated(record))


def over_the_term(record: StudentTerm) -> Concerns:
    missed = [column.name for column, entry in record if entry.is_overdue]
    text = f"Nothing handed in for {listed(missed)}" if missed else ""
    found = [Concern("missing", text, 100 * len(missed))] if missed else []
    graded = [(column, entry) for column, entry in record if entry.score is not None]
    if graded:
        low = _low(percent(*total(graded)), " on what was handed in")
        found += low + _falling(graded) + _repeated(graded)
    return tuple(found)


def total(record: StudentTerm) -> tuple[float, float]:
    """The points, and what they are out of. Overdue work counts as zero."""
    score = most = 0.0
    for column, entry in record:
        if entry.score is not None or entry.is_overdue:
            score += entry.score or 0
            most += column.max_score or 0
    return score, most


def percents(record: StudentTerm) -> list[int]:
    return [found for column, entry in record if (found := column.percent(entry)) is not None]


def trend(scores: Sequence[int]) -> int | None:
    """The last score less the mean of the earlier ones.

    Scores are capped at 100, to ignore bonuses.
    """
    if len(scores) < 2:
        return None
    *earlier, last = [min(score, 100) for score in scores]
    return round(last - sum(earlier) / len(earlier))


def _low(score: int | None, where: str) -> list[Concern]:
    if score is None or score >= LOW:
        return []
    return [Concern("low", f"Low score: {score}%{where}", 100 - score)]


def _falling(record: StudentTerm) -> list[Concern]:
    """A fall counts only beyond the class's, or a hard assignment would list everybody."""
    column, entry = record[-1]
    if (last := column.percent(entry)) is None or last > 100 - FALL:
        return []
    scores = percents(record)
    if (change := trend(scores)) is None or change > -FALL or last >= scores[-2]:
        return []
    medians = [x.median or 0 for x, own in record if x.percent(own) is not None]
    if change - (trend(medians) or 0) > -FALL:
        return []
    steps = " → ".join(f"{score}%" for score in scores[-4:])
    return [Concern("falling", f"Falling: {steps}", -change)]


def _repeated(record: StudentTerm) -> list[Concern]:
    """The mistakes made more than once, if they are made on the last assignment too."""
    if not (latest := record[-1][1].mistakes):
        return []
    made = [title for _, entry in record for title in entry.mistakes]
    return [
        Concern("repeated", f"Same mistake {count} times: {title}", 10 * count)
        for title in dict.fromkeys(latest)
        if (count := made.count(title)) > 1
    ]
