"""From measurements to odds.

Logistic regression learns from half of a table, and gives each other row a probability. Data: by
default Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0),
in which the label 1 means malignant.
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or "wines", or the path of a CSV file. Its largest label is class 1
COLUMNS = ["radius", "texture", "smoothness"]  # if the table has none of these, all are used
RATE = 0.01
STEPS = 200
STANDARDISE = True  # False leaves the columns in their own units


def run(student, figure):
    X, labels, names = load(DATA)
    target = np.unique(labels)[-1]
    X, y = shuffled(X, (labels == target).astype(int))
    train, test = slice(len(y) // 2), slice(len(y) // 2, None)
    varied = [j for j in range(len(names)) if np.ptp(X[train, j]) > 0]
    chosen = [j for j in varied if names[j] in COLUMNS] or varied
    X, names = X[:, chosen], [names[j] for j in chosen]
    design = np.column_stack([standardised(X, X[train]) if STANDARDISE else X, np.ones(len(y))])

    w = student.gradient_ascent(design[train], y[train], RATE, STEPS)
    w, truth = as_array(w, "w", (len(names) + 1,)), y[test]
    predictions = as_array(student.logistic_predict(w, design[test]), shape=truth.shape)
    scores = design[test] @ w
    chances = as_array(student.sigmoid(scores), shape=truth.shape)
    usual = round(y[train].mean())
    yield f"{np.sum(predictions != truth)} of {len(truth)} test rows are classified wrongly."
    yield f"Always giving the commoner answer would get {np.sum(truth != usual)} wrong."
    top, unit = np.argmax(abs(w[:-1])), "standard deviation" if STANDARDISE else "unit"
    yield f"One {unit} more of {names[top]} adds {w[top]:.2f} to the log-odds of label {target}."
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1)):
        if (rows := (low <= chances) & (chances <= high)).any():
            yield (
                f"{rows.sum()} rows get a probability from {low} to {high}, on average "
                f"{chances[rows].mean():.0%}, and {truth[rows].mean():.0%} of them have that label."
            )

    weights, curve = figure.subplots(1, 2, width_ratios=[1, 2])
    shown = np.argsort(abs(w[:-1]))[-12:]
    weights.barh(np.array(names)[shown], w[shown])
    weights.set(title="The largest weights", xlabel=f"log-odds for one {unit}")
    order = np.argsort(scores)
    curve.plot(scores[order], chances[order], color="black", label="the model's probability")
    for side, name in enumerate(["the other rows", f"rows with label {target}"]):
        rows = truth == side
        curve.scatter(scores[rows], truth[rows], marker="os"[side], alpha=0.4, label=name)
    curve.axvline(0, color="0.5", ls=":")
    curve.set(title="The test rows", xlabel="score", ylabel="probability of class 1")
    curve.legend(loc="center right")
