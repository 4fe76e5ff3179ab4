"""Hidden checks of the chapter on many classes and rare ones."""

from itertools import combinations

import numpy as np

from grader.checks import as_array, public, require

from . import rules

LABEL_SETS = [
    np.array([0, 1, 2, 3, 4]),
    np.array(["fir", "ash", "elm", "beech", "cedar"]),
    np.array([7, -1, 3, 12, 1]),
]
UNBALANCED = np.tile([0, 0, 1], 30)


def arrays(*lists):
    return tuple(np.array(values) for values in lists)


def any_seed(rng):
    return int(rng.integers(1_000_000))


def shuffled_labels(rng, case, sizes):
    return rng.permutation(np.repeat(LABEL_SETS[case % 3][: len(sizes)], sizes))


def require_seeded(function, *arguments):
    """The arguments allow so many results that two never agree by chance."""
    first, again, *others = (
        tuple(np.sort(as_array(function(*arguments, seed), "the result"), axis=None))
        for seed in (0, 0, 1, 2)
    )
    require(
        first == again,
        "The same seed gave two different results. Take every random choice from a generator "
        "made from the seed, also when the seed is 0.",
        mistake="seed_ignored",
    )
    require(
        len({first, *others}) == 3,
        "Different seeds made the same choice. It has to be random, and to depend on the seed.",
        mistake="not_random",
    )


def reduction_cases(rng):
    learner = rules.ridge_learner
    corners = [[0.0, 0.0], [4.0, 0.0], [0.0, 5.0]]
    yield public(*arrays(corners, [7, 3, 5], [[0.5, 1.0], [3.0, 1.0], [1.0, 4.0]]), learner)
    yield public(*arrays(corners, ["b", "c", "a"], [[1.9, 1.2], [1.1, 2.3], [5.0, 5.0]]), learner)
    yield *arrays([[0.0], [3.0]], [1, 0], [[2.5]]), learner
    # Here one-vs-one gives every class one vote, and in one-vs-rest every score is negative.
    X_train = [[5.0, 4.0], [4.0, 2.0], [6.0, 0.0], [4.0, 5.0], [5.0, 3.0], [2.0, 2.0]]
    # The second labelling turns the circle of wins round, so no order of voting breaks both ties.
    for y_train in ([5, 5, 8, 8, 2, 2], [2, 2, 8, 8, 5, 5]):
        yield *arrays(X_train, y_train, [[4.0, 6.0]]), learner
    for case in range(17):
        y = shuffled_labels(rng, case, rng.integers(1, 5, 2 + (case + 3) // 7))
        yield rng.normal(0, 2, (len(y), 2)), y, rng.normal(0, 2, (2 + case // 2, 2)), learner


def test_one_vs_one(student):
    student.one_vs_one.check(reduction_cases)


def test_one_vs_rest(student):
    student.one_vs_rest.check(reduction_cases)


def random_code(rng, classes, length, ternary):
    """Return a code with a +1 and a -1 in every column."""
    code = rng.choice([-1, 0, 1] if ternary else [-1, 1], (classes, length))
    code[:2] = [[1], [-1]]
    return rng.permuted(code, axis=0)


def ecoc_fit_cases(rng):
    X, fit = [[1.0], [2.0], [4.0]], rules.ridge_fit
    yield public(*arrays(X, [0, 1, 2], [[1, -1], [-1, 1], [1, 1]]), fit)
    yield public(*arrays(X, ["b", "a", "c"], [[1, 0], [-1, 1], [1, -1]]), fit)
    yield *arrays(X, [5, 2, 5], [[1], [-1]]), fit
    yield *arrays(X, [1, 2, 3], [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]), fit
    for case in range(16):
        classes = 3 + case // 6
        y = shuffled_labels(rng, case, rng.integers(1, 4, classes))
        code = random_code(rng, classes, rng.integers(2, 5), ternary=case % 2)
        yield rng.normal(0, 2, (len(y), 2)).round(1), y, code, fit


def test_ecoc_fit(student):
    student.ecoc_fit.check(ecoc_fit_cases)


def ecoc_decode_cases(rng):
    code = [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]
    yield public(*arrays([[-1, 1, 1]], code), "hamming")
    yield public(*arrays([[-1, 1, 1], [1, -1, -1]], code), "euclidean")
    for metric in ("hamming", "euclidean"):
        yield *arrays([[-1]], [[1], [-1]]), metric
        yield *arrays([[1, 1]], [[1, -1], [-1, 1]]), metric
        # The two metrics choose different rows here.
        yield *arrays([[1, 1, 1, 1]], [[-1, 1, 1, 1], [1, 0, 0, 0]]), metric
    for case in range(16):
        length = 3 + case // 3
        code = random_code(rng, rng.integers(2, 6), length, ternary=case % 4 > 1)
        outputs = rng.choice([-1, 1], (rng.integers(1, 5), length))
        yield outputs, code, ("hamming", "euclidean")[case % 2]


def test_ecoc_decode(student):
    student.ecoc_decode.check(ecoc_decode_cases, rules.is_decoding)


def resampling_cases(rng):
    yield public(np.array([0, 1, 0, 0, 1, 0]), 0)
    yield public(np.array(list("bcabbcbcba")), 1)
    yield np.array([1, 0]), 2
    yield np.array([1, 1, 0, 1, 1]), 3
    yield np.array([3, -1, 3, -1]), 4
    for case in range(14):
        yield shuffled_labels(rng, case, rng.integers(1, 5 + case, 2 + case // 5)), any_seed(rng)
    # Drawing 20 of 20 with replacement all but surely repeats one row and loses another.
    yield rng.permutation(np.repeat([0, 1, 2], [20, 23, 21])), any_seed(rng)


def test_undersample(student):
    student.undersample.check(resampling_cases, rules.is_undersampled)


def test_undersample_is_seeded(student):
    require_seeded(student.undersample, UNBALANCED)


def test_oversample(student):
    student.oversample.check(resampling_cases, rules.is_oversampled)


def test_oversample_is_seeded(student):
    # 40 extra rows from 50 leave a choice even to an answer that spreads them evenly.
    require_seeded(student.oversample, np.repeat([0, 1], [90, 50]))


def test_oversample_draws_each_repeat_afresh(student):
    y = np.repeat([0, 1], [5, 45])
    uses = np.bincount(rules.row_numbers(student.oversample(y, 0), len(y)))
    require(
        np.sum(uses > 1) > 1,
        "All 40 repeats of a class were the same row. Each repeat is a draw of its own.",
        mistake="one_row_repeated",
    )


def scattered_points(rng, n, d):
    """Return n points with no two pairs at nearly the same distance."""
    while True:
        X = rng.normal(0, 3, (n, d))
        distances = np.sort([0, *(np.linalg.norm(a - b) for a, b in combinations(X, 2))])
        if np.diff(distances).min() > 1e-3:
            return X


def smote_cases(rng):
    kite = np.array([[0.0, 0.0], [2.0, 2.0], [3.0, -0.5], [7.0, 4.0]])
    yield public(np.array([[0, 0], [1, 2]]), 3, 1, 0)
    yield public(kite, 6, 2, 1)
    yield np.array([[1.0], [4.0]]), 1, 1, 2
    yield kite, 2, 3, 3
    for case in range(14):
        n = 3 + case // 3
        X = scattered_points(rng, n, 2 + case % 2)
        yield X, int(rng.integers(1, 10)), int(rng.integers(1, n)), any_seed(rng)
    # Enough samples to see every segment. The first row's neighbour is Euclid's, not Manhattan's.
    yield kite, 160, 1, any_seed(rng)
    yield kite, 320, 2, any_seed(rng)


def test_smote(student):
    student.smote.check(smote_cases, rules.is_smote)


def test_smote_draws_evenly(student):
    # A third of the samples lie on each side. A fair draw is 6 deviations from the limit.
    corners = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]])
    new = as_array(student.smote(corners, 3000, 2, 0), "the result", (3000, 2))
    share = np.mean(np.abs(new[:, 1]) < 1e-9)
    require(
        abs(share - 1 / 3) < 0.052,
        f"With three rows and k = 2, {share:.0%} of the new samples lie on one side of the "
        "triangle, not a third. Every row, and each of its neighbours, must be equally likely.",
    )


def test_smote_is_seeded(student):
    require_seeded(student.smote, np.array([[0.0, 0.0], [1.0, 2.0], [4.0, 1.0]]), 4, 2)


def threshold_cases(rng):
    yield public(np.array([0.1, 0.22, 1.0]), 20, 80)
    yield public(np.array([0.5, 0.7, 0.8]), 30, 10)
    yield np.array([0.5]), 7, 7
    yield np.array([0.0, 1.0]), 1, 999
    yield np.array([0.0, 1.0]), 999, 1
    for m in range(2, 18):
        n_positive, n_negative = rng.integers(1, 60, 2).tolist()
        border = n_positive / (n_positive + n_negative)
        p = np.append(rng.random(m), border + np.array([-0.002, 0.002])).round(4)
        yield rng.permutation(p[np.abs(p - border) > 1e-3]), n_positive, n_negative


def test_threshold_moving(student):
    student.threshold_moving.check(threshold_cases, rules.is_prediction)
