"""A watermelon tree, before and after pruning.

Is a melon good? ID3 learns from 10 melons, and 7 more decide what to prune. Some columns tie here,
so another right answer may grow other trees. Data: watermelon set 2.0 of Zhou Zhihua's Machine
Learning, split as in the book.
"""

import numpy as np

from grader.checks import as_array, as_dict

from ..datasets import load

# Of tied columns most answers take the first, and in this order that gives the book's tree.
COLUMNS = ["umbilicus", "color", "root", "sound", "texture", "surface"]
VALIDATION = ["4", "5", "8", "9", "11", "12", "13"]
FILLS = {"good": "#d2e4f0", "bad": "#ffe5cf"}


def run(student, figure):
    table, y, names = load("watermelons", str)
    X, held = table[:, [names.index(name) for name in COLUMNS]], np.isin(table[:, 0], VALIDATION)
    y = np.where(y == "yes", "good", "bad")
    full = student.id3(X[~held], y[~held])
    trees = {
        "Unpruned": full,
        "Pre-pruned": student.pre_prune(X[~held], y[~held], X[held], y[held]),
        "Post-pruned": student.post_prune(full, X[held], y[held]),
    }
    figure.set_size_inches(12, 8)
    panels = figure.subplot_mosaic(
        [["Unpruned"] * 2, ["Pre-pruned", "Post-pruned"]],
        height_ratios=[depth(full) + 1, max(map(depth, list(trees.values())[1:])) + 1],
        width_ratios=[leaves(tree) + 1 for tree in list(trees.values())[1:]],
    )
    for name, tree in trees.items():
        right = as_array(student.tree_predict(tree, X), shape=y.shape, dtype=object) == y
        score = f"{right[held].sum()} of {held.sum()} validation melons"
        size = "1 leaf" if leaves(tree) == 1 else f"{leaves(tree)} leaves"
        yield f"{name}: {size}, right on {score}."
        draw(panels[name], tree, 0, 0)
        panels[name].set(
            xlim=(0, leaves(tree)), ylim=(depth(tree) + 0.4, -0.4), xticks=[], yticks=[]
        )
        panels[name].set_title(f"{name}: right on {score}")
    yield "Those melons guided the pruning, so they flatter it. A fair test needs new ones."


def children(tree):
    return as_dict(tree, "a node", "counts").get("children") or {}


def leaves(tree):
    return sum(map(leaves, children(tree).values())) or 1


def depth(tree):
    return max((1 + depth(child) for child in children(tree).values()), default=0)


def draw(axes, tree, left, level):
    """Every leaf is one unit wide, and a node stands over the middle of its leaves."""
    x = left + leaves(tree) / 2
    for value, child in sorted(children(tree).items()):
        below = left + leaves(child) / 2
        axes.plot([x, below], [level, level + 1], color="0.6", lw=1)
        words = value.replace("_", " ")
        box = {"fc": "white", "ec": "none", "pad": 1}
        axes.text(
            (x + below) / 2,
            level + 0.5,
            words,
            ha="center",
            va="center",
            fontsize=9,
            bbox=box,
        )
        draw(axes, child, left, level + 1)
        left += leaves(child)
    if children(tree):
        text, fill = f"{COLUMNS[int(tree['feature'])]}?", "white"
    else:
        good, bad = (tree["counts"].get(label, 0) for label in FILLS)
        answer = "good" if good > bad else "bad"
        text, fill = f"{answer.upper()}\n{good:g} good, {bad:g} bad", FILLS[answer]
    box = {"boxstyle": "round", "fc": fill, "ec": "0.3"}
    axes.text(x, level, text, ha="center", va="center", fontsize=10, bbox=box)
