import numpy as np

from grader.checks import award, public, require

from . import rules
from .pinwheels import pinwheel, three_tables


def column(*values):
    return np.array(values, dtype=float)[:, None]


def signs(rng, n):
    return rng.choice([-1, 1], n)


def uneven_weights(rng, n):
    counts = rng.integers(1, 20, n)
    return counts / counts.sum()


def error_cases(rng):
    weights, y = np.array([0.5, 0.375, 0.125]), np.array([1, 1, -1])
    yield public(weights, y, np.array([1, -1, -1]))
    yield public(weights, y, np.array([-1, 1, 1]))
    yield np.array([1.0]), np.array([1]), np.array([-1])
    yield weights, y, y
    yield weights, y, -y
    yield np.array([0.0, 0.25, 0.75]), y, np.array([-1, -1, -1])
    for n in range(2, 17):
        yield uneven_weights(rng, n), signs(rng, n), signs(rng, n)


def test_weighted_error(student):
    student.weighted_error.check(error_cases)


def alpha_cases(rng):
    yield public(0.2)
    yield public(0.0)
    yield from (0.5, 0.3, 0.75, 0.01, 0.99)
    yield from rng.uniform(0.02, 0.98, 15).round(4).tolist()


def test_adaboost_alpha(student):
    student.adaboost_alpha.check(alpha_cases, rules.is_alpha)


def update_cases(rng):
    weights, y = np.array([0.5, 0.375, 0.125]), np.array([1, 1, -1])
    yield public(np.full(4, 0.25), 0.5, np.array([1, 1, -1, -1]), np.array([1, 1, -1, 1]))
    yield public(weights, 1.0, y, np.array([1, -1, -1]))
    yield np.array([1.0]), 0.7, np.array([1]), np.array([-1])
    yield weights, 2.0, y, y
    yield weights, 2.0, y, -y
    for alpha in (0.0, -0.8, 5.0):
        yield weights, alpha, y, np.array([-1, 1, -1])
    yield np.array([0.0, 0.25, 0.75]), 0.3, y, np.array([-1, -1, -1])
    for n in range(2, 16):
        yield uneven_weights(rng, n), round(rng.uniform(-1, 2), 2), signs(rng, n), signs(rng, n)


def test_update_weights(student):
    student.update_weights.check(update_cases)


def stump_cases(rng):
    thirds, uneven = np.full(3, 1 / 3), np.array([0.1, 0.2, 0.4, 0.3])
    yield public(np.array([[5.0, 1], [5, 2], [5, 4]]), np.array([1, 1, -1]), thirds)
    yield public(column(1, 2, 3, 4), np.array([-1, 1, -1, 1]), uneven)
    yield public(column(1, 2, 3), np.array([1, -1, 1]), np.array([0.4, 0.2, 0.4]))
    yield column(-2, 1, 3), np.array([1, -1, 1]), np.array([0.4, 0.2, 0.4])  # 0 is not outside
    yield column(2), np.array([-1]), np.array([1.0])
    yield column(3, 3, 3), np.array([1, -1, 1]), thirds
    yield column(3, 1, 2), np.array([1, -1, 1]), thirds
    yield column(3, 1, 2), np.array([1, -1, -1]), thirds
    yield column(1, 2, 3), np.array([-1, -1, -1]), thirds
    yield column(1, 2, 3), np.array([-1, 1, -1]), np.array([0.5, 0.5, 0.0])
    # Equal values cannot be parted, and a fixed grid of thresholds misses the narrow gap.
    yield column(1, 2, 2, 3), np.array([-1, -1, 1, 1]), uneven
    yield column(0, 51.01, 51.02, 100), np.array([-1, -1, 1, 1]), uneven
    for n in range(4, 18):
        X = rng.integers(-6, 7, (n, 1 + n % 3)) / 2
        yield X, signs(rng, n), uneven_weights(rng, n)


def test_best_stump(student):
    student.best_stump.check(stump_cases, rules.is_best_stump)


def has_clear_rounds(X, y, rounds):
    """Say whether each round has one best labelling of X, so that tie-breaks change nothing."""
    above = np.vstack([values > values[:, None] for values in X.T])
    labellings = {tuple(row) for row in np.vstack([above, ~above]).tolist()}
    wrong = np.array(list(labellings)) != (y == 1)
    weights = np.full(len(y), 1 / len(y))
    for _ in range(rounds):
        errors = wrong @ weights
        best, second = errors.argsort()[:2]
        if errors[best] < 0.02 or errors[second] - errors[best] < 1e-3:
            return False
        weights = weights / np.where(wrong[best], 2 * errors[best], 2 - 2 * errors[best])
    return True


def boosting_cases(rng):
    X, y = column(*range(9)), np.array([1, 1, 1, 1, -1, -1, -1, 1, 1])
    yield public(X, y, 2)
    yield public(column(1, 2, 3), np.array([-1, 1, 1]), 3)
    yield X, y, 1
    yield np.array([[4.0, 1], [2, 2], [3, 3]]), np.array([1, 1, -1]), 2
    # The vote is right on every sample after three rounds, and the third stump is constant.
    yield X, y, 5
    yield column(1, 1, 2, 2), np.array([1, -1, 1, -1]), 2  # no stump beats chance
    for i in range(16):
        n, d, rounds = 6 + i // 3, 1 + i % 2, 2 + i % 3
        while True:
            X, y = rng.integers(0, 6, (n, d)).astype(float), signs(rng, n)
            if has_clear_rounds(X, y, rounds):
                break
        yield X, y, rounds


def test_adaboost(student):
    student.adaboost.check(boosting_cases, rules.is_boosted_model)


def model_cases(rng):
    X = column(1, 2, 3)
    yield public([(0.4, (0, 1.5, 1)), (0.7, (0, 2.5, -1))], X)
    yield public([(0.5, (0, 1.5, 1)), (0.5, (0, 2.5, 1))], X)
    yield [(1.0, (0, 2.0, -1))], X
    yield [(-0.5, (0, 1.5, 1))], X
    yield [(0.25, (0, 0.0, -1))], column(1)
    yield [(2.0, (0, 1.5, 1)), (0.5, (0, 1.5, -1)), (0.75, (0, 2.5, -1))], X
    for n in range(2, 18):
        d = 1 + n % 3
        # Eighths add exactly, so a score of 0 is 0 in any order of summing.
        model = [
            (int(rng.integers(1, 17)) / 8, (int(rng.integers(d)), threshold, polarity))
            for threshold, polarity in zip(
                (rng.integers(-4, 5, 2 + n // 4) / 2).tolist(),
                signs(rng, 2 + n // 4).tolist(),
                strict=True,
            )
        ]
        yield model, rng.integers(-3, 4, (n, d)).astype(float)


def test_adaboost_predict(student):
    student.adaboost_predict.check(model_cases)


def vote_cases(rng):
    yield public(np.array([["b", "c"], ["a", "b"], ["b", "a"]]))
    yield public(np.array([[1, -1, 1, -1], [1, 1, -1, -1], [-1, 1, -1, -1]]))
    yield np.array([[3, 0, 7]])
    yield np.array([[1], [-1]])
    yield np.array([[0], [5], [0], [9], [7]])
    yield np.array([[10, 2], [2, 10]])
    yield np.array([["no", "maybe"], ["no", "maybe"], ["yes", "no"]])
    for n in range(1, 15):
        labels = [[-1, 1], [0, 1, 2], ["cat", "dog", "horse"]][n % 3]
        yield rng.choice(labels, (2 + n // 2, 1 + n // 3))


def test_majority_vote(student):
    student.majority_vote.check(vote_cases)


def numbered_rows(n):
    """Distinct rows with distinct labels, so that a sample shows where each came from."""
    return np.arange(2.0 * n).reshape(n, 2), 10 + np.arange(n)


def bagging_cases(rng):
    yield public(rules.remember, *numbered_rows(3), 2, 0)
    yield public(rules.remember, *numbered_rows(8), 5, 1)
    yield rules.remember, *numbered_rows(1), 2, 0
    yield rules.remember, column(1, 2), np.array(["yes", "no"]), 1, 5
    yield rules.remember, *numbered_rows(4), 20, int(rng.integers(1000))
    for n in range(2, 18):
        X = rng.permutation(2 * n).reshape(n, 2) / 2
        yield rules.remember, X, signs(rng, n), 1 + n % 2, int(rng.integers(1000))


def test_bagging(student):
    student.bagging.check(bagging_cases, rules.are_bootstrap_models)


def test_bagging_follows_the_seed(student):
    X, y = numbered_rows(30)

    def sample(seed):
        return rules.drawn_rows(student.bagging(rules.remember, X, y, 1, seed), X, y, 1)

    first = sample(0)
    require(
        first == sample(0),
        "The same seed gave different samples. Draw them from a generator made from it.",
        mistake="seed_ignored",
    )
    require(first != sample(1), "Two seeds gave the same sample.", mistake="fixed_seed")


def forest_cases(rng):
    def seed():
        return int(rng.integers(1000))

    yield public(column(1, 2, 4), np.array(["no", "no", "yes"]), 2, 1, 0)
    yield public(np.array([[0.0, 5], [1, 3], [2, 4], [3, 1]]), np.array([0, 1, 0, 1]), 3, 2, 1)
    yield column(3), np.array([7]), 1, 1, 0
    yield column(2, 2, 2), np.array([0, 1, 1]), 4, 1, seed()
    # Only one column varies, and in the exclusive or no first cut need be an improvement.
    yield np.array([[5.0, 1, 0], [5, 2, 0], [5, 3, 0], [5, 4, 0]]), np.arange(4) % 2, 8, 1, seed()
    yield np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0]), 20, 2, seed()
    # Enough nodes to show how the columns are drawn.
    yield np.arange(8.0)[:, None] * [1, -2], np.arange(8) % 2, 24, 1, seed()
    X = np.column_stack([np.arange(12), np.arange(12) * 5 % 12, np.arange(12) % 2]) / 2
    yield X, np.arange(12) // 6, 64, 2, seed()
    for n in range(5, 17):
        labels = [[-1, 1], [0, 1, 2], ["cat", "dog", "horse"]][n % 3]
        X = rng.integers(-6, 7, (n, 2 + n % 3)) / 2
        yield X, rng.choice(labels, n), 1 + (n < 9), X.shape[1] - n % 2, seed()


def test_random_forest(student):
    student.random_forest.check(forest_cases, rules.is_random_forest)


def test_random_forest_follows_the_seed(student):
    # All the columns are as good, so the one that a node splits on shows what it drew.
    X, y = np.arange(12.0)[:, None] * np.arange(1, 5), np.arange(12) // 2 % 2

    def forest(seed):
        got = student.random_forest(X, y, 2, 1, seed)
        samples, trees = rules.forest_samples(got, len(y), 2)
        return samples, [feature for feature, _, _ in rules.forest_splits(samples, trees, X, y)]

    first = forest(0)
    require(
        first == forest(0),
        "The same seed gave different forests. Make every draw from a generator made from it.",
        mistake="seed_ignored",
    )
    require(first != forest(1), "Two seeds gave the same forest.", mistake="fixed_seed")


def has_clear_steps(X, y, rounds, rate):
    """Say whether the best cuts of each round all part the rows alike."""
    sides = {tuple((v <= t) ^ (v[0] <= t)) for v in X.T for t in np.unique(v)[:-1]}
    if len(sides) < 2:
        return False
    left = y - y.mean()
    for _ in range(rounds):
        fits = [np.where(s, left[s].mean(), left[~s].mean()) for s in map(np.array, sides)]
        errors = np.sum((left - np.array(fits)) ** 2, axis=1)
        best, second = errors.argsort()[:2]
        if errors[second] - errors[best] < 1e-4:
            return False
        left = left - rate * fits[best]
    return True


def gradient_cases(rng):
    X, y = column(1, 2, 4), np.array([1.0, 2, 6])
    yield public(X, y, 2, 0.5)
    yield public(np.array([[0.0, 3], [1, 1], [0, 2], [1, 5]]), np.array([4.0, 0, 1, 9]), 2, 1.0)
    yield X, y, 1, 1.0
    yield X, y, 2, 1.0
    yield X, np.full(3, 2.0), 2, 0.5
    yield column(3, 1), np.array([-1.0, 4]), 3, 1.0
    yield column(0, 0, 1, 1), np.array([0.0, 2, 0, 2]), 1, 0.5
    yield np.array([[7.0, 2], [7, 1], [7, 1]]), y, 2, 0.25
    # The first half are the same for every class, so that no known mistake depends on luck.
    for i, source in enumerate([np.random.default_rng(0)] * 7 + [rng] * 7):
        n, d, rounds, rate = 6 + i % 7, 1 + i % 3, 2 + i % 4, (0.1, 0.5, 1.0, 0.3, 0.8)[i % 5]
        while True:
            X, y = source.integers(-5, 6, (n, d)) / 2, source.normal(2, 3, n).round(1)
            if has_clear_steps(X, y, rounds, rate):
                break
        yield X, y, rounds, rate


def test_gradient_boosting(student):
    student.gradient_boosting.check(gradient_cases, rules.is_boosted_regression)


def report_cases(rng):
    yield public(*pinwheel(rng, 0.05, 100, 8)[:3])


def easy_cases(rng):
    """In every column, the classes lie far apart."""
    y = rng.permutation(100) % 2
    X = (10 * y[:, None] + rng.random((100, 5))).round(2)
    yield public(X, y, np.repeat([[0.5], [10.5], [10.4]], 5, axis=1))


def test_capstone(student):
    student.capstone.check(report_cases, rules.is_report)
    student.capstone.check(easy_cases, rules.is_right_report)


def hidden_scores(student, rng):
    """Return the accuracies on three hidden tables, and the estimates of them."""
    scores = []
    for X, y, X_new, truth in three_tables(rng):
        predictions, estimate = rules.read_report(student.capstone(X, y, X_new), len(truth))
        scores.append((np.mean(predictions == truth), estimate))
    accuracies, estimates = np.transpose(scores)
    require(
        accuracies.mean() >= 0.6,
        f"Accuracy on the hidden rows is {accuracies.mean():.1%}, where a coin gets 50%. Points "
        "need 60% at least. Are the columns on one scale, in the new rows too? Can your model draw "
        "a curved border?",
    )
    return accuracies, estimates


def test_capstone_accuracy(student, rng):
    accuracy = hidden_scores(student, rng)[0].mean()
    advice = " Tune which columns your model sees, and its settings." if accuracy < 0.8 else ""
    award(
        (accuracy - 0.65) / 0.15,
        f"Accuracy on the hidden rows is {accuracy:.1%}. The goal is 80%.{advice}",
    )


def test_capstone_estimate(student, rng):
    accuracies, estimates = hidden_scores(student, rng)
    distance = np.abs(estimates - accuracies).mean()
    advice = " Measure on rows that neither the fit nor the tuning saw." if distance > 0.08 else ""
    award(
        (0.14 - distance) / 0.06,
        f"On three further tables you expected {estimates.mean():.1%} and got "
        f"{accuracies.mean():.1%}. The mean distance is {distance:.3f}, and up to 0.08 is "
        f"honest.{advice}",
    )
