"""A league of learners.

Polynomials of several degrees are fitted to a bootstrap sample of each of several data sets, and
scored on the rows left out. Friedman's test compares their ranks. The data is synthetic: noisy
waves of very different heights.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

DEGREES = (0, 1, 3, 5, 12)  # from two to ten different learners
DATA_SETS = 12  # 2 or more
ROWS = 40  # in each data set, from 20 to 1000
NOISE = 0.3  # as a share of a wave's height
CLAIM = 0.5  # "a bootstrap leaves out this share of the rows", for the t test
SEED = 0  # another seed makes other data sets

# Nemenyi's q at the 5% level, for 2 to 10 learners.
_Q = (1.960, 2.344, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164)


def critical_f(above, below):
    """At the 5% level. The angle arctan(sqrt(F above / below)) has a simple density."""
    angles = np.linspace(0, np.pi / 2, 20_000)
    mass = np.cumsum(np.sin(angles) ** (above - 1) * np.cos(angles) ** (below - 1))
    return float(below / above * np.tan(np.interp(0.95, mass / mass[-1], angles)) ** 2)


def run(student, figure):
    chance = np.random.default_rng(SEED)
    errors, left_out = np.zeros((DATA_SETS, len(DEGREES))), np.zeros(DATA_SETS)
    for i in range(DATA_SETS):
        x = chance.uniform(-1, 1, ROWS)
        wave = np.sin(chance.uniform(2, 4) * x + chance.uniform(0, 6))
        y = 10 ** chance.uniform(-1, 1) * (wave + chance.normal(0, NOISE, ROWS))
        split = as_parts(student.bootstrap_split(ROWS, SEED + i), "train", "test")
        train, test = (as_array(part, dtype=int) for part in split)
        left_out[i] = len(test) / ROWS
        for j, degree in enumerate(DEGREES):
            powers = np.vander(x, degree + 1)
            fitted = powers @ np.linalg.lstsq(powers[train], y[train], rcond=None)[0]
            errors[i, j] = as_number(student.mean_squared_error(y[test], fitted[test]))
    if np.ptp(left_out) > 0:
        outcome = student.t_test(left_out, CLAIM, critical_f(1, DATA_SETS - 1) ** 0.5)
        t, reject = map(as_number, as_parts(outcome, "t", "reject"))
        yield (
            f"The bootstrap left out {left_out.mean():.1%} of the rows. The claim of {CLAIM:.0%} "
            f"is {'rejected' if reject else 'not rejected'} (t = {t:.1f})."
        )
    raw, ranked = figure.subplots(1, 2)
    places, labels = range(len(DEGREES)), [f"degree {degree}" for degree in DEGREES]
    raw.semilogy(errors.T, "o-", color="C0", alpha=0.5, lw=1)
    raw.set(title="A line for each data set", ylabel="mean squared error, out of bag")
    raw.set_xticks(places, labels)
    if len(np.unique(errors.argsort(), axis=0)) == 1:
        ranked.set_axis_off()
        yield "Every data set ranks the learners alike, so Friedman's F is infinite."
        return
    freedom = len(DEGREES) - 1
    critical = critical_f(freedom, freedom * (DATA_SETS - 1))
    outcome = student.friedman_nemenyi(errors, critical, _Q[freedom - 1])
    means, *numbers = as_parts(outcome, "mean_ranks", "F", "reject", "CD")
    means, (statistic, reject, gap) = as_array(means), map(as_number, numbers)
    verdict = "the learners differ" if reject else "luck could explain the ranks"
    yield f"Friedman's F is {statistic:.1f} against {critical:.2f}, so {verdict}."
    if reject:
        beaten = ", ".join(labels[j] for j in np.flatnonzero(means > means.min() + gap))
        yield f"The best rank is that of {labels[means.argmin()]}. It beats: {beaten or 'none'}."
    ranked.errorbar(means, places, xerr=gap / 2, fmt="o", capsize=4)
    ranked.set(title="Bars that do not overlap differ", xlabel="mean rank, ± half the CD")
    ranked.set_yticks(places, labels)
