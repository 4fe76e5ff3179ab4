"""Evaluation in plain Python: lists, loops and the standard library."""

import math
import random
import statistics
from collections import Counter, defaultdict


def error_rate(y, predictions):
    right = sum(1 for a, b in zip(y, predictions, strict=True) if a == b)
    return 1 - right / len(y)


def mean_squared_error(y, predictions):
    total = 0
    for a, b in zip(y, predictions, strict=True):
        total += (b - a) ** 2
    return total / len(y)


def _rows_by_class(y):
    groups = defaultdict(list)
    for row, label in enumerate(y):
        groups[label].append(row)
    return list(groups.values())


def holdout_split(y, test_fraction, seed):
    chance = random.Random(seed)
    test = []
    for rows in _rows_by_class(y):
        test += chance.sample(rows, math.ceil(test_fraction * len(rows)))
    train = [row for row in range(len(y)) if row not in test]
    return train, test


def kfold_split(y, k, seed):
    chance = random.Random(seed)
    folds = [[] for _ in range(k)]
    for rows in _rows_by_class(y):
        chance.shuffle(rows)
        for place, row in enumerate(rows):
            folds[place % k].append(row)
    return folds


def bootstrap_split(n, seed):
    dice = random.Random(seed)
    drawn = sorted(dice.randint(0, n - 1) for _ in range(n))
    return drawn, list(set(range(n)) - set(drawn))


def confusion_counts(y, predictions):
    pairs = Counter(zip(y, predictions, strict=True))
    return [pairs[1, 1], pairs[0, 1], pairs[1, 0], pairs[0, 0]]


def precision_recall_f1(y, predictions):
    tp, fp, fn, _ = confusion_counts(y, predictions)
    p = tp / (tp + fp + 1e-12)
    r = tp / (tp + fn + 1e-12)
    return p, r, 2 * p * r / (p + r + 1e-12)


def pr_curve(y, scores):
    precision, recall = [], []
    for cut in sorted(set(scores), reverse=True):
        p, r, _ = precision_recall_f1(y, [int(s >= cut) for s in scores])
        precision.append(p)
        recall.append(r)
    return precision, recall


def roc_curve(y, scores):
    fpr, tpr = [0], [0]
    for threshold in sorted(set(scores))[::-1]:
        tp, fp, fn, tn = confusion_counts(y, [int(s >= threshold) for s in scores])
        fpr.append(fp / (fp + tn))
        tpr.append(tp / (tp + fn))
    return fpr, tpr


def auc(y, scores):
    u, v = roc_curve(y, scores)
    area = 0
    for i in range(len(u) - 1):
        area += (u[i + 1] - u[i]) * (v[i] + v[i + 1]) / 2
    return area


def cost_sensitive_error(y, predictions, cost):
    prices = [cost[truth][said] for truth, said in zip(y, predictions, strict=True)]
    return sum(prices) / len(prices)


def binomial_test(errors, m, epsilon0, alpha):
    below = sum(math.comb(m, i) * epsilon0**i * (1 - epsilon0) ** (m - i) for i in range(errors))
    p_value = 1 - below
    return p_value, p_value < alpha


def t_test(error_rates, epsilon0, critical):
    rates = [float(rate) for rate in error_rates]
    t = math.sqrt(len(rates)) * (statistics.mean(rates) - epsilon0) / statistics.stdev(rates)
    return t, abs(t) > critical


def paired_cv_t_test(errors_a, errors_b, critical):
    d = [float(a - b) for a, b in zip(errors_a, errors_b, strict=True)]
    value = math.sqrt(len(d)) * statistics.mean(d) / (statistics.stdev(d) + 1e-12)
    return value, int(abs(value) > critical)


def friedman_nemenyi(errors, critical, q):
    N, k = len(errors), len(errors[0])
    ranks = [0] * k
    for row in errors:
        for j in range(k):
            better = sum(other < row[j] for other in row)
            level = sum(other == row[j] for other in row)
            ranks[j] += (better + (level + 1) / 2) / N
    chi2 = 12 * N / (k * (k + 1)) * (sum(r * r for r in ranks) - k * (k + 1) ** 2 / 4)
    F = (N - 1) * chi2 / (N * (k - 1) - chi2)
    return ranks, F, critical < F, q * math.sqrt(k * (k + 1) / (6 * N))
