"""Bias against variance.

Polynomials of each degree are fitted to 60 training sets of 15 points. The data is synthetic: a
sine wave with noise.
"""

import numpy as np

from grader.checks import as_array

DEGREES, SHOWN = range(12), (1, 11)
SETS, POINTS, NOISE = 60, 15, 0.35


def wave(x):
    return np.sin(4 * x)


def run(student, figure):
    rng = np.random.default_rng(0)
    x_train, x = np.linspace(-1, 1, POINTS), np.linspace(-1, 1, 200)
    labels = wave(x_train)[:, None] + rng.normal(0, NOISE, (POINTS, SETS))
    observed = wave(x) + rng.normal(0, NOISE, len(x))
    *examples, summary = figure.subplots(1, 3)
    parts = []
    for degree in DEGREES:
        curves = np.polynomial.polynomial.polyval(
            x, np.polynomial.polynomial.polyfit(x_train, labels, degree)
        )
        parts.append(as_array(student.bias_variance(curves, wave(x), observed), shape=(3,)))
        if degree in SHOWN:
            axes = examples[SHOWN.index(degree)]
            axes.plot(x, curves[:20].T, color="C1", lw=0.7, alpha=0.6)[0].set_label(
                "20 of the fits"
            )
            axes.plot(x, wave(x), "k", lw=2, label="the truth")
            axes.set(title=f"Degree {degree}", xlabel="x", ylabel="y", ylim=(-2.2, 2.2))
            axes.legend(loc="upper left")
    totals = np.sum(parts, axis=1)
    summary.plot(DEGREES, totals, "ko-", label="their sum")
    for part, name, style in zip(
        np.transpose(parts), ["squared bias", "variance", "noise"], ["s-", "^-", "--"], strict=True
    ):
        summary.plot(DEGREES, part, style, ms=4, label=name)
    summary.set(title="The parts of the error", xlabel="degree", ylabel="squared error")
    summary.legend()
    best = int(np.argmin(totals))
    for degree in sorted({*SHOWN, best}):
        bias, variance, noise = parts[degree]
        yield f"Degree {degree:2}: bias^2 {bias:.3f}, variance {variance:.3f}, noise {noise:.3f}."
    yield f"Their sum is least at degree {best}."
