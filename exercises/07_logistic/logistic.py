# mlkata:9b73e488301a
"""Logistic regression: from a score to a probability, and what to do about missing values.

X holds one sample a row, shape (n, d). No function here adds a bias to the weights: for a model
with an intercept, the caller appends a column of ones to X.
Return new arrays, and leave the arguments as they are.
"""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each entry of z.

    z is an array of finite floats, of any shape, and the result has the same shape. It must be
    finite for every finite z, such as -1000 and 1000. An overflow warning does no harm.

    >>> np.round(sigmoid(np.array([-1000.0, 0.0, 2.0])), 4).tolist()
    [0.0, 0.5, 0.8808]
    """
    raise NotImplementedError


def sigmoid_grad(z: np.ndarray) -> np.ndarray:
    """Return the derivative of the sigmoid at each entry of z.

    The argument is z itself, not the sigmoid of z: an array of finite floats, of any shape. The
    result has the same shape, and must be finite for every finite z, such as -1000 and 1000.

    >>> np.round(sigmoid_grad(np.array([-1000.0, 0.0, 2.0])), 4).tolist()
    [0.0, 0.25, 0.105]
    """
    raise NotImplementedError


def logit(p: np.ndarray) -> np.ndarray:
    """Return the log-odds of each entry of p: the z whose sigmoid is p.

    p is an array of any shape, with entries from 0.01 to 0.99. The result has the same shape.

    >>> np.round(logit(np.array([0.2, 0.5, 0.9])), 4).tolist()
    [-1.3863, 0.0, 2.1972]
    """
    raise NotImplementedError


def log_likelihood(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """Return the sum over the samples of y ln p + (1 - y) ln(1 - p), where p = sigmoid(w . x).

    w has shape (d,), X shape (n, d), and y shape (n,) with entries 0 and 1. Every score w . x
    lies between -6 and 6.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> round(float(log_likelihood(np.array([0.0, 1.0]), X, y)), 4)
    -0.4402
    """
    raise NotImplementedError


def logistic_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the gradient of the summed log-likelihood with respect to w, shape (d,).

    w has shape (d,), X shape (n, d), and y shape (n,) with entries 0 and 1. Add no bias column.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> np.round(logistic_gradient(np.array([0.0, 1.0]), X, y), 4).tolist()
    [-0.1497, 0.5073]
    """
    raise NotImplementedError


def logistic_predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return 1 for each row of X whose probability sigmoid(w . x) is above 0.5, and 0 for the rest.

    w has shape (d,), X shape (n, d), and the result shape (n,). A probability of exactly 0.5
    gives 0.

    >>> X = np.array([[2.0, 1.0], [1.0, 1.0]])
    >>> np.asarray(logistic_predict(np.array([1.0, -1.0]), X)).tolist()
    [1, 0]
    """
    raise NotImplementedError


def gradient_ascent(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """Return the weights, shape (d,), after exactly `steps` steps of batch gradient ascent.

    Start from w = 0. A step adds rate times the gradient of the summed log-likelihood. X has
    shape (n, d), y shape (n,) with entries 0 and 1, rate > 0 and steps >= 0.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> np.round(gradient_ascent(X, y, 0.5, 2), 4).tolist()
    [-0.0692, 1.0928]
    """
    raise NotImplementedError


def stochastic_gradient_ascent(
    X: np.ndarray, y: np.ndarray, rate: float, epochs: int
) -> np.ndarray:
    """Return the weights, shape (d,), after `epochs` passes of one update a sample.

    Start from w = 0. A pass visits the rows in their given order, with no shuffling. Each visit
    adds rate times the gradient of that one sample's log-likelihood, at the current w. X has shape
    (n, d), y shape (n,) with entries 0 and 1, rate > 0 and epochs >= 1.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> np.round(stochastic_gradient_ascent(X, y, 0.5, 1), 4).tolist()
    [0.0311, 0.7189]
    """
    raise NotImplementedError


def decaying_gradient_ascent(
    X: np.ndarray, y: np.ndarray, rate: float, epochs: int, seed: int
) -> np.ndarray:
    """Return the weights, shape (d,), of stochastic ascent with shuffling and a shrinking step.

    This is stochastic_gradient_ascent, with the same ranges and start, and two changes:

    - Each pass visits every row exactly once, in a random order drawn anew for that pass.
    - All the updates of pass t = 0, 1, ..., epochs - 1 use the step rate / (1 + t).

    Draw the orders in any way, but the same integer seed must give the same result.

    >>> np.round(decaying_gradient_ascent(np.eye(2), np.array([1, 0]), 1.0, 2, 0), 4).tolist()
    [0.6888, -0.6888]
    """
    raise NotImplementedError


def softmax_regression(
    X: np.ndarray, y: np.ndarray, n_classes: int, rate: float, steps: int
) -> np.ndarray:
    """Fit the maximum entropy model by batch gradient ascent, and return W, shape (d, n_classes).

    Column c of W holds the weights of class c, and P(c | x) = e^(x . W[:, c]) divided by the sum
    of these over all classes. Start from W = 0, and exactly `steps` times add rate times the
    gradient of the sum over the samples of ln P(y | x).

    X has shape (n, d) and y shape (n,), with integers from 0 to n_classes - 1, of which some may
    be absent. n_classes >= 2, rate > 0 and steps >= 1. Scores can reach many thousands, with
    either sign, and the result must stay finite.

    >>> W = softmax_regression(np.array([[1.0], [-2.0]]), np.array([0, 2]), 3, 0.3, 1)
    >>> np.round(W, 4).tolist()
    [[0.4, 0.1, -0.5]]
    """
    raise NotImplementedError


def impute(X: np.ndarray, strategy: str, value: float = 0.0) -> np.ndarray:
    """Return a new matrix with no missing entries. A missing entry of X, shape (n, d), is NaN.

    strategy is one of:

    - "mean": fill each gap with the mean of the known entries of its column.
    - "constant": fill each gap with value. The other strategies ignore value.
    - "drop": leave out every row that has a gap, and keep the others in order.

    At least one row of X is complete.

    >>> X = np.array([[1.0, np.nan], [2.0, 4.0], [3.0, 8.0]])
    >>> np.asarray(impute(X, "mean")).tolist()
    [[1.0, 6.0], [2.0, 4.0], [3.0, 8.0]]
    >>> np.asarray(impute(X, "drop")).tolist()
    [[2.0, 4.0], [3.0, 8.0]]
    """
    raise NotImplementedError


def impute_by_neighbors(X: np.ndarray, k: int) -> np.ndarray:
    """Return a copy of X, shape (n, d), with each NaN filled from the k most similar complete rows.

    For a row with gaps, measure the Euclidean distance to each complete row of X, over the columns
    that the row does have. Fill each gap with the plain mean of that column in the k nearest. A row
    that you have filled does not count as complete.

    X has at least k >= 1 complete rows, and every row has a known entry. The k nearest are never
    in doubt: no other complete row is as near as the kth.

    >>> X = np.array([[1.0, 10.0], [2.0, 20.0], [9.0, 90.0], [3.0, np.nan]])
    >>> np.asarray(impute_by_neighbors(X, 2)[3]).tolist()
    [3.0, 15.0]
    """
    raise NotImplementedError


def impute_by_model(X: np.ndarray) -> np.ndarray:
    """Return a copy of X, shape (n, d), with each NaN predicted from the rest of its row.

    For a gap, fit least squares with an intercept on the complete rows of X: the gap's column is
    the target, and the columns that the gap's row does have are the features. Fill in the
    prediction for that row. Filled values serve neither as features nor as training data.

    Every row has a known entry, and there are enough complete rows to make each fit unique.

    >>> X = np.array([[1.0, 3.0], [2.0, 5.0], [3.0, 7.0], [5.0, np.nan], [np.nan, 9.0]])
    >>> np.round(impute_by_model(X)[3:], 4).tolist()
    [[5.0, 11.0], [4.0, 9.0]]
    """
    raise NotImplementedError


# Differentiate the sigmoid, and write its derivative with the sigmoid's own value s. This is why
# a network can reuse its forward pass when it works out gradients.
# Symbols:
#   z: real
# Abbreviations:
#   s(z) = 1/(1 + e^-z)
# Start from: d/dz 1/(1 + e^-z)
# End with: an expression in s alone, with no derivative left.
derive_sigmoid_grad = r"""

"""


# Logistic regression turns the score z into the probability p. Solve for z, to see what quantity
# the model takes to be linear.
# Symbols:
#   p: the probability of class 1 (between 0 and 1)
#   z: the score (real)
# Start from: p = 1/(1 + e^-z)
# End with: z alone on one side, and on the other an expression in p alone.
derive_log_odds = r"""

"""


# The likelihood of independent labels is a product. Write its logarithm with the scores z_i in
# place of the probabilities p_i, in the form that is easy to differentiate.
# Symbols:
#   m: a count
#   d: a count
#   i: an index from 1 to m
#   j: an index from 1 to d
#   x: x_i is sample i, as a column, and X has the samples as rows (m by d, each entry real)
#   y: a column of m, each 0 or 1
#   w: a column of d, each real
# Abbreviations:
#   z_i = w · x_i
#   p_i = 1/(1 + e^-z_i)
# Start from: ln(prod_i p_i^y_i (1 - p_i)^(1 - y_i))
# End with: an expression in y, z, w and x alone, with no product sign and at most 1 logarithm.
derive_log_likelihood = r"""

"""


# Find the gradient of the log-likelihood l, written with the predicted probabilities p_i. It is
# the direction in which gradient ascent steps.
# Symbols:
#   m: a count
#   d: a count
#   i: an index from 1 to m
#   j: an index from 1 to d
#   x: x_i is sample i, as a column, and X has the samples as rows (m by d, each entry real)
#   y: a column of m, each 0 or 1
#   w: a column of d, each real
# Abbreviations:
#   z_i = w · x_i
#   p_i = 1/(1 + e^-z_i)
#   l(w) = sum_i (y_i ln(p_i) + (1 - y_i) ln(1 - p_i))
# Start from: ∇_w l
# End with: an expression in x, y and p alone, with p at most once and no derivative left.
derive_logistic_gradient = r"""

"""


# Find the Hessian of the log-likelihood l, as the Jacobian of its gradient. The result is
# negative semidefinite, so l has no local maximum that is not a global one.
# Symbols:
#   m: a count
#   d: a count
#   i: an index from 1 to m
#   j: an index from 1 to d
#   k: an index from 1 to d
#   x: x_i is sample i, as a column, and X has the samples as rows (m by d, each entry real)
#   y: a column of m, each 0 or 1
#   w: a column of d, each real
# Abbreviations:
#   z_i = w · x_i
#   p_i = 1/(1 + e^-z_i)
#   l(w) = sum_i (y_i ln(p_i) + (1 - y_i) ln(1 - p_i))
# Start from: ∇_w^2 l
# End with: an expression in x and p alone, with no derivative left.
derive_logistic_hessian = r"""

"""


# With two classes, softmax gives class 1 this probability. Show that it depends on the scores
# only through their difference z, and so is logistic regression again.
# Symbols:
#   z_1: the score of class 1 (real)
#   z_2: the score of class 2 (real)
#   z: their difference (real)
# Facts:
#   z = z_1 - z_2
# Start from: e^z_1/(e^z_1 + e^z_2)
# End with: an expression in z alone.
derive_softmax_binary = r"""

"""


# We want the class probabilities of greatest entropy whose feature totals match those of the
# labels. L is one sample's part of the Lagrangian: its entropy, its part of each class's
# constraint with the multipliers w_j, and the constraint that its probabilities add up to 1. Find
# p_k where L is stationary, with no lambda in the result.
# Symbols:
#   K: a count
#   d: a count
#   j: an index from 1 to K
#   k: an index from 1 to K
#   c: an index from 1 to K
#   x: the sample (a column of d, each real)
#   y: y_j is 1 if the sample's label is j (a column of K, each 0 or 1)
#   w: w_j holds the multipliers of class j, as a column (K by d, each entry real)
#   p: the sample's class probabilities (K positive entries that sum to 1)
#   lambda: the multiplier of their sum (real)
# Abbreviations:
#   z_j = w_j · x
#   L = -sum_j p_j ln(p_j) + sum_j (p_j - y_j) z_j + lambda (sum_j p_j - 1)
# Start from: ∂L/∂p_k = 0; sum_j p_j = 1
# End with: p_k alone on one side, and on the other an expression in z, w and x alone, with no
# derivative left.
derive_max_entropy_model = r"""

"""


# Question quiz_odds_update, draw 0000000000a6dfab
# A logistic model gives a patient the probability 0.53 of being ill. The weight of one feature is
# 0.7. Another patient is the same in all else, but that feature is larger by 3. What
# probability does the model give the second patient?
#
# Set `quiz_odds_update` to the number, to within 0.002, or to code that works it out.
quiz_odds_update = None


# Question quiz_logistic_update, draw 000000000012389e
# The weights are w = (0.8, -0.6). Stochastic gradient ascent, at the rate 0.1, visits the
# sample x = (3, 2) with the label 0. What is the first weight afterwards?
#
# Set `quiz_logistic_update` to the number, to within 0.002, or to code that works it out.
quiz_logistic_update = None


# Question quiz_separable_weights
# You fit logistic regression to 30 rows with 50 features, and every row is classified rightly.
# The weights are larger after 10,000 steps than after 1,000, and larger again after 100,000. All
# the while, the log-likelihood creeps up towards 0. What is going on?
#
# - (a) The rate is too large, so that every step overshoots the top.
# - (b) The ascent is caught at a local maximum, and needs another start.
# - (c) The rows are separable, so no finite weights are the best.
# - (d) The model keeps improving, and so will its predictions for new rows.
#
# Set `quiz_separable_weights` to one letter, in quotes.
quiz_separable_weights = None


# Question quiz_shrinking_rate
# Stochastic ascent starts a long way from the top, and may run for as many passes t = 0, 1, 2,
# ... as you like. Which step lets it both reach the top and settle there?
#
# - (a) 0.1 / (1 + t)
# - (b) 0.1 in every pass
# - (c) 0.1 / 2^t
# - (d) 0.1 / (1 + t)^2
#
# Set `quiz_shrinking_rate` to one letter, in quotes.
quiz_shrinking_rate = None


# Question quiz_softmax_large_scores, draw 000000000018668e
# Three classes have the scores 1802, 1804 and 1801. What probability does softmax give the first
# of them?
#
# Set `quiz_softmax_large_scores` to the number, to within 0.002, or to code that works it out.
quiz_softmax_large_scores = None


# Question quiz_zero_for_a_gap
# One feature of a logistic model is body temperature, at about 37 degrees Celsius, and a few
# readings are missing. In which case does a gap that you fill with 0 stand for a typical patient?
#
# - (a) In every case, since a 0 adds nothing to the score.
# - (b) If you centre the known readings first, and then fill.
# - (c) If you fill first, and then centre the whole column.
# - (d) If you scale the known readings to run from 0 to 1, and then fill.
#
# Set `quiz_zero_for_a_gap` to one letter, in quotes.
quiz_zero_for_a_gap = None


# Question quiz_imputation_leak
# A colleague fills each gap with its column's mean among the rows of the same class, and then
# splits the table into a training set and a test set. The test error is far lower than with the
# plain mean. What should you conclude?
#
# - (a) The guesses are closer to the truth, so the model will do better in use.
# - (b) The model has overfitted, and should be trained for fewer steps.
# - (c) The method is sound, if only the means are taken from the training rows.
# - (d) The filled values give the test labels away, so the error misleads.
#
# Set `quiz_imputation_leak` to one letter, in quotes.
quiz_imputation_leak = None
