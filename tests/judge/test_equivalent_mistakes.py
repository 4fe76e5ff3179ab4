"""A known mistake is named also where the answer differs from it as right answers may."""

import pytest

ALPHA = """
import numpy as np
def adaboost_alpha(error):
    return {} if error else 20
"""
STUMP = """
import numpy as np
def best_stump(X, y, weights):
    stumps = [(j, t, s) for j in {} for t in [-np.inf, *X[:, j]] for s in {}]
    return min(stumps, key=lambda a: weights @ (np.where(X[:, a[0]] > a[1], a[2], -a[2]) != y))
"""


@pytest.mark.parametrize(
    ("only", "text", "mistake"),
    [
        ("adaboost_alpha", ALPHA.format("np.log2(1 / error - 1) / 2"), "base_two"),
        ("adaboost_alpha", ALPHA.format("1 - 2 * error"), None),
        ("best_stump", STUMP.format("[0]", "(-1, 1)"), "first_feature_only"),
        ("best_stump", STUMP.format("[X.shape[1] - 1]", "(-1, 1)"), None),
        ("best_stump", "def best_stump(X, y, weights): return 'a', [], {}", None),
    ],
    ids=["another guard", "unknown formula", "another tie-break", "unknown search", "malformed"],
)
def test_only_what_the_check_cannot_tell_apart_is_named(grade, only, text, mistake):
    verdict = grade(text, only)[only]
    assert (verdict.status, verdict.mistake) == ("failed", mistake)
