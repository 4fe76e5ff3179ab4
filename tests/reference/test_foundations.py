import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import OneHotEncoder, StandardScaler, normalize

from reference import foundations

each_shape = pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (3, 3), (7, 4)])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@each_shape
def test_counting_and_peeling_agree_with_plain_lists(rng, shape):
    table = rng.normal(size=(shape[0], shape[1] + 1))
    rows = table.tolist()
    assert foundations.how_many_samples(table) == len(rows)
    X, y = foundations.peel_last_column(table)
    assert y.tolist() == [row.pop() for row in rows]
    assert X.tolist() == rows


def test_mean_row_of_class_agrees_with_scikit_learn(rng):
    X, y = rng.normal(size=(20, 3)), rng.choice([-1, 0, 5], 20)
    model = NearestCentroid().fit(X, y)
    centres = [foundations.mean_row_of_class(X, y, label) for label in model.classes_]
    assert_allclose(centres, model.centroids_)


@each_shape
def test_rows_as_shares_agrees_with_scikit_learn(rng, shape):
    amounts = rng.integers(1, 9, shape)
    assert_allclose(foundations.rows_as_shares(amounts), normalize(amounts, "l1"))


@each_shape
def test_standardize_columns_agrees_with_scikit_learn(rng, shape):
    X = np.column_stack([rng.normal(5, 30, shape), np.full(shape[0], 7)])
    assert_allclose(foundations.standardize_columns(X), StandardScaler().fit_transform(X))


@each_shape
def test_one_hot_rows_agrees_with_scikit_learn(rng, shape):
    n, k = shape
    y = rng.integers(0, k, n)
    encoder = OneHotEncoder(categories=[list(range(k))], sparse_output=False)
    assert_array_equal(foundations.one_hot_rows(y, k), encoder.fit_transform(y[:, None]))


@each_shape
def test_softmax_rows_agrees_with_scipy_far_from_zero(rng, shape):
    scores = rng.normal(size=shape) + rng.uniform(-9000, 9000, (shape[0], 1))
    assert_allclose(foundations.softmax_rows(scores), scipy.special.softmax(scores, axis=1))
