"""Fresh numbers for the questions on Bayesian classifiers."""

from itertools import combinations

import numpy as np


def _are_apart(answer, mistakes):
    """No rounding within the tolerance can take one of these numbers for another."""
    return all(abs(a - b) > 0.005 for a, b in combinations([answer, *mistakes.values()], 2))


def screening(rng):
    while True:
        ill, found, alarms = map(int, rng.integers([1, 80, 3], [10, 100, 16]))
        joint = ill * found / 1e4
        answer = joint / (joint + (100 - ill) * alarms / 1e4)
        mistakes = {
            "likelihood": found / 100,
            "joint": joint,
            "prior_ignored": found / (found + alarms),
        }
        if _are_apart(answer, mistakes):
            values = {"ill": ill, "found": found, "alarms": alarms}
            return {**values, "answer": answer, "mistakes": mistakes}


def smoothing(rng):
    while True:
        count, total, size = map(int, rng.integers([2, 20, 8], [10, 50, 20]))
        answer = (count + 1) / (total + size)
        mistakes = {
            "totals_from_two": (count + 1) / (total + 2),
            "not_smoothed": count / total,
            "count_not_smoothed": count / (total + size),
            "total_not_smoothed": (count + 1) / total,
        }
        if _are_apart(answer, mistakes):
            values = {"count": count, "total": total, "size": size}
            return {**values, "answer": answer, "mistakes": mistakes}


def threshold(rng):
    needless, missed = int(rng.integers(2, 10)), int(rng.integers(21, 61))
    mistakes = {
        "costs_swapped": missed / (needless + missed),
        "costs_ignored": 0.5,
        "odds": needless / missed,
    }
    answer = needless / (needless + missed)
    if not _are_apart(answer, mistakes):
        return threshold(rng)
    return {"needless": needless, "missed": missed, "answer": answer, "mistakes": mistakes}


def responsibility(rng):
    while True:
        weights = np.array([tenths := rng.integers(1, 10), 10 - tenths]) / 10
        x, mean = rng.integers(5, 26) / 10, int(rng.integers(3, 6))
        bells = np.exp(-((x - np.array([0, mean])) ** 2) / [2, 8])
        joint = weights * bells / [1, 2]
        answer = joint[0] / joint.sum()
        mistakes = {
            "weights_ignored": bells[0] / (bells @ [1, 0.5]),
            "height_ignored": weights[0] * bells[0] / (weights @ bells),
            "joint": joint[0] / np.sqrt(2 * np.pi),
        }
        if _are_apart(answer, mistakes):
            values = {"first": weights[0], "second": weights[1], "x": x, "mean": mean}
            return {**values, "answer": answer, "mistakes": mistakes}
