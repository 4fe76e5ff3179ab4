# mlkata:07931cf015a9
"""Linear models: least squares and its penalised forms, the perceptron and Fisher's discriminant.

X holds one sample a row, shape (n, d). A model is a pair (w, b): weights of shape (d,) and a
number, the intercept. Its output for a sample x is w . x + b.
Return new arrays, and leave the arguments as they are.
"""

import numpy as np


def encode_attribute(values: np.ndarray, levels: np.ndarray, ordered: bool) -> np.ndarray:
    """Turn one categorical attribute into columns of numbers.

    levels lists the attribute's k >= 2 possible values, strings or integers, in the order to use.
    values has shape (n,). Each of its entries is a level, but not every level need occur.

    If ordered, return shape (n, 1): the levels are evenly spaced, the first at 0 and the last at 1.
    Otherwise return shape (n, k): row i has 1 in the column of its level and 0 elsewhere.

    >>> levels = np.array(["low", "medium", "high"])
    >>> np.asarray(encode_attribute(np.array(["high", "medium"]), levels, True)).tolist()
    [[1.0], [0.5]]
    >>> np.asarray(encode_attribute(np.array(["high", "medium"]), levels, False)).tolist()
    [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """
    raise NotImplementedError


def simple_least_squares(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Return the slope and intercept (w, b) of the line that minimises sum((y - w x - b)^2).

    x and y have shape (n,), and x holds at least two different values.

    >>> w, b = simple_least_squares(np.array([1.0, 2.0, 3.0]), np.array([2.0, 3.0, 7.0]))
    >>> round(float(w), 4), round(float(b), 4)
    (2.5, -1.0)
    """
    raise NotImplementedError


def least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimises sum((y - X w - b)^2).

    X has shape (n, d), with no column of ones, and y shape (n,). w has shape (d,) and b is a
    number. The minimum is unique: no column of X is a constant plus a combination of the others.

    >>> X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    >>> w, b = least_squares(X, np.array([1.0, 2.0, 4.0, 7.0]))
    >>> np.round(w, 4).tolist(), round(float(b), 4)
    ([2.0, 4.0], 0.5)
    """
    raise NotImplementedError


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimises sum((y - X w - b)^2) + lam * sum(w^2).

    X has shape (n, d), with no column of ones, y has shape (n,), and lam > 0. The intercept b is
    not penalised. Columns may be constant or depend on each other, and d may exceed n. w has
    shape (d,) and b is a number.

    >>> w, b = ridge(np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 3.0, 7.0]), 2.0)
    >>> np.round(w, 4).tolist(), round(float(b), 4)
    ([1.25], 1.5)
    """
    raise NotImplementedError


def lasso(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimises 1/2 * sum((y - X w - b)^2) + lam * sum(|w|).

    X has shape (n, d), with no column of ones, y has shape (n,), and lam > 0. The intercept b is
    not penalised. A column may be constant, and its weight is then 0. The other columns are far
    from dependent, so the minimum is unique. w has shape (d,) and b is a number.

    Any method will do that brings b and each weight within 1e-3 of the minimum. One is coordinate
    descent on centred data, until a whole sweep changes no weight by more than 1e-8.

    >>> w, b = lasso(np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 3.0, 7.0]), 2.0)
    >>> np.round(w, 2).tolist(), round(float(b), 2)
    ([1.5], 1.0)
    """
    raise NotImplementedError


def log_linear(X_train: np.ndarray, y_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Fit ln y = w . x + b by least squares, and return the predicted y for each row of X.

    X_train has shape (n, d) and is as in least_squares. y_train has shape (n,), with entries of
    0.1 or more. X has shape (m, d), and the result has shape (m,), in the units of y.

    >>> X_train, y_train = np.array([[0.0], [1.0], [2.0]]), np.array([3.0, 6.0, 12.0])
    >>> np.round(log_linear(X_train, y_train, np.array([[3.0], [-1.0]])), 4).tolist()
    [24.0, 1.5]
    """
    raise NotImplementedError


def perceptron_loss(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of -y (w . x + b) over the misclassified samples.

    A sample is misclassified when y (w . x + b) <= 0. w has shape (d,), X shape (n, d), and y
    shape (n,) with entries -1 and 1. With no sample misclassified, the loss is 0.

    >>> X, y = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
    >>> float(perceptron_loss(np.array([3.0, 3.0]), 1.0, X, y))
    7.0
    """
    raise NotImplementedError


def perceptron(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Train a perceptron, and return a (w, b) with y (w . x + b) > 0 for every sample.

    X has shape (n, d) and y shape (n,), with entries -1 and 1. The classes are linearly separable.
    Start from w = 0 and b = 0. While some sample has y (w . x + b) <= 0, take one such sample, add
    y x to w and add y to b. Take them in any order: every separating (w, b) is right.
    The data here can need several hundred updates, but never 1000.

    >>> X, y = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
    >>> w, b = perceptron(X, y)
    >>> (y * (X @ w + b) > 0).tolist()
    [True, True, True]
    """
    raise NotImplementedError


def scatter_matrices(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the within-class and the between-class scatter (Sw, Sb), each of shape (d, d).

    X has shape (n, d) and y shape (n,), with entries 0 and 1. Both classes occur, perhaps only
    once. With m0 and m1 the means of the classes, Sw is the sum over all samples of
    (x - m)(x - m)^T, where m is the mean of the sample's class, and Sb = (m1 - m0)(m1 - m0)^T.
    Neither is divided or multiplied by a number of samples.

    >>> X = np.array([[0.0, 0.0], [2.0, 2.0], [3.0, 1.0], [3.0, 3.0]])
    >>> Sw, Sb = scatter_matrices(X, np.array([0, 0, 1, 1]))
    >>> np.asarray(Sw).tolist(), np.asarray(Sb).tolist()
    ([[2.0, 2.0], [2.0, 4.0]], [[4.0, 2.0], [2.0, 1.0]])
    """
    raise NotImplementedError


def lda(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return Fisher's direction: the w of length 1 that maximises (w^T Sb w) / (w^T Sw w).

    X, y, Sw and Sb are as in scatter_matrices. Sw is invertible, and the means of the classes
    differ. Of w and -w, return the one on which class 1 has the larger mean projection. w has
    shape (d,), and each entry must be within 1e-5.

    >>> X = np.array([[0.0, 0.0], [2.0, 2.0], [3.0, 1.0], [3.0, 3.0]])
    >>> np.round(lda(X, np.array([0, 0, 1, 1])), 4).tolist()
    [0.9487, -0.3162]
    """
    raise NotImplementedError


# Fit the line w x + b to m points by least squares. Find the slope w, with the intercept
# eliminated.
# Symbols:
#   m: a count
#   i: an index from 1 to m
#   x: a column of m, each real
#   y: a column of m, each real
#   w: real
#   b: real
# Abbreviations:
#   E(w, b) = sum_i (y_i - w x_i - b)^2
#   x_bar = 1/m sum_i x_i
#   y_bar = 1/m sum_i y_i
# Start from: ∂E/∂w = 0; ∂E/∂b = 0
# End with: w alone on one side, and on the other an expression in x, y, x_bar and y_bar alone,
# with no derivative left.
derive_least_squares_slope = r"""

"""


# Find the weights with the least squared error. The columns of X are independent, and any
# intercept is one of them.
# Symbols:
#   m: a count
#   d: a count
#   X: m by d, each entry real
#   y: a column of m, each real
#   w: a column of d, each real
# Abbreviations:
#   E(w) = (y - X w)^T (y - X w)
# Start from: ∇_w E = 0
# End with: w alone on one side, and on the other an expression in X and y alone, with no
# derivative left.
derive_normal_equations = r"""

"""


# Ridge regression adds a penalty on the size of the weights. Find the weights that make E
# smallest. There is no intercept.
# Symbols:
#   m: a count
#   d: a count
#   X: m by d, each entry real
#   y: a column of m, each real
#   w: a column of d, each real
#   lambda: the strength of the penalty (positive)
# Abbreviations:
#   E(w) = ||y - X w||^2 + lambda ||w||^2
# Start from: ∇_w E = 0
# End with: w alone on one side, and on the other an expression in X, y and lambda alone, with no
# derivative left.
derive_ridge = r"""

"""


# The perceptron's loss L sums over the m samples that are now misclassified. Find its gradient by
# w, with that set of samples held fixed. A step against one term of it is the perceptron's
# update.
# Symbols:
#   m: a count
#   d: a count
#   i: an index from 1 to m
#   j: an index from 1 to d
#   x: x_i is sample i, as a column, and X has the samples as rows (m by d, each entry real)
#   y: a column of m, each -1 or 1
#   w: a column of d, each real
#   b: real
# Abbreviations:
#   L(w, b) = -sum_i y_i (w · x_i + b)
# Start from: ∇_w L
# End with: an expression in x and y alone, with no derivative left.
derive_perceptron_gradient = r"""

"""


# Fisher's direction w solves S_b w = lambda S_w w. Only its direction matters, so fix its length
# by asking that the two means project a distance c apart. Find w without solving an eigenvalue
# problem.
# Symbols:
#   d: a count
#   mu_0: the mean of class 0 (a column of d, each real)
#   mu_1: the mean of class 1 (a column of d, each real)
#   S_w: the scatter within the classes (symmetric and positive definite, d by d)
#   w: a column of d, each real
#   lambda: real
#   c: positive
# Abbreviations:
#   S_b = (mu_1 - mu_0)(mu_1 - mu_0)^T
# Start from: S_b w = lambda S_w w; (mu_1 - mu_0)^T w = c
# End with: w alone on one side, and on the other an expression in S_w, mu_0, mu_1, c and lambda
# alone.
derive_lda_direction = r"""

"""


# Question quiz_encode_district
# A table of flats names one of six districts, by the postal codes 11, 12, 15, 20, 31 and 47. How
# should a linear model of the rent get this attribute?
#
# - (a) As it is, since the codes are already numbers.
# - (b) As one column, evenly spaced from 0 to 1 in the order of the codes.
# - (c) As columns of 0 and 1, by district.
# - (d) As one column, standardised to mean 0 and deviation 1.
#
# Set `quiz_encode_district` to one letter, in quotes.
quiz_encode_district = None


# Question quiz_slope_by_hand, draw 00000000003147d9
# What is the slope of the least squares line, with an intercept, for x = (5, 7, 9, 11) and y =
# (10, 8, 5, 5)?
#
# Set `quiz_slope_by_hand` to the number, to within 0.004, or to code that works it out.
quiz_slope_by_hand = None


# Question quiz_ridge_diagnosis
# Ridge regression on 40 samples with 35 standardised features has a mean squared error of 0.02 on
# its training set, and of 9 on a validation set. Always predicting the mean has about 4 on both.
# What do you try first?
#
# - (a) A larger penalty.
# - (b) A smaller penalty, to bring the error down further.
# - (c) More features, such as the squares of the present ones.
# - (d) A penalty on the intercept as well.
#
# Set `quiz_ridge_diagnosis` to one letter, in quotes.
quiz_ridge_diagnosis = None


# Question quiz_lasso_by_hand, draw 00000000000fc07f
# In a step of coordinate descent for the lasso, a centred column has a sum of squares of 8, and
# its dot product with what the other columns leave unexplained is -23. The penalty is 7. With the
# lesson's objective, what is the column's new weight?
#
# Set `quiz_lasso_by_hand` to the number, to within 0.004, or to code that works it out.
quiz_lasso_by_hand = None


# Question quiz_perceptron_update, draw 0000000000d3d61e
# A perceptron has w = (4, 6) and b = 3. It is shown the sample x = (1, 2) with the label -1, and
# applies its rule once. What score does it give that sample afterwards?
#
# Set `quiz_perceptron_update` to the number, to within 0.001, or to code that works it out.
quiz_perceptron_update = None


# Question quiz_perceptron_cycle
# After many passes over the same data, a correctly written perceptron returns to exactly the w
# and b that it had ten passes ago, having made updates in between. It always takes the samples in
# the same order. What follows?
#
# - (a) It has converged, and this w and b classify every sample rightly.
# - (b) The steps are too long, and shorter ones would let it settle.
# - (c) The gap between the classes is narrow, so it needs more passes.
# - (d) No hyperplane separates the classes.
#
# Set `quiz_perceptron_cycle` to one letter, in quotes.
quiz_perceptron_cycle = None


# Question quiz_lda_spread
# Two class means differ by (1, 1). Within the classes the two features are uncorrelated, and the
# first has a hundred times the scatter of the second. Which direction is Fisher's?
#
# - (a) Along (1, 1)
# - (b) Along (1, 100)
# - (c) Along (100, 1)
# - (d) Along (1, 10)
#
# Set `quiz_lda_spread` to one letter, in quotes.
quiz_lda_spread = None
