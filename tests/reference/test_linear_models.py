import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from scipy.stats import linregress
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from reference import linear_models


@pytest.fixture(params=range(3))
def regression(request):
    rng = np.random.default_rng(request.param)
    X = rng.normal(size=(30, 4)) @ rng.normal(size=(4, 4)) + rng.normal(size=4)
    return X, X @ [2, 0, -1, 0] + rng.normal(3, 1, 30)


@pytest.fixture
def classes(regression):
    X, y = regression
    return X, (y > np.quantile(y, 0.7)).astype(int)


def assert_same_model(model, oracle):
    assert_allclose(np.append(*model), np.append(oracle.coef_, oracle.intercept_), atol=1e-5)


def test_encodings_match_scikit_learn():
    values, levels = np.array(["high", "low", "high"]), np.array(["low", "medium", "high"])
    one_hot = OneHotEncoder(categories=[levels]).fit_transform(values[:, None]).toarray()
    positions = OrdinalEncoder(categories=[levels]).fit_transform(values[:, None])
    assert_allclose(linear_models.encode_attribute(values, levels, False), one_hot)
    assert_allclose(linear_models.encode_attribute(values, levels, True), positions / 2)


def test_simple_least_squares_matches_scipy(regression):
    X, y = regression
    assert_allclose(linear_models.simple_least_squares(X[:, 0], y), linregress(X[:, 0], y)[:2])


def test_least_squares_matches_scikit_learn(regression):
    assert_same_model(linear_models.least_squares(*regression), LinearRegression().fit(*regression))


@pytest.mark.parametrize("rows", [3, 30])
def test_ridge_matches_scikit_learn(regression, rows):
    X, y = (part[:rows] for part in regression)
    assert_same_model(linear_models.ridge(X, y, 2.5), Ridge(2.5).fit(X, y))


@pytest.mark.parametrize("lam", [2, 20, 2000])
def test_lasso_matches_scikit_learn_with_a_constant_column(regression, lam):
    X, y = regression
    X = np.column_stack([X, np.full(len(X), 0.1)])
    oracle = Lasso(lam / len(X), tol=1e-12, max_iter=100_000).fit(X, y)
    assert_same_model(linear_models.lasso(X, y, lam), oracle)


def test_log_linear_recovers_an_exponential_law(regression):
    X, _ = regression
    y = 3 * np.exp(X @ [0.5, -0.2, 0, 0.1])
    assert_allclose(linear_models.log_linear(X[:20], y[:20], X[20:]), y[20:])


def test_perceptron_loss_is_the_distance_of_the_wrong_samples(classes):
    X, y = classes[0], 2 * classes[1] - 1
    w, b = np.array([0.6, 0, 0.8, 0]), 0.3
    scores = X @ w + b
    distance = np.abs(scores[np.sign(scores) != y]).sum()
    assert linear_models.perceptron_loss(w, b, X, y) == pytest.approx(distance)


def test_perceptron_reproduces_li_hang():
    w, b = linear_models.perceptron(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1]))
    assert (w.tolist(), b) == ([1, 1], -3)


def test_perceptron_separates(regression):
    X, _ = regression
    scores = (X - X.mean(axis=0)) @ [1, -2, 0.5, 1]
    X, y = X[abs(scores) > 0.5], np.sign(scores[abs(scores) > 0.5])
    w, b = linear_models.perceptron(X, y)
    assert_allclose(np.sign(X @ w + b), y)


def test_scatters_add_up_to_the_total_scatter(classes):
    X, y = classes
    Sw, Sb = linear_models.scatter_matrices(X, y)
    assert_allclose(Sw, sum(np.cov(X[y == c].T) * (np.sum(y == c) - 1) for c in (0, 1)))
    assert_allclose(Sw + np.prod(np.bincount(y)) / len(y) * Sb, np.cov(X.T) * (len(y) - 1))


def test_lda_matches_scikit_learn_and_maximises_the_ratio(classes):
    w = linear_models.lda(*classes)
    oracle = LinearDiscriminantAnalysis().fit(*classes).coef_[0]
    assert_allclose(w, oracle / np.linalg.norm(oracle))
    Sw, Sb = linear_models.scatter_matrices(*classes)
    assert (w @ Sb @ w) / (w @ Sw @ w) == pytest.approx(eigh(Sb, Sw)[0][-1])
