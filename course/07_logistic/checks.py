from functools import cache
from itertools import permutations, product

import numpy as np

from grader.checks import as_array, public, require

from ..reference import logistic
from . import rules

NAN = np.nan
PAIR = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0])
TRIPLE = np.array([[1.0, 0.5], [-1.0, 2.0], [2.0, 1.0]]), np.array([1, 1, 0])


def score_cases(rng):
    yield public(np.array([0.0, 2.0]))
    yield public(np.array([-1000.0, -1.0, 1000.0]))
    yield np.array([0.0])
    yield np.array([-0.5])
    yield np.array([[1.0, -2.0], [3.0, 0.25]])
    yield np.array([-12.0, -8.0, 8.0, 12.0])
    yield np.array([-750.0, -400.0, -40.0, 40.0, 400.0, 750.0])
    yield np.array([-1e300, 1e300])
    for n in range(1, 11):
        yield rng.normal(0, 3, n)
    for n in range(1, 5):
        yield rng.normal(0, 3, (n, 3))


def test_sigmoid(student):
    student.sigmoid.check(score_cases)


def test_sigmoid_grad(student):
    student.sigmoid_grad.check(score_cases)


def probability_cases(rng):
    yield public(np.array([0.2, 0.5, 0.9]))
    yield public(np.array([[0.25, 0.75], [0.6, 0.1]]))
    yield np.array([0.5])
    yield np.array([0.01, 0.99])
    for n in range(1, 18):
        yield rng.uniform(0.01, 0.99, n).round(2)


def test_logit(student):
    student.logit.check(probability_cases)


def labelled_data(rng, count):
    """Small sets of samples with entries from -2 to 2, in up to three columns."""
    for i in range(count):
        n, d = 2 + i // 2, 1 + i % 3
        yield rng.uniform(-2, 2, (n, d)).round(1), rng.integers(0, 2, n)


def likelihood_cases(rng):
    yield public(np.array([0.0, 1.0]), *PAIR)
    yield public(np.array([0.5, -1.0]), *TRIPLE)
    yield np.array([1.0]), np.array([[2.0]]), np.array([0])
    yield np.zeros(2), *TRIPLE
    yield np.array([1.0, 0.5]), TRIPLE[0], np.array([1, 1, 1])
    yield np.array([3.0]), np.array([[2.0], [-2.0]]), np.array([0, 1])
    for X, y in labelled_data(rng, 16):
        yield rng.uniform(-1, 1, X.shape[1]).round(1), X, y


def test_log_likelihood(student):
    student.log_likelihood.check(likelihood_cases)


def gradient_cases(rng):
    yield from likelihood_cases(rng)
    yield np.array([20.0, -10.0]), *TRIPLE


def test_logistic_gradient(student):
    student.logistic_gradient.check(gradient_cases)


def prediction_cases(rng):
    yield public(np.array([1.0, -1.0]), np.array([[2.0, 1.0], [1.0, 1.0], [0.0, 3.0]]))
    yield public(np.array([0.5]), np.array([[0.4], [-0.4], [3.0]]))
    yield np.array([1.0]), np.array([[0.01]])
    yield np.zeros(2), TRIPLE[0]
    yield np.array([-30.0, 10.0]), TRIPLE[0]
    for X, _ in labelled_data(rng, 16):
        # Quarters multiply and add exactly, so a score of 0 is 0 in any order of summing.
        yield rng.integers(-8, 9, X.shape[1]) / 4, np.round(4 * X) / 4


def test_logistic_predict(student):
    student.logistic_predict.check(prediction_cases)


def ascent_cases(rng):
    yield public(*PAIR, 0.5, 2)
    yield public(*TRIPLE, 0.1, 3)
    yield np.array([[2.0]]), np.array([0]), 1.0, 1
    yield *TRIPLE, 0.5, 1
    yield *TRIPLE, 0.2, 60
    for X, y in labelled_data(rng, 16):
        yield X, y, round(rng.uniform(0.05, 0.3), 2), int(rng.integers(2, 8))


def batch_ascent_cases(rng):
    yield *PAIR, 0.5, 0
    yield from ascent_cases(rng)


def test_gradient_ascent(student):
    student.gradient_ascent.check(batch_ascent_cases)


def test_stochastic_gradient_ascent(student):
    student.stochastic_gradient_ascent.check(ascent_cases)


def any_order_cases(rng):
    """Rows that are equal or orthogonal, for which every order gives the same weights."""
    yield public(np.eye(2), np.array([1, 0]), 1.0, 1, 0)
    yield public(np.eye(6), np.array([1, 0, 0, 1, 1, 0]), 1.0, 1, 0)
    yield public(np.array([[1.0, 2.0], [1.0, 2.0]]), np.array([1, 1]), 0.5, 3, 0)
    yield np.array([[2.0]]), np.array([0]), 0.5, 4, 7
    yield np.eye(16), np.arange(16) % 2, 0.5, 1, 3
    for n in range(2, 19):
        a, b = rng.uniform(0.5, 1.5, 2).round(1)
        kinds = rng.integers(0, 2, n // 2 + 1)
        X, y = np.array([[a, b], [-b, a]])[kinds], rng.integers(0, 2, 2)[kinds]
        yield X, y, round(rng.uniform(0.1, 1), 1), 1 + n % 4, int(rng.integers(1000))


def test_decaying_gradient_ascent(student):
    student.decaying_gradient_ascent.check(any_order_cases, rules.visits_every_row)


@cache
def two_pass_outcomes():
    """The 36 pairs of orders in which two passes can visit TRIPLE, and the weights of each."""
    X, y = TRIPLE
    orders = list(product(permutations(range(3)), repeat=2))
    outcomes = np.zeros((len(orders), 2))
    for w, (first, second) in zip(outcomes, orders, strict=True):
        for step, order in ((1.0, first), (0.5, second)):
            for i in order:
                w += step * logistic.logistic_gradient(w, X[[i]], y[[i]])
    return orders, outcomes


def test_decaying_gradient_ascent_shuffles(student):
    orders, outcomes = two_pass_outcomes()

    def orders_used(seed):
        w = as_array(student.decaying_gradient_ascent(*TRIPLE, 1.0, 2, seed), "w", (2,))
        misses = np.abs(outcomes - w).max(axis=1)
        require(
            misses.min() < 1e-5, "No order of visiting each row once a pass gives your weights."
        )
        return orders[misses.argmin()]

    # A right answer fails one of these with a chance of about 6^-11.
    used = [orders_used(seed) for seed in range(12)]
    require(
        set(used) != {orders[0]},
        "The rows are always visited in their given order. Shuffle them for each pass.",
        mistake="not_shuffled",
    )
    require(
        used[:5] == [orders_used(seed) for seed in range(5)],
        "The same seed gave different results. Draw every order from a generator made from it.",
        mistake="seed_ignored",
    )
    require(
        any(first != second for first, second in used),
        "Every pass uses the same order. Seed once, and draw a new order for each pass.",
        mistake="shuffled_once",
    )
    require(len(set(used)) > 1, "Every seed gives the same orders.", mistake="fixed_seed")


def softmax_cases(rng):
    yield public(np.array([[1.0], [-2.0]]), np.array([0, 2]), 3, 0.3, 1)
    yield public(TRIPLE[0], np.array([2, 0, 1]), 3, 0.5, 2)
    yield public(np.array([[100.0], [-80.0]]), np.array([0, 1]), 2, 1.0, 2)
    yield *PAIR, 2, 0.5, 3
    yield *PAIR, 4, 0.5, 2
    # One row's scores dwarf the other's, so a single shift for the whole matrix gives 0/0.
    yield np.array([[100.0], [-0.01]]), np.array([1, 0]), 3, 1.0, 2
    # Two scores of a row are huge and far apart, so clipping them changes the probabilities.
    yield np.array([[100.0], [70.0]]), np.array([0, 1]), 3, 1.0, 2
    for X, _ in labelled_data(rng, 15):
        classes = int(rng.integers(2, 5))
        y = rng.integers(0, classes, len(X))
        yield X, y, classes, round(rng.uniform(0.05, 0.3), 2), int(rng.integers(2, 7))


def test_softmax_regression(student):
    student.softmax_regression.check(softmax_cases)


def with_gaps(rng, complete, d):
    """Some complete rows, shuffled with three rows that each lack some entries but not all."""
    X = rng.uniform(-5, 5, (complete + 3, d)).round(1)
    for row in X[complete:]:
        row[rng.permutation(d)[: rng.integers(1, d)]] = NAN
    return rng.permutation(X)


def impute_cases(rng):
    X = np.array([[1.0, NAN], [2.0, 4.0], [NAN, 0.0], [9.0, 11.0]])
    yield public(X, "mean", 0.0)
    yield public(X, "constant", -1.0)
    yield public(X, "drop", 0.0)
    yield X, "constant"
    for strategy in ("mean", "constant", "drop"):
        yield np.array([[1.0, 0.0]]), strategy, 7.0
        yield np.array([[NAN, NAN], [3.0, -2.0]]), strategy, 7.0
    for n in range(1, 5):
        for strategy in ("mean", "constant", "drop"):
            yield with_gaps(rng, n, 2 + n // 2), strategy, round(rng.normal(), 1)


def test_impute(student):
    student.impute.check(impute_cases)


def has_clear_neighbors(X):
    """No two distances tie, so that a mistaken choice of rows is recognised too."""
    has_gap = np.isnan(X).any(axis=1)
    squares = np.sort(np.nansum((X[has_gap, None] - X[~has_gap]) ** 2, axis=2))
    return np.all(np.diff(squares) > 1e-3)


def neighbor_cases(rng):
    yield public(np.array([[1.0, 10], [2, 20], [9, 90], [3, NAN]]), 2)
    yield public(np.array([[NAN, 0, 0], [1.0, 3, 0], [7, 2, 2], [4, 9, NAN]]), 1)
    yield np.array([[1.0, 2], [3, 4]]), 1
    yield np.array([[1.0, 50], [4, 1], [0, NAN]]), 1
    yield np.array([[1.0, 10], [2, 20], [9, 90], [3, NAN]]), 3
    yield np.array([[0.0, 10], [3, 20], [9, 90], [5, NAN], [5.5, NAN], [6.5, NAN]]), 1
    yield np.array([[1.0, 2, 3], [2, 4, 9], [8, 0, 1], [NAN, 3.5, NAN]]), 2
    for i in range(14):
        while not has_clear_neighbors(X := with_gaps(rng, 4 + i // 3, 2 + i // 5)):
            pass
        yield X, 1 + i % 3


def test_impute_by_neighbors(student):
    student.impute_by_neighbors.check(neighbor_cases)


def has_stable_fits(X):
    complete = X[~np.isnan(X).any(axis=1)]
    return np.linalg.svd(complete - complete.mean(axis=0), compute_uv=False)[-1] > 2


def model_cases(rng):
    yield public(np.array([[1.0, 3], [2, 5], [3, 7], [5, NAN], [NAN, 9]]))
    corners = np.array([[0.0, 0, 1], [2, 0, 2], [0, 2, 4], [2, 3, 9]])
    yield public(np.vstack([corners, [1, 1, NAN], [NAN, 3, NAN]]))
    yield corners
    yield np.array([[NAN, 4], [0.0, 1], [2, 2]])
    for i in range(17):
        while not has_stable_fits(X := with_gaps(rng, 5 + i // 3, 2 + i // 6)):
            pass
        yield X


def test_impute_by_model(student):
    student.impute_by_model.check(model_cases)
