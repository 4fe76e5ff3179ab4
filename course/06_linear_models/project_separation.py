"""Many right answers.

The perceptron is trained on the same samples in several orders. The data is synthetic: two classes
on either side of an empty strip.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..drawing import grid_over, scatter_classes

ROWS = 30  # 2 or more
GAP = 0.5  # the width of the strip, above 0; a narrow one takes many updates
ORDERS = 4  # how many times to shuffle and train
SEED = 0  # another seed makes other samples


def run(student, figure):
    if GAP <= 0:
        yield "GAP must be above 0. If the classes overlap, the perceptron never stops."
        return
    chance, y = np.random.default_rng(SEED), np.resize([-1, 1], ROWS)
    along, away = chance.uniform(-2, 2, ROWS), y * (GAP / 2 + chance.uniform(0, 1.5, ROWS))
    X = np.outer(along, [0.8, -0.6]) + np.outer(away, [0.6, 0.8]) + 0.5
    across, up, grid = grid_over(X, 20)
    axes = figure.subplots()
    scatter_classes(axes, X, y, {-1: "label -1", 1: "label 1"}, size=45)
    for i in range(ORDERS):
        order = chance.permutation(ROWS)
        w, b = as_parts(student.perceptron(X[order], y[order]), "w", "b")
        w, b = as_array(w, "w", X.shape[1:]), as_number(b, "b")
        loss, flipped = (as_number(student.perceptron_loss(w, b, X, labels)) for labels in (y, -y))
        room = np.abs(X @ w + b).min() / np.linalg.norm(w)
        yield (
            f"Order {i + 1}: the loss is {abs(loss):.1f}, against {flipped:.0f} with the labels "
            f"swapped. The nearest sample is {room:.2f} from the border."
        )
        scores = (grid @ w + b).reshape(across.shape)
        axes.contour(across, up, scores, [0], colors=f"C{i + 2}")
        axes.plot([], [], color=f"C{i + 2}", label=f"order {i + 1}")
    axes.axline((0.5, 0.5), (1.3, -0.1), color="black", ls=":", label="the middle of the strip")
    axes.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
    figure.legend(loc="outside right center")
    yield f"The middle of the strip is at least {GAP / 2:.2f} from every sample."
