"""Four ways down a landscape.

Gradient descent races a line search and Newton's method along a narrow valley, and then simulated
annealing over ground with many dips. Both landscapes are synthetic, and lowest at the origin.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..drawing import grid_over

TOLERANCE = 1e-3  # a descent stops when the gradient is shorter than this
MAX_STEPS = 500
STEEPNESS = 10.0  # of the valley's sides
VALLEY_START = (-3.0, 1.0)
VALLEY_RATE = 0.09  # the rate of gradient descent in the valley
DIPS_START = (-3.4, 3.6)
DIPS_RATE = 0.05  # and among the dips
HOT, COLD = 2.0, 0.05  # annealing's first and last temperature
ANNEALING_STEPS = 800
RADIUS = 1.0  # how far a proposal may move each coordinate
SEED = 0


def valley(point):
    return np.cosh(point[0]) + STEEPNESS * point[1] ** 2


def valley_gradient(point):
    return np.array([np.sinh(point[0]), 2 * STEEPNESS * point[1]])


def valley_curvature(point):
    return np.diag([np.cosh(point[0]), 2 * STEEPNESS])


def dips(point):
    return sum(0.3 * x**2 + 1 - np.cos(3 * x) for x in point)


def dips_gradient(point):
    return 0.6 * np.asarray(point) + 3 * np.sin(3 * np.asarray(point))


def as_path(value):
    return as_array(value, "the path", (None, 2))


def descend(student, gradient, start, rate):
    """The path of gradient descent and how it ended. It is cut short if it runs away."""

    def guarded(point):
        return gradient(point) if np.abs(point).max() < 20 else np.zeros(2)

    path = as_path(student.gradient_descent(guarded, start, rate, MAX_STEPS, TOLERANCE))
    if np.abs(path[-1]).max() >= 20:
        return path, " (it runs away)"
    return path, unfinished(gradient, path)


def unfinished(gradient, path):
    return "" if np.linalg.norm(gradient(path[-1])) < TOLERANCE else " (it has not settled)"


def search_lines(student, start):
    points = [start]
    while len(points) <= MAX_STEPS and unfinished(valley_gradient, points):
        downhill = -valley_gradient(points[-1])
        downhill /= np.linalg.norm(downhill)
        length = as_number(student.bisection_line_search(valley_gradient, points[-1], downhill))
        points.append(points[-1] + length * downhill)
    return np.array(points)


def run(student, figure):
    left, right = figure.subplots(1, 2)

    start = np.array(VALLEY_START, dtype=float)
    slow, ending = descend(student, valley_gradient, start, VALLEY_RATE)
    searched = search_lines(student, start)
    quick = as_path(
        student.newton_minimize(valley_gradient, valley_curvature, start, MAX_STEPS, TOLERANCE)
    )
    draw_ground(left, valley, [start, -start * [0.3, 1.1], [1, 1.3]], start, "A narrow valley")
    left.plot(*slow.T, ".-", lw=1, label=f"gradient descent: {len(slow) - 1} steps")
    left.plot(
        *searched.T, "^-", color="C2", ms=4, lw=1, label=f"line search: {len(searched) - 1} steps"
    )
    left.plot(*quick.T, "s-", ms=5, label=f"Newton: {len(quick) - 1} steps")
    left.legend(loc="upper right")
    yield (
        f"In the valley, descent takes {len(slow) - 1} steps{ending} and Newton {len(quick) - 1}"
        f"{unfinished(valley_gradient, quick)}. With a line search in place of a fixed rate, "
        f"descent takes {len(searched) - 1}{unfinished(valley_gradient, searched)}."
    )
    bottom = as_array(student.hessian(valley, np.zeros(2), 0.001), "the Hessian", (2, 2))
    gentle, sharp = np.linalg.eigvalsh(bottom)
    yield (
        f"The curvatures at the bottom are {gentle:.3g} and {sharp:.3g}, so descent can settle "
        f"there only at a rate below {2 / sharp:.3g}."
    )

    start = np.array(DIPS_START, dtype=float)
    stuck, ending = descend(student, dips_gradient, start, DIPS_RATE)
    temperatures = np.geomspace(HOT, COLD, ANNEALING_STEPS)
    found = student.simulated_annealing(dips, start, RADIUS, temperatures, SEED)
    best, walk = as_parts(found, "best", "path")
    best, walk = as_array(best, "best", (2,)), as_path(walk)
    draw_ground(right, dips, [[-5, -5], [5, 5], *walk], start, "Many dips")
    right.plot(*walk.T, color="C1", lw=0.8)
    right.plot(
        *stuck.T, "o-", markevery=[-1], label=f"gradient descent: height {dips(stuck[-1]):.2f}"
    )
    right.plot(
        *best, "*", color="C1", mec="black", ms=15, label=f"annealing: height {dips(best):.2f}"
    )
    right.legend(loc="lower right")
    yield (
        f"Among the dips, gradient descent stops at the height {dips(stuck[-1]):.2f}{ending}. "
        f"Annealing, which may climb, gets to {dips(best):.2f}. The lowest is 0."
    )


def draw_ground(axes, height, corners, start, title):
    across, up, _ = grid_over(np.array(corners), 100)
    axes.contourf(across, up, np.sqrt(height([across, up])), 14, cmap="gray", alpha=0.45)
    axes.set(xlim=(across.min(), across.max()), ylim=(up.min(), up.max()))
    axes.plot(*start, "kx", ms=9, zorder=3, label="start")
    axes.set(title=f"{title} (darker is lower)", xlabel="$x_1$", ylabel="$x_2$")
