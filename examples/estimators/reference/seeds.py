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
