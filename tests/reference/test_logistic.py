import numpy as np
from numpy.testing import assert_allclose
from scipy.special import expit

from reference import logistic


def test_sigmoid_matches_scipy_without_overflow():
    z = np.array([-1e300, -750, -30, -1, 0, 2, 30, 750, 1e300])
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(logistic.sigmoid(z), expit(z))


def test_sigmoid_grad_matches_finite_differences():
    z = np.linspace(-8, 8, 33)
    assert_allclose(logistic.sigmoid_grad(z), (expit(z + 1e-5) - expit(z - 1e-5)) / 2e-5, atol=1e-9)
