"""Says in words what two answers share, and finds the lines that hold it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from grader.reports.similarity.features import Feature, Features, FeatureType
from grader.reports.similarity.parts import ComparedPart
from grader.text import shorten

_MOST_QUOTED = 4
_MARKED_SHARE = 0.6


class Reason(NamedTuple):
    says: str
    quotes: tuple[tuple[str, int], ...]
    """Each text, which may be empty, with the number of hand-ins that have it."""


def reasons(
    part: ComparedPart, own: Features, other: Features, holders: Mapping[Feature, int]
) -> Iterator[Reason]:
    """`holders` counts the hand-ins that have each of the shared features."""

    def rarest(sort: FeatureType) -> list[Feature]:
        shared = (item for item in holders if item[0] == sort)
        return sorted(shared, key=lambda x: (holders[x], -len(str(x[1])), str(x[1])))

    facts = ((item, name) for item, name in part.facts if item in holders)
    yield from dict.fromkeys(Reason(_fact(x[0], name), ((name, holders[x]),)) for x, name in facts)
    if steps := rarest(FeatureType.STEP):
        share = len(steps) / max(
            sum(x[0] == FeatureType.STEP for x in side) for side in (own, other)
        )
        fewest = holders[steps[0]]
        lines = Counter(line for x in steps if holders[x] == fewest for line in own[x])
        line = part.text.split("\n")[max(sorted(lines), key=lines.__getitem__) - 1]
        says = f"They share {share:.0%} of the steps of the computation. The rarest is in"
        yield Reason(says, ((shorten(line.strip(), 120), fewest),))
    for sort, says in (
        (FeatureType.NAME, "They choose the same names:"),
        (FeatureType.COMMENT, "They use the same words:"),
        (FeatureType.PROSE, "They use the same words:"),
        (FeatureType.SYMBOLS, "They write the same symbols:"),
    ):
        quotes: list[tuple[str, int]] = []
        seen: set[str] = set()
        for feature in rarest(sort):
            words = str(feature[1]).split()
            if len(quotes) < _MOST_QUOTED and seen.isdisjoint(words):
                quotes.append((shorten(str(feature[1]), 120), holders[feature]))
                seen.update(words)
        if quotes:
            yield Reason(says, tuple(quotes))


def _fact(sort: FeatureType, name: str) -> str:
    if sort != FeatureType.WRONG:
        return "They are the same, byte for byte:"
    return "They make the same mistake:" if name else "They fail the checks in the same way."


def shared_lines(own: Features, others: AbstractSet[Feature]) -> set[int]:
    """The lines most of whose steps, form or words the other answer has too."""
    totals: Counter[tuple[int, FeatureType]] = Counter()
    shared: Counter[tuple[int, FeatureType]] = Counter()
    for feature, lines in own.items():
        places = [(line, feature[0]) for line in lines if feature[0] != FeatureType.NAME]
        totals.update(places)
        shared.update(places if feature in others else ())
    return {place[0] for place in shared if shared[place] >= _MARKED_SHARE * totals[place]}
