"""A network learns a ring.

No straight line parts a disc from the ring around it. A network with 6 hidden units learns to bend
one. The data is synthetic: 60 points to learn from and 200 to test on.
"""

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..drawing import grid_over, scatter_classes

EPOCHS = (5, 30, 200)
TRAIN, TEST = slice(60), slice(60, 260)


def outputs(student, layers, X):
    return as_array(as_list(student.forward(layers, X))[-1], "the outputs", (len(X), 1))[:, 0]


def run(student, figure):
    rng = np.random.default_rng(0)
    y = np.arange(TEST.stop) % 2
    radius, angle = rng.normal(0.6 + 1.4 * y, 0.25), rng.uniform(0, 2 * np.pi, len(y))
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    across, up, grid = grid_over(X[TRAIN], 40)
    layers = [(rng.normal(0, 0.7, shape), np.zeros(shape[1])) for shape in [(2, 6), (6, 1)]]
    panels = figure.subplots(1, len(EPOCHS), sharey=True)
    for axes, epochs, more in zip(panels, EPOCHS, np.diff([0, *EPOCHS]), strict=True):
        trained = student.train_network(layers, X[TRAIN], y[TRAIN, None] * 1.0, 2.0, more, 4, 0.0)
        layers = [tuple(map(as_array, as_parts(layer, "W", "b"))) for layer in as_list(trained)]
        right = np.mean((outputs(student, layers, X[TEST]) > 0.5) == y[TEST])
        yield f"After {epochs:3} epochs, {right:.0%} of the test points are right."
        heights = outputs(student, layers, grid).reshape(across.shape)
        shades = axes.contourf(
            across, up, heights, np.linspace(0, 1, 11), cmap="coolwarm", alpha=0.45
        )
        if heights.min() < 0.5 < heights.max():
            axes.contour(across, up, heights, [0.5], colors="black")
        scatter_classes(
            axes, X[TRAIN], y[TRAIN], {0: "training disc: target 0", 1: "training ring: target 1"}
        )
        axes.set(
            title=f"{epochs} epochs: {right:.0%} of the test right", xlabel="$x_1$", aspect="equal"
        )
    panels[0].set_ylabel("$x_2$")
    figure.colorbar(shades, ax=panels, shrink=0.8, label="output (0.5 on the black line)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
