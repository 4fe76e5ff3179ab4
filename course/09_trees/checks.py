"""Hidden checks of the chapter on decision trees."""

import tomllib
from collections import Counter
from pathlib import Path

import numpy as np

from grader.checks import public

from ..reference import trees
from .rules import (
    is_best_threshold,
    is_oblique_split,
    is_oblique_tree,
    is_regression_tree,
    is_same_tree,
)

TABLES = tomllib.loads(Path(__file__).with_name("tables.toml").read_text(encoding="utf-8"))
NAN = np.nan
ALPHABETS = (
    np.array([0, 1, 2, 3, 4]),
    np.array(["no", "yes", "maybe", "never", "not yet"]),
    np.array([-1, 1, -7, 40, 1000]),
)


def column(rng, n, kinds):
    """n draws from up to `kinds` symbols, with uneven shares."""
    alphabet = ALPHABETS[rng.integers(len(ALPHABETS))]
    return rng.choice(alphabet[:kinds], n, p=rng.dirichlet(np.full(kinds, 4.0)))


def label_cases(rng):
    yield public(np.array([0, 0, 1, 1]))
    yield public(np.array(["yes", "yes", "no", "no", "no"]))
    yield public(np.array([-1, 5, 5, 20]))
    yield np.array([7])
    yield np.array([0, 0, 0])
    yield np.array(["no", "no"])
    yield np.array([-1, 1, 1])
    yield np.array([0, 2, 2, 2])
    yield np.array([3, 1, 4, 0, 2])
    for n in [*range(4, 20), 40, 100]:
        yield column(rng, n, rng.integers(2, 6))


def split_cases(rng):
    yield public(np.array([1, 1, 1, 0, 0]), np.array(["yes", "yes", "no", "no", "no"]))
    yield public(np.array(["a", "b", "b", "c", "c", "c"]), np.array([-1, -1, 5, 5, 5, 20]))
    yield np.array([3]), np.array([1])
    yield np.array([0, 1]), np.array([0, 1])
    yield np.array(["a", "a", "a"]), np.array([0, 1, 1])
    yield np.array([0, 1, 2]), np.array(["no", "no", "no"])
    yield np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    yield np.array([9, -2, 4, 0]), np.array([0, 2, 2, 2])
    yield np.array([5, 2, 5, 2, 5, 2, 5]), np.array([0, 1, 2, 1, 0, 0, 1])
    for n in [*range(5, 15), 40]:
        yield column(rng, n, rng.integers(2, 5)), column(rng, n, rng.integers(2, 5))


def threshold_cases(rng):
    yield public(np.array([4.0, 1.0, 2.0, 7.0]), np.array([1, 0, 0, 1]))
    yield public(np.array([3.0, 1.0, 1.0, 6.0, 2.0]), np.array(["n", "y", "n", "y", "n"]))
    yield np.array([2.0, -1.0]), np.array([0, 1])
    yield np.array([1.0, 2.0, 4.0]), np.array([5, 5, 5])
    yield np.array([1, 2, 5]), np.array([0, 0, 1])
    yield np.array([1.0, 2.0, 5.0]), np.array([0, 1, 1])
    yield np.array([-1.0, 1.0, 3.0]), np.array([0, 1, 0])
    yield np.array([1.0, 1.0, 3.0, 3.0]), np.array([0, 1, 0, 1])
    yield np.array([1.0, 2.0, 2.0, 2.0, 4.0]), np.array([0, 0, 1, 1, 1])
    yield np.array([0.0, 9.0, 1.0, 8.0, 2.0]), np.array([0, 1, 0, 1, 0])
    for n in range(4, 14):
        levels = rng.choice(200, n // 2 + 1, replace=False) / 10 - 10
        values = rng.permutation([*levels, *rng.choice(levels, n - len(levels))])
        yield values, column(rng, n, rng.integers(2, 4))


def missing_cases(rng):
    yield public(np.array([0, 1, NAN]), np.array(["n", "y", "y"]), np.array([1, 1, 0.5]))
    yield public(np.array([0, 0, 1, NAN]), np.array([0, 1, 1, 0]), np.array([1, 0.5, 2, 0.25]))
    yield np.array([NAN]), np.array([1]), np.ones(1)
    yield np.array([NAN, NAN]), np.array([0, 1]), np.ones(2)
    yield np.array([2.0, NAN]), np.array([0, 1]), np.ones(2)
    yield np.array([0.0, 1.0, 1.0]), np.array([0, 1, 0]), np.ones(3)
    yield np.array([0, 1, 2, NAN]), np.array([-1, 4, 4, 9]), np.array([0.1, 0.2, 0.3, 0.4])
    for n in range(5, 18):
        values = np.where(rng.random(n) < 0.25, NAN, rng.integers(0, 3, n))
        yield values, column(rng, n, rng.integers(2, 4)), rng.integers(1, 9, n) / 4


def table(text, dtype=float):
    """(X, y) from the notation of tables.toml."""
    rows = text.split()
    X = np.array([[NAN if digit == "?" else int(digit) for digit in row[:-1]] for row in rows])
    return X.astype(dtype), np.array([row[-1] for row in rows])


def shuffled(rng, text, dtype=float):
    """A table with its rows and columns in another order and its classes renamed."""
    X, y = table(text, dtype)
    rows, columns = rng.permutation(len(y)), rng.permutation(X.shape[1])
    classes = rng.permutation(ALPHABETS[rng.integers(3)])
    return X[rows][:, columns], classes[np.searchsorted(list("abc"), y[rows])], columns


def stretched(rng, digits):
    """Other numbers in the same or the opposite order, which leaves every possible cut as it is."""
    levels = (np.cumsum(rng.integers(1, 30, 5)) - 40) / 4 * rng.choice([-1, 1])
    return np.where(np.isnan(digits), NAN, levels[np.nan_to_num(digits).astype(int)])


def id3_cases(rng):
    yield public(np.array([["a", "p"], ["a", "q"], ["b", "q"]]), np.array([0, 1, 1]))
    yield public(*table("00a 00a 01a 01a 10b 10b 11a 20c", int))
    for text in ("0a", "0a 1a", "0a 0b 0b", "00a 00b 01a 01b", "000a 001b 002c"):
        yield table(text, int)
    for text in TABLES["id3"]:
        X, y, _ = shuffled(rng, text, int)
        yield rng.permutation(ALPHABETS[rng.integers(3)])[X], y


def cart_cases(rng):
    yield public(*table("1a 2a 4b"), 3)
    yield public(*table("01a 02a 03b 11c 12c 13c 12c"), 2)
    yield public(*table("01a 02a 03b 11c 12c 13c 12c"), 1)
    yield *table("0a"), 2
    yield *table("0a 1b"), 0
    yield *table("0a 1a"), 2
    yield *table("1a 1b 1b"), 2
    yield *table("00a 00b 01a 01b"), 1
    yield *table("0a 1b 2b 3a 4a"), 5
    for i, text in enumerate(TABLES["cart"]):
        X, y, _ = shuffled(rng, text)
        yield np.column_stack([stretched(rng, digits) for digits in X.T]), y, (9, 9, 2)[i % 3]


def c45_cases(rng):
    mixed, cut, uncut = np.array([False, True]), np.array([True]), np.array([False])
    yield public(*table("1a 2b ?b"), cut, 3)
    yield public(*table("01a 02a 03b 11c 12c 13c 12c"), mixed, 3)
    yield public(*table("0a 0a 0a 1b ?b"), uncut, 3)
    yield *table("0a"), cut, 2
    yield *table("0a 1b"), uncut, 0
    yield *table("?a ?b"), cut, 2
    yield *table("0a 0b 1a 1b"), uncut, 2
    yield *table("?0a ?1b ?2b"), mixed, 2
    yield *table("0a 1b 2b 3a 4a"), cut, 1
    yield *table("0a 1b 2b 3a 4a"), cut, 5
    yield *table("0a 0a 0a 0a 1b 1b 1b 2a 2a 3b"), cut, 2  # the depth ends it, below the root
    yield *table("0a 0a 0b 0b 0b 1a 1a 1a 1b 1b 1b 1b"), uncut, 2  # a gain of 0.0006
    # Three equal gains, whose mean can be rounded to above them all.
    yield *table("010a 120b 020b 101b 022a"), np.zeros(3, dtype=bool), 1
    for text in TABLES["c45"]:
        X, y, columns = shuffled(rng, text)
        continuous = columns % 2 == 1
        for j in np.flatnonzero(continuous):
            X[:, j] = stretched(rng, X[:, j])
        X[:, ~continuous] = (X[:, ~continuous] + rng.integers(4)) % 4
        yield X, y, continuous, 9


def leaf(**counts):
    return {"counts": counts}


def node(feature, children, **threshold):
    counts = sum((Counter(child["counts"]) for child in children.values()), Counter())
    return {"counts": dict(counts), "feature": feature, **threshold, "children": children}


def random_tree(rng, depth, classes, values, draw_count):
    """A tree on three columns that take `values`. If those are floats, the last is continuous."""
    if depth == 0:
        present = rng.permutation(classes)[: rng.integers(1, 4)]
        return {"counts": {c: draw_count() for c in present.tolist()}}
    feature = int(rng.integers(3))
    if feature == 2 and values.dtype == float:
        keys, test = ["<=", ">"], {"threshold": float(rng.choice([0.5, 1.0, 2.0, 2.5]))}
    else:
        keys, test = rng.permutation(values)[: rng.integers(2, 4)].tolist(), {}
    depths = [depth - 1, *rng.integers(0, depth, len(keys) - 1)]
    subtrees = [random_tree(rng, below, classes, values, draw_count) for below in depths]
    return node(feature, dict(zip(keys, subtrees, strict=True)), **test)


def trees_and_rows(rng, n, draw_count):
    """Random trees, each with n rows and the classes that it knows."""
    for i in range(10):
        classes = ALPHABETS[i // 2 % 3][:3]
        values = (np.arange(4.0), np.array(list("pqrs")), np.arange(4.0), np.arange(4))[i % 4]
        tree = random_tree(rng, 2 + i // 6, classes, values, draw_count)
        yield tree, rng.choice(values, (n, 3)), classes


def predict_cases(rng):
    stump = node(0, {0: leaf(n=1), 1: leaf(y=3)})
    cut = node(1, {"<=": leaf(a=2), ">": leaf(b=3)}, threshold=1.5)
    yield public(stump, np.array([[0], [1], [5], [NAN]]))
    yield public(node(0, {0: cut, 1: leaf(c=4)}), np.array([[0, 1.5], [0, 2], [NAN, 1], [1, 0]]))
    yield leaf(b=2, a=2), np.array([["p"]])
    yield {"counts": {1: 1, 0: 3}}, np.array([[4], [0]])
    yield node(0, {0: leaf(a=2), 1: leaf(b=1), 2: leaf(b=2)}), np.array([[NAN]])
    yield node(0, {0: leaf(a=5), 1: leaf(b=1), 2: leaf(b=1)}), np.array([[NAN]])
    yield node(0, {0: leaf(a=4), 1: leaf(b=3), 2: leaf(b=3)}), np.array([[NAN]])
    yield node(0, {0: leaf(c=4), 1: cut}), np.array([[NAN, 0.0], [NAN, 2.0], [NAN, NAN]])
    yield node(0, {0: leaf(c=9), 1: node(1, {0: leaf(a=1), 1: leaf(b=2)})}), np.array([[1, 7]])
    yield node(0, {0: leaf(c=2), 1: cut}), np.array([[NAN, 0.0]])  # not the root's own answer
    yield cut, np.array([[0, NAN], [NAN, 0]])
    # A NaN that is not noticed goes to ">", whose class is not the node's.
    yield node(0, {"<=": leaf(a=3), ">": leaf(b=1)}, threshold=0.5), np.array([[NAN]])
    # Counts that are arbitrary fractions keep the blended shares from tying.
    for tree, X, _ in trees_and_rows(rng, 8, lambda: float(rng.uniform(0.5, 6))):
        if X.dtype == float:
            X[rng.random(X.shape) < 0.3] = NAN
        yield tree, X


def pruning_edges():
    """Training and validation tables on which one clause of a pruning rule decides."""
    stump, deep = "0a 0a 1b", "00a 00a 00a 01a 01a 10b 10b 11a"
    pairs = [(stump, rows) for rows in ("1a", "1b", "0a", "1b 2a")]
    pairs += [("0a", "0b"), ("0b 1a", "0b"), ("0b 1a", "1a"), ("0a 0b", "0b")]
    pairs += [(deep, rows) for rows in ("00a", "11b", "10b 11a", "10b 10b 11a")]
    pairs += [(deep, "10b 10b 11b 01a 01a"), ("00a 00a 00a 00a 01b 10c 11c", "10c")]
    return [(*table(train, int), *table(validation, int)) for train, validation in pairs]


def pre_prune_cases(rng):
    edges = pruning_edges()
    yield from (public(*case) for case in edges[:2])
    yield from edges[2:]
    for text in TABLES["id3"][6:]:
        X, y, _ = shuffled(rng, text, int)
        # Noisy copies of the training rows approve some splits and not others.
        rows = rng.integers(len(y), size=12)
        X_val = np.where(rng.random((12, X.shape[1])) < 0.1, rng.integers(4), X[rows])
        y_val = np.where(rng.random(12) < 0.2, rng.choice(y, 12), y[rows])
        symbols = rng.permutation(ALPHABETS[rng.integers(3)])
        yield symbols[X], y, symbols[X_val], y_val


def post_prune_cases(rng):
    edges = [(trees.id3(X, y), *validation) for X, y, *validation in pruning_edges()]
    yield from (public(*case) for case in edges[:2])
    yield from edges[2:]
    cut = node(0, {"<=": leaf(a=1), ">": leaf(b=2)}, threshold=1.0)
    yield node(1, {"<=": cut, ">": leaf(b=4)}, threshold=2.0), *table("12a")
    yield node(1, {"<=": cut, ">": leaf(b=4)}, threshold=2.0), *table("00a")
    for tree, X, classes in trees_and_rows(rng, 12, lambda: int(rng.integers(1, 6))):
        noise = rng.choice(classes, len(X))
        yield tree, X, np.where(rng.random(len(X)) < 0.4, noise, trees.tree_predict(tree, X))


def is_clear_cut(X, y):
    """Whether rounding can change neither Fisher's direction nor the order along it."""
    means = np.array([X[y == c].mean(axis=0) for c in (0, 1)])
    if np.linalg.svd(X - means[y], compute_uv=False)[-1] < 0.5 or np.ptp(means, axis=0).max() < 0.3:
        return False
    along = np.sort(X @ np.linalg.solve(np.cov(X.T), means[1] - means[0]))
    return np.diff(along).min() > 1e-3 * np.ptp(along)


def oblique_cases(rng):
    yield public(np.array([[0.0, 1], [2, 3], [1, 0], [3, 0]]), np.array([0, 0, 1, 1]))
    yield public(np.array([[0.0, 0], [4, 3], [1, 3], [2, 0], [6, 2]]), np.array([0, 0, 0, 1, 1]))
    yield np.array([[0.0], [1], [4]]), np.array([1, 0, 0])
    yield np.array([[0.0], [1], [2], [3], [20]]), np.array([0, 0, 1, 1, 1])
    yield np.array([[0.0], [1], [2], [4]]), np.array([0, 1, 0, 1])
    for i in range(15):
        n, d = 6 + i // 3, 2 + i // 11
        y = rng.permutation(np.arange(n) < n // 3).astype(int)
        X = np.zeros((n, d))
        while not is_clear_cut(X, y):
            X = (rng.normal(size=(n, d)) + y[:, None]) @ rng.uniform(-2, 2, (d, d))
            X = X.round(2)
        yield X, y


def is_one_best(scores, sides):
    """Whether all the cuts with nearly the least score part the rows in the same way."""
    near = [side for score, side in zip(scores, sides, strict=True) if score < min(scores) + 1e-4]
    return len({(side ^ side[0]).tobytes() for side in near}) == 1


def splitting_nodes(tree, Z, rows):
    """The row numbers of each node that splits."""
    if "children" in tree:
        yield rows
        low = Z[rows, tree["feature"]] <= tree["threshold"]
        yield from splitting_nodes(tree["children"]["<="], Z, rows[low])
        yield from splitting_nodes(tree["children"][">"], Z, rows[~low])


def has_clear_regression(X, y, max_depth):
    for rows in splitting_nodes(trees.regression_tree(X, y, max_depth), X, np.arange(len(y))):
        sides = [values <= t for values in X[rows].T for t in np.unique(values)[:-1]]
        scores = [sum(s.sum() * y[rows][s].var() for s in (side, ~side)) for side in sides]
        if not is_one_best(scores, sides):
            return False
    return True


def steady_then_fresh(rng, count):
    """A generator for each case. The first half are the same for all, to pin the known mistakes."""
    return enumerate([np.random.default_rng(0)] * (count // 2) + [rng] * (count // 2))


def regression_cases(rng):
    def line(values, targets):
        return np.array(values, dtype=float)[:, None], np.array(targets, dtype=float)

    yield public(*line([1, 2, 4], [1, 2, 6]), 1)
    yield public(np.array([[0.0, 3], [1, 1], [0, 2], [1, 5]]), np.array([4.0, 0, 1, 9]), 2)
    yield *line([3], [2.5]), 2
    yield *line([1, 2], [0, 5]), 0
    yield *line([1, 2, 3], [0.1, 0.1, 0.1]), 2  # their variance is not quite 0 in floats
    yield *line([2, 2, 2], [0, 1, 5]), 2
    yield *line([0, 0, 1, 1], [0, 2, 0, 2]), 2
    yield *line([5, 1, 2, 3], [-7, 1, 1, 1]), 3
    yield *line([1, 2, 3, 4, 5, 6], [0, 1, 4, 3, 4, 9]), 1
    for i, source in steady_then_fresh(rng, 12):
        n, d, max_depth = 6 + i % 6, 1 + i % 3, (1, 2, 9, 2)[i % 4]
        while True:
            X, y = source.integers(-5, 6, (n, d)) / 2, source.normal(0, 3, n).round(1)
            if has_clear_regression(X, y, max_depth):
                break
        yield X, y, max_depth


def pruning_cases(rng, settings):
    """Random trees, each with one of the settings. Quarters add up exactly."""
    for i, source in steady_then_fresh(rng, 10):
        classes, unit = ALPHABETS[i % 3][:3], (1, 0.25)[i % 2]
        counts = iter((source.integers(1, 8, 200) * unit).tolist())
        yield (
            random_tree(source, 2 + i % 2, classes, np.arange(4.0), counts.__next__),
            settings[i % 5],
        )


def two_levels():
    """A root that gains nothing by itself, above two splits that gain much."""
    first, second = node(1, {0: leaf(a=4), 1: leaf(b=4)}), node(1, {0: leaf(b=4), 1: leaf(a=4)})
    return node(0, {"<=": first, ">": second}, threshold=0.5)


def one_weak_split():
    """A root that is worth keeping only once the split below it has gone."""
    weak = node(1, {0: leaf(a=2, b=1), 1: leaf(a=2, b=1), 2: leaf(a=2, b=1), 3: leaf(a=2, b=1)})
    return node(0, {0: weak, 1: leaf(a=3, b=6)})


def cost_cases(rng):
    stump = node(0, {0: leaf(n=3), 1: leaf(y=2)})
    yield public(stump, 1.5)
    yield public(stump, 2.0)
    yield public(one_weak_split(), 1.0)
    yield leaf(a=2, b=1), 1.0
    yield stump, 0.0
    yield stump, 1.99
    yield node(0, {0: leaf(a=3, b=1), 1: leaf(a=2)}), 0.0
    yield node(0, {0: leaf(a=3), 1: leaf(b=2), 2: leaf(c=2)}), 1.5
    yield node(0, {0: leaf(a=3), 1: leaf(b=2), 2: leaf(c=2)}), 2.0
    yield node(0, {0: leaf(a=0.2, b=0.1), 1: leaf(a=0.7, b=0.2)}), 0.0  # a tie, but for rounding
    yield from ((two_levels(), alpha) for alpha in (2.5, 3.0, 5.0))
    yield from pruning_cases(rng, (0.5, 0.75, 1.0, 1.5, 2.0))


def pessimistic_cases(rng):
    stump = node(0, {0: leaf(n=4, y=2), 1: leaf(n=1, y=2)})
    yield public(stump, 0.67)
    yield public(stump, 3.0)
    yield public(one_weak_split(), 1.0)
    yield leaf(a=2, b=1), 1.0
    yield stump, 0.0
    yield node(0, {0: leaf(a=3, b=1), 1: leaf(a=2)}), 0.0
    yield node(0, {0: leaf(a=0.2, b=0.1), 1: leaf(a=0.7, b=0.2)}), 0.0  # a tie, but for rounding
    yield node(0, {0: leaf(a=6), 1: leaf(a=9), 2: leaf(b=1)}), 1.5
    yield two_levels(), 1.0
    # Each pair stands close to the z at which the verdict turns, so it pins the formula.
    for tree in (
        stump,
        node(0, {0: leaf(a=6), 1: leaf(a=9), 2: leaf(b=1)}),
        node(0, {0: leaf(a=9, b=4, c=3), 1: leaf(a=2, b=3, c=1)}),
    ):
        kept, cut = 0.0, 3.0
        for _ in range(8):
            z = (kept + cut) / 2
            kept, cut = (z, cut) if "children" in trees.pessimistic_prune(tree, z) else (kept, z)
        yield from ((tree, kept), (tree, cut))
    yield from pruning_cases(rng, (0.67, 1.0, 1.5, 2.0, 3.0))


def has_clear_obliques(X, y, max_depth):
    """Whether neither rounding nor a tie-break can change any node."""
    if max_depth == 0 or len(y) < X.shape[1] + 2 or y.min() == y.max():
        return True
    if not is_clear_cut(X, y):
        return False
    w, threshold = trees.oblique_split(X, y)
    along = X @ w
    sides = [along <= t for t in np.sort(along)[:-1]]
    return is_one_best([-trees.info_gain(side, y) for side in sides], sides) and all(
        has_clear_obliques(X[rows], y[rows], max_depth - 1)
        for rows in (along <= threshold, along > threshold)
    )


def oblique_tree_cases(rng):
    X, y = np.array([[0.0, 1], [2, 3], [1, 0], [3, 0]]), np.array([0, 0, 1, 1])
    line = np.array([[0.0], [1], [2], [4], [6], [9]]), np.array([0, 0, 0, 1, 1, 0])
    yield public(X, y, 2)
    yield public(*line, 2)
    yield X, y, 0
    yield X[:1], y[:1], 2
    yield X[1:], y[1:], 2
    yield X, np.ones(4, dtype=int), 2
    yield *line, 1
    yield line[0][2:4], line[1][2:4], 2
    for i, source in steady_then_fresh(rng, 12):
        n, d, max_depth = 9 + i % 6, 2 + (i == 10), (9, 2, 9, 1)[i % 4]
        while True:
            X = source.uniform(-5, 5, (n, d)).round(1)
            y = (X[:, 0] * X[:, 1] > 0).astype(int)
            if has_clear_obliques(X, y, max_depth):
                break
        yield X, y, max_depth


def test_entropy(student):
    student.entropy.check(label_cases)


def test_info_gain(student):
    student.info_gain.check(split_cases)


def test_gain_ratio(student):
    student.gain_ratio.check(split_cases)


def test_gini(student):
    student.gini.check(label_cases)


def test_gini_index(student):
    student.gini_index.check(split_cases)


def test_best_threshold(student):
    student.best_threshold.check(threshold_cases, is_best_threshold)


def test_missing_value_gain(student):
    student.missing_value_gain.check(missing_cases)


def test_id3(student):
    student.id3.check(id3_cases, is_same_tree)


def test_cart(student):
    student.cart.check(cart_cases, is_same_tree)


def test_c45(student):
    student.c45.check(c45_cases, is_same_tree)


def test_tree_predict(student):
    student.tree_predict.check(predict_cases)


def test_pre_prune(student):
    student.pre_prune.check(pre_prune_cases, is_same_tree)


def test_post_prune(student):
    student.post_prune.check(post_prune_cases, is_same_tree)


def test_oblique_split(student):
    student.oblique_split.check(oblique_cases, is_oblique_split)


def test_cost_complexity_prune(student):
    student.cost_complexity_prune.check(cost_cases, is_same_tree)


def test_pessimistic_prune(student):
    student.pessimistic_prune.check(pessimistic_cases, is_same_tree)


def test_regression_tree(student):
    student.regression_tree.check(regression_cases, is_regression_tree)


def test_oblique_tree(student):
    student.oblique_tree.check(oblique_tree_cases, is_oblique_tree)
