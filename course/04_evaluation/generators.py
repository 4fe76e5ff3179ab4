"""Fresh numbers for the questions on evaluation."""

import numpy as np


def _apart(draw):
    """Whether the answer and the mistakes are all far enough apart to be told from each other."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.01


def f1_from_counts(rng):
    while True:
        tp, fp, fn = rng.integers(4, 40, 3).tolist()
        tn = int(rng.integers(100, 400))
        precision, recall = tp / (tp + fp), tp / (tp + fn)
        draw = {
            "samples": tp + fp + fn + tn,
            "ill": tp + fn,
            "flagged": tp + fp,
            "hits": tp,
            "answer": 2 * tp / (2 * tp + fp + fn),
            "mistakes": {
                "plain_average": (precision + recall) / 2,
                "accuracy": (tp + tn) / (tp + fp + fn + tn),
                "precision": precision,
                "recall": recall,
            },
        }
        if _apart(draw):
            return draw


def auc_from_scores(rng):
    while True:
        positives, negatives = rng.integers(3, 10, 3), rng.integers(1, 8, 4)
        won, tied = (
            np.mean(positives[:, None] > negatives),
            np.mean(positives[:, None] == negatives),
        )
        draw = {
            "positives": ", ".join(map(str, positives)),
            "negatives": ", ".join(map(str, negatives)),
            "answer": won + tied / 2,
            "mistakes": {
                "ties_lost": won,
                "ties_won": won + tied,
                "reversed": 1 - won - tied / 2,
            },
        }
        if _apart(draw):
            return draw


def mean_cost(rng):
    while True:
        misses, alarms, price = rng.integers(3, 25, 3).tolist()
        samples = 50 * int(rng.integers(2, 7))
        total = price * misses + alarms
        draw = {
            "samples": samples,
            "misses": misses,
            "alarms": alarms,
            "price": price,
            "answer": total / samples,
            "mistakes": {
                "prices_swapped": (misses + price * alarms) / samples,
                "per_error": total / (misses + alarms),
                "total": total,
            },
        }
        if _apart(draw):
            return draw
