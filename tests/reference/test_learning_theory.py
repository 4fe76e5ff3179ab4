import itertools
import re

import numpy as np
import pytest

from reference import learning_theory as theory


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("counts", [[2], [3, 2, 2], [3, 3, 3]])
def test_hypothesis_space_size_counts_the_distinct_concepts(counts):
    choices = [[(), range(count), *((value,) for value in range(count))] for count in counts]
    concepts = {frozenset(itertools.product(*allowed)) for allowed in itertools.product(*choices)}
    assert theory.hypothesis_space_size(np.array(counts)) == len(concepts)


def test_version_space_agrees_with_trying_every_pattern(rng):
    sizes = set()
    for _ in range(60):
        X, y = rng.choice(list("abc"), (4, 3)), rng.permutation([1, 0, 0, rng.integers(2)])
        fitting = {
            pattern
            for pattern in itertools.product("abc*", repeat=3)
            if [bool(re.match("".join(pattern).replace("*", "."), "".join(x))) for x in X]
            == y.tolist()
        }
        assert theory.version_space(X, y) == fitting
        sizes.add(len(fitting))
    assert sizes >= {0, 1, 3}


def test_no_learner_gets_a_free_lunch(rng):
    p, train = rng.dirichlet(np.ones(5)), np.array([3, 0, 3])
    for k in 1, 2, 6:
        learner = rng.integers(0, 2, (k, 5)), rng.dirichlet(np.ones(k))
        errors = [
            theory.off_training_error(*learner, np.array(target), p, train)
            for target in itertools.product([0, 1], repeat=5)
        ]
        assert np.mean(errors) == pytest.approx(p[[1, 2, 4]].sum() / 2)


def test_off_training_error_of_the_lessons_example():
    learner, p = (np.ones((1, 3), dtype=int), np.ones(1)), np.array([0.5, 0.4, 0.1])
    targets = np.array([[0, 1, 1], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
    errors = [theory.off_training_error(*learner, target, p, np.array([0])) for target in targets]
    assert errors == pytest.approx([0, 0.1, 0.4, 0.5])


@pytest.mark.parametrize(
    ("size", "eps", "delta"), [(1, 0.5, 0.5), (973, 0.1, 0.05), (10**12, 0.05, 0.001)]
)
def test_pac_sample_size_is_the_first_that_meets_the_bound(size, eps, delta):
    m = np.arange(10_000)
    bounds = {True: size * np.exp(-m * eps), False: 2 * size * np.exp(-2 * m * eps**2)}
    for realizable, bound in bounds.items():
        assert theory.pac_sample_size(size, eps, delta, realizable) == np.argmax(bound <= delta)


def test_bias_variance_and_noise_add_up_to_the_squared_error(rng):
    predictions, truth, noise = rng.normal(1, 2, (7, 5)), rng.normal(size=5), rng.normal(size=5)
    # Noise of either sign, equally often, has mean 0 exactly.
    error = np.mean([(predictions - truth - sign * noise) ** 2 for sign in (1, -1)])
    parts = theory.bias_variance(predictions, truth, truth + noise)
    assert sum(parts) == pytest.approx(error)
    assert parts[1:] == pytest.approx((predictions.var(axis=0).mean(), np.mean(noise**2)))
