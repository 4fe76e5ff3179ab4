"""Many features on a flat page.

Power iteration finds the two directions along which the samples are most spread out, without seeing
a label. Data: by default the UCI Wine set of S. Aeberhard and M. Forina (CC BY 4.0).
"""

import itertools

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load, standardised

DATA = "wines"  # or "tumours", "digits", or the path of a CSV with a header row and the label last
STANDARDIZE = True  # False leaves each feature in its own units
FEATURES_SHOWN = 13  # how many of the first direction's largest entries are drawn


def run(student, figure):
    X, y, names = load(DATA)
    varies = np.ptp(X, axis=0) > 0
    X, names = X[:, varies], np.array(names)[varies]
    if len(names) < 2:
        yield "A flat page needs at least two features that vary."
        return
    X = standardised(X, like=X) if STANDARDIZE else X - X.mean(axis=0)
    C = np.cov(X.T)
    total = np.trace(C)
    yield f"The covariance matrix of {len(C)} features is found {student.definiteness(C)}."

    rng, rest, directions = np.random.default_rng(0), C, []
    for place in "first", "second":
        unit = max(np.trace(rest), 1e-12 * total) / 10  # keeps the eigenvalue in the stated range
        found = student.power_iteration(rest / unit, rng.normal(size=len(C)))
        value, direction = as_parts(found, "eigenvalue", "v")
        variance, direction = as_number(value) * unit, as_array(direction, "v", (len(C),))
        direction = direction * np.sign(direction[np.abs(direction).argmax()])
        miss = as_number(student.vector_norm((rest @ direction - variance * direction) / unit, 2))
        doubt = "" if miss < 0.001 else " It has not quite settled, as two eigenvalues are close."
        yield f"The {place} direction holds {variance / total:.1%} of the variance.{doubt}"
        directions.append(direction)
        # This sets the eigenvalue just found to 0, so that the next one becomes the largest.
        rest = rest - variance * np.outer(direction, direction)
    spectral = as_number(student.matrix_norm(C, "spectral"))
    yield f"As a check on the first: the spectral norm is {spectral / total:.1%} of the trace."

    page, weights = figure.subplots(1, 2, width_ratios=[3, 2])
    points, labels = X @ np.transpose(directions), np.unique(y)
    if len(labels) > 10:
        page.scatter(*points.T, s=18, c=np.searchsorted(labels, y))
    else:
        for label, marker in zip(labels, itertools.cycle("os^vDP*X<>")):
            page.scatter(*points[y == label].T, s=18, marker=marker, label=str(label))
        page.legend(title="label", loc="upper left", bbox_to_anchor=(1, 1))
    page.set(xlabel="along the first direction", ylabel="along the second direction")
    largest = np.argsort(np.abs(directions[0]))[-FEATURES_SHOWN:]
    weights.barh(names[largest], directions[0][largest])
    weights.set(title="What the first direction is made of", xlabel="entry of the eigenvector")
    yield f"The feature that weighs most in the first direction is {names[largest[-1]]}."
