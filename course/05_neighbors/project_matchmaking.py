"""Match-making on three very different scales.

kNN guesses how much somebody will like a date, from the date's kilometres flown a year, hours of
sport a week and litres of ice cream a week. The data is synthetic: 200 dates to learn from and 100
to test on, scaled together.
"""

import numpy as np

from grader.checks import as_array

from ..drawing import scatter_classes

VERDICTS = {0: "not at all", 1: "a little", 2: "a lot"}
MEANS = np.array([[45_000, 3, 0.5], [30_000, 7, 1.3], [45_000, 12, 0.9]])
SPREAD = np.array([14_000, 1.6, 0.25])
TRAIN, TEST, K = slice(200), slice(200, 300), 5


def run(student, figure):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, TEST.stop)
    X = np.abs(rng.normal(MEANS[y], SPREAD))
    scaled = as_array(student.min_max_scale(X), shape=X.shape)
    versions = [("Raw", X, "kilometres flown a year", "hours of sport a week")]
    versions.append(("Scaled", scaled, "kilometres flown, scaled", "hours of sport, scaled"))
    for axes, (name, table, across, up) in zip(figure.subplots(1, 2), versions, strict=True):
        answer = student.knn_predict(table[TRAIN], y[TRAIN], table[TEST], K)
        wrong = as_array(answer, shape=y[TEST].shape, dtype=int) != y[TEST]
        yield f"{name} features: {wrong.sum()} of {len(wrong)} guesses are wrong."
        points = table[TEST, :2]
        scatter_classes(axes, points, y[TEST], VERDICTS)
        axes.scatter(*points[wrong].T, s=110, fc="none", ec="black", label="guessed wrongly")
        axes.set(title=f"{name}: {wrong.mean():.0%} wrong", xlabel=across, ylabel=up)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    widths = np.ptp(X, axis=0)
    yield (
        f"Unscaled, the kilometres span {widths[0]:,.0f}, the hours {widths[1]:.0f} and the litres "
        f"{widths[2]:.1f}, so the kilometres choose the neighbours."
    )
