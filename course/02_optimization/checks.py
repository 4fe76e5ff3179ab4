from functools import partial

import numpy as np

from grader.checks import in_sandbox, public

from . import rules


def floats(*values):
    return np.array(values, dtype=float)


def positive_definite(rng, n):
    """Its eigenvalues are from 1 to 4."""
    Q = np.linalg.qr(rng.normal(size=(n, n)))[0]
    A = Q * rng.uniform(1, 4, n) @ Q.T
    return (A + A.T) / 2


def point(rng, n):
    return rng.uniform(-2, 2, n).round(2)


def seed(rng):
    return int(rng.integers(2**31))


@in_sandbox
def waves(W, x):
    return np.sin(W @ x)


@in_sandbox
def total_of_waves(W, x):
    return float(np.sum(waves(W, x)))


@in_sandbox
def total_of_cubes(W, x):
    return float(np.sum((W @ x) ** 3))


@in_sandbox
def softplus_gradient(Q, w, x):
    """The gradient of ½ xᵀQx + 4 log(1 + exp(wᵀx)), which is convex but not quadratic."""
    return Q @ x + 2 * w * (1 + np.tanh(w @ x / 2))


@in_sandbox
def softplus_curvature(Q, w, x):
    return Q + np.outer(w, w) * (1 - np.tanh(w @ x / 2) ** 2)


@in_sandbox
def wrong_bits(target, rows):
    return np.sum(np.asarray(rows) != target, axis=-1)


@in_sandbox
def weighted_bits(weights, rows):
    return np.asarray(rows) @ weights


def jacobian_cases(rng):
    yield public(rules.product_and_square, floats(2, 3), 0.1)
    yield public(rules.exponential_gradient, floats(1), 0.1)
    yield rules.product_and_square, floats(0, 0), 1e-5
    yield partial(rules.constant, floats(1, 2)), floats(5), 0.01
    yield partial(rules.quadratic_gradient, floats([1, 2], [3, 4]), 0), floats(1, -1), 0.01
    for m, n in (1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (4, 3):
        for h in 0.1, 1e-3, 1e-5:
            yield partial(waves, rng.uniform(-2, 2, (m, n))), point(rng, n), h


def test_jacobian(student):
    student.jacobian.check(jacobian_cases)


def hessian_cases(rng):
    yield public(rules.cubic, floats(1, 2), 0.01)
    yield public(rules.bowl, floats(3), 0.001)
    yield rules.ramp, floats(1, 1), 0.01
    yield rules.cubic, floats(0, 0), 0.01
    # Every central formula is exact for a cubic, and for waves they agree at a small step.
    for n in 1, 1, 1, 2, 2, 2, 2, 3:
        yield partial(total_of_cubes, rng.uniform(-1, 1, (2, n))), point(rng, n), 0.01
        yield partial(total_of_waves, rng.uniform(-1.5, 1.5, (2, n))), point(rng, n), 0.001


def test_hessian(student):
    student.hessian.check(hessian_cases, tolerance=1e-4)


def gradient_descent_cases(rng):
    bowl = rules.bowl_gradient
    yield public(bowl, floats(8, -4), 0.25, 3, 1e-6)
    yield public(bowl, floats(8, -4), 0.25, 10, 5.0)
    yield bowl, floats(1), 0.1, 0, 1e-6
    yield bowl, floats(0, 0), 0.1, 5, 1e-6
    yield bowl, floats(3), 0.5, 5, 1e-6
    yield bowl, floats(1), 1.5, 4, 1e-6  # too large a rate: the path runs away
    yield bowl, floats(-4), 0.25, 8, 0.3
    yield bowl, floats(4), 0.25, 5, 2.0  # a length of exactly tol is not below it
    yield bowl, floats(3, 4), 0.25, 5, 4.5  # the length is above tol when each entry is below
    yield bowl, floats(3, 4), 0.25, 5, 6.0  # and below when their sum is above
    for n in (1, 2, 3) * 2:
        gradient = partial(softplus_gradient, positive_definite(rng, n), point(rng, n) / 2)
        yield gradient, point(rng, n), round(rng.uniform(0.05, 0.2), 2), n + 2, 1e-6
        yield gradient, point(rng, n), round(rng.uniform(0.15, 0.25), 2), 10, 0.5


def test_gradient_descent(student):
    student.gradient_descent.check(gradient_descent_cases)


def adam_minimize_cases(rng):
    bowl = rules.bowl_gradient
    yield public(bowl, floats(1, -100), 0.5, 0.9, 0.999, 1e-8, 2)
    yield public(bowl, floats(2), 1.0, 0.5, 0.75, 1.0, 3)
    yield bowl, floats(1), 0.1, 0.9, 0.999, 1e-8, 0
    yield bowl, floats(-3), 0.1, 0.9, 0.999, 1e-8, 1
    yield bowl, floats(0, 2), 0.3, 0.9, 0.999, 1e-8, 2  # eps alone keeps 0 / 0 away
    yield bowl, floats(0, 0), 0.3, 0.9, 0.999, 1e-8, 2  # it does not stop at the minimum
    yield bowl, floats(1, -2), 0.3, 0.0, 0.9, 1e-8, 3  # no momentum
    yield bowl, floats(1, -2), 0.3, 0.8, 0.0, 0.1, 3
    yield bowl, floats(1), 0.7, 0.9, 0.99, 1e-8, 6  # momentum carries it past the minimum
    yield bowl, floats(1, -2), 1e5, 0.7, 0.9, 1e6, 4  # a huge eps leaves momentum alone
    for n in (1, 2, 3) * 2:
        for eps in 1e-8, 0.1:
            gradient = partial(softplus_gradient, positive_definite(rng, n), point(rng, n) / 2)
            rate, beta1, beta2 = rng.uniform([0.05, 0.5, 0.92], [0.3, 0.9, 0.99]).round(2).tolist()
            yield gradient, rng.uniform(-2, 2, n), rate, beta1, beta2, eps, n + 2


def test_adam_minimize(student):
    student.adam_minimize.check(adam_minimize_cases)


def bisection_line_search_cases(rng):
    bowl = rules.bowl_gradient
    yield public(bowl, floats(3, 2), floats(-1, -1))
    yield public(rules.exponential_gradient, floats(0), floats(1))
    yield public(bowl, floats(1), floats(1))
    yield bowl, floats(0), floats(1)
    yield bowl, floats(1, 0), floats(0, 1)
    yield bowl, floats(1), floats(-1)  # the minimum falls on an end or a midpoint
    yield bowl, floats(1), floats(-2)
    yield bowl, floats(0.1), floats(-30)
    yield bowl, floats(-0.87654321), floats(0.001)  # far away, on a gentle slope
    for n in (1, 2, 3) * 4:
        gradient = partial(softplus_gradient, positive_definite(rng, n), point(rng, n))
        x = point(rng, n)
        scales = rng.uniform(0.5, 2, n) * rng.choice([0.2, 1])
        yield gradient, x, -np.sign(gradient(x)) * scales


def test_bisection_line_search(student):
    student.bisection_line_search.check(bisection_line_search_cases, tolerance=1e-5)


def newton_minimize_cases(rng):
    Q = floats([2, 1], [1, 3])
    quadratic = partial(rules.quadratic_gradient, Q, floats(-3, -4)), partial(rules.constant, Q)
    exponential = rules.exponential_gradient, rules.exponential_curvature
    yield public(*exponential, floats(0), 10, 0.01)
    yield public(*quadratic, floats(4, -2), 5, 0.001)
    yield *exponential, floats(1), 0, 0.001
    yield *exponential, floats(3), 2, 0.001
    yield *quadratic, floats(1, 1), 5, 0.001
    yield *quadratic, floats(2, 2), 5, 5.0  # a length of exactly tol is not below it
    yield *exponential, floats(1, 1), 5, 0.9  # the length is above tol when each entry is below
    yield *exponential, floats(1, 1), 5, 1.2  # and below when their sum is above
    yield *exponential, floats(2, -0.5), 9, 0.001
    for n in (1, 2, 3) * 2:
        for max_steps in 2, 6:
            Q, w = positive_definite(rng, n), point(rng, n) / 2
            derivatives = partial(softplus_gradient, Q, w), partial(softplus_curvature, Q, w)
            yield *derivatives, point(rng, n), max_steps, 0.01


def test_newton_minimize(student):
    student.newton_minimize.check(newton_minimize_cases)


def lagrange_quadratic_cases(rng):
    yield public(np.diag([2.0, 4]), floats(0, 0), floats([1, 1]), floats(3))
    yield public(floats([2, 1], [1, 2]), floats(-1, 3), floats([1, -1]), floats(2))
    yield floats([2]), floats(1), floats([4]), floats(8)
    yield np.eye(2), floats(-1, -1), floats([1, 1]), floats(2)  # the constraint costs nothing
    yield np.eye(2), floats(1, 2), floats([1, 2], [0, 1]), floats(0, 0)
    for m, n in [(1, 2), (2, 2), (1, 3), (2, 3), (3, 5)] * 3:
        yield positive_definite(rng, n), point(rng, n), positive_definite(rng, n)[:m], point(rng, m)


def test_lagrange_quadratic(student):
    student.lagrange_quadratic.check(lagrange_quadratic_cases)


def simulated_annealing_cases(rng):
    yield public(rules.bowl, floats(1, -1), 0.5, 0.8 ** np.arange(10), 0)
    yield public(rules.bowl, floats(0), 1.0, np.full(5, 100.0), 1)
    yield rules.bowl, floats(2), 0.5, floats(1), seed(rng)
    yield rules.bowl, floats(0, 0), 1.0, np.full(8, 0.01), seed(rng)
    yield partial(rules.constant, 3.0), floats(0, 0, 0), 0.1, np.ones(12), seed(rng)
    for n in (1, 2, 3) * 5:
        f = partial(total_of_waves, rng.uniform(-2, 2, (2, n)))
        temperatures = rng.uniform(1, 5) * 0.6 ** np.arange(3 + 2 * n)
        yield f, point(rng, n), round(rng.uniform(0.3, 1), 2), temperatures, seed(rng)


def test_simulated_annealing(student):
    student.simulated_annealing.check(simulated_annealing_cases, rules.is_annealing_run)


def ramp_cases(rng):
    yield public(rules.ramp, floats(0), 1.0, np.repeat([20.0, 0.01], 150), 0)
    yield rules.ramp, floats(0), 0.02, np.full(300, 0.002), seed(rng)
    yield rules.ramp, floats(0), 50.0, np.full(500, 80.0), seed(rng)


def test_simulated_annealing_on_a_ramp(student):
    student.simulated_annealing.check(ramp_cases, rules.climbs_the_ramp_as_it_should)


def test_simulated_annealing_follows_its_seed(student):
    first, again, other = (
        np.array(student.simulated_annealing(rules.bowl, floats(0), 1.0, np.full(4, 1e9), s)[1])
        for s in (1, 1, 2)
    )
    assert np.array_equal(first, again), "The same seed gave two different paths."
    assert not np.array_equal(first, other), "Two seeds gave the same path."


def genetic_minimize_cases(rng):
    ones = rules.count_ones
    yield public(ones, np.array([[1, 1, 1], [0, 1, 0], [1, 0, 1], [1, 1, 0]]), 3, 0.9, 0.1, 0)
    yield ones, np.array([[1, 0], [1, 1], [0, 1]]), 0, 1.0, 1.0, seed(rng)
    yield ones, np.array([[1, 1], [0, 0]]), 1, 1.0, 0.5, seed(rng)
    yield ones, np.array([[1, 1, 0], [0, 0, 1], [1, 1, 1]]), 2, 0.0, 0.0, seed(rng)
    # Mutation scrambles every child, so only the elite can keep the optimum.
    yield ones, np.array([[1] * 30, [0] * 30, [1] * 30]), 2, 0.5, 0.5, seed(rng)
    for p, n in [(2, 3), (3, 4), (4, 4), (5, 6)] * 3:
        f = partial(weighted_bits, point(rng, n))
        yield f, rng.integers(0, 2, (p, n)), p // 2, 0.8, 0.2, seed(rng)


def test_genetic_minimize(student):
    student.genetic_minimize.check(genetic_minimize_cases, rules.is_generation)


def two_camp_cases(rng):
    def camps(n):
        return np.tile([[0] * n, [1] * n], (400, 1))

    yield public(rules.count_ones, camps(4), 1, 1.0, 0.0, 0)
    yield rules.count_ones, camps(2), 1, 1.0, 0.0, seed(rng)
    yield rules.count_ones, camps(2), 1, 0.25, 0.0, seed(rng)


def test_genetic_minimize_selects_and_crosses(student):
    student.genetic_minimize.check(two_camp_cases, rules.breeds_as_it_should)


def mutation_cases(rng):
    yield public(rules.count_ones, np.zeros((300, 6), dtype=int), 1, 0.0, 0.2, 0)
    yield rules.count_ones, np.zeros((300, 4), dtype=int), 1, 1.0, 0.3, seed(rng)


def test_genetic_minimize_mutates(student):
    student.genetic_minimize.check(mutation_cases, rules.mutates_as_it_should)


def flipping_cases(rng):
    # Larger than the mutation cases, so that a fault of mutation is shown on one of those.
    for generations in 2, 3:
        yield rules.count_ones, np.ones((310, 4), dtype=int), generations, 0.0, 1.0, seed(rng)


def test_genetic_minimize_renews_each_generation(student):
    student.genetic_minimize.check(flipping_cases, rules.alternates_as_it_should)


def long_run_cases(rng):
    # Every bit starts wrong, so flips in both directions are needed.
    target = rng.permutation(np.arange(24) % 2)
    yield partial(wrong_bits, target), np.tile(1 - target, (20, 1)), 60, 0.9, 0.04, seed(rng)


def test_genetic_minimize_gets_close(student):
    student.genetic_minimize.check(long_run_cases, rules.gets_close)


def test_genetic_minimize_follows_its_seed(student):
    start = np.zeros((4, 20), dtype=int)
    first, again, other = (
        student.genetic_minimize(rules.count_ones, start, 1, 0.5, 0.5, s) for s in (1, 1, 2)
    )
    assert np.array_equal(first, again), "The same seed gave two different populations."
    assert not np.array_equal(first, other), "Two seeds gave the same population."
