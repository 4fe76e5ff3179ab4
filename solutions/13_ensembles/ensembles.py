# mlkata:cb68733ebf07
"""Ensembles: many weak classifiers combined into a strong one, by boosting or by bagging.

X holds one sample a row, shape (n, d). A stump is a tuple (feature, threshold, polarity), with an
integer feature and a polarity of 1 or -1. It predicts polarity where x[feature] > threshold, and
-polarity elsewhere. Return new arrays, and leave the arguments as they are.
"""

from collections.abc import Callable

import numpy as np

_Stump = tuple[int, float, int]


def _stump_predict(stump: _Stump, X: np.ndarray) -> np.ndarray:
    """Return the stump's label, -1 or 1, for each row of X."""
    feature, threshold, polarity = stump
    return np.where(X[:, feature] > threshold, polarity, -polarity)


def weighted_error(weights: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the total weight of the samples whose prediction differs from their label.

    All three have shape (n,). The weights are 0 or more and sum to 1. y and predictions hold
    -1 and 1.

    >>> weights = np.array([0.5, 0.375, 0.125])
    >>> float(weighted_error(weights, np.array([1, 1, -1]), np.array([1, -1, -1])))
    0.375
    """
    return float(weights[predictions != y].sum())


def adaboost_alpha(error: float) -> float:
    """Return AdaBoost's weight for a classifier: alpha = 1/2 ln((1 - error) / error).

    error is the classifier's weighted error: from 0.01 to 0.99, or exactly 0. At 0 the formula
    is infinite, and any finite value above 5 is right.

    >>> round(float(adaboost_alpha(0.2)), 4)
    0.6931
    """
    # The floor gives a perfect classifier a large say, but a finite one.
    return float(0.5 * np.log((1 - error) / max(error, 1e-16)))


def update_weights(
    weights: np.ndarray, alpha: float, y: np.ndarray, predictions: np.ndarray
) -> np.ndarray:
    """Return AdaBoost's next sample weights, as a new array of shape (n,) that sums to 1.

    Multiply the weight of a rightly classified sample by e^-alpha and that of a wrongly classified
    one by e^alpha, then normalise. weights, y and predictions have shape (n,). The weights are 0 or
    more and sum to 1, y and predictions hold -1 and 1, and alpha is any number from -5 to 5.

    >>> y, predictions = np.array([1, 1, -1, -1]), np.array([1, 1, -1, 1])
    >>> np.round(update_weights(np.full(4, 0.25), 0.5, y, predictions), 4).tolist()
    [0.1749, 0.1749, 0.1749, 0.4754]
    """
    # y * predictions is 1 for a right answer and -1 for a wrong one.
    scaled = weights * np.exp(-alpha * y * predictions)
    return scaled / scaled.sum()


def best_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> _Stump:
    """Return a stump (feature, threshold, polarity) with the least weighted error.

    X has shape (n, d), and values may repeat. y has shape (n,) and holds -1 and 1. The weights have
    shape (n,), are 0 or more and sum to 1. feature is a column's index, from 0. The threshold can
    be any number, also one outside the data, so that the stump gives every sample the same label.
    Every stump with the least error is right.

    >>> X, y = np.array([[5.0, 1.0], [5.0, 2.0], [5.0, 4.0]]), np.array([1, 1, -1])
    >>> feature, threshold, polarity = best_stump(X, y, np.array([0.5, 0.25, 0.25]))
    >>> X[:, feature].tolist(), bool(2 <= threshold < 4), int(polarity)
    ([1.0, 2.0, 4.0], True, -1)
    """
    stumps = []
    for feature in range(X.shape[1]):
        values = np.unique(X[:, feature])
        # The error changes only where the threshold passes a value, so one try a gap is enough.
        midpoints = (values[:-1] + values[1:]) / 2
        for threshold in [*midpoints, values[-1] + 1]:
            for polarity in (1, -1):
                stumps.append((feature, float(threshold), polarity))
    return min(stumps, key=lambda stump: weighted_error(weights, y, _stump_predict(stump, X)))


def adaboost(X: np.ndarray, y: np.ndarray, rounds: int) -> list[tuple[float, _Stump]]:
    """Boost stumps, and return the model: a list with one pair (alpha, stump) for each round.

    X has shape (n, d), y has shape (n,) and holds -1 and 1, and rounds >= 1. Start from equal
    weights. A round finds a best stump for the weights, gives it the alpha of its weighted error,
    and updates the weights. Any best stump is right.

    Stop early in one case only: a stump whose error is 0 is added, with a finite alpha above 5,
    and ends the model. Do not stop at an error of 1/2, or when the vote as a whole makes no more
    errors.

    >>> X, y = np.arange(7.0)[:, None], np.array([1, 1, 1, -1, -1, -1, 1])
    >>> [round(float(alpha), 4) for alpha, stump in adaboost(X, y, 2)]
    [0.8959, 0.5493]
    """
    weights = np.full(len(y), 1 / len(y))
    model = []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        predictions = _stump_predict(stump, X)
        error = weighted_error(weights, y, predictions)
        alpha = adaboost_alpha(error)
        model.append((alpha, stump))
        if error == 0:
            break
        weights = update_weights(weights, alpha, y, predictions)
    return model


def adaboost_predict(model: list[tuple[float, _Stump]], X: np.ndarray) -> np.ndarray:
    """Return the model's label, -1 or 1, for each row of X: shape (n,).

    model is a list of one or more pairs (alpha, stump), with alphas of either sign. A row's score
    is the sum of alpha times the stump's prediction. Its label is 1 if the score is 0 or more, and
    -1 otherwise.

    >>> model = [(0.4, (0, 1.5, 1)), (0.7, (0, 2.5, -1))]
    >>> np.asarray(adaboost_predict(model, np.array([[1.0], [2.0], [3.0]]))).tolist()
    [1, 1, -1]
    """
    scores = np.zeros(len(X))
    for alpha, stump in model:
        scores += alpha * _stump_predict(stump, X)
    return np.where(scores >= 0, 1, -1)


def majority_vote(predictions: np.ndarray) -> np.ndarray:
    """Return the label that most classifiers give to each sample: shape (n,).

    predictions has shape (T, n): row t holds classifier t's labels for the n samples. Labels are
    strings or integers, negative ones too, and there can be more than two. Of labels tied for the
    most votes, the smallest wins (for strings, the first in alphabetical order).

    >>> np.asarray(majority_vote(np.array([["b", "c"], ["a", "b"], ["b", "a"]]))).tolist()
    ['b', 'a']
    """
    winners = []
    for votes in predictions.T:
        # The labels come sorted, and argmax takes the first of equal counts.
        labels, counts = np.unique(votes, return_counts=True)
        winners.append(labels[counts.argmax()])
    return np.array(winners)


def bagging(fit: Callable, X: np.ndarray, y: np.ndarray, n_models: int, seed: int) -> list:
    """Return a list of n_models >= 1 models, each trained on its own bootstrap sample.

    X has shape (n, d) and y shape (n,). A bootstrap sample is n rows with their labels, each drawn
    uniformly, independently and with replacement. fit(X_sample, y_sample) trains a model and
    returns it: put that in the list as it is. Draw the rows in any way, but the same integer seed
    must give the same samples.

    >>> X, y = np.array([[1.0], [2.0], [3.0]]), np.array([0, 1, 1])
    >>> bagging(lambda X_sample, y_sample: len(y_sample), X, y, 2, 0)
    [3, 3]
    """
    rng = np.random.default_rng(seed)
    models = []
    for _ in range(n_models):
        rows = rng.integers(len(X), size=len(X))
        models.append(fit(X[rows], y[rows]))
    return models


def random_forest(
    X: np.ndarray, y: np.ndarray, n_trees: int, n_features: int, seed: int
) -> list[tuple[np.ndarray, dict]]:
    """Grow a random forest, and return a list with one pair (rows, tree) for each tree.

    rows is the tree's own bootstrap sample: n integer row numbers, drawn uniformly, independently
    and with replacement. The tree is grown on X[rows] and y[rows], so a row that was drawn twice
    counts twice. It has the form of cart's, which tree_predict of the chapter on trees reads:

        {"counts": {"no": 1, "yes": 3}}, for a leaf: how many of its rows each class has
        {"counts": ..., "feature": 0, "threshold": 0.5, "children": {"<=": subtree, ">": subtree}}

    A node is a leaf if its rows are all of one class, or if no column varies among them. Every
    other node makes a draw of its own: n_features different columns, uniformly from those that
    vary among its rows, or all of those if there are fewer. In the drawn columns it tries the
    midpoints between neighbouring distinct values, and takes the cut with the smallest Gini index,
    even if that is no improvement. Where cuts tie, any of them is right. "feature" is the column's
    number in the whole of X, an integer. You may import or paste from your file on trees.

    X: shape (n, d), n >= 1, floats. y: shape (n,), strings or any integers.
    n_trees >= 1, and n_features is from 1 to d.
    seed: an integer from 0 up. Draw in any way, but the same seed must give the same forest.

    >>> X, y = np.arange(40.0).reshape(20, 2), np.arange(20) // 10
    >>> forest = random_forest(X, y, 3, 1, 0)
    >>> [(len(y[rows]), int(sum(tree["counts"].values()))) for rows, tree in forest]
    [(20, 20), (20, 20), (20, 20)]
    """
    rng = np.random.default_rng(seed)

    def impurity(counts: np.ndarray) -> np.ndarray:
        """Each row holds a branch's class counts. Return its size times its Gini impurity."""
        sizes = counts.sum(axis=1)
        return sizes - np.sum(counts**2, axis=1) / sizes

    def grow(X: np.ndarray, y: np.ndarray) -> dict:
        classes, counts = np.unique(y, return_counts=True)
        node = {"counts": dict(zip(classes.tolist(), counts.tolist(), strict=True))}
        varying = np.flatnonzero(np.ptp(X, axis=0))
        if len(classes) == 1 or len(varying) == 0:
            return node
        members = (y[:, None] == classes).astype(float)
        cuts = []
        for j in rng.permutation(varying)[:n_features].tolist():
            distinct = np.unique(X[:, j])
            midpoints = (distinct[:-1] + distinct[1:]) / 2
            # One product counts every class below every midpoint.
            below = (X[:, j] <= midpoints[:, None]) @ members
            scores = impurity(below) + impurity(counts - below)
            cuts.append((scores.min(), j, float(midpoints[scores.argmin()])))
        _, feature, threshold = min(cuts)
        low = X[:, feature] <= threshold
        children = {"<=": grow(X[low], y[low]), ">": grow(X[~low], y[~low])}
        return {**node, "feature": feature, "threshold": threshold, "children": children}

    forest = []
    for _ in range(n_trees):
        rows = rng.integers(len(y), size=len(y))
        forest.append((rows, grow(X[rows], y[rows])))
    return forest


def gradient_boosting(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float
) -> tuple[float, list[tuple[int, float, float, float]]]:
    """Boost regression stumps under the squared loss, and return the model (start, steps).

    The model predicts start, which is the mean of y, plus what each of its steps adds. A step is
    a tuple (feature, threshold, low, high), with an integer feature. It adds low where
    x[feature] <= threshold, and high elsewhere. Each round appends one step:

    1. The residuals are y less the model's predictions so far.
    2. Try, in every column, the midpoints between neighbouring distinct values. Take the cut with
       the least sum, over all rows, of (residual - the mean residual on the row's side)^2. Where
       cuts tie, any of them is right.
    3. low and high are rate times the mean residuals of the two sides.

    X: shape (n, d), floats; some column has two distinct values. y: shape (n,), floats.
    rounds >= 1: never stop early. rate: above 0, and at most 1.

    >>> X, y = np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 2.0, 6.0])
    >>> start, steps = gradient_boosting(X, y, 2, 0.5)
    >>> float(start), np.round(steps, 3).tolist()
    (3.0, [[0.0, 3.0, -0.75, 1.5], [0.0, 3.0, -0.375, 0.75]])
    """
    cuts = []
    for j, column in enumerate(X.T):
        distinct = np.unique(column)
        cuts += [(j, float(t)) for t in (distinct[:-1] + distinct[1:]) / 2]
    # The cuts are the same in every round. Row c marks the samples on the low side of cut c.
    below = np.array([X[:, j] <= t for j, t in cuts])
    start, steps = float(y.mean()), []
    residuals = y - start
    for _ in range(rounds):
        lows = below @ residuals / below.sum(axis=1)
        highs = ~below @ residuals / (~below).sum(axis=1)
        fitted = np.where(below, lows[:, None], highs[:, None])
        best = np.sum((residuals - fitted) ** 2, axis=1).argmin()
        feature, threshold = cuts[best]
        steps.append((feature, threshold, float(rate * lows[best]), float(rate * highs[best])))
        residuals = residuals - rate * fitted[best]
    return start, steps


def capstone(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> tuple[np.ndarray, float]:
    """Learn from a table that you have never seen. Return (predictions, estimate).

    predictions, shape (m,), holds your label, 0 or 1, for each row of X_new. estimate, from 0 to
    1, is the share of them that you expect to be right. Split, scale, tune and report inside this
    function, with any model that you have built. You may import from your files of other chapters,
    or paste from them. Seed whatever you draw at random.

    X: shape (n, d), floats, with n from 100 to 400 and d from 1 to 15. Nothing is missing, and no
        column is constant.
    y: shape (n,), 0 or 1. Each class has ten rows or more.
    X_new: shape (m, d), with m from 1 to 1000, from the same source as X.

    Each part uses three hidden tables with n = 300, d = 5 and m = 1000. Their classes are about
    equally common, and the border between them is curved. The columns are in very different
    units, some columns are pure noise, and some labels are wrong. Which columns, and how many
    labels, differs from table to table. A part's three calls together have 30 seconds.

    - The part "accuracy" goes by your mean accuracy on the new rows. It earns nothing up to 65%,
      and rises evenly to all its points at 80%.
    - The part "estimate" goes by the mean distance between your estimate and your accuracy. It
      earns all its points up to 0.08, and falls evenly to nothing at 0.14.
    - Neither part earns anything if the mean accuracy is below 60%, or if you mislabel a row of a
      table as easy as the one below.

    >>> y = np.arange(100) % 2
    >>> X = (10 * y + np.arange(100) / 100)[:, None]
    >>> predictions, estimate = capstone(X, y, np.array([[0.5], [10.5]]))
    >>> np.ravel(predictions).astype(int).tolist(), bool(estimate > 0.9)
    ([0, 1], True)
    """

    def distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T

    def vote(gaps: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
        reach = np.partition(gaps, k - 1, axis=1)[:, [k - 1]]  # the gap to the k-th nearest
        return ((gaps <= reach) @ (2.0 * labels - 1) > 0).astype(int)

    def learn(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        """Scale, tune and predict by nearest neighbours. Every choice rests on X and y alone."""
        mean, deviation = X.mean(axis=0), X.std(axis=0) + 1e-12
        X, X_new = (X - mean) / deviation, (X_new - mean) / deviation

        def score(columns: list[int], k: int = 7) -> float:
            gaps = distances(X[:, columns], X[:, columns])
            np.fill_diagonal(gaps, np.inf)  # leave one out: no row is its own neighbour
            return np.mean(vote(gaps, y, k) == y)

        # Drop the column that is missed least, again and again, and keep the best set on the way.
        sets = [list(range(X.shape[1]))]
        while len(last := sets[-1]) > 1:
            sets.append(max(([j for j in last if j != out] for out in last), key=score))
        columns = max(sets, key=score)
        k = max((3, 5, 7, 11, 15, 25), key=lambda k: score(columns, k))
        return vote(distances(X_new[:, columns], X[:, columns]), y, k)

    # The best score of the tuning flatters itself, so the whole of learn is cross-validated.
    folds = np.random.default_rng(0).permutation(len(y)) % 5
    right = 0
    for fold in range(5):
        held = folds == fold
        right += np.sum(learn(X[~held], y[~held], X[held]) == y[held])
    return learn(X, y, X_new), float(right / len(y))


# A weak learner has weighted error eps. Given the vote alpha, its exponential loss is L. Find the
# vote that makes the loss smallest.
# Symbols:
#   eps: the weighted error (between 0 and 1)
#   alpha: the learner's vote (real)
# Abbreviations:
#   L(alpha) = (1 - eps) e^-alpha + eps e^alpha
# Start from: d/dalpha L = 0
#    or from: -(1 - eps) e^-alpha + eps e^alpha = 0
# End with: alpha alone on one side, and on the other an expression in eps alone, with no
# derivative left.
derive_adaboost_alpha = r"""
# The loss is convex, so it is least where its slope vanishes:
-(1 - eps) e^-alpha + eps e^alpha = 0
eps e^alpha = (1 - eps) e^-alpha          # move the negative term to the other side
# Multiply by the growing exponential, and divide by the error:
e^(2 alpha) = (1 - eps)/eps
alpha = 1/2 ln((1 - eps)/eps)             # take logarithms, and halve
"""


# AdaBoost multiplies each weight by e^(-alpha u_i), and divides by the new total Z. The vote
# alpha is that of derive_adaboost_alpha, and makes Z smallest. Write Z with the weighted error.
# The training error is at most the product of the Z of all the rounds.
# Symbols:
#   m: a count
#   i: an index from 1 to m
#   w: the weights of the samples (m positive entries that sum to 1)
#   u: u_i is 1 where the learner is right, and -1 where it is wrong (a column of m, each -1 or 1)
#   eps: the weighted error (between 0 and 1)
#   alpha: the best vote (real)
# Abbreviations:
#   Z = sum_i w_i e^(-alpha u_i)
# Facts:
#   eps = sum_i w_i (1 - u_i)/2
#   ∂Z/∂alpha = 0
# Start from: Z
# End with: an expression in eps alone, with eps at most twice.
derive_adaboost_normalizer = r"""
# The right samples all get one factor and the wrong ones another, so add up each group's weights.
Z = (1 - eps) e^-alpha + eps e^alpha
# At the best vote, the growing exponential is the root of the odds of being right.
= (1 - eps) sqrt(eps/(1 - eps)) + eps sqrt((1 - eps)/eps)
# Take each factor under its root. The two terms turn out equal.
= 2 sqrt(eps (1 - eps))
"""


# Work out the error of the same learner under the new weights: the factor (1 - u_i)/2 picks out
# the samples that it gets wrong. The vote alpha is that of derive_adaboost_alpha, and makes Z
# smallest. The result shows why the next round has to find a different learner.
# Symbols:
#   m: a count
#   i: an index from 1 to m
#   w: the weights of the samples (m positive entries that sum to 1)
#   u: u_i is 1 where the learner is right, and -1 where it is wrong (a column of m, each -1 or 1)
#   eps: the weighted error (between 0 and 1)
#   alpha: the best vote (real)
# Abbreviations:
#   Z = sum_i w_i e^(-alpha u_i)
# Facts:
#   eps = sum_i w_i (1 - u_i)/2
#   ∂Z/∂alpha = 0
# Start from: 1/Z sum_i w_i e^(-alpha u_i) (1 - u_i)/2
# End with: an expression in numbers alone.
derive_adaboost_next_error = r"""
1/Z sum_i w_i e^(-alpha u_i) (1 - u_i)/2
# Only the wrong samples count above, and all share one factor. Below, both groups count.
= eps e^alpha/((1 - eps) e^-alpha + eps e^alpha)
# Multiply above and below by the growing exponential.
= eps e^(2 alpha)/(1 - eps + eps e^(2 alpha))
# At the best vote, the squared exponential is the odds of being right, so the error cancels.
= (1 - eps)/((1 - eps) + (1 - eps))
# The wrong samples now weigh as much as the right ones.
= 1/2
"""


# Question quiz_three_voters, draw 000000000004d8e2
# Three classifiers for two classes are each right 86% of the time, and err independently. What is
# the probability, from 0 to 1, that their majority is right?
#
# Set `quiz_three_voters` to the number, to within 0.001, or to code that works it out.
quiz_three_voters = 0.946688


# Question quiz_adaboost_weight, draw 000000000014c071
# AdaBoost starts on 23 samples of equal weight, and its first stump gets 5 of them wrong. What
# does one of those wrong samples weigh in the second round?
#
# Set `quiz_adaboost_weight` to the number, to within 0.001, or to code that works it out.
quiz_adaboost_weight = 0.1


# Question quiz_boosting_wrong_labels
# After 200 rounds of AdaBoost, five of your 1,000 training rows hold 60% of the weight, and the
# validation error has been rising since round 40. What is the best next step?
#
# - (a) Run more rounds, until those five rows are right.
# - (b) Check the labels of those rows, and stop near round 40.
# - (c) Standardise the columns, so that no row is far from the others.
# - (d) Copy those rows into the validation set, since they matter most.
#
# Set `quiz_boosting_wrong_labels` to one letter, in quotes.
quiz_boosting_wrong_labels = "b"


# Question quiz_what_to_bag
# Which of these models is bagging likely to improve most?
#
# - (a) A stump, with 30% training error and 31% validation error.
# - (b) A linear model on a million rows, with 12% error on both sets.
# - (c) A model that always predicts the commonest class.
# - (d) A deep tree, with no training error and 20% validation error.
#
# Set `quiz_what_to_bag` to one letter, in quotes.
quiz_what_to_bag = "d"


# Question quiz_boosting_first_step, draw 0000000000bb82a3
# Gradient boosting, with the squared loss and a rate of 0.1, learns the targets 8, 14, 17 and 22
# at x = 1, 2, 3 and 4. Its first stump cuts at 2.5. What does the model predict at x = 4 after
# that one round?
#
# Set `quiz_boosting_first_step` to the number, to within 0.002, or to code that works it out.
quiz_boosting_first_step = 15.675


# Question quiz_selection_leak
# A table has 100 rows and 5,000 columns. A colleague keeps the 20 columns that agree best with
# the labels of all the rows, and then cross-validates a model on those 20. It scores 90%, but
# only 52% on new rows. What went wrong?
#
# - (a) The held-out folds had helped to choose the columns.
# - (b) There were too few folds to give a reliable mean.
# - (c) Twenty columns are too few, so the model underfits.
# - (d) Nothing: on 100 rows, a gap of that size is ordinary luck.
#
# Set `quiz_selection_leak` to one letter, in quotes.
quiz_selection_leak = "a"
