import itertools

import numpy as np

from grader.checks import public

from . import rules

ATTRIBUTES = [
    ["green", "dark", "pale"],
    ["curled", "bent", "stiff"],
    ["dull", "muffled", "crisp"],
    ["hard", "soft", "sticky"],
]


def hypothesis_space_size_cases(rng):
    yield public(np.array([3, 2, 2]))
    yield public(np.array([2]))
    yield np.array([9])
    yield np.array([3, 3, 3])
    yield np.full(8, 9)
    for d in (2, 3, 4, 5) * 4:
        yield rng.integers(2, 10, d)


def test_hypothesis_space_size(student):
    student.hypothesis_space_size.check(hypothesis_space_size_cases)


def table(*rows):
    """Rows such as "green curled +", as X and y."""
    cells = np.array([row.split() for row in rows])
    return cells[:, :-1], (cells[:, -1] == "+").astype(int)


def version_space_cases(rng):
    yield public(*table("green curled +", "dark stiff -"))
    yield public(
        *table(
            "green curled muffled +",
            "dark curled muffled +",
            "green stiff crisp -",
            "dark bent dull -",
        )
    )
    yield table("green +")
    yield table("green +", "dark +")
    yield table("green +", "green -")
    yield table("green curled +")
    yield table("dark stiff -", "green stiff +")
    yield table("green curled +", "dark stiff +", "green stiff -")
    yield table("green curled +", "dark curled -", "green stiff -")
    yield table("yes no +", "no yes -")  # a value counts only in its own column
    for d, n in [(2, 3), (3, 3), (3, 5), (4, 4), (4, 8)] * 3:
        codes = rng.integers(0, 3, (n, d))
        asked = rng.permutation(d)[: d // 2]
        codes[1, asked] = codes[0, asked]
        y = np.all(codes[:, asked] == codes[0, asked], axis=1).astype(int)
        order = rng.permutation(n)
        yield np.array(ATTRIBUTES)[np.arange(d), codes[order]], y[order]


def test_version_space(student):
    student.version_space.check(version_space_cases, rules.is_version_space)


def off_training_error_cases(rng):
    learner = np.array([[1, 1, 1], [0, 0, 1]]), np.array([0.75, 0.25])
    world = np.array([1, 0, 0]), np.array([0.5, 0.4, 0.1])
    yield public(*learner, *world, np.array([0]))
    yield public(np.array([[0, 1, 1]]), np.array([1.0]), *world, np.array([1]))
    for train in [], [2], [1, 1], [2, 0], [0, 1, 2]:
        yield *learner, *world, np.array(train, dtype=int)
    yield np.array([[1, 0, 0]]), np.array([1.0]), *world, np.array([1])
    for k, n in itertools.product((1, 2, 3, 5), (3, 5, 8)):
        learner = rng.integers(0, 2, (k, n)), rng.dirichlet(np.ones(k))
        yield *learner, rng.integers(0, 2, n), rng.dirichlet(np.ones(n)), rng.integers(0, n, n // 2)


def test_off_training_error(student):
    student.off_training_error.check(off_training_error_cases)


def pac_sample_size_cases(rng):
    yield public(37, 0.1, 0.05, True)
    yield public(37, 0.1, 0.05, False)
    for realizable in True, False:
        yield 1, 0.5, 0.5, realizable
        yield 2, 0.25, 0.1, realizable
        yield 1, 0.1, 0.3, realizable  # size / delta is small and not whole
        yield 10**12, 0.01, 0.001, realizable
    for digits in range(1, 9):
        for realizable in True, False:
            while True:
                size = int(rng.integers(2, 10**digits))
                epsilon, delta = rng.uniform(0.02, 0.4, 2).round(3).tolist()
                bounds = np.log([size / delta, 2 * size / delta]) / [epsilon, 2 * epsilon**2]
                # Next to a whole number, a rounding error could change the answer.
                if np.all(np.abs(bounds - bounds.round()) > 0.01):
                    break
            yield size, epsilon, delta, realizable


def test_pac_sample_size(student):
    student.pac_sample_size.check(pac_sample_size_cases)


def bias_variance_cases(rng):
    yield public(np.array([[1.0, 4], [3, 8]]), np.array([3.0, 3]), np.array([3.5, 2.5]))
    yield public(np.array([[0.0], [2], [7]]), np.array([1.0]), np.array([0.5]))
    yield np.array([[2.0]]), np.array([5.0]), np.array([5.0])
    yield np.array([[1.0, 2, 6]]), np.array([1.0, 3, 3]), np.array([0.0, 3, 5])
    yield np.array([[0.0, 1], [2, 5]]), np.array([1.0, 3]), np.array([1.0, 3])
    for k, n in itertools.product((2, 3, 4, 7), (1, 2, 3, 6)):
        truth = rng.uniform(-5, 5, n).round(1)
        predictions = truth + rng.normal(size=n) + rng.normal(size=(k, n))
        yield predictions.round(2), truth, (truth + rng.normal(size=n)).round(2)


def test_bias_variance(student):
    student.bias_variance.check(bias_variance_cases)
