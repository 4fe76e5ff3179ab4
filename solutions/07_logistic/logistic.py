# mlkata:4a59827405be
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
    # e^-|z| is at most 1, so it cannot overflow. For z < 0 the fraction is expanded by e^z.
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def sigmoid_grad(z: np.ndarray) -> np.ndarray:
    """Return the derivative of the sigmoid at each entry of z.

    The argument is z itself, not the sigmoid of z: an array of finite floats, of any shape. The
    result has the same shape, and must be finite for every finite z, such as -1000 and 1000.

    >>> np.round(sigmoid_grad(np.array([-1000.0, 0.0, 2.0])), 4).tolist()
    [0.0, 0.25, 0.105]
    """
    s = sigmoid(z)
    return s * (1 - s)


def logit(p: np.ndarray) -> np.ndarray:
    """Return the log-odds of each entry of p: the z whose sigmoid is p.

    p is an array of any shape, with entries from 0.01 to 0.99. The result has the same shape.

    >>> np.round(logit(np.array([0.2, 0.5, 0.9])), 4).tolist()
    [-1.3863, 0.0, 2.1972]
    """
    return np.log(p / (1 - p))


def log_likelihood(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """Return the sum over the samples of y ln p + (1 - y) ln(1 - p), where p = sigmoid(w . x).

    w has shape (d,), X shape (n, d), and y shape (n,) with entries 0 and 1. Every score w . x
    lies between -6 and 6.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> round(float(log_likelihood(np.array([0.0, 1.0]), X, y)), 4)
    -0.4402
    """
    z = X @ w
    # The term simplifies to y z - ln(1 + e^z), and logaddexp(0, z) is that logarithm.
    return float(np.sum(y * z - np.logaddexp(0, z)))


def logistic_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the gradient of the summed log-likelihood with respect to w, shape (d,).

    w has shape (d,), X shape (n, d), and y shape (n,) with entries 0 and 1. Add no bias column.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> np.round(logistic_gradient(np.array([0.0, 1.0]), X, y), 4).tolist()
    [-0.1497, 0.5073]
    """
    # Each sample pulls w along its own x, by as much as its probability falls short of its label.
    errors = y - sigmoid(X @ w)
    return X.T @ errors


def logistic_predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return 1 for each row of X whose probability sigmoid(w . x) is above 0.5, and 0 for the rest.

    w has shape (d,), X shape (n, d), and the result shape (n,). A probability of exactly 0.5
    gives 0.

    >>> X = np.array([[2.0, 1.0], [1.0, 1.0]])
    >>> np.asarray(logistic_predict(np.array([1.0, -1.0]), X)).tolist()
    [1, 0]
    """
    # The sigmoid is above 0.5 exactly where its argument is above 0.
    return (X @ w > 0).astype(int)


def gradient_ascent(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """Return the weights, shape (d,), after exactly `steps` steps of batch gradient ascent.

    Start from w = 0. A step adds rate times the gradient of the summed log-likelihood. X has
    shape (n, d), y shape (n,) with entries 0 and 1, rate > 0 and steps >= 0.

    >>> X, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
    >>> np.round(gradient_ascent(X, y, 0.5, 2), 4).tolist()
    [-0.0692, 1.0928]
    """
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w + rate * logistic_gradient(w, X, y)
    return w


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
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        for i in range(len(X)):
            w = w + rate * (y[i] - sigmoid(X[i] @ w)) * X[i]
    return w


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
    rng = np.random.default_rng(seed)
    w = np.zeros(X.shape[1])
    for t in range(epochs):
        step = rate / (1 + t)
        for i in rng.permutation(len(X)):
            w = w + step * (y[i] - sigmoid(X[i] @ w)) * X[i]
    return w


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
    Y = np.eye(n_classes)[y]
    W = np.zeros((X.shape[1], n_classes))
    for _ in range(steps):
        scores = X @ W
        # Shifting a row changes none of its probabilities, and keeps e^score from overflowing.
        E = np.exp(scores - scores.max(axis=1, keepdims=True))
        P = E / E.sum(axis=1, keepdims=True)
        W = W + rate * X.T @ (Y - P)
    return W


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
    missing = np.isnan(X)
    if strategy == "drop":
        return X[~missing.any(axis=1)]
    if strategy == "mean":
        return np.where(missing, np.nanmean(X, axis=0), X)
    return np.where(missing, value, X)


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
    missing = np.isnan(X)
    complete = X[~missing.any(axis=1)]
    filled = X.copy()
    for i in np.flatnonzero(missing.any(axis=1)):
        gaps, known = missing[i], ~missing[i]
        distances = np.linalg.norm(complete[:, known] - X[i, known], axis=1)
        nearest = complete[np.argsort(distances)[:k]]
        filled[i, gaps] = nearest[:, gaps].mean(axis=0)
    return filled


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
    missing = np.isnan(X)
    complete = X[~missing.any(axis=1)]
    filled = X.copy()
    for i in np.flatnonzero(missing.any(axis=1)):
        gaps, known = missing[i], ~missing[i]
        A = np.column_stack([complete[:, known], np.ones(len(complete))])
        # One column of coefficients for each gap of the row.
        coefficients = np.linalg.lstsq(A, complete[:, gaps])[0]
        filled[i, gaps] = np.append(X[i, known], 1) @ coefficients
    return filled


# Differentiate the sigmoid, and write its derivative with the sigmoid's own value s. This is why
# a network can reuse its forward pass when it works out gradients.
# Symbols:
#   z: real
# Abbreviations:
#   s(z) = 1/(1 + e^-z)
# Start from: d/dz 1/(1 + e^-z)
# End with: an expression in s alone, with no derivative left.
derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= e^-z / (1 + e^-z)^2                        # chain rule: the two minus signs cancel
= 1/(1 + e^-z) * (1 + e^-z - 1)/(1 + e^-z)   # split the square, then add and subtract one
= s (1 - s)                                  # the second fraction is one less the first
"""


# Logistic regression turns the score z into the probability p. Solve for z, to see what quantity
# the model takes to be linear.
# Symbols:
#   p: the probability of class 1 (between 0 and 1)
#   z: the score (real)
# Start from: p = 1/(1 + e^-z)
# End with: z alone on one side, and on the other an expression in p alone.
derive_log_odds = r"""
p = 1/(1 + e^-z)
1 + e^-z = 1/p       # take reciprocals, since neither side is zero
e^z = p/(1 - p)      # subtract one, join the fractions, and take reciprocals again
z = ln(p/(1 - p))    # the logarithm undoes the exponential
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
ln(prod_i p_i^y_i (1 - p_i)^(1 - y_i))
= sum_i (y_i ln(p_i) + (1 - y_i) ln(1 - p_i))   # products become sums, and powers become factors
= sum_i (y_i ln(p_i/(1 - p_i)) + ln(1 - p_i))   # collect what the label multiplies
# The log-odds are the score. The other logarithm is that of the sigmoid of the negated score.
= sum_i (y_i z_i - ln(1 + e^z_i))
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
∇_w l
= ∇_w sum_i (y_i z_i - ln(1 + e^z_i))           # write the log-likelihood with the scores
= sum_i (y_i ∇_w z_i - ∇_w ln(1 + e^z_i))       # term by term, and the labels are constants
= sum_i (y_i x_i - e^z_i/(1 + e^z_i) x_i)       # chain rule: each score has its sample as gradient
= sum_i (y_i - p_i) x_i                         # the fraction is the sigmoid of the score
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
∇^2 l
= ∇ sum_i (y_i - p_i) x_i           # the Hessian is the Jacobian of the gradient
= -sum_i x_i (∇p_i)^T               # only the probabilities depend on the weights
= -sum_i p_i (1 - p_i) x_i x_i^T    # chain rule: the slope of the sigmoid, times the sample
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
e^z_1/(e^z_1 + e^z_2)
= 1/(1 + e^z_2/e^z_1)      # divide the top and the bottom by the top
= 1/(1 + e^(z_2 - z_1))    # dividing exponentials subtracts their exponents
= 1/(1 + e^-z)             # that exponent is the difference, negated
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
# Each sum has just one term with this probability. The entropy needs the product rule.
∂L/∂p_k = -ln(p_k) - 1 + z_k + lambda = 0
ln(p_k) = z_k + lambda - 1          # get the logarithm alone
p_k = e^z_k e^(lambda - 1)          # the second factor is the same for every class
e^(lambda - 1) sum_j e^z_j = 1      # the probabilities add up to one
e^(lambda - 1) = 1/(sum_j e^z_j)    # which settles the shared factor
p_k = e^z_k/(sum_j e^z_j)           # put that back, and this is softmax
"""


# Question quiz_odds_update, draw 0000000000a6dfab
# A logistic model gives a patient the probability 0.53 of being ill. The weight of one feature is
# 0.7. Another patient is the same in all else, but that feature is larger by 3. What
# probability does the model give the second patient?
#
# Set `quiz_odds_update` to the number, to within 0.002, or to code that works it out.
quiz_odds_update = 0.9020439479324823


# Question quiz_logistic_update, draw 000000000012389e
# The weights are w = (0.8, -0.6). Stochastic gradient ascent, at the rate 0.1, visits the
# sample x = (3, 2) with the label 0. What is the first weight afterwards?
#
# Set `quiz_logistic_update` to the number, to within 0.002, or to code that works it out.
quiz_logistic_update = 0.5694425649502948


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
quiz_separable_weights = "c"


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
quiz_shrinking_rate = "a"


# Question quiz_softmax_large_scores, draw 000000000018668e
# Three classes have the scores 1802, 1804 and 1801. What probability does softmax give the first
# of them?
#
# Set `quiz_softmax_large_scores` to the number, to within 0.002, or to code that works it out.
quiz_softmax_large_scores = 0.11419519938459449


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
quiz_zero_for_a_gap = "b"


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
quiz_imputation_leak = "d"
