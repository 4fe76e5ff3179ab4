import numpy as np

from grader.checks import public

from .rules import is_svd


def floats(rows):
    return np.array(rows, dtype=float)


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.normal(size=(rows, columns)))[0]


def spaced(rng, count):
    """Descending values from 0.5 up, each at least 1.2 times the next."""
    return 0.4 * np.cumprod(rng.uniform(1.25, 1.7, count))[::-1]


def with_singular_values(rng, m, n, s):
    return orthonormal(rng, m, len(s)) * s @ orthonormal(rng, n, len(s)).T


def svd_cases(rng):
    yield public(floats([[3, 0], [4, 5]]))
    yield public(floats([[1, 1], [1, 1], [0, 0]]))
    yield public(floats([[1, 2, 0], [0, 1, -2]]))
    yield floats([[-3]])
    yield floats([[3, -4]])
    yield floats([[1], [-2], [2]])
    yield floats([[1, 0], [0, -2]])
    yield floats([[0, -2], [2, 0]])
    yield floats([[0, 1], [0, 0]])
    yield floats([[4, 0], [0, 0.02]])
    yield np.zeros((2, 3))
    yield np.zeros((3, 2))
    yield floats([[1, 2, 3], [2, 4, 6]]) / 3
    yield floats([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) / 3
    for m, n, rank in [(2, 2, 2), (3, 3, 3), (4, 2, 2), (3, 5, 3), (4, 3, 1), (3, 4, 2), (6, 5, 3)]:
        yield with_singular_values(rng, m, n, spaced(rng, rank))
    for m, n, pattern in [(3, 3, [2, 1, 1]), (3, 4, [1, 1, 1]), (5, 4, [1, 1])]:
        yield with_singular_values(rng, m, n, rng.uniform(1, 3) * floats(pattern))


def test_svd(student):
    student.svd.check(svd_cases, is_svd)
