import numpy as np

from grader.checks import public

SHAPES = [(n, d) for n in (2, 3, 4, 7) for d in (1, 2, 3, 4)]
"""Square ones are among them, on which a wrong axis raises no error."""


def floats(rows):
    return np.array(rows, dtype=float)


def measurements(rng, n, d):
    return rng.uniform(-9, 9, (n, d)).round(1)


def how_many_samples_cases(rng):
    yield public(floats([[14, 6], [13, 5], [12, 3]]))
    yield public(floats([[14, 6, 1, 2]]))
    yield floats([[0]])
    yield floats([[1, 2], [1, 2], [0, 0]])
    for n, d in SHAPES:
        yield measurements(rng, n + int(rng.integers(3)), d)


def test_how_many_samples(student):
    student.how_many_samples.check(how_many_samples_cases)


def peel_last_column_cases(rng):
    yield public(floats([[14, 6, 0], [12, 3, 1]]))
    yield public(floats([[1, 2], [3, 4], [5, 6.5]]))
    yield floats([[3, 7]])
    yield floats([[1, 2, 3, -0.5]])
    for n, d in SHAPES:
        yield measurements(rng, n, d + 1)


def test_peel_last_column(student):
    student.peel_last_column.check(peel_last_column_cases)


def mean_row_of_class_cases(rng):
    yield public(floats([[14, 6], [12, 3], [13, 5]]), np.array([0, 1, 0]), 0)
    yield public(floats([[14, 6], [12, 3], [13, 5]]), np.array([0, 1, 0]), 1)
    yield floats([[2]]), np.array([0]), 0
    yield floats([[1, 0], [2, 0], [9, 3]]), np.array([7, 7, 7]), 7
    yield floats([[1, 2], [3, 5], [4, 4], [8, 0]]), np.array([-1, 1, -1, 2]), -1
    for n, d in SHAPES:
        y = rng.integers(0, 3, n + 2)
        yield measurements(rng, n + 2, d), y, int(rng.choice(y))


def test_mean_row_of_class(student):
    student.mean_row_of_class.check(mean_row_of_class_cases)


def rows_as_shares_cases(rng):
    yield public(np.array([[1, 3], [6, 2]]))
    yield public(np.array([[1, 1, 2], [0, 4, 1]]))
    yield floats([[5]])
    yield floats([[0.1, 0, 0.3]])
    yield np.array([[1, 0, 0], [2, 2, 0], [1, 3, 4]])
    for n, k in SHAPES:
        yield rng.uniform(0.5, 9, (n, k)).round(1)


def test_rows_as_shares(student):
    student.rows_as_shares.check(rows_as_shares_cases)


def standardize_columns_cases(rng):
    yield public(floats([[1, 500], [5, 100]]))
    yield public(floats([[1, 500, 7], [5, 100, 7]]))
    yield floats([[3, -2]])
    yield floats([[0, 0.1], [0, 0.4], [0, 0.2]])
    yield np.array([[1, 10], [2, 40], [6, 20]])
    yield floats([[2, 1, -4], [2, 3, -4], [2, 8, -4]])
    for n, d in SHAPES:
        X = measurements(rng, n, d)
        # No column is nearly constant, so a small guard in the denominator does no harm.
        X[rng.integers(n)] += 20
        yield X * rng.choice([1, 10], d)


def test_standardize_columns(student):
    student.standardize_columns.check(standardize_columns_cases)


def one_hot_rows_cases(rng):
    yield public(np.array([1, 0, 1]), 2)
    yield public(np.array([2, 0, 2]), 4)
    yield np.array([0]), 1
    yield np.array([1]), 3
    yield np.array([1, 2, 0]), 3
    yield np.array([3, 3]), 4
    for n, k in SHAPES:
        yield rng.integers(0, k + 1, n), k + 1


def test_one_hot_rows(student):
    student.one_hot_rows.check(one_hot_rows_cases)


def softmax_rows_cases(rng):
    yield public(floats([[0, 1], [3, 3]]))
    yield public(floats([[0, 1, 2], [1000, 1000, 0]]))
    yield floats([[-4]])
    yield floats([[0, 0, 0, 0]])
    yield floats([[-1000, -1001]])
    yield floats([[10_000, 9_999, -10_000], [-10_000, -9_998, -9_999]])
    for n, k in SHAPES:
        yield (measurements(rng, n, k) / 3).round(1)


def test_softmax_rows(student):
    student.softmax_rows.check(softmax_rows_cases)
