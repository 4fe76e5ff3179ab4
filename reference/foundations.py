"""Foundations: numpy's shapes, indexing, axes and broadcasting, on tables of samples."""

import numpy as np


def how_many_samples(X: np.ndarray) -> int:
    """Return the number of samples in the table X, which has one sample in each row.

    X has shape (n, d), with n, d >= 1: it has n rows and d columns. Your answer goes below this
    text, in place of the line that is there. Start it with `return`, and save the file.

    >>> how_many_samples(np.array([[14.0, 6.0], [13.0, 5.0], [12.0, 3.0]]))
    3
    """
    return X.shape[0]


def peel_last_column(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (X, y): the table without its last column, and that last column.

    table is a float array of shape (n, d + 1), with n, d >= 1. X has shape (n, d). y is flat: its
    shape is (n,), not (n, 1). Both keep the table's values as they are, and its order of rows.

    >>> X, y = peel_last_column(np.array([[14.0, 6.0, 0.0], [12.0, 3.0, 1.0]]))
    >>> np.asarray(X).tolist(), np.asarray(y).tolist()
    ([[14.0, 6.0], [12.0, 3.0]], [0.0, 1.0])
    """
    return table[:, :-1], table[:, -1]


def mean_row_of_class(X: np.ndarray, y: np.ndarray, label: int) -> np.ndarray:
    """Return the centre of one class: the mean of those rows of X that have the given label.

    X is a float array of shape (n, d), with n, d >= 1. y is an integer array of shape (n,), and
    y[i] is the label of row i. At least one row has the label asked for. The result has shape
    (d,), with one mean for each column.

    >>> X = np.array([[14.0, 6.0], [12.0, 3.0], [13.0, 5.0]])
    >>> np.asarray(mean_row_of_class(X, np.array([0, 1, 0]), 0)).tolist()
    [13.5, 5.5]
    """
    members = X[y == label]
    # Axis 0 numbers the rows. Averaging it away leaves one number for each column.
    return members.mean(axis=0)


def rows_as_shares(amounts: np.ndarray) -> np.ndarray:
    """Divide each entry by the total of its own row, so that every row adds up to 1.

    amounts has shape (n, k), with n, k >= 1, and holds integers or floats. No entry is negative,
    and every row's total is positive. Return a new float array of the same shape, and leave
    amounts as it is.

    >>> np.asarray(rows_as_shares(np.array([[1, 1, 2], [0, 4, 1]]))).tolist()
    [[0.25, 0.25, 0.5], [0.0, 0.8, 0.2]]
    """
    # The totals have shape (n, 1), so that each is stretched along its own row.
    totals = amounts.sum(axis=1, keepdims=True)
    return amounts / totals


def standardize_columns(X: np.ndarray) -> np.ndarray:
    """Return X with each column shifted to mean 0 and scaled to standard deviation 1.

    X has shape (n, d), with n, d >= 1, and holds integers or floats. From each entry subtract its
    column's mean, and divide by that column's standard deviation: the root of the mean squared
    distance from the mean, dividing by n, as np.std does.

    A column whose entries are all equal becomes zeros. In the checks such a column holds a whole
    number, so you may test its deviation with `== 0`. Return a new float array, and leave X alone.

    >>> X = np.array([[1.0, 500.0, 7.0], [5.0, 100.0, 7.0]])
    >>> np.asarray(standardize_columns(X)).tolist()
    [[-1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]
    """
    centred = X - X.mean(axis=0)
    deviations = X.std(axis=0)
    # A constant column is all zeros once it is centred, and dividing by 1 keeps it so.
    return centred / np.where(deviations == 0, 1.0, deviations)


def one_hot_rows(y: np.ndarray, k: int) -> np.ndarray:
    """Return an (n, k) array whose row i has a 1 in column y[i], and 0 in every other column.

    y is an integer array of shape (n,), with n >= 1 and labels from 0 to k - 1. There are k
    columns even if some label does not occur in y. The entries may be integers or floats.

    >>> np.asarray(one_hot_rows(np.array([2, 0, 2]), 4), dtype=int).tolist()
    [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0]]
    """
    # A column of shape (n, 1) against a row of shape (k,) compares every label with every class.
    matches = y[:, None] == np.arange(k)
    return matches.astype(float)


def softmax_rows(scores: np.ndarray) -> np.ndarray:
    """Turn each row of scores into probabilities: exp(score) over the row's total of exp(score).

    scores is a float array of shape (n, k), with n, k >= 1 and entries from -10,000 to 10,000.
    Return a new array of the same shape, and leave scores as it is. Every entry of the result
    must be finite, although np.exp(1000) overflows to inf and np.exp(-1000) is rounded to 0.

    >>> np.round(softmax_rows(np.array([[0.0, 1.0, 2.0], [1000.0, 1000.0, 0.0]])), 3).tolist()
    [[0.09, 0.245, 0.665], [0.5, 0.5, 0.0]]
    """
    # Shifting a row changes none of its shares. With its largest score at 0, no exp exceeds 1,
    # and one of them is exactly 1, so the total is neither inf nor 0.
    shifted = scores - scores.max(axis=1, keepdims=True)
    return rows_as_shares(np.exp(shifted))
