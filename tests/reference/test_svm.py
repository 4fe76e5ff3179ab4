"""The support vector machines, held against scikit-learn, brute force and worked values."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC, SVR

from reference import svm

KERNELS = {
    ("linear",): {"metric": "linear"},
    ("polynomial", 2, 0.5): {"metric": "poly", "degree": 2, "coef0": 0.5, "gamma": 1},
    ("gaussian", 0.5): {"metric": "rbf", "gamma": 2},
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel[0])

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(24, 2)), rng.normal(size=(5, 2))
TARGETS = X[:, 0] + np.sin(2 * X[:, 1]) + 0.7 * rng.normal(size=24)
Y = np.where(TARGETS > 0, 1, -1)


def gram(kernel, rows=X):
    return pairwise_kernels(rows, X, **KERNELS[kernel])


def test_li_hangs_hard_margin_example():
    points, y = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
    alpha, b = svm.smo(points @ points.T, y, 1e6)
    w = (alpha * y) @ points
    assert_allclose([*alpha, *w, b], [0.25, 0, 0.25, 0.5, 0.5, -2], atol=1e-3)
    functional, geometric = svm.margins(w, b, points, y)
    assert_allclose(functional, [1, 1.5, 1], atol=1e-3)
    assert_allclose(geometric[0] + geometric[2], np.linalg.norm(points[0] - points[2]), atol=1e-3)


def test_a_geometric_margin_is_the_way_back_to_the_hyperplane():
    w, b = np.array([3.0, -4.0]), 1.5
    feet = X - np.outer(Y * svm.margins(w, b, X, Y)[1], [0.6, -0.8])
    assert_allclose(feet @ w + b, 0, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("zero_one", lambda f: metrics.zero_one_loss(Y, np.sign(f))),
        ("absolute", lambda f: metrics.mean_absolute_error(Y, f)),
        ("squared", lambda f: metrics.mean_squared_error(Y, f)),
        ("hinge", lambda f: metrics.hinge_loss(Y, f)),
        ("squared_hinge", lambda f: np.mean((Y - f) ** 2 * (Y * f < 1))),
        ("log", lambda f: metrics.log_loss(Y, 1 / (1 + np.exp(-f)))),
        ("exponential", lambda f: np.mean(np.exp(f) ** -Y)),
    ],
)
def test_the_losses_are_the_usual_ones(name, oracle):
    f = 2 * X[:, 0]
    assert_allclose(svm.surrogate_loss(Y * f, name).mean(), oracle(f))


@every_kernel
def test_kernels_match_scikit_learn_and_satisfy_mercer(kernel):
    assert_allclose(svm.kernel_matrix(NEW, X, kernel), gram(kernel, NEW))
    assert svm.satisfies_mercer(svm.kernel_matrix(X, X, kernel))


def test_mercer_refuses_the_sigmoid_kernel_and_a_lopsided_matrix():
    assert not svm.satisfies_mercer(pairwise_kernels(X, metric="sigmoid"))
    assert not svm.satisfies_mercer(np.triu(np.ones((3, 3))))


@every_kernel
@pytest.mark.parametrize("C", [0.1, 2.0])
def test_smo_matches_libsvm_and_closes_the_duality_gap(kernel, C):
    K = gram(kernel)
    alpha, b = svm.smo(K, Y, C)
    oracle = SVC(C=C, kernel="precomputed", tol=1e-6).fit(K, Y)
    decisions = svm.svm_decision(alpha, b, X, Y, NEW, kernel)
    assert_allclose(decisions, oracle.decision_function(gram(kernel, NEW)), atol=0.02)
    signed = alpha * Y
    primal = signed @ K @ signed / 2 + C * len(Y) * metrics.hinge_loss(Y, K @ signed + b)
    assert 0 <= primal - svm.dual_objective(alpha, Y, K) + 1e-9 < 0.01


def test_libsvms_solution_breaks_the_kkt_conditions_only_once_it_is_disturbed():
    K = gram(("gaussian", 0.5))
    oracle = SVC(C=1.0, kernel="precomputed", tol=1e-6).fit(K, Y)
    alpha, b = np.zeros(len(Y)), oracle.intercept_[0]
    alpha[oracle.support_] = np.abs(oracle.dual_coef_[0])
    assert svm.kkt_violations(alpha, b, Y, K, 1.0, 1e-3) == []
    inside = np.flatnonzero((alpha > 0) & (alpha < 1)).tolist()
    assert inside
    assert svm.kkt_violations(alpha, b + 2e-3, Y, K, 1.0, 1e-3) == inside


def test_the_bounds_are_the_ends_of_the_feasible_segment():
    for alpha_i, alpha_j, y_i, y_j in product(range(5), range(5), [-1, 1], [-1, 1]):
        total = y_i * alpha_i + y_j * alpha_j
        feasible = [j for i, j in product(range(5), repeat=2) if y_i * i + y_j * j == total]
        assert svm.smo_bounds(alpha_i, alpha_j, y_i, y_j, 4) == (min(feasible), max(feasible))


def test_a_step_reaches_the_best_point_of_its_segment():
    points, y = X[[0, 0, 1, 2, 3, 4]], np.array([1, -1, 1, -1, -1, 1])  # one pair has eta = 0
    K, alpha = points @ points.T, np.array([0, 0.5, 1, 0.25, 1, 0.75])
    for i, j in product(range(6), repeat=2):
        if i == j:
            continue
        new, b = svm.smo_step(alpha, 0.3, i, j, y, K, 1.0)
        rivals = alpha + np.outer(np.linspace(-1, 1, 41), y * (np.eye(6)[i] - np.eye(6)[j]))
        rivals = rivals[((rivals >= 0) & (rivals <= 1)).all(axis=1)]
        best = max(svm.dual_objective(rival, y, K) for rival in rivals)
        assert svm.dual_objective(new, y, K) >= best - 1e-12
        assert_allclose([new @ y, *new], [alpha @ y, *new.clip(0, 1)], atol=1e-12)
        inside = [k for k in (i, j) if 0 < new[k] < 1]
        if inside:
            assert_allclose(K[inside[0]] @ (new * y) + b, y[inside[0]])


@every_kernel
@pytest.mark.parametrize(("C", "epsilon"), [(0.5, 0.0), (1.0, 0.3)])
def test_svr_matches_libsvm(kernel, C, epsilon):
    K = gram(kernel)
    beta, b = svm.svr(K, TARGETS, C, epsilon)
    oracle = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-6).fit(K, TARGETS)
    assert_allclose(K @ beta + b, oracle.predict(K), atol=0.01)


@every_kernel
def test_kernel_ridge_matches_scikit_learn(kernel):
    oracle = KernelRidge(alpha=0.3, kernel="precomputed").fit(gram(kernel), TARGETS)
    predictions = svm.kernel_ridge(X, TARGETS, NEW, kernel, 0.3)
    assert_allclose(predictions, oracle.predict(gram(kernel, NEW)))


def assert_is_logistic_regression(K, y, lam):
    eigenvalues, vectors = np.linalg.eigh(K)
    features = vectors * np.sqrt(eigenvalues.clip(0))
    oracle = LogisticRegression(C=1 / lam, solver="newton-cg", tol=1e-10).fit(features, y)
    alpha, b = svm.kernel_logistic(K, y, lam)
    assert_allclose(K @ alpha + b, oracle.decision_function(features), atol=1e-4)


@every_kernel
def test_kernel_logistic_is_logistic_regression_on_the_kernels_features(kernel):
    assert_is_logistic_regression(gram(kernel), Y, 0.2)


def test_kernel_logistic_converges_where_full_newton_steps_diverge():
    rng = np.random.default_rng(112)
    points, y = 3 * rng.normal(size=(8, 2)), np.r_[-1, 1, rng.choice([-1, 1], 6)]
    assert_is_logistic_regression((points @ points.T + 1) ** 2, y, 0.1)
