# mlkata:bd1c1644f9d7
"""Two linear classifiers."""

import numpy as np


class Classifier:
    """Given: turns the probabilities of a subclass into labels."""

    def predict(self, X):
        return (self.predict_proba(X) > 0.5).astype(int)


def load_seeds():
    """Read data/seeds.csv. Return X of shape (200, 2), and the labels y as integers."""
    raise NotImplementedError


class LogisticRegression(Classifier):
    """Logistic regression with an intercept and no penalty."""

    def __init__(self, steps=20):
        self.steps = steps

    def fit(self, X, y):
        """Start from zero, take `steps` Newton steps, and return self.

        Set `coef_`, of shape (d,), and the number `intercept_`.
        """
        raise NotImplementedError

    def predict_proba(self, X):
        """Return p(y = 1 | x) for each row, from `coef_` and `intercept_`."""
        raise NotImplementedError


class GDA(Classifier):
    """Gaussian discriminant analysis for the labels 0 and 1."""

    def fit(self, X, y):
        """Set the maximum likelihood estimates, and return self.

        They are the number `phi_`, `means_` of shape (2, d), and `covariance_` of shape (d, d).
        """
        raise NotImplementedError

    def predict_proba(self, X):
        """Return p(y = 1 | x) for each row, from the three estimates."""
        raise NotImplementedError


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

"""


# Question convexity
# Prove that the Hessian of the logistic loss is positive semi-definite.
# Write the proof here, or hand in a file called convexity.pdf.
#
# Answer between the quotes, or hand in a file such as `convexity.pdf`.
convexity = r"""

"""
