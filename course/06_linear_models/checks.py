import numpy as np

from grader.checks import public

from . import rules

LINE = np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 3.0, 7.0])
PLANE = np.array([[0.0, 0], [1, 0], [0, 1], [2, 2], [2, 1]]), np.array([1.0, 2, -2, -3, 1])
THREE_POINTS = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
TWO_CLASSES = np.array([[0.0, 0], [2, 2], [3, 1], [3, 3], [6, 2]]), np.array([0, 0, 1, 1, 1])


def sizes(count):
    """Numbers of rows and columns, small first."""
    return [(5 + i // 2, 1 + i % 3) for i in range(count)]


def is_well_spread(centred):
    singular = np.linalg.svd(centred, compute_uv=False)
    return singular[-1] > max(1, singular[0] / 2.5)


def regression_data(rng, n, d):
    """A noisy plane over columns that are far from dependent, so that every solver agrees."""
    while True:
        X = (rng.normal(size=(n, d)) + rng.uniform(-1, 1, d)).round(1)
        if is_well_spread(X - X.mean(axis=0)):
            return X, (X @ rng.uniform(-2, 2, d) + rng.normal(1, 1, n)).round(1)


def attribute_cases(rng):
    heights = np.array(["low", "medium", "high"])
    yield public(np.array(["high", "low", "medium", "high"]), heights, True)
    yield public(np.array(["high", "low", "medium", "high"]), heights, False)
    for ordered in (True, False):
        yield np.array(["medium"]), heights, ordered
        yield np.array(["medium", "low"]), heights, ordered
        yield np.array(["yes", "no", "no"]), np.array(["no", "yes"]), ordered
        yield np.array([10, 0, 3, 3]), np.array([10, 3, 0]), ordered
    names = np.array(["green", "dark", "pale", "red", "blue", "gold"])
    for n in range(2, 16):
        levels = rng.permutation(names if n % 3 else np.arange(6))[: rng.integers(2, 7)]
        yield rng.choice(levels, n), levels, n % 2 == 0


def test_encode_attribute(student):
    student.encode_attribute.check(attribute_cases)


def line_cases(rng):
    yield public(LINE[0][:, 0], LINE[1])
    yield public(np.array([0.0, 2.0]), np.array([5.0, 1.0]))
    yield np.array([1.0, 2.0, 4.0]), np.array([3.0, 3.0, 3.0])
    yield np.array([-1.0, -1.0, 2.0]), np.array([0.0, 1.0, 5.0])
    for n in range(3, 20):
        X, y = regression_data(rng, n, 1)
        yield X[:, 0], y


def test_simple_least_squares(student):
    student.simple_least_squares.check(line_cases)


def least_squares_cases(rng):
    yield public(*LINE)
    yield public(*PLANE)
    yield PLANE[0][:3], PLANE[1][:3]
    yield PLANE[0], np.full(5, 4.0)
    for n, d in sizes(17):
        yield regression_data(rng, n, d)


def test_least_squares(student):
    student.least_squares.check(least_squares_cases)


def ridge_cases(rng):
    yield public(*LINE, 2.0)
    yield public(*PLANE, 0.5)
    yield np.array([[1.0, 1], [2, 2], [4, 4]]), LINE[1], 1.0
    yield np.array([[1.0, 5], [2, 5], [4, 5]]), LINE[1], 3.0
    yield np.array([[1.0, 0, 2], [3, 1, -1]]), np.array([1.0, 4.0]), 0.25
    yield *PLANE, 1000.0
    for n, d in sizes(15):
        yield *regression_data(rng, n, d), round(rng.uniform(0.1, 5), 1)


def test_ridge(student):
    student.ridge.check(ridge_cases)


def lasso_cases(rng):
    yield public(*LINE, 2.0)
    yield public(*PLANE, 0.5)
    yield *LINE, 6.0
    yield LINE[0], -LINE[1], 2.0
    yield np.array([[1.0, 5], [2, 5], [4, 5]]), LINE[1], 1.0
    yield *PLANE, 3.0
    yield *PLANE, 100.0
    # Columns with a correlation of 0.8, which take some 25 sweeps.
    yield np.array([[0.0, 0], [1, 2], [2, 1], [3, 3]]), np.array([1.0, -19, 22, 0]), 0.5
    for n, d in sizes(14):
        yield *regression_data(rng, n, d), round(rng.uniform(0.2, 4), 1)


def test_lasso(student):
    student.lasso.check(lasso_cases, tolerance=1e-3)


def log_linear_cases(rng):
    yield public(LINE[0], np.array([3.0, 6.0, 12.0]), np.array([[4.0], [0.0]]))
    yield public(PLANE[0], np.array([1.0, 2, 0.5, 3, 4]), np.array([[1.0, 1.0]]))
    yield LINE[0], np.array([0.1, 0.5, 0.2]), LINE[0]
    yield LINE[0], np.full(3, 5.0), np.array([[-2.0]])
    for n, d in sizes(17):
        X, y = regression_data(rng, n, d)
        yield X, (0.1 + np.exp(y / 3)).round(2), rng.uniform(-2, 2, (d + 1, d)).round(1)


def test_log_linear(student):
    student.log_linear.check(log_linear_cases)


def perceptron_loss_cases(rng):
    yield public(np.array([3.0, 3.0]), 1.0, *THREE_POINTS)
    yield public(np.array([-1.0, 0.5]), 1.0, *THREE_POINTS)
    yield np.array([1.0, 1.0]), -3.0, *THREE_POINTS
    yield np.array([1.0, 1.0]), -2.0, *THREE_POINTS
    yield np.array([1.0, 1.0]), -2.5, *THREE_POINTS
    yield np.array([-2.0, -1.0]), 5.0, *THREE_POINTS
    for n, d in sizes(15):
        X = rng.normal(size=(n, d)).round(1)
        yield rng.uniform(0.5, 2, d).round(1), round(rng.normal(), 1), X, rng.choice([-1, 1], n)


def test_perceptron_loss(student):
    student.perceptron_loss.check(perceptron_loss_cases)


def separable_cases(rng):
    # Whole numbers keep the updates exact, so rounding never decides a sample's side.
    yield public(*THREE_POINTS)
    yield public(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, -1, -1, 1]))
    yield np.array([[1.0], [-1.0]]), np.array([1, -1])
    yield np.array([[0.0], [1.0]]), np.array([1, -1])
    yield np.array([[2.0], [3.0]]), np.array([-1, 1])
    yield np.array([[10.0], [11.0]]), np.array([-1, 1])  # takes over 200 passes
    # Least squares and the line between the class means both misplace a point here.
    yield np.array([[-1.0], [0], [1], [2], [9]]), np.array([-1, -1, 1, 1, 1])
    yield np.array([[0.0], [0], [0], [0], [1], [2], [7]]), np.array([-1, -1, -1, -1, 1, 1, 1])
    for n, d in sizes(14):
        while True:
            X = rng.integers(-3, 4, (n, d)).astype(float)
            scores = X @ rng.choice([-1, 1], d) + rng.choice([-1.5, -0.5, 0.5, 1.5])
            if scores.min() < 0 < scores.max():
                break
        yield X, np.where(scores > 0, 1, -1)


def test_perceptron(student):
    student.perceptron.check(separable_cases, rules.separates)


def two_classes(rng, n, d):
    """Classes of unequal size with distinct means and a well-conditioned scatter."""
    while True:
        y = rng.permutation(np.arange(n) < (n - 1) // 2).astype(int)
        X = (2 * rng.normal(size=(n, d)) + np.outer(y, rng.uniform(-3, 3, d))).round(1)
        means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
        if is_well_spread(X - means[y]) and np.linalg.norm(means[1] - means[0]) > 1:
            return X, y


def two_class_cases(rng):
    yield public(*TWO_CLASSES)
    yield public(np.array([[1.0], [3.0], [6.0], [9.0]]), np.array([1, 1, 0, 0]))
    yield TWO_CLASSES[0], 1 - TWO_CLASSES[1]
    yield TWO_CLASSES[0], np.array([1, 0, 1, 1, 1])
    for n, d in sizes(17):
        yield two_classes(rng, n + 2, max(d, 2))


def test_scatter_matrices(student):
    student.scatter_matrices.check(two_class_cases)


def test_lda(student):
    student.lda.check(two_class_cases, rules.is_fishers_direction)
