"""Hidden checks of the chapter on neighbours."""

import numpy as np

from grader.checks import as_array, public, require

from ..reference import neighbors
from .rules import is_clustering


def arrays(*lists):
    return tuple(np.array(values) for values in lists)


def scale_cases(rng):
    yield public(np.array([[1.0, 30.0], [2.0, 10.0], [5.0, 20.0]]))
    yield public(np.array([[1, 30, 7], [2, 10, 7], [5, 20, 7]]))
    yield np.array([[3.0, -2.0]])
    yield np.array([[-4.0], [-1.0], [-2.0]])
    yield np.array([[0.0, 0.25], [0.0, 0.5]])
    for n in range(3, 19):
        d = 1 + n % 4
        # Distinct steps of 0.1 keep every range far above an epsilon guard.
        X = np.column_stack([rng.choice(200, n, replace=False) - 100 for _ in range(d)]) / 10
        X *= rng.choice([1, 10, 1000], d)
        if n % 3 == 0:
            X[:, rng.integers(d)] = rng.integers(-9, 10)
        yield X


def test_min_max_scale(student):
    student.min_max_scale.check(scale_cases)


def distance_cases(rng):
    A, B = arrays([[0, 0], [3, 4]], [[3, 4], [3, 0], [1, 1]])
    yield public(A, B, 2)
    yield public(A, B, 1)
    yield public(A, B, np.inf)
    yield *arrays([[1.0]], [[3.5]]), 3
    yield *arrays([[0.5, 2.0]], [[1.0, -1.0]]), 1.5
    yield *arrays([[1.0, 2.0], [4.0, 0.0]], [[0.0, 0.5], [2.0, 5.0]]), 2
    yield *arrays([[1.0, 2.0], [4.0, 0.0]], [[1.0, 2.0], [4.0, 0.0]]), 2
    for case, p in enumerate([1, 2, 3, np.inf, 2.5, 2, 10] * 2):
        n, m, d = rng.integers(1, 3 + case // 3, 3)
        yield rng.normal(0, 3, (n, d)).round(2), rng.normal(0, 3, (m, d)).round(2), p


def test_pairwise_distances(student):
    student.pairwise_distances.check(distance_cases)


def clear_queries(X_train, y_train, X, k):
    """Keep the rows of X that have no near-tie for the k-th place and no tie in the vote."""
    distances = neighbors.pairwise_distances(X, X_train)
    ranked = np.sort(distances, axis=1)
    near = distances <= ranked[:, [k - 1]] + 1e-3
    votes = np.sort(near.astype(int) @ (y_train[:, None] == np.unique(y_train)), axis=1)
    return X[(near.sum(axis=1) == k) & (votes[:, -1] > votes[:, -2])]


def knn_cases(rng):
    line = [[0.0], [2.0], [3.0], [9.0]]
    yield public(*arrays(line, [0, 1, 1, 0], [[0.5], [8.0]]), 3)
    yield public(*arrays([[0, 0], [4, 0], [0, 3]], ["b", "c", "a"], [[3, 1], [0, 0], [1, 4]]), 1)
    yield *arrays([[1.0]], [0], [[5.0]]), 1
    # The first point is the nearer by Euclid and the second by Manhattan; then by Chebyshev.
    yield *arrays([[2.0, 2.0], [3.0, 0.0]], [0, 1], [[0.0, 0.0]]), 1
    yield *arrays([[2.0, 2.0], [2.5, 0.0]], [0, 1], [[0.0, 0.0]]), 1
    yield *arrays([[0.0, 0.0], [10.0, 1.0]], [3, 5], [[4.0, 1.0]]), 1
    yield *arrays([[0.0], [1.0], [2.0]], [1, -1, -1], [[0.1]]), 3
    yield *arrays([[0.0], [1.0], [2.0], [3.0], [4.0]], [1, 0, 0, 1, 1], [[0.1]]), 3
    yield *arrays([[0.0], [1.0], [2.0], [3.0]], [4, 2, 7, 7], [[0.1]]), 4
    label_sets = arrays([0, 1], [0, 1, 2], [-1, 1], ["ash", "beech", "cedar"], [10, 3, 7])
    for n in range(5, 20):
        y_train = rng.permutation(np.resize(label_sets[n % 5], n))
        k, X = int(rng.integers(1, n // 2 + 2)), []
        while len(X) == 0:
            X_train, queries = rng.normal(0, 3, (2, n, 1 + n % 3)).round(2)
            X = clear_queries(X_train, y_train, queries, k)
        yield X_train, y_train, X[:6], k


def test_knn_predict(student):
    student.knn_predict.check(knn_cases)


def test_knn_predict_survives_ties(student):
    X_train, y_train = arrays([[9.0], [-1.0], [1.0], [-8.0]], [1, 2, 6, 9])
    for k in (1, 2):
        got = student.knn_predict(X_train, y_train, np.array([[0.0]]), k)
        require(
            as_array(got, "the labels", shape=(1,), dtype=int)[0] in (2, 6),
            "Where two neighbours or two labels tie, the prediction must still be one of them.",
        )


def fit_cases(rng):
    yield public(*arrays([[100.0, 0.0], [200.0, 2.0], [120.0, 1.0]], ["b", "a", "b"]))
    yield public(*arrays([[1, 30, 7], [2, 10, 7], [5, 20, 7]], [1, 0, 1]))
    yield arrays([[3.0, -2.0]], [4])
    yield arrays([[-4.0, 0.25], [-1.0, 0.5]], [1, -1])
    for n in range(3, 19):
        # Distinct steps of 0.1 keep every range far above an epsilon guard.
        X = np.column_stack([rng.choice(200, n, replace=False) - 100 for _ in range(1 + n % 3)])
        X = X / 10 if n % 2 else X
        if n % 4 == 0:
            X[:, -1] = rng.integers(-9, 10)
        yield X, rng.integers(0, 3, n)


def test_NearestNeighborsClassifier_fit(student):
    def script(X, y):
        model = student.NearestNeighborsClassifier(1).fit(X, y)
        return {"low_": model.low_, "span_": model.span_, "X_": model.X_, "y_": model.y_}

    student.NearestNeighborsClassifier.check(fit_cases, script=script)


def test_NearestNeighborsClassifier_fit_again(student):
    def script(X, y, X_other, y_other):
        model = student.NearestNeighborsClassifier(1)
        model.fit(X_other, y_other)
        model.fit(X, y)
        student.NearestNeighborsClassifier(1).fit(X_other, y_other)
        return {"low_": model.low_, "span_": model.span_, "X_": model.X_, "y_": model.y_}

    case = public(*arrays([[2.0], [6.0]], [0, 1], [[-5.0], [0.0], [20.0]], [7, 8, 9]))
    student.NearestNeighborsClassifier.check([case], script=script)


def predict_cases(rng):
    yield public(*arrays([[100, 0], [200, 2]], ["a", "b"], [[130, 2], [160, 0], [110, 0]]), 1)
    yield public(*arrays([[10.0], [12.0], [13.0], [19.0]], [0, 1, 1, 0], [[10.5], [18.0]]), 3)
    yield *arrays([[1.0]], [0], [[5.0]]), 1
    # A single query has no range of its own, and these two have a misleading one.
    yield *arrays([[10.0], [20.0]], [3, 5], [[19.0]]), 1
    yield *arrays([[10.0], [20.0]], [3, 5], [[11.0], [12.0]]), 1
    # Queries outside the training range, whose answers change if they are clipped or set the scale.
    yield *arrays([[0.0, 0.0], [1.0, 1.0]], [0, 1], [[3.0, -0.5], [0.0, 0.0]]), 1
    yield *arrays([[0.0, 0.0], [1.0, 1.0]], [0, 1], [[0.9, -0.1], [-2.0, 9.0], [3.0, -9.0]]), 1
    yield *arrays([[0.0, 0.0], [1.0, 1.0]], [0, 1], [[0.2, 3.0], [-0.5, 3.0]]), 1
    yield *arrays([[2, 7], [6, 7]], [-1, 1], [[5, 9], [3, 7]]), 1
    label_sets = arrays([0, 1], ["ash", "beech", "cedar"], [10, -3, 7])
    for n in range(5, 19):
        y_train = rng.permutation(np.resize(label_sets[n % 3], n))
        k, X = int(rng.integers(1, n // 2 + 1)), []
        while len(X) == 0:
            units = rng.choice([0.5, 10, 1000], 2 + n % 2)
            X_train, queries = rng.normal(5, 3, (2, n, len(units))).round(2) * units
            model = neighbors.NearestNeighborsClassifier(k).fit(X_train, y_train)
            scaled = clear_queries(model.X_, y_train, (queries - model.low_) / model.span_, k)
            X = (scaled * model.span_ + model.low_).round(3)
        yield X_train, y_train, X[:6], k


def test_NearestNeighborsClassifier_predict(student):
    def script(X_train, y_train, X, k):
        return student.NearestNeighborsClassifier(k).fit(X_train, y_train).predict(X)

    student.NearestNeighborsClassifier.check(predict_cases, script=script)


def test_NearestNeighborsClassifier_predict_again(student):
    def script(X_train, y_train, X):
        model = student.NearestNeighborsClassifier(1).fit(X_train, y_train)
        model.predict(X_train)
        return model.predict(X)

    case = public(*arrays([[100.0, 0.0], [200.0, 2.0]], [0, 1], [[130.0, 2.0], [160.0, 0.0]]))
    student.NearestNeighborsClassifier.check([case], script=script)


def image_cases(rng):
    yield public("110\n001\n")
    yield public("01\n00\n11")
    yield from ["1", "0\n", "0010", "1\n0\n0\n", "01\n00"]
    for case, shape in enumerate([*rng.integers(2, 8, (13, 2)), (32, 32)]):
        lines = ["".join(map(str, row)) for row in rng.integers(0, 2, shape).tolist()]
        yield "\n".join(lines) + "\n" * (case % 2)


def test_image_to_vector(student):
    student.image_to_vector.check(image_cases)


def kmeans_cases(rng):
    yield public(*arrays([[0.0], [1.0], [8.0], [11.0]], [[0.0], [1.0]]))
    yield public(*arrays([[0, 0], [1, 0], [5, 4], [6, 7]], [[5, 5], [20, -9], [0, 1]]))
    yield arrays([[0.0, 1.0], [1.0, 2.0], [8.0, 0.0]], [[4.0, 4.0]])
    yield arrays([[0.0], [1.0], [2.0]], [[0.0], [2.0]])
    yield arrays([[0.0, 0.0], [2.0, 2.0], [3.0, 0.0]], [[2.0, 2.0], [3.0, 0.0]])
    # The first centre has no rows at first, and gains one when the second moves away.
    yield arrays([[0.0], [9.0], [10.0]], [[-2.0], [1.0]])
    # One centre settles at once while the other two are still moving.
    yield arrays([[0.0], [1.0], [3.0], [9.0], [50.0]], [[0.0], [1.0], [50.0]])
    for n in range(6, 32, 2):
        d, k = 1 + n % 3, 2 + n // 12
        X = rng.normal(0, 3, (n, d))
        yield X, X[:k].copy()
    # The borders creep along this line for more than ten rounds.
    slow = np.arange(36.0)[:, None] ** 0.9
    yield slow, slow[:5].copy()


def test_kmeans(student):
    student.kmeans.check(kmeans_cases, is_clustering)
