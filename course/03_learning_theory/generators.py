"""Fresh numbers for the hand calculations."""

import itertools

import numpy as np


def apart(answer, mistakes):
    """Whether a tolerance of 0.01 tells all these numbers from each other."""
    pairs = itertools.combinations([answer, *mistakes.values()], 2)
    return all(abs(a - b) > 0.03 for a, b in pairs)


def count_conjunctions(rng):
    counts = rng.integers(2, 8, 3)
    mistakes = {
        "no_empty_hypothesis": int(np.prod(counts + 1)),
        "no_wildcard": int(np.prod(counts)) + 1,
        "counts_samples": int(np.prod(counts)),
        "empty_for_each_attribute": int(np.prod(counts + 2)),
    }
    values = dict(zip("abc", counts.tolist(), strict=True))
    return {**values, "answer": int(np.prod(counts + 1)) + 1, "mistakes": mistakes}


def variance_of_models(rng):
    while True:
        predictions, truth = rng.integers(1, 13, 4), int(rng.integers(1, 13))
        answer = float(predictions.var())
        mistakes = {
            "from_the_truth": float(np.mean((predictions - truth) ** 2)),
            "squared_bias": float((predictions.mean() - truth) ** 2),
            "divides_by_three": float(predictions.var(ddof=1)),
            "deviation": float(predictions.std()),
        }
        if apart(answer, mistakes):
            values = {"predictions": ", ".join(map(str, predictions)), "truth": truth}
            return {**values, "answer": answer, "mistakes": mistakes}
