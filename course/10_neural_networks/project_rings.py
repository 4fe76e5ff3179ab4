"""A network learns a ring.

No straight line parts a disc from the ring around it. A network with a hidden layer learns to bend
one. The data is synthetic.
"""

from itertools import pairwise

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..drawing import grid_over, scatter_classes

HIDDEN = [6]  # the units of each hidden layer: try [2], [] or [6, 6, 6]
EPOCHS = (5, 30, 200)  # a picture is drawn after each of these totals, in rising order
RATE = 2.0  # the length of a step
BATCH_SIZE = 4  # the rows that one step looks at
DECAY = 0.0  # the weight decay: try 0.001 and 0.03
START = 0.7  # the deviation of the starting weights
TRAIN_ROWS, TEST_ROWS = 60, 200  # the points to learn from, and to test on


def outputs(student, layers, X):
    return as_array(as_list(student.forward(layers, X))[-1], "the outputs", (len(X), 1))[:, 0]


def run(student, figure):
    rng = np.random.default_rng(0)
    y = np.arange(TRAIN_ROWS + TEST_ROWS) % 2
    train, test = slice(TRAIN_ROWS), slice(TRAIN_ROWS, None)
    radius, angle = rng.normal(0.6 + 1.4 * y, 0.25), rng.uniform(0, 2 * np.pi, len(y))
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    across, up, grid = grid_over(X[train], 40)
    shapes = pairwise([2, *HIDDEN, 1])
    layers = [(rng.normal(0, START, shape), np.zeros(shape[1])) for shape in shapes]
    panels = figure.subplots(1, len(EPOCHS), sharey=True, squeeze=False)[0]
    for axes, epochs, more in zip(panels, EPOCHS, np.diff([0, *EPOCHS]), strict=True):
        targets = y[train, None] * 1.0
        trained = student.train_network(layers, X[train], targets, RATE, more, BATCH_SIZE, DECAY)
        layers = [tuple(map(as_array, as_parts(layer, "W", "b"))) for layer in as_list(trained)]
        right = np.mean((outputs(student, layers, X[test]) > 0.5) == y[test])
        yield f"After {epochs:3} epochs, {right:.0%} of the test points are right."
        heights = outputs(student, layers, grid).reshape(across.shape)
        shades = axes.contourf(
            across, up, heights, np.linspace(0, 1, 11), cmap="coolwarm", alpha=0.45
        )
        if heights.min() < 0.5 < heights.max():
            axes.contour(across, up, heights, [0.5], colors="black")
        scatter_classes(
            axes, X[train], y[train], {0: "training disc: target 0", 1: "training ring: target 1"}
        )
        axes.set(
            title=f"{epochs} epochs: {right:.0%} of the test right", xlabel="$x_1$", aspect="equal"
        )
    panels[0].set_ylabel("$x_2$")
    figure.colorbar(shades, ax=panels, shrink=0.8, label="output (0.5 on the black line)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
