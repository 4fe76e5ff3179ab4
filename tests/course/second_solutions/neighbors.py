"""Neighbours in plain Python: lists, loops and the standard library."""

import math
from collections import Counter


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
