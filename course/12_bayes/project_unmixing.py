"""Groups without labels.

EM fits a mixture of Gaussians to two columns of a table. It never sees the labels, which only judge
the groups afterwards. Data: by default Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..datasets import load, standardised

DATA = "wines"  # or "tumours", or the path of a CSV file
COLUMNS = ["alcohol", "flavanoids"]  # two of them. The table's first stand in for any that it lacks
COMPONENTS = 3
ROUNDS = [1, 5, 40]  # after how many rounds to look
SEED = 0  # picks the rows at which the means start
EXTRA_VARIANCE = 0.01  # at least 0.01. The columns are standardised, so their own variance is 1


def run(student, figure):
    X, y, names = load(DATA)
    varied = [j for j in range(len(names)) if np.ptp(X[:, j]) > 0]
    chosen = sorted(varied, key=lambda j: names[j] not in COLUMNS)[:2]
    X = standardised(X[:, chosen], X[:, chosen])
    _, spread = as_parts(student.gaussian_mle(X), "mean", "covariance")
    start = (
        np.full(COMPONENTS, 1 / COMPONENTS),
        np.random.default_rng(SEED).permutation(np.unique(X, axis=0))[:COMPONENTS],
        np.array(
            [as_array(spread, "covariance", (2, 2)) + EXTRA_VARIANCE * np.eye(2)] * COMPONENTS
        ),
    )
    angles = np.linspace(0, 2 * np.pi, 80)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    panels = figure.subplots(1, len(ROUNDS), sharey=True, squeeze=False)[0]
    for axes, rounds in zip(panels, ROUNDS, strict=True):
        fitted = student.gaussian_mixture(X, *start, EXTRA_VARIANCE, rounds)
        parts = as_parts(fitted, "weights", "means", "covariances", "responsibilities")
        weights, means, covariances, shares = map(as_array, parts)
        groups, agreeing = shares.argmax(axis=1), 0
        for k in range(COMPONENTS):
            agreeing += np.unique(y[groups == k], return_counts=True)[1].max(initial=0)
            axes.scatter(*X[groups == k].T, s=14, color=f"C{k}", marker="os^vDP*X<>"[k % 10])
            # The points that lie two standard deviations from the mean.
            ellipse = means[k] + 2 * circle @ np.linalg.cholesky(covariances[k]).T
            axes.plot(*ellipse.T, color=f"C{k}")
        axes.set(title=f"After round {rounds}", xlabel=f"{names[chosen[0]]}, standardised")
        yield (
            f"After round {rounds}: {agreeing} of {len(y)} rows have their group's commonest "
            f"label, and {np.sum(shares.max(axis=1) > 0.9)} belong to it by over 90%."
        )
    panels[0].set(ylabel=f"{names[chosen[1]]}, standardised")
    yield f"The weights end at {', '.join(f'{weight:.2f}' for weight in weights.ravel())}."
