"""What makes a tree or a threshold right."""

import math
from collections import Counter

import numpy as np

from grader.checks import (
    as_array,
    as_dict,
    as_index,
    as_number,
    as_parts,
    as_vector,
    expect,
    free_form,
    require,
    usable,
)


@free_form
def is_same_tree(got, want, *args):
    _compare_nodes(got, want, "tree")


def _compare_counts(got, want, name):
    node = as_dict(got, name, "counts")
    counts = as_dict(node["counts"], f"{name}['counts']")
    classes = [*want["counts"], *counts]
    expect(
        {c: counts.get(c, 0) for c in classes},
        {c: float(want["counts"].get(c, 0)) for c in classes},
        f"{name}['counts']",
    )
    return node


def _children(node, want, name):
    children = node.get("children")
    children = {} if children is None else as_dict(children, f"{name}['children']")
    if "children" in want:
        require(children, f"{name} is a leaf, and should split.")
    else:
        require(not children, f"{name} splits, and should be a leaf.")
    return children


def _compare_nodes(got, want, name):
    """Keys of the student's own, classes counted as 0 and a leaf's empty children do no harm."""
    node = _compare_counts(got, want, name)
    if not (children := _children(node, want, name)):
        return
    for key in ("feature", "threshold"):
        if key in want:
            expect(as_dict(node, name, key)[key], want[key], f"{name}[{key!r}]")
    as_index(node["feature"], f"{name}['feature']")
    require(
        set(children) == set(want["children"]),
        f"{name}['children'] should have exactly the keys {list(want['children'])}.",
    )
    names = {key: f"{name}['children'][{key!r}]" for key in want["children"]}
    own, below = _total(want, name), sum(_total(children[key], names[key]) for key in names)
    require(
        math.isclose(below, own, rel_tol=1e-4),
        f"The counts of {name} add up to {own:g}, and those of its children to {below:g}. "
        "A split hands on each row's weight, no more and no less.",
        mistake="weight_gained" if below > own else "weight_lost",
    )
    for key, child in want["children"].items():
        _compare_nodes(children[key], child, names[key])


def _total(node, name):
    counts = as_dict(as_dict(node, name, "counts")["counts"], f"{name}['counts']")
    return sum(as_number(count, f"{name}['counts'][{c!r}]") for c, count in counts.items())


def _chance(side, labels):
    """The chance of guessing every label by drawing one from the same side of the cut."""
    sizes = Counter(side.tolist())
    pairs = Counter(zip(side.tolist(), labels.tolist(), strict=True))
    return math.prod((n / sizes[s]) ** n for (s, _), n in pairs.items())


def _require_as_good(side, best_side, labels):
    is_tied = _chance(side, labels) >= _chance(best_side, labels) * (1 - 1e-9)
    require(is_tied, "Another threshold gains more than this one.")


def is_best_threshold(got, want, values, labels):
    threshold, gain = got
    require(
        threshold not in values,
        "The threshold is one of the values. It should lie halfway between two distinct ones.",
        mistake="value_for_midpoint",
    )
    side = values <= threshold
    require(side.any() and not side.all(), "The threshold leaves one branch empty.")
    gap = values[side].max(), values[~side].min()
    require(
        np.isclose(threshold, np.mean(gap), rtol=1e-6, atol=1e-6),
        f"The threshold {threshold:g} is not halfway between the values {gap[0]:g} and {gap[1]:g}.",
    )
    _require_as_good(side, values <= want[0], labels)
    expect(gain, want[1], "the gain")


def _require_parallel(w, best, name):
    require(w.any(), f"{name} is zero, so it has no direction.")
    unit, wanted = w / np.linalg.norm(w), best / np.linalg.norm(best)
    gap = min(np.linalg.norm(unit - wanted), np.linalg.norm(unit + wanted))
    require(gap < 1e-4, f"{name} is not a multiple of {best.round(4).tolist()}.")


@usable(as_vector, 0, matrix="column")
def is_oblique_split(got, want, X, y):
    w, threshold = got
    _require_parallel(w, want[0], "w")
    _require_as_good(X @ w <= threshold, X @ want[0] <= want[1], y)


def _cut_of(node, width, name):
    node = as_dict(node, name, "feature", "threshold")
    feature = as_index(node["feature"], f"{name}['feature']")
    require(0 <= feature < width, f"{name}['feature'] is {feature}, and there is no such column.")
    return feature, as_number(node["threshold"], f"{name}['threshold']")


def _paired_children(children, want, low, best_low, name):
    """Each child with its rows and the right subtree. A cut is as good with its sides swapped."""
    require(
        set(children) == {"<=", ">"},
        f"{name}['children'] should have exactly the keys ['<=', '>'].",
    )
    is_swapped = np.array_equal(low, ~best_low)
    require(is_swapped or np.array_equal(low, best_low), f"{name} does not make the best cut.")
    partners = (">", "<=") if is_swapped else ("<=", ">")
    return [
        (children[key], want["children"][partner], rows, f"{name}['children'][{key!r}]")
        for key, partner, rows in zip(("<=", ">"), partners, (low, ~low), strict=True)
    ]


@free_form
def is_regression_tree(got, want, X, y, max_depth):
    # In every case, tied cuts part a node's rows in the same way.
    def compare(got, want, X, name):
        node = as_dict(got, name, "mean")
        expect(node["mean"], want["mean"], f"{name}['mean']")
        if not (children := _children(node, want, name)):
            return
        feature, threshold = _cut_of(node, X.shape[1], name)
        low, best_low = X[:, feature] <= threshold, X[:, want["feature"]] <= want["threshold"]
        pairs = _paired_children(children, want, low, best_low, name)
        halfway = (X[low, feature].max() + X[~low, feature].min()) / 2
        expect(threshold, halfway, f"{name}['threshold']")
        for child, partner, rows, below in pairs:
            compare(child, partner, X[rows], below)

    compare(got, want, X, "tree")


@free_form
def is_oblique_tree(got, want, X, y, max_depth):
    tree, W = as_parts(got, "tree", "W")
    W, (best_tree, best_W) = as_array(W, "W", (X.shape[1], None)), want
    require(W.shape[1] >= 1, "W needs one column at least, even for a single leaf.")

    def compare(got, want, X, name):
        node = _compare_counts(got, want, name)
        if not (children := _children(node, want, name)):
            return
        feature, threshold = _cut_of(node, W.shape[1], name)
        w, best = W[:, feature], best_W[:, want["feature"]]
        _require_parallel(w, best, f"W[:, {feature}], on which {name} splits,")
        low, best_low = X @ w <= threshold, X @ best <= want["threshold"]
        for child, partner, rows, below in _paired_children(children, want, low, best_low, name):
            compare(child, partner, X[rows], below)

    compare(tree, best_tree, X, "tree")
