# mlkata:b1b175955cdd
"""Bayesian classifiers: from Bayes' rule to naive Bayes, its relatives, networks and mixtures.

Throughout, the K classes are the distinct labels of the training set, in sorted order. A
categorical column j holds the codes 0 to sizes[j] - 1, though not every code need occur.

A Bayesian network has the nodes 0 to d - 1. parents[j] lists the parents of node j. The graph
has no cycle, but a parent may have a larger number than its child.
"""

from itertools import combinations

import numpy as np


def posterior(priors: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
    """Return P(c | x) for every class c, shape (K,), by Bayes' rule.

    P(c | x) = P(c) P(x | c) / P(x), where P(x) is the sum of the numerator over the classes.

    priors: shape (K,), P(c). They are >= 0 and add up to 1.
    likelihoods: shape (K,), P(x | c) for the one x that was observed. They are >= 0, with any
        sum, and P(x) >= 0.01.

    >>> np.round(posterior(np.array([0.5, 0.5]), np.array([0.5, 1.0])), 4).tolist()
    [0.3333, 0.6667]
    """
    raise NotImplementedError


def min_risk_decision(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    """Return the number of the action with the smallest risk for each sample, shape (n,).

    The risk of action a is R(a | x) = sum_c loss[a, c] P(c | x). Of tied actions, take the first.
    The numbers are integers, not floats, since they index the rows of loss.

    posteriors: shape (n, K), a row of P(c | x) for each sample.
    loss: shape (A, K). loss[a, c] is the cost of action a when the true class is c. There may
        be more or fewer actions than classes.

    >>> loss = np.array([[0, 5], [1, 0]])
    >>> np.asarray(min_risk_decision(np.array([[0.9, 0.1], [0.7, 0.3]]), loss)).tolist()
    [0, 1]
    """
    raise NotImplementedError


def gaussian_mle(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the maximum-likelihood (mean, covariance) of a multivariate Gaussian.

    mean = 1/n sum_i x_i has shape (d,). covariance = 1/n sum_i (x_i - mean)(x_i - mean)^T has
    shape (d, d), also when d = 1.

    X: shape (n, d), n >= 1, d >= 1, a sample a row.

    >>> mean, covariance = gaussian_mle(np.array([[0.0, 1.0], [2.0, 5.0]]))
    >>> np.asarray(mean).tolist(), np.asarray(covariance).tolist()
    ([1.0, 3.0], [[1.0, 2.0], [2.0, 4.0]])
    """
    raise NotImplementedError


def build_vocabulary(documents: list[list[str]]) -> list[str]:
    """Return the distinct words of all the documents, in lower case, as a sorted list.

    documents: one or more lists of words, in any letter case. Some may be empty, but not all.

    >>> build_vocabulary([["Win", "cash", "now"], ["lunch", "NOW"]])
    ['cash', 'lunch', 'now', 'win']
    """
    raise NotImplementedError


def word_vector(vocabulary: list[str], words: list[str], bag: bool) -> np.ndarray:
    """Return a document as integers, one for each word of the vocabulary, in its order.

    If bag is true (a bag of words), the entry is how often the word occurs. Otherwise (a set
    of words), it is 1 if the word occurs and 0 if not. Letter case makes no difference, and
    words outside the vocabulary are passed over.

    vocabulary: one or more distinct words in lower case, not always sorted.
    words: the document, in any letter case. It may be empty.

    >>> vocabulary, words = ["cash", "lunch", "win"], ["Win", "big", "win", "cash"]
    >>> np.asarray(word_vector(vocabulary, words, True)).tolist()
    [1, 0, 2]
    >>> np.asarray(word_vector(vocabulary, words, False)).tolist()
    [1, 0, 1]
    """
    raise NotImplementedError


def multinomial_nb(X: np.ndarray, y: np.ndarray, alpha: float) -> dict:
    """Fit naive Bayes to word counts. Return a dict, with natural logarithms:

        "kind":            the string "multinomial"
        "classes":         shape (K,), sorted
        "log_prior":       shape (K,), ln(n_c / n), where n_c documents are of class c
        "log_likelihood":  shape (K, V), ln((N_cw + alpha) / (N_c + alpha V))

    N_cw is the count of word w in all documents of class c, and N_c is its sum over the words.

    X: shape (n, V), counts >= 0, a document a row.
    y: shape (n,). Strings or any integers.
    alpha: the smoothing, from 0.1 to 5.

    >>> model = multinomial_nb(np.array([[3, 0], [0, 1], [1, 1]]), np.array([1, 0, 0]), 1.0)
    >>> np.exp(model["log_prior"]).round(4).tolist()
    [0.6667, 0.3333]
    >>> np.exp(model["log_likelihood"]).round(4).tolist()
    [[0.4, 0.6], [0.8, 0.2]]
    """
    raise NotImplementedError


def categorical_nb(X: np.ndarray, y: np.ndarray, sizes: list[int]) -> dict:
    """Fit naive Bayes to categorical columns, with Laplace's correction. Return a dict:

        "kind":        the string "categorical"
        "classes":     shape (K,), sorted
        "log_prior":   shape (K,), ln((n_c + 1) / (n + K)), where n_c rows are of class c
        "log_tables":  a list of d arrays. The j-th has shape (K, sizes[j]) and holds
                       ln((n_cv + 1) / (n_c + sizes[j])), where n_cv rows of class c have the
                       value v in column j

    X: shape (n, d), integer codes.
    y: shape (n,). Strings or any integers.
    sizes: for each column, the number of values that it can take.

    >>> model = categorical_nb(np.array([[0], [0], [1]]), np.array(["n", "n", "y"]), [3])
    >>> np.exp(model["log_prior"]).round(4).tolist()
    [0.6, 0.4]
    >>> np.exp(model["log_tables"][0]).round(4).tolist()
    [[0.6, 0.2, 0.2], [0.25, 0.5, 0.25]]
    """
    raise NotImplementedError


def gaussian_nb(X: np.ndarray, y: np.ndarray, min_variance: float) -> dict:
    """Fit naive Bayes to continuous columns, with a Gaussian for each class and column. Return:

        "kind":       the string "gaussian"
        "classes":    shape (K,), sorted
        "log_prior":  shape (K,), ln(n_c / n), where n_c rows are of class c
        "mean":       shape (K, d)
        "variance":   shape (K, d), the maximum-likelihood variance (divide by n_c), or
                      min_variance where that is larger

    X: shape (n, d), floats.
    y: shape (n,). Strings or any integers. A class may have a single row.
    min_variance: > 0. It keeps the density finite where a column is constant within a class.

    >>> model = gaussian_nb(np.array([[1.0], [5.0], [7.0]]), np.array([0, 0, 1]), 0.01)
    >>> np.asarray(model["mean"]).tolist(), np.asarray(model["variance"]).tolist()
    ([[3.0], [7.0]], [[4.0], [0.01]])
    """
    raise NotImplementedError


def nb_predict(model: dict, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (labels, posteriors), of shapes (m,) and (m, K), from a naive Bayes model.

    The score of class c is log_prior[c] plus, for each column j and by the model's "kind":

        "multinomial":  x_j * log_likelihood[c, j]
        "categorical":  log_tables[j][c, x_j]
        "gaussian":     -ln(2 pi variance[c, j]) / 2 - (x_j - mean[c, j])^2 / (2 variance[c, j])

    A row's posteriors are proportional to exp(score) and add up to 1. Scores can lie far below
    -1000, where exp gives 0. A row's label is the entry of "classes" with the largest score;
    of tied ones, the first.

    model: a dict as multinomial_nb, categorical_nb or gaussian_nb returns it.
    X: shape (m, d), m >= 1: counts, integer codes or floats, to suit the model.

    >>> model = {"kind": "multinomial", "classes": np.array(["ham", "spam"])}
    >>> model["log_prior"] = np.log([0.5, 0.5])
    >>> model["log_likelihood"] = np.log([[0.4, 0.6], [0.8, 0.2]])
    >>> labels, posteriors = nb_predict(model, np.array([[2, 0]]))
    >>> np.asarray(labels).tolist(), np.round(posteriors, 4).tolist()
    (['spam'], [[0.2, 0.8]])
    """
    raise NotImplementedError


def discretize(values: np.ndarray, n_bins: int, strategy: str) -> tuple[np.ndarray, np.ndarray]:
    """Cut a continuous column into bins. Return (codes, edges), of shapes (n,) and (n_bins - 1,).

    The edges are the inner ones only. For i = 1, ..., n_bins - 1, edge i is, by the strategy:

        "width":      min + (max - min) * i / n_bins
        "frequency":  the quantile i / n_bins of the values, as np.quantile gives it by default

    A value's code is the number of edges that are <= the value. So codes run from 0 to
    n_bins - 1, and a value on an edge goes to the bin above. Equal edges are all kept.

    values: shape (n,), n >= 1, floats in any order.
    n_bins: an integer >= 2.

    >>> codes, edges = discretize(np.array([8.0, 0.0, 1.0, 4.0]), 2, "width")
    >>> np.asarray(codes).tolist(), np.asarray(edges).tolist()
    ([1, 0, 0, 1], [4.0])
    >>> np.asarray(discretize(np.array([8.0, 0.0, 1.0, 4.0]), 2, "frequency")[1]).tolist()
    [2.5]
    """
    raise NotImplementedError


def spode(
    X_train: np.ndarray, y_train: np.ndarray, sizes: list[int], parent: int, X: np.ndarray
) -> np.ndarray:
    """Return the joint P(c, x), shape (m, K), when every column depends on one super-parent p.

    P(c, x) = P(c, x_p) * prod_{j != p} P(x_j | c, x_p), with Laplace's correction:

        P(c, x_p)       = (n(c, x_p) + 1) / (n + K * sizes[p])
        P(x_j | c, x_p) = (n(c, x_p, x_j) + 1) / (n(c, x_p) + sizes[j])

    n(...) counts the training rows with that class and those values. Take no logarithm, and
    do not normalise over the classes.

    X_train: shape (n, d), integer codes, 1 <= d <= 50.
    y_train: shape (n,). Strings or any integers.
    sizes: for each column, the number of values that it can take.
    parent: the column p.
    X: shape (m, d), m >= 1, the rows to judge. They may hold codes that X_train does not.

    >>> X_train, y_train = np.array([[0, 0], [0, 1], [1, 1]]), np.array(["n", "y", "y"])
    >>> np.round(spode(X_train, y_train, [2, 2], 0, np.array([[0, 1]])), 4).tolist()
    [[0.0952, 0.1905]]
    """
    raise NotImplementedError


def aode(
    X_train: np.ndarray, y_train: np.ndarray, sizes: list[int], min_count: int, X: np.ndarray
) -> np.ndarray:
    """Return the posteriors P(c | x), shape (m, K), of averaged one-dependence estimators.

    Column p may be a super-parent for the row x if at least min_count training rows, of any
    class, have the value x_p there. Add up spode's joint P(c, x) over those columns, then
    normalise over the classes. A row with no such column gets the posteriors of naive Bayes,
    as categorical_nb fits it.

    X_train, y_train, sizes, X: as for spode.
    min_count: an integer >= 0.

    >>> X_train, y_train = np.array([[0, 0], [0, 1], [1, 1]]), np.array(["n", "y", "y"])
    >>> np.round(aode(X_train, y_train, [2, 2], 1, np.array([[0, 1]])), 4).tolist()
    [[0.2917, 0.7083]]
    """
    raise NotImplementedError


def conditional_mutual_information(a: np.ndarray, b: np.ndarray, y: np.ndarray) -> float:
    """Return I(a; b | y) in bits: what one column tells of another once the class is known.

    I = sum over (u, v, c) of P(u, v, c) * log2(P(u, v | c) / (P(u | c) P(v | c))).
    The probabilities are plain shares of the rows, with no smoothing, and a combination that
    never occurs adds nothing.

    a, b, y: shape (n,) each, n >= 1. Strings or any integers.

    >>> a, b = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    >>> round(float(conditional_mutual_information(a, b, np.array(["n", "y", "y", "n"]))), 4)
    1.0
    """
    raise NotImplementedError


def tan(
    X: np.ndarray, y: np.ndarray, sizes: list[int], root: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Fit tree-augmented naive Bayes. Return (parent, tables).

    Weight each pair of columns by their conditional mutual information given y. Find the
    spanning tree with the largest total weight, even if it needs edges of weight 0, and point
    its edges away from the root. Where trees tie, any of them is right.

    parent, of shape (d,), holds each column's parent in that tree, and -1 for the root. These
    are integers, not floats, since they index the columns.
    tables is a list of d arrays of probabilities (not logarithms), with Laplace's correction:

        the root:          shape (K, sizes[j]),            (n(c, v) + 1) / (n(c) + sizes[j])
        j with parent p:   shape (K, sizes[p], sizes[j]),  (n(c, u, v) + 1) / (n(c, u) + sizes[j])

    n(...) counts the rows of class c, with the value u in column p and v in column j.

    X: shape (n, d), integer codes, d >= 1.
    y: shape (n,). Strings or any integers.
    sizes: for each column, the number of values that it can take.
    root: a column's number.

    >>> parent, tables = tan(np.array([[0, 0], [1, 1], [1, 1]]), np.array([7, 7, 7]), [2, 2], 1)
    >>> np.asarray(parent).tolist(), np.round(tables[1], 4).tolist()
    ([1, -1], [[0.4, 0.6]])
    >>> np.round(tables[0], 4).tolist()
    [[[0.6667, 0.3333], [0.25, 0.75]]]
    """
    raise NotImplementedError


def tan_predict(
    priors: np.ndarray, parent: np.ndarray, tables: list[np.ndarray], X: np.ndarray
) -> np.ndarray:
    """Return the posteriors P(c | x), shape (m, K), of tree-augmented naive Bayes.

    P(c, x) is priors[c] times one factor for each column j:

        the root:          tables[j][c, x_j]
        j with parent p:   tables[j][c, x_p, x_j]

    Normalise each row over the classes. With hundreds of columns, P(c, x) can lie far below
    1e-324, where a plain product gives 0.

    priors: shape (K,), P(c). They are >= 0.01 and add up to 1.
    parent, tables: as tan returns them, so the root's parent is -1, and the tables hold
        probabilities, not logarithms. Every entry is >= 0.001.
    X: shape (m, d), m >= 1, d >= 1, integer codes.

    >>> root = np.array([[0.5, 0.5], [0.2, 0.8]])
    >>> child = np.array([[[0.9, 0.1], [0.4, 0.6]], [[0.5, 0.5], [0.75, 0.25]]])
    >>> priors, parent = np.array([0.6, 0.4]), np.array([-1, 0])
    >>> np.round(tan_predict(priors, parent, [root, child], np.array([[1, 0]])), 4).tolist()
    [[0.3333, 0.6667]]
    """
    raise NotImplementedError


def network_joint(parents: list[list[int]], tables: list[np.ndarray], x: np.ndarray) -> float:
    """Return the probability that a Bayesian network gives to the assignment x.

    P(x) = prod_j P(x_j | the values of j's parents).

    parents: a list of d >= 1 lists, as described at the top of this file.
    tables: a list of d arrays. tables[j] has an axis for each parent, in the order of
        parents[j], and a last axis for node j's own value. Entries may be 0.
    x: shape (d,), each node's value as an integer code.

    >>> tables = [np.array([0.8, 0.2]), np.array([[0.9, 0.1], [0.3, 0.7]])]
    >>> round(float(network_joint([[], [0]], tables, np.array([1, 0]))), 4)
    0.06
    """
    raise NotImplementedError


def moralize(parents: list[list[int]]) -> np.ndarray:
    """Return a network's moral graph as a symmetric (d, d) matrix of 0 and 1.

    Two nodes are joined if one is a parent of the other, or if they have a child in common.
    The diagonal is 0.

    parents: a list of d >= 1 lists, as described at the top of this file.

    >>> np.asarray(moralize([[], [], [0, 1], [2]])).tolist()
    [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]
    """
    raise NotImplementedError


def d_separated(parents: list[list[int]], a: int, b: int, given: list[int]) -> bool:
    """Return whether the graph makes the nodes a and b independent, given the observed nodes.

    Keep only a, b, the given nodes and all their ancestors. Moralize what is left, then remove
    the given nodes. a and b are d-separated if no path joins them any more.

    parents: a list of d >= 2 lists, as described at the top of this file.
    a, b: two different nodes, neither of them given.
    given: a list of nodes, which may be empty.

    >>> d_separated([[], [], [0, 1]], 0, 1, []), d_separated([[], [], [0, 1]], 0, 1, [2])
    (True, False)
    """
    raise NotImplementedError


def gaussian_mixture(
    X: np.ndarray,
    weights: np.ndarray,
    means: np.ndarray,
    covariances: np.ndarray,
    extra_variance: float,
    steps: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Improve a mixture of K Gaussians by exactly `steps` rounds of EM, from the given start.

    Return (weights, means, covariances, responsibilities), with the components in their given
    order. The first three have the arguments' shapes. The last, of shape (n, K), is the r of the
    last round's E step. A round is an E step and then an M step:

        E:  r[i, k] is proportional to weights[k] * N(x_i | means[k], covariances[k]), and each
            row of r adds up to 1. With S for the covariance, ln N(x | mean, S) is
            -d ln(2 pi) / 2 - ln(det S) / 2 - (x - mean)^T S^-1 (x - mean) / 2.
        M:  with n_k = sum_i r[i, k],
            weights[k]     = n_k / n
            means[k]       = sum_i r[i, k] x_i / n_k
            covariances[k] = sum_i r[i, k] (x_i - means[k])(x_i - means[k])^T / n_k, around the
                             new mean, with extra_variance then added to its diagonal

    A row may be so far from every mean that all its densities are below 1e-324, where exp gives
    0. No n_k comes near 0. Leave the arguments as they are.

    X: shape (n, d), floats, n >= 1, d >= 1.
    weights: shape (K,), K >= 1. They are > 0 and add up to 1.
    means: shape (K, d).
    covariances: shape (K, d, d), each symmetric and positive definite.
    extra_variance: >= 0.01.
    steps: an integer >= 1.

    >>> X, means = np.array([[0.0], [1.0], [4.0]]), np.array([[0.0], [2.0]])
    >>> fitted = gaussian_mixture(X, np.array([0.5, 0.5]), means, np.ones((2, 1, 1)), 0.1, 1)
    >>> [np.round(part, 4).tolist() for part in fitted[:3]]
    [[0.4611, 0.5389], [[0.3686], [2.7773]], [[[0.3542]], [[2.568]]]]
    >>> np.round(fitted[3], 4).tolist()
    [[0.8808, 0.1192], [0.5, 0.5], [0.0025, 0.9975]]
    """
    raise NotImplementedError


# Write the posterior with what a generative model knows: the priors and the likelihoods. A sum
# over the classes is sum_c, or sum_{c'} if you want a second name.
# Symbols:
#   c: the class (a discrete variable)
#   x: the observation (a discrete variable)
# Start from: P(c | x)
# End with: an expression in P(x | c) and P(c) alone.
derive_bayes_rule = r"""

"""


# A coin shows k heads in n tosses, with 0 < k < n. Find the probability of heads that makes the
# log-likelihood l largest.
# Symbols:
#   theta: the probability of heads (between 0 and 1)
#   k: 1, 2, ...
#   n: 1, 2, ...
# Abbreviations:
#   l(theta) = k ln(theta) + (n - k) ln(1 - theta)
# Start from: dl/dtheta = 0
# End with: theta alone on one side, and on the other an expression in k and n alone.
derive_bernoulli_mle = r"""

"""


# l is the log-likelihood of n independent samples from a Gaussian. Find the mean and the variance
# that make it largest.
# Symbols:
#   n: a count
#   i: an index from 1 to n
#   x: a column of n, each real
#   mu: real
#   sigma: positive
# Abbreviations:
#   l(mu, sigma) = -n/2 ln(2 pi) - n ln(sigma) - (sum_i (x_i - mu)^2)/(2 sigma^2)
# Start from: ∂l/∂mu = 0; ∂l/∂sigma = 0
# End with: mu and sigma^2 each alone on one side, and on the other an expression in x and mu
# alone, with no derivative left.
derive_gaussian_mle = r"""

"""


# In the network a -> c <- b, two causes share one effect. Sum c out, to show that a and b are
# independent as long as c is not observed.
# Symbols:
#   a: a discrete variable
#   b: a discrete variable
#   c: a discrete variable
# Facts:
#   P(a, b, c) = P(a) P(b) P(c | a, b)
# Start from: P(a, b)
#    or from: sum_c P(a, b, c)
# End with: an expression in P(a) and P(b) alone.
derive_v_structure = r"""

"""


# The M step of EM maximises Q, the log-likelihood in which sample i counts r_ij times for
# component j. The responsibilities r are held fixed. Find the new mean of component k.
# Symbols:
#   n: a count
#   K: a count
#   i: an index from 1 to n
#   j: an index from 1 to K
#   k: an index from 1 to K
#   x: the samples, one number each (a column of n, each real)
#   r: r_ij is the responsibility of component j for sample i (n by K, with positive rows that sum
# to 1)
#   w: the components' weights (K positive entries that sum to 1)
#   mu: their means (a column of K, each real)
#   sigma: their standard deviations (a column of K, each positive)
# Abbreviations:
#   n_k = sum_i r_ik
#   Q = sum_i sum_j r_ij (ln(w_j) - 1/2 ln(2 pi sigma_j^2) - (x_i - mu_j)^2/(2 sigma_j^2))
# Start from: ∂Q/∂mu_k = 0
# End with: mu_k alone on one side, and on the other an expression in r, x and n_k alone, with no
# derivative left.
derive_em_mean = r"""

"""


# The KL divergence is the mean of ln(p(x)/q(x)) when x is drawn from p. Work it out for two
# Gaussians. E[...] is a mean under p, whose variance E[(x - mu_1)^2] you know without
# integrating.
# Symbols:
#   x: real
#   mu_1: real
#   mu_2: real
#   sigma_1: positive
#   sigma_2: positive
# Abbreviations:
#   p(x) = N(x | mu_1, sigma_1^2)
#   q(x) = N(x | mu_2, sigma_2^2)
# Start from: KL(p || q)
# End with: an expression in mu_1, mu_2, sigma_1 and sigma_2 alone.
derive_gaussian_kl = r"""

"""


# Question quiz_screening_posterior, draw 00000000003cd972
# Of the people who are screened, 8% have a disease. The test is positive for 92% of
# those who have it, and for 9% of those who do not. Someone tests positive. What is the
# probability, from 0 to 1, that they have the disease?
#
# Set `quiz_screening_posterior` to the number, to within 0.002, or to code that works it out.
quiz_screening_posterior = None


# Question quiz_risk_threshold, draw 0000000000d3a9cf
# Treating a healthy patient costs 8, and failing to treat an ill one costs 46.
# The right decisions cost nothing. Above what probability of illness, from 0 to 1, does treating
# have the smaller risk?
#
# Set `quiz_risk_threshold` to the number, to within 0.002, or to code that works it out.
quiz_risk_threshold = None


# Question quiz_word_smoothing, draw 0000000000abf989
# The vocabulary has 14 distinct words. The spam messages of the training set hold 39
# words in all, and 8 of those are "prize". What is P(prize | spam) in multinomial naive Bayes
# with alpha = 1?
#
# Set `quiz_word_smoothing` to the number, to within 0.002, or to code that works it out.
quiz_word_smoothing = None


# Question quiz_copied_column
# Naive Bayes has two equally common classes and a single column, and gives some row the posterior
# 0.75 for class A. By accident, the column is stored three times, and the model is fitted again.
# What happens to that row's posterior for class A?
#
# - (a) It stays at 0.75, since the copies hold no new information.
# - (b) It rises to 0.96, since the odds are cubed.
# - (c) It falls to 0.42, since the probability is cubed.
# - (d) It rises to 0.90, since the odds are tripled.
#
# Set `quiz_copied_column` to one letter, in quotes.
quiz_copied_column = None


# Question quiz_one_dependence
# Two columns hold independent tosses of a fair coin, and the class is 1 just when they differ.
# You have a million rows. Which of naive Bayes and TAN can learn this?
#
# - (a) Both
# - (b) Naive Bayes alone
# - (c) Neither
# - (d) TAN alone
#
# Set `quiz_one_dependence` to one letter, in quotes.
quiz_one_dependence = None


# Question quiz_explaining_away
# A network has just these arrows: burglary → alarm, earthquake → alarm, alarm → phone call, and
# earthquake → news report. Given which observations are the burglary and the news report
# d-separated?
#
# - (a) The alarm alone
# - (b) The phone call alone
# - (c) The alarm and the earthquake
# - (d) The alarm and the phone call
#
# Set `quiz_explaining_away` to one letter, in quotes.
quiz_explaining_away = None


# Question quiz_em_responsibility, draw 000000000096f869
# A mixture's first Gaussian has the weight 0.8, the mean 0 and the variance 1. Its second has
# the weight 0.2, the mean 4 and the variance 4. What is the responsibility of the first
# for the sample x = 1.8?
#
# Set `quiz_em_responsibility` to the number, to within 0.002, or to code that works it out.
quiz_em_responsibility = None


# Question quiz_mixture_collapse
# You run EM from ten starts, with no extra variance. Nine end at much the same log-likelihood. In
# the tenth it is far higher, and one component has the weight 1/n and a variance of almost 0.
# What do you make of the tenth?
#
# - (a) A component has collapsed onto one row, so discard this fit.
# - (b) It has the highest likelihood, so it is the best model of the data.
# - (c) The code has a fault, since EM ends at one place from every start.
# - (d) It has stopped too soon, and more rounds will widen the component.
#
# Set `quiz_mixture_collapse` to one letter, in quotes.
quiz_mixture_collapse = None
