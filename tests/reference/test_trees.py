"""The tree reference against scipy, scikit-learn and the watermelon sets of Zhou Zhihua's book."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from reference import trees

DATA = Path(__file__).parents[1] / "data"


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
