"""A watermelon tree, before and after pruning.

Is a melon good? ID3 learns from some melons, and the others decide what to prune. Some columns tie,
so another right answer may ask other questions. Data: watermelon set 2.0 of Zhou Zhihua's Machine
Learning.
"""

import numpy as np

from grader.checks import as_array, as_dict

from ..datasets import load

DATA = "watermelons"  # or the path of your own CSV, whose columns are read as categories
IGNORED = ["id"]  # columns that the tree may not ask about
VALIDATION = [1, 3, 8, 9, 11, 13, 17]  # the rows that judge the splits, counted from 1

FILLS = ["#ffe5cf", "#d2e4f0", "#d5efe3", "#f3dcea"]


def run(student, figure):
    table, y, names = load(DATA, str)
    kept = [j for j, name in enumerate(names) if name not in IGNORED]
    X, names = table[:, kept], [names[j] for j in kept]
    held = np.isin(np.arange(1, len(y) + 1), VALIDATION)
    full = student.id3(X[~held], y[~held])
    pruned = {
        "Pre-pruned": student.pre_prune(X[~held], y[~held], X[held], y[held]),
        "Post-pruned": student.post_prune(full, X[held], y[held]),
    }
    figure.set_size_inches(12, 8)
    panels = figure.subplot_mosaic(
        [["Unpruned"] * 2, list(pruned)],
        height_ratios=[depth(full) + 1, max(map(depth, pruned.values())) + 1],
        width_ratios=[leaves(tree) + 2 for tree in pruned.values()],
    )
    for name, tree in {"Unpruned": full, **pruned}.items():
        right = as_array(student.tree_predict(tree, X), shape=y.shape, dtype=object) == y
        score = f"{right[held].sum()} of {held.sum()} validation rows"
        size = "1 leaf" if leaves(tree) == 1 else f"{leaves(tree)} leaves"
        fit = f"{right[~held].sum()} of {(~held).sum()} training rows"
        yield f"{name}: {size}, right on {score} and {fit}."
        draw(panels[name], tree, names, sorted(set(y.tolist())))
        panels[name].set(
            xlim=(0, leaves(tree)), ylim=(depth(tree) + 0.4, -0.4), xticks=[], yticks=[]
        )
        panels[name].set_title(f"{name}: right on {score}")
    yield "The validation rows guided the pruning, so they flatter it. A fair test needs new ones."


def children(tree):
    return as_dict(tree, "a node", "counts").get("children") or {}


def leaves(tree):
    return sum(map(leaves, children(tree).values())) or 1


def depth(tree):
    return max((1 + depth(child) for child in children(tree).values()), default=0)


def draw(axes, tree, names, classes, left=0, level=0):
    """Every leaf is one unit wide, and a node stands over the middle of its leaves."""
    x, centred = left + leaves(tree) / 2, {"ha": "center", "va": "center"}
    for value, child in sorted(children(tree).items()):
        below = left + leaves(child) / 2
        axes.plot([x, below], [level, level + 1], color="0.6", lw=1)
        words, box = value.replace("_", " "), {"fc": "white", "ec": "none", "pad": 1}
        axes.text((x + below) / 2, level + 0.5, words, fontsize=9, bbox=box, **centred)
        draw(axes, child, names, classes, left, level + 1)
        left += leaves(child)
    if children(tree):
        text, fill = f"{names[int(tree['feature'])]}?", "white"
    else:
        sizes = [tree["counts"].get(label, 0) for label in classes]
        tally = ", ".join(f"{size:g} {label}" for size, label in zip(sizes, classes, strict=True))
        winner = np.argmax(sizes)
        text, fill = f"{classes[winner].upper()}\n{tally}", FILLS[winner % len(FILLS)]
    box = {"boxstyle": "round", "fc": fill, "ec": "0.3"}
    axes.text(x, level, text, fontsize=10, bbox=box, **centred)
