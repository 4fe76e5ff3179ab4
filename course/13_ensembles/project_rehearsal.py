"""Split, scale, tune and report.

A rehearsal for the capstone, in which you make the choices by hand. Judge them by the
cross-validation alone, and open the test when you have finished. Data: Breast Cancer Wisconsin
(Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0), with synthetic columns of noise.
"""

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or "wines", or the path of your own CSV
ROWS = 300  # at most this many are used
NOISE_COLUMNS = 10  # to add, in large units
SCALE = False  # True standardises the columns
DROPPED = []  # the names of columns to leave out; "noise" drops all the added ones
KS = [1, 3, 7, 15, 31]  # the numbers of neighbours to try
FOLDS = 5
TEST_SHARE = 0.3
OPEN_THE_TEST = False  # do this once, at the end
SEED = 0


def run(student, figure):
    table, y, names = load(DATA)
    table, y = (part[:ROWS] for part in shuffled(table, y))
    noise = np.random.default_rng(SEED).normal(0, 1000, (len(y), NOISE_COLUMNS))
    X, names = np.hstack([table, noise]), names + ["noise"] * NOISE_COLUMNS
    kept = [j for j, name in enumerate(names) if name not in DROPPED]
    yield f"The model sees {len(kept)} columns: {', '.join(dict.fromkeys(names[j] for j in kept))}."

    def accuracy(learnt, judged, k):
        """Fit on some rows, and score on others. The scaling too comes from the first alone."""
        varied = [j for j in kept if np.ptp(X[learnt, j]) > 0]
        old, new = X[learnt][:, varied], X[judged][:, varied]
        if SCALE:
            old, new = standardised(old, old), standardised(new, old)
        answers = student.knn_predict(old, y[learnt], new, min(k, len(old)))
        return np.mean(as_array(answers, shape=(len(new),), dtype=object) == y[judged])

    split = as_parts(student.holdout_split(y, TEST_SHARE, SEED), "train", "test")
    train, test = (as_array(rows, dtype=int) for rows in split)
    dealt = as_list(student.kfold_split(y[train], FOLDS, SEED))
    folds = [train[as_array(fold, dtype=int)] for fold in dealt]
    scores = np.array([[accuracy(np.setdiff1d(train, f), f, k) for f in folds] for k in KS])
    means, axes = scores.mean(axis=1), figure.subplots()
    best, places = KS[means.argmax()], [str(k) for k in KS]
    axes.plot(places, [100 * accuracy(train, train, k) for k in KS], "s--C2", label="training")
    axes.plot(places, 100 * means, "o-C0", label="cross-validation, and its single folds")
    axes.plot(places, 100 * scores, ".C0", alpha=0.4)
    yield f"Cross-validation picks k = {best}, with {means.max():.1%} right."
    if OPEN_THE_TEST:
        final = accuracy(train, test, best)
        axes.plot(str(best), 100 * final, "*C3", ms=15, label="test")
        spread = np.sqrt(final * (1 - final) / len(test))
        yield f"Report {final:.1%}, give or take {spread:.1%}, from the {len(test)} test rows."
    else:
        yield f"The {len(test)} test rows are still unseen. Improve SCALE, DROPPED and KS first."
    axes.set(xlabel="neighbours, k", ylabel="% right")
    axes.legend()
