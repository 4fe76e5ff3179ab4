"""Decision trees in plain loops and counters, written from the statements alone."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np


def _tally(labels, weights):
    counts = defaultdict(float)
    for label, weight in zip(labels, weights, strict=True):
        counts[label] += weight
    return counts


def _bits(amounts):
    return -sum(a / sum(amounts) * math.log2(a / sum(amounts)) for a in amounts)


def _winner(counts):
    return min(counts, key=lambda c: (-counts[c], c))


def _branch(node, value):
    if "threshold" in node:
        return "<=" if value <= node["threshold"] else ">"
    return value


def _midpoints(values):
    return [a + (b - a) / 2 for a, b in pairwise(sorted({v for v in values if v == v}))]


def entropy(labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    return -sum(p * math.log(p + 1e-12, 2) for p in shares)


def info_gain(values, labels):
    gain = entropy(labels)
    for value, count in Counter(values).items():
        gain -= count / len(values) * entropy(labels[values == value])
    return gain


def gain_ratio(values, labels):
    if len(set(values)) == 1:
        return 0
    return info_gain(values, labels) / (entropy(values) + 1e-12)


def gini(labels):
    return sum(a != b for a in labels.tolist() for b in labels.tolist()) / len(labels) ** 2


def gini_index(values, labels):
    parts = [labels[values == v] for v in set(values)]
    return sum(len(part) * gini(part) for part in parts) / len(labels)


def best_threshold(values, labels):
    gain, threshold = max((info_gain(values <= t, labels), t) for t in _midpoints(values))
    return [threshold, gain]


def missing_value_gain(values, labels, weights):
    known = ~np.isnan(values)
    if not known.any():
        return 0
    total = sum(weights[known])
    gain = _bits(_tally(labels[known], weights[known]).values())
    for v in set(values[known]):
        here = values == v
        gain -= sum(weights[here]) / total * _bits(_tally(labels[here], weights[here]).values())
    return gain * total / sum(weights)


def id3(X, y):
    node = {"counts": Counter(y)}
    columns = [j for j in range(X.shape[1]) if len(set(X[:, j])) > 1]
    if len(set(y)) == 1 or not columns:
        return node
    best = max(reversed(columns), key=lambda j: info_gain(X[:, j], y))
    node["feature"] = np.int64(best)
    node["children"] = {v: id3(X[X[:, best] == v], y[X[:, best] == v]) for v in set(X[:, best])}
    return node


def cart(X, y, max_depth):
    node = {"counts": Counter(y)}
    cuts = [(j, t) for j in range(X.shape[1]) for t in _midpoints(X[:, j])]
    if len(set(y)) == 1 or not cuts or max_depth == 0:
        return node
    j, t = min(reversed(cuts), key=lambda cut: gini_index(X[:, cut[0]] <= cut[1], y))
    left = X[:, j] <= t
    above, below = cart(X[~left], y[~left], max_depth - 1), cart(X[left], y[left], max_depth - 1)
    return node | {"feature": j, "threshold": t, "children": {">": above, "<=": below}}


def c45(X, y, continuous, max_depth):
    def cut(column, t):
        return np.array([v if math.isnan(v) else float(v > t) for v in column])

    def grow(X, y, w, depth):
        node = {"counts": _tally(y, w)}
        options = []
        for j, column in enumerate(X.T):
            if not _midpoints(column):
                continue
            t, codes = None, column
            if continuous[j]:
                _, t = max(
                    (missing_value_gain(cut(column, t), y, w), t) for t in _midpoints(column)
                )
                codes = cut(column, t)
            known = ~np.isnan(codes)
            sizes = _tally(codes[known], w[known])
            options.append((missing_value_gain(codes, y, w), j, t, codes, sizes))
        gains = [option[0] for option in options]
        if depth == max_depth or max(gains, default=0) <= 1e-6:
            return node
        kept = [o for o in options if o[0] >= sum(gains) / len(gains) - 1e-9]
        _, j, t, codes, sizes = max(reversed(kept), key=lambda o: o[0] / _bits(o[4].values()))
        node["feature"], node["children"] = j, {}
        if t is not None:
            node["threshold"] = t
        for v, size in sizes.items():
            rows = (codes == v) | np.isnan(codes)
            weights = np.where(np.isnan(codes), w * size / sum(sizes.values()), w)
            key = v if t is None else ["<=", ">"][int(v)]
            node["children"][key] = grow(X[rows], y[rows], weights[rows], depth + 1)
        return node

    return grow(X, y, np.ones(len(y)), 0)


def tree_predict(tree, X):
    def answer(node, row):
        total = sum(node["counts"].values())
        if "children" in node:
            value = row[node["feature"]]
            if value != value:
                shares = defaultdict(float)
                for child in node["children"].values():
                    for c, share in answer(child, row).items():
                        shares[c] += share * sum(child["counts"].values()) / total
                return shares
            if _branch(node, value) in node["children"]:
                return answer(node["children"][_branch(node, value)], row)
        return {c: count / total for c, count in node["counts"].items()}

    return [_winner(answer(tree, row)) for row in X]


def pre_prune(X, y, X_val, y_val):
    leaf = {"counts": Counter(y)}
    columns = [j for j in range(X.shape[1]) if len(set(X[:, j])) > 1]
    if len(set(y)) == 1 or not columns or len(y_val) == 0:
        return leaf
    j = max(reversed(columns), key=lambda j: info_gain(X[:, j], y))
    stumps = {v: {"counts": Counter(y[X[:, j] == v])} for v in set(X[:, j])}
    split = leaf | {"feature": j, "children": stumps}
    if sum(y_val == tree_predict(split, X_val)) <= sum(y_val == _winner(leaf["counts"])):
        return leaf
    for v in stumps:
        rows, held = X[:, j] == v, X_val[:, j] == v
        stumps[v] = pre_prune(X[rows], y[rows], X_val[held], y_val[held])
    return split


def post_prune(tree, X_val, y_val):
    leaf = {"counts": dict(tree["counts"])}
    if "children" not in tree or len(y_val) == 0:
        return leaf
    pruned = tree | {"children": {}}
    for key, child in tree["children"].items():
        rows = [i for i, row in enumerate(X_val) if _branch(tree, row[tree["feature"]]) == key]
        pruned["children"][key] = post_prune(child, X_val[rows], y_val[rows])
    as_leaf = sum(y_val == _winner(tree["counts"]))
    return leaf if as_leaf >= sum(y_val == tree_predict(pruned, X_val)) else pruned


def oblique_split(X, y):
    means = [X[y == c].mean(axis=0) for c in (0, 1)]
    S = sum(np.outer(x - means[int(c)], x - means[int(c)]) for x, c in zip(X, y, strict=True))
    w = np.linalg.inv(S) @ (means[0] - means[1])
    w = w / math.hypot(*w)
    return list(w), best_threshold(X @ w, y)[0]


def cost_complexity_prune(tree, alpha):
    def cheapest(node):
        stump = {"counts": dict(node["counts"])}
        alone = sum(sorted(node["counts"].values())[:-1]) + alpha
        if "children" not in node:
            return alone, stump
        together, kept = 0.0, {}
        for branch, child in node["children"].items():
            cost, kept[branch] = cheapest(child)
            together += cost
        if alone - together <= 1e-9:
            return alone, stump
        return together, {**node, **stump, "children": kept}

    return cheapest(tree)[1]


def _pessimistic_prune_charge(node, z):
    if "children" in node:
        return sum(_pessimistic_prune_charge(child, z) for child in node["children"].values())
    *others, right = sorted(node["counts"].values())
    wrong = sum(others)
    total = wrong + right
    root = (wrong * right / total + z * z / 4) ** 0.5
    return total * (wrong + z * z / 2 + z * root) / (total + z * z)


def pessimistic_prune(tree, z):
    stump = {"counts": dict(tree["counts"])}
    if "children" not in tree:
        return stump
    split = {**tree, **stump, "children": {}}
    for branch, child in tree["children"].items():
        split["children"][branch] = pessimistic_prune(child, z)
    saving = _pessimistic_prune_charge(stump, z) - _pessimistic_prune_charge(split, z)
    return split if saving > 1e-9 else stump


def _leaf(y):
    return {"counts": dict(Counter(y.tolist()))}


def regression_tree(X, y, max_depth):
    root = {}
    waiting = [(root, np.arange(len(y)), 0)]
    while waiting:
        node, rows, depth = waiting.pop(0)
        targets = y[rows]
        node["mean"] = sum(targets.tolist()) / len(rows)
        if depth == max_depth or len(set(targets.tolist())) == 1:
            continue
        least, choice = float("inf"), None
        for j in range(X.shape[1]):
            column = X[rows, j]
            levels = sorted(set(column.tolist()))
            for i in range(1, len(levels)):
                cut = (levels[i - 1] + levels[i]) / 2
                sides = targets[column <= cut], targets[column > cut]
                error = sum(len(side) * side.var() for side in sides)
                if error <= least:
                    least, choice = error, (j, cut)
        if choice is None:
            continue
        j, cut = choice
        node.update(feature=j, threshold=cut, children={">": {}, "<=": {}})
        waiting.append((node["children"]["<="], rows[X[rows, j] <= cut], depth + 1))
        waiting.append((node["children"][">"], rows[X[rows, j] > cut], depth + 1))
    return root


def oblique_tree(X, y, max_depth):
    d = X.shape[1]
    directions = [np.zeros(d)]
    root = _leaf(y)
    waiting = [(root, X, y, 0)]
    while waiting:
        node, rows, labels, depth = waiting.pop(0)
        if depth == max_depth or len(labels) < d + 2 or len(node["counts"]) == 1:
            continue
        w, cut = oblique_split(rows, labels)
        node.update(feature=len(directions), threshold=cut, children={})
        directions.append(w)
        above = rows @ w > cut
        for side, mask in ((">", above), ("<=", ~above)):
            node["children"][side] = _leaf(labels[mask])
            waiting.append((node["children"][side], rows[mask], labels[mask], depth + 1))
    return root, np.array(directions).T
