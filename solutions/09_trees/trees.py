# mlkata:8c8940ef1628
"""Decision trees: measures of impurity, and the trees that are grown with them."""

import numpy as np


def entropy(labels: np.ndarray) -> float:
    """Return the entropy of the labels, in bits.

    Ent = -sum_k p_k log2(p_k), where p_k is the share of the labels that equal class k.

    labels: shape (n,), n >= 1. Strings, or any integers (negative and large ones too).

    >>> round(entropy(np.array(["yes", "yes", "no", "no", "no"])), 4)
    0.971
    """
    # Only classes that occur are counted, so no share is 0 and every logarithm is finite.
    _, counts = np.unique(labels, return_counts=True)
    shares = counts / len(labels)
    return float(-np.sum(shares * np.log2(shares)))


def info_gain(values: np.ndarray, labels: np.ndarray) -> float:
    """Return the information gain, in bits, of splitting the samples by one attribute.

    Gain = Ent(D) - sum_v |D_v| / |D| * Ent(D_v), where D is all the labels and D_v is the
    labels of the samples whose attribute equals v.

    values: shape (n,), n >= 1, the attribute's column. Strings or any integers.
    labels: shape (n,). Strings or any integers.

    >>> round(info_gain(np.array([1, 1, 1, 0, 0]), np.array(["y", "y", "n", "n", "n"])), 4)
    0.42
    """
    remaining = 0.0
    for value in np.unique(values):
        branch = labels[values == value]
        remaining += len(branch) / len(labels) * entropy(branch)
    return entropy(labels) - remaining


def gini(labels: np.ndarray) -> float:
    """Return the Gini impurity of the labels.

    Gini = 1 - sum_k p_k^2, where p_k is the share of the labels that equal class k.

    labels: shape (n,), n >= 1. Strings, or any integers (negative and large ones too).

    >>> round(gini(np.array(["yes", "yes", "no", "no", "no"])), 4)
    0.48
    """
    _, counts = np.unique(labels, return_counts=True)
    shares = counts / len(labels)
    # Two draws with replacement agree with probability sum p^2.
    return float(1 - np.sum(shares**2))
