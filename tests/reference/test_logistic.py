import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import expit, logit, softmax
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss

from reference import logistic


def test_sigmoid_matches_scipy_without_overflow():
    z = np.array([-1e300, -750, -30, -1, 0, 2, 30, 750, 1e300])
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(logistic.sigmoid(z), expit(z))


def test_sigmoid_grad_matches_finite_differences():
    z = np.linspace(-8, 8, 33)
    assert_allclose(logistic.sigmoid_grad(z), (expit(z + 1e-5) - expit(z - 1e-5)) / 2e-5, atol=1e-9)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    return X, (rng.random(40) < expit(X @ [1, -1, 0])).astype(int)


@pytest.fixture
def best(data):
    return LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10).fit(*data)


@pytest.fixture
def gappy():
    X = np.random.default_rng(1).normal(size=(15, 4))
    X[[0, 3, 3, 7, 14], [1, 0, 2, 3, 1]] = np.nan
    return X


def test_logit_matches_scipy():
    p = np.linspace(0.01, 0.99, 15)
    assert_allclose(logistic.logit(p), logit(p), atol=1e-12)


def test_log_likelihood_is_the_negated_log_loss(data):
    (X, y), w = data, np.array([0.5, -1, 2])
    loss = log_loss(y, expit(X @ w), normalize=False)
    assert logistic.log_likelihood(w, X, y) == pytest.approx(-loss)


def test_gradient_matches_finite_differences(data):
    w = np.array([0.5, -1, 2])
    slopes = approx_fprime(w, logistic.log_likelihood, 1e-7, *data)
    assert_allclose(logistic.logistic_gradient(w, *data), slopes, atol=1e-5)


def test_predictions_match_scikit_learn(data, best):
    X = np.vstack([data[0], np.zeros(3)])
    assert_allclose(logistic.logistic_predict(best.coef_[0], X), best.predict(X))


def test_gradient_ascent_reaches_the_maximum(data, best):
    assert_allclose(logistic.gradient_ascent(*data, 0.1, 200), best.coef_[0], atol=1e-5)


def test_stochastic_ascent_matches_scikit_learn(data):
    oracle = SGDClassifier("log_loss", penalty=None, fit_intercept=False, shuffle=False)
    oracle.set_params(learning_rate="constant", eta0=0.2, max_iter=3, tol=None).fit(*data)
    assert_allclose(logistic.stochastic_gradient_ascent(*data, 0.2, 3), oracle.coef_[0])


def test_decaying_ascent_settles_where_a_fixed_step_does_not(data, best):
    decaying = logistic.decaying_gradient_ascent(*data, 0.5, 100, 0)
    fixed = logistic.stochastic_gradient_ascent(*data, 0.5, 100)
    assert np.abs(decaying - best.coef_[0]).max() < 0.02
    assert np.abs(fixed - best.coef_[0]).max() > 0.1


def test_softmax_regression_matches_scikit_learn(data):
    X, y = data[0], data[1] + np.arange(40) % 2
    oracle = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10).fit(X, y)
    W = logistic.softmax_regression(X, y, 3, 0.05, 500)
    assert_allclose(softmax(X @ W, axis=1), oracle.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("strategy", ["mean", "constant"])
def test_impute_matches_scikit_learn(gappy, strategy):
    oracle = SimpleImputer(strategy=strategy, fill_value=7.0)
    assert_allclose(logistic.impute(gappy, strategy, 7.0), oracle.fit_transform(gappy))


def test_impute_drops_the_rows_with_gaps(gappy):
    assert_allclose(logistic.impute(gappy, "drop"), np.delete(gappy, [0, 3, 7, 14], axis=0))


@pytest.mark.parametrize("k", [1, 3])
def test_impute_by_neighbors_matches_scikit_learn(gappy, k):
    oracle = KNNImputer(n_neighbors=k).fit(logistic.impute(gappy, "drop"))
    assert_allclose(logistic.impute_by_neighbors(gappy, k), oracle.transform(gappy))


def test_impute_by_model_gives_the_gaussian_conditional_mean(gappy):
    complete = logistic.impute(gappy, "drop")
    mean, covariance = complete.mean(axis=0), np.cov(complete.T)
    for row, filled in zip(gappy, logistic.impute_by_model(gappy), strict=True):
        known = ~np.isnan(row)
        shift = np.linalg.solve(covariance[known][:, known], (row - mean)[known])
        assert_allclose(filled, mean + covariance[:, known] @ shift)
