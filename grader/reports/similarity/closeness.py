"""How close the hand-ins of a class are on one part, with rare features counting for more."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from grader.reports.similarity.features import Feature, FeatureType

Keys = NDArray[np.int64]
"""Features as numbers. The last bits are the feature's type."""
Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Counts = NDArray[np.uint16]

PRIOR_STUDENTS = 8
"""A prior: the class is taken to have this many unseen students, which steadies a small one."""
_PRIOR_SHARE = 0.2
"""The share of the unseen students that has any one feature."""

LAYERS = 3
"""Pairs are compared in three layers: the data flow, then its form too, then names and words too.
"""
_SORTS = {
    # Its layer, its weight as so many steps, and its cosine with the unseen students' answers.
    FeatureType.STEP: (0, 1, 0.75),
    FeatureType.FORM: (1, 1, 0.75),
    FeatureType.NAME: (2, 1, 0.5),
    FeatureType.COMMENT: (2, 0.5, 0.2),
    FeatureType.PROSE: (0, 2, 0.2),
    FeatureType.SYMBOLS: (0, 0.2, 0.75),  # there are few ways to derive one thing
    FeatureType.WRONG: (0, 4, 0.2),
    FeatureType.FILES: (2, 4, 0),
    FeatureType.DOCUMENT: (0, 200, 0),
}
_LAYER, _WEIGHT, _PRIOR_COSINE = np.array([_SORTS[sort] for sort in FeatureType]).T
_SORT_BITS = 15
_DENSE = 50
"""A feature that one in this many has goes into a dense matrix. Rarer ones are looked up."""


def keys_of(features: Iterable[Feature]) -> Keys:
    return np.array([hash(item) & ~_SORT_BITS | item[0] for item in features], dtype=np.int64)


class Closeness:
    """A row for each hand-in. `votes` says for how much of a student each counts.

    `repeats` says in how many parts of its hand-in each feature stands: a habit counts once in all.

    Closeness is a cosine times the root of the evidence that the two answers hold. The features
    of one answer are correlated, so twice as many say less than twice as much.
    """

    def __init__(self, keys: Sequence[Keys], repeats: Sequence[Counts], votes: Floats) -> None:
        self.size = size = len(keys)
        rows = np.repeat(np.arange(size, dtype=np.int32), [len(item) for item in keys])
        distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
        others = np.maximum(np.bincount(columns, votes[rows], len(distinct)) - 1, 0)
        students = max(float(votes.sum()) - 1, 0) + PRIOR_STUDENTS
        shares = (others + PRIOR_STUDENTS * _PRIOR_SHARE) / students
        sorts = (distinct & _SORT_BITS)[columns]
        weights = -np.log(shares)[columns] * _WEIGHT[sorts] / np.concatenate(repeats)
        # Each sort has a cosine of its own, so that added comments hide no shared code.
        cells = rows * len(FeatureType) + sorts
        totals = np.bincount(cells, weights, size * len(FeatureType))
        values = (np.sqrt(weights) / totals[cells] ** 0.25).astype(np.float32)
        self.own = np.zeros((LAYERS, size), np.float32)
        """Each row's closeness to itself."""
        self.prior = np.zeros((LAYERS, size), np.float32)
        """Each row's closeness to an unseen student."""
        holders, layers = np.bincount(columns)[columns], _LAYER[sorts]
        self._layers = []
        for layer in range(LAYERS):
            chosen = layers == layer
            squares = values[chosen] ** 2
            self.own[layer:] += np.bincount(rows[chosen], squares, size)
            squares *= _PRIOR_COSINE[sorts[chosen]]
            self.prior[layer:] += np.bincount(rows[chosen], squares, size)
            shared = chosen & (holders > 1)
            self._layers.append(_Products(size, rows[shared], columns[shared], values[shared]))

    def of(self, start: int, stop: int) -> Floats:
        """The closeness of these rows to all rows, by layer. A layer includes those before it."""
        found = np.empty((LAYERS, stop - start, self.size), np.float32)
        for layer, products in enumerate(self._layers):
            products.write(start, stop, found[layer])
            if layer:
                found[layer] += found[layer - 1]
        return found


class _Products:
    """A sparse matrix, whose rows are multiplied with each other. Its entries come row by row."""

    def __init__(
        self, size: int, rows: NDArray[np.int32], columns: Indices, values: Floats
    ) -> None:
        is_dense = np.bincount(columns)[columns] * _DENSE > size
        distinct, places = np.unique(columns[is_dense], return_inverse=True)
        self._dense = np.zeros((size, len(distinct)), np.float32)
        self._dense[rows[is_dense], places] = values[is_dense]
        self._rows, columns, self._values = rows[~is_dense], columns[~is_dense], values[~is_dense]
        self._by_column = np.argsort(columns).astype(np.int32)
        self._counts = np.bincount(columns)[columns]
        self._firsts = np.searchsorted(columns[self._by_column], columns)

    def write(self, start: int, stop: int, out: Floats) -> None:
        np.matmul(self._dense[start:stop], self._dense.T, out=out)
        own = np.arange(*np.searchsorted(self._rows, [start, stop]))
        counts = self._counts[own]
        offsets = np.repeat(self._firsts[own] - np.cumsum(counts) + counts, counts)
        one, other = np.repeat(own, counts), self._by_column[offsets + np.arange(len(offsets))]
        cells = (self._rows[one] - start) * out.shape[1] + self._rows[other]
        np.add.at(out.reshape(-1), cells, self._values[one] * self._values[other])
