import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.optimize import rosen, rosen_der, rosen_hess
from sklearn.base import clone
from sklearn.neural_network import MLPRegressor

from reference import optimization as opt


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_jacobian_agrees_with_calculus(rng):
    W, x = rng.normal(size=(2, 3)), rng.normal(size=3)
    found = opt.jacobian(lambda x: np.sin(W @ x), x, 1e-5)
    assert_allclose(found, np.cos(W @ x)[:, None] * W, atol=1e-8)


def test_hessian_agrees_with_scipys_for_rosenbrock(rng):
    x = rng.normal(size=4)
    assert_allclose(opt.hessian(rosen, x, 1e-4), rosen_hess(x), atol=1e-3)


def test_gradient_descent_follows_the_closed_form_on_a_quadratic():
    Q, x0 = np.array([[2.0, 1], [1, 3]]), np.array([4.0, -1])
    path = opt.gradient_descent(lambda x: Q @ x, x0, 0.2, 500, 1e-3)
    powers = [np.linalg.matrix_power(np.eye(2) - 0.2 * Q, t) for t in range(len(path))]
    assert_allclose(path, powers @ x0)
    assert np.linalg.norm(Q @ path[-1]) < 1e-3 <= np.linalg.norm(Q @ path[-2])
    assert_allclose(opt.gradient_descent(lambda x: Q @ x, x0, 0.2, 3, 1e-3), path[:4])


def test_adam_agrees_with_scikit_learns(rng):
    X, y = rng.normal(size=(20, 3)), rng.normal(size=20)
    # With no hidden layer the network is a linear model. The library places eps differently,
    # so it is too small to matter here.
    model = MLPRegressor(hidden_layer_sizes=(), alpha=0, epsilon=1e-14, random_state=0)
    model.set_params(learning_rate_init=1e-300).partial_fit(X, y)
    start = np.append(model.coefs_[0], model.intercepts_[0])
    model = clone(model).set_params(learning_rate_init=0.05)
    oracle = []
    for _ in range(30):
        model.partial_fit(X, y)
        oracle.append(np.append(model.coefs_[0], model.intercepts_[0]))
    A = np.column_stack([X, np.ones(len(y))])
    path = opt.adam_minimize(
        lambda w: A.T @ (A @ w - y) / len(y), start, 0.05, 0.9, 0.999, 1e-14, 30
    )
    assert_allclose(path[1:], oracle, atol=1e-9)


def test_adam_steps_by_weighted_means_of_all_the_gradients_so_far():
    path = opt.adam_minimize(rosen_der, np.array([-1.2, 1]), 0.1, 0.7, 0.9, 0.5, 12)
    gradients = np.array([rosen_der(x) for x in path])
    for t in range(1, len(path)):
        ages = np.arange(t)[::-1]
        mean = np.average(gradients[:t], axis=0, weights=0.7**ages)
        square = np.average(gradients[:t] ** 2, axis=0, weights=0.9**ages)
        assert_allclose(path[t - 1] - path[t], 0.1 * mean / (square**0.5 + 0.5))


@pytest.mark.parametrize("scale", [0.003, 0.1, 5, -1])
def test_line_search_agrees_with_scipy(rng, scale):
    x = rng.normal(size=3)
    direction = -scale * np.sinh(x)
    oracle = optimize.minimize_scalar(
        lambda t: np.cosh(x + t * direction).sum(),
        bounds=(0, 5 / abs(scale)),
        options={"xatol": 1e-9},
    )
    assert opt.bisection_line_search(np.sinh, x, direction) == pytest.approx(oracle.x, abs=1e-4)


def test_newton_reaches_rosenbrocks_minimum_in_a_few_steps():
    path = opt.newton_minimize(rosen_der, rosen_hess, np.array([-1.2, 1]), 50, 1e-8)
    assert_allclose(path[-1], [1, 1])
    assert len(path) <= 8


def test_lagrange_quadratic_agrees_with_scipy_and_prices_the_constraints(rng):
    B, c = rng.normal(size=(4, 4)), rng.normal(size=4)
    Q, A, b = B.T @ B + np.eye(4), rng.normal(size=(2, 4)), rng.normal(size=2)

    def solved(b):
        constraint = optimize.LinearConstraint(A, b, b)
        return optimize.minimize(
            lambda x: x @ Q @ x / 2 + c @ x, np.zeros(4), constraints=constraint, tol=1e-12
        )

    x, multipliers = opt.lagrange_quadratic(Q, c, A, b)
    assert_allclose(x, solved(b).x, atol=1e-5)
    prices = [(solved(b + shift).fun - solved(b - shift).fun) / 0.2 for shift in 0.1 * np.eye(2)]
    assert_allclose(-multipliers, prices, atol=1e-5)


def test_annealing_at_one_temperature_samples_the_boltzmann_distribution():
    # exp(-x² / T) is a normal density with variance T / 2.
    path = opt.simulated_annealing(lambda x: x @ x, np.zeros(1), 3.0, np.full(20_000, 3.0), 0)[1]
    assert path.mean() == pytest.approx(0, abs=0.1)
    assert path.var() == pytest.approx(1.5, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_annealing_leaves_a_local_minimum_for_the_global_one(seed):
    def f(x):
        return x[0] ** 2 - 5 * np.cos(2 * np.pi * x[0])

    best, path = opt.simulated_annealing(f, np.array([4.0]), 0.5, 20 * 0.997 ** np.r_[:2000], seed)
    assert best == pytest.approx([0], abs=0.02)
    assert f(best) == min(map(f, path))


@pytest.mark.parametrize("seed", range(3))
def test_genetic_search_solves_a_knapsack_as_brute_force_does(rng, seed):
    values, weights = rng.uniform(1, 9, (2, 12))

    def cost(rows):
        return 10 * np.maximum(rows @ weights - 25, 0) - rows @ values

    everything = np.array(list(itertools.product([0, 1], repeat=12)))
    last = opt.genetic_minimize(cost, np.zeros((40, 12), dtype=int), 150, 0.9, 0.1, seed)
    assert cost(last).min() == pytest.approx(cost(everything).min())
