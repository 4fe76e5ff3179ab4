"""Small steps or large ones.

Gradient boosting predicts one column of a table from the others, at several rates. Data: Wine, by
Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_integer, as_list, as_number, as_parts

from ..datasets import load, shuffled

DATA = "wines"  # or "tumours", or the path of your own CSV, whose label is not used
TARGET = 0  # the number of the column to predict
TRAINING_ROWS = 80  # half of the table at most; the other rows are the test
RATES = [1.0, 0.3, 0.1]  # above 0, and at most 1
ROUNDS = 60


def run(student, figure):
    table, classes, names = load(DATA)
    table, n = shuffled(table, classes)[0], min(TRAINING_ROWS, len(table) // 2)
    X, y = np.delete(table, TARGET, axis=1), table[:, TARGET]
    plain = as_number(student.mean_squared_error(y[n:], np.full(len(y) - n, y[:n].mean())))
    yield f"Guessing the mean of {names[TARGET]} gives a mean squared test error of {plain:.3g}."
    training, test = figure.subplots(1, 2, sharey=True)
    for at, rate in enumerate(RATES):
        start, steps = as_parts(
            student.gradient_boosting(X[:n], y[:n], ROUNDS, rate), "start", "steps"
        )
        added = [np.full(len(y), as_number(start)), *(effect(step, X) for step in as_list(steps))]
        squares = (np.cumsum(added, axis=0) - y) ** 2
        fit, errors = squares[:, :n].mean(axis=1), squares[:, n:].mean(axis=1)
        for axes, curve in ((training, fit), (test, errors)):
            axes.plot(curve, ls=("-", "--", "-.", ":")[at % 4], label=f"rate {rate:g}")
        yield (
            f"Rate {rate:g}: the test error is least after round {errors.argmin()}, at "
            f"{errors.min():.3g}. It ends at {errors[-1]:.3g}, with {fit[-1]:.3g} in training."
        )
    training.set(title="Training", xlabel="rounds", ylabel="mean squared error", ylim=(0, None))
    test.set(title="Test", xlabel="rounds")
    training.legend()


def effect(step, X):
    column, cut, *amounts = as_parts(step, "feature", "threshold", "low", "high")
    return np.where(X[:, as_integer(column)] <= as_number(cut), *map(as_number, amounts))
