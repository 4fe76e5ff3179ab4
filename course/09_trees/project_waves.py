"""A wave made of steps.

Regression trees of several depths learn a sine wave from noisy points, and are tested on new ones.
The points are synthetic.
"""

import numpy as np

from grader.checks import as_dict, as_number

ROWS = 80  # training points
NOISE = 0.4  # the standard deviation of the noise on each
DEPTHS = [1, 3, 10]  # a panel for each
SEED = 0


def run(student, figure):
    rng = np.random.default_rng(SEED)
    x, x_new = rng.uniform(0, 2 * np.pi, ROWS), np.linspace(0, 2 * np.pi, 1000)
    y, y_new = (np.sin(values) + rng.normal(0, NOISE, len(values)) for values in (x, x_new))
    panels = figure.subplots(1, len(DEPTHS), sharey=True, squeeze=False)[0]
    for axes, depth in zip(panels, DEPTHS, strict=True):
        tree = student.regression_tree(x[:, None], y, depth)
        fitted, steps = (np.array([height(tree, at) for at in values]) for values in (x, x_new))
        axes.scatter(x, y, s=12, color="0.6", label="training points")
        axes.plot(x_new, np.sin(x_new), "k:", label="the wave")
        axes.plot(x_new, steps, label="the tree")
        axes.set(title=f"Depth {depth}", xlabel="x")
        yield (
            f"Depth {depth}: a mean squared error of {np.mean((fitted - y) ** 2):.3f} in training, "
            f"and {np.mean((steps - y_new) ** 2):.3f} on new points."
        )
    panels[0].legend()
    yield f"The wave itself scores {np.mean((np.sin(x_new) - y_new) ** 2):.3f}, which is the noise."


def height(tree, at):
    while as_dict(tree, "a node", "mean").get("children"):
        tree = tree["children"]["<=" if at <= tree["threshold"] else ">"]
    return as_number(tree["mean"])
