"""A slip is charged once."""

import pytest

from grader.execution.diagnosis.diagnoser import Diagnoser
from grader.sandbox.budget import Stopped

INFO_GAIN = """
import numpy as np
def info_gain(values, labels):
    parts = [labels[values == value] for value in np.unique(values)]
    return entropy(labels=labels) - sum(len(part) / len(labels) * entropy(part) for part in parts)
"""


@pytest.mark.parametrize(
    "entropy",
    [
        "def entropy(labels): return 7",
        "def entropy(labels): raise NotImplementedError",
        "def entropy(labels): return (",
        "def entropy(labels):\n    import os; os._exit(0)",
        "",
    ],
)
@pytest.mark.parametrize("only", ["entropy,info_gain", "info_gain"])
def test_a_right_answer_over_a_faulty_helper_keeps_its_marks(grade, entropy, only):
    verdicts = grade(f"{entropy}\n{INFO_GAIN}", only)
    assert verdicts.pop("info_gain").credit == 1
    assert all(verdict.credit == 0 for verdict in verdicts.values())


def test_the_message_says_so_in_each_mode(grade_in_each_mode):
    files = {"a.py": "from b import entropy\n" + INFO_GAIN, "b.py": "def entropy(labels): return 7"}
    verdict = grade_in_each_mode(files, "info_gain")["info_gain"]
    assert verdict.status == "passed"
    assert "the course's entropy" in verdict.message


def test_a_wrong_answer_over_a_faulty_helper_stays_wrong(grade):
    text = "def entropy(labels): return 7\n" + INFO_GAIN.replace("- sum", "+ sum")
    assert grade(text, "info_gain")["info_gain"].status == "failed"


def test_two_answers_that_call_each_other_earn_nothing_for_the_first(grade):
    text = INFO_GAIN + "def entropy(labels): return info_gain(labels, labels)"
    verdicts = grade(text, "entropy,info_gain")
    assert [verdict.credit for verdict in verdicts.values()] == [0, 1]


@pytest.mark.parametrize(("sign", "status"), [("-", "passed"), ("+", "failed")])
def test_a_helper_that_passes_only_when_imported_leaves_a_true_verdict(grade, sign, status):
    entropy = "def entropy(labels):\n    p = np.unique_counts(labels)[1] / len(labels)\n"
    entropy += "    return -p @ np.log2(p) * (__name__ != '__main__')\n"
    verdicts = grade(entropy + INFO_GAIN.replace("- sum", f"{sign} sum"), "entropy,info_gain")
    assert [verdict.status for verdict in verdicts.values()] == ["passed", status]
    assert status == "passed" or "On the call" in verdicts["info_gain"].message


def test_nothing_but_a_declared_helper_is_lent(grade):
    assert grade("def gini(labels): return entropy(labels)", "gini")["gini"].status == "error"


# The error in gini has the whole file run again, for gini alone.
@pytest.mark.parametrize("gini", ["", "def gini(labels): return 1 / 0\nprint('scratch work')\n"])
def test_an_endless_helper_is_waited_for_once(grade, monkeypatch, gini):
    stops = []
    start = Stopped.__init__
    monkeypatch.setattr(Stopped, "__init__", lambda *args: stops.append(args) or start(*args))
    text = "def entropy(labels):\n    while True: pass\n" + INFO_GAIN
    verdicts = grade(text + gini, "entropy,info_gain,gini", seconds=0.3)
    assert [verdicts[name].status for name in ("entropy", "info_gain")] == ["timeout", "passed"]
    assert len(stops) == 1


@pytest.mark.parametrize(
    ("right", "wrong", "diagnosed"),
    [
        ("self.k)", "1)", "NearestNeighborsClassifier"),
        ("pairwise_distances(X, X_train", "-pairwise_distances(X, X_train", "knn_predict"),
    ],
)
def test_a_slip_is_diagnosed_once(grade, solution, monkeypatch, right, wrong, diagnosed):
    only, seen = "pairwise_distances,knn_predict,NearestNeighborsClassifier", []
    monkeypatch.setattr(Diagnoser, "diagnose", lambda _, run, part: seen.append(run.exercise.id))
    verdicts = grade(solution(only).replace(right, wrong) + "\nprint('scratch work')\n", only)
    assert seen == [name for name in verdicts if verdicts[name].credit < 1] == [diagnosed]


def test_an_answer_that_needs_its_own_endless_helper_keeps_its_marks(grade):
    helper = """
def entropy(labels, is_asked=False):
    while not is_asked: pass
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -shares @ np.log2(shares)
"""
    text = helper + INFO_GAIN.replace("labels=labels", "labels, True").replace(
        "(part) for", "(part, True) for"
    )
    verdicts = grade(text, "entropy,info_gain", seconds=0.3)
    assert [verdict.status for verdict in verdicts.values()] == ["timeout", "passed"]


@pytest.mark.parametrize("only", ["entropy,info_gain", "info_gain"])
def test_a_helper_over_an_unreadable_file_holds_up_no_other_answer(grade, only):
    text = "def entropy(labels):\n    import utils\n" + INFO_GAIN
    verdicts = grade({"a.py": text, "utils.py": b"\xff\xfe\0"}, only)
    assert verdicts.pop("info_gain").status == "passed"
    assert all(verdict.status == "review" for verdict in verdicts.values())
