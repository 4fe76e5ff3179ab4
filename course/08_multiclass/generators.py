"""Fresh numbers for the questions on many classes and rare ones."""

import numpy as np


def _apart(draw):
    """Whether the answer and the mistakes are all far enough apart to be told from each other."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.01


def pair_rows(rng):
    classes, size = int(rng.integers(4, 13)), 10 * int(rng.integers(2, 10))
    pairs = classes * (classes - 1) // 2
    return {
        "classes": classes,
        "size": size,
        "answer": pairs * 2 * size,
        "mistakes": {
            "pairs_twice": pairs * 4 * size,
            "one_class_each": pairs * size,
            "one_vs_rest": classes * classes * size,
        },
    }


def ternary_distance(rng):
    while True:
        row, outputs = rng.integers(-1, 2, 7), rng.choice([-1, 1], 7)
        opposite, zeros = int(np.sum(row == -outputs)), int(np.sum(row == 0))
        draw = {
            "row": ", ".join(map(str, row)),
            "outputs": ", ".join(map(str, outputs)),
            "answer": opposite + zeros / 2,
            "mistakes": {
                "zeros_free": opposite,
                "zeros_in_full": opposite + zeros,
                "doubled": 2 * opposite + zeros,
            },
        }
        if _apart(draw):
            return draw


def rescaled_probability(rng):
    while True:
        positives, ratio = 10 * int(rng.integers(2, 9)), int(rng.integers(3, 13))
        p = int(rng.integers(8, 45)) / 100
        odds = p / (1 - p)
        draw = {
            "positives": positives,
            "negatives": positives * ratio,
            "p": p,
            "answer": odds * ratio / (1 + odds * ratio),
            "mistakes": {
                "still_odds": odds * ratio,
                "ratio_upside_down": odds / (ratio + odds),
                "probability_scaled": p * ratio,
            },
        }
        if _apart(draw):
            return draw
