"""Softmax shares out the plane.

Softmax regression learns all the classes at once, from two columns of half of a table. Data: by
default Wine, by Aeberhard and Forina (UCI, CC BY 4.0), with three cultivars of grape.
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled, standardised
from ..drawing import grid_over

DATA = "wines"  # or "tumours", or the path of a CSV file
COLUMNS = ["alcohol", "flavanoids"]  # two of them. The table's first stand in for any that it lacks
RATE = 0.02
STEPS = 300


def run(student, figure):
    X, labels, names = load(DATA)
    classes, y = np.unique(labels, return_inverse=True)
    X, y = shuffled(X, y)
    train, test = slice(len(y) // 2), slice(len(y) // 2, None)
    varied = [j for j in range(len(names)) if np.ptp(X[train, j]) > 0]
    chosen = sorted(varied, key=lambda j: names[j] not in COLUMNS)[:2]
    X = X[:, chosen]

    def design(rows):
        return np.column_stack([standardised(rows, X[train]), np.ones(len(rows))])

    W = student.softmax_regression(design(X[train]), y[train], len(classes), RATE, STEPS)
    W = as_array(W, "W", (len(chosen) + 1, len(classes)))
    for name, rows in (("training", train), ("test", test)):
        right = (design(X[rows]) @ W).argmax(axis=1) == y[rows]
        yield f"{right.sum()} of {len(right)} {name} rows are classified rightly."

    axes, (across, up, points) = figure.subplots(), grid_over(X, 200)
    winners = (design(points) @ W).argmax(axis=1).reshape(across.shape)
    colours = [f"C{c}" for c in range(len(classes))]
    axes.contourf(across, up, winners, np.arange(len(classes) + 1) - 0.5, colors=colours, alpha=0.2)
    for c, label in enumerate(classes):
        rows = X[test][y[test] == c]
        axes.scatter(*rows.T, color=colours[c], marker="os^vDP*X<>"[c % 10], label=f"class {label}")
    axes.set(title="The most probable class, and the test rows")
    axes.set(xlabel=names[chosen[0]], ylabel=names[chosen[1]])
    axes.legend()
