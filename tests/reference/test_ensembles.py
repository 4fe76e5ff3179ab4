import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.stats import chisquare, mode
from sklearn.metrics import zero_one_loss

from reference import ensembles


@pytest.mark.parametrize("error", [0.01, 0.3, 0.5, 0.99])
def test_alpha_minimises_the_exponential_loss(error):
    best = minimize_scalar(lambda alpha: (1 - error) * np.exp(-alpha) + error * np.exp(alpha))
    assert ensembles.adaboost_alpha(error) == pytest.approx(best.x, abs=1e-6)


def test_a_perfect_classifier_gets_a_large_finite_alpha():
    assert 5 < ensembles.adaboost_alpha(0.0) < np.inf


@pytest.fixture(params=range(3))
def weighted_data(request):
    rng = np.random.default_rng(request.param)
    X = rng.integers(0, 6, (25, 3)).astype(float)
    y = np.where(X[:, 1] - X[:, 2] + rng.normal(0, 2, 25) > 0, 1, -1)
    return X, y, rng.dirichlet(np.ones(25))


def test_weighted_error_matches_scikit_learn(weighted_data):
    _, y, weights = weighted_data
    loss = zero_one_loss(y, y[::-1], sample_weight=weights)
    assert ensembles.weighted_error(weights, y, y[::-1]) == pytest.approx(loss)


def test_the_update_leaves_the_last_classifier_at_chance(weighted_data):
    _, y, weights = weighted_data
    alpha = ensembles.adaboost_alpha(ensembles.weighted_error(weights, y, y[::-1]))
    updated = ensembles.update_weights(weights, alpha, y, y[::-1])
    for group in (y == y[::-1], y != y[::-1]):
        assert_allclose(updated[group], weights[group] / weights[group].sum() / 2)


def test_best_stump_matches_brute_force(weighted_data):
    X, y, weights = weighted_data
    errors = [weights @ ((column > cut) != (y == 1)) for column in X.T for cut in range(-1, 7)]
    predictions = ensembles.adaboost_predict([(1.0, ensembles.best_stump(X, y, weights))], X)
    assert weights @ (predictions != y) == pytest.approx(min(*errors, 1 - max(errors)))


@pytest.mark.parametrize(
    ("X", "y", "alphas"),
    [
        pytest.param(
            [[1, 2.1], [2, 1.1], [1.3, 1], [1, 1], [2, 1]],
            [1, 1, -1, -1, 1],
            [0.693147, 0.972955, 0.895880],
            id="Harrington",
        ),
        pytest.param(
            [[x] for x in range(10)],
            [1, 1, 1, -1, -1, -1, 1, 1, 1, -1],
            [0.423649, 0.649641, 0.752039],
            id="Li Hang",
        ),
    ],
)
def test_adaboost_reproduces_the_books(X, y, alphas):
    model = ensembles.adaboost(np.array(X), np.array(y), 3)
    assert_allclose([alpha for alpha, _ in model], alphas, atol=1e-6)
    assert ensembles.adaboost_predict(model, np.array(X)).tolist() == y


def test_the_exponential_loss_is_the_product_of_the_normalisers(weighted_data):
    X, y, _ = weighted_data
    model = ensembles.adaboost(X, y, 8)
    scores = sum(alpha * np.where(X[:, j] > cut, s, -s) for alpha, (j, cut, s) in model)
    # 2 sqrt(e (1 - e)) is 1 / cosh(alpha).
    assert np.exp(-y * scores).mean() == pytest.approx(np.prod([1 / np.cosh(a) for a, _ in model]))
    assert_allclose(ensembles.adaboost_predict(model, X), np.sign(scores))


def test_adaboost_stops_at_a_perfect_stump():
    assert len(ensembles.adaboost(np.array([[1.0], [2.0]]), np.array([1, -1]), 5)) == 1


def test_majority_vote_matches_scipy():
    votes = np.random.default_rng(0).integers(-1, 3, (6, 40))
    assert_allclose(ensembles.majority_vote(votes), mode(votes).mode)


def test_bagging_draws_uniform_bootstrap_samples():
    y = np.arange(50)
    samples = ensembles.bagging(lambda X, y: (X[:, 0], y), 2.0 * y[:, None], y, 200, 0)
    rows, labels = np.transpose(samples, (1, 0, 2))
    assert_allclose(rows, 2 * labels)
    assert np.mean([len(set(drawn)) for drawn in labels]) / 50 == pytest.approx(0.636, abs=0.01)
    assert chisquare(np.bincount(labels.astype(int).ravel(), minlength=50)).pvalue > 0.001
