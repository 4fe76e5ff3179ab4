"""Every answer is right."""

import numpy as np


def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(shares * np.log2(shares))


def info_gain(values, labels):
    parts = [labels[values == value] for value in np.unique(values)]
    return entropy(labels) - sum(len(part) / len(labels) * entropy(part) for part in parts)


def gini(labels):
    return 1 - sum(np.mean(labels == label) ** 2 for label in set(labels))


def sigmoid_grad(z):
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def svd(A):
    V = np.linalg.eigh(A.T @ A)[1][:, ::-1][:, : min(A.shape)]
    Q, R = np.linalg.qr(A @ V)
    signs = np.where(np.diag(R) < 0, -1, 1)
    return Q * signs, np.abs(np.diag(R)), V.T


def adaboost_alpha(error):
    return 0.5 * np.log((1 - error) / (error + 1e-12))


derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= e^-z / (1 + e^-z)^2
= s (1 - s)
"""

derive_adaboost_alpha = r"""
-(1 - eps) e^-alpha + eps e^alpha = 0
e^(2 alpha) = (1 - eps)/eps
alpha = 1/2 ln((1 - eps)/eps)
"""
