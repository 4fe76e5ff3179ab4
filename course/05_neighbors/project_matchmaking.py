"""Match-making on three very different scales.

kNN guesses how much somebody will like a date, from the date's distance flown a year, hours of
sport a week and litres of ice cream a week. The data is synthetic. The scale is learned from the
training dates alone.
"""

import numpy as np

from grader.checks import as_array

from ..drawing import scatter_classes

K = 5  # how many neighbours vote
TRAIN_ROWS = 200  # dates to learn from, K or more
TEST_ROWS = 100  # dates to test on
FLIGHT_UNIT = 1  # in kilometres: 10_000 counts flights in tens of thousands
SEED = 0  # another seed makes other dates

VERDICTS = {0: "not at all", 1: "a little", 2: "a lot"}
FEATURES = ("distance flown", "hours of sport", "litres of ice cream")
MEANS = np.array([[45_000, 3, 0.5], [30_000, 7, 1.3], [45_000, 12, 0.9]])  # a row a verdict
SPREAD = np.array([14_000, 1.6, 0.25])


def run(student, figure):
    chance = np.random.default_rng(SEED)
    y = chance.integers(0, len(VERDICTS), TRAIN_ROWS + TEST_ROWS)
    X = np.abs(chance.normal(MEANS[y], SPREAD))
    X[:, 0] /= FLIGHT_UNIT
    train, test = slice(TRAIN_ROWS), slice(TRAIN_ROWS, None)
    learned = as_array(student.min_max_scale(X[train]), shape=X[train].shape)
    # Scaling maps each column along a straight line. Read off that line, and apply it to all rows.
    lines = np.array([np.polyfit(X[train, j], learned[:, j], 1) for j in range(X.shape[1])])
    versions = {"Raw": X, "Scaled": X * lines[:, 0] + lines[:, 1]}
    for axes, (name, table) in zip(figure.subplots(1, 2), versions.items(), strict=True):
        answer = student.knn_predict(table[train], y[train], table[test], K)
        wrong = as_array(answer, shape=y[test].shape, dtype=int) != y[test]
        yield f"{name} features: {wrong.sum()} of {len(wrong)} guesses are wrong."
        points = table[test, :2]
        scatter_classes(axes, points, y[test], VERDICTS)
        axes.scatter(*points[wrong].T, s=110, fc="none", ec="black", label="guessed wrongly")
        axes.set(title=f"{name}: {wrong.mean():.0%} wrong", xlabel=FEATURES[0], ylabel=FEATURES[1])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    shares = X.var(axis=0) / X.var(axis=0).sum()
    yield (
        f"Unscaled, the feature '{FEATURES[shares.argmax()]}' makes up {shares.max():.1%} of the "
        "mean squared distance between two dates."
    )
