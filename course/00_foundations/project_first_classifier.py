"""A first classifier.

Each class gets a centre, the mean of its training rows, and a new row gets the class of the nearest
centre. Data: by default the UCI Wine set of S. Aeberhard and M. Forina (CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_integer, as_parts

from ..datasets import load, shuffled, standardised

DATA = "wines"  # or "tumours", "digits", or the path of a CSV with a header row and the label last
TRAINING_SHARE = 0.5  # the share of the rows to learn from; the others are the test
SHUFFLE_LABELS = False  # True deals the labels out at random, so that there is nothing to learn


def run(student, figure):
    X, y, _ = load(DATA)
    classes, y = np.unique(y, return_inverse=True)  # the labels become 0, 1, 2, ...
    if SHUFFLE_LABELS:
        y = np.random.default_rng(1).permutation(y)
    table = np.column_stack(shuffled(X, y)).astype(float)
    n = as_integer(student.how_many_samples(table))
    cut = min(max(round(TRAINING_SHARE * n), 2), n - 1)
    (X_train, y_train), (X_test, y_test) = split(student, table[:cut]), split(student, table[cut:])
    yield f"Of {n} samples, {cut} are for training and {n - cut} for the test."
    baseline = np.mean(y_test == np.bincount(y_train).argmax())
    yield f"Always naming the commonest training class: {baseline:.0%} of the test is right."

    varies = np.ptp(X_train, axis=0) > 0  # a constant column tells no classes apart
    X_train, X_test = X_train[:, varies], X_test[:, varies]
    versions = {
        "Raw columns": (X_train, X_test),
        # The test rows get the training rows' means and deviations, as any new row would.
        "Standardized columns": (
            as_array(student.standardize_columns(X_train), shape=X_train.shape),
            standardised(X_test, like=X_train),
        ),
    }
    *panels, last = figure.subplots(1, 3)
    taught = np.unique(y_train)
    for axes, (name, (train, test)) in zip(panels, versions.items(), strict=True):
        centres = [as_array(student.mean_row_of_class(train, y_train, int(c))) for c in taught]
        distances = np.linalg.norm(test[:, None] - np.array(centres), axis=2)
        predictions = taught[distances.argmin(axis=1)]
        right = predictions == y_test
        yield f"{name}: {right.mean():.0%} of the test is right."
        axes.set_title(f"{name}: {right.mean():.0%} right")
        show_confusion(student, axes, y_test, predictions, classes)

    # The nearer a centre is, the higher its class scores.
    scores = np.maximum(-distances, -10_000)
    confidence = as_array(student.softmax_rows(scores), shape=scores.shape).max(axis=1)
    for name, rows, hatch in ("right", right, ""), ("wrong", ~right, "///"):
        last.hist(confidence[rows], np.linspace(0, 1, 21), alpha=0.7, hatch=hatch, label=name)
        if rows.any():
            yield f"On its {name} answers it is {confidence[rows].mean():.0%} sure, on average."
    last.set(title="Standardized: how sure it is", xlabel="largest probability", ylabel="test rows")
    last.legend()


def split(student, table):
    features, labels = as_parts(student.peel_last_column(table), "X", "y")
    return as_array(features, "X"), as_array(labels, "y", dtype=int)


def show_confusion(student, axes, truth, predictions, classes):
    """Draw, for each true class, the shares of its rows that went to each predicted class."""
    k, present = len(classes), np.unique(truth)
    true, said = (as_array(student.one_hot_rows(labels, k)) for labels in (truth, predictions))
    counts = true.T @ said  # entry (i, j) counts the rows of class i that were called j
    shares = as_array(student.rows_as_shares(counts[present]), shape=(len(present), k))
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (i, j), share in np.ndenumerate(shares):
        if k <= 5:  # more would not fit
            axes.text(j, i, f"{share:.0%}", ha="center", color="w" if share > 0.6 else "k")
    axes.set_xticks(range(k), classes)
    axes.set_yticks(range(len(present)), classes[present])
    axes.set(xlabel="predicted class", ylabel="true class")
