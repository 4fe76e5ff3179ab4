"""Neighbours in plain Python: lists, loops and the standard library."""

import math
from collections import Counter

import numpy as np


def min_max_scale(X):
    columns = list(zip(*X, strict=True))
    low = [min(column) for column in columns]
    high = [max(column) for column in columns]
    return [[(x - low[f]) / (high[f] - low[f] + 1e-12) for f, x in enumerate(row)] for row in X]


def pairwise_distances(A, B, p=2):
    def distance(a, b):
        gaps = [abs(u - v) for u, v in zip(a, b, strict=True)]
        if p == math.inf:
            return max(gaps)
        return sum(gap**p for gap in gaps) ** (1 / p)

    return [[distance(a, b) for b in B] for a in A]


def knn_predict(X_train, y_train, X, k):
    labels = []
    for gaps in pairwise_distances(X, X_train):
        order = sorted(range(len(gaps)), key=lambda i: (gaps[i], -i))
        votes = Counter(y_train[i] for i in order[:k])
        labels.append(max(votes, key=lambda label: (votes[label], label)))
    return labels


def image_to_vector(text):
    return [float(pixel) for line in text.split("\n") for pixel in line]


def kmeans(X, start):
    centres = [list(centre) for centre in start]
    clusters = None
    for _ in range(100):
        new = [min(range(len(centres)), key=lambda j: math.dist(x, centres[j])) for x in X]
        if new == clusters:
            break
        clusters = new
        for j in range(len(centres)):
            members = [x for x, cluster in zip(X, clusters, strict=True) if cluster == j]
            if members:
                centres[j] = [sum(column) / len(members) for column in zip(*members, strict=True)]
    return centres, clusters


class NearestNeighborsClassifier:
    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        columns = [[float(value) for value in column] for column in zip(*X, strict=True)]
        self.low_ = np.array([min(column) for column in columns])
        self.span_ = np.array([(max(column) - min(column)) or 1.0 for column in columns])
        self.X_ = np.array([(row - self.low_) / self.span_ for row in X])
        self.y_ = np.array(y)
        return self

    def predict(self, X):
        answers = []
        for row in X:
            query = (row - self.low_) / self.span_
            squares = [float(sum((known - query) ** 2)) for known in self.X_]
            # Of equally near rows the later wins, and of tied labels the last to get a vote.
            ranked = sorted(range(len(squares)), key=lambda i: (squares[i], -i))
            voters = [self.y_[i] for i in ranked[: self.k]]
            answers.append(max(reversed(voters), key=voters.count))
        return np.array(answers)
