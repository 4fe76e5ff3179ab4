"""Your capstone on a real table.

Some rows are locked away. Your capstone gets the others, and reports how well it expects to do.
Then the locked labels are opened. Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg,
Mangasarian and Street (UCI, CC BY 4.0), with synthetic columns of noise.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load, standardised

DATA = "tumours"  # or "wines", or your own CSV; the largest label stands against the others
COLUMNS = 5  # how many of the first columns to use
NOISE_COLUMNS = 3  # to add, in large units; keep the two numbers to 15 in all
TRAINING_ROWS = 200  # from 100 to 400, and two thirds of the table at most
LOCKED_ROWS = 300  # 1000 at most
SEED = 0  # another seed locks other rows away


def run(student, figure):
    table, classes, _ = load(DATA)
    rng, n = np.random.default_rng(SEED), min(TRAINING_ROWS, 2 * len(table) // 3)
    rows = rng.permutation(len(table))[: n + LOCKED_ROWS]
    table = table[rows, :COLUMNS]
    table = table[:, np.ptp(table[:n], axis=0) > 0]
    X = np.hstack([table, rng.normal(0, 1000, (len(rows), NOISE_COLUMNS))])
    y, scaled = (classes[rows] == np.unique(classes)[-1]).astype(int), standardised(X, X[:n])

    yours, estimate = as_parts(student.capstone(X[:n], y[:n], X[n:]), "predictions", "estimate")
    answers = {
        "The commonest class": np.full(len(y) - n, round(y[:n].mean())),
        "One neighbour, raw": student.knn_predict(X[:n], y[:n], X[n:], 1),
        "One neighbour, scaled": student.knn_predict(scaled[:n], y[:n], scaled[n:], 1),
        "Your capstone": yours,
    }
    axes, estimate = figure.subplots(), as_number(estimate)
    for name, labels in answers.items():
        accuracy = np.mean(as_array(labels, shape=y[n:].shape) == y[n:])
        axes.bar_label(axes.barh(name, 100 * accuracy, color="#d2e4f0"), fmt="%.1f", padding=-35)
        yield f"{name}: right on {accuracy:.1%} of the {len(y) - n} locked rows."
    luck = 2 * np.sqrt(accuracy * (1 - accuracy) * (1 / n + 1 / (len(y) - n)))
    yield (
        f"You expected {estimate:.1%}, which is {100 * abs(estimate - accuracy):.1f} points off. "
        f"With this many rows, luck alone explains up to about {100 * luck:.0f}."
    )
    axes.axvline(100 * estimate, color="k", ls="--", label="your estimate")
    axes.set(xlabel="% right on the locked rows", xlim=(0, 100))
    axes.invert_yaxis()
    figure.legend(loc="outside lower right")
