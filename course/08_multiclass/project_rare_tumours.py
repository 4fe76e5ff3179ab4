"""Three remedies for a rare class.

Most positives are taken out of the training half. A learner then estimates probabilities by the
share of positives among a query's neighbours, plainly and with each remedy. Data: by default,
Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
POSITIVE = 1  # the label of the rare class; all others are negative
POSITIVES_KEPT = 10  # how many positives stay in the training half, 1 or more
NEIGHBOURS = 11  # how many the learner asks
SEED = 0  # another seed resamples other rows


def run(student, figure):
    X, y = shuffled(*load(DATA)[:2])
    y, half = (y == POSITIVE).astype(int), len(y) // 2
    train = np.flatnonzero((y[:half] == 0) | (np.cumsum(y[:half]) <= POSITIVES_KEPT))
    X = X[:, np.ptp(X[train], axis=0) > 0]
    X, labels, truth = standardised(X, X[train]), y[train], y[half:]
    gaps = np.array([np.linalg.norm(X[train] - query, axis=1) for query in X[half:]])

    def chances(rows):
        rows = as_array(rows, dtype=int)
        return labels[rows][gaps[:, rows].argsort()[:, :NEIGHBOURS]].mean(axis=1)

    plain, positives = chances(np.arange(len(train))), int(labels.sum())
    moved = student.threshold_moving(plain, positives, len(train) - positives)
    remedies = {
        "No remedy": plain > 0.5,
        "Undersampling": chances(student.undersample(labels, SEED)) > 0.5,
        "Oversampling": chances(student.oversample(labels, SEED)) > 0.5,
        "Threshold moving": as_array(moved, shape=truth.shape) == 1,
    }
    yield f"The training set has {positives} positives and {len(train) - positives} negatives."
    found, alarms = figure.subplots(1, 2, sharey=True)
    for name, flagged in remedies.items():
        hits, false = np.sum(flagged[truth == 1]), np.sum(flagged[truth == 0])
        yield f"{name}: {hits} of {truth.sum()} positives found. False alarms: {false}."
        found.bar_label(found.barh(name, hits, color="C0"), padding=3)
        alarms.bar_label(alarms.barh(name, false, color="C1"), padding=3)
    found.set(title=f"Positives found, of {truth.sum()}", xlim=(0, 1.1 * truth.sum()))
    alarms.set(title=f"False alarms, among {np.sum(truth == 0)} negatives")
    found.invert_yaxis()
