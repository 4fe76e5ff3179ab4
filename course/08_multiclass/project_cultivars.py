"""Many classes from a two-class learner.

The learner draws one straight border, midway between the means of its two classes. One-vs-one and
one-vs-rest make it tell all the classes apart, and SMOTE fills out a class of which only a few rows
are kept. Data: by default, Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np
from matplotlib.colors import ListedColormap

from grader.checks import as_array

from ..datasets import load, shuffled, standardised
from ..drawing import grid_over

DATA = "wines"  # or the path of your own CSV: a header row, and the label last
COLUMNS = [0, 6]  # the two features, counted from 0: here alcohol and flavanoids
TRAIN_ROWS = 90  # the rest are for the test; at most two thirds of the table are used
RARE = 1  # the class that SMOTE fills out, by its place among the sorted labels, from 0
KEPT = 8  # how many of its different rows SMOTE gets, 2 or more
NEIGHBOURS = 3  # SMOTE's k


def midway_learner(rows, signs, X):
    """The signed distance from the border."""
    rows, signs = np.asarray(rows), np.asarray(signs)
    plus, minus = rows[signs > 0].mean(axis=0), rows[signs < 0].mean(axis=0)
    return (X - (plus + minus) / 2) @ (plus - minus) / np.linalg.norm(plus - minus)


def run(student, figure):
    X, y, names = load(DATA)
    X, y = shuffled(X[:, COLUMNS], y)
    labels, y = np.unique(y, return_inverse=True)
    cut = min(TRAIN_ROWS, 2 * len(y) // 3)
    X = standardised(X, X[:cut])
    across, up, grid = grid_over(X, 90)
    queries, truth = np.vstack([X[cut:], grid]), y[cut:]
    *maps, rare = figure.subplots(1, 3)
    colours = ListedColormap([f"C{i}" for i in range(len(labels))])
    schemes = {"One-vs-one": student.one_vs_one, "One-vs-rest": student.one_vs_rest}
    for axes, (name, scheme) in zip(maps, schemes.items(), strict=True):
        answer = scheme(X[:cut], y[:cut], queries, midway_learner)
        guesses, regions = np.split(as_array(answer, shape=(len(queries),)), [len(truth)])
        score = f"{np.sum(guesses == truth)} of {len(truth)}"
        yield f"{name} names the class of {score} test rows."
        regions = regions.reshape(across.shape)
        axes.pcolormesh(across, up, regions, cmap=colours, vmin=0, vmax=len(labels) - 1, alpha=0.2)
        for i, label in enumerate(labels):
            style = {"s": 22, "color": f"C{i}", "marker": "os^vDP*<>X"[i % 10]}
            axes.scatter(*X[cut:][truth == i].T, label=f"class {label}", **style)
        axes.set_title(f"{name}: {score} right")

    own = X[y == RARE]
    own = own[np.sort(np.unique(own, axis=0, return_index=True)[1])]
    kept, rest = np.split(own, [min(KEPT, len(own) - 2)])
    answer = student.smote(kept, len(rest), min(NEIGHBOURS, len(kept) - 1), 0)
    new = as_array(answer, shape=rest.shape)
    rare.scatter(*rest.T, s=22, color="0.8", marker="s", label="real rows left out")
    rare.scatter(*new.T, s=14, color="C3", marker="x", label="invented by SMOTE")
    rare.scatter(*kept.T, s=40, color=f"C{RARE}", marker="s", ec="black", label="rows kept")
    rare.set_title(f"SMOTE on {len(kept)} rows of class {labels[RARE]}")
    figure.legend(
        loc="outside lower center", ncols=6, handles=[*maps[0].collections[1:], *rare.collections]
    )
    maps[0].set_ylabel(f"{names[COLUMNS[1]]}, standardised")
    for axes in (*maps, rare):
        axes.set_xlabel(f"{names[COLUMNS[0]]}, standardised")
    spread = np.mean(new.std(axis=0) / rest.std(axis=0))
    yield (
        f"SMOTE's {len(new)} new rows have {spread:.0%} of the spread of the real ones left out. "
        "It never reaches beyond the rows that it was given."
    )
