from grader.course import load_course
from grader.judge.own_work import own_judge
from grader.submissions import Upload

DIVIDES_BY_N = b"""import numpy as np

def pca(X, k):
    centred = X - X.mean(axis=0)
    _, s, Vt = np.linalg.svd(centred)
    return Vt[:k], s[:k] ** 2 / len(X), centred @ Vt[:k].T
"""


def test_a_sentence_that_a_rule_and_a_known_mistake_share_is_said_once():
    course = load_course()
    with own_judge(course) as judge:
        (mark,) = judge.grade(Upload({"a.py": DIVIDES_BY_N}), course.select("pca")).marks
    assert mark.verdict.mistake == "divides_by_n"
    assert mark.verdict.message.count("These variances divide by n.") == 1


def test_a_rule_that_only_compares_shows_what_was_wanted(grade):
    code = "def min_risk_decision(posteriors, loss): return [7] * len(posteriors)"
    assert "Wanted" in grade(code, "min_risk_decision")["min_risk_decision"].message
