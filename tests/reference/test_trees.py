"""The tree reference against scipy, scikit-learn and the watermelon sets of Zhou Zhihua's book."""

import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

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
