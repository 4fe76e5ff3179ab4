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
    expect(got, want, "w")
