"""Logistic regression sample by sample, with the usual guards."""

import math
import random
import statistics

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -30, 30)))


def sigmoid_grad(z):
    e = np.exp(-np.abs(z))
    return e / (1 + e) ** 2


def logit(p):
    return np.log((p + 1e-9) / (1 - p + 1e-9))


def log_likelihood(w, X, y):
    total = 0
    for x, label in zip(X, y, strict=True):
        p = sigmoid(x @ w)
        total += label * math.log(p + 1e-9) + (1 - label) * math.log(1 - p + 1e-9)
    return total


def logistic_gradient(w, X, y):
    gradient = np.zeros(len(w))
    for i in range(len(X)):
        gradient += (y[i] - sigmoid(X[i] @ w)) * X[i]
    return gradient


def logistic_predict(w, X):
    return [sigmoid(x @ w) > 0.5 for x in X]


def gradient_ascent(X, y, rate, steps):
    w = [0] * X.shape[1]
    for _ in range(steps):
        w = w + rate * logistic_gradient(w, X, y)
    return w


def stochastic_gradient_ascent(X, y, rate, epochs):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        for i in range(len(X)):
            w += rate * logistic_gradient(w, X[i : i + 1], y[i : i + 1])
    return w


def decaying_gradient_ascent(X, y, rate, epochs, seed):
    random.seed(seed)
    weights = np.zeros(X.shape[1])
    for t in range(epochs):
        pool = list(range(len(X)))
        while pool:
            i = pool.pop(random.randrange(len(pool)))
            weights += rate / (1 + t) * (y[i] - sigmoid(X[i] @ weights)) * X[i]
    return weights


def softmax_regression(X, y, n_classes, rate, steps):
    W = np.zeros((n_classes, X.shape[1]))
    for _ in range(steps):
        change = np.zeros_like(W)
        for x, label in zip(X, y, strict=True):
            scores = W @ x
            shares = [math.exp(score - max(scores)) for score in scores]
            for c in range(n_classes):
                change[c] += ((label == c) - shares[c] / (sum(shares) + 1e-12)) * x
        W += rate * change
    return W.T


def impute(X, strategy, value=0.0):
    rows = X.tolist()
    if strategy == "drop":
        return [row for row in rows if not any(map(math.isnan, row))]
    for j in range(X.shape[1]):
        known = [row[j] for row in rows if not math.isnan(row[j])]
        fill = statistics.fmean(known) if strategy == "mean" else value
        for row in rows:
            if math.isnan(row[j]):
                row[j] = fill
    return rows


def impute_by_neighbors(X, k):
    complete = impute(X, "drop")
    filled = X.tolist()
    for row in filled:
        has = [j for j, entry in enumerate(row) if not math.isnan(entry)]
        distances = [sum((row[j] - other[j]) ** 2 for j in has) for other in complete]
        nearest = sorted(zip(distances, complete, strict=True))[:k]
        for j in set(range(len(row))) - set(has):
            row[j] = statistics.fmean(other[j] for _, other in nearest)
    return filled


def impute_by_model(X):
    train = np.array(impute(X, "drop"))
    result = X.copy()
    for i, j in np.argwhere(np.isnan(X)):
        features = ~np.isnan(X[i])
        A = np.c_[np.ones(len(train)), train[:, features]]
        theta = np.linalg.inv(A.T @ A) @ A.T @ train[:, j]
        result[i, j] = theta[0] + X[i, features] @ theta[1:]
    return result
