"""Neighbours: learning from distances alone, with labels (kNN) and without (k-means)."""

import numpy as np


def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Map each column of X onto [0, 1] by (x - min) / (max - min), with its own min and max.

    X: integers or floats, shape (n, d), n >= 1. A constant column becomes zeros.

    Return a new array of floats, shape (n, d).

    >>> np.round(min_max_scale(np.array([[1, 30, 7], [2, 10, 7], [5, 20, 7]])), 3).tolist()
    [[0.0, 1.0, 0.0], [0.25, 0.0, 0.0], [1.0, 0.5, 0.0]]
    """
    low, high = X.min(axis=0), X.max(axis=0)
    # In a constant column x - min is already zero, so any divisor but zero will do.
    span = np.where(high > low, high - low, 1)
    return (X - low) / span


def pairwise_distances(A: np.ndarray, B: np.ndarray, p: float = 2) -> np.ndarray:
    """Return the Minkowski distance from every row of A to every row of B.

        D[i, j] = (sum_f |A[i, f] - B[j, f]|^p)^(1/p)

    A: shape (n, d). B: shape (m, d). Both hold integers or floats.
    p: a number from 1 to 10, or np.inf, for which the distance is the largest |A[i, f] - B[j, f]|.

    Return D, shape (n, m).

    >>> A, B = np.array([[0, 0], [3, 4]]), np.array([[3, 4], [3, 0], [0, 0]])
    >>> np.round(pairwise_distances(A, B, 2), 3).tolist()
    [[5.0, 3.0, 0.0], [0.0, 4.0, 5.0]]
    """
    # (n, 1, d) against (1, m, d) broadcasts to one gap for each pair and feature.
    gaps = np.abs(A[:, None, :] - B[None, :, :]).astype(float)
    if p == np.inf:
        return gaps.max(axis=2)
    return np.sum(gaps**p, axis=2) ** (1 / p)


def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X: np.ndarray, k: int) -> np.ndarray:
    """Give each row of X the most common label among its k nearest training rows.

    Distances are Euclidean, on the features as they are. Each neighbour has one vote, and a
    training row that equals the query is a neighbour like any other. Break ties, in distance or
    in votes, as you like.

    X_train: shape (n, d). y_train: shape (n,), any integers or strings.
    X: shape (m, d). k: from 1 to n.

    Return the labels, shape (m,).

    >>> X_train, y_train = np.array([[0.0], [2.0], [3.0], [9.0]]), np.array(["a", "b", "b", "a"])
    >>> [str(label) for label in knn_predict(X_train, y_train, np.array([[0.5], [8.0]]), 3)]
    ['b', 'b']
    """
    predictions = []
    for distances in pairwise_distances(X, X_train, 2):
        nearest = np.argsort(distances, kind="stable")[:k]
        labels, votes = np.unique(y_train[nearest], return_counts=True)
        predictions.append(labels[np.argmax(votes)])
    return np.array(predictions)


class NearestNeighborsClassifier:
    """kNN on min-max scaled features, as an object that remembers its training set.

    The scale is learned in fit, from the training rows alone, and predict puts its queries on
    that same scale. Each object keeps its own data, and a second fit replaces the first.

    >>> model = NearestNeighborsClassifier(1)
    >>> model = model.fit(np.array([[100, 0], [200, 2]]), np.array(["a", "b"]))
    >>> np.asarray(model.span_, dtype=float).tolist(), np.asarray(model.X_).tolist()
    ([100.0, 2.0], [[0.0, 0.0], [1.0, 1.0]])
    >>> [str(label) for label in model.predict(np.array([[130, 2]]))]
    ['b']
    """

    def __init__(self, k: int) -> None:
        """k: how many neighbours vote, from 1 to the number of training rows."""
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> "NearestNeighborsClassifier":
        """Set these four attributes, and return self.

            low_    each column's minimum, shape (d,)
            span_   each column's maximum less its minimum, or 1 for a constant column, shape (d,)
            X_      the training rows, each x scaled to (x - low_) / span_, floats of shape (n, d)
            y_      their labels, in the same order, shape (n,)

        X: integers or floats, shape (n, d), n >= 1. y: shape (n,), any integers or strings.
        Change neither.
        """
        self.low_ = X.min(axis=0)
        widths = X.max(axis=0) - self.low_
        self.span_ = np.where(widths > 0, widths, 1)
        self.X_ = (X - self.low_) / self.span_
        self.y_ = y
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the most common label among the k rows of X_ nearest to each query, shape (m,).

        X: the queries in their original units, integers or floats, shape (m, d), m >= 1. Scale
        them with low_ and span_, and do not clip what falls outside [0, 1]. Distances, votes and
        ties are as in knn_predict. Change neither X nor the attributes.
        """
        # The training set's scale, so that no query's answer depends on the other queries.
        queries = (X - self.low_) / self.span_
        return knn_predict(self.X_, self.y_, queries, self.k)


def image_to_vector(text: str) -> np.ndarray:
    r"""Turn a black-and-white image, written as text, into a vector of numbers.

    text: h lines of w characters each, every one "0" or "1", with h, w >= 1. Lines are separated
        by "\n", and the last line may or may not end in one.

    Return the pixels row after row, as the numbers 0 and 1, shape (h * w,).

    >>> np.asarray(image_to_vector("110\n001\n"), dtype=int).tolist()
    [1, 1, 0, 0, 0, 1]
    """
    pixels = [[float(character) for character in line] for line in text.splitlines()]
    return np.array(pixels).ravel()


def kmeans(X: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster the rows of X by Lloyd's algorithm, from the given starting centres.

    Repeat these two steps until no row changes its cluster (100 rounds are always enough):

    1. Assign every row to the nearest centre by Euclidean distance; of tied centres, the first.
    2. Move every centre to the mean of its rows. A centre that has no rows stays where it is.

    X: shape (n, d). start: shape (k, d), k >= 1. Both hold integers or floats; change neither.

    Return (centres, clusters): floats of shape (k, d), in the order of start and right to 1e-6, and
    for each row the number of its centre, from 0 to k - 1, shape (n,).

    >>> centres, clusters = kmeans(np.array([[0], [1], [8], [11]]), np.array([[0], [1]]))
    >>> np.round(centres, 3).tolist(), [int(cluster) for cluster in clusters]
    ([[0.5], [9.5]], [0, 0, 1, 1])
    """
    centres = start.astype(float)
    previous = np.full(len(X), -1)
    # Neither step raises the squared error, and there are finitely many clusterings: this ends.
    while True:
        clusters = np.argmin(pairwise_distances(X, centres, 2), axis=1)
        if np.array_equal(clusters, previous):
            return centres, clusters
        for j in np.unique(clusters):
            centres[j] = X[clusters == j].mean(axis=0)
        previous = clusters
