"""Hidden checks for the chapter on support vector machines."""

import numpy as np

from grader.checks import public

from ..reference import svm
from .rules import are_violations, fits_kernel_logistic, solves_svm, solves_svr

LINEAR = ("linear",)
LOSSES = ["zero_one", "absolute", "squared", "hinge", "squared_hinge", "log", "exponential"]

# The three points of Li Hang's hard-margin example.
POINTS, LABELS = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
XOR = np.array([-1, 1, 1, -1])


def points(rng, *shape):
    return rng.uniform(-1.5, 1.5, shape).round(2)


def labels(rng, n):
    """n >= 2 labels, with both classes among them."""
    return rng.permutation(np.append([-1, 1], rng.choice([-1, 1], n - 2)))


def some_kernel(rng, k):
    return [
        LINEAR,
        ("polynomial", int(rng.integers(1, 4)), float(rng.choice([0, 0.5, 1, 2]))),
        ("gaussian", round(rng.uniform(0.5, 2), 1)),
    ][k % 3]


def gram(X, kernel=LINEAR):
    K = svm.kernel_matrix(X, X, kernel)
    return (K + K.T) / 2


def line(*positions):
    """The linear kernel's matrix for points on a line."""
    return np.outer(positions, positions).astype(float)


def tame_gram(rng, n, k):
    """A kernel matrix with small entries, on which even a simple solver converges quickly."""
    kernel = [LINEAR, ("gaussian", 0.7), ("polynomial", 2, 0.5), ("gaussian", 1.2)][k % 4]
    return gram(points(rng, n, 2) * (1 if kernel[0] == "gaussian" else 0.6), kernel)


def margins_cases(rng):
    yield public(np.array([3.0, 4.0]), -1.0, np.array([[1.0, 2.0], [2.0, 0.0]]), np.array([1, -1]))
    yield public(np.array([0.5, 0.5]), -2.0, POINTS, LABELS)
    yield np.array([-2.0]), 4.0, np.array([[2.0]]), np.array([-1])  # on the hyperplane
    yield np.array([0.0, -1.0]), 0.0, CORNERS, XOR
    for n in range(2, 20):
        d = rng.integers(1, 5)
        w = rng.uniform(0.5, 3, d).round(1) * rng.choice([-1, 1], d)
        yield w, round(rng.normal(), 1), points(rng, n, d), labels(rng, n)


def test_margins(student):
    student.margins.check(margins_cases)


def surrogate_loss_cases(rng):
    landmarks = np.array([-1.0, 0.0, 0.5, 1.0, 3.0])
    for name in LOSSES:
        yield public(landmarks, name) if name in ("zero_one", "hinge", "log") else (landmarks, name)
    for name in LOSSES:
        yield np.array([-30.0, 30.0]), name
    for k in range(14):
        yield 3 * points(rng, 1 + k // 2), LOSSES[k % 7]


def test_surrogate_loss(student):
    student.surrogate_loss.check(surrogate_loss_cases)


def kernel_matrix_cases(rng):
    A, B = np.array([[1.0, 2.0]]), np.array([[1.0, 0.0], [-1.0, 1.0]])
    yield public(A, B, LINEAR)
    yield public(A, B, ("polynomial", 3, 2.0))
    yield public(A, B, ("gaussian", 1.5))
    yield A, -A, ("polynomial", 1, 0.0)
    yield B, B, ("gaussian", 0.5)
    yield B, CORNERS[1:3], LINEAR  # square, and not symmetric
    for k in range(18):
        m, n, d = rng.integers(1, 4 + k // 6, 3)
        yield points(rng, m, d), points(rng, n, d), some_kernel(rng, k)


def test_kernel_matrix(student):
    student.kernel_matrix.check(kernel_matrix_cases)


def satisfies_mercer_cases(rng):
    yield public(np.array([[1.0, -1.0], [-1.0, 1.0]]))
    yield public(np.array([[1.0, 2.0], [2.0, 1.0]]))
    yield public(np.array([[2.0, 1.0], [0.0, 2.0]]))
    yield np.zeros((1, 1))
    yield -np.ones((1, 1))
    yield -np.eye(2)  # the determinant is positive
    yield np.diag([0.0, -1.0])  # no leading minor is negative
    yield np.diag([1.0, -1e-11])
    yield np.diag([1.0, -1e-5])
    yield np.array([[2.0, 1 + 1e-11], [1.0, 2.0]])
    yield np.array([[2.0, 1.0], [1.001, 2.0]])
    yield np.array([[2.0, 0.0], [1e-5, 2.0]])
    yield 1.8 * np.eye(3) - 0.8  # only the three rows together give it away
    for k in range(16):
        n = 2 + k // 4
        Q = np.linalg.qr(rng.normal(size=(n, n)))[0]
        eigenvalues = rng.uniform(0.5, 3, n)
        flaw = rng.choice(["none", "singular", "negative", "lopsided"])
        # A zero eigenvalue is put just below 0, so that its sign is not left to rounding.
        eigenvalues[0] *= {"singular": -1e-12, "negative": -0.2}.get(flaw, 1)
        K = Q * eigenvalues @ Q.T
        K[0, -1] += 0.1 * (flaw == "lopsided")
        yield K


def test_satisfies_mercer(student):
    student.satisfies_mercer.check(satisfies_mercer_cases)


def dual_objective_cases(rng):
    yield public(np.array([1.0, 0.5]), np.array([1, -1]), np.array([[2.0, 1.0], [1.0, 4.0]]))
    yield public(np.array([0.25, 0.0, 0.25]), LABELS, gram(POINTS))
    yield np.array([3.0]), np.array([-1]), line(2)
    yield np.zeros(3), LABELS, gram(POINTS)
    for k in range(18):
        n = 2 + k // 2
        K = gram(points(rng, n, 2), some_kernel(rng, k))
        yield rng.uniform(0, 2, n).round(2), labels(rng, n), K


def test_dual_objective(student):
    student.dual_objective.check(dual_objective_cases)


def multipliers(rng, n, C):
    """Eighths of C, often at a bound. Their sums and differences are exact."""
    return C * rng.integers(-2, 11, n).clip(0, 8) / 8


def kkt_violations_cases(rng):
    y = np.array([1, -1])
    yield public(np.array([0.0, 1.0]), 0.5, y, line(1, -1), 2.0, 0.01)
    yield public(np.array([0.25, 0.0, 0.25]), -2.0, LABELS, gram(POINTS), 1.0, 0.01)
    # A multiplier at 0, inside and at C, each with margins below, near, at and above 1.
    for b in (0.5, 0.75, 1.0, 1.25, 1.5):
        yield np.array([0.0, 1.0, 2.0]), b, np.ones(3, dtype=int), line(0, 0, 0), 2.0, 0.25
    for k in range(16):
        n, C = 2 + k // 2, float(rng.choice([0.5, 1, 2]))
        # Unrounded, so that no margin falls on the edge of the tolerance.
        b, tol = rng.normal(), float(rng.choice([0.001, 0.1, 0.5]))
        yield multipliers(rng, n, C), b, labels(rng, n), tame_gram(rng, n, k), C, tol


def test_kkt_violations(student):
    student.kkt_violations.check(kkt_violations_cases, are_violations)


def smo_bounds_cases(rng):
    yield public(0.25, 0.5, 1, -1, 1.0)
    yield public(1.5, 1.0, 1, 1, 2.0)
    for y_i, y_j in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        for alpha_i, alpha_j in [(0.0, 0.0), (3.0, 3.0), (0.0, 3.0), (1.0, 0.5)]:
            yield alpha_i, alpha_j, y_i, y_j, 3.0
    for _ in range(12):
        C = round(rng.uniform(0.5, 5), 1)
        yield *rng.uniform(0, C, 2).round(2).tolist(), *rng.choice([-1, 1], 2).tolist(), C


def test_smo_bounds(student):
    student.smo_bounds.check(smo_bounds_cases)


def smo_step_cases(rng):
    opposite, alike = np.array([1, -1]), np.array([1, 1])
    yield public(np.zeros(2), 0.0, 0, 1, opposite, line(3, 1), 1.0)
    yield public(np.array([0.0, 0.25, 0.25]), 0.5, 2, 1, LABELS, gram(POINTS), 1.0)
    yield np.zeros(2), 0.5, 0, 1, alike, line(3, 1), 1.0  # no room to move
    yield np.zeros(2), 0.5, 0, 1, opposite, line(3, 1), 0.25  # both end at C
    yield np.array([0.125, 0.0]), 0.5, 0, 1, opposite, line(2, 1), 0.25  # only j ends inside
    yield np.array([0.0, 0.125]), 0.5, 0, 1, opposite, line(2, 1), 0.25  # only i ends inside
    yield np.array([0.25, 0.25]), 0.5, 0, 1, alike, line(1, 2), 1.0  # j ends at 0
    yield np.array([0.25, 0.25]), 0.5, 0, 1, alike, line(2, 1), 1.0  # i ends at 0
    yield np.array([0.25, 0.25]), 0.5, 0, 1, alike, line(1, 2), 0.5  # one at each bound
    yield np.ones(2), 0.5, 0, 1, opposite, line(1, 0.5), 1.0  # only the bias moves
    yield np.zeros(2), 0.5, 0, 1, opposite, line(1, 0.5), 16.0  # eta is small
    yield np.zeros(2), 0.5, 0, 1, opposite, line(2, 2), 1.0  # eta is 0
    yield np.array([0.25, 0.5]), 0.5, 1, 0, alike, line(2, 2), 1.0  # and so is the slope
    for k in range(18):
        n, C = 3 + k // 4, float(rng.choice([0.5, 1, 4]))
        i, j = rng.choice(n, 2, replace=False).tolist()
        # Unrounded points, so that a step reaches a bound only by being clipped.
        K = gram(rng.normal(size=(n, 2)), [LINEAR, ("gaussian", 1.0)][k % 2])
        yield multipliers(rng, n, C), round(rng.normal(), 1), i, j, labels(rng, n), K, C


def test_smo_step(student):
    student.smo_step.check(smo_step_cases)


def smo_cases(rng):
    yield public(gram(POINTS), LABELS, 10.0)
    yield public(gram(CORNERS, ("gaussian", 0.7)), XOR, 2.0)
    yield public(line(-2, -1, 0.5, 0, 2), np.array([-1, -1, -1, 1, 1]), 1.0)
    # Rounding leaves a multiplier a hair from 0 or C, and a search that misses this never ends.
    # Which case shows it depends on the order of the arithmetic, so there are several.
    yield public(line(4, 1, 0, -4, 0, -2), np.array([1, -1, -1, -1, 1, 1]), 0.1)
    yield public(line(-4, 2, 2, 1, -3, 1, 3), np.array([1, -1, 1, -1, 1, -1, -1]), 0.9)
    yield public(line(4, -4, 2, -2, 3, 1), np.array([1, -1, 1, 1, 1, -1]), 0.9)
    yield line(-4, 3, 4, 2, -1, 4), np.array([1, -1, -1, 1, -1, -1]), 1.7
    yield line(-2, 2, -2, -1, -1, 1), np.array([-1, -1, 1, 1, -1, 1]), 0.7
    yield line(3, 1), np.array([1, -1]), 1.0
    yield line(3, 1), np.array([1, -1]), 0.25  # no multiplier is inside the box
    yield line(1, 1), np.array([1, -1]), 1.0  # one point with both labels
    yield line(0, 1, 1, 2, 2), np.array([-1, -1, 1, 1, 1]), 2.0
    yield line(0, 0.5, 1, 0.7), np.array([1, 1, 1, -1]), 0.5
    # No multiplier ends inside the box, and a sample outside the last pair restricts the bias.
    yield line(-1, 0, 0), np.array([-1, 1, 1]), 1.0
    yield line(-2, 0, 1, 2), np.array([1, 1, 1, -1]), 0.25
    fixed = np.random.default_rng(0)
    yield tame_gram(fixed, 10, 1), labels(fixed, 10), 2.0  # takes many sweeps
    for k in range(8):
        n = 3 + k
        yield tame_gram(rng, n, k), labels(rng, n), float(rng.choice([0.5, 1, 2]))


def test_smo(student):
    student.smo.check(smo_cases, solves_svm)


def svm_decision_cases(rng):
    yield public(np.array([0.25, 0.0, 0.25]), -2.0, POINTS, LABELS, CORNERS[2:], LINEAR)
    yield public(np.array([1.0, 2.0, 0.5, 1.5]), 0.5, CORNERS, XOR, CORNERS / 2, ("gaussian", 0.7))
    yield np.zeros(3), 1.5, POINTS, LABELS, CORNERS[:1], ("polynomial", 2, 1.0)
    for k in range(18):
        n, m, d = 2 + k // 3, *rng.integers(1, 5, 2)
        model = multipliers(rng, n, 2), round(rng.normal(), 1), points(rng, n, d), labels(rng, n)
        yield *model, points(rng, m, d), some_kernel(rng, k)


def test_svm_decision(student):
    student.svm_decision.check(svm_decision_cases)


def svr_cases(rng):
    yield public(line(0, 1, 2), np.array([0.0, 1.0, 2.0]), 10.0, 0.5)
    yield public(gram(CORNERS, ("gaussian", 0.7)), np.array([1.0, 3.0, 2.0, 0.0]), 1.0, 0.2)
    yield line(0, 1), np.array([5.0, 5.5]), 1.0, 0.5  # the tube holds everything
    yield line(0, 1), np.array([1.0, 2.0]), 2.0, 0.0
    yield line(1, -1), np.array([2.0, 1.0]), 2.0, 0.0  # a step that ignores K[i, j] swings for ever
    yield line(1, 1), np.array([0.0, 2.0]), 1.0, 0.25  # one point with two targets
    yield line(-1, 0, 0.5, 1), np.array([-1.0, 6.0, 0.5, 1.0]), 0.5, 0.1  # an outlier
    fixed = np.random.default_rng(0)
    yield tame_gram(fixed, 9, 1), points(fixed, 9) - 2, 2.0, 0.1  # takes many sweeps
    for k in range(14):
        n = 3 + k // 2
        C, epsilon = float(rng.choice([0.5, 1, 2])), float(rng.choice([0.1, 0.2, 0.5]))
        yield tame_gram(rng, n, k), points(rng, n) + rng.integers(-2, 3), C, epsilon


def test_svr(student):
    student.svr.check(svr_cases, solves_svr)


def kernel_ridge_cases(rng):
    X_train, y = np.array([[1.0], [2.0]]), np.array([2.0, 5.0])
    yield public(X_train, y, np.array([[3.0]]), LINEAR, 1.0)
    yield public(X_train, y, np.array([[0.0], [1.5]]), ("gaussian", 0.8), 0.5)
    yield X_train[:1], y[:1], X_train, ("polynomial", 2, 1.0), 2.0
    yield np.ones((2, 1)), y, X_train, ("gaussian", 1.0), 0.1  # one point with two targets
    yield CORNERS, np.array([1.0, -2.0, 0.5, 3.0]), POINTS, LINEAR, 2.0  # K has rank 2
    for k in range(18):
        n, kernel = 2 + k // 5, some_kernel(rng, k)
        d = 2 if kernel[0] == "gaussian" else n + 1
        # With an invertible K, a misplaced penalty gives results that can be recognised.
        while np.linalg.cond(gram(X_train := points(rng, n, d), kernel)) > 1e4:
            pass
        X, lam = points(rng, rng.integers(1, 4), d), round(rng.uniform(0.2, 3), 1)
        yield X_train, 2 * points(rng, n), X, kernel, lam


def test_kernel_ridge(student):
    student.kernel_ridge.check(kernel_ridge_cases)


def kernel_logistic_cases(rng):
    yield public(line(1, -1), np.array([1, -1]), 1.0)
    yield public(line(0, 1, 2), np.array([-1, 1, 1]), 0.5)
    yield line(0, 0, 0), np.array([1, -1, -1]), 1.0  # only the bias can learn
    yield line(1, 1), np.array([1, -1]), 2.0
    yield line(-1, -3), np.array([1, -1]), 0.1  # alpha and b pull against each other
    yield line(0, 3, 1), np.array([-1, 1, 1]), 10.0  # the penalty outweighs the loss
    yield line(0, 1, 1), np.array([-1, -1, 1]), 0.5  # a step helps only if b takes it too
    yield gram(CORNERS, ("gaussian", 0.5)), XOR, 0.1
    yield line(-2, -1, 1, 2, 3), np.array([-1, -1, 1, 1, 1]), 0.1  # separable
    for k in range(15):
        n = 3 + k // 2
        yield tame_gram(rng, n, k), labels(rng, n), float(rng.choice([0.2, 0.5, 1, 2]))


def test_kernel_logistic(student):
    student.kernel_logistic.check(kernel_logistic_cases, fits_kernel_logistic)
