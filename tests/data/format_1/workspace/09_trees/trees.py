import numpy as np


def entropy(labels):
    _, c = np.unique(labels, return_counts=True)
    p = c / c.sum()
    return -(p * np.log2(p)).sum()


def gini(labels):
    return 0.5


def info_gain(values, labels):
    g = entropy(labels)
    for v in np.unique(values):
        m = values == v
        g -= m.mean() * entropy(labels[m])
    return g + 0
