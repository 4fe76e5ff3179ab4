"""A staircase against a slanting cut.

The border between two classes is a V. CART has to follow it with cuts along the axes, while an
oblique tree may cut in any direction. The points are synthetic.
"""

import numpy as np
from matplotlib.colors import ListedColormap

from grader.checks import as_array, as_dict, as_parts

from ..drawing import grid_over, scatter_classes

ROWS = 200  # training points
ANGLE = 40  # by how many degrees the border is turned
BEND = 0.3  # 0 makes the border a straight line, and 1 gives it a right angle
MAX_DEPTH = 6
SEED = 0


def classes_of(X):
    turn = np.radians(ANGLE)
    along, off = X @ [np.cos(turn), np.sin(turn)], X @ [-np.sin(turn), np.cos(turn)]
    return (off > BEND * (np.abs(along) - 0.5)).astype(int)


def run(student, figure):
    X = np.random.default_rng(SEED).uniform(-1, 1, (ROWS, 2))
    y, (across, up, grid) = classes_of(X), grid_over(X, 70)
    slanted, W = as_parts(student.oblique_tree(X, y, MAX_DEPTH), "tree", "W")
    trees = {
        "CART": (student.cart(X, y, MAX_DEPTH), grid),
        "Oblique": (slanted, grid @ as_array(W, "W", (2, None))),
    }
    for axes, (name, (tree, columns)) in zip(figure.subplots(1, 2), trees.items(), strict=True):
        answers = as_array(student.tree_predict(tree, columns), shape=(len(grid),))
        fills = ListedColormap(["#d2e4f0", "#ffe5cf"])
        axes.pcolormesh(across, up, answers.reshape(across.shape), cmap=fills, vmin=0, vmax=1)
        scatter_classes(axes, X, y, {0: "class 0", 1: "class 1"}, size=14)
        axes.set(title=name, aspect="equal")
        wrong = np.mean(answers != classes_of(grid))
        yield f"{name}: {leaves(tree)} leaves, wrong on {wrong:.1%} of the square."
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def leaves(tree):
    return sum(map(leaves, (as_dict(tree, "a node", "counts").get("children") or {}).values())) or 1
