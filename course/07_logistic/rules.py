import numpy as np

from grader.checks import expect, require


def visits_every_row(got, want, X, y, rate, epochs, seed):
    if np.array_equal(X, np.eye(len(X))):
        # Each row moves one weight of its own, so an unmoved weight is a skipped row.
        require(
            np.all(got) or not np.any(got),
            "Some rows were never visited, but a pass takes each exactly once. Draw without"
            " replacement, and do not take a position in a shrinking pool for a row number.",
            mistake="rows_skipped",
        )
        require(
            epochs > 1
            or not np.array_equal(np.sign(got), np.sign(want))
            or np.ptp(abs(got)) < 1e-6,
            "The rows of one pass get steps of different sizes. t counts passes, not updates.",
            mistake="decays_each_update",
        )
    expect(got, want, "w")
