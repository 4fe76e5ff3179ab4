"""Classes as exercises: stubs, handles, scripts, parts and slips."""

import pytest

from grader.authoring.build import build
from grader.authoring.verify import verify
from grader.course import load_course
from grader.course.findings import Advice
from grader.errors import InputError
from grader.kinds.handouts import chapter_file
from grader.submissions import Upload

REFERENCE = '''import numpy as np


class Node:
    def __init__(self, value):
        self.value = value


class Ridge:
    """Least squares with a penalty. `fit` sets `coef_`, and returns the model."""

    def __init__(self, lam=1.0, *, scale=1):
        # SECRET comment
        self.lam, self.scale = lam, scale

    def fit(self, X, y):
        """Solve the normal equations."""
        self.coef_ = np.linalg.solve(self._gram(X), X.T @ y)
        return self
        # SECRET last words

    def _gram(self, X):
        return X.T @ X + self.lam * np.eye(X.shape[1])

    def predict(self, X):
        """One number a row."""
        return self.scale * (X @ self.coef_)

    def describe(self):
        return f"Ridge with {self.lam}"


class Mean:
    """A running mean. `add` takes a number or a Node, and `mean` is that of all so far."""

    def __init__(self):
        self.count, self.total = 0, 0.0

    def add(self, item):
        self.count += 1
        self.total += getattr(item, "value", item)

    def __len__(self):
        return self.count

    @property
    def mean(self):
        if not self.count:
            raise ValueError("empty")
        return self.total / self.count


def error_of(X, y):
    """The mean squared error of `Ridge()` on its own training rows."""
    return float(np.mean((Ridge().fit(X, y).predict(X) - y) ** 2))
'''
CHECKS = """import numpy as np
import pytest

from grader.checks import expect, public


def cases(rng):
    yield public(np.array([[1.0], [2.0]]), np.array([2.0, 4.0]))
    for n in range(3, 23):
        yield rng.normal(size=(n, 2)), rng.normal(size=n)


def test_Ridge_fit(student):
    student.Ridge.check(cases, script=lambda X, y: student.Ridge(lam=0.5).fit(X, y).coef_)


def test_Ridge_predict(student):
    def script(X, y):
        model = student.Ridge(scale=2)
        model.fit(X, y)
        return model.predict(X)

    student.Ridge.check(cases, script=script)


def test_Mean(student, rng):
    mean, values = student.Mean(), rng.normal(size=20)
    with pytest.raises(ValueError):
        mean.mean
    for count, value in enumerate(values, 1):
        mean.add(student.Node(value) if count % 2 else value)
        assert abs(mean.mean - values[:count].mean()) < 1e-9
    assert len(mean) == 20
    mean.total = 40.0
    expect(mean.mean, 2.0)


def test_error_of(student):
    student.error_of.check(cases)
"""
EXERCISES = """[Node]
given = true

[Ridge]
parts = { fit = 3, predict = 1 }
given = ["describe"]

[error_of]
uses = ["Ridge"]
"""
MISTAKES = """[Ridge.no_penalty]
says = "The penalty is missing."
swap = [[" + self.lam * np.eye(X.shape[1])", ""]]

[Mean.overwrites]
says = "Each item replaces the total."
method = "add"
swap = [["total +=", "total ="]]
"""
FILES = {
    "course/course.toml": 'name = "models"\n',
    "course/01_models/lesson.md": "# Models\n",
    "course/01_models/checks.py": CHECKS,
    "course/01_models/exercises.toml": EXERCISES,
    "course/01_models/mistakes.toml": MISTAKES,
    "reference/models.py": REFERENCE,
}
NO_PENALTY = (" + self.lam * np.eye(X.shape[1])", "")
WRONG_PREDICT = ("(X @ self.coef_)", "(X @ self.coef_ + 1)")
FIT = "self.coef_ = np.linalg.solve(self._gram(X), X.T @ y)\n        return self"


@pytest.fixture(scope="module")
def trial(trial_of):
    return trial_of(FILES)


def scores(mark):
    return {part["name"]: part["score"] for part in mark.to_json()["parts"]}


def test_the_course_is_proved(trial):
    build(trial.course, trial.course.exercises)
    findings = list(verify(trial.course, trial.course.exercises))
    assert all(type(item) is Advice and "Mean has no public case" in item for item in findings)


def test_each_method_becomes_a_stub_unless_it_is_given(trial):
    stubs = trial.text(solved=False)
    assert stubs.count("raise NotImplementedError") == 9
    assert "Ridge with" in stubs and "self.value = value" in stubs and "One number a row" in stubs
    assert not any(secret in stubs for secret in ("SECRET", "solve(", "np.eye", "self.total"))
    assert trial.verdict("Ridge", text=stubs).status == "todo"


def test_a_stub_left_in_another_file_or_further_down_hides_nothing(trial):
    stubs, solved = (trial.text(solved).encode() for solved in (False, True))
    for files in ({"a.py": stubs, "b.py": solved}, {"a.py": solved + stubs}):
        assert trial.judge.grade(Upload(files), trial.course.exercises).score == 6


def test_a_class_with_no_test_does_not_ship_solved(tmp_path, write_files):
    files = FILES | {"course/01_models/exercises.toml": EXERCISES.partition("\n\n")[2]}
    (chapter,) = load_course(write_files(tmp_path, files)).chapters
    with pytest.raises(InputError, match=r"models.py:4: students would get Node solved"):
        chapter_file(chapter, chapter.exercises, solved=False)


@pytest.mark.parametrize(
    ("swaps", "fit", "predict", "words"),
    [
        ([], 3, 1, ""),
        ([NO_PENALTY], 0, 1, "Part fit: The penalty is missing."),
        (
            [WRONG_PREDICT],
            3,
            0,
            "ridge = Ridge(scale=2)\n    ridge.fit(X, y)\n    ridge.predict(X)",
        ),
        ([NO_PENALTY, WRONG_PREDICT], 0, 0, "the course's Ridge.__init__ and Ridge.fit"),
        ([(FIT, "raise NotImplementedError")], 0, 1, "Part fit: Not started: work.py, line 18"),
        ([("return self\n", "return\n")], 0, 1, "returned None. Is a `return` missing?"),
        ([("lam=1.0", "lam=2.0")], 3, 0, "result[0] is"),
        ([("*, scale=1", "*, factor=1"), ("lam, scale\n", "lam, factor\n")], 3, 0, "keyword"),
        ([(FIT, f"X *= 1.5\n        {FIT}")], 0, 1, "It changed its argument X in place"),
    ],
)
def test_a_slip_costs_only_the_part_that_holds_it(trial, swaps, fit, predict, words):
    mark = trial.mark("Ridge", *swaps)
    assert (scores(mark), mark.score) == ({"fit": fit, "predict": predict}, fit + predict)
    assert words in mark.verdict.message


def test_a_method_may_be_added_after_the_class(trial):
    late = (
        "\ndef predict(self, X):\n    return self.scale * X @ self.coef_\nRidge.predict = predict\n"
    )
    text = trial.text().replace("return self.scale * (X @ self.coef_)", "raise NotImplementedError")
    assert trial.mark("Ridge", text=text + late).score == 4


def test_a_function_is_not_charged_for_the_class_that_it_uses(trial):
    assert trial.verdict("error_of", NO_PENALTY).status == "passed"
    assert trial.verdict("error_of", NO_PENALTY, ("** 2", "** 4")).status == "failed"


def test_a_test_drives_an_object_and_names_its_known_mistake(trial):
    assert trial.verdict("Mean").status == "passed"
    assert trial.verdict("Mean", ("return self.count", "return 0")).status == "failed"
    assert trial.verdict("Mean", ('raise ValueError("empty")', "return 0")).status == "failed"
    wrong = trial.verdict("Mean", ("total +=", "total ="))
    assert (wrong.mistake, "Mean().mean" in wrong.detail) == ("overwrites", True)
    assert "Mean()" not in wrong.message


def test_an_object_cannot_pass_for_a_number(trial):
    agreeable = """
class Agreeable:
    def __sub__(self, other): return 0
    def __eq__(self, other): return True
"""
    text = trial.text().replace("return self.total / self.count", "return Agreeable()") + agreeable
    verdict = trial.verdict("Mean", text=text)
    assert (verdict.status, "an object of type Agreeable" in verdict.detail) == ("failed", True)


def test_a_release_runs_the_public_scripts_and_holds_no_solution(trial, trial_of):
    release = trial_of(trial, own_work=True)
    content = b"".join(path.read_bytes() for path in release.folder.rglob("*.*"))
    assert not any(secret in content for secret in (b"SECRET", b"solve(", b"def script"))
    assert release.verdict("Ridge", text=release.text(solved=False)).status == "todo"
    assert scores(release.mark("Ridge", text=trial.text())) == {"fit": 3, "predict": 1}
    wrong = release.mark("Ridge", WRONG_PREDICT, text=trial.text())
    assert scores(wrong) == {"fit": 3, "predict": 0}
    assert "X = array([[1.0], [2.0]])" in wrong.verdict.message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            '["describe"]',
            '["descibe"]',
            "toml:6: descibe is no method of the solution. Did you mean",
        ),
        ("[error_of]", '[error_of]\nloops = ["fitt"]', "toml:9: fitt is no function or method"),
        ("[error_of]", '[error_of]\nin_place = ["x"]', "toml:9: x is no argument"),
        ("[error_of]", "[error_of]\ngiven = true", "toml:9: only a class can be given"),
        ("fit = 3", "fit = 3, score = 1", "the part score has no test. Add `def test_Ridge_score"),
        ("fit = 3", '"a b" = 3', "toml:5: no test can be named after 'a b'"),
    ],
)
def test_a_slip_in_the_settings_is_named(tmp_path, write_files, old, new, words):
    files = FILES | {"course/01_models/exercises.toml": EXERCISES.replace(old, new)}
    course = load_course(write_files(tmp_path, files))
    assert any(words in item for item in verify(course, course.select("Ridge")))
