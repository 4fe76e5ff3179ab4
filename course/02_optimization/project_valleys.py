"""Three ways down a landscape.

Gradient descent races Newton's method along a narrow valley, and then simulated annealing over
ground with many dips. Both landscapes are synthetic, with their lowest point at the origin.
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..drawing import grid_over

TOLERANCE, MAX_STEPS = 1e-3, 500


def valley(point):
    return np.cosh(point[0]) + 10 * point[1] ** 2


def valley_gradient(point):
    return np.array([np.sinh(point[0]), 20 * point[1]])


def valley_curvature(point):
    return np.diag([np.cosh(point[0]), 20.0])


def dips(point):
    return sum(0.3 * x**2 + 1 - np.cos(3 * x) for x in point)


def dips_gradient(point):
    return 0.6 * np.asarray(point) + 3 * np.sin(3 * np.asarray(point))


def as_path(value):
    return as_array(value, "the path", (None, 2))


def run(student, figure):
    left, right = figure.subplots(1, 2)

    start = np.array([-3.0, 1.0])
    slow = as_path(student.gradient_descent(valley_gradient, start, 0.09, MAX_STEPS, TOLERANCE))
    quick = as_path(
        student.newton_minimize(valley_gradient, valley_curvature, start, MAX_STEPS, TOLERANCE)
    )
    draw_ground(left, valley, [[-3, -1.1], [1, 1.3]], start, "A narrow valley")
    left.plot(*slow.T, ".-", lw=1, label=f"gradient descent: {len(slow) - 1} steps")
    left.plot(*quick.T, "s-", ms=5, label=f"Newton: {len(quick) - 1} steps")
    left.legend(loc="upper right")
    yield f"In the valley, descent takes {len(slow) - 1} steps and Newton {len(quick) - 1}."

    start = np.array([-3.4, 3.6])
    stuck = as_path(student.gradient_descent(dips_gradient, start, 0.05, MAX_STEPS, TOLERANCE))
    temperatures = np.geomspace(2, 0.05, 800)
    found = student.simulated_annealing(dips, start, 1.0, temperatures, 0)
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
        f"Among the dips, gradient descent stops at the height {dips(stuck[-1]):.2f}. "
        f"Annealing, which may climb, gets to {dips(best):.2f}. The lowest is 0."
    )


def draw_ground(axes, height, corners, start, title):
    across, up, _ = grid_over(np.array(corners), 100)
    axes.contourf(across, up, np.sqrt(height([across, up])), 14, cmap="gray", alpha=0.45)
    axes.plot(*start, "kx", ms=9, zorder=3, label="start")
    axes.set(title=f"{title} (darker is lower)", xlabel="$x_1$", ylabel="$x_2$")
