"""Fresh numbers for the questions on decision trees."""

import numpy as np

from ..reference import trees


def distinct(draw):
    """Whether every mistake lies clear of the answer, and of the other mistakes."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.02


def two_branches(rng):
    """Four class counts, and the columns that they describe."""
    sizes = rng.integers(1, 10, 4).tolist()
    values, labels = np.repeat([0, 0, 1, 1], sizes), np.repeat([1, 0, 1, 0], sizes)
    return dict(zip("abcd", sizes, strict=True)), values, labels


def gain(rng):
    while True:
        shown, values, labels = two_branches(rng)
        before, answer = trees.entropy(labels), trees.info_gain(values, labels)
        plain = np.mean([trees.entropy(labels[values == v]) for v in (0, 1)])
        mistakes = {
            "entropy_left": before - answer,
            "equal_branches": float(before - plain),
            "nats": float(answer * np.log(2)),
        }
        if distinct(draw := {**shown, "answer": answer, "mistakes": mistakes}):
            return draw


def gini_index(rng):
    while True:
        shown, values, labels = two_branches(rng)
        answer = trees.gini_index(values, labels)
        mistakes = {
            "purity": 1 - answer,
            "equal_branches": float(np.mean([trees.gini(labels[values == v]) for v in (0, 1)])),
            "drop": trees.gini(labels) - answer,
        }
        if distinct(draw := {**shown, "answer": answer, "mistakes": mistakes}):
            return draw


def weakest_link(rng):
    while True:
        leaves, errors, saved = rng.integers([3, 1, 3], [9, 7, 16]).tolist()
        mistakes = {
            "all_leaves": saved / leaves,
            "errors_of_leaf": (errors + saved) / (leaves - 1),
            "errors_saved": saved,
        }
        shown = {"leaves": leaves, "errors": errors, "as_leaf": errors + saved}
        if distinct(draw := {**shown, "answer": saved / (leaves - 1), "mistakes": mistakes}):
            return draw
