import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics

from reference import evaluation


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def scored(rng):
    """Labels of both classes, and scores with many ties."""
    return rng.permutation(np.arange(30) < 11).astype(int), rng.integers(-5, 6, 30) / 4


def test_error_rate_and_squared_error_match_sklearn(rng):
    y, predictions = rng.integers(0, 4, (2, 25))
    accuracy = metrics.accuracy_score(y, predictions)
    assert_allclose(evaluation.error_rate(y.astype(str), predictions.astype(str)), 1 - accuracy)
    assert_allclose(
        evaluation.mean_squared_error(y, predictions), metrics.mean_squared_error(y, predictions)
    )


def test_holdout_is_a_stratified_partition(rng):
    y = rng.permutation(np.repeat([0, 1, 2], [10, 20, 52]))
    train, test = evaluation.holdout_split(y, 0.3, 1)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert np.bincount(y[test]).tolist() == [3, 6, 16]
    assert set(test) != set(evaluation.holdout_split(y, 0.3, 2)[1])


def test_folds_are_even_in_every_class_and_in_all(rng):
    y = rng.permutation(np.repeat([0, 1, 2], rng.integers(5, 20, 3)))
    folds = evaluation.kfold_split(y, 5, 0)
    assert sorted(np.concatenate(folds)) == list(range(len(y)))
    counts = np.array([np.bincount(y[fold]) for fold in folds])
    assert counts.shape == (5, 3)
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_bootstrap_leaves_out_one_row_in_e():
    n = 50_000
    train, test = evaluation.bootstrap_split(n, 0)
    assert len(train) == n
    assert set(test) == set(range(n)) - set(train)
    assert len(test) / n == pytest.approx(1 / np.e, abs=0.005)


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.3, 0.8), (0, 0.5), (0.5, 0), (0, 0), (1, 1)])
def test_counts_and_their_ratios_match_sklearn(shares):
    y, predictions = (np.random.default_rng(0).random((30, 2)) < shares).T.astype(int)
    tn, fp, fn, tp = metrics.confusion_matrix(y, predictions, labels=[0, 1]).ravel()
    assert evaluation.confusion_counts(y, predictions) == (tp, fp, fn, tn)
    want = metrics.precision_recall_fscore_support(
        y, predictions, average="binary", zero_division=0
    )
    assert_allclose(evaluation.precision_recall_f1(y, predictions), want[:3])


def test_pr_curve_matches_sklearn(scored):
    precision, recall, _ = metrics.precision_recall_curve(*scored)
    # scikit-learn runs from the lowest threshold up, and appends an end point.
    assert_allclose(evaluation.pr_curve(*scored), [precision[-2::-1], recall[-2::-1]])


def test_roc_curve_and_auc_match_sklearn(scored):
    fpr, tpr, _ = metrics.roc_curve(*scored, drop_intermediate=False)
    assert_allclose(evaluation.roc_curve(*scored), [fpr, tpr])
    assert_allclose(evaluation.auc(*scored), metrics.roc_auc_score(*scored))


def test_cost_weighs_the_confusion_matrix(rng):
    y, predictions = rng.integers(0, 3, (2, 40))
    cost = rng.random((3, 3)) * (1 - np.eye(3))
    want = np.sum(metrics.confusion_matrix(y, predictions, normalize="all") * cost)
    assert_allclose(evaluation.cost_sensitive_error(y, predictions, cost), want)


@pytest.mark.parametrize("errors, m", [(0, 5), (5, 5), (5, 10), (6, 10), (38, 100), (39, 100)])
def test_binomial_test_matches_scipy(errors, m):
    want = stats.binomtest(errors, m, 0.3, alternative="greater").pvalue
    assert evaluation.binomial_test(errors, m, 0.3, 0.05) == (pytest.approx(want), want < 0.05)


def test_t_tests_match_scipy(rng):
    a, b = rng.random((2, 10))
    critical = stats.t.ppf(0.8, 9)
    for got, want in [
        (evaluation.t_test(a, 0.55, critical), stats.ttest_1samp(a, 0.55)),
        (evaluation.paired_cv_t_test(a, b, critical), stats.ttest_rel(a, b)),
    ]:
        assert got == (pytest.approx(want.statistic), want.pvalue < 0.4)


def test_a_learner_does_not_differ_from_itself():
    errors = np.array([0.1, 0.3])
    assert evaluation.paired_cv_t_test(errors, errors, 12.706) == (0, False)


def test_friedman_matches_scipy_without_ties(rng):
    errors = rng.random((7, 4))
    chi2 = stats.friedmanchisquare(*errors.T).statistic
    assert_allclose(evaluation.friedman_nemenyi(errors, 3.16, 2.569)[1], 6 * chi2 / (21 - chi2))


def test_tied_learners_share_their_ranks_as_in_scipy(rng):
    errors = rng.integers(0, 3, (6, 5)) / 10
    want = stats.rankdata(errors, axis=1).mean(axis=0)
    assert_allclose(evaluation.friedman_nemenyi(errors, 2.866, 2.728)[0], want)


def test_friedman_on_the_example_in_zhou_zhihuas_machine_learning():
    ranks = np.array([[1, 2, 3], [1, 2.5, 2.5], [1, 2, 3], [1, 2, 3]])
    _, F, reject, distance = evaluation.friedman_nemenyi(ranks, 5.143, 2.344)
    assert_allclose([F, distance], [24.428571, 1.657458], atol=1e-6)
    assert reject
