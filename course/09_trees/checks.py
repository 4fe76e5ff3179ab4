"""Hidden checks of the chapter on decision trees."""

import numpy as np

from grader.checks import public

ALPHABETS = (
    np.array([0, 1, 2, 3, 4]),
    np.array(["no", "yes", "maybe", "never", "not yet"]),
    np.array([-1, 1, -7, 40, 1000]),
)


def column(rng, n, kinds):
    """n draws from up to `kinds` symbols, with uneven shares."""
    alphabet = ALPHABETS[rng.integers(len(ALPHABETS))]
    return rng.choice(alphabet[:kinds], n, p=rng.dirichlet(np.full(kinds, 4.0)))


def label_cases(rng):
    yield public(np.array([0, 0, 1, 1]))
    yield public(np.array(["yes", "yes", "no", "no", "no"]))
    yield public(np.array([-1, 5, 5, 20]))
    yield np.array([7])
    yield np.array([0, 0, 0])
    yield np.array(["no", "no"])
    yield np.array([-1, 1, 1])
    yield np.array([0, 2, 2, 2])
    yield np.array([3, 1, 4, 0, 2])
    for n in [*range(4, 20), 40, 100]:
        yield column(rng, n, rng.integers(2, 6))


def split_cases(rng):
    yield public(np.array([1, 1, 1, 0, 0]), np.array(["yes", "yes", "no", "no", "no"]))
    yield public(np.array(["a", "b", "b", "c", "c", "c"]), np.array([-1, -1, 5, 5, 5, 20]))
    yield np.array([3]), np.array([1])
    yield np.array([0, 1]), np.array([0, 1])
    yield np.array(["a", "a", "a"]), np.array([0, 1, 1])
    yield np.array([0, 1, 2]), np.array(["no", "no", "no"])
    yield np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    yield np.array([9, -2, 4, 0]), np.array([0, 2, 2, 2])
    yield np.array([5, 2, 5, 2, 5, 2, 5]), np.array([0, 1, 2, 1, 0, 0, 1])
    for n in [*range(5, 19), 40, 80]:
        yield column(rng, n, rng.integers(2, 5)), column(rng, n, rng.integers(2, 5))


def test_entropy(student):
    student.entropy.check(label_cases)


def test_info_gain(student):
    student.info_gain.check(split_cases)


def test_gini(student):
    student.gini.check(label_cases)
