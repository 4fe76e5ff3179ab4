"""A ReLU network, with and without dropout.

A network with one hidden layer learns from a few rows, some of them wrongly labelled on purpose.
Validation rows choose when to stop, and test rows judge the result. Data: by default, Optical
Recognition of Handwritten Digits, by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

from itertools import pairwise

import numpy as np

from grader.checks import as_array, as_integer, as_list, as_number, as_parts

from ..datasets import load, shuffled

DATA = "digits"  # or "wines", "tumours", or the path of your own CSV
HIDDEN = 32  # the number of hidden units
KEEPS = (1.0, 0.5)  # a network is trained with each of these; 1.0 is no dropout
RATE = 1.0  # the length of a step
EPOCHS = 100  # each is one step on all the training rows
PATIENCE = 20  # for early stopping
SPOILED = 0.2  # the share of the training rows whose label is drawn at random
TRAIN, VALIDATION = 0.15, 0.15  # shares of the rows; the rest are for the test


def scores(layers, X):
    """Prediction uses every unit."""
    (W1, b1), (W2, b2) = layers
    return (X @ W1 + b1).clip(min=0) @ W2 + b2


def history(student, start, X, labels, keep):
    """The layers after 0, 1, 2, ... epochs."""
    rng, record = np.random.default_rng(1), [start]
    for _ in range(EPOCHS):
        mask = 1.0 * (rng.random((len(X), HIDDEN)) < keep)
        gradients = as_list(student.relu_backprop(record[-1], X, labels, [mask], keep))
        stepped = []
        for (W, b), pair in zip(record[-1], gradients, strict=True):
            dW, db = map(as_array, as_parts(pair, "dW", "db"))
            stepped.append((W - RATE * dW, b - RATE * db))
        record.append(stepped)
    return record


def losses(student, models, X, labels):
    results = [student.softmax_cross_entropy(scores(model, X), labels) for model in models]
    return [as_number(as_parts(result, "E", "dZ")[0]) for result in results]


def run(student, figure):
    rng = np.random.default_rng(0)
    X, y = shuffled(*load(DATA)[:2])
    classes, y = np.unique(y, return_inverse=True)
    cuts = [round(len(y) * share) for share in (TRAIN, TRAIN + VALIDATION)]
    train, validation, test = np.split(np.arange(len(y)), cuts)
    spans = np.ptp(X[train], axis=0)
    X = (X - X[train].mean(axis=0)) / np.where(spans > 0, spans, np.inf)
    spoiled = rng.random(len(train)) < SPOILED
    taught = np.where(spoiled, rng.integers(0, len(classes), len(train)), y[train])
    sizes = [X.shape[1], HIDDEN, len(classes)]
    count = as_integer(student.parameter_count(sizes))
    yield f"{count} parameters learn from {len(train)} rows."

    start = [(rng.normal(0, np.sqrt(2 / d), (d, q)), np.zeros(q)) for d, q in pairwise(sizes)]
    panels = figure.subplots(1, len(KEEPS), sharey=True, squeeze=False)[0]
    for axes, keep in zip(panels, KEEPS, strict=True):
        models = history(student, start, X[train], taught, keep)
        curve = losses(student, models, X[validation], y[validation])
        # The run is on record, so a model can be named by its epoch.
        stop = student.early_stopping(0, lambda age: age + 1, curve.__getitem__, PATIENCE, EPOCHS)
        best = as_integer(as_parts(stop, "model", "epochs")[0])
        early, late = (
            np.mean(scores(models[age], X[test]).argmax(axis=1) == y[test]) for age in (best, -1)
        )
        yield (
            f"With keep = {keep}, early stopping picks epoch {best}, where {early:.1%} of the "
            f"test rows are right. After all {EPOCHS} epochs, {late:.1%} are."
        )
        fit = losses(student, models[::5], X[train], taught)
        axes.plot(range(0, EPOCHS + 1, 5), fit, label="training")
        axes.plot(curve, ls="--", label="validation")
        axes.axvline(best, color="0.4", ls=":", label="picked by early stopping")
        axes.set(title=f"keep = {keep}", xlabel="epoch")
    panels[0].set_ylabel("cross-entropy, with every unit in use")
    panels[0].legend()
