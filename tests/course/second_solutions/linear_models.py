"""Linear models in plain loops, with other solvers than the reference's."""

import math
import random

import numpy as np


def _dot(u, v):
    return math.fsum(a * b for a, b in zip(u, v, strict=True))


def encode_attribute(values, levels, ordered):
    position = {level: i for i, level in enumerate(levels)}
    k = len(levels)
    if ordered:
        return [[position[value] / (k - 1)] for value in values]
    return [[int(position[value] == i) for i in range(k)] for value in values]


def simple_least_squares(x, y):
    n = len(x)
    w = (n * _dot(x, y) - sum(x) * sum(y)) / (n * _dot(x, x) - sum(x) ** 2)
    return [w, (sum(y) - w * sum(x)) / n]


def least_squares(X, y):
    A = np.array([[1.0, *row] for row in X])
    v = np.linalg.inv(A.T @ A) @ A.T @ y
    return list(v[1:]), v[0]


def ridge(X, y, lam):
    A = np.c_[np.ones(len(X)), X]
    penalty = lam * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.pinv(A.T @ A + penalty) @ A.T @ y
    return theta[1:], theta[0]


def lasso(X, y, lam):
    n, d = X.shape
    means = [sum(column) / n for column in X.T]
    columns = [[value - means[j] for value in X[:, j]] for j in range(d)]
    y_mean = sum(y) / n
    residual = [value - y_mean for value in y]
    w = [0.0] * d
    moved = 1.0
    while moved > 1e-8:
        moved = 0.0
        for j in reversed(range(d)):
            size = _dot(columns[j], columns[j])
            rho = _dot(columns[j], residual) + size * w[j]
            new = math.copysign(max(abs(rho) - lam, 0), rho) / (size + 1e-12)
            residual = [r - (new - w[j]) * c for r, c in zip(residual, columns[j], strict=True)]
            moved = max(moved, abs(new - w[j]))
            w[j] = new
    return w, y_mean - _dot(w, means)


def log_linear(X_train, y_train, X):
    w, b = least_squares(X_train, np.log(y_train + 1e-12))
    return [math.exp(_dot(w, x) + b) for x in X]


def perceptron_loss(w, b, X, y):
    loss = 0
    for x, label in zip(X, y, strict=True):
        margin = label * (_dot(w, x) + b)
        if margin <= 0:
            loss -= margin
    return loss


def perceptron(X, y):
    w, b = [0] * X.shape[1], 0
    while True:
        wrong = [i for i in range(len(X)) if y[i] * (_dot(w, X[i]) + b) <= 0]
        if not wrong:
            return w, b
        i = random.choice(wrong)
        w = [weight + y[i] * value for weight, value in zip(w, X[i], strict=True)]
        b += y[i]


def scatter_matrices(X, y):
    d = X.shape[1]
    means = [X[y == c].mean(axis=0) for c in (0, 1)]
    Sw = np.zeros((d, d))
    for x, label in zip(X, y, strict=True):
        gap = x - means[label]
        Sw += np.outer(gap, gap)
    between = means[0] - means[1]
    return [Sw, np.outer(between, between)]


def lda(X, y):
    Sw, Sb = scatter_matrices(X, y)
    values, vectors = np.linalg.eig(np.linalg.inv(Sw) @ Sb)
    direction = vectors[:, np.argmax(values.real)].real
    if (X[y == 1] @ direction).mean() < (X[y == 0] @ direction).mean():
        direction = -direction
    return direction / (math.hypot(*direction) + 1e-12)
