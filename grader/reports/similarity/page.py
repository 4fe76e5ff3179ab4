"""What templates/similarity.html is rendered with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.reports.similarity.closeness import keys_of
from grader.reports.similarity.comparison import ClassComparison, MatchGroup
from grader.reports.similarity.parts import FILES, REST, ComparedPart
from grader.reports.similarity.ranking import Pair, evidence_needed
from grader.reports.similarity.reasons import Reason, reasons, shared_lines
from grader.text import one_line, printable


class Panel(NamedTuple):
    hand_ins: list[int]
    """All who have this very text."""
    lines: list[tuple[str, bool]]
    """Each with whether it is shared."""


class PartSection(NamedTuple):
    name: str
    reasons: dict[tuple[Reason, ...], list[int]]
    """With the hand-ins of the pairs that they hold for."""
    panels: list[Panel]


def page_values(comparison: ClassComparison, groups: Sequence[MatchGroup]) -> dict[str, Any]:
    hand_ins = len(comparison.authors) - 1
    return {
        "assignment": comparison.assignment,
        "names": [_name(comparison, index) for index in range(hand_ins + 1)],
        "hand_ins": hand_ins,
        "needed": evidence_needed(hand_ins),
        "groups": groups,
        "one_line": one_line,
        "sections": lambda group: _sections(comparison, group),
    }


def _name(comparison: ClassComparison, hand_in: int) -> str:
    names = (
        f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id
        for student in comparison.authors[hand_in]
    )
    return one_line(" + ".join(names)) or "the solutions"


def _sections(comparison: ClassComparison, group: MatchGroup) -> Iterator[PartSection]:
    """One for each part that speaks for copying, the strongest first."""
    work = {member: comparison.parts(member) for member in group.members}
    strengths: dict[str, float] = {}
    for link in group.links:
        for name, evidence in link.parts.items():
            strengths[name] = max(evidence, strengths.get(name, 0))
    for name in sorted(strengths, key=lambda x: (x != FILES, x == REST, -round(strengths[x], 3))):
        parts = {member: own[name] for member, own in work.items() if name in own}
        links = [link for link in group.links if name in link.parts]
        if (section := _section(comparison, name, parts, links)).reasons:
            yield section


def _section(
    comparison: ClassComparison, name: str, parts: Mapping[int, ComparedPart], links: Sequence[Pair]
) -> PartSection:
    features = comparison.splitter.features
    told: dict[tuple[Reason, ...], list[int]] = {}
    marked: dict[str, set[int]] = defaultdict(set)
    for link in links:
        one, other = parts[link.one], parts[link.other]
        own, theirs = features(one), features(other)
        shared = [item for item in own if item in theirs]
        holders = dict(zip(shared, comparison.holders(name, keys_of(shared)), strict=True))
        if why := tuple(reasons(one, own, theirs, holders)):
            told[why] = sorted({*told.get(why, []), link.one, link.other})
        marked[one.text] |= shared_lines(own, theirs.keys())
        marked[other.text] |= shared_lines(theirs, own.keys())
    by_text: dict[str, list[int]] = defaultdict(list)
    for member, part in parts.items():
        by_text[part.text].append(member)
    panels = [
        Panel(
            members, [(x, k in marked[text]) for k, x in enumerate(printable(text).split("\n"), 1)]
        )
        for text, members in by_text.items()
        if text
    ]
    return PartSection(name, told, panels)
