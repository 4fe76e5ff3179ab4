"""Fresh numbers for the questions on ensembles."""

import math

import numpy as np


def distinct(draw):
    """Whether every mistake lies clear of the answer, and of the other mistakes."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.005


def three_voters(rng):
    percent = int(rng.integers(56, 92))
    p = percent / 100
    two = p * p * (1 - p)
    mistakes = {"unanimous": p**3, "one_order": p**3 + two, "at_least_one": 1 - (1 - p) ** 3}
    return {"percent": percent, "answer": p**3 + 3 * two, "mistakes": mistakes}


def next_weight(rng):
    while True:
        n, wrong = rng.integers([9, 2], [26, 8]).tolist()
        odds = (n - wrong) / wrong
        mistakes = {
            "not_normalised": math.sqrt(odds) / n,
            "right_sample": 1 / (2 * (n - wrong)),
            "missing_half": odds / (wrong * odds + (n - wrong) / odds),
        }
        draw = {"n": n, "wrong": wrong, "answer": 1 / (2 * wrong), "mistakes": mistakes}
        if odds > 1 and distinct(draw):
            return draw


def first_step(rng):
    while True:
        y, rate = np.sort(rng.choice(30, 4, replace=False)), int(rng.integers(1, 5)) / 10
        start, high = y.mean(), y[2:].mean()
        mistakes = {
            "no_rate": high,
            "step_alone": rate * (high - start),
            "targets_for_residuals": start + rate * high,
        }
        shown = dict(zip("abcd", y.tolist(), strict=True), rate=rate)
        draw = {**shown, "answer": start + rate * (high - start), "mistakes": mistakes}
        # The cut that the question names has to be the best one.
        errors = [k * y[:k].var() + (4 - k) * y[k:].var() for k in (1, 2, 3)]
        if errors[1] < min(errors[::2]) and distinct(draw):
            return draw
