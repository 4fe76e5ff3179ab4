import numpy as np

from grader.checks import as_vector, expect, require, usable


@usable(as_vector, 0)
def separates(got, want, X, y):
    w, b = got
    require(
        np.any(w) or b != 0,
        "w and b are still 0. A sample that lies exactly on the boundary counts as misclassified.",
        mistake="boundary_counts_as_right",
    )
    sides = np.sign(X @ w + b)
    require(np.any(sides != -y), "Every sample is on the wrong side of your boundary.")
    wrong = np.flatnonzero(sides != y).tolist()
    require(not wrong, f"The samples in rows {wrong} are on the boundary or on its wrong side.")


def is_fishers_direction(got, want, X, y):
    require(
        not np.allclose(got, -want, atol=1e-5),
        "The line is right, but w points towards class 0. An eigenvector can have either sign.",
        mistake="towards_class_zero",
    )
    expect(got, want, "w", tolerance=1e-5)
