# mlkata:817c6f77895e
"""Two linear classifiers."""

import numpy as np


class Classifier:
    """Given: turns the probabilities of a subclass into labels."""

    def predict(self, X):
        return (self.predict_proba(X) > 0.5).astype(int)


def load_seeds():
    """Read data/seeds.csv. Return X of shape (200, 2), and the labels y as integers."""
    rows = np.loadtxt("data/seeds.csv", delimiter=",", skiprows=1)
    return rows[:, :2], rows[:, 2].astype(int)


class LogisticRegression(Classifier):
    """Logistic regression with an intercept and no penalty."""

    def __init__(self, steps=20):
        self.steps = steps

    def fit(self, X, y):
        """Start from zero, take `steps` Newton steps, and return self.

        Set `coef_`, of shape (d,), and the number `intercept_`.
        """
        A = np.column_stack([X, np.ones(len(X))])
        theta = np.zeros(A.shape[1])
        for _ in range(self.steps):
            p = 1 / (1 + np.exp(-A @ theta))
            theta -= np.linalg.solve(A.T * (p * (1 - p)) @ A, A.T @ (p - y))
        self.coef_, self.intercept_ = theta[:-1], theta[-1]
        return self

    def predict_proba(self, X):
        """Return p(y = 1 | x) for each row, from `coef_` and `intercept_`."""
        return 1 / (1 + np.exp(-(X @ self.coef_ + self.intercept_)))


class GDA(Classifier):
    """Gaussian discriminant analysis for the labels 0 and 1."""

    def fit(self, X, y):
        """Set the maximum likelihood estimates, and return self.

        They are the number `phi_`, `means_` of shape (2, d), and `covariance_` of shape (d, d).
        """
        self.phi_ = y.mean()
        self.means_ = np.array([X[y == 0].mean(0), X[y == 1].mean(0)])
        centred = X - self.means_[y]
        self.covariance_ = centred.T @ centred / len(X)
        return self

    def predict_proba(self, X):
        """Return p(y = 1 | x) for each row, from the three estimates."""
        w = np.linalg.solve(self.covariance_, self.means_[1] - self.means_[0])
        b = np.log(self.phi_ / (1 - self.phi_)) - w @ self.means_.mean(0)
        return 1 / (1 + np.exp(-(X @ w + b)))


# Of n seeds, k have sprouted. Find the phi that maximises the log-likelihood l.
# Symbols:
#   phi: between 0 and 1
#   k: 1, 2, ...
#   n: 1, 2, ...
# Abbreviations:
#   l = k ln(phi) + (n - k) ln(1 - phi)
# Facts:
#   k < n
# Start from: dl/dphi = 0
# End with: phi alone on one side, and on the other an expression in k and n alone.
derive_prior = r"""
k/phi - (n - k)/(1 - phi) = 0
k (1 - phi) = (n - k) phi
phi = k/n
"""


# In one dimension, with variance v, the log of the ratio of the two classes' densities is given
# below. Show that it is linear in x.
# Symbols:
#   x: real
#   a: real
#   b: real
#   v: positive
# Start from: (x - a)^2/(2 v) - (x - b)^2/(2 v)
# End with: an expression in x, a, b and v alone, with x at most once.
derive_log_odds = r"""
= (x^2 - 2 a x + a^2 - x^2 + 2 b x - b^2)/(2 v)
= (b - a) x/v + (a^2 - b^2)/(2 v)
"""


# Question convexity
# Prove that the Hessian of the logistic loss is positive semi-definite.
# Write the proof here, or hand in a file called convexity.pdf.
#
# Answer between the quotes, or hand in a file such as `convexity.pdf`.
convexity = r"""
For any z, z'Hz is the sum of p_i (1 - p_i) (x_i'z)^2, and no term is negative.
"""
