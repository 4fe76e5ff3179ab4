"""What makes a split right, whichever random numbers drew it, and what a curve is held to."""

import numpy as np

from grader.checks import as_indices, as_list, as_parts, expect, free_form, require


def row_numbers(value, name, n):
    rows = as_indices(value, name)
    require(
        np.all((rows >= 0) & (rows < n)),
        f"{name} should hold row numbers, from 0 to {n - 1}.",
    )
    return rows


def require_partition(parts, n):
    uses = np.bincount(np.concatenate(parts), minlength=n)
    require(
        uses.max() <= 1,
        f"Row {uses.argmax()} appears {uses.max()} times. Each row belongs in exactly one place.",
        mistake="rows_repeated",
    )
    require(
        uses.min() == 1,
        f"Row {uses.argmin()} appears nowhere. Each row belongs in exactly one place.",
        mistake="rows_lost",
    )


@free_form
def is_stratified_holdout(got, want, y, test_fraction, seed):
    train, test = as_parts(got, "train", "test")
    train, test = row_numbers(train, "train", len(y)), row_numbers(test, "test", len(y))
    require_partition([train, test], len(y))
    labels, sizes = np.unique(y, return_counts=True)
    due = test_fraction * sizes
    held = np.sum(y[test] == labels[:, None], axis=1)
    off = np.abs(held - due) >= 1
    if not off.any():
        return
    require(
        np.any(np.abs(sizes - held - due) >= 1) or test_fraction == 0.5,
        "The first array has the size that the test set should have. Return (train, test), with "
        "test_fraction going to the second.",
        mistake="train_and_test_swapped",
    )
    worst = off.argmax()
    require(
        False,
        f"The test set has {held[worst]} of the {sizes[worst]} samples of class {labels[worst]}, "
        f"and should have {due[worst]:g}, rounded up or down. Each class gives its own share.",
        mistake="not_stratified" if abs(len(test) - due.sum()) < 1 else None,
    )


@free_form
def are_stratified_folds(got, want, y, k, seed):
    folds = as_list(got, "the folds")
    require(len(folds) == k, f"There should be {k} folds, and there are {len(folds)}.")
    first = as_list(folds[0], "fold 0")
    require(
        len(first) != 2 or not all(isinstance(part, list | np.ndarray) for part in first),
        "Each item is a pair of arrays. A fold is one array: the rows that it tests on.",
        mistake="train_test_pairs",
    )
    folds = [row_numbers(fold, f"fold {i}", len(y)) for i, fold in enumerate(folds)]
    require_partition(folds, len(y))
    for label in np.unique(y):
        counts = [np.count_nonzero(y[fold] == label) for fold in folds]
        require(
            max(counts) - min(counts) <= 1,
            f"Class {label} is spread over the folds as {list(map(int, counts))}. These counts may "
            "differ by 1 at most, also when k does not divide the size of the class.",
            mistake="class_spread_unevenly",
        )


@free_form
def is_bootstrap(got, want, n, seed):
    train, test = as_parts(got, "train", "test")
    train, test = row_numbers(train, "train", n), row_numbers(test, "test", n)
    drawn = set(train.tolist())
    require(
        len(train) == n,
        f"train should hold {n} draws, repeats included, and holds {len(train)}.",
        mistake="repeats_removed" if len(train) == len(drawn) == n - len(test) else None,
    )
    require(
        sorted(test.tolist()) == [row for row in range(n) if row not in drawn],
        "test should hold exactly the rows that are not in train, once each.",
        mistake="test_not_left_out",
    )
    if n >= 500:
        require(
            len(drawn) < n,
            f"No row came up twice in {n} draws. A bootstrap puts each row back after drawing it.",
            mistake="without_replacement",
        )
        # The share left out has the standard deviation 0.31 / sqrt(n): this allows over six.
        require(
            abs(len(test) / n - 1 / np.e) < 2 / np.sqrt(n),
            f"{len(test)} of {n} rows were left out, far from the 36.8% of uniform draws.",
        )


def require_curve(got, want, scores, names):
    tied = len(scores) - len(np.unique(scores))
    for part, wanted, name in zip(as_parts(got, *names), want, names, strict=True):
        # One point too many may be an added end point, so it takes more to blame the ties.
        require(
            tied < 3 or len(as_list(part, name)) != len(wanted) + tied,
            "The curve has a point for every sample. No threshold can part samples with equal "
            "scores, so they share one point.",
            mistake="ties_not_grouped",
        )
        expect(part, wanted, name)


@free_form
def is_pr_curve(got, want, y, scores):
    require_curve(got, want, scores, ("precision", "recall"))


@free_form
def is_roc_curve(got, want, y, scores):
    require_curve(got, want, scores, ("fpr", "tpr"))
