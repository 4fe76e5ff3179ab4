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
