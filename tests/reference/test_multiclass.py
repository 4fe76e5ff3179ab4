import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.linear_model import RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier, OutputCodeClassifier
from sklearn.svm import SVC

from reference import multiclass


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def problem(rng):
    y = rng.permutation(np.repeat(["ash", "beech", "cedar", "elm"], [9, 12, 10, 11]))
    return rng.normal(size=(len(y), 3)), y, rng.normal(size=(60, 3))


def fit_ridge(rows, signs):
    return RidgeClassifier().fit(rows, signs)


def test_one_vs_one_matches_libsvm(problem):
    X_train, y, X = problem
    svm = SVC(kernel="linear", tol=1e-9)
    want = svm.fit(X_train, y).predict(X)
    got = multiclass.one_vs_one(
        *problem, lambda rows, signs, X: svm.fit(rows, signs).decision_function(X)
    )
    assert_array_equal(got, want)


def test_one_vs_rest_matches_sklearn(problem):
    X_train, y, X = problem
    want = OneVsRestClassifier(RidgeClassifier()).fit(X_train, y).predict(X)
    got = multiclass.one_vs_rest(
        *problem, lambda rows, signs, X: fit_ridge(rows, signs).decision_function(X)
    )
    assert_array_equal(got, want)


def test_ecoc_trains_the_models_that_sklearn_trains(problem):
    X, y, _ = problem
    oracle = OutputCodeClassifier(RidgeClassifier(), random_state=0).fit(X, y)
    useful = np.ptp(oracle.code_book_, axis=0) > 0
    models = multiclass.ecoc_fit(X, y, oracle.code_book_[:, useful], fit_ridge)
    want = [oracle.estimators_[column].coef_ for column in np.flatnonzero(useful)]
    assert_allclose([model.coef_ for model in models], want)


def test_a_zero_leaves_its_class_out(problem):
    X, y, _ = problem
    [(rows, signs)] = multiclass.ecoc_fit(X, y, np.array([[0], [-1], [0], [1]]), lambda *a: a)
    assert len(rows) == 23
    assert_array_equal(rows[signs == 1], X[y == "elm"])
    assert_array_equal(rows[signs == -1], X[y == "beech"])


def test_decoding_matches_scipy(rng):
    outputs, code = rng.choice([-1, 1], (20, 7)), rng.integers(-1, 2, (4, 7))
    hamming = 7 * cdist(outputs, code, "hamming") - np.sum(code == 0, axis=1) / 2
    for metric, want in [("hamming", hamming), ("euclidean", cdist(outputs, code))]:
        distances, nearest = multiclass.ecoc_decode(outputs, code, metric)
        assert_allclose(distances, want)
        assert_array_equal(nearest, want.round(9).argmin(axis=1))


def test_resampling_balances_every_class(rng):
    y = rng.permutation(np.repeat([0, 1, 2], [4, 30, 11]))
    fewer, more = multiclass.undersample(y, 0), multiclass.oversample(y, 0)
    assert np.bincount(y[fewer]).tolist() == [4, 4, 4]
    assert len(set(fewer)) == 12
    assert np.bincount(y[more]).tolist() == [30, 30, 30]
    assert set(more) == set(range(45))


def test_smote_fills_the_segments_between_neighbours_uniformly():
    # Two far-apart triangles: with k = 2, only their sides may hold new samples.
    corner = np.array([[0, 0], [1, 0], [0, 1]])
    x, y = (multiclass.smote(np.vstack([corner, corner + 10]), 3000, 2, 0) % 10).T
    sides = np.isclose([x, y, x + y - 1], 0)
    assert sides.any(axis=0).all()
    assert_allclose(sides.mean(axis=1), 1 / 3, atol=0.04)
    assert stats.kstest(x[sides[1]], "uniform").pvalue > 0.001


def test_threshold_moving_is_bayes_rule_with_equal_priors(rng):
    x = rng.normal(size=200)
    positive, negative = stats.norm.pdf(x, 1), stats.norm.pdf(x, -1)
    p = 10 * positive / (10 * positive + 90 * negative)
    assert_array_equal(multiclass.threshold_moving(p, 10, 90), positive > negative)
    assert multiclass.threshold_moving(np.array([0, 0.5, 1]), 4, 4).tolist() == [0, 0, 1]
