import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.stats import chisquare, mode
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.metrics import zero_one_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from reference import ensembles, trees


@pytest.mark.parametrize("error", [0.01, 0.3, 0.5, 0.99])
def test_alpha_minimises_the_exponential_loss(error):
    best = minimize_scalar(lambda alpha: (1 - error) * np.exp(-alpha) + error * np.exp(alpha))
    assert ensembles.adaboost_alpha(error) == pytest.approx(best.x, abs=1e-6)


def test_a_perfect_classifier_gets_a_large_finite_alpha():
    assert 5 < ensembles.adaboost_alpha(0.0) < np.inf


@pytest.fixture(params=range(3))
def weighted_data(request):
    rng = np.random.default_rng(request.param)
    X = rng.integers(0, 6, (25, 3)).astype(float)
    y = np.where(X[:, 1] - X[:, 2] + rng.normal(0, 2, 25) > 0, 1, -1)
    return X, y, rng.dirichlet(np.ones(25))


def test_weighted_error_matches_scikit_learn(weighted_data):
    _, y, weights = weighted_data
    loss = zero_one_loss(y, y[::-1], sample_weight=weights)
    assert ensembles.weighted_error(weights, y, y[::-1]) == pytest.approx(loss)


def test_the_update_leaves_the_last_classifier_at_chance(weighted_data):
    _, y, weights = weighted_data
    alpha = ensembles.adaboost_alpha(ensembles.weighted_error(weights, y, y[::-1]))
    updated = ensembles.update_weights(weights, alpha, y, y[::-1])
    for group in (y == y[::-1], y != y[::-1]):
        assert_allclose(updated[group], weights[group] / weights[group].sum() / 2)


def test_best_stump_matches_brute_force(weighted_data):
    X, y, weights = weighted_data
    errors = [weights @ ((column > cut) != (y == 1)) for column in X.T for cut in range(-1, 7)]
    predictions = ensembles.adaboost_predict([(1.0, ensembles.best_stump(X, y, weights))], X)
    assert weights @ (predictions != y) == pytest.approx(min(*errors, 1 - max(errors)))


@pytest.mark.parametrize(
    ("X", "y", "alphas"),
    [
        pytest.param(
            [[1, 2.1], [2, 1.1], [1.3, 1], [1, 1], [2, 1]],
            [1, 1, -1, -1, 1],
            [0.693147, 0.972955, 0.895880],
            id="Harrington",
        ),
        pytest.param(
            [[x] for x in range(10)],
            [1, 1, 1, -1, -1, -1, 1, 1, 1, -1],
            [0.423649, 0.649641, 0.752039],
            id="Li Hang",
        ),
    ],
)
def test_adaboost_reproduces_the_books(X, y, alphas):
    model = ensembles.adaboost(np.array(X), np.array(y), 3)
    assert_allclose([alpha for alpha, _ in model], alphas, atol=1e-6)
    assert ensembles.adaboost_predict(model, np.array(X)).tolist() == y


def test_the_exponential_loss_is_the_product_of_the_normalisers(weighted_data):
    X, y, _ = weighted_data
    model = ensembles.adaboost(X, y, 8)
    scores = sum(alpha * np.where(X[:, j] > cut, s, -s) for alpha, (j, cut, s) in model)
    # 2 sqrt(e (1 - e)) is 1 / cosh(alpha).
    assert np.exp(-y * scores).mean() == pytest.approx(np.prod([1 / np.cosh(a) for a, _ in model]))
    assert_allclose(ensembles.adaboost_predict(model, X), np.sign(scores))


def test_adaboost_stops_at_a_perfect_stump():
    assert len(ensembles.adaboost(np.array([[1.0], [2.0]]), np.array([1, -1]), 5)) == 1


def test_majority_vote_matches_scipy():
    votes = np.random.default_rng(0).integers(-1, 3, (6, 40))
    assert_allclose(ensembles.majority_vote(votes), mode(votes).mode)


def test_bagging_draws_uniform_bootstrap_samples():
    y = np.arange(50)
    samples = ensembles.bagging(lambda X, y: (X[:, 0], y), 2.0 * y[:, None], y, 200, 0)
    rows, labels = np.transpose(samples, (1, 0, 2))
    assert_allclose(rows, 2 * labels)
    assert np.mean([len(set(drawn)) for drawn in labels]) / 50 == pytest.approx(0.636, abs=0.01)
    assert chisquare(np.bincount(labels.astype(int).ravel(), minlength=50)).pvalue > 0.001


def crossed(seed, n):
    """The exclusive or of two columns, beside two of noise."""
    X = np.random.default_rng(seed).normal(size=(n, 4))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def test_a_forest_that_sees_every_column_makes_the_cuts_of_scikit_learn():
    def compare(node, X, y):
        if "children" not in node:
            assert node["counts"] == {y[0]: len(y)}
            return
        low = X[:, node["feature"]] <= node["threshold"]
        theirs = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
        index = theirs.impurity[1:] @ theirs.n_node_samples[1:] / len(y)
        assert trees.gini_index(low, y) == pytest.approx(index)
        compare(node["children"]["<="], X[low], y[low])
        compare(node["children"][">"], X[~low], y[~low])

    X, y = crossed(0, 40)
    for rows, tree in ensembles.random_forest(X, y, 3, 4, 0):
        compare(tree, X[rows], y[rows])


def test_a_forest_is_as_accurate_as_that_of_scikit_learn():
    (X, y), (X_new, y_new) = crossed(0, 150), crossed(1, 400)
    forest = ensembles.random_forest(X, y, 41, 2, 0)
    votes = np.array([trees.tree_predict(tree, X_new) for _, tree in forest])
    theirs = RandomForestClassifier(41, max_features=2, random_state=0).fit(X, y)
    accuracy = np.mean(ensembles.majority_vote(votes) == y_new)
    assert accuracy == pytest.approx(theirs.score(X_new, y_new), abs=0.05)


@pytest.mark.parametrize("rate", [0.1, 1.0])
def test_gradient_boosting_matches_scikit_learn(rate):
    X, _ = crossed(0, 40)
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2]
    start, steps = ensembles.gradient_boosting(X, y, 12, rate)
    ours = start + sum(np.where(X[:, j] <= t, low, high) for j, t, low, high in steps)
    theirs = GradientBoostingRegressor(n_estimators=12, learning_rate=rate, max_depth=1).fit(X, y)
    assert_allclose(ours, theirs.predict(X))


def test_the_capstone_does_as_well_as_neighbours_that_are_told_the_columns():
    (X, y), (X_new, y_new), units = crossed(0, 300), crossed(1, 1000), [0.01, 5, 1000, 1]
    predictions, estimate = ensembles.capstone(X * units, y, X_new * units)
    told = make_pipeline(StandardScaler(), KNeighborsClassifier(7)).fit(X[:, :2], y)
    accuracy = np.mean(predictions == y_new)
    assert accuracy == pytest.approx(told.score(X_new[:, :2], y_new), abs=0.02)
    assert estimate == pytest.approx(accuracy, abs=0.04)


def test_the_capstone_claims_nothing_on_random_labels():
    X, _ = crossed(0, 300)
    _, estimate = ensembles.capstone(X, np.random.default_rng(1).integers(2, size=300), X[:1])
    assert estimate == pytest.approx(0.5, abs=0.08)
