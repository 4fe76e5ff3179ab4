import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from reference import ensembles


@pytest.mark.parametrize("error", [0.01, 0.3, 0.5, 0.99])
def test_alpha_minimises_the_exponential_loss(error):
    best = minimize_scalar(lambda alpha: (1 - error) * np.exp(-alpha) + error * np.exp(alpha))
    assert ensembles.adaboost_alpha(error) == pytest.approx(best.x, abs=1e-6)


def test_a_perfect_classifier_gets_a_large_finite_alpha():
    assert 5 < ensembles.adaboost_alpha(0.0) < np.inf
