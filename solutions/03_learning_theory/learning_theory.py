# mlkata:c4ffc4951db1
"""Learning theory: hypothesis spaces, no free lunch, sample sizes, bias and variance."""

import itertools
import math

import numpy as np


def hypothesis_space_size(value_counts: np.ndarray) -> int:
    """Count the conjunctive hypotheses over attributes with the given numbers of values.

    A hypothesis asks of each attribute either one particular value or "*", any value. One further
    hypothesis, the empty one, calls every sample negative. value_counts is an integer array of
    shape (d,), with d from 1 to 8 and entries from 2 to 9.

    >>> int(hypothesis_space_size(np.array([3, 2, 2])))
    37
    """
    choices = [int(count) + 1 for count in value_counts]
    return math.prod(choices) + 1


def version_space(X: np.ndarray, y: np.ndarray) -> set[tuple[str, ...]]:
    """Return the set of all conjunctive hypotheses that agree with every training sample.

    X is an (n, d) array of strings, a sample a row, with d from 1 to 4. y has shape (n,) and
    holds 1 for a positive sample and 0 for a negative one. At least one sample is positive.

    A hypothesis is a tuple of d strings, each a value of its attribute or "*". It covers a sample
    if every entry is "*" or equals the sample's value. It agrees with the data if it covers all
    the positive samples and no negative one. Where none does, return an empty set.

    >>> X = np.array([["green", "curled"], ["dark", "stiff"]])
    >>> sorted(" ".join(hypothesis) for hypothesis in version_space(X, np.array([1, 0])))
    ['* curled', 'green *', 'green curled']
    """

    def covers(hypothesis: tuple[str, ...], sample: list[str]) -> bool:
        return all(asked in ("*", value) for asked, value in zip(hypothesis, sample, strict=True))

    positives, negatives = X[y == 1].tolist(), X[y == 0].tolist()
    # Whatever covers the first positive sample has that sample's value or "*" in each place.
    candidates = itertools.product(*[(value, "*") for value in positives[0]])
    return {
        hypothesis
        for hypothesis in candidates
        if all(covers(hypothesis, sample) for sample in positives)
        and not any(covers(hypothesis, sample) for sample in negatives)
    }


def off_training_error(
    hypotheses: np.ndarray,
    chances: np.ndarray,
    target: np.ndarray,
    p: np.ndarray,
    train: np.ndarray,
) -> float:
    """Return a learner's expected error on the points outside its training set.

    The world has n points, numbered from 0. Point x turns up with probability p[x] and has the
    true label target[x], 0 or 1. train is an integer array of the points trained on: it may be
    empty, and may list a point twice. The learner then picks row h of the (k, n) array hypotheses
    with probability chances[h], and labels point x as hypotheses[h, x]. The result is

        Σ_h Σ_{x not in train} chances[h] * p[x] * [hypotheses[h, x] ≠ target[x]],

    where [...] is 1 if true and 0 if not. p is used as it is, not rescaled to the unseen points.

    >>> hypotheses, chances = np.array([[1, 1, 1], [0, 0, 1]]), np.array([0.75, 0.25])
    >>> target, p = np.array([1, 0, 0]), np.array([0.5, 0.4, 0.1])
    >>> round(float(off_training_error(hypotheses, chances, target, p, np.array([0]))), 4)
    0.4
    """
    unseen = ~np.isin(np.arange(len(p)), train)
    wrong = hypotheses != target
    errors = wrong[:, unseen] @ p[unseen]
    return float(chances @ errors)


def pac_sample_size(size: int, epsilon: float, delta: float, realizable: bool) -> int:
    """Return how many samples the PAC bound asks for, with a space of `size` hypotheses.

    That is the smallest whole m for which the bound on the chance of failure is at most delta:

    - if realizable is True (some hypothesis is perfect), the bound is size * exp(-m * epsilon);
    - if it is False, the bound is 2 * size * exp(-2 * m * epsilon²).

    size is from 1 to 10**12, epsilon from 0.01 to 0.5, and delta from 0.001 to 0.5.

    >>> pac_sample_size(37, 0.1, 0.05, True), pac_sample_size(37, 0.1, 0.05, False)
    (67, 365)
    """
    if realizable:
        least = math.log(size / delta) / epsilon
    else:
        least = math.log(2 * size / delta) / (2 * epsilon**2)
    return math.ceil(least)


def bias_variance(
    predictions: np.ndarray, truth: np.ndarray, observed: np.ndarray
) -> tuple[float, float, float]:
    """Return (squared bias, variance, noise) of a learner, each averaged over n test points.

    predictions has shape (k, n), with k, n >= 1. Row i holds what the model trained on the i-th
    of k training sets predicts. truth holds the points' true values and observed their noisy
    labels, both of shape (n,). At one point, with the mean taken over the k models:

    - the squared bias is (mean prediction - truth)²;
    - the variance is the mean of (prediction - mean prediction)², dividing by k;
    - the noise is (observed - truth)².

    >>> predictions = np.array([[1.0, 4.0], [3.0, 8.0]])
    >>> parts = bias_variance(predictions, np.array([3.0, 3.0]), np.array([3.5, 2.5]))
    >>> [float(part) for part in parts]
    [5.0, 2.5, 0.25]
    """
    average = predictions.mean(axis=0)
    squared_bias = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    noise = np.mean((observed - truth) ** 2)
    return float(squared_bias), float(variance), float(noise)


# A hypothesis with error above eps fits m samples with probability below (1 - eps)^m, which is at
# most e^(-eps m). So the chance that any of H hypotheses does is at most H e^(-eps m). Find how
# many samples bring that down to delta. Treat m as a real number.
# Symbols:
#   eps: the error allowed (between 0 and 1)
#   delta: the chance of failure allowed (between 0 and 1)
#   H: the number of hypotheses, also written |H| (1, 2, ...)
#   m: the number of samples (positive)
# Start from: H e^(-eps m) <= delta
# End with: m alone on one side, and on the other an expression in H, eps and delta alone.
derive_pac_bound = r"""
H e^(-eps m) <= delta
ln(H) - eps m <= ln(delta)      # the logarithm is increasing, and turns products into sums
eps m >= ln(H) + ln(1/delta)    # move the constant over; changing signs turns it round
m >= (ln(H) + ln(1/delta))/eps  # dividing by something positive keeps the direction
"""


# At one input, a model trained on a random sample predicts f. The label y is the true value t
# plus noise that is independent of f. Split the expected squared error into the bias B, the
# variance V and the noise N.
# Symbols:
#   f: the prediction (random)
#   eps: the noise (random, with mean 0)
#   t: the true value (real)
# Abbreviations:
#   y = t + eps
#   f_bar = E[f]
#   B = f_bar - t
#   V = E[(f - f_bar)^2]
#   N = E[eps^2]
# Facts:
#   E[eps] = 0
#   E[f eps] = 0
# Start from: E[(f - y)^2]
# End with: an expression in B, V and N alone.
derive_bias_variance = r"""
E[(f - y)^2]
# Write the label as truth plus noise, and expand the square.
= E[(f - t)^2] - 2 E[(f - t) eps] + E[eps^2]
# The cross term vanishes, since the noise is independent and its mean is zero.
= E[(f - t)^2] + N
# Subtract the mean prediction and add it back.
= E[(f - f_bar + f_bar - t)^2] + N
# Expand again; the bias is constant, so it comes out of the expectation.
= E[(f - f_bar)^2] + 2 (f_bar - t) E[f - f_bar] + (f_bar - t)^2 + N
# Deviations from the mean average to zero, so this cross term vanishes too.
= V + B^2 + N
"""


# Question quiz_kind_of_learning
# A bakery has three years of records: for each day, the weather forecast, the day of the week,
# and the number of loaves that customers asked for. It wants to predict that number for tomorrow.
# What kind of learning is this?
#
# - (a) Supervised classification
# - (b) Unsupervised learning
# - (c) Supervised regression
# - (d) Reinforcement learning
#
# Set `quiz_kind_of_learning` to one letter, in quotes.
quiz_kind_of_learning = "c"


# Question quiz_count_conjunctions, draw 000000000017746b
# Three attributes have 7, 5 and 5 values. How many hypotheses are in the space of conjunctions
# over them, as the lesson counts it?
#
# Set `quiz_count_conjunctions` to the number, to within 0.01, or to code that works it out.
quiz_count_conjunctions = 289


# Question quiz_unseen_melon
# The version space holds `(*, curled, muffled)`, `(*, curled, *)` and `(*, *, muffled)`. You may
# cut open one more melon. Which is sure to shrink the version space, whether it is ripe or not?
#
# - (a) A pale one with a curled root and a muffled sound
# - (b) A green one with a stiff root and a muffled sound
# - (c) A dark one with a stiff root and a dull sound
#
# Set `quiz_unseen_melon` to one letter, in quotes.
quiz_unseen_melon = "b"


# Question quiz_free_lunch_claim
# On fresh e-mails, one spam filter is reliably better than another. What follows from the no free
# lunch theorem?
#
# - (a) There are other labellings of the unseen e-mails on which it is worse.
# - (b) The difference is luck, and will vanish when more e-mails are tested.
# - (c) It has less inductive bias than the other filter.
# - (d) It must be worse on some other task that people care about.
#
# Set `quiz_free_lunch_claim` to one letter, in quotes.
quiz_free_lunch_claim = "a"


# Question quiz_variance_of_models, draw 000000000069eb03
# A learner is trained on four different training sets. At a point whose true value is 4, the four
# models predict 11, 8, 7, 4. What is the variance term at that point? Divide by the number of
# models.
#
# Set `quiz_variance_of_models` to the number, to within 0.01, or to code that works it out.
quiz_variance_of_models = 6.25


# Question quiz_remedy_for_plateau
# A model gets 24% of its 50,000 training samples wrong, and 25% of the validation samples. People
# who see the same data get 3% wrong. What is most likely to help?
#
# - (a) Collecting another 50,000 training samples
# - (b) A stronger penalty on large parameters
# - (c) Nothing, since the errors are equal and the rest is noise
# - (d) A more flexible model
#
# Set `quiz_remedy_for_plateau` to one letter, in quotes.
quiz_remedy_for_plateau = "d"


# Question quiz_remedy_for_gap
# A model with 2,000 features gets none of its 300 training samples wrong, and 30% of the
# validation samples, which come from the same source. What is most likely to help?
#
# - (a) Training it for longer
# - (b) A penalty on large parameters
# - (c) Adding the products of pairs of features
# - (d) Nothing, since a training error of 0 cannot be improved
#
# Set `quiz_remedy_for_gap` to one letter, in quotes.
quiz_remedy_for_gap = "b"
