"""The capstone's tables. Grading and the leaderboard each draw their own."""

import numpy as np


def pinwheel(rng, wrong, n, m):
    """Return X, y, X_new and its labels. Two of the five columns hold four twisted sectors."""
    Z = rng.normal(size=(n + m, 5))
    angle, radius = np.arctan2(Z[:, 1], Z[:, 0]), np.hypot(Z[:, 0], Z[:, 1])
    y = np.sin(2 * angle + 1.8 * radius + rng.uniform(0, 2 * np.pi)) > 0
    y = (y ^ (rng.permutation(n + m) < wrong * (n + m))).astype(int)
    units = rng.permutation([0.001, 0.03, 1, 30, 1000])
    X = (Z[:, rng.permutation(5)] + rng.uniform(-5, 5, 5)) * units
    return X[:n], y[:n], X[n:], y[n:]


def three_tables(rng):
    for wrong in rng.permutation([0.02, 0.06, 0.11]):
        yield pinwheel(rng, wrong, 300, 1000)
