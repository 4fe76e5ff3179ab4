"""The two-class learner of the cases, and what makes a random resampling right."""

import numpy as np

from grader.checks import as_indices, as_vector, expect, free_form, in_sandbox, require, usable


@in_sandbox
def ridge_fit(rows, signs):
    """Return the weights, and last the bias, of a line fitted to the signs."""
    if set(np.ravel(signs).tolist()) != {-1, 1}:
        raise ValueError("the signs must be +1 and -1, with both present")
    design = np.column_stack([rows, np.ones(len(rows))])
    return np.linalg.solve(design.T @ design + 0.1 * np.eye(design.shape[1]), design.T @ signs)


@in_sandbox
def ridge_learner(rows, signs, X):
    model = ridge_fit(rows, signs)
    return X @ model[:-1] + model[-1]


@usable(as_indices, 1)
def is_decoding(got, want, outputs, code, metric):
    expect(got, want)


@usable(as_vector)
def is_prediction(got, want, p, n_positive, n_negative):
    expect(got, want)


def row_numbers(got, n):
    rows = as_indices(got)
    require(
        np.all((rows >= 0) & (rows < n)), f"The result should hold row numbers, from 0 to {n - 1}."
    )
    return rows


def require_balanced(rows, want, y):
    labels = np.unique(y)
    counts = np.sum(y[rows] == labels[:, None], axis=1)
    size = len(want) // len(labels)
    before = np.sum(y == labels[:, None], axis=1)
    wrong = counts != size
    one_class_only = np.sum(counts != before) == 1 and np.all(counts[wrong] == before[wrong])
    require(
        not wrong.any(),
        f"The classes {labels.tolist()} have {counts.tolist()} rows, and each should have {size}."
        + " Only one class was resampled. Treat every class in the same way." * int(one_class_only),
        mistake="one_class_only" if one_class_only else None,
    )


@free_form
def is_undersampled(got, want, y, seed):
    rows = row_numbers(got, len(y))
    require_balanced(rows, want, y)
    require(
        len(np.unique(rows)) == len(rows),
        f"Row {np.bincount(rows).argmax()} is kept more than once. Draw without replacement.",
        mistake="with_replacement",
    )


@free_form
def is_oversampled(got, want, y, seed):
    rows = row_numbers(got, len(y))
    uses = np.bincount(rows, minlength=len(y))
    require(
        len(rows) != len(want) - len(y),
        "There are only as many rows as were to be added. Return the original rows as well.",
        mistake="repeats_only",
    )
    require_balanced(rows, want, y)
    require(
        uses.min() > 0,
        f"Row {uses.argmin()} is missing. Keep every row, and draw only those that a class lacks.",
        mistake="originals_lost",
    )


def is_smote(got, want, X, n_new, k, seed):
    # steps[i, j] leads from row i to row j. Each sample lies at some share along it, or beside it.
    steps = X[None, :] - X[:, None]
    lengths = np.sum(steps**2, axis=2)
    offsets = got[:, None, None] - X[:, None]
    along = np.sum(offsets * steps, axis=3) / np.where(lengths > 0, lengths, 1)
    on_line = np.abs(offsets - along[..., None] * steps).max(axis=3) < 1e-6
    on_segment = on_line & (along > -1e-6) & (along < 1 + 1e-6)
    allowed = (lengths > 0) & (np.sum(lengths[:, None] < lengths[..., None], axis=2) <= k)
    require(
        np.abs(offsets).max(axis=3).min() > 1e-12,
        "A new sample is a copy of a row of X. A row is not its own neighbour, and u is a "
        "fraction, which an array of integers cannot hold.",
        mistake="copies_a_row",
    )
    require(
        on_line.any(axis=(1, 2)).all(),
        "A new sample lies on no line through two rows of X. It should be x + u (z - x), with the "
        "same u for all its features.",
        mistake="off_the_line",
    )
    require(
        on_segment.any(axis=(1, 2)).all(),
        "A new sample lies on the line through two rows, but not between them. Step from x towards "
        "z, and by less than the whole way.",
        mistake="outside_the_segment",
    )
    require(
        (on_segment & allowed).any(axis=(1, 2)).all(),
        f"A new sample lies between two rows of which neither is among the other's {k} nearest.",
        mistake="not_a_neighbour",
    )
    # With this many samples, chance leaves no half of any segment empty.
    if n_new >= 40 * len(X) * k:
        require(
            on_segment.any(axis=0)[allowed].all(),
            f"Among {n_new} new samples, some row is never joined to one of its {k} nearest. Every "
            "row, and each of its neighbours, should get a turn.",
            mistake="neighbours_unused",
        )
        halves = [(on_segment & half).any(axis=0) for half in (along < 0.5, along > 0.5)]
        require(
            np.all(halves, axis=0)[allowed].all() and len(np.unique(got, axis=0)) > n_new / 2,
            "The new samples do not spread along the segments. Each needs its own u from [0, 1).",
            mistake="step_not_uniform",
        )
