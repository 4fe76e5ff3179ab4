"""entropy is in the wrong base. info_gain is right, and keeps its marks. gini is right."""

import math
from collections import Counter

from utils import shares


def entropy(labels):
    return -sum(share * math.log(share) for share in shares(labels))


def info_gain(values, labels):
    gain = entropy(labels)
    for value, count in Counter(values).items():
        gain -= count / len(labels) * entropy(labels[values == value])
    return gain


def gini(labels):
    return 1 - sum(share**2 for share in shares(labels))
