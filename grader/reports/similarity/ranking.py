"""Ranks pairs of hand-ins by a likelihood ratio: one is a copy, or each was written alone.

An answer that is written alone resembles somebody's in the class. So the ratio for one part is
exp(closeness) of the pair over its mean with everybody else, and an answer that k of n students
have gives about n / k, however many features it has. Evidence is the logarithm of a ratio.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grader.reports.similarity.closeness import (
    LAYERS,
    PRIOR_STUDENTS,
    Closeness,
    Counts,
    Floats,
    Indices,
    Keys,
)

FeatureKeys = Mapping[str, Keys]
"""The features of each part that a hand-in has."""

_FALSE_ALARMS = 0.02
"""If the ratios were exact, an honest class would list at most so many pairs on average."""
_SAME_COSINE = 0.95
"""From this cosine on, two answers are the same."""
_COPIED_SHARES = (0.15, 0.5, 0.9)
"""A copy takes a few of the parts, half of them or nearly all."""
_RING_COST = 2.0
"""The evidence that it costs to suppose that one more student has copied a part too."""
_NEAREST = 48
"""How many of each student's nearest partners are weighed exactly."""
_CELLS = 2**17
"""About so many pairs are in memory at once."""
_NEVER = np.float32(-1e4)
_NOTHING: Keys = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Pair:
    one: int
    other: int
    """Their places among the hand-ins. `one` is the lower."""
    evidence: float
    is_listed: bool
    """Whether chance does not explain it in a class of this size."""
    parts: dict[str, float]
    """The evidence of each part that speaks for copying."""


def rank(works: Sequence[FeatureKeys], solutions: FeatureKeys) -> list[Pair]:
    """The pairs with any evidence, the strongest first. The solutions come after the last work."""
    everything = [*works, solutions]
    repeats = list(map(_repeats, everything))
    pairs = _weigh(everything, repeats, np.arange(len(everything)))
    if listed := [pair for pair in pairs if pair.is_listed]:
        # A ring of copiers makes its own features look common, until it counts as one student.
        pairs = _weigh(everything, repeats, join(len(everything), listed)[0])
    return pairs


def join(size: int, pairs: Iterable[Pair]) -> tuple[Indices, list[Pair]]:
    """Each hand-in's group, named by a member, and the first pairs that suffice to join them."""
    groups, links = np.arange(size), []
    for pair in pairs:
        if groups[pair.one] != groups[pair.other]:
            groups[groups == groups[pair.other]] = groups[pair.one]
            links.append(pair)
    return groups, links


def evidence_needed(hand_ins: int) -> float:
    """The evidence that lists a pair. It grows with the number of pairs in the class."""
    return math.log(math.comb(hand_ins + PRIOR_STUDENTS, 2) / _FALSE_ALARMS)


def _repeats(work: FeatureKeys) -> dict[str, Counts]:
    distinct, counts = np.unique(np.concatenate([_NOTHING, *work.values()]), return_counts=True)
    return {
        x: counts[np.searchsorted(distinct, keys)].astype(np.uint16) for x, keys in work.items()
    }


class _Part:
    """One part of all hand-ins, with how close each student comes to others by chance."""

    def __init__(
        self,
        name: str,
        works: Sequence[FeatureKeys],
        repeats: Sequence[Mapping[str, Counts]],
        groups: Indices,
    ) -> None:
        self._groups, self._has = groups, np.array([name in work for work in works])
        counts = self._has.astype(np.float32)
        counts[-1] = 0  # the solutions are no student
        votes = (counts / np.maximum(np.bincount(groups, counts), 1)[groups]).astype(np.float32)
        self._is_absent = votes == 0
        self._followers = np.flatnonzero(groups != np.arange(len(groups)))
        self._log_students = math.log(max(float(votes.sum()) - 1, 1))
        self._closeness = Closeness(
            [work.get(name, _NOTHING) for work in works],
            [item.get(name, np.zeros(0, np.uint16)) for item in repeats],
            votes,
        )
        shape = LAYERS, len(works)
        self._usual = np.zeros(shape, np.float32)
        """The logarithm of the mean of exp(closeness) with everybody else."""
        self._beyond = np.zeros(shape, np.float32)
        """The same without the nearest few, who may be copiers, plus the cost of supposing so."""
        self._edge = np.zeros(shape, np.float32)
        """The closeness of the last of those few."""
        self._originality = np.zeros(shape, np.float32)
        """1 for an answer that nobody else has, a half if one has, and otherwise 0."""

    def scan(self, start: int, stop: int) -> tuple[Floats, Floats]:
        """These rows' closeness to all, and roughly the evidence of that."""
        rows = slice(start, stop)
        closeness, own = self._closeness.of(start, stop), self._closeness.own[:, rows]
        in_same_group = self._groups[rows, None] == self._groups
        others = np.where(in_same_group | self._is_absent, _NEVER, closeness)
        # A group is as close as its closest member, and counts once.
        followers = self._followers
        np.maximum.at(others.T, self._groups[followers], others.T[followers])
        others.T[followers] = _NEVER
        others.sort()
        nearest, far = others[..., : -_NEAREST - 1 : -1], others[..., :-_NEAREST]
        # The unseen students matter less as they become a minority.
        unseen = PRIOR_STUDENTS / (PRIOR_STUDENTS + math.exp(self._log_students))
        rest = math.log(unseen) + self._log_students + unseen * self._closeness.prior[:, rows]
        if far.size:
            rest = np.logaddexp(rest, _log_sum(far))
        sums = np.logaddexp.accumulate(np.dstack([rest, nearest[..., ::-1]]), axis=2)
        means = sums[..., ::-1] - self._log_students  # without the nearest 0, 1, 2, ...
        costs = means[..., 1:] + _RING_COST * np.arange(nearest.shape[2])
        self._usual[:, rows], self._beyond[:, rows] = means[..., 0], costs.min(axis=2)
        self._edge[:, rows] = np.take_along_axis(nearest, costs.argmin(2)[..., None], 2)[..., 0]
        self._originality[:, rows] = (nearest[..., :2] < _SAME_COSINE * own[..., None]).mean(axis=2)
        rough = closeness - self._beyond[:, rows, None]
        return closeness, np.maximum(rough, 0, out=rough)

    def style(self, closeness: Floats, one: Indices, other: Indices) -> Floats:
        """For each pair, the evidence that form, names and words add, as far as a style goes.

        A style makes two answers as alike as the prior does, and no more.
        """
        prior = np.diff(self._closeness.prior, axis=0)
        styled = np.minimum(np.diff(closeness, axis=0), np.sqrt(prior[:, one] * prior[:, other]))
        evidence = self.evidence(np.vstack([closeness[:1], styled]).cumsum(axis=0), one, other)
        added: Floats = evidence[-1] - evidence[0]
        return added

    def evidence(self, closeness: Floats, one: Indices, other: Indices) -> Floats:
        """The evidence for each pair, after `scan`. It is the lower of what either side sees."""
        # Where most answers have a duplicate, one says no more than its count does.
        originals = (self._originality * self._has).sum(axis=1, keepdims=True)
        trust = (originals + PRIOR_STUDENTS / 2) / (self._has.sum() + PRIOR_STUDENTS / 2)

        def seen_from(rows: Indices) -> Floats:
            usual, beyond = self._usual[:, rows], self._beyond[:, rows]
            is_near = closeness >= self._edge[:, rows]
            whole = closeness - np.where(is_near, beyond, np.minimum(usual, beyond + _RING_COST))
            counted: Floats = np.minimum(closeness - usual, self._log_students)
            return counted + trust.astype(np.float32) * (whole - counted)

        least: Floats = np.minimum(seen_from(one), seen_from(other))
        return least * (self._has[one] & self._has[other])


def _weigh(
    works: Sequence[FeatureKeys], repeats: Sequence[Mapping[str, Counts]], groups: Indices
) -> list[Pair]:
    names = list(dict.fromkeys(name for work in works for name in work))
    if not names:
        return []
    parts = [_Part(name, works, repeats, groups) for name in names]
    partners, evidence = _nearest(parts, len(works))
    one, other = np.repeat(np.arange(len(works)), partners.shape[1]), partners.ravel()
    style = np.zeros((len(parts), len(one)), np.float32)
    for index, part in enumerate(parts):
        style[index] = part.style(evidence[index], one, other)
        evidence[index] = part.evidence(evidence[index], one, other)
    by_layer = _summed(evidence)
    alike = np.where(one == other, _NEVER, _log_sum(by_layer.T) - math.log(LAYERS))
    # Those who wrote alone may share a style. It shows in every part, and a copy only in its own.
    # With no evidence either way, a shared style is taken to be as likely as none.
    totals = alike - (np.logaddexp(0, _summed(style)) - math.log(2))
    pairs: dict[tuple[int, int], Pair] = {}
    needed = evidence_needed(len(works) - 1)
    for index in np.flatnonzero(totals > 0).tolist():
        first, second = sorted((int(one[index]), int(other[index])))
        own = evidence[:, by_layer[:, index].argmax(), index].tolist()
        supporting = {name: value for name, value in zip(names, own, strict=True) if value > 0}
        total = float(totals[index])
        pairs[first, second] = Pair(first, second, total, total > needed, supporting)
    return sorted(pairs.values(), key=lambda pair: (-round(pair.evidence, 3), pair.one, pair.other))


def _nearest(parts: Sequence[_Part], size: int) -> tuple[Indices, Floats]:
    """Each row's likeliest partners, and the closeness to them by part, layer and pair."""
    most, step = min(_NEAREST, size), max(_CELLS // size, 1)
    partners = np.zeros((size, most), np.intp)
    found = np.zeros((len(parts), LAYERS, size, most), np.float32)
    for start in range(0, size, step):
        stop = min(start + step, size)
        blocks, total = [], np.zeros((LAYERS, stop - start, size), np.float32)
        for part in parts:
            closeness, rough = part.scan(start, stop)
            blocks.append(closeness)
            total += rough
        scores = total.max(axis=0)
        scores[:, -1] = np.inf  # everybody is held against the solutions
        partners[start:stop] = chosen = np.argpartition(-scores, most - 1)[:, :most]
        for index, block in enumerate(blocks):
            found[index, :, start:stop] = np.take_along_axis(block, chosen[None], 2)
    return partners, found.reshape(len(parts), LAYERS, -1)


def _summed(evidence: Floats) -> Floats:
    """Sum the evidence over the parts, each copied or not, so that long work gains no extra
    chances.
    """
    totals = np.zeros((*evidence.shape[1:], len(_COPIED_SHARES)), np.float32)
    for part in evidence:
        for index, share in enumerate(_COPIED_SHARES):
            totals[..., index] += np.logaddexp(math.log(1 - share), math.log(share) + part)
    return _log_sum(totals) - math.log(len(_COPIED_SHARES))


def _log_sum(values: Floats) -> Floats:
    """log(sum(exp(values))) along the last axis."""
    largest = values.max(axis=-1, keepdims=True)
    total: Floats = np.log(np.exp(values - largest).sum(axis=-1)) + largest[..., 0]
    return total
