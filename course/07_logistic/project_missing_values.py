"""Logistic regression with missing values.

A model learns from some rows of a table, and judges as many others. Some of the values are then
blanked at random, and filled in four ways. Data: by default Breast Cancer Wisconsin (Diagnostic),
by Wolberg, Mangasarian and Street (UCI, CC BY 4.0). The gaps are synthetic.
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or "wines", or the path of a CSV file. Its largest label is class 1
# If the table has none of these, its first five are used. The picture follows the first.
COLUMNS = ["radius", "perimeter", "texture", "smoothness", "concave points"]
ROWS = 200  # to learn from, and as many again to test on. At most half of the table is taken
BLANKED = 0.25  # the share of the values that go missing
CENTRE_FIRST = False  # True subtracts each column's mean before the gaps are filled
NEIGHBOURS = 3
RATE, STEPS = 0.005, 100


def share_wrong(student, X, y, train, test):
    design = np.column_stack([standardised(X, X[train]), np.ones(len(X))])
    w = student.gradient_ascent(design[train], y[train], RATE, STEPS)
    w = as_array(w, "w", design.shape[1:])
    predictions = as_array(student.logistic_predict(w, design[test]), shape=y[test].shape)
    return np.mean(predictions != y[test])


def run(student, figure):
    X, labels, names = load(DATA)
    size = min(ROWS, len(X) // 2)
    train, test = slice(size), slice(size, 2 * size)
    X, y = shuffled(X, (labels == np.unique(labels)[-1]).astype(int))
    varied = [name for j, name in enumerate(names) if np.ptp(X[train, j]) > 0]
    chosen = [name for name in COLUMNS if name in varied] or varied[:5]
    X, y = X[: test.stop, [names.index(name) for name in chosen]], y[: test.stop]
    gaps = np.random.default_rng(1).random(X.shape) < BLANKED
    gaps[gaps.all(axis=1)] = False
    fewest = min(np.sum(~gaps[rows].any(axis=1)) for rows in (train, test))
    if fewest < max(NEIGHBOURS, len(chosen)):
        yield f"Too few rows are complete to fill the others from: {fewest}. Lower BLANKED."
        return
    if CENTRE_FIRST:
        X = X - X[train].mean(axis=0, where=~gaps[train])
    blanked = np.where(gaps, np.nan, X)

    def filled(method, *settings):
        # Each part is filled from itself, so that nothing of the test set reaches the training.
        parts = [blanked[train], blanked[test]]
        return np.vstack([as_array(method(part, *settings), shape=part.shape) for part in parts])

    tables = {
        "zeros": filled(student.impute, "constant", 0.0),
        "the mean": filled(student.impute, "mean", 0.0),
        "neighbours": filled(student.impute_by_neighbors, NEIGHBOURS),
        "a model": filled(student.impute_by_model),
    }
    errors = {name: share_wrong(student, table, y, train, test) for name, table in tables.items()}
    whole = share_wrong(student, X, y, train, test)
    yield f"With nothing missing, {whole:.1%} of the test rows are classified wrongly."
    yield from (f"Filled by {name}: {error:.1%}." for name, error in errors.items())
    yield f"One test row is {1 / size:.1%}, so small differences may be luck."
    kept = len(as_array(student.impute(blanked[train], "drop", 0.0), shape=(None, len(chosen))))
    yield f"Dropping the rows with gaps would leave {kept} of the {size} to learn from."

    bars, guesses = figure.subplots(1, 2)
    heights = 100 * np.array([*errors.values(), whole])
    drawn = bars.bar([*errors, "no gaps"], heights, color=["C0", "C1", "C2", "C3", "0.6"])
    bars.bar_label(drawn, fmt="%.1f%%")
    bars.set(title="Wrong answers", xlabel="gaps filled by", ylabel="% of the test set")
    rows = gaps[:, 0]
    for (name, table), marker in zip(tables.items(), "xs^o", strict=True):
        guesses.scatter(X[rows, 0], table[rows, 0], s=14, marker=marker, label=name)
    middle = X[:, 0].mean()
    guesses.axline((middle, middle), slope=1, color="black", ls=":", label="a perfect guess")
    guesses.set(title=f"The gaps in {chosen[0]}", xlabel="true value", ylabel="filled in")
    guesses.legend()
