"""Finds answers that share most of their lines, in any order, without trying every pair."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grader.reports.answers import Shape

_RARE = 12
"""A line that more different answers have says nothing. This also bounds the pairs tried."""
_TELLING = 45
"""The size of the rare lines that two answers must share: about four lines of numpy."""
_SHARE = 0.6


def near_pairs(shapes: Sequence[Shape]) -> Iterator[tuple[Shape, Shape]]:
    holders = defaultdict(list)
    for index, shape in enumerate(shapes):
        for line in shape.lines:
            holders[line].append(index)
    shared: Counter[tuple[int, int]] = Counter()
    for line, indices in holders.items():
        for pair in itertools.combinations(indices, 2) if len(indices) <= _RARE else ():
            shared[pair] += line.size
    for (one, two), size in shared.items():
        if size >= _TELLING and is_near(shapes[one], shapes[two]):
            yield shapes[one], shapes[two]


def is_near(one: Shape, two: Shape) -> bool:
    larger = max(_size(one.lines), _size(two.lines))
    return _size(one.lines & two.lines) >= max(_TELLING, _SHARE * larger)


def _size(lines: Iterable[Shape]) -> int:
    return sum(line.size for line in lines)
