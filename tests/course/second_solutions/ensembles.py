"""Ensembles in plain Python, with other thresholds, ties and random draws."""

import math
import random
from collections import Counter

import numpy as np


def _say(stump, x):
    feature, threshold, polarity = stump
    return polarity if x[feature] > threshold else -polarity


def weighted_error(weights, y, predictions):
    return 1 - sum(weights[i] for i in range(len(y)) if y[i] == predictions[i])


def adaboost_alpha(error):
    return 0.5 * math.log((1 - error + 1e-10) / (error + 1e-10))


def update_weights(weights, alpha, y, predictions):
    raw = [weights[i] * math.exp(2 * alpha * (y[i] != predictions[i])) for i in range(len(y))]
    return [weight / sum(raw) for weight in raw]


def best_stump(X, y, weights):
    least, best = math.inf, None
    for feature in range(X.shape[1]):
        for threshold in [-math.inf, *set(X[:, feature])]:
            for polarity in (-1, 1):
                stump = [feature, threshold, polarity]
                error = weighted_error(weights, y, [_say(stump, x) for x in X])
                if error <= least:
                    least, best = error, stump
    return best


def adaboost(X, y, rounds):
    weights = [1 / len(y)] * len(y)
    model = []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        said = [_say(stump, x) for x in X]
        if said == list(y):
            return [*model, [10, stump]]
        alpha = adaboost_alpha(weighted_error(weights, y, said))
        model.append([alpha, stump])
        weights = update_weights(weights, alpha, y, said)
    return model


def adaboost_predict(model, X):
    scores = [sum(alpha * _say(stump, x) for alpha, stump in model) for x in X]
    return [1.0 if score >= 0 else -1.0 for score in scores]


def majority_vote(predictions):
    winners = []
    for votes in zip(*predictions, strict=True):
        winners.append(Counter(sorted(votes)).most_common(1)[0][0])
    return winners


def bagging(fit, X, y, n_models, seed):
    draw = random.Random(seed)
    models = []
    for _ in range(n_models):
        rows = sorted(draw.choices(range(len(X)), k=len(X)))
        models.append(fit(np.array([X[i] for i in rows]), y[rows]))
    return tuple(models)


def _random_forest_grow(X, labels, n_features, rng):
    counts = {label: labels.count(label) for label in dict.fromkeys(labels)}
    varying = [j for j in rng.permutation(X.shape[1]).tolist() if np.ptp(X[:, j]) > 0]
    if len(counts) == 1 or not varying:
        return {"counts": counts}
    n, options = len(labels), []
    for j in varying[:n_features]:
        pairs = sorted((value, labels[i]) for i, value in enumerate(X[:, j].tolist()))
        passed = dict.fromkeys(counts, 0)
        for size in range(1, n):
            value, label = pairs[size - 1]
            passed[label] += 1
            if value < pairs[size][0]:
                purity = sum(passed[c] ** 2 for c in counts) / size
                purity += sum((counts[c] - passed[c]) ** 2 for c in counts) / (n - size)
                options.append((purity, j, (value + pairs[size][0]) / 2))
    _, feature, cut = max(options)
    children = {}
    for side, mask in ((">", X[:, feature] > cut), ("<=", X[:, feature] <= cut)):
        below = [labels[i] for i in np.flatnonzero(mask)]
        children[side] = _random_forest_grow(X[mask], below, n_features, rng)
    return {"counts": counts, "feature": feature, "threshold": cut, "children": children}


def random_forest(X, y, n_trees, n_features, seed):
    forest = []
    for number in range(n_trees):
        rng = np.random.default_rng([seed, number])
        rows = np.repeat(np.arange(len(y)), rng.multinomial(len(y), np.ones(len(y)) / len(y)))
        forest.append((rows, _random_forest_grow(X[rows], y[rows].tolist(), n_features, rng)))
    return forest


def gradient_boosting(X, y, rounds, rate):
    start = sum(y.tolist()) / len(y)
    missed = y - start
    cuts = []
    for j in range(X.shape[1]):
        levels = sorted(set(X[:, j].tolist()))
        cuts += [(j, (levels[i - 1] + levels[i]) / 2) for i in range(1, len(levels))]
    steps = []
    while len(steps) < rounds:
        least = float("inf")
        for j, cut in cuts:
            above = X[:, j] > cut
            low, high = missed[~above].mean(), missed[above].mean()
            fitted = np.where(above, high, low)
            error = np.sum((missed - fitted) ** 2)
            if error <= least:
                least, step, change = error, (j, cut, rate * low, rate * high), rate * fitted
        steps.append(step)
        missed = missed - change
    return start, steps


def _capstone_kernel(A, B, width):
    squared = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
    return np.exp(-squared / (2 * width**2))


def _capstone_tune(Z, signs):
    best = (float("inf"), None, None)
    for width in (0.5, 1.0, 2.0):
        inverse = np.linalg.inv(_capstone_kernel(Z, Z, width) + np.identity(len(Z)))
        votes = inverse @ signs
        left_out_error = np.mean((votes / np.diag(inverse)) ** 2)
        if left_out_error < best[0]:
            best = (left_out_error, width, votes)
    return best


def _capstone_predict(X, y, X_new):
    centre, spread = X.mean(axis=0), X.std(axis=0)
    spread[spread == 0] = 1.0
    Z, Z_new, signs = (X - centre) / spread, (X_new - centre) / spread, 2.0 * y - 1
    columns = list(range(X.shape[1]))
    met = [(_capstone_tune(Z, signs), columns)]
    while len(columns) > 1:
        smaller = [[j for j in columns if j != dropped] for dropped in columns]
        tried = [(_capstone_tune(Z[:, kept], signs), kept) for kept in smaller]
        met.append(min(tried, key=lambda entry: entry[0][0]))
        columns = met[-1][1]
    (_, width, votes), columns = min(met, key=lambda entry: entry[0][0])
    return (_capstone_kernel(Z_new[:, columns], Z[:, columns], width) @ votes > 0).astype(int)


def capstone(X, y, X_new):
    fold = np.random.default_rng(11).permutation(len(y)) % 4
    right = 0
    for k in range(4):
        held = fold == k
        right += np.sum(_capstone_predict(X[~held], y[~held], X[held]) == y[held])
    return _capstone_predict(X, y, X_new), float(right / len(y))
