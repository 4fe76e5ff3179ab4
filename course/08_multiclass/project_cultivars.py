"""Three wines from a two-class learner.

The learner draws one straight border, midway between the means of its two classes. One-vs-one and
one-vs-rest make it tell three cultivars apart, and SMOTE fills out a class of which only 8 wines
are kept. Data: Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np
from matplotlib.colors import ListedColormap

from grader.checks import as_array

from ..datasets import load, shuffled, standardised
from ..drawing import grid_over, scatter_classes

COLUMNS = ["alcohol", "flavanoids"]
NAMES = {number: f"cultivar {number}" for number in (1, 2, 3)}
TRAIN, TEST = slice(90), slice(90, None)


def midway_learner(rows, signs, X):
    """The signed distance from the border."""
    rows, signs = np.asarray(rows), np.asarray(signs)
    plus, minus = rows[signs > 0].mean(axis=0), rows[signs < 0].mean(axis=0)
    return (X - (plus + minus) / 2) @ (plus - minus) / np.linalg.norm(plus - minus)


def run(student, figure):
    X, y, names = load("wines")
    X, y = shuffled(X[:, [names.index(name) for name in COLUMNS]], y)
    X = standardised(X, X[TRAIN])
    across, up, grid = grid_over(X, 90)
    queries = np.vstack([X[TEST], grid])
    *maps, rare = figure.subplots(1, 3)
    schemes = {"One-vs-one": student.one_vs_one, "One-vs-rest": student.one_vs_rest}
    for axes, (name, scheme) in zip(maps, schemes.items(), strict=True):
        answer = scheme(X[TRAIN], y[TRAIN], queries, midway_learner)
        labels, regions = np.split(as_array(answer, shape=(len(queries),)), [len(y[TEST])])
        score = f"{np.sum(labels == y[TEST])} of {len(labels)}"
        yield f"{name} names the cultivar of {score} test wines."
        colours = ListedColormap(["#d2e4f0", "#ffe5cf", "#d5ecd5"])
        axes.pcolormesh(across, up, regions.reshape(across.shape), cmap=colours, vmin=1, vmax=3)
        scatter_classes(axes, X[TEST], y[TEST], NAMES)
        axes.set_title(f"{name}: {score} right")

    kept, rest = np.split(X[y == 2], [8])
    new = as_array(student.smote(kept, len(rest), 3, 0), shape=rest.shape)
    rare.scatter(*rest.T, s=22, color="0.8", marker="s", label="real wines left out")
    rare.scatter(*new.T, s=14, color="C3", marker="x", label="invented by SMOTE")
    rare.scatter(*kept.T, s=40, color="C1", marker="s", ec="black", label="the 8 that were kept")
    rare.set_title("SMOTE on cultivar 2")
    figure.legend(
        loc="outside lower center", ncols=6, handles=[*maps[0].collections[1:], *rare.collections]
    )
    maps[0].set_ylabel(f"{COLUMNS[1]}, standardised")
    for axes in (*maps, rare):
        axes.set_xlabel(f"{COLUMNS[0]}, standardised")
    spread = np.mean(new.std(axis=0) / rest.std(axis=0))
    yield (
        f"SMOTE's {len(new)} new wines have {spread:.0%} of the spread of the real ones left out: "
        "it never reaches beyond the wines that it was given."
    )
