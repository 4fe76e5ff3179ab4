"""The tree reference against scipy, scikit-learn and the watermelon sets of Zhou Zhihua's book."""

import ast
import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reference import trees

DATA = Path(__file__).parents[1] / "data"
TABLES = Path(__file__).parents[2] / "course" / "09_trees" / "tables.toml"


def watermelons(name):
    table = np.loadtxt(DATA / f"watermelon_{name}.csv", dtype=str, delimiter=",", skiprows=1)
    return table[:, 1:-1], table[:, -1]


@pytest.mark.parametrize("seed", range(5))
def test_measures_match_their_definitions(seed):
    values, labels = np.random.default_rng(seed).integers(-2, 2, (2, 30))
    assert trees.entropy(labels) == pytest.approx(stats.entropy(np.bincount(labels + 2), base=2))
    assert trees.gini(labels) == pytest.approx(np.mean(labels[:, None] != labels))
    bits = mutual_info_score(values, labels) / np.log(2)
    assert trees.info_gain(values, labels) == pytest.approx(bits)


def test_published_entropies_and_gains():
    X, y = watermelons("2")
    assert trees.entropy(y) == pytest.approx(0.997503, abs=1e-6)
    assert trees.entropy(np.array([1, 1, 0, 0, 0])) == pytest.approx(0.970951, abs=1e-6)
    gains = [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046]
    assert [trees.info_gain(values, y) for values in X.T] == pytest.approx(gains, abs=1e-6)


def coded(X):
    """Categories as floats, with NaN for an empty cell."""
    codes = np.column_stack([np.unique(values, return_inverse=True)[1] for values in X.T])
    return np.where(X == "", np.nan, codes)


def tie_free_tables(name):
    for text in tomllib.loads(TABLES.read_text(encoding="utf-8"))[name]:
        cells = np.array([list(row) for row in text.split()])
        yield np.where(cells == "?", "nan", cells)[:, :-1].astype(float), cells[:, -1]


def splits(tree):
    children = tree.get("children", {})
    return tree.get("feature"), tree.get("threshold"), {k: splits(c) for k, c in children.items()}


def right(tree, X, y):
    return np.sum(trees.tree_predict(tree, X) == y)


def test_published_gain_ratios_and_gini_indices():
    X, y = watermelons("2")
    intrinsic = [trees.info_gain(values, y) / trees.gain_ratio(values, y) for values in X.T]
    published = [1.579863, 1.402081, 1.332820, 1.446648, 1.548565, 0.873981]
    assert intrinsic == pytest.approx(published, abs=1e-6)
    published = [0.427451, 0.422269, 0.423529, 0.277124, 0.344538, 0.494118]
    assert [trees.gini_index(values, y) for values in X.T] == pytest.approx(published, abs=1e-6)
    assert trees.gain_ratio(np.zeros(len(y)), y) == 0


def test_published_thresholds():
    X, y = watermelons("3")
    density, sugar = X[:, 6:].astype(float).T
    assert trees.best_threshold(density, y) == pytest.approx((0.3815, 0.262439), abs=1e-6)
    assert trees.best_threshold(sugar, y) == pytest.approx((0.126, 0.349294), abs=1e-6)


def test_published_gains_with_missing_values():
    X, y = watermelons("2_missing")
    gains = [trees.missing_value_gain(values, y, np.ones(17)) for values in coded(X).T]
    published = [0.251966, 0.171178, 0.144803, 0.423560, 0.288825, 0.005713]
    assert gains == pytest.approx(published, abs=1e-6)


def test_a_whole_weight_acts_as_copies_of_its_sample():
    values, labels, weights = np.random.default_rng(0).integers(1, 4, (3, 20))
    bits = mutual_info_score(values.repeat(weights), labels.repeat(weights)) / np.log(2)
    assert trees.missing_value_gain(values * 1.0, labels, weights) == pytest.approx(bits)


def test_id3_grows_the_published_watermelon_tree():
    X, y = watermelons("2")
    tree = trees.id3(X, y)
    clear, slightly_blurry = tree["children"]["clear"], tree["children"]["slightly_blurry"]
    assert (tree["feature"], clear["feature"], slightly_blurry["feature"]) == (3, 1, 5)
    assert tree["children"]["blurry"] == {"counts": {"no": 3}}
    assert right(tree, X, y) == 17


def test_id3_learns_xor_though_no_column_gains_at_the_root():
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    assert right(trees.id3(X, y), X, y) == 4


@pytest.mark.parametrize("max_depth", [1, 2, 9])
def test_cart_matches_scikit_learn(max_depth):
    for X, y in tie_free_tables("cart"):
        grid = np.array(list(product(np.arange(0, 4.5, 0.5), repeat=X.shape[1])))
        theirs = DecisionTreeClassifier(max_depth=max_depth, random_state=0).fit(X, y)
        ours = trees.tree_predict(trees.cart(X, y, max_depth), grid)
        assert ours.tolist() == theirs.predict(grid).tolist()


def test_c45_takes_the_best_ratio_among_the_strong_gains():
    X, y = watermelons("3")
    X = np.column_stack([coded(X[:, :6]), X[:, 6:].astype(float)])
    tree = trees.c45(X, y, np.arange(8) >= 6, 9)
    # Texture gains most, 0.381 to 0.349, but sugar's ratio is 0.400 to its 0.263.
    assert (tree["feature"], tree["threshold"]) == (7, pytest.approx(0.126))
    assert right(tree, X, y) == 17


def test_c45_passes_over_a_weak_gain_with_the_best_ratio():
    X, y = np.column_stack([np.arange(8), np.arange(8) < 3]) * 1.0, np.arange(8) // 4
    assert trees.gain_ratio(X[:, 1], y) > trees.gain_ratio(X[:, 0], y)
    assert trees.c45(X, y, np.array([False, False]), 1)["feature"] == 0


def test_c45_shares_out_rows_with_a_missing_value():
    X, y = watermelons("2_missing")
    tree = trees.c45(coded(X)[:, 3:4], y, np.array([False]), 9)
    weights = [sum(child["counts"].values()) for child in tree["children"].values()]
    assert sorted(weights) == pytest.approx([n + 2 * n / 15 for n in (3, 5, 7)])


def test_a_row_with_nothing_known_gets_the_commonest_class():
    for X, y in tie_free_tables("cart"):
        classes, counts = np.unique(y, return_counts=True)
        (label,) = trees.tree_predict(trees.cart(X, y, 9), np.full((1, X.shape[1]), np.nan))
        assert label in classes[counts == counts.max()]


@pytest.mark.parametrize(
    ("order", "published"), [([4, 0, 1, 2, 3, 5], [3, 5, 5]), ([0, 1, 2, 3, 4, 5], [2, 4, 4])]
)
def test_published_pruning(order, published):
    X, y = watermelons("2")
    X, y = X[:, order], (y == "no").astype(int)  # "yes" is the smaller class, so it wins ties
    train = np.isin(np.arange(1, 18), [1, 2, 3, 6, 7, 10, 14, 15, 16, 17])
    validation = X[~train], y[~train]
    full = trees.id3(X[train], y[train])
    early = trees.pre_prune(X[train], y[train], *validation)
    late = trees.post_prune(full, *validation)
    assert [right(tree, *validation) for tree in (full, early, late)] == published


def prunings(tree):
    yield {"counts": tree["counts"]}
    if children := tree.get("children"):
        for choice in product(*map(prunings, children.values())):
            yield {**tree, "children": dict(zip(children, choice, strict=True))}


@pytest.mark.parametrize("seed", range(8))
def test_post_prune_finds_the_smallest_of_the_most_accurate_prunings(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50, 2))
    y = (X.sum(axis=1) + rng.normal(size=50) > 0).astype(int)
    tree = trees.cart(X[:25], y[:25], 3)
    best = max(prunings(tree), key=lambda t: (right(t, X[25:], y[25:]), -str(t).count("counts")))
    assert trees.post_prune(tree, X[25:], y[25:]) == best


@pytest.mark.parametrize("seed", range(3))
def test_oblique_split_is_a_stump_on_the_discriminant(seed):
    rng = np.random.default_rng(seed)
    y = (np.arange(30) < 10).astype(int)
    X = (rng.normal(size=(30, 3)) + y[:, None]) @ rng.normal(size=(3, 3))
    w, threshold = trees.oblique_split(X, y)
    theirs = LinearDiscriminantAnalysis().fit(X, y).coef_[0]
    assert w / np.linalg.norm(w) == pytest.approx(theirs / np.linalg.norm(theirs))
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit((X @ w)[:, None], y)
    assert threshold == pytest.approx(stump.tree_.threshold[0], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "score"), [("id3", "info_gain"), ("cart", "gini_index"), ("c45", "missing_value_gain")]
)
def test_no_tie_break_matters_on_the_tables_of_the_checks(name, score, monkeypatch):
    def grow_all():
        for X, y in tie_free_tables(name):
            options = {"id3": (), "cart": (9,), "c45": (np.arange(X.shape[1]) % 2 == 1, 9)}
            yield splits(getattr(trees, name)(X, y, *options[name]))

    exact, rng, unshaken = getattr(trees, score), np.random.default_rng(0), list(grow_all())
    monkeypatch.setattr(trees, score, lambda *args: exact(*args) + rng.uniform(0, 5e-7))
    for _ in range(4):
        assert list(grow_all()) == unshaken


def leaf_counts(tree):
    below = [counts for child in tree.get("children", {}).values() for counts in leaf_counts(child)]
    return below or [list(tree["counts"].values())]


def noisy_rows(seed, n):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2))
    return X, (X.sum(axis=1) + rng.normal(size=n) > 0).astype(int)


def cheapest_pruning(tree, charge):
    def cost(pruned):
        counts = leaf_counts(pruned)
        return round(sum(charge(sum(c) - max(c), sum(c)) for c in counts), 9), len(counts)

    return min(prunings(tree), key=cost)


@pytest.mark.parametrize(("seed", "alpha"), list(product(range(3), [0, 0.5, 1, 2, 20])))
def test_cost_complexity_prune_matches_enumeration(seed, alpha):
    tree = trees.cart(*noisy_rows(seed, 40), 4)
    best = cheapest_pruning(tree, lambda errors, n: errors + alpha)
    assert trees.cost_complexity_prune(tree, alpha) == best


@pytest.mark.parametrize(("seed", "z"), list(product(range(3), [0.67, 1.5, 3])))
def test_pessimistic_prune_minimises_the_upper_limits_of_wilson(seed, z):
    def charge(errors, n):
        return n * stats.binomtest(errors, n).proportion_ci(level, "wilson").high

    tree, level = trees.cart(*noisy_rows(seed, 40), 3), 2 * stats.norm.cdf(z) - 1
    assert trees.pessimistic_prune(tree, z) == cheapest_pruning(tree, charge)


@pytest.mark.parametrize("max_depth", [1, 3, 20])
def test_regression_tree_matches_scikit_learn(max_depth):
    def predict(node, row):
        while "children" in node:
            node = node["children"]["<=" if row[node["feature"]] <= node["threshold"] else ">"]
        return node["mean"]

    rng = np.random.default_rng(max_depth)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    tree = trees.regression_tree(X, y, max_depth)
    theirs = DecisionTreeRegressor(max_depth=max_depth, random_state=0).fit(X, y)
    assert [predict(tree, row) for row in X] == pytest.approx(theirs.predict(X))
    assert tree["threshold"] == pytest.approx(theirs.tree_.threshold[0], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_oblique_tree_predicts_as_nested_stumps_on_discriminants(seed):
    def predict(X, y, X_new, depth):
        if depth == 0 or len(y) < 4 or len(set(y)) == 1:
            return np.full(len(X_new), np.bincount(y).argmax())
        w = LinearDiscriminantAnalysis().fit(X, y).coef_.T
        cut = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X @ w, y).tree_.threshold
        low, low_new = ((rows @ w)[:, 0] <= cut[0] for rows in (X, X_new))
        sides = [predict(X[rows], y[rows], X_new, depth - 1) for rows in (low, ~low)]
        return np.where(low_new, *sides)

    (X, y), (X_new, _) = noisy_rows(seed, 80), noisy_rows(9, 100)
    tree, W = trees.oblique_tree(X, y, 2)
    assert trees.tree_predict(tree, X_new @ W).tolist() == predict(X, y, X_new, 2).tolist()


def test_the_project_tells_the_two_prunings_apart_under_every_tie_break():
    script = ast.parse(TABLES.with_name("project_watermelons.py").read_text(encoding="utf-8"))
    settings = {x.targets[0].id: x.value for x in script.body if isinstance(x, ast.Assign)}
    X, y = watermelons("2")
    held = np.isin(np.arange(1, 18), ast.literal_eval(settings["VALIDATION"]))

    def every_tree(X, y):
        node = trees._leaf(y)
        gains = {j: trees.info_gain(v, y) for j, v in enumerate(X.T) if len(set(v)) > 1}
        if len(set(y)) == 1 or not gains:
            yield node
            return
        for j in (j for j in gains if gains[j] > max(gains.values()) - 1e-9):
            values = sorted(set(X[:, j]))
            for below in product(*(every_tree(X[X[:, j] == v], y[X[:, j] == v]) for v in values)):
                yield {**node, "feature": j, "children": dict(zip(values, below, strict=True))}

    for full in every_tree(X[~held], y[~held]):
        leaves = {value: {"counts": child["counts"]} for value, child in full["children"].items()}
        stump, leaf = {**full, "children": leaves}, {"counts": full["counts"]}
        late = trees.post_prune(full, X[held], y[held])
        # The first split only ties with the leaf, so pre-pruning stops there.
        assert [right(tree, X[held], y[held]) for tree in (leaf, stump, late)] == [4, 4, 5]
        assert (len(leaf_counts(full)), len(leaf_counts(late))) == (6, 4)
