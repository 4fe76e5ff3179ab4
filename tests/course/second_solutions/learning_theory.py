"""Learning theory in plain loops, written from the statements alone."""

import itertools
import math
import statistics


def hypothesis_space_size(value_counts):
    total = 1
    for count in value_counts:
        total *= count + 1
    return total + 1


def version_space(X, y):
    def covers(hypothesis, row):
        return all(h in ("*", v) for h, v in zip(hypothesis, row, strict=True))

    choices = [[*set(column), "*"] for column in X.T]
    return {
        hypothesis
        for hypothesis in itertools.product(*choices)
        if all(covers(hypothesis, row) == label for row, label in zip(X, y, strict=True))
    }


def off_training_error(hypotheses, chances, target, p, train):
    total = 0
    for h in range(len(chances)):
        for x in range(len(p)):
            if x not in train and hypotheses[h][x] != target[x]:
                total += chances[h] * p[x]
    return total


def pac_sample_size(size, epsilon, delta, realizable):
    def bound(m):
        if realizable:
            return size * math.exp(-m * epsilon)
        return 2 * size * math.exp(-2 * m * epsilon**2)

    m = 0
    while bound(m) > delta:
        m += 1
    return m


def bias_variance(predictions, truth, observed):
    columns = predictions.T.tolist()
    n = len(columns)
    bias = sum((statistics.fmean(columns[i]) - truth[i]) ** 2 for i in range(n)) / n
    variance = sum(statistics.pvariance(column) for column in columns) / n
    noise = sum((observed[i] - truth[i]) ** 2 for i in range(n)) / n
    return [bias, variance, noise]
