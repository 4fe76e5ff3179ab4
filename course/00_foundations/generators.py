"""Fresh numbers for the hand calculations."""

import itertools

import numpy as np


def apart(answer, mistakes):
    """Whether a tolerance of 0.01 tells all these numbers from each other."""
    pairs = itertools.combinations([answer, *mistakes.values()], 2)
    return all(abs(a - b) > 0.03 for a, b in pairs)


def standard_score(rng):
    while True:
        column = rng.integers(1, 16, 4)
        gap, variance = float(column[0] - column.mean()), float(column.var())
        if variance == 0:
            continue
        answer = gap / variance**0.5
        mistakes = {
            "variance": gap / variance,
            "n_minus_one": gap / float(column.std(ddof=1)),
            "only_centred": gap,
        }
        if apart(answer, mistakes):
            return {"column": ", ".join(map(str, column)), "answer": answer, "mistakes": mistakes}


def softmax_entry(rng):
    while True:
        scores = 100 * int(rng.integers(8, 30)) + rng.integers(0, 4, 3)
        powers = np.exp(scores - scores.max())
        answer = float(powers[0] / powers.sum())
        mistakes = {"no_exp": float(scores[0] / scores.sum()), "not_divided": float(powers[0])}
        if answer > 0.05 and apart(answer, mistakes):
            return {"scores": ", ".join(map(str, scores)), "answer": answer, "mistakes": mistakes}
