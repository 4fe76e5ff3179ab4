"""Hidden checks of the chapter on evaluation."""

import numpy as np

from grader.checks import as_array, as_list, as_parts, public, require

from . import rules

NAMES = np.array(["cat", "dog", "emu", "fox"])
# Two-sided critical values of t at 5%, by the number of runs.
T_CRITICAL = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 8: 2.365, 10: 2.262}
NEMENYI_Q = {2: 1.960, 3: 2.344, 4: 2.569, 5: 2.728}
TWO_CLASSES = np.tile([0, 0, 1], 30)


def arrays(*lists):
    return tuple(np.array(values) for values in lists)


def any_seed(rng):
    return int(rng.integers(1_000_000))


def shuffled_labels(rng, sizes):
    names = NAMES if rng.random() < 0.4 else np.array([-1, 3, 0, 7])
    return rng.permutation(np.repeat(names[: len(sizes)], sizes))


def rows_of(value):
    return tuple(sorted(as_array(value, "the rows", shape=(None,), dtype=int).tolist()))


def require_seeded(draw):
    """`draw(seed)` has so many possible results that two never agree by chance."""
    first = draw(0)
    require(
        draw(0) == first,
        "The same seed gave two different results. Take every random choice from a generator "
        "made from the seed, also when the seed is 0.",
        mistake="seed_ignored",
    )
    require(
        len({first, draw(1), draw(2)}) == 3,
        "Different seeds chose the same rows. Which rows go where has to be random, and to depend "
        "on the seed.",
        mistake="not_random",
    )


def error_rate_cases(rng):
    yield public(*arrays([0, 1, 2, 2], [0, 1, 0, 2]))
    yield public(*arrays(["cat", "dog", "dog"], ["dog", "dog", "cat"]))
    yield arrays([1], [1])
    yield arrays([1], [-1])
    for n in range(2, 20):
        labels = NAMES if n % 4 == 0 else np.arange(-1, 3)
        yield rng.choice(labels, n), rng.choice(labels, n)


def test_error_rate(student):
    student.error_rate.check(error_rate_cases)


def mean_squared_error_cases(rng):
    yield public(*arrays([1.0, 2.0], [2.0, -1.0]))
    yield public(*arrays([3, 0, -2], [3, 2, -1]))
    yield arrays([0.5], [2.0])
    yield arrays([1.5, -2.0], [1.5, -2.0])
    for n in range(2, 20):
        yield tuple(rng.normal(0, 3, (2, n)).round(2))


def test_mean_squared_error(student):
    student.mean_squared_error.check(mean_squared_error_cases)


def holdout_cases(rng):
    yield public(np.array([0, 0, 0, 0, 1, 1, 1, 1]), 0.25, 0)
    yield public(np.array(list("abaabaabab")), 0.5, 1)
    yield np.array([5, 5]), 0.5, 2
    yield np.array([1, 0, 1, 0]), 0.5, 3
    yield np.array([0, 1] * 6 + [1]), 0.3, 4
    # Eighths are exact in floating point, so no way of rounding is caught out by 0.1 * 30.
    for case in range(14):
        sizes = rng.integers(8, 12 + case, 2 + case % 3)
        yield shuffled_labels(rng, sizes), int(rng.integers(1, 8)) / 8, any_seed(rng)
    # With so many classes, a split that ignores them is never even by luck.
    yield rng.permutation(np.repeat(np.arange(24), 4)), 0.25, any_seed(rng)


def test_holdout_split(student):
    student.holdout_split.check(holdout_cases, rules.is_stratified_holdout)


def test_holdout_split_is_seeded(student):
    def draw(seed):
        _, test = as_parts(student.holdout_split(TWO_CLASSES, 0.5, seed), "train", "test")
        return rows_of(test)

    require_seeded(draw)


def kfold_cases(rng):
    yield public(np.array([0, 0, 0, 0, 1, 1]), 2, 0)
    yield public(np.array(list("abaabaab")), 3, 1)
    yield np.array([4, 4, 4]), 3, 2
    yield np.array([1, 0, 1, 0]), 2, 3
    yield np.array([0, 1] * 4 + [1] * 3), 4, 4
    for case in range(14):
        k = 2 + case // 4
        yield shuffled_labels(rng, rng.integers(k, 3 * k, 2 + case % 3)), k, any_seed(rng)
    yield rng.permutation(np.repeat(np.arange(12), 4)), 4, any_seed(rng)


def test_kfold_split(student):
    student.kfold_split.check(kfold_cases, rules.are_stratified_folds)


def test_kfold_split_is_seeded(student):
    def draw(seed):
        folds = as_list(student.kfold_split(TWO_CLASSES, 3, seed), "the folds")
        return frozenset(rows_of(fold) for fold in folds)

    require_seeded(draw)


def bootstrap_cases(rng):
    yield public(5, 0)
    yield public(500, 1)
    for n in [2, 2, 2, *range(3, 16), 40, 1000]:
        yield n, any_seed(rng)


def test_bootstrap_split(student):
    student.bootstrap_split.check(bootstrap_cases, rules.is_bootstrap)


def bootstrap_sample(student, n, seed):
    train, _ = as_parts(student.bootstrap_split(n, seed), "train", "test")
    return rows_of(train)


def test_bootstrap_split_is_seeded(student):
    require_seeded(lambda seed: bootstrap_sample(student, 40, seed))


def test_bootstrap_split_reaches_every_row(student):
    drawn = {row for seed in range(16) for row in bootstrap_sample(student, 3, seed)}
    require(
        drawn == {0, 1, 2},
        f"With n = 3, sixteen seeds drew only the rows {sorted(drawn)}. Look at both ends of the "
        "range that you draw from.",
        mistake="row_never_drawn",
    )


def binary_cases(rng):
    yield public(*arrays([1, 0, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0]))
    yield public(*arrays([1, 1, 1, 1, 0], [1, 0, 0, 0, 1]))
    yield public(*arrays([1, 0], [0, 0]))
    yield from (arrays([y], [prediction]) for y in (0, 1) for prediction in (0, 1))
    yield arrays([1, 0], [0, 1])
    for n in range(4, 20):
        yield tuple(rng.integers(0, 2, (2, n)))


def test_confusion_counts(student):
    student.confusion_counts.check(binary_cases)


def test_precision_recall_f1(student):
    student.precision_recall_f1.check(binary_cases)


def scored_cases(rng):
    yield public(*arrays([0, 1, 0, 1, 0], [0.3, 0.8, 0.6, 0.5, 0.1]))
    yield public(*arrays([1, 0, 1, 0, 0, 1], [0.4, 0.4, 0.9, 0.1, 0.4, 0.4]))
    yield arrays([0, 1], [0.2, 0.7])
    yield arrays([1, 0], [-3.0, 2.0])
    yield arrays([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5])
    yield arrays([0, 1, 0], [0.5001, 0.5002, 0.5003])
    yield arrays([0, 0, 1, 1, 0], [-1, 0, 2, 0, 3])
    for n in [*range(7, 20), 40]:
        y = rng.permutation(np.arange(n) < rng.integers(2, n - 1)).astype(int)
        yield y, rng.normal(y, 2).round(3) if n % 2 else rng.integers(0, n // 3 + 1, n) / 20
    # Sorts order a long run of ties each in their own way, which tells them apart.
    yield np.arange(41) ** 2 % 7 % 2, np.arange(41) % 3 / 2


def pr_cases(rng):
    yield from scored_cases(rng)
    yield arrays([1], [0.3])
    yield arrays([1, 1], [0.3, 0.6])


def test_pr_curve(student):
    student.pr_curve.check(pr_cases, rules.is_pr_curve)


def test_roc_curve(student):
    student.roc_curve.check(scored_cases, rules.is_roc_curve)


def test_auc(student):
    student.auc.check(scored_cases)


def cost_cases(rng):
    cost = [[0.0, 1.0], [5.0, 0.0]]
    yield public(*arrays([1, 1, 0, 0], [0, 1, 0, 0], cost))
    yield public(*arrays([2, 0, 1], [0, 1, 1], [[0, 2, 3], [4, 0, 5], [9, 7, 0]]))
    yield arrays([1], [1], cost)
    yield arrays([0], [1], cost)
    yield arrays([2, 2], [0, 2], [[0, 1, 2], [3, 0, 4], [5, 6, 0]])
    for n in range(3, 19):
        c = 2 + n % 3
        yield *rng.integers(0, c, (2, n)), rng.uniform(1, 9, (c, c)).round(1) * (1 - np.eye(c))


def test_cost_sensitive_error(student):
    student.cost_sensitive_error.check(cost_cases)


def binomial_cases(rng):
    yield public(3, 4, 0.5, 0.05)
    yield public(6, 10, 0.3, 0.05)
    yield 0, 1, 0.2, 0.05
    yield 1, 1, 0.02, 0.05
    yield 3, 4, 0.25, 0.1
    yield 3, 4, 0.25, 0.05
    yield 6, 10, 0.3, 0.01
    yield 1, 1, 0.5, 0.5  # exactly on the boundary
    for m in [*range(5, 17), 40, 100]:
        epsilon0 = float(rng.uniform(0.1, 0.5))
        yield int(rng.binomial(m, epsilon0 + 0.15)), m, epsilon0, float(rng.choice([0.05, 0.1]))


def test_binomial_test(student):
    student.binomial_test.check(binomial_cases)


def spread_out(rng, k):
    """Return k numbers around 0 whose deviation is too large for an epsilon guard to matter."""
    return rng.permutation(np.linspace(-0.06, 0.06, k)) + rng.uniform(-0.02, 0.02, k)


def t_cases(rng):
    yield public(np.array([0.1, 0.2, 0.3]), 0.5, 4.303)
    yield public(np.array([0.25, 0.35, 0.2, 0.4]), 0.25, 3.182)
    yield np.array([0.25, 0.75]), 0.5, 12.706
    yield np.array([0.4, 0.5, 0.6]), 0.1, 4.303
    yield np.array([0.4, 0.5, 0.6]), 0.3, 4.303
    yield np.array([0.4, 0.5, 0.6]), 0.3, 2.92
    yield np.array([0.0, 0.0, 0.0, 0.5]), 0.375, 2.0  # exactly on the boundary
    for k, critical in [*T_CRITICAL.items()] * 2:
        yield 0.3 + spread_out(rng, k), round(rng.uniform(0.15, 0.45), 2), critical


def test_t_test(student):
    student.t_test.check(t_cases)


def paired_cases(rng):
    yield public(*arrays([0.1, 0.4, 0.2], [0.2, 0.6, 0.5]), 4.303)
    yield public(*arrays([0.3, 0.1], [0.3, 0.1]), 12.706)
    yield *arrays([0.25, 0.5, 0.5], [0.5, 0.25, 0.5]), 4.303
    yield *arrays([0.25, 0.5], [0.25, 0.25]), 12.706
    yield *arrays([0.1, 0.4, 0.2], [0.2, 0.6, 0.5]), 2.92
    yield *arrays([0.5, 0.8, 0.6], [0.1, 0.3, 0.3]), 4.303
    for k, critical in [*T_CRITICAL.items()] * 2:
        errors_b = rng.uniform(0.25, 0.5, k)
        yield errors_b + rng.uniform(-0.12, 0.12) + spread_out(rng, k), errors_b, critical


def test_paired_cv_t_test(student):
    student.paired_cv_t_test.check(paired_cases)


def friedman_cases(rng):
    table = np.array([[0.1, 0.2, 0.3], [0.2, 0.3, 0.4], [0.1, 0.3, 0.5], [0.1, 0.4, 0.4]])
    yield public(table, 5.143, 2.344)
    yield public(np.array([[0.3, 0.1, 0.2], [0.4, 0.2, 0.1]]), 19.0, 2.344)
    yield np.array([[0.1, 0.2], [0.2, 0.1]]), 161.4, 1.960
    yield np.array([[0.2, 0.2, 0.2], [0.1, 0.3, 0.2]]), 19.0, 2.344
    yield np.array([[0.3, 0.1, 0.3, 0.3], [0.1, 0.1, 0.2, 0.4]]), 9.277, 2.569
    yield table, 27.0, 2.344
    yield table, 10.92, 2.344  # between chi2 and F
    yield np.array([[0.1, 0.2]] * 3 + [[0.2, 0.1]]), 1.0, 1.960  # exactly on the boundary
    for case in range(15):
        N, k = 3 + case // 3, 2 + case % 4
        errors = (rng.integers(1, 6, (N, k)) + np.arange(k)) / 20
        # Two data sets that disagree keep the denominator of F away from zero.
        errors[:2, :2] = [[0.1, 0.2], [0.25, 0.15]]
        yield errors, float(rng.uniform(1, 5)), NEMENYI_Q[k]


def test_friedman_nemenyi(student):
    student.friedman_nemenyi.check(friedman_cases)
