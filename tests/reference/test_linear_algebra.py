import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from reference import linear_algebra as la


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (4, 4), (6, 3), (3, 6)])
def test_svd_agrees_with_scipy_at_every_rank(rng, shape):
    for rank in range(min(shape) + 1):
        left, right = (np.linalg.qr(rng.normal(size=(size, rank)))[0] for size in shape)
        A = left * rng.uniform(0.01, 100, rank) @ right.T
        U, s, Vt = la.svd(A)
        assert_allclose(s, scipy.linalg.svdvals(A), atol=1e-9)
        assert_allclose(U * s @ Vt, A, atol=1e-9)
        assert_allclose(U.T @ U, np.eye(min(shape)), atol=1e-9)
        assert_allclose(Vt @ Vt.T, np.eye(min(shape)), atol=1e-9)


def test_svd_of_the_worked_matrix():
    assert_allclose(la.svd(np.array([[1.0, 1], [1, 1], [0, 0]]))[1], [2, 0])


@pytest.mark.parametrize("p", [0, 1, 1.5, 2, 7, 100, np.inf, -np.inf])
def test_vector_norm_agrees_with_numpy(rng, p):
    for x in rng.normal(size=6), np.array([0.0, -100, 2]), np.zeros(2):
        assert la.vector_norm(x, p) == pytest.approx(np.linalg.norm(x, p))


def test_norms_of_the_worked_vector():
    norms = [la.vector_norm(np.array([1.0, 4, 3, 0]), p) for p in (0, 1, 2, np.inf)]
    assert norms == pytest.approx([3, 8, 26**0.5, 4])


@pytest.mark.parametrize(
    ("kind", "order"), [("column", 1), ("row", np.inf), ("spectral", 2), ("frobenius", "fro")]
)
def test_matrix_norm_agrees_with_scipy(rng, kind, order):
    for shape in (1, 1), (2, 5), (5, 2), (4, 4):
        A = rng.normal(size=shape)
        assert la.matrix_norm(A, kind) == pytest.approx(scipy.linalg.norm(A, order))


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ([[1, 0], [0, 1]], "symmetric hermitian orthogonal unitary normal idempotent"),
        ([[0, 0], [0, 0]], "symmetric hermitian normal idempotent singular"),
        ([[0.6, -0.8], [0.8, 0.6]], "orthogonal unitary normal"),
        ([[1, 1], [0, 0]], "idempotent singular"),
        ([[0.1, 0.2], [0.3, 0.6]], "singular"),
        ([[1, 1], [0, 1]], ""),
        ([[1, 1j], [1j, 2]], "symmetric"),
        ([[0, 1j], [1, 0]], "unitary normal"),
        ([[1.25, 0.75j], [-0.75j, 1.25]], "hermitian orthogonal normal"),
    ],
)
def test_matrix_properties_of_known_matrices(rows, names):
    found = la.matrix_properties(np.array(rows))
    assert {name for name in found if found[name]} == set(names.split())


@pytest.mark.parametrize(
    ("signs", "name"),
    [
        ([1, 1, 1], "positive definite"),
        ([-1, -1, -1], "negative definite"),
        ([1, 0, 1], "positive semidefinite"),
        ([0, 0, 0], "positive semidefinite"),
        ([0, 0, -1], "negative semidefinite"),
        ([1, 0, -1], "indefinite"),
    ],
)
def test_definiteness_follows_sylvesters_law_of_inertia(rng, signs, name):
    B = rng.normal(size=(3, 3))
    assert la.definiteness(B.T @ np.diag(signs) @ B) == name


@pytest.mark.parametrize("imaginary", [0, 1j])
def test_gram_factor_multiplies_back_at_every_rank(rng, imaginary):
    for rank in range(5):
        B = rng.normal(size=(rank, 4)) + imaginary * rng.normal(size=(rank, 4))
        P = la.gram_factor(B.conj().T @ B)
        assert_allclose(P.conj().T @ P, B.conj().T @ B, atol=1e-9)


@pytest.mark.parametrize("dominant", [5, -5])
def test_power_iteration_finds_the_planted_pair(rng, dominant):
    Q = np.linalg.qr(rng.normal(size=(4, 4)))[0]
    eigenvalue, v = la.power_iteration(Q * [dominant, 4, -4, 0] @ Q.T, Q.sum(axis=1))
    assert eigenvalue == pytest.approx(dominant)
    assert abs(v @ Q[:, 0]) == pytest.approx(1)


@pytest.mark.parametrize("n", [1, 2, 3, 6, 12])
def test_symmetric_eigen_agrees_with_scipy(rng, n):
    B = rng.uniform(-50, 50, (n, n))
    for A in B + B.T, np.ones((n, n)), np.zeros((n, n)):
        values, V = la.symmetric_eigen(A)
        assert_allclose(values, scipy.linalg.eigvalsh(A)[::-1], atol=1e-8)
        assert_allclose(V * values @ V.T, A, atol=1e-8)
        assert_allclose(V.T @ V, np.eye(n), atol=1e-8)


@pytest.mark.parametrize("k", range(5))
def test_low_rank_attains_the_eckart_young_bound(rng, k):
    A = rng.normal(size=(4, 7))
    nearest = la.low_rank(A, k)
    assert np.linalg.matrix_rank(nearest) == k
    assert np.sum((A - nearest) ** 2) == pytest.approx(np.sum(scipy.linalg.svdvals(A)[k:] ** 2))


@pytest.mark.parametrize(("shape", "k"), [((20, 4), 4), ((9, 3), 1), ((4, 8), 3)])
def test_pca_agrees_with_scikit_learn(rng, shape, k):
    X = rng.normal(3, 2, shape)
    components, variances, Z = la.pca(X, k)
    oracle = PCA(k).fit(X)
    signs = np.sign(np.sum(components * oracle.components_, axis=1))
    assert_allclose(signs[:, None] * components, oracle.components_, atol=1e-9)
    assert_allclose(variances, oracle.explained_variance_)
    assert_allclose(signs * Z, oracle.transform(X), atol=1e-9)
