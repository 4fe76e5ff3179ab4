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
    joint = priors * likelihoods
    return joint / joint.sum()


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
    risks = posteriors @ loss.T  # a row a sample, a column an action
    return np.argmin(risks, axis=1)


def gaussian_mle(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the maximum-likelihood (mean, covariance) of a multivariate Gaussian.

    mean = 1/n sum_i x_i has shape (d,). covariance = 1/n sum_i (x_i - mean)(x_i - mean)^T has
    shape (d, d), also when d = 1.

    X: shape (n, d), n >= 1, d >= 1, a sample a row.

    >>> mean, covariance = gaussian_mle(np.array([[0.0, 1.0], [2.0, 5.0]]))
    >>> np.asarray(mean).tolist(), np.asarray(covariance).tolist()
    ([1.0, 3.0], [[1.0, 2.0], [2.0, 4.0]])
    """
    mean = X.mean(axis=0)
    centred = X - mean
    return mean, centred.T @ centred / len(X)


def build_vocabulary(documents: list[list[str]]) -> list[str]:
    """Return the distinct words of all the documents, in lower case, as a sorted list.

    documents: one or more lists of words, in any letter case. Some may be empty, but not all.

    >>> build_vocabulary([["Win", "cash", "now"], ["lunch", "NOW"]])
    ['cash', 'lunch', 'now', 'win']
    """
    return sorted({word.lower() for document in documents for word in document})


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
    position = {word: i for i, word in enumerate(vocabulary)}
    counts = np.zeros(len(vocabulary), dtype=int)
    for word in map(str.lower, words):
        if word in position:
            counts[position[word]] += 1
    return counts if bag else np.minimum(counts, 1)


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
    classes, class_counts = np.unique(y, return_counts=True)
    counts = np.array([X[y == c].sum(axis=0) for c in classes])
    # Each of the V words gets alpha extra occurrences, so each total grows by alpha V.
    totals = counts.sum(axis=1, keepdims=True) + alpha * X.shape[1]
    return {
        "kind": "multinomial",
        "classes": classes,
        "log_prior": np.log(class_counts / len(y)),
        "log_likelihood": np.log((counts + alpha) / totals),
    }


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
    classes, class_counts = np.unique(y, return_counts=True)
    log_tables = []
    for column, size in zip(X.T, sizes, strict=True):
        counts = np.array([np.bincount(column[y == c], minlength=size) for c in classes])
        log_tables.append(np.log((counts + 1) / (class_counts[:, None] + size)))
    return {
        "kind": "categorical",
        "classes": classes,
        "log_prior": np.log((class_counts + 1) / (len(y) + len(classes))),
        "log_tables": log_tables,
    }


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
    classes, class_counts = np.unique(y, return_counts=True)
    groups = [X[y == c] for c in classes]
    variance = np.array([rows.var(axis=0) for rows in groups])
    return {
        "kind": "gaussian",
        "classes": classes,
        "log_prior": np.log(class_counts / len(y)),
        "mean": np.array([rows.mean(axis=0) for rows in groups]),
        "variance": np.maximum(variance, min_variance),
    }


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
    if model["kind"] == "multinomial":
        evidence = X @ model["log_likelihood"].T
    elif model["kind"] == "categorical":
        evidence = sum(table[:, X[:, j]].T for j, table in enumerate(model["log_tables"]))
    else:
        variance = model["variance"]
        squares = (X[:, None, :] - model["mean"]) ** 2  # shape (m, K, d)
        evidence = np.sum(-np.log(2 * np.pi * variance) / 2 - squares / (2 * variance), axis=2)
    scores = model["log_prior"] + evidence
    # Shifting a row's scores leaves its ratios alone, and makes its largest term exp(0) = 1.
    joint = np.exp(scores - scores.max(axis=1, keepdims=True))
    labels = model["classes"][np.argmax(scores, axis=1)]
    return labels, joint / joint.sum(axis=1, keepdims=True)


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
    fractions = np.arange(1, n_bins) / n_bins
    if strategy == "width":
        edges = values.min() + (values.max() - values.min()) * fractions
    else:
        edges = np.quantile(values, fractions)
    return np.searchsorted(edges, values, side="right"), edges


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
    classes = np.unique(y_train)
    others = np.arange(len(sizes)) != parent
    joint = np.empty((len(X), len(classes)))
    for i, x in enumerate(X):
        for k, c in enumerate(classes):
            rows = X_train[(y_train == c) & (X_train[:, parent] == x[parent])]
            prior = (len(rows) + 1) / (len(y_train) + len(classes) * sizes[parent])
            conditionals = ((rows == x).sum(axis=0) + 1) / (len(rows) + np.array(sizes))
            joint[i, k] = prior * conditionals[others].prod()
    return joint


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
    total = np.zeros((len(X), len(np.unique(y_train))))
    for parent in range(len(sizes)):
        support = np.sum(X[:, parent, None] == X_train[:, parent], axis=1)
        trusted = support >= min_count
        total[trusted] += spode(X_train, y_train, sizes, parent, X[trusted])
    # Every smoothed joint is positive, so a row of zeros had no super-parent.
    orphans = ~total.any(axis=1)
    if orphans.any():
        total[orphans] = nb_predict(categorical_nb(X_train, y_train, sizes), X[orphans])[1]
    return total / total.sum(axis=1, keepdims=True)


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
    counts: dict[tuple, int] = {}
    for triple in zip(a.tolist(), b.tolist(), y.tolist(), strict=True):
        counts[triple] = counts.get(triple, 0) + 1
    information = 0.0
    for (u, v, c), n_uvc in counts.items():
        in_class = y == c
        n_c = np.count_nonzero(in_class)
        p_u = np.count_nonzero(a[in_class] == u) / n_c
        p_v = np.count_nonzero(b[in_class] == v) / n_c
        # The ratio is conditional on the class, but the weight is the joint probability.
        information += n_uvc / len(y) * np.log2(n_uvc / n_c / (p_u * p_v))
    return float(information)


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
    d = len(sizes)
    weight = np.zeros((d, d))
    for i, j in combinations(range(d), 2):
        weight[i, j] = weight[j, i] = conditional_mutual_information(X[:, i], X[:, j], y)

    # Prim's algorithm. Growing outwards from the root also gives each edge its direction.
    parent = np.full(d, -1)
    joined = [root]
    while len(joined) < d:
        leaving = [(i, j) for i in joined for j in range(d) if j not in joined]
        inside, outside = max(leaving, key=lambda edge: weight[edge])
        parent[outside] = inside
        joined.append(outside)

    classes, class_codes = np.unique(y, return_inverse=True)
    tables = []
    for j in range(d):
        family = [j] if j == root else [parent[j], j]
        counts = np.ones([len(classes), *(sizes[i] for i in family)])  # Laplace's extra 1
        np.add.at(counts, (class_codes, *X[:, family].T), 1)
        tables.append(counts / counts.sum(axis=-1, keepdims=True))
    return parent, tables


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
    scores = np.log(priors)
    for j, table in enumerate(tables):
        # Two arrays as indices are read in pairs, so this picks one entry a class and row.
        factors = table[:, X[:, j]] if parent[j] == -1 else table[:, X[:, parent[j]], X[:, j]]
        scores = scores + np.log(factors.T)
    # Shifting a row's scores leaves its ratios alone, and makes its largest term exp(0) = 1.
    joint = np.exp(scores - scores.max(axis=1, keepdims=True))
    return joint / joint.sum(axis=1, keepdims=True)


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
    probability = 1.0
    for j, table in enumerate(tables):
        family = [*parents[j], j]
        probability *= table[tuple(x[family])]
    return float(probability)


def moralize(parents: list[list[int]]) -> np.ndarray:
    """Return a network's moral graph as a symmetric (d, d) matrix of 0 and 1.

    Two nodes are joined if one is a parent of the other, or if they have a child in common.
    The diagonal is 0.

    parents: a list of d >= 1 lists, as described at the top of this file.

    >>> np.asarray(moralize([[], [], [0, 1], [2]])).tolist()
    [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]
    """
    graph = np.zeros((len(parents), len(parents)), dtype=int)
    for child, its_parents in enumerate(parents):
        # A node and its parents share one table, so every two of them are joined.
        for i, j in combinations([*its_parents, child], 2):
            graph[i, j] = graph[j, i] = 1
    return graph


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
    kept = set()
    waiting = [a, b, *given]
    while waiting:
        node = waiting.pop()
        if node not in kept:
            kept.add(node)
            waiting.extend(parents[node])
    # A node that is dropped loses its edges, and so marries nobody.
    graph = moralize([parents[j] if j in kept else [] for j in range(len(parents))])

    reached = set()
    waiting = [a]
    while waiting:
        node = waiting.pop()
        if node not in reached and node not in given:
            reached.add(node)
            waiting.extend(np.flatnonzero(graph[node]).tolist())
    return b not in reached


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
    n, d = X.shape
    for _ in range(steps):
        # The E step is Bayes' rule in logarithms. The term in 2 pi is common to all, and cancels.
        scores = np.tile(np.log(weights), (n, 1))
        for k, covariance in enumerate(covariances):
            offsets = X - means[k]
            squares = np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1)
            scores[:, k] -= (np.log(np.linalg.det(covariance)) + squares) / 2
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))
        responsibilities = joint / joint.sum(axis=1, keepdims=True)

        # The M step is maximum likelihood, with row i counted r[i, k] times in component k.
        totals = responsibilities.sum(axis=0)
        weights = totals / n
        means = responsibilities.T @ X / totals[:, None]
        spreads = []
        for k, total in enumerate(totals):
            centred = X - means[k]
            spreads.append((responsibilities[:, k] * centred.T) @ centred / total)
        covariances = np.array(spreads) + extra_variance * np.eye(d)
    return weights, means, covariances, responsibilities
