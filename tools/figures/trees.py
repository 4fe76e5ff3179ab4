"""Figures of the lesson on decision trees."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from reference import trees

_MELONS = Path(__file__).parents[2] / "course" / "data" / "watermelons.csv"
_FILLS = ["#d2e4f0", "#ffe5cf"]


def _leaves(tree: dict) -> int:
    return sum(map(_leaves, tree.get("children", {}).values())) or 1


def _draw(axes: Axes, tree: dict, names: list[str], left: float, level: int) -> None:
    x = left + _leaves(tree) / 2
    for value, child in tree.get("children", {}).items():
        below = left + _leaves(child) / 2
        axes.plot([x, below], [level, level + 1], color="0.6", lw=1)
        words, ground = value.replace("_", "\n"), {"fc": "white", "ec": "none", "pad": 1}
        at = 0.4 * x + 0.6 * below, level + 0.55
        axes.text(*at, words, ha="center", va="center", size=8.5, bbox=ground)
        _draw(axes, child, names, left, level + 1)
        left += _leaves(child)
    if "children" in tree:
        text, fill = f"{names[tree['feature']]}?", "white"
    else:
        ((label, count),) = tree["counts"].items()
        text, fill = f"{count} {'good' if label == 'yes' else 'poor'}", _FILLS[label == "no"]
    box = {"boxstyle": "round", "fc": fill, "ec": "0.3"}
    axes.text(x, level, text, ha="center", va="center", bbox=box)


def melon_tree(figure: Figure) -> None:
    cells = np.loadtxt(_MELONS, dtype=str, delimiter=",")
    figure.set_size_inches(7.5, 4.4)
    axes = figure.subplots()
    _draw(axes, trees.id3(cells[1:, 1:-1], cells[1:, -1]), cells[0, 1:-1].tolist(), 0, 0)
    axes.invert_yaxis()
    axes.set_axis_off()


def impurity(figure: Figure) -> None:
    axes, shares = figure.subplots(), np.arange(201) / 200
    sets = [np.arange(200) < count for count in range(201)]
    axes.plot(shares, [trees.entropy(labels) for labels in sets], label="entropy, in bits")
    axes.plot(shares, [trees.gini(labels) for labels in sets], "--", label="Gini impurity")
    axes.plot(shares, np.minimum(shares, 1 - shares), ":", lw=2, label="error rate")
    axes.set(xlabel="share of the first class", ylabel="impurity")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _regions(axes: Axes, tree: dict, W: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    across, up = np.meshgrid(*[np.linspace(0, 1, 150)] * 2)
    answers = trees.tree_predict(tree, np.column_stack([across.ravel(), up.ravel()]) @ W)
    axes.pcolormesh(across, up, answers.reshape(up.shape), cmap=ListedColormap(_FILLS))
    for label, marker in enumerate("o^"):
        axes.scatter(X[y == label, 0], X[y == label, 1], s=13, marker=marker, color=f"C{label}")
    axes.set(xticks=[], yticks=[], aspect="equal", xlabel="column 0", ylabel="column 1")


def _corner(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Class 1 fills the upper right corner, and 15% of the labels are wrong."""
    rng = np.random.default_rng(seed)
    X = rng.random((n, 2))
    return X, ((X.min(axis=1) > 0.35) ^ (rng.random(n) < 0.15)).astype(int)


def depths(figure: Figure) -> None:
    figure.set_size_inches(7.8, 3.1)
    (X, y), (X_new, y_new) = _corner(120, 1), _corner(3000, 2)
    for axes, depth in zip(figure.subplots(1, 3), (1, 2, 12), strict=True):
        tree = trees.cart(X, y, depth)
        _regions(axes, tree, np.eye(2), X, y)
        old, new = (np.mean(trees.tree_predict(tree, A) != b) for A, b in ((X, y), (X_new, y_new)))
        axes.set_title(f"{_leaves(tree)} leaves\nwrong: {old:.0%} training, {new:.0%} new", size=10)


def steps(figure: Figure) -> None:
    rng = np.random.default_rng(0)
    x, line = rng.uniform(0, 6, 60), np.linspace(-1, 7, 600)
    y = np.sin(x) + rng.normal(0, 0.2, 60)
    for axes, depth in zip(figure.subplots(1, 2, sharey=True), (1, 3), strict=True):
        tree, heights = trees.regression_tree(x[:, None], y, depth), []
        for at in line:
            node = tree
            while "children" in node:
                node = node["children"]["<=" if at <= node["threshold"] else ">"]
            heights.append(node["mean"])
        axes.scatter(x, y, s=12, color="0.6")
        axes.plot(line, heights)
        axes.set(title=f"depth {depth}", xlabel="$x$", ylabel="$y$" if depth == 1 else "")


def costs(figure: Figure) -> None:
    axes, alpha = figure.subplots(), np.linspace(0, 9, 181)
    lines = [errors + leaves * alpha for leaves, errors in ((4, 0), (2, 2), (1, 8))]
    axes.plot(alpha, np.min(lines, axis=0), color="0.85", lw=9, label="the least cost")
    names = ("4 leaves, 0 errors", "2 leaves, 2 errors", "1 leaf, 8 errors")
    for line, name, style in zip(lines, names, ("-", "--", "-."), strict=True):
        axes.plot(alpha, line, style, label=name)
    axes.set(xlabel=r"the price of a leaf, $\alpha$", ylabel="cost", ylim=(0, 21), xticks=range(10))
    axes.legend(loc="lower right")


def staircase(figure: Figure) -> None:
    X = np.random.default_rng(3).random((120, 2))
    X = X[np.abs(X[:, 1] - X[:, 0]) > 0.04]
    y = (X[:, 1] > X[:, 0]).astype(int)
    grown = {"CART": (trees.cart(X, y, 9), np.eye(2)), "oblique": trees.oblique_tree(X, y, 9)}
    for axes, (name, (tree, W)) in zip(figure.subplots(1, 2), grown.items(), strict=True):
        _regions(axes, tree, W, X, y)
        axes.set_title(f"{name}: {_leaves(tree)} leaves")
