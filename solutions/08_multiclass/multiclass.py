# mlkata:e9201aa72a73
"""Many classes from two-class learners, and what to do when one class is rare."""

from collections.abc import Callable
from itertools import combinations

import numpy as np


def one_vs_one(
    X_train: np.ndarray, y_train: np.ndarray, X: np.ndarray, learner: Callable
) -> np.ndarray:
    """Classify the rows of X by a vote of two-class learners, one for each pair of classes.

    For a pair, train on the rows of those two classes alone, one class as +1 and the other as -1
    (either way round). A positive score is one vote for the +1 class and a negative score is one
    vote for the other; no score is exactly 0. The most votes win; of tied labels, the smallest.

    X_train: shape (n, d). y_train: shape (n,), any integers or strings, two classes or more.
    X: shape (m, d).
    learner: learner(rows, signs, X) trains on rows, shape (r, d), with signs in {-1, +1}, shape
        (r,), and returns a real score for each row of X, shape (m,). Call it once a pair.

    Return the labels, shape (m,).

    >>> def nearest_sign(rows, signs, X):
    ...     return np.asarray(signs)[np.abs(X - np.ravel(rows)).argmin(axis=1)]
    >>> X_train, y_train = np.array([[0.0], [4.0], [9.0]]), np.array([7, 3, 5])
    >>> labels = one_vs_one(X_train, y_train, np.array([[1.0], [8.0]]), nearest_sign)
    >>> [int(label) for label in labels]
    [7, 5]
    """
    classes = np.unique(y_train)
    votes = np.zeros((len(X), len(classes)))
    for i, j in combinations(range(len(classes)), 2):
        in_pair = (y_train == classes[i]) | (y_train == classes[j])
        signs = np.where(y_train[in_pair] == classes[i], 1, -1)
        scores = learner(X_train[in_pair], signs, X)
        votes[:, i] += scores > 0
        votes[:, j] += scores < 0
    # The classes are sorted and argmax takes the first maximum, so the smallest label wins a tie.
    return classes[np.argmax(votes, axis=1)]


def one_vs_rest(
    X_train: np.ndarray, y_train: np.ndarray, X: np.ndarray, learner: Callable
) -> np.ndarray:
    """Classify the rows of X with one two-class learner for each class.

    For a class, train on all the rows, with that class as +1 and every other as -1. The class
    whose learner gives the highest score wins, even if all the scores are negative. The highest
    score is never tied.

    X_train: shape (n, d). y_train: shape (n,), any integers or strings, two classes or more.
    X: shape (m, d).
    learner: learner(rows, signs, X) trains on rows, shape (r, d), with signs in {-1, +1}, shape
        (r,), and returns a real score for each row of X, shape (m,). Call it once a class.

    Return the labels, shape (m,).

    >>> def nearest_sign(rows, signs, X):
    ...     return np.asarray(signs)[np.abs(X - np.ravel(rows)).argmin(axis=1)]
    >>> X_train, y_train = np.array([[0.0], [4.0], [9.0]]), np.array([7, 3, 5])
    >>> labels = one_vs_rest(X_train, y_train, np.array([[1.0], [8.0]]), nearest_sign)
    >>> [int(label) for label in labels]
    [7, 5]
    """
    classes = np.unique(y_train)
    scores = np.column_stack(
        [learner(X_train, np.where(y_train == label, 1, -1), X) for label in classes]
    )
    return classes[np.argmax(scores, axis=1)]


def ecoc_fit(X: np.ndarray, y: np.ndarray, code: np.ndarray, fit: Callable) -> list:
    """Train one two-class model for each column of an error-correcting output code.

    X: shape (n, d). y: shape (n,), any integers or strings, with c classes.
    code: shape (c, L), with entries in {-1, 0, +1}. Row i belongs to the i-th smallest label. A
        column gives each class its sign, and the rows of a class marked 0 are left out of that
        column's training. Every column holds both a +1 and a -1.
    fit: fit(rows, signs) trains on rows, shape (r, d), with signs in {-1, +1}, shape (r,), and
        returns a model. The order of the rows makes no difference to it.

    Return the list of the L models, as fit returned them, in the order of the columns.

    >>> def signed_sum(rows, signs):
    ...     return float(np.ravel(rows) @ signs)
    >>> X, y = np.array([[1.0], [10.0], [100.0]]), np.array(["b", "a", "c"])
    >>> ecoc_fit(X, y, np.array([[1, 0], [-1, 1], [1, -1]]), signed_sum)
    [109.0, -99.0]
    """
    _, code_row = np.unique(y, return_inverse=True)
    models = []
    for column in code.T:
        signs = column[code_row]
        takes_part = signs != 0
        models.append(fit(X[takes_part], signs[takes_part]))
    return models


def ecoc_decode(
    outputs: np.ndarray, code: np.ndarray, metric: str
) -> tuple[np.ndarray, np.ndarray]:
    """Find, for each sample, the row of the code that is nearest to its models' outputs.

    outputs: shape (m, L), in {-1, +1}: what the L models say of each of m samples.
    code: shape (c, L), in {-1, 0, +1}: a row a class.
    metric: "hamming" or "euclidean". The Hamming distance adds up, over the L positions, 0 where
        output and code agree, 1 where they are opposite, and 1/2 where the code is 0. The Euclidean
        distance is the ordinary one between the two rows, zeros included.

    Return (distances, nearest): the distance from each sample to each class, shape (m, c), and the
    number of each sample's nearest row, from 0 to c - 1, as an integer array of shape (m,). Of
    tied rows, take the first.

    >>> code = np.array([[1, 1, 0], [-1, 0, 1], [0, -1, -1]])
    >>> distances, nearest = ecoc_decode(np.array([[-1, 1, 1]]), code, "hamming")
    >>> np.round(distances, 3).tolist(), int(nearest[0]), code[nearest].tolist()
    ([[1.5, 0.5, 2.5]], 1, [[-1, 0, 1]])
    """
    # A gap is 0 where the two agree, 2 where they are opposite, and 1 where the code is 0.
    gaps = np.abs(outputs[:, None, :] - code[None, :, :])
    if metric == "hamming":
        distances = np.sum(gaps / 2, axis=2)
    else:
        squares = np.sum(gaps**2, axis=2)
        distances = np.sqrt(squares)
    return distances, np.argmin(distances, axis=1)


def undersample(y: np.ndarray, seed: int) -> np.ndarray:
    """Balance the classes by keeping, of each, as many rows as the smallest class has.

    y: shape (n,), integer or string labels in any order, two classes or more.
    seed: an integer from 0 up. The rows to keep are chosen at random: the same seed gives the same
        choice; other seeds give other choices.

    Return the row numbers to keep, in one flat integer array, in any order, none of them twice.

    >>> y = np.array([0, 1, 0, 0, 1, 0])
    >>> sorted(y[undersample(y, 0)].tolist())
    [0, 0, 1, 1]
    """
    rng = np.random.default_rng(seed)
    classes, counts = np.unique(y, return_counts=True)
    kept = []
    for label in classes:
        members = np.flatnonzero(y == label)
        kept.append(rng.choice(members, size=counts.min(), replace=False))
    return np.concatenate(kept)


def oversample(y: np.ndarray, seed: int) -> np.ndarray:
    """Balance the classes by repeating rows until each class is as large as the largest.

    Every row is kept. The rows that a class still lacks are drawn from its own rows, at random and
    with replacement.

    y: shape (n,), integer or string labels in any order, two classes or more.
    seed: an integer from 0 up. The same seed gives the same draws; other seeds give other draws.

    Return the row numbers, originals and repeats, in one flat integer array, in any order.

    >>> y = np.array([0, 1, 0, 0])
    >>> rows = oversample(y, 0)
    >>> sorted(int(row) for row in rows), sorted(y[rows].tolist())
    ([0, 1, 1, 1, 2, 3], [0, 0, 0, 1, 1, 1])
    """
    rng = np.random.default_rng(seed)
    classes, counts = np.unique(y, return_counts=True)
    rows = [np.arange(len(y))]
    for label in classes:
        members = np.flatnonzero(y == label)
        rows.append(rng.choice(members, size=counts.max() - len(members), replace=True))
    return np.concatenate(rows)


def smote(X: np.ndarray, n_new: int, k: int, seed: int) -> np.ndarray:
    """Invent n_new samples of a rare class, between its samples and their neighbours.

    For each new sample, take a row x of X (at random, or each in turn), choose z at random among
    the k other rows nearest to x by Euclidean distance, and draw one number u uniformly from
    [0, 1). The new sample is x + u (z - x). In a random choice, all are equally likely.

    X: the rare class alone, integers or floats, shape (n, d). No two rows are equal, and no row has
        a tie for its k-th neighbour.
    n_new: 1 or more, perhaps more than n. k: from 1 to n - 1.
    seed: an integer from 0 up. The same seed gives the same samples; other seeds give others.

    Return the new samples alone, as floats, shape (n_new, d).

    >>> new = np.asarray(smote(np.array([[0, 0], [1, 2]]), 3, 1, 0))
    >>> new.shape, bool(np.allclose(new[:, 1], 2 * new[:, 0]))
    ((3, 2), True)
    """
    rng = np.random.default_rng(seed)
    distances = np.linalg.norm(X[:, None, :] - X[None, :, :], axis=2)
    # The nearest row to x is x itself, so its neighbours start in the second place.
    neighbours = np.argsort(distances, axis=1)[:, 1 : k + 1]
    rows = rng.integers(0, len(X), size=n_new)
    partners = neighbours[rows, rng.integers(0, k, size=n_new)]
    # All the features of a new sample share one u, which keeps it on the segment.
    u = rng.random((n_new, 1))
    return X[rows] + u * (X[partners] - X[rows])


def threshold_moving(p: np.ndarray, n_positive: int, n_negative: int) -> np.ndarray:
    """Predict 1 where the odds p / (1 - p) are strictly above n_positive / n_negative, else 0.

    p: each sample's estimated probability of being positive, shape (m,), from 0 to 1 with both ends
        included. The odds of p = 1 are infinite.
    n_positive, n_negative: the sizes of the two classes in the training set, each 1 or more.

    Return integers in {0, 1}, shape (m,).

    >>> [int(label) for label in threshold_moving(np.array([0.1, 0.22, 1.0]), 20, 80)]
    [0, 1, 1]
    """
    # Multiplying out the two denominators avoids a division by zero at p = 1.
    positive = p * n_negative > (1 - p) * n_positive
    return positive.astype(int)


# With unbalanced classes, rescaling multiplies the predicted odds by n_neg/n_pos, and predicts
# the positive class where the result is above 1. Solve that rule for p, to show that it only
# moves the threshold.
# Symbols:
#   p: the predicted probability of the positive class (between 0 and 1)
#   n_pos: the positive samples in the training set (1, 2, ...)
#   n_neg: the negative samples (1, 2, ...)
# Start from: p/(1 - p) * n_neg/n_pos > 1
# End with: p alone on one side, and on the other an expression in n_pos and n_neg alone.
derive_rescaling = r"""
p/(1 - p) * n_neg/n_pos > 1
p n_neg > (1 - p) n_pos      # both denominators are positive, so the direction stays
p (n_pos + n_neg) > n_pos    # multiply out, and gather the unknown on the left
p > n_pos/(n_pos + n_neg)    # divide by the total, which is positive
"""


# Question quiz_ovr_all_negative
# The one-vs-rest learners for cat, dog and fox give a query the scores -1.3, -0.2 and -2.8. What
# is the prediction?
#
# - (a) Cat, since a tie of three refusals goes to the first label.
# - (b) Dog, whose score is the highest.
# - (c) Fox, whose learner is the most confident.
# - (d) None, since every learner says no.
#
# Set `quiz_ovr_all_negative` to one letter, in quotes.
quiz_ovr_all_negative = "b"


# Question quiz_ovo_rows, draw 0000000000f9525c
# There are 11 classes with 70 training rows each. Add up the sizes of the training sets of all
# the one-vs-one learners. How many rows is that?
#
# Set `quiz_ovo_rows` to the number, to within 0.001, or to code that works it out.
quiz_ovo_rows = 7700


# Question quiz_ecoc_distance, draw 0000000000fda513
# A class has the code row (1, 0, 0, -1, -1, -1, -1), and the learners output (-1, -1, 1, 1, 1, 1,
# 1). What is the Hamming distance between the two, as the lesson defines it for a ternary code?
#
# Set `quiz_ecoc_distance` to the number, to within 0.001, or to code that works it out.
quiz_ecoc_distance = 6.0


# Question quiz_oversample_leak
# With 20 frauds among 2,000 payments, you oversample until the classes are equal, split the
# result at random, and train a nearest-neighbour classifier. It finds every fraud in the test
# set, and almost none in the next month. What went wrong?
#
# - (a) There were too few copies for the classifier to learn from.
# - (b) The new rows should have come from SMOTE, in the same place.
# - (c) Copies of the test frauds were in the training set.
# - (d) The split was not stratified, so the test set held too few frauds.
#
# Set `quiz_oversample_leak` to one letter, in quotes.
quiz_oversample_leak = "c"


# Question quiz_smote_islands
# A rare class lives on two distant islands of four samples each, and the common class fills the
# space between them. You run SMOTE with k = 5. What is the danger?
#
# - (a) Some new samples land in the common class's region.
# - (b) None, since new samples always stay on the island of their parent.
# - (c) Samples of the common class are chosen as neighbours.
# - (d) New samples land beyond the far sides of the islands.
#
# Set `quiz_smote_islands` to one letter, in quotes.
quiz_smote_islands = "a"


# Question quiz_rescaled_probability, draw 0000000000ac5a68
# A learner was trained on 70 positives and 630 negatives. It gives a query the probability 0.26
# of being positive. What is the rescaled probability, as if the classes had been of equal size?
#
# Set `quiz_rescaled_probability` to the number, to within 0.004, or to code that works it out.
quiz_rescaled_probability = 0.7597402597402597
