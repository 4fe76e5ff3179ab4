import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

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
