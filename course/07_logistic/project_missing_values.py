"""Logistic regression with missing values.

A model learns from 200 tumours with five measurements, and judges 200 others. A quarter of all the
values are then blanked at random, and filled in four ways. Data: Breast Cancer Wisconsin
(Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0). The gaps are synthetic.
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised

COLUMNS = ["radius", "perimeter", "texture", "smoothness", "concave points"]
TRAIN, TEST = slice(200), slice(200, 400)


def share_wrong(student, X, y):
    design = np.column_stack([standardised(X, X[TRAIN]), np.ones(len(X))])
    w = as_array(student.gradient_ascent(design[TRAIN], y[TRAIN], 0.005, 100), "w", (6,))
    predictions = as_array(student.logistic_predict(w, design[TEST]), shape=y[TEST].shape)
    return np.mean(predictions != y[TEST])


def run(student, figure):
    X, y, names = load("tumours")
    X, y = shuffled(X[:, [names.index(name) for name in COLUMNS]], y)
    X, y = X[: TEST.stop], y[: TEST.stop]
    gaps = np.random.default_rng(1).random(X.shape) < 0.25
    gaps[gaps.all(axis=1)] = False
    blanked = np.where(gaps, np.nan, X)

    def filled(method, *settings):
        # Each part is filled from itself, so that nothing of the test set reaches the training.
        parts = [blanked[TRAIN], blanked[TEST]]
        return np.vstack([as_array(method(part, *settings), shape=part.shape) for part in parts])

    tables = {
        "zeros": filled(student.impute, "constant", 0.0),
        "the mean": filled(student.impute, "mean", 0.0),
        "neighbours": filled(student.impute_by_neighbors, 3),
        "a model": filled(student.impute_by_model),
    }
    errors = {name: share_wrong(student, table, y) for name, table in tables.items()}
    whole = share_wrong(student, X, y)
    yield f"With nothing missing, {whole:.1%} of the diagnoses are wrong."
    yield from (f"Filled by {name}: {error:.1%}." for name, error in errors.items())
    yield "One diagnosis is half a point, so the smaller differences may be luck."
    kept = len(as_array(student.impute(blanked[TRAIN], "drop", 0.0), shape=(None, len(COLUMNS))))
    yield f"Dropping the rows with gaps would leave {kept} of the {TRAIN.stop} to learn from."

    bars, guesses = figure.subplots(1, 2)
    heights = 100 * np.array([*errors.values(), whole])
    drawn = bars.bar([*errors, "no gaps"], heights, color=["C0", "C1", "C2", "C3", "0.6"])
    bars.bar_label(drawn, fmt="%.1f%%")
    bars.set(title="Wrong diagnoses", xlabel="gaps filled by", ylabel="% of the test set")
    rows = gaps[:, 0]
    for (name, table), marker in zip(tables.items(), "xs^o", strict=True):
        guesses.scatter(X[rows, 0], table[rows, 0], s=14, marker=marker, label=name)
    guesses.axline((10, 10), slope=1, color="black", ls=":", label="a perfect guess")
    guesses.set(title="The radii that were blanked", xlabel="true radius", ylabel="filled in")
    guesses.legend()
