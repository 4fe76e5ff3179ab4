# mlkata:651916c4f06f
"""Neighbours: learning from distances alone, with labels (kNN) and without (k-means)."""

import numpy as np


def min_max_scale(X: np.ndarray) -> np.ndarray:
    """Map each column of X onto [0, 1] by (x - min) / (max - min), with its own min and max.

    X: integers or floats, shape (n, d), n >= 1. A constant column becomes zeros.

    Return a new array of floats, shape (n, d).

    >>> np.round(min_max_scale(np.array([[1, 30, 7], [2, 10, 7], [5, 20, 7]])), 3).tolist()
    [[0.0, 1.0, 0.0], [0.25, 0.0, 0.0], [1.0, 0.5, 0.0]]
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
    raise NotImplementedError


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
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the most common label among the k rows of X_ nearest to each query, shape (m,).

        X: the queries in their original units, integers or floats, shape (m, d), m >= 1. Scale
        them with low_ and span_, and do not clip what falls outside [0, 1]. Distances, votes and
        ties are as in knn_predict. Change neither X nor the attributes.
        """
        raise NotImplementedError


def image_to_vector(text: str) -> np.ndarray:
    r"""Turn a black-and-white image, written as text, into a vector of numbers.

    text: h lines of w characters each, every one "0" or "1", with h, w >= 1. Lines are separated
        by "\n", and the last line may or may not end in one.

    Return the pixels row after row, as the numbers 0 and 1, shape (h * w,).

    >>> np.asarray(image_to_vector("110\n001\n"), dtype=int).tolist()
    [1, 1, 0, 0, 0, 1]
    """
    raise NotImplementedError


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
    raise NotImplementedError


# One cluster of k-means holds the m samples x_i. Find the centre mu that makes J, the sum of
# their squared distances from it, smallest.
# Symbols:
#   m: a count
#   d: a count
#   i: an index from 1 to m
#   j: an index from 1 to d
#   x: x_i is sample i, as a column (m by d, each entry real)
#   mu: the centre (a column of d, each real)
# Abbreviations:
#   J(mu) = sum_i ||x_i - mu||^2
# Start from: ∇_mu J = 0
# End with: mu alone on one side, and on the other an expression in x alone, with no derivative
# left.
derive_kmeans_center = r"""

"""


# Question quiz_minkowski_by_hand, draw 000000000027e746
# What is the Minkowski distance with p = 3 between the samples (-4, -5, -3) and (7, 4, 8)?
#
# Set `quiz_minkowski_by_hand` to the number, to within 0.004, or to code that works it out.
quiz_minkowski_by_hand = None


# Question quiz_knn_own_rows
# A colleague tries k = 1, 5 and 25. She predicts the training rows themselves, which are all
# different, and finds the errors 0%, 9% and 14%. What does that tell you about the best k?
#
# - (a) It is k = 1, which makes no errors.
# - (b) It is k = 25, since a perfect score proves that small k overfits.
# - (c) Nothing yet: it takes held-out rows.
# - (d) It is k = 5, the compromise between the two extremes.
#
# Set `quiz_knn_own_rows` to one letter, in quotes.
quiz_knn_own_rows = None


# Question quiz_scale_query, draw 0000000000a2f375
# A feature has the values 50, 59, 31 in the training set, from which a min-max scale is learned.
# A query has the value 75. What is its scaled value?
#
# Set `quiz_scale_query` to the number, to within 0.004, or to code that works it out.
quiz_scale_query = None


# Question quiz_knn_noise_features
# kNN does well on two scaled features. You add 200 more, scaled alike, which have nothing to do
# with the label. What should you expect on new rows?
#
# - (a) The error rises towards that of guessing.
# - (b) No change, since training gives useless features no weight.
# - (c) No change, since the noise averages out over so many features.
# - (d) The error falls, since more features tell the rows further apart.
#
# Set `quiz_knn_noise_features` to one letter, in quotes.
quiz_knn_noise_features = None


# Question quiz_kmeans_round, draw 0000000000ea7e3b
# Run one round of Lloyd's algorithm on the points 13, 16, 18, 21, 22, 27, from the centres 13 and
# 21. Where is the second centre after it has moved?
#
# Set `quiz_kmeans_round` to the number, to within 0.004, or to code that works it out.
quiz_kmeans_round = None


# Question quiz_kmeans_choose_k
# The best of many runs of k-means gives J = 900, 420, 110, 98 and 89 for k = 1 to 5. How many
# groups do these figures suggest?
#
# - (a) Five, since that gives the lowest J.
# - (b) Two, since J falls furthest on the way there.
# - (c) Four, since J first falls below 100 there.
# - (d) Three, since further centres gain little.
#
# Set `quiz_kmeans_choose_k` to one letter, in quotes.
quiz_kmeans_choose_k = None
