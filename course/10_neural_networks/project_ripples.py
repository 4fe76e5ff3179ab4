"""Two ways to fit a ripple without backpropagation.

An RBF network places its hidden units first. Cascade-correlation grows them one by one. The data
is synthetic: noisy points on a curve.
"""

import numpy as np

from grader.checks import as_array, as_list, as_parts

POINTS, NOISE = 40, 0.1  # the training points, and the deviation of their noise
CENTRES = (3, 9)  # an RBF network is fitted with each number of centres, at most POINTS
BETA = 1.0  # a larger one makes each bump narrower
UNITS = (1, 6)  # a cascade is grown to each number of hidden units
CANDIDATES, STEPS, RATE = 6, 60, 0.1  # the training of each of those units


def curve(x):
    return np.sin(2 * x) * np.exp(-0.1 * x**2)


def cascade_outputs(units, w, x):
    columns = [np.ones_like(x), x]
    for unit in as_list(units):
        columns.append(np.tanh(as_array(unit).ravel() @ columns))
    return as_array(w).ravel() @ columns


def run(student, figure):
    rng = np.random.default_rng(0)
    x, fine = np.linspace(-3, 3, POINTS), np.linspace(-3, 3, 200)
    y = curve(x) + rng.normal(0, NOISE, POINTS)
    left, right = figure.subplots(1, 2, sharey=True)
    fits = []
    for count in CENTRES:
        centres, betas = np.linspace(-3, 3, count)[:, None], np.full(count, BETA)
        outputs = student.rbf_network(x[:, None], y, centres, betas, fine[:, None])
        fits.append((left, f"RBF, centres: {count}", as_array(outputs, "the outputs", fine.shape)))
    pools = [rng.normal(0, 2, (CANDIDATES, 2 + k)) for k in range(max(UNITS))]
    for count in UNITS:
        grown = student.cascade_correlation(x[:, None], y, pools[:count], RATE, STEPS)
        outputs = cascade_outputs(*as_parts(grown, "units", "w"), fine)
        fits.append((right, f"Cascade, hidden units: {count}", outputs))

    for axes, name, outputs in fits:
        miss = np.sqrt(np.mean((outputs - curve(fine)) ** 2))
        yield f"{name}. It misses the true curve by {miss:.2f} (root mean square)."
        axes.plot(fine, outputs, ls=["--", "-", "-."][len(axes.lines) % 3], label=name)
    for axes in (left, right):
        axes.scatter(x, y, s=14, color="0.3", label="training points")
        axes.set(xlabel="$x$")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=2)
