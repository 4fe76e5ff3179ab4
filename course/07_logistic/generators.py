"""Fresh numbers for the questions on logistic regression."""

from itertools import combinations

import numpy as np

from ..reference import logistic


def _are_apart(answer, mistakes):
    """No rounding within the tolerance can take one of these numbers for another."""
    return all(abs(a - b) > 0.01 for a, b in combinations([answer, *mistakes.values()], 2))


def odds_update(rng):
    while True:
        p, w, more = rng.integers(10, 61) / 100, rng.integers(2, 10) / 10, int(rng.integers(2, 5))
        odds = p / (1 - p) * np.exp(w * more)
        answer = odds / (1 + odds)
        mistakes = {
            "odds": odds,
            "probability_scaled": p * np.exp(w * more),
            "probability_as_score": float(logistic.sigmoid(p + w * more)),
            "one_unit": float(logistic.sigmoid(logistic.logit(p) + w)),
        }
        if _are_apart(answer, mistakes):
            return {"p": p, "w": w, "more": more, "answer": answer, "mistakes": mistakes}


def single_update(rng):
    while True:
        w1, w2 = rng.integers(1, 10, 2) / [10, -10]
        x1, x2 = map(int, rng.integers(2, 5, 2))
        y, rate, z = int(rng.integers(2)), rng.integers(1, 6) / 10, w1 * x1 + w2 * x2
        error = y - float(logistic.sigmoid(z))
        answer = w1 + rate * error * x1
        mistakes = {
            "descends": w1 - rate * error * x1,
            "raw_score": w1 + rate * (y - z) * x1,
            "feature_left_out": w1 + rate * error,
            "change_alone": rate * error * x1,
        }
        if _are_apart(answer, mistakes):
            values = {"w1": w1, "w2": w2, "x1": x1, "x2": x2, "y": y, "rate": rate}
            return {**values, "answer": answer, "mistakes": mistakes}


def large_scores(rng):
    while True:
        scores = 100 * rng.integers(8, 20) + rng.choice(5, 3, replace=False)
        powers, inverses = np.exp(scores - scores.max()), np.exp(scores.min() - scores)
        answer = powers[0] / powers.sum()
        mistakes = {
            "plain_share": scores[0] / scores.sum(),
            "not_normalised": powers[0],
            "sign": inverses[0] / inverses.sum(),
        }
        if _are_apart(answer, mistakes):
            values = dict(zip("abc", scores.tolist(), strict=True))
            return {**values, "answer": answer, "mistakes": mistakes}
