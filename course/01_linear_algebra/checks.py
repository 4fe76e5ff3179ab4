import numpy as np

from grader.checks import public

from . import rules


def floats(rows):
    return np.array(rows, dtype=float)


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.normal(size=(rows, columns)))[0]


def unitary(rng, n):
    return np.linalg.qr(rng.normal(size=(n, n)) + 1j * rng.normal(size=(n, n)))[0]


def spaced(rng, count):
    """Descending values from 0.5 up, each at least 1.25 times the next."""
    return 0.4 * np.cumprod(rng.uniform(1.25, 1.7, count))[::-1]


def with_singular_values(rng, m, n, s):
    return orthonormal(rng, m, len(s)) * s @ orthonormal(rng, n, len(s)).T


def with_eigenpairs(values, Q):
    A = Q * values @ Q.conj().T
    return (A + A.conj().T) / 2


def with_eigenvalues(rng, values):
    return with_eigenpairs(values, orthonormal(rng, len(values), len(values)))


def vector_norm_cases(rng):
    yield public(floats([3, -4]), 2)
    yield public(floats([1, -4, 3, 0]), 1)
    yield public(floats([1, -4, 3, 0]), 0)
    for p in (0, 1, 1.5, 2, 3, np.inf, -np.inf):
        yield floats([-2]), p
        yield floats([0, 0]), p
        yield floats([0.5, -7, 0, 2]), p
    yield floats([1e-12, 0, -0.25]), 0
    yield floats([-100, 99, 3]), 100
    for n, p in enumerate([0, 1, 2, 2.5, 4, 7, rng.uniform(1, 9), np.inf, -np.inf], start=2):
        yield rng.uniform(-10, 10, n).round(2), p


def test_vector_norm(student):
    student.vector_norm.check(vector_norm_cases)


def matrix_norm_cases(rng):
    kinds = "column", "row", "spectral", "frobenius"
    yield public(floats([[3, 0], [-4, 5]]), "column")
    yield public(floats([[3, 0], [-4, 5]]), "spectral")
    yield public(floats([[1, -2, 2], [0, 4, 0]]), "frobenius")
    for A in ([[-3]], [[0, 0], [0, 0]], [[1, -2, 2]], [[3], [-4]], [[1, -7], [-2, 3]]):
        for kind in kinds:
            yield floats(A), kind
    for shape in (3, 3), (2, 4), (5, 3):
        for kind in kinds:
            yield rng.uniform(-5, 5, shape).round(1), kind


def test_matrix_norm(student):
    student.matrix_norm.check(matrix_norm_cases)


def matrix_properties_cases(rng):
    yield public(floats([[0, -1], [1, 0]]))
    yield public(floats([[1, 1], [0, 0]]))
    yield public(np.array([[0, -1j], [1j, 0]]))
    yield floats([[0]])
    yield floats([[-1]])
    yield np.array([[1j]])
    yield np.eye(2)
    yield floats([[1, 1], [1, 1]])
    yield floats([[1, 1], [-1, 1]])  # orthogonal columns, but not of length 1
    yield floats([[1, 1], [0, 1]])  # determinant 1, yet not orthogonal
    yield floats([[1, 2], [2.01, 1]])
    yield floats([[1, 1], [1, 1.01]])
    yield floats([[0, 1], [0, 0]])
    yield np.array([[1, 1j], [1j, 2]])  # symmetric, but neither Hermitian nor normal
    yield np.array([[2, 1 + 1j], [1 - 1j, 3]])
    yield np.array([[0, 1j], [1, 0]])
    yield np.array([[1.25, 0.75j], [-0.75j, 1.25]])  # orthogonal, but not unitary
    yield np.array([[0.5, 0.5j], [-0.5j, 0.5]])
    yield floats([[0.6, -0.8], [0.8, 0.6]]) + 1e-14
    yield floats([[1, 1e-14], [0, 1]])
    yield floats([[1, 1], [1, 1 + 2**-52]])
    # A change of basis by Q keeps every property, and hides it from the eye.
    shear, cycle = floats([[1, 2, 0], [0, 1, 0], [0, 0, 2]]), np.roll(np.eye(3), 1, axis=0)
    bases = [
        np.diag([1, 1, -1]),
        np.diag([1j, -1, 1]),
        np.diag([1j, 2, 3]),
        shear,
        cycle,
        2 * cycle,
    ]
    for index in rng.permutation(len(bases)):
        Q = orthonormal(rng, 3, 3)
        yield Q @ bases[index] @ Q.T
    # Whole numbers keep these exactly singular, as matrix_rank's tight default needs.
    for n in 2, 3, 4:
        u, v = floats(rng.integers(-2, 3, (2, n)))
        yield np.outer(u, v)


def test_matrix_properties(student):
    student.matrix_properties.check(matrix_properties_cases)


def definiteness_cases(rng):
    yield public(floats([[2, -1], [-1, 2]]))
    yield public(floats([[1, 2], [2, 1]]))
    yield public(floats([[1, -1], [-1, 1]]))
    for diagonal in [0], [3], [-2], [0, 0], [0, -1], [-1, -2], [0.01, 5], [-0.01, 5], [0.01, -5]:
        yield np.diag(floats(diagonal))
    yield floats([[0, 1], [1, 0]])
    for noise in 1e-13, -1e-13:
        yield floats([[1, 1], [1, 1 + noise]])
        yield -floats([[1, 1], [1, 1 + noise]])
    yield np.diag([1.0, 0, -1])  # no leading minor is negative
    patterns = [[1, 1, 1], [-1, -1, -1], [1, -1, -1], [1, 1, 0], [-1, 0, 0], [1, 0, -1]]
    for size in 3, 4:
        for signs in rng.permutation(patterns):
            # A planted error outweighs the solver's own, so every solver sees a zero's sign alike.
            errors = rng.choice([-1e-13, 1e-13], size)
            yield with_eigenvalues(rng, np.resize(signs, size) * rng.uniform(0.5, 3, size) + errors)


def test_definiteness(student):
    student.definiteness.check(definiteness_cases)


def gram_factor_cases(rng):
    yield public(floats([[4, 2], [2, 2]]))
    yield public(floats([[1, 2], [2, 4]]))
    yield public(np.array([[2, 1j], [-1j, 2]]))
    yield floats([[9]])
    yield np.zeros((2, 2))
    yield floats([[0, 0], [0, 3]])
    yield floats([[1, 1], [1, 1 - 1e-14]])
    yield floats([[4, 0], [0, 0.001]])
    yield floats([[2, 1, 1], [1, 2, 1], [1, 1, 2]])
    for n, rank in (2, 2), (2, 1), (3, 3), (3, 2), (4, 1), (4, 4):
        yield with_eigenpairs(spaced(rng, rank), orthonormal(rng, n, rank))
        yield with_eigenpairs(spaced(rng, rank), unitary(rng, n)[:, :rank])


def test_gram_factor(student):
    student.gram_factor.check(gram_factor_cases, rules.is_gram_factor)


def power_iteration_cases(rng):
    yield public(floats([[2, 1], [1, 2]]), floats([1, 0]))
    yield public(floats([[-2, 1], [1, -2]]), floats([1, 0]))
    yield floats([[-3]]), floats([2])
    yield floats([[4, 0], [0, 1]]), floats([5, 0])
    yield floats([[1, 2], [2, 4]]), floats([0, 1])
    yield floats([[80, 0], [0, 100]]), floats([1, 1])
    yield floats([[0.1, 0], [0, -0.08]]), floats([1, 1])
    yield floats([[1, -2], [-2, 1]]), floats([0, 3])  # a start of all ones would fail
    for n in (2, 3, 4) * 4:
        values = rng.choice([-1, 1]) * rng.uniform(1, 9) * np.r_[1, rng.uniform(-0.7, 0.7, n - 1)]
        Q = orthonormal(rng, n, n)
        yield with_eigenpairs(values, Q), Q @ rng.uniform(1, 2, n)


def test_power_iteration(student):
    student.power_iteration.check(power_iteration_cases, rules.is_dominant_pair)


def symmetric_eigen_cases(rng):
    yield public(floats([[1, 2], [2, 1]]))
    yield public(floats([[2, 1, 0], [1, 3, -1], [0, -1, -6]]))
    yield floats([[-4]])
    yield np.zeros((2, 2))
    yield floats([[-5, 0], [0, 1]])
    yield floats([[0, -3], [-3, 0]])
    yield floats([[5, 2], [2, 2]])
    yield floats([[1, 0.001], [0.001, 1]])
    yield floats([[100, -90], [-90, 20]])
    yield np.diag([2.0, 3, 1])
    yield np.ones((3, 3))
    yield floats([[1, 0, 2], [0, 5, 0], [2, 0, -2]])
    for n in 2, 2, 3, 3, 3, 4, 6:
        yield with_eigenvalues(rng, spaced(rng, n) * rng.choice([-1, 1], n))
    yield with_eigenvalues(rng, rng.uniform(1, 3) * floats([1, 1, -1, 0]))


def test_symmetric_eigen(student):
    student.symmetric_eigen.check(symmetric_eigen_cases, rules.is_eigendecomposition)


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
    yield floats([[0, 0], [0, 2]])  # the second axis cannot supply the second column of U
    yield np.zeros((2, 3))
    yield np.zeros((3, 2))
    yield floats([[1, 2, 3], [2, 4, 6]]) / 3
    yield floats([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) / 3
    yield floats([[50, 0], [0, 0.01]])  # small beside the largest, yet no rounding error
    yield floats(np.outer([9, 7, 4], [5, 6, 1]))  # the rounding error grows with the largest
    for m, n, rank in [(2, 2, 2), (3, 3, 3), (4, 2, 2), (3, 5, 3), (4, 3, 1), (3, 4, 2), (6, 5, 3)]:
        yield with_singular_values(rng, m, n, spaced(rng, rank))
    for m, n, pattern in [(3, 3, [2, 1, 1]), (3, 4, [1, 1, 1]), (5, 4, [1, 1])]:
        yield with_singular_values(rng, m, n, rng.uniform(1, 3) * floats(pattern))


def test_svd(student):
    student.svd.check(svd_cases, rules.is_svd)


def low_rank_cases(rng):
    yield public(floats([[3, 0], [4, 5]]), 1)
    yield public(floats([[1, 0, 0], [0, -3, 0]]), 1)
    yield floats([[-2]]), 1
    yield floats([[3, 0], [4, 5]]), 0
    yield floats([[3, 0], [4, 5]]), 2
    yield np.zeros((2, 3)), 1
    yield floats([[1, 1], [1, 1], [0, 0]]), 2
    yield np.diag([2.0, 1, -2]), 2
    for m, n in (2, 3), (3, 2), (3, 3), (3, 5), (5, 4):
        A = with_singular_values(rng, m, n, spaced(rng, min(m, n)))
        for k in range(1, min(m, n) + 1):
            yield A, k


def test_low_rank(student):
    student.low_rank.check(low_rank_cases, tolerance=rules.TOLERANCE)


def pca_cases(rng):
    yield public(floats([[1, 1], [4, 5], [7, 9]]), 1)
    yield public(floats([[2, 1], [4, 3], [0, 3], [6, 9]]), 2)
    yield floats([[1], [5]]), 1
    yield floats([[1, 2, 3], [3, 0, 4]]), 1
    yield floats([[7, 1], [7, 2], [7, 6]]), 1
    yield floats([[1, 0], [-1, 0], [0, 3], [0, -3]]), 2
    for n, d in (3, 2), (4, 3), (3, 5), (4, 4), (8, 3), (10, 4):
        rank = min(n - 1, d)
        scores = rng.normal(size=(n, rank))
        scores = np.linalg.qr(scores - scores.mean(axis=0))[0] * 3 * spaced(rng, rank)
        X = scores @ orthonormal(rng, d, rank).T + rng.uniform(-5, 5, d)
        for k in range(1, rank + 1):
            yield X, k


def test_pca(student):
    student.pca.check(pca_cases, rules.is_pca)
