"""The Bayes reference against scikit-learn, scipy, brute force and Zhou Zhihua's watermelons."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import KBinsDiscretizer

from reference import bayes

SIZES = [2, 3, 4, 2, 3]
EVERY_ROW = np.array(list(product(*map(range, SIZES))))


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def data(rng):
    return rng.integers(0, SIZES, (60, 5)), rng.choice(["b", "a", "c"], 60)


def assert_predicts_like(model, theirs, X):
    labels, posteriors = bayes.nb_predict(model, X)
    assert_allclose(posteriors, theirs.predict_proba(X), atol=1e-9)
    assert_array_equal(labels, theirs.predict(X))


def test_two_bowls():
    assert bayes.posterior(np.array([0.5, 0.5]), np.array([0.5, 1]))[0] == pytest.approx(1 / 3)


def test_no_action_has_less_risk(rng):
    posteriors, loss = rng.dirichlet(np.ones(3), 20), rng.random((4, 3))
    for p, action in zip(posteriors, bayes.min_risk_decision(posteriors, loss), strict=True):
        assert sum(p * loss[action]) == min(sum(p * costs) for costs in loss)


def test_gaussian_mle_matches_scipy(rng):
    X = rng.normal(2, 3, (9, 3))
    for ours, theirs in zip(bayes.gaussian_mle(X), stats.multivariate_normal.fit(X), strict=True):
        assert_allclose(ours, theirs)


@pytest.mark.parametrize("bag", [True, False])
def test_words_match_scikit_learn(bag):
    texts, new = ["Win cash NOW", "lunch now or never", ""], "cash Cash for lunch"
    theirs = CountVectorizer(binary=not bag).fit(texts)
    vocabulary = bayes.build_vocabulary([text.split() for text in texts])
    assert vocabulary == theirs.get_feature_names_out().tolist()
    vector = bayes.word_vector(vocabulary, new.split(), bag)
    assert_array_equal(vector, theirs.transform([new]).toarray()[0])


def test_multinomial_nb_matches_scikit_learn_on_short_and_long_documents(data):
    X, y = data
    model, theirs = bayes.multinomial_nb(X, y, 0.5), MultinomialNB(alpha=0.5).fit(X, y)
    assert_predicts_like(model, theirs, np.vstack([X, X * 1000]))


def test_categorical_nb_matches_scikit_learn(data):
    X, y = data
    sizes, prior = [size + 1 for size in SIZES], (np.unique(y, return_counts=True)[1] + 1) / 63
    theirs = CategoricalNB(min_categories=sizes, class_prior=prior).fit(X, y)
    assert_predicts_like(bayes.categorical_nb(X, y, sizes), theirs, X + 1)


def test_gaussian_nb_matches_scikit_learn(data, rng):
    X, y = rng.normal(data[0]), data[1]
    assert_predicts_like(bayes.gaussian_nb(X, y, 1e-9), GaussianNB(var_smoothing=0).fit(X, y), X)


@pytest.mark.parametrize(
    ("ddof", "published"), [(1, [6.8584e-5, 0.052379]), (0, [4.3659e-5, 0.044552])]
)
def test_published_watermelon(ddof, published):
    path = Path(__file__).parents[1] / "data" / "watermelon_3.csv"
    table = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)
    X = np.column_stack([np.unique(cells, return_inverse=True)[1] for cells in table.T[1:7]])
    measured, y, n = table[:, 7:9].astype(float), table[:, 9], np.array([9, 8])
    sizes = (X.max(axis=0) + 1).tolist()
    laplace, bells = bayes.categorical_nb(X, y, sizes), bayes.gaussian_nb(measured, y, 1e-9)
    assert_allclose(np.exp(laplace["log_prior"]), [10 / 19, 9 / 19])
    assert np.exp(laplace["log_tables"][0][1, X[0, 0]]) == pytest.approx(4 / 11)

    # The book's example has no smoothing, so take the correction out again.
    joint = np.exp(bells["log_prior"])
    for log_table, value, size in zip(laplace["log_tables"], X[0], sizes, strict=True):
        joint *= (np.exp(log_table[:, value]) * (n + size) - 1) / n
    deviation = np.sqrt(bells["variance"] * (n / (n - ddof))[:, None])
    joint *= stats.norm.pdf(measured[0], bells["mean"], deviation).prod(axis=1)
    assert_allclose(joint, published, rtol=2e-5)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_discretize_matches_scikit_learn_and_balances_bins(rng):
    values = rng.exponential(size=40)
    theirs = KBinsDiscretizer(5, encode="ordinal", strategy="uniform").fit(values[:, None])
    codes, edges = bayes.discretize(values, 5, "width")
    assert_allclose(edges, theirs.bin_edges_[0][1:-1])
    assert_array_equal(codes, theirs.transform(values[:, None])[:, 0])
    assert_array_equal(bayes.discretize(values, 5, "frequency")[0], values.argsort().argsort() // 8)


def test_spode_is_naive_bayes_over_pairs_of_class_and_parent(data):
    X, y = data
    joint = bayes.spode(X, y, SIZES, 0, EVERY_ROW)
    pairs = np.unique(y, return_inverse=True)[1] * 2 + X[:, 0]
    theirs = CategoricalNB(class_prior=(np.bincount(pairs) + 1) / 66).fit(X[:, 1:], pairs)
    by_pair = np.exp(theirs.predict_joint_log_proba(EVERY_ROW[:, 1:])).reshape(-1, 3, 2)
    assert_allclose(joint, by_pair[np.arange(len(joint)), :, EVERY_ROW[:, 0]])
    assert joint.sum() == pytest.approx(1)


def test_aode_adds_the_supported_parents_or_falls_back(data):
    X, y = data
    for x, ours in zip(X[:5], bayes.aode(X, y, SIZES, 20, X[:5]), strict=True):
        supported = [p for p in range(5) if X[:, p].tolist().count(x[p]) >= 20]
        joint = sum(bayes.spode(X, y, SIZES, p, x[None])[0] for p in supported)
        assert_allclose(ours, joint / joint.sum())
    naive = bayes.nb_predict(bayes.categorical_nb(X, y, SIZES), X)[1]
    assert_allclose(bayes.aode(X, y, SIZES, 61, X), naive)


def test_conditional_information_is_the_mean_information_within_a_class(data):
    (a, b, *_), y = data[0].T, data[1]
    nats = sum(np.mean(y == c) * mutual_info_score(a[y == c], b[y == c]) for c in "abc")
    assert bayes.conditional_mutual_information(a, b, y) == pytest.approx(nats / np.log(2))


@pytest.mark.parametrize("root", [0, 3])
def test_tan_matches_scipy_and_scikit_learn(data, root):
    X, y = data
    parent, tables = bayes.tan(X, y, SIZES, root)
    cost = np.zeros((5, 5))
    for i, j in combinations(range(5), 2):
        cost[i, j] = 9 - bayes.conditional_mutual_information(X[:, i], X[:, j], y)
    edges = {frozenset(edge) for edge in zip(*minimum_spanning_tree(cost).nonzero(), strict=True)}
    assert parent[root] == -1
    assert {frozenset(edge) for edge in enumerate(parent) if edge[0] != root} == edges
    for j, p in enumerate(parent):
        rows = np.full(60, True) if j == root else X[:, p] == 1
        theirs = CategoricalNB(min_categories=SIZES[j]).fit(X[rows, j, None], y[rows])
        ours = tables[j] if j == root else tables[j][:, 1]
        assert_allclose(np.log(ours), theirs.feature_log_prob_[0])


@pytest.mark.parametrize("root", [0, 3])
def test_tan_predict_conditions_the_whole_joint_table(data, root):
    priors, (parent, tables) = np.array([0.2, 0.5, 0.3]), bayes.tan(*data, SIZES, root)
    axes = [[5, j] if j == root else [5, int(p), j] for j, p in enumerate(parent)]
    factors = [part for pair in zip(tables, axes, strict=True) for part in pair]
    joint = np.einsum(priors, [5], *factors, range(6)).reshape(-1, 3)
    assert joint.sum() == pytest.approx(1)
    ours = bayes.tan_predict(priors, parent, tables, EVERY_ROW)
    assert_allclose(ours, joint / joint.sum(axis=1, keepdims=True))


def test_tan_predict_is_naive_bayes_if_no_table_heeds_its_parent(rng):
    X, y = rng.integers(0, 4, (30, 700)), np.arange(30) % 2
    theirs = CategoricalNB(alpha=50, min_categories=4).fit(X, y)
    first, *others = map(np.exp, theirs.feature_log_prob_)
    tables = [first, *(np.repeat(table[:, None], 4, axis=1) for table in others)]
    ours = bayes.tan_predict(np.array([0.5, 0.5]), np.arange(700) - 1, tables, X)
    assert_allclose(ours, theirs.predict_proba(X))


def random_network(rng):
    order = rng.permutation(6).tolist()
    parents = [[i for i in order[: order.index(j)] if rng.random() < 0.45] for j in range(6)]
    tables = [rng.dirichlet([1, 1], [2] * len(above)) for above in parents]
    rows = product([0, 1], repeat=6)
    joint = np.reshape([bayes.network_joint(parents, tables, np.array(x)) for x in rows], [2] * 6)
    return parents, tables, joint


def is_independent(joint, a, b, given):
    p = joint.sum(axis=tuple(set(range(6)) - {a, b, *given}), keepdims=True)
    product_of_margins = p.sum(a, keepdims=True) * p.sum(b, keepdims=True)
    return np.allclose(p * p.sum((a, b), keepdims=True), product_of_margins, rtol=1e-11, atol=0)


def test_network_joint_is_the_product_of_the_tables(rng):
    parents, tables, joint = random_network(rng)
    factors = [part for j in range(6) for part in (tables[j], [*parents[j], j])]
    assert_allclose(joint, np.einsum(*factors, range(6)))
    assert joint.sum() == pytest.approx(1)


def test_the_moral_graph_joins_the_nodes_that_depend_given_all_others(rng):
    parents, _, joint = random_network(rng)
    graph = bayes.moralize(parents)
    assert not graph.diagonal().any()
    for a, b in combinations(range(6), 2):
        others = set(range(6)) - {a, b}
        assert graph[a, b] == graph[b, a] == (not is_independent(joint, a, b, others))


def test_d_separation_is_independence_under_random_tables(rng):
    parents, _, joint = random_network(rng)
    for (a, b), size in product(combinations(range(6), 2), range(4)):
        for given in combinations(set(range(6)) - {a, b}, size):
            separated = bayes.d_separated(parents, a, b, list(given))
            assert separated == is_independent(joint, a, b, given)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("d", "steps"), [(1, 2), (3, 7)])
def test_gaussian_mixture_matches_scikit_learn_with_an_outlier(rng, d, steps):
    X = np.vstack([rng.normal(size=(20, d)), rng.normal(3, 2, (20, d)), np.full(d, 90.0)])
    weights, means = np.array([0.2, 0.5, 0.3]), X[[0, 20, 21]]
    covariances = np.array([np.eye(d) + k / 2 for k in range(3)])
    start = {"weights_init": weights, "means_init": means}
    start |= {"precisions_init": np.linalg.inv(covariances), "init_params": "random"}
    theirs, before = (
        GaussianMixture(3, tol=0, reg_covar=0.05, max_iter=rounds, **start).fit(X)
        for rounds in (steps, steps - 1)
    )
    wanted = theirs.weights_, theirs.means_, theirs.covariances_, before.predict_proba(X)
    fitted = bayes.gaussian_mixture(X, weights, means, covariances, 0.05, steps)
    for ours, want in zip(fitted, wanted, strict=True):
        assert_allclose(ours, want, atol=1e-8)
