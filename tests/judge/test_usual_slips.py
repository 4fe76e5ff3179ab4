"""Slips of Python and numpy are named in any exercise, with no help from its author."""

import inspect
import json
import textwrap
import tomllib
from pathlib import Path

import numpy as np
import pytest

from grader.authoring.release import public_course
from grader.checks.failures import show
from grader.course import load_course
from grader.course.definitions import definitions_of
from grader.course.mistakes import Mistake
from grader.execution.diagnosis import known_mistakes
from grader.judge.judge import Judge
from grader.sandbox.processes import Launcher
from grader.submissions import Upload

SLIPS = tomllib.loads((Path(__file__).parents[1] / "data/slips.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def judge(course):
    launcher = Launcher(course.packages, trusted=True)
    with (
        pytest.MonkeyPatch.context() as patch,
        Judge(course, launcher, b"", own_work=False) as judge,
    ):
        patch.setattr(known_mistakes, "known_mistakes", lambda _: [])
        yield judge


def answer(course, name, body):
    head = definitions_of(course.exercise(name).chapter)[name].text.partition('"""')[0]
    return f"import numpy as np\n{head.rstrip()}\n{textwrap.indent(body, '    ')}\n"


def verdict(judge, name, text, **others):
    files = {"work": text, **others}
    upload = Upload({f"{stem}.py": inspect.cleandoc(x).encode() for stem, x in files.items()})
    return judge.grade(upload, [judge.course.exercise(name)]).marks[0].verdict


@pytest.mark.parametrize(
    ("mistake", "name", "body"), [(key, *row) for key, rows in SLIPS.items() for row in rows]
)
def test_a_slip_is_named_with_its_line(judge, mistake, name, body):
    found = verdict(judge, name, "\n" + answer(judge.course, name, body))
    assert (found.credit, found.mistake) == (0, mistake), found.message
    assert "# here" in found.message


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("entropy", "return np.log2(len(set(labels)))"),
        ("mean_squared_error", "return np.mean(np.abs(y - predictions))"),
        ("mean_row_of_class", "return np.median(X[y == label], axis=0)"),
        ("logistic_gradient", "return X.T @ (y - X @ w)"),
        ("rows_as_shares", "return amounts / amounts.max(axis=1, keepdims=True) + 0.1"),
    ],
)
def test_a_wrong_formula_gets_no_repair(judge, name, body):
    found = verdict(judge, name, "\n" + answer(judge.course, name, body))
    assert found.status == "failed"
    assert found.mistake not in SLIPS


@pytest.mark.parametrize(
    ("call", "advice"), [("mat(y)", "np.asmatrix"), ("math.log(2)", "import math")]
)
def test_what_a_star_import_no_longer_gives_has_its_replacement(judge, call, advice):
    text = f"from numpy import *\ndef error_rate(y, predictions): return {call}"
    found = verdict(judge, "error_rate", text)
    assert (found.status, found.mistake) == ("error", "removed_from_numpy")
    assert advice in found.message


def test_a_slip_is_found_in_a_helper_of_another_file(judge):
    text = "from tools import square\ndef mean_squared_error(y, p): return square(y - p).mean()"
    found = verdict(judge, "mean_squared_error", text, tools="def square(x): return x ^ 2")
    assert found.mistake == "caret_for_power"
    assert "tools.py, line 1" in found.message


def test_a_second_fault_is_owned_up_to(judge):
    body = "return np.sum(y != predictions) // len(y) if len(y) > 1 else 7"
    found = verdict(judge, "error_rate", "\n" + answer(judge.course, "error_rate", body))
    assert found.mistake == "floor_division"
    assert "but not all" in found.message


def test_an_edit_that_makes_a_loop_endless_does_not_end_the_search(judge):
    text = """
        def error_rate(y, predictions):
            n = 3
            while n // 2 != 0:
                n = n // 2 * 1.5
            return (y != predictions).sum() // len(y)
    """
    assert verdict(judge, "error_rate", text).mistake == "floor_division"


def test_a_fresh_start_is_not_taken_for_a_repair(judge):
    text = """
        def error_rate(y, predictions, calls=[]):
            calls.append(len(y) // 1)
            return (y != predictions).mean() + (len(calls) > 1)
    """
    assert verdict(judge, "error_rate", text).mistake not in SLIPS


def test_an_error_cannot_carry_a_hidden_case_out(judge):
    text = "def error_rate(y, p): raise NameError(f\"name 'case_{len(y)}' is not defined\")"
    assert verdict(judge, "error_rate", text).mistake is None


def test_a_release_names_slips_from_its_public_cases(judge, tmp_path, write_files):
    files = public_course(judge, judge.course.select("rows_as_shares"))
    course = load_course(write_files(tmp_path, files))
    with Judge(course, Launcher(course.packages, trusted=True), b"", own_work=True) as release:
        found = verdict(release, "rows_as_shares", "def rows_as_shares(a): return a / a.sum(1)")
    assert found.mistake == "missing_keepdims"


def test_a_known_mistake_is_not_blamed_on_code_that_only_shares_its_symptom(judge, monkeypatch):
    shares = "np.unique_counts(labels)[1] / len(labels)"
    zero = answer(judge.course, "gini", f"return 1 - np.sum({shares})").partition("\n")[2]
    nan = "def sigmoid(z): return np.exp(z) / (1 + np.exp(z))"
    mistakes = {
        "gini": Mistake("not_squared", "Square each share.", zero, Path()),
        "sigmoid": Mistake("overflow", "It divides infinity by infinity.", nan, Path()),
    }
    monkeypatch.setattr(known_mistakes, "known_mistakes", lambda exercise: [mistakes[exercise.id]])
    launcher = Launcher(judge.course.packages, trusted=True)
    with Judge(judge.course, launcher, b"", own_work=True) as own:
        text = "import math, numpy as np\ndef gini(labels): return "
        assert verdict(own, "gini", text + "0").mistake is None
        assert verdict(own, "gini", f"{text}1 - sum({shares}) ** 2").mistake == "not_squared"
        text += "0\ndef sigmoid(z): return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(z)"
        assert verdict(own, "sigmoid", text).mistake == "math_for_numpy"


def test_zero_is_shown_with_no_sign():
    assert show([-0.0, np.float64(-0.0), np.array([-0.0])]) == "[0.0, 0.0, array([0.0])]"


def test_a_slip_in_a_notebook_is_placed_by_its_cell(judge):
    sources = [
        "%matplotlib inline\nimport numpy as np",
        "def rows_as_shares(a):\n\tt = np.sum(\n\t\ta,\n\t\taxis=1,\n\t)\n\treturn a / t",
    ]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    upload = Upload({"work.ipynb": json.dumps({"cells": cells, "nbformat": 4}).encode()})
    found = judge.grade(upload, judge.course.select("rows_as_shares")).marks[0].verdict
    assert found.mistake == "missing_keepdims"
    assert "cell 2, line 2" in found.message


def test_right_results_are_not_put_down_to_two_mistakes_that_cancel(judge, monkeypatch):
    count = Mistake("count", "It is a count.", "def error_rate(y, p): return sum(y != p)", Path())
    monkeypatch.setattr(known_mistakes, "known_mistakes", lambda _: [count])
    text = "def error_rate(y, p): return (y != p).mean() if len(y) != 3 else 1 / 0"
    with Judge(judge.course, Launcher(("numpy",), trusted=True), b"", own_work=True) as own:
        found = verdict(own, "error_rate", text)
    assert (found.status, found.mistake) == ("error", None)
