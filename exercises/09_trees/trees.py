# mlkata:171ab20b134d
"""Decision trees: measures of impurity, and the trees that are grown with them.

A tree is a nested dict. Every node has "counts": for each class, the number (or the total
weight) of the training rows that reached it. A leaf has nothing else:

    {"counts": {"no": 1, "yes": 3}}

A node that splits on a categorical column has a child for each value that its rows take:

    {"counts": ..., "feature": 2, "children": {"green": subtree, "dark": subtree}}

A node that splits on a continuous column has a threshold and two children:

    {"counts": ..., "feature": 0, "threshold": 0.5, "children": {"<=": subtree, ">": subtree}}

"feature" is always the column's number in the whole of X: an integer, as X[:, feature] needs.
A missing value is NaN. Your answers may call the given helpers _leaf and _majority.
"""

import numpy as np


def _leaf(y: np.ndarray, weights: np.ndarray | None = None) -> dict:
    """Return a new leaf for rows with the labels y. Without weights, each row counts as 1."""
    if weights is None:
        weights = np.ones(len(y), dtype=int)
    return {"counts": {c: weights[y == c].sum().item() for c in sorted(set(y.tolist()))}}


def _majority(counts: dict) -> int | str:
    """Return the class with the largest count; of tied classes, the smallest."""
    return max(sorted(counts), key=lambda c: counts[c])


def entropy(labels: np.ndarray) -> float:
    """Return the entropy of the labels, in bits.

    Ent = -sum_k p_k log2(p_k), where p_k is the share of the labels that equal class k.

    labels: shape (n,), n >= 1. Strings, or any integers (negative and large ones too).

    >>> round(float(entropy(np.array(["yes", "yes", "no", "no", "no"]))), 4)
    0.971
    """
    raise NotImplementedError


def info_gain(values: np.ndarray, labels: np.ndarray) -> float:
    """Return the information gain, in bits, of splitting the samples by one attribute.

    Gain = Ent(D) - sum_v |D_v| / |D| * Ent(D_v), where D is all the labels and D_v is the
    labels of the samples whose attribute equals v.

    values: shape (n,), n >= 1, the attribute's column. Strings or any integers.
    labels: shape (n,). Strings or any integers.

    >>> round(float(info_gain(np.array([1, 1, 1, 0, 0]), np.array(["y", "y", "n", "n", "n"]))), 4)
    0.42
    """
    raise NotImplementedError


def gain_ratio(values: np.ndarray, labels: np.ndarray) -> float:
    """Return the attribute's information gain divided by its intrinsic value.

    The intrinsic value is IV = -sum_v |D_v| / |D| * log2(|D_v| / |D|). An attribute with a
    single value has IV = 0, and its gain ratio is 0.

    values: shape (n,), n >= 1, the attribute's column. Strings or any integers.
    labels: shape (n,). Strings or any integers.

    >>> round(float(gain_ratio(np.array([1, 1, 1, 0, 0]), np.array(["y", "y", "n", "n", "n"]))), 4)
    0.4325
    """
    raise NotImplementedError


def gini(labels: np.ndarray) -> float:
    """Return the Gini impurity of the labels.

    Gini = 1 - sum_k p_k^2, where p_k is the share of the labels that equal class k.

    labels: shape (n,), n >= 1. Strings, or any integers (negative and large ones too).

    >>> round(float(gini(np.array(["yes", "yes", "no", "no", "no"]))), 4)
    0.48
    """
    raise NotImplementedError


def gini_index(values: np.ndarray, labels: np.ndarray) -> float:
    """Return the Gini impurity that is left after splitting the samples by one attribute.

    Index = sum_v |D_v| / |D| * Gini(D_v), where D_v is the labels of the samples whose
    attribute equals v. Smaller is better.

    values: shape (n,), n >= 1, the attribute's column. Strings or any integers.
    labels: shape (n,). Strings or any integers.

    >>> round(float(gini_index(np.array([1, 1, 1, 0, 0]), np.array(["y", "y", "n", "n", "n"]))), 4)
    0.2667
    """
    raise NotImplementedError


def best_threshold(values: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Return (threshold, gain) for the best cut of a continuous attribute in two.

    The candidates are the midpoints between neighbouring distinct values. A threshold t makes
    the branches values <= t and values > t. The best has the largest information gain, in
    bits, even if that is 0. Where several tie, any of them is right.

    values: shape (n,), numbers in any order, with repeats, at least two of them distinct.
    labels: shape (n,). Strings or any integers.

    >>> threshold, gain = best_threshold(np.array([4.0, 1.0, 2.0, 7.0]), np.array([1, 0, 0, 1]))
    >>> threshold, round(float(gain), 4)
    (3.0, 1.0)
    """
    raise NotImplementedError


def missing_value_gain(values: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """Return the information gain, in bits, of a categorical attribute with missing values.

    Gain = rho * (Ent(K) - sum_v r_v * Ent(K_v)). K is the samples whose value is known, and
    K_v those of them with the value v. Every share is a share of weight, not of samples: rho
    is K's share of the whole, r_v is K_v's share of K, and the entropies use each class's
    share of the set's weight. If no value is known, the gain is 0.

    values: shape (n,), n >= 1, floats: a code for each category, and NaN where it is missing.
    labels: shape (n,). Strings or any integers.
    weights: shape (n,), positive, with any sum.

    >>> values, labels = np.array([0, 1, np.nan]), np.array(["n", "y", "y"])
    >>> round(float(missing_value_gain(values, labels, np.array([1.0, 1.0, 0.5]))), 4)
    0.8
    """
    raise NotImplementedError


def id3(X: np.ndarray, y: np.ndarray) -> dict:
    """Grow an ID3 tree on categorical columns, in the form given at the top of this file.

    A node's candidates are the columns that take two or more values among its rows. The node
    is a leaf if its rows are all of one class, or if there is no candidate. Otherwise it splits
    on the candidate with the largest information gain, even if that is 0, and has a child for
    each value found among its rows. Where candidates tie, any of them is right.

    X: shape (n, d), n >= 1, d >= 1. Strings or any integers; nothing is missing.
    y: shape (n,). Strings or any integers.

    >>> tree = id3(np.array([["a", "p"], ["a", "q"], ["b", "q"]]), np.array([0, 1, 1]))
    >>> tree["counts"], tree["feature"]
    ({0: 1, 1: 2}, 1)
    >>> tree["children"]
    {'p': {'counts': {0: 1}}, 'q': {'counts': {1: 2}}}
    """
    raise NotImplementedError


def cart(X: np.ndarray, y: np.ndarray, max_depth: int) -> dict:
    """Grow a binary CART tree on continuous columns, in the form given at the top of this file.

    A node's candidates are, in every column, the midpoints between neighbouring distinct values
    among its rows. The node is a leaf if its rows are all of one class, if there is no
    candidate, or if it lies at max_depth (the root lies at depth 0). Otherwise it takes the
    candidate whose two branches have the smallest Gini index, even if that is no improvement.
    A column may be used again further down. Where candidates tie, any of them is right.

    X: shape (n, d), n >= 1, d >= 1, floats; nothing is missing.
    y: shape (n,). Strings or any integers.
    max_depth: an integer >= 0.

    >>> tree = cart(np.array([[1.0], [2.0], [4.0]]), np.array(["n", "n", "y"]), 3)
    >>> tree["counts"], tree["feature"], tree["threshold"]
    ({'n': 2, 'y': 1}, 0, 3.0)
    >>> tree["children"]
    {'<=': {'counts': {'n': 2}}, '>': {'counts': {'y': 1}}}
    """
    raise NotImplementedError


def c45(X: np.ndarray, y: np.ndarray, continuous: np.ndarray, max_depth: int) -> dict:
    """Grow a C4.5 tree, in the form given at the top of this file.

    Every row starts with weight 1, and "counts" adds up weights. At each node:

    1. The candidates are the columns with two or more distinct known values among its rows.
    2. A categorical candidate has a branch for each of those values. A continuous one has two,
       cut at the midpoint between neighbouring known values that gains most, and may be used
       again further down. Every gain is that of missing_value_gain.
    3. The node is a leaf if it lies at max_depth (the root lies at depth 0), or if no candidate
       gains more than 1e-6, as in a node of one class.
    4. Keep the candidates whose gain is at least the average over all candidates (allow 1e-9
       for rounding). Of those, take the one with the largest gain / IV. IV = -sum_v r_v
       log2(r_v), where r_v is branch v's share of the weight of the rows with a known value.
    5. A row with a known value goes down its branch and keeps its weight. A row with a missing
       value goes down every branch v, with its weight multiplied by r_v.

    Where thresholds or candidates tie, any of them is right.

    X: shape (n, d), n >= 1, d >= 1, floats. Categories are coded as whole numbers, which are
        the keys of "children". NaN marks a missing value.
    y: shape (n,). Strings or any integers.
    continuous: shape (d,), True for a continuous column and False for a categorical one.
    max_depth: an integer >= 0.

    >>> tree = c45(np.array([[1], [2], [np.nan]]), np.array([0, 1, 1]), np.array([True]), 3)
    >>> tree["counts"], tree["feature"], tree["threshold"]
    ({0: 1.0, 1: 2.0}, 0, 1.5)
    >>> tree["children"]
    {'<=': {'counts': {0: 1.0, 1: 0.5}}, '>': {'counts': {1: 1.5}}}
    """
    raise NotImplementedError


def tree_predict(tree: dict, X: np.ndarray) -> np.ndarray:
    """Return the class that the tree predicts for each row, shape (m,).

    Each node answers a row with class shares:

    - A leaf answers with its "counts" divided by their total.
    - A node passes on the answer of the child that the row belongs to. A value equal to the
      threshold belongs to "<=".
    - If a categorical node has no child for the value, it answers as if it were a leaf.
    - If the value is missing, the node averages the answers of all its children, each weighted
      by the total of that child's "counts".

    The prediction is the class with the largest share in the root's answer; of tied classes,
    the smallest.

    tree: in the form given at the top of this file. A node's "counts" is the sum of its
        children's, and leaves out the classes that did not reach it.
    X: shape (m, d), m >= 1. Strings, integers or floats; only floats can be missing (NaN).

    >>> children = {0: {"counts": {"n": 1}}, 1: {"counts": {"y": 3}}}
    >>> tree = {"counts": {"n": 1, "y": 3}, "feature": 0, "children": children}
    >>> np.asarray(tree_predict(tree, np.array([[0], [1], [5], [np.nan]]))).tolist()
    ['n', 'y', 'y', 'y']
    """
    raise NotImplementedError


def pre_prune(X: np.ndarray, y: np.ndarray, X_val: np.ndarray, y_val: np.ndarray) -> dict:
    """Grow the tree of id3, but make only the splits that the validation rows approve.

    Choose a node's split from its training rows, as id3 does. Then count how many of the
    validation rows that reach the node it gets right as a leaf, and how many as a split whose
    children are all leaves. Split, and go on in the children, only if the second count is
    strictly larger. Predict as tree_predict does: by the training counts, the smallest class
    winning ties, and by the node's own counts where it has no child for a value.

    X, y: the training rows, as for id3. "counts" counts these alone.
    X_val, y_val: shapes (m, d) and (m,), m >= 1, of the same types as X and y.

    >>> X, y = np.array([[0], [0], [1]]), np.array(["n", "n", "y"])
    >>> pre_prune(X, y, np.array([[1]]), np.array(["n"]))
    {'counts': {'n': 2, 'y': 1}}
    >>> pre_prune(X, y, np.array([[1]]), np.array(["y"]))["children"]
    {0: {'counts': {'n': 2}}, 1: {'counts': {'y': 1}}}
    """
    raise NotImplementedError


def post_prune(tree: dict, X_val: np.ndarray, y_val: np.ndarray) -> dict:
    """Return a new tree, cut back from the leaves upwards by reduced-error pruning.

    Prune a node's children first, each with the validation rows that reach it. Then replace
    the node by a leaf with the same "counts" if that leaf gets at least as many of the node's
    validation rows right as the pruned subtree does. So a node that no validation row reaches
    becomes a leaf. Predict as tree_predict does. Leave the given tree unchanged.

    tree: as for tree_predict, with categorical nodes, continuous ones or both.
    X_val, y_val: shapes (m, d) and (m,), m >= 1. Nothing is missing, but a node may have no
        child for a value.

    >>> children = {0: {"counts": {"n": 2}}, 1: {"counts": {"y": 1}}}
    >>> tree = {"counts": {"n": 2, "y": 1}, "feature": 0, "children": children}
    >>> post_prune(tree, np.array([[0], [1]]), np.array(["n", "n"]))
    {'counts': {'n': 2, 'y': 1}}
    >>> post_prune(tree, np.array([[0], [1]]), np.array(["n", "y"])) == tree
    True
    """
    raise NotImplementedError


def cost_complexity_prune(tree: dict, alpha: float) -> dict:
    """Return a new tree: the pruning of least cost, where cost = errors + alpha * leaves.

    A pruning replaces any number of nodes by leaves with the same "counts". A leaf's errors are
    the total of its "counts" less the largest of them. A tree's errors are the sum over its
    leaves: a number of training rows, and not a rate. Of prunings whose costs tie (allow 1e-9 for
    rounding), return the one with the fewest leaves. Leave the given tree unchanged.

    tree: as for tree_predict, with categorical nodes, continuous ones or both.
    alpha: the price of a leaf, a number >= 0.

    >>> children = {0: {"counts": {"n": 3}}, 1: {"counts": {"y": 2}}}
    >>> tree = {"counts": {"n": 3, "y": 2}, "feature": 0, "children": children}
    >>> cost_complexity_prune(tree, 1.5) == tree
    True
    >>> cost_complexity_prune(tree, 2.0)
    {'counts': {'n': 3, 'y': 2}}
    """
    raise NotImplementedError


def pessimistic_prune(tree: dict, z: float) -> dict:
    """Return a new tree, cut back from the leaves upwards by C4.5's pessimistic estimates.

    Let N be the total of a leaf's "counts", and E that total less the largest count. The leaf is
    charged with this many errors:

        N * (E + z^2 / 2 + z * sqrt(E (N - E) / N + z^2 / 4)) / (N + z^2)

    A subtree is charged with the sum over its leaves. Prune a node's children first. Then replace
    the node by a leaf with the same "counts" if that leaf is charged no more than the pruned
    subtree (allow 1e-9 for rounding). Leave the given tree unchanged.

    tree: as for tree_predict, with categorical nodes, continuous ones or both. Counts may be
        fractions, and every node's total is positive.
    z: how many standard deviations of bad luck to allow for, from 0 to 3.

    >>> children = {0: {"counts": {"n": 4, "y": 2}}, 1: {"counts": {"n": 1, "y": 2}}}
    >>> tree = {"counts": {"n": 5, "y": 4}, "feature": 0, "children": children}
    >>> pessimistic_prune(tree, 0.67) == tree
    True
    >>> pessimistic_prune(tree, 3.0)
    {'counts': {'n': 5, 'y': 4}}
    """
    raise NotImplementedError


def regression_tree(X: np.ndarray, y: np.ndarray, max_depth: int) -> dict:
    """Grow a binary tree that predicts a number.

    The tree has the form of cart's, but in place of "counts" every node has "mean": the mean of
    y over the training rows that reached it.

    A node's candidates are those of cart: in every column, the midpoints between neighbouring
    distinct values among its rows. The node is a leaf if its y are all equal, if there is no
    candidate, or if it lies at max_depth (the root lies at depth 0). Otherwise it takes the
    candidate with the least squared error, even if that is no improvement. That error is the sum,
    over the node's rows, of (y - the mean of y on the row's side)^2. Where candidates tie, any of
    them is right.

    X: shape (n, d), n >= 1, d >= 1, floats; nothing is missing.
    y: shape (n,), floats.
    max_depth: an integer >= 0.

    >>> tree = regression_tree(np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 2.0, 6.0]), 1)
    >>> float(tree["mean"]), tree["feature"], float(tree["threshold"])
    (3.0, 0, 3.0)
    >>> [float(tree["children"][side]["mean"]) for side in ("<=", ">")]
    [1.5, 6.0]
    """
    raise NotImplementedError


def oblique_split(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, threshold) for a multivariate tree's node, which asks: is w . x <= threshold?

    w, of shape (d,), is Fisher's direction: it solves S w = m1 - m0. Here m0 and m1 are the
    class means, and S = sum_i (x_i - m)(x_i - m)^T over all rows, with m the mean of row i's
    own class. Any multiple of w but zero is right too. The threshold cuts the projections
    X @ w, for the w that you return, with the largest information gain. Where several
    thresholds tie, any of them is right.

    X: shape (n, d), d >= 1, floats. S is invertible and the class means differ.
    y: shape (n,), 0 or 1. Both occur.

    >>> X = np.array([[0.0, 1.0], [2.0, 3.0], [1.0, 0.0], [3.0, 0.0]])
    >>> w, threshold = oblique_split(X, np.array([0, 0, 1, 1]))
    >>> np.round(w, 4).tolist(), round(float(threshold), 4)
    ([1.5, -2.5], -0.5)
    """
    raise NotImplementedError


def oblique_tree(X: np.ndarray, y: np.ndarray, max_depth: int) -> tuple[dict, np.ndarray]:
    """Grow a tree of oblique splits. Return (tree, W), so that tree_predict(tree, X @ W) reads it.

    A node is a leaf if its rows are all of one class, if it has fewer than d + 2 rows, or if it
    lies at max_depth (the root lies at depth 0). Otherwise it takes oblique_split of its own rows.

    The tree has the form of cart's, but it splits on the derived columns X @ W. W has shape (d, k)
    with k >= 1, and holds each node's w as a column. The node's "feature" is the number of that
    column. The columns may stand in any order, and those that no node uses do no harm.

    X: shape (n, d), n >= 1, d >= 1, floats. In every node that has to split, S is invertible, the
        class means differ, and one cut gains most.
    y: shape (n,), 0 or 1.
    max_depth: an integer >= 0.

    >>> X = np.array([[0.0, 1.0], [2.0, 3.0], [1.0, 0.0], [3.0, 0.0]])
    >>> tree, W = oblique_tree(X, np.array([0, 0, 1, 1]), 2)
    >>> np.asarray(tree_predict(tree, np.array([[4.0, 5.0], [4.0, 1.0]]) @ W)).tolist()
    [0, 1]
    """
    raise NotImplementedError


# Show that the entropy of K classes is at most log2(K), its value for equal shares. Use Jensen's
# inequality for the logarithm, or ln(x) <= x - 1, and write the line that it gives.
# Symbols:
#   K: a count
#   k: an index from 1 to K
#   p: the classes' shares (K positive entries that sum to 1)
# Abbreviations:
#   H = -sum_k p_k log2(p_k)
# Facts:
#   sum_k p_k = 1
# Start from: H
# End with: the bound H <= log2(K).
derive_max_entropy = r"""

"""


# The Gini value is the chance that two samples, drawn with replacement, are of different classes.
# Write it with a single sum.
# Symbols:
#   K: a count
#   k: an index from 1 to K
#   j: an index from 1 to K
#   p: the classes' shares (K positive entries that sum to 1)
# Facts:
#   sum_k p_k = 1
# Start from: sum_k sum_{j != k} p_k p_j
# End with: an expression in p alone, with p at most once and at most 1 sum.
derive_gini = r"""

"""


# The information gain is the entropy of the class y, less its mean entropy once the attribute x
# is known. Write it with one logarithm. That form is the mutual information, and is symmetric in
# x and y.
# Symbols:
#   x: the attribute's value (a discrete variable)
#   y: the class (a discrete variable)
# Abbreviations:
#   gain = -sum_y P(y) log2(P(y)) + sum_x P(x) sum_y P(y | x) log2(P(y | x))
# Start from: gain
# End with: an expression in P(x, y), P(x) and P(y) alone, with at most 1 logarithm.
derive_gain_mutual_information = r"""

"""


# Question quiz_tree_gain, draw 000000000024f2f0
# An attribute splits some melons into two branches. One holds 3 good and 8 poor melons, and the
# other 7 good and 1 poor ones. What is its information gain, in bits?
#
# Set `quiz_tree_gain` to the number, to within 0.005, or to code that works it out.
quiz_tree_gain = None


# Question quiz_tree_gini_index, draw 00000000008ba8cc
# A cut puts 3 spam and 1 wanted messages on one side, and 1 spam and 1 wanted messages on the
# other. What is its Gini index?
#
# Set `quiz_tree_gini_index` to the number, to within 0.005, or to code that works it out.
quiz_tree_gini_index = None


# Question quiz_tree_serial_number
# A table of 500 patients has a column with each one's file number. ID3 splits on it at the root,
# and gets every training row right. What will the tree do with new patients?
#
# - (a) Get nearly all of them right, since no other column gained as much.
# - (b) Give each the class of the patient whose file number is nearest.
# - (c) Give them all the commonest class of the training rows.
# - (d) Go on to the column with the second largest gain.
#
# Set `quiz_tree_serial_number` to one letter, in quotes.
quiz_tree_serial_number = None


# Question quiz_tree_units
# You grow a CART tree on a table of houses. Then you change one column from metres to
# millimetres, in the training rows and the new rows alike, and grow it again. What changes?
#
# - (a) That column's thresholds, but no prediction.
# - (b) That column is chosen more often, since its values are now larger.
# - (c) The tree gets deeper, since there are more thresholds to try.
# - (d) Nothing at all, not even a threshold.
#
# Set `quiz_tree_units` to one letter, in quotes.
quiz_tree_units = None


# Question quiz_tree_overfitting
# Trees of depth 1, 4, 8 and 16 get 30%, 14%, 6% and 0% of the training rows wrong. They get 31%,
# 17%, 21% and 26% of the validation rows wrong. Which should you keep?
#
# - (a) Depth 1, whose two errors are closest together.
# - (b) Depth 4, whose validation error is least.
# - (c) Depth 8, whose two errors have a smaller sum than those of depth 4.
# - (d) Depth 16, which makes no training error.
#
# Set `quiz_tree_overfitting` to one letter, in quotes.
quiz_tree_overfitting = None


# Question quiz_tree_xor_pruning
# The class is 1 where exactly one of two switches is on. Each of the four settings of the
# switches occurs ten times in the training rows, and ten times in the validation rows. Which kind
# of pruning ends with a tree that is always right?
#
# - (a) Both kinds.
# - (b) Neither kind.
# - (c) Only pre-pruning.
# - (d) Only post-pruning.
#
# Set `quiz_tree_xor_pruning` to one letter, in quotes.
quiz_tree_xor_pruning = None


# Question quiz_tree_weakest_link, draw 0000000000f557ea
# A subtree has 8 leaves, and gets 4 of its training rows wrong. A single leaf in its place would
# get 13 wrong. The cost is the number of errors plus alpha for each leaf. At which alpha do the
# two cost the same?
#
# Set `quiz_tree_weakest_link` to the number, to within 0.005, or to code that works it out.
quiz_tree_weakest_link = None
