"""What makes a tree or a threshold right."""

import math
from collections import Counter

import numpy as np

from grader.checks import (
    as_dict,
    as_index,
    as_number,
    as_vector,
    expect,
    free_form,
    require,
    usable,
)


@free_form
def is_same_tree(got, want, *args):
    _compare_nodes(got, want, "tree")


def _compare_nodes(got, want, name):
    """Keys of the student's own, classes counted as 0 and a leaf's empty children do no harm."""
    node = as_dict(got, name, "counts")
    counts = as_dict(node["counts"], f"{name}['counts']")
    classes = [*want["counts"], *counts]
    expect(
        {c: counts.get(c, 0) for c in classes},
        {c: float(want["counts"].get(c, 0)) for c in classes},
        f"{name}['counts']",
    )
    children = node.get("children")
    children = {} if children is None else as_dict(children, f"{name}['children']")
    if "children" not in want:
        require(not children, f"{name} splits, and should be a leaf.")
        return
    require(children, f"{name} is a leaf, and should split.")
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


@usable(as_vector, 0, matrix="column")
def is_oblique_split(got, want, X, y):
    w, threshold = got
    require(w.any(), "w is zero, so it has no direction.")
    unit, wanted = w / np.linalg.norm(w), want[0] / np.linalg.norm(want[0])
    gap = min(np.linalg.norm(unit - wanted), np.linalg.norm(unit + wanted))
    require(gap < 1e-4, f"w is not a multiple of {want[0].round(4).tolist()}.")
    _require_as_good(X @ w <= threshold, X @ want[0] <= want[1], y)
