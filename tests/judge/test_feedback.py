from grader.course import load_course
from grader.judge.own_work import own_judge
from grader.sandbox.values import unpack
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


def test_own_work_gets_the_call_in_pieces_and_graded_work_does_not(course, grade):
    text = "def gini(labels):\n    print(len(labels))\n    return {}\n"
    right = "1 - sum((list(labels).count(x) / len(labels)) ** 2 for x in set(labels))"
    with own_judge(course) as judge:
        wrong, passed = (
            judge.grade(Upload({"a.py": text.format(x).encode()}), course.select("gini")).marks[0]
            for x in ("7.0", right)
        )
    evidence = wrong.verdict.evidence
    assert (evidence.call, evidence.arguments[0][0]) == ("gini(labels)", "labels")
    assert unpack(evidence.got) == 7 and 0 <= unpack(evidence.want) < 1
    assert evidence.summary.startswith("The result is 7.0") and "labels =" not in evidence.summary
    assert (passed.score, passed.verdict.evidence.printed) == (passed.max_score, "4\n")
    assert grade(text.format("7.0"), "gini")["gini"].evidence is None
