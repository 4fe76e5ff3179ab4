import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, minmax_scale

from reference import neighbors


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_scaling_matches_sklearn(rng):
    X = rng.integers(-50, 50, (9, 4))
    X[:, 2] = 7
    assert_allclose(neighbors.min_max_scale(X), minmax_scale(X), atol=1e-12)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 10, np.inf])
def test_distances_match_scipy(rng, p):
    # Gaps of this size overflow an integer in the tenth power.
    A, B = rng.integers(-500, 500, (5, 3)), rng.integers(-500, 500, (7, 3))
    assert_allclose(neighbors.pairwise_distances(A, B, p), cdist(A, B, "minkowski", p=p))


@pytest.mark.parametrize("k", [1, 2, 5, 40])
def test_knn_matches_sklearn(rng, k):
    X_train, X = rng.normal(size=(2, 40, 3))
    y = rng.choice(["ash", "beech", "cedar"], 40)
    want = KNeighborsClassifier(k).fit(X_train, y).predict(X)
    assert_array_equal(neighbors.knn_predict(X_train, y, X, k), want)


@pytest.mark.parametrize("k", [1, 2, 5, 40])
def test_the_classifier_matches_a_sklearn_pipeline(rng, k):
    X_train, X = rng.normal(size=(2, 40, 4)) * [1, 1000, 0.01, 1]
    X_train[:, 3] = 7
    y = rng.choice(["ash", "beech", "cedar"], 40)
    want = make_pipeline(MinMaxScaler(), KNeighborsClassifier(k)).fit(X_train, y)
    model = neighbors.NearestNeighborsClassifier(k).fit(X_train, y)
    assert_allclose(model.low_, want[0].data_min_)
    assert_allclose(model.span_, 1 / want[0].scale_)
    assert_allclose(model.X_, want[0].transform(X_train), atol=1e-12)
    assert_array_equal(model.predict(2 * X), want.predict(2 * X))


@pytest.mark.parametrize("ending", ["", "\n"])
def test_an_image_survives_being_written_as_text(rng, ending):
    image = rng.integers(0, 2, (5, 8))
    text = "\n".join("".join(map(str, row)) for row in image) + ending
    assert_array_equal(neighbors.image_to_vector(text).reshape(5, 8), image)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_kmeans_matches_scipy(rng, k):
    X = rng.normal(size=(80, 2))
    want_centres, want_clusters = kmeans2(X, X[:k], iter=100, minit="matrix")
    centres, clusters = neighbors.kmeans(X, X[:k])
    assert_allclose(centres, want_centres)
    assert_array_equal(clusters, want_clusters)


def test_a_centre_without_rows_stays_and_the_start_is_kept():
    start = np.array([[0.0], [50.0]])
    centres, clusters = neighbors.kmeans(np.array([[1.0], [2.0]]), start)
    assert (centres.tolist(), clusters.tolist()) == ([[1.5], [50.0]], [0, 0])
    assert start.tolist() == [[0.0], [50.0]]
