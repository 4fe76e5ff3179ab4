"""Bias against variance.

Polynomials of each degree are fitted to many training sets. The data is synthetic: a sine wave with
noise.
"""

import numpy as np

from grader.checks import as_array

POINTS = 15  # the size of each training set
NOISE = 0.35  # the standard deviation of the noise on each label
FREQUENCY = 4  # the truth is sin(FREQUENCY x), for x from -1 to 1
DEGREES = range(12)  # those to try; a degree needs more points than itself, or it is left out
SHOWN = (1, 11)  # the degrees whose fits are drawn
SETS = 60  # how many training sets are drawn


def wave(x):
    return np.sin(FREQUENCY * x)


def run(student, figure):
    rng = np.random.default_rng(0)
    x_train, x = np.linspace(-1, 1, POINTS), np.linspace(-1, 1, 200)
    labels = wave(x_train)[:, None] + rng.normal(0, NOISE, (POINTS, SETS))
    observed = wave(x) + rng.normal(0, NOISE, len(x))
    shown = sorted({min(degree, POINTS - 1) for degree in SHOWN})
    degrees = sorted({degree for degree in (*DEGREES, *shown) if degree < POINTS})
    *examples, summary = figure.subplots(1, len(shown) + 1, squeeze=False)[0]
    parts, reach = [], 1.2 + 3 * NOISE
    for degree in degrees:
        curves = np.polynomial.polynomial.polyval(
            x, np.polynomial.polynomial.polyfit(x_train, labels, degree)
        )
        parts.append(as_array(student.bias_variance(curves, wave(x), observed), shape=(3,)))
        if degree in shown:
            axes = examples[shown.index(degree)]
            axes.plot(x, curves[:20].T, color="C1", lw=0.7, alpha=0.6)[0].set_label(
                "some of the fits"
            )
            axes.plot(x, wave(x), "k", lw=2, label="the truth")
            axes.set(title=f"Degree {degree}", xlabel="x", ylabel="y", ylim=(-reach, reach))
            axes.legend(loc="upper left")
    totals = np.sum(parts, axis=1)
    summary.plot(degrees, totals, "ko-", label="their sum")
    for part, name, style in zip(
        np.transpose(parts), ["squared bias", "variance", "noise"], ["s-", "^-", "--"], strict=True
    ):
        summary.plot(degrees, part, style, ms=4, label=name)
    summary.set(title="The parts of the error", xlabel="degree", ylabel="squared error")
    summary.legend()
    best = degrees[np.argmin(totals)]
    for degree in sorted({*shown, best}):
        bias, variance, noise = parts[degrees.index(degree)]
        yield f"Degree {degree:2}: bias^2 {bias:.3f}, variance {variance:.3f}, noise {noise:.3f}."
    yield f"Their sum is least at degree {best}."
