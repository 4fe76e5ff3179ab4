"""Many classes in plain Python: lists, loops and the standard library."""

import math
import random
from collections import Counter


def one_vs_one(X_train, y_train, X, learner):
    classes = sorted(set(y_train))
    votes = [Counter() for _ in X]
    for i, plus in enumerate(classes):
        for minus in classes[:i]:
            kept = [r for r, label in enumerate(y_train) if label in (plus, minus)][::-1]
            signs = [1 if y_train[r] == plus else -1 for r in kept]
            scores = learner([X_train[r] for r in kept], signs, X)
            for tally, score in zip(votes, scores, strict=True):
                tally[plus if score > 0 else minus] += 1
    return [max(classes, key=tally.__getitem__) for tally in votes]


def one_vs_rest(X_train, y_train, X, learner):
    best = [-math.inf] * len(X)
    labels = [None] * len(X)
    for label in set(y_train):
        targets = [1.0 if other == label else -1.0 for other in y_train]
        for i, score in enumerate(learner(X_train, targets, X)):
            if score > best[i]:
                best[i], labels[i] = score, label
    return labels


def ecoc_fit(X, y, code, fit):
    word = dict(zip(sorted(set(y)), code, strict=True))
    models = []
    for column in range(len(code[0])):
        rows, sides = [], []
        for x, label in zip(X, y, strict=True):
            if word[label][column] != 0:
                rows.insert(0, list(x))
                sides.insert(0, word[label][column])
        models.append(fit(rows, sides))
    return models


def ecoc_decode(outputs, code, metric):
    def distance(said, row):
        if metric == "euclidean":
            return math.dist(said, row)
        return sum(0.5 if c == 0 else int(o != c) for o, c in zip(said, row, strict=True))

    table = [[distance(said, row) for row in code] for said in outputs]
    return table, [line.index(min(line)) for line in table]


def _groups(y):
    return [[row for row, other in enumerate(y) if other == label] for label in sorted(set(y))]


def undersample(y, seed):
    chance = random.Random(seed)
    size = min(Counter(y).values())
    return [row for rows in _groups(y) for row in chance.sample(rows, size)]


def oversample(y, seed):
    dice = random.Random(seed)
    most = max(Counter(y).values())
    result = list(range(len(y)))
    for rows in _groups(y):
        result += dice.choices(rows, k=most - len(rows))
    return result


def smote(X, n_new, k, seed):
    luck = random.Random(seed)
    made = []
    for turn in range(n_new):
        x = X[turn % len(X)]
        near = sorted(X, key=lambda other: math.dist(x, other))[1 : k + 1]
        u = luck.random()
        z = luck.choice(near)
        made.append([a + u * (b - a) for a, b in zip(x, z, strict=True)])
    return made


def threshold_moving(p, n_positive, n_negative):
    odds = [math.inf if value == 1 else value / (1 - value) for value in p]
    return [int(value > n_positive / n_negative) for value in odds]
