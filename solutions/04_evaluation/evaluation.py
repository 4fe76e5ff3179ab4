# mlkata:ff9a50bd6eac
"""Evaluation: splitting data, measuring a learner, and telling a real difference from luck."""

import math

import numpy as np


def error_rate(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the share of the predictions that are wrong, a number from 0 to 1.

    y, predictions: shape (n,), n >= 1. Labels are integers or strings, of any number of classes.

    >>> float(error_rate(np.array([0, 1, 2, 2]), np.array([0, 1, 0, 2])))
    0.25
    """
    return float(np.mean(y != predictions))


def mean_squared_error(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the mean of (prediction - y)^2 over the n samples.

    y, predictions: numbers, shape (n,), n >= 1.

    >>> float(mean_squared_error(np.array([1.0, 2.0]), np.array([2.0, -1.0])))
    5.0
    """
    residuals = predictions - y
    return float(np.mean(residuals**2))


def holdout_split(y: np.ndarray, test_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Split the samples at random into a training set and a test set, class by class.

    y: shape (n,), integer or string labels in any order.
    test_fraction: a class of m samples sends test_fraction * m of them to the test set, rounded up
        or down as you like. That product is always from 1 to m - 1.
    seed: an integer from 0 up. The same seed gives the same split; other seeds give other splits.

    Return (train, test): two integer arrays of row numbers, in any order, which between them hold
    each of 0, ..., n - 1 exactly once.

    >>> y = np.array([0, 0, 0, 0, 1, 1])
    >>> train, test = holdout_split(y, 0.5, 0)
    >>> sorted(y[train].tolist()), sorted(y[test].tolist())
    ([0, 0, 1], [0, 0, 1])
    """
    rng = np.random.default_rng(seed)
    in_test = np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        members = rng.permutation(np.flatnonzero(y == label))
        in_test[members[: round(test_fraction * len(members))]] = True
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)


def kfold_split(y: np.ndarray, k: int, seed: int) -> list[np.ndarray]:
    """Deal the samples at random into k folds, spreading every class evenly.

    y: shape (n,), integer or string labels in any order. Every class has k samples or more.
    k: 2 or more. It need not divide the size of a class.
    seed: an integer from 0 up. The same seed gives the same folds; other seeds put other samples
        together.

    Return a list of k integer arrays of row numbers, one a fold, which between them hold each of
    0, ..., n - 1 exactly once. For every class, its counts in any two folds differ by 1 at most.
    The order of the folds, and within a fold, is free.

    >>> y = np.array([0, 0, 0, 0, 1, 1])
    >>> [sorted(y[fold].tolist()) for fold in kfold_split(y, 2, 0)]
    [[0, 0, 1], [0, 0, 1]]
    """
    rng = np.random.default_rng(seed)
    # Shuffle each class, stack the classes into one deck, and deal it round like cards.
    piles = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    deck = np.concatenate(piles)
    return [deck[fold::k] for fold in range(k)]


def bootstrap_split(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw a bootstrap sample of n rows, and find the rows that it left out.

    n: the number of samples, from 2 to 1000.
    seed: an integer from 0 up. The same seed gives the same draws; other seeds give other draws.

    Return (train, test), integer arrays of row numbers in any order. train holds n independent,
    uniform draws from 0, ..., n - 1, repeats included. test holds, once each, the rows that were
    never drawn; it may be empty.

    >>> y = np.array(["a", "b", "c", "d", "e"])
    >>> train, test = bootstrap_split(5, 0)
    >>> len(y[train]), len(set(y[train])) + len(test)
    (5, 5)
    """
    rng = np.random.default_rng(seed)
    train = rng.integers(0, n, size=n)
    return train, np.setdiff1d(np.arange(n), train)


def confusion_counts(y: np.ndarray, predictions: np.ndarray) -> tuple[int, int, int, int]:
    """Return the counts (TP, FP, FN, TN), in that order.

    y, predictions: integers in {0, 1}, shape (n,), n >= 1. The positive class is 1, and either
    class may be absent. A false positive (FP) is a true 0 predicted as 1; a false negative (FN) is
    a true 1 predicted as 0.

    >>> counts = confusion_counts(np.array([1, 0, 0, 0, 0, 0]), np.array([1, 1, 1, 0, 0, 0]))
    >>> [int(count) for count in counts]
    [1, 2, 0, 3]
    """
    tp = int(np.sum((y == 1) & (predictions == 1)))
    fp = int(np.sum((y == 0) & (predictions == 1)))
    fn = int(np.sum((y == 1) & (predictions == 0)))
    tn = int(np.sum((y == 0) & (predictions == 0)))
    return tp, fp, fn, tn


def precision_recall_f1(y: np.ndarray, predictions: np.ndarray) -> tuple[float, float, float]:
    """Return (precision, recall, F1) for the positive class 1.

        P = TP / (TP + FP)      R = TP / (TP + FN)      F1 = 2 P R / (P + R)

    y, predictions: integers in {0, 1}, shape (n,), n >= 1. Any of the three whose denominator is
    zero is 0.

    >>> scores = precision_recall_f1(np.array([1, 1, 1, 1, 0]), np.array([1, 0, 0, 0, 1]))
    >>> np.round(scores, 3).tolist()
    [0.5, 0.25, 0.333]
    """
    tp, fp, fn, _ = confusion_counts(y, predictions)
    precision = tp / (tp + fp) if tp + fp else 0.0
    recall = tp / (tp + fn) if tp + fn else 0.0
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return precision, recall, f1


def pr_curve(y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the precision-recall curve as (precision, recall).

    y: integers in {0, 1}, shape (n,), with at least one 1.
    scores: any real numbers, shape (n,), unsorted, perhaps tied. Higher means more likely 1.

    Each distinct score is a threshold, from the highest to the lowest, and a sample is predicted
    positive when its score is >= the threshold. Both arrays have one entry a threshold: no end
    point is added and no point is dropped.

    >>> precision, recall = pr_curve(np.array([1, 1, 0, 0]), np.array([0.4, 0.9, 0.4, 0.1]))
    >>> np.round(precision, 3).tolist(), np.round(recall, 3).tolist()
    ([1.0, 0.667, 0.5], [0.5, 1.0, 1.0])
    """
    thresholds = np.unique(scores)[::-1]
    # Row i marks the samples that threshold i calls positive, so tied samples enter together.
    called = scores >= thresholds[:, None]
    tp = np.sum(called & (y == 1), axis=1)
    precision = tp / np.sum(called, axis=1)
    recall = tp / np.sum(y == 1)
    return precision, recall


def roc_curve(y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the ROC curve as (fpr, tpr), with FPR = FP / (FP + TN) and TPR = TP / (TP + FN).

    y: integers in {0, 1}, shape (n,), with both classes present.
    scores: any real numbers, shape (n,), unsorted, perhaps tied. Higher means more likely 1.

    The first point is (0, 0). Then each distinct score is a threshold, from the highest to the
    lowest, and a sample is predicted positive when its score is >= the threshold. So t distinct
    scores give two arrays of shape (t + 1,), and the last point is (1, 1).

    >>> fpr, tpr = roc_curve(np.array([1, 1, 0, 0]), np.array([0.4, 0.9, 0.4, 0.1]))
    >>> np.round(fpr, 3).tolist(), np.round(tpr, 3).tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    # No score reaches an infinite threshold, which gives the point (0, 0).
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    called = scores >= thresholds[:, None]
    fpr = np.sum(called & (y == 0), axis=1) / np.sum(y == 0)
    tpr = np.sum(called & (y == 1), axis=1) / np.sum(y == 1)
    return fpr, tpr


def auc(y: np.ndarray, scores: np.ndarray) -> float:
    """Return the area under the ROC curve, a number from 0 to 1.

    It equals the share of the (positive, negative) pairs in which the positive sample has the
    higher score, a tied pair counting half.

    y: integers in {0, 1}, shape (n,), with both classes present. The positive class is 1.
    scores: any real numbers, shape (n,), unsorted, perhaps tied.

    >>> round(float(auc(np.array([1, 1, 0, 0]), np.array([0.4, 0.9, 0.4, 0.1]))), 3)
    0.875
    """
    positives, negatives = scores[y == 1], np.sort(scores[y == 0])
    # Bisection counts, for each positive, the negatives below it and those level with it.
    below = np.searchsorted(negatives, positives, side="left")
    level = np.searchsorted(negatives, positives, side="right") - below
    return float(np.sum(below + level / 2) / (len(positives) * len(negatives)))


def cost_sensitive_error(y: np.ndarray, predictions: np.ndarray, cost: np.ndarray) -> float:
    """Return the mean cost of the predictions, over all n samples.

    y, predictions: integers from 0 to c - 1, shape (n,), n >= 1. A class may be absent.
    cost: shape (c, c), c >= 2, with zeros on the diagonal. cost[i, j] is the price of predicting j
        when the truth is i.

    >>> cost = np.array([[0.0, 1.0], [5.0, 0.0]])
    >>> float(cost_sensitive_error(np.array([1, 1, 0, 0]), np.array([0, 1, 0, 0]), cost))
    1.25
    """
    prices = cost[y, predictions]
    return float(np.mean(prices))


def binomial_test(errors: int, m: int, epsilon0: float, alpha: float) -> tuple[float, bool]:
    """Test the claim "the true error rate is at most epsilon0" on one test set.

    errors: how many of the m test samples were wrong, with 0 <= errors <= m and 1 <= m <= 100.
    epsilon0: the claimed rate, strictly between 0 and 1.
    alpha: the significance level, which is the critical value for the p-value.

    Return (p_value, reject). The p-value is the exact probability that a learner with the error
    rate epsilon0 gets `errors` or more of m samples wrong. reject is whether p_value < alpha.

    >>> p_value, reject = binomial_test(3, 4, 0.5, 0.05)
    >>> round(float(p_value), 4), bool(reject)
    (0.3125, False)
    """
    p_value = sum(
        math.comb(m, i) * epsilon0**i * (1 - epsilon0) ** (m - i) for i in range(errors, m + 1)
    )
    return p_value, bool(p_value < alpha)


def t_test(error_rates: np.ndarray, epsilon0: float, critical: float) -> tuple[float, bool]:
    """Test the claim "the true error rate is epsilon0" on the results of k runs.

        t = sqrt(k) (mean - epsilon0) / s

    where s is the sample standard deviation of the rates, whose variance divides by k - 1.

    error_rates: shape (k,), k >= 2, not all equal.
    critical: the two-sided critical value of t with k - 1 degrees of freedom.

    Return (t, reject). t keeps its sign, and reject is whether |t| > critical.

    >>> t, reject = t_test(np.array([0.1, 0.2, 0.3]), 0.5, 4.303)
    >>> round(float(t), 3), bool(reject)
    (-5.196, True)
    """
    k = len(error_rates)
    t = float(np.sqrt(k) * (np.mean(error_rates) - epsilon0) / np.std(error_rates, ddof=1))
    return t, bool(abs(t) > critical)


def paired_cv_t_test(
    errors_a: np.ndarray, errors_b: np.ndarray, critical: float
) -> tuple[float, bool]:
    """Test the claim "learners A and B are equally good" on their errors in the same k folds.

        d = errors_a - errors_b      t = sqrt(k) mean(d) / s

    where s is the sample standard deviation of d, whose variance divides by k - 1.

    errors_a, errors_b: error rates, shape (k,), k >= 2. If they agree in every fold, t is 0. In all
        other cases the differences are not all equal.
    critical: the two-sided critical value of t with k - 1 degrees of freedom.

    Return (t, reject). t keeps its sign, and reject is whether |t| > critical.

    >>> t, reject = paired_cv_t_test(np.array([0.1, 0.4, 0.2]), np.array([0.2, 0.6, 0.5]), 4.303)
    >>> round(float(t), 3), bool(reject)
    (-3.464, False)
    """
    differences = errors_a - errors_b
    if not np.any(differences):
        return 0.0, False
    # Equally good learners have differences whose true mean is zero.
    return t_test(differences, 0.0, critical)


def friedman_nemenyi(
    errors: np.ndarray, critical: float, q: float
) -> tuple[np.ndarray, float, bool, float]:
    """Compare k learners on N data sets by their ranks.

    On each data set the lowest error has rank 1, and tied learners share the mean of the ranks that
    they cover. With r_j the mean rank of learner j, and no further correction for ties,

        chi2 = 12 N / (k (k + 1)) * (sum_j r_j^2 - k (k + 1)^2 / 4)
        F    = (N - 1) chi2 / (N (k - 1) - chi2)
        CD   = q sqrt(k (k + 1) / (6 N))

    errors: shape (N, k), a row a data set, N >= 2 and k >= 2. The denominator of F is never zero.
    critical: the critical value of F.
    q: Nemenyi's critical value for k learners.

    Return (mean_ranks, F, reject, CD). mean_ranks has shape (k,), and reject is whether
    F > critical. CD is returned whether or not the test rejects.

    >>> errors = np.array([[0.1, 0.2, 0.3], [0.2, 0.3, 0.4], [0.1, 0.3, 0.5], [0.1, 0.4, 0.4]])
    >>> mean_ranks, F, reject, CD = friedman_nemenyi(errors, 5.143, 2.344)
    >>> np.round(mean_ranks, 3).tolist(), round(float(F), 3), bool(reject), round(float(CD), 3)
    ([1.0, 2.125, 2.875], 24.429, True, 1.657)
    """
    N, k = errors.shape
    # A learner with b better ones, in a group of e equal ones, covers the ranks b + 1 to b + e.
    better = np.sum(errors[:, None, :] < errors[:, :, None], axis=2)
    equal = np.sum(errors[:, None, :] == errors[:, :, None], axis=2)
    ranks = better + (equal + 1) / 2
    mean_ranks = ranks.mean(axis=0)
    chi2 = 12 * N / (k * (k + 1)) * (np.sum(mean_ranks**2) - k * (k + 1) ** 2 / 4)
    F = float((N - 1) * chi2 / (N * (k - 1) - chi2))
    CD = q * math.sqrt(k * (k + 1) / (6 * N))
    return mean_ranks, F, bool(critical < F), CD


# F1 is the harmonic mean of the precision P and the recall R. Write it with the true positives,
# the true negatives and the number of samples N.
# Symbols:
#   TP: 1, 2, ...
#   FP: 1, 2, ...
#   FN: 1, 2, ...
#   TN: 1, 2, ...
# Abbreviations:
#   P = TP/(TP + FP)
#   R = TP/(TP + FN)
#   N = TP + FP + FN + TN
# Start from: 2 P R/(P + R)
# End with: an expression in TP, TN and N alone.
derive_f1 = r"""
2 P R/(P + R)
= 2/(1/P + 1/R)                    # divide above and below by precision times recall
= 2/((TP + FP)/TP + (TP + FN)/TP)  # turn both definitions upside down
= 2 TP/(2 TP + FP + FN)            # add the fractions, which share a denominator
= 2 TP/(N + TP - TN)               # the errors are all samples less the right ones
"""


# A bootstrap sample draws m times, with replacement, from m rows. Each draw misses a given row
# with probability 1 - 1/m. Find q, the share of the rows that a large bootstrap sample leaves
# out.
# Symbols:
#   m: 1, 2, ...
# Abbreviations:
#   q = lim_{m -> oo} (1 - 1/m)^m
# Start from: lim_{m -> oo} (1 - 1/m)^m
# End with: an expression in numbers alone.
derive_bootstrap_limit = r"""
lim_{m -> oo} (1 - 1/m)^m
= exp(lim_{m -> oo} m ln(1 - 1/m))  # take the logarithm; the exponential is continuous
= exp(lim_{t -> 0} ln(1 - t)/t)     # substitute the reciprocal, which tends to zero
= exp(lim_{t -> 0} -1/(1 - t))      # L'Hopital's rule, as both parts tend to zero
= 1/e                               # the denominator tends to one
"""


# Question quiz_leak_selection
# A study has 100 patients and 5,000 genes. Using all the patients, it keeps the 20 genes that
# agree best with the diagnosis. It then deals the patients into ten stratified folds, trains on
# nine and tests on the tenth in turn, and averages the errors. It reports 95% accuracy, but gets
# 52% on new patients. Where is the leak?
#
# - (a) The folds were stratified by the diagnosis.
# - (b) The genes were chosen before the split.
# - (c) Every patient was used for training in nine of the ten rounds.
# - (d) The ten errors were averaged.
#
# Set `quiz_leak_selection` to one letter, in quotes.
quiz_leak_selection = "b"


# Question quiz_leak_patients
# You have 2,000 X-rays, ten from each of 200 patients, and want a model for patients who have
# never been seen. Which test set gives an honest estimate?
#
# - (a) A random fifth of the X-rays, stratified by the diagnosis.
# - (b) Two X-rays from each patient, so that all are represented.
# - (c) Each X-ray in turn, by leave-one-out.
# - (d) All the X-rays of 40 random patients.
#
# Set `quiz_leak_patients` to one letter, in quotes.
quiz_leak_patients = "d"


# Question quiz_f1_by_hand, draw 0000000000a04c38
# Of 308 patients, 11 are ill. A test flags 42 patients, and 7 of those are ill. What is its F1?
#
# Set `quiz_f1_by_hand` to the number, to within 0.002, or to code that works it out.
quiz_f1_by_hand = 0.2641509433962264


# Question quiz_metric_screening
# One person in 500 has a disease that is fatal if missed. Whoever your model flags gets a
# harmless second test, and the clinic can give that to 5% of the people. Among the models that
# keep to this limit, which measure should choose?
#
# - (a) Accuracy
# - (b) Precision
# - (c) Recall
# - (d) The false positive rate
#
# Set `quiz_metric_screening` to one letter, in quotes.
quiz_metric_screening = "c"


# Question quiz_metric_rare
# A fraud detector has a true positive rate of 90% and a false positive rate of 1%. One payment in
# 10,000 is a fraud. The staff complain that nearly every alarm is false. Which measure would have
# warned you?
#
# - (a) Precision
# - (b) Recall
# - (c) The area under the ROC curve
# - (d) Accuracy
#
# Set `quiz_metric_rare` to one letter, in quotes.
quiz_metric_rare = "a"


# Question quiz_auc_by_hand, draw 000000000084bb32
# Three positives have the scores 3, 4, 8, and four negatives have the scores 5, 7, 4, 5. What is
# the AUC?
#
# Set `quiz_auc_by_hand` to the number, to within 0.002, or to code that works it out.
quiz_auc_by_hand = 0.375


# Question quiz_not_significant
# Over ten folds, learner A has a mean error of 11% and learner B of 13%. The paired t test gives
# t = -1.4, against a critical value of 2.262. What follows?
#
# - (a) The two learners are equally good, at the 5% level.
# - (b) These folds cannot tell the gap from luck.
# - (c) A is significantly better, since t is negative and below the critical value.
# - (d) There is a 95% chance that A is the better learner.
#
# Set `quiz_not_significant` to one letter, in quotes.
quiz_not_significant = "b"


# Question quiz_cost_by_hand, draw 00000000001f874a
# On 150 samples a classifier misses 21 positives and raises 17 false alarms. A miss costs 14 and
# a false alarm costs 1. What is the cost-sensitive error?
#
# Set `quiz_cost_by_hand` to the number, to within 0.002, or to code that works it out.
quiz_cost_by_hand = 2.0733333333333333
