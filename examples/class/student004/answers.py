"""entropy never ends, and gini has no `return`. sigmoid_grad is right."""

import numpy as np


def entropy(labels):
    total, position = 0.0, 0
    while position < len(labels):
        total -= np.log2(np.mean(labels == labels[position])) / len(labels)
    return total


def gini(labels):
    print(1 - sum(np.mean(labels == label) ** 2 for label in set(labels)))


def sigmoid_grad(z):
    return (1 - np.tanh(z / 2) ** 2) / 4
