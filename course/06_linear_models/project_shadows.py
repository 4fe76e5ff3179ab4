"""The best shadow.

Two classes are projected onto the line between their means, and onto Fisher's direction. Half of
the rows choose the directions, and the other half is shown. Data: by default, Breast Cancer
Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
POSITIVE = 1  # the label of class 1; all others are class 0
COLUMNS = None  # all of them, or some numbers counted from 0, such as [0, 1]
STANDARDISE = False  # whether to put all columns on one scale first


def run(student, figure):
    X, y = shuffled(*load(DATA)[:2])
    X, y = X[:, COLUMNS or slice(None)], (y == POSITIVE).astype(int)
    train, test = slice(len(y) // 2), slice(len(y) // 2, None)
    X = X[:, np.ptp(X[train], axis=0) > 0]
    X = standardised(X, X[train]) if STANDARDISE else X
    within, between = as_array(student.scatter_matrices(X[train], y[train]))
    if np.linalg.matrix_rank(within) < len(within):
        yield "These columns depend on each other, so Sw has no inverse. Choose fewer COLUMNS."
        return
    means = np.array([X[train][y[train] == label].mean(axis=0) for label in (0, 1)])
    directions = {
        "The line between the means": (means[1] - means[0]) / np.linalg.norm(means[1] - means[0]),
        "Fisher's direction": as_array(student.lda(X[train], y[train]), shape=X.shape[1:]),
    }
    for axes, (name, w) in zip(figure.subplots(1, 2), directions.items(), strict=True):
        shadows, border = X[test] @ w, np.mean(means @ w)
        wrong = np.sum((shadows > border) != y[test])
        yield (
            f"{name}: J = {w @ between @ w / (w @ within @ w):.3g}, and {wrong} of {len(shadows)} "
            "test rows fall on the wrong side."
        )
        bins = np.histogram_bin_edges(shadows, 30)
        for label, hatch in enumerate(("", "//")):
            own = shadows[y[test] == label]
            axes.hist(own, bins, alpha=0.6, hatch=hatch, label=f"class {label}")
        axes.axvline(border, color="black", ls=":", label="midway between the means")
        axes.set(title=f"{name}: {wrong} wrong", xlabel="projection", ylabel="test rows")
        axes.legend()
