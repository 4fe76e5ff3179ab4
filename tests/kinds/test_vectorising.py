"""Loops, speed, parts of a function, and arguments that may be changed."""

import pytest

REFERENCE = '''import numpy as np


def norms(X):
    """The length of each row."""
    return np.sqrt((X**2).sum(1))


def descend(X, steps):
    """Divide the rows by one more than their lengths, so many times."""
    for _ in range(steps):
        X = X / (1 + norms(X)[:, None])
    return X


def total(values):
    """Their sum, quickly."""
    return float(np.sort(values).sum())


def loss(w, *, power=2):
    """The sum of the powers, and its gradient."""
    return float((w**power).sum()), power * w ** (power - 1)


def step(w, gradient):
    """Take the gradient off w, in place."""
    w -= gradient
'''
CHECKS = """import numpy as np

from grader.checks import public

ROWS = [public(np.array([[3.0, 4.0], [6.0, 8.0], [0.0, 1.0]])), np.ones((5, 3))]


def test_norms(student):
    student.norms.check(ROWS)


def test_descend(student):
    student.descend.check([(np.ones((5, 3)), 4)])


def test_total(student, rng):
    student.total.check([public(np.ones(2))])
    student.total.check([rng.normal(size=500_000)] * 3, slowdown=4)


def test_loss_value(student):
    student.loss.check([public(np.arange(3.0))], script=lambda w: student.loss(w, power=3)[0])


def test_loss_gradient(student):
    student.loss.check([np.arange(4.0)], script=lambda w: student.loss(w)[1])


def test_step(student):
    def script(w, gradient):
        student.step(w, gradient)
        return w

    student.step.check([public(np.ones(2), np.arange(2.0))], script=script)
"""
EXERCISES = """[norms]
loops = false

[descend]
loops = ["descend"]
uses = ["norms"]

[loss]
points = 10
parts = { value = 3, gradient = 2 }

[step]
in_place = ["w"]
"""
NORMS = "return np.sqrt((X**2).sum(1))"


@pytest.fixture(scope="module")
def trial(trial_of):
    return trial_of(
        {
            "course/course.toml": 'name = "rows"\n',
            "course/01_rows/lesson.md": "# Rows\n",
            "course/01_rows/checks.py": CHECKS,
            "course/01_rows/exercises.toml": EXERCISES,
            "reference/rows.py": REFERENCE,
        }
    )


def norms(body, more=""):
    return f"import numpy as np\nnorm = np.linalg.norm\n{more}\ndef norms(X):\n    {body}\n"


@pytest.mark.parametrize(
    ("text", "what", "line"),
    [
        (norms("r = []\n    for x in X:\n        r += [norm(x)]\n    return r"), "a loop", 6),
        (norms("r = []\n    while X[len(r):].size: r += [norm(X[len(r)])]"), "a loop", 6),
        (norms("return [norm(x) for x in X]"), "a loop", 5),
        (norms("return np.fromiter((norm(x) for x in X), float)"), "a loop", 5),
        (norms("return each(X)", "def each(X): return [norm(x) for x in X]"), "a loop", 3),
        (norms("return list(map(norm, X))"), "map", 5),
        (norms("return np.vectorize(norm, signature='(n)->()')(X)"), "np.vectorize", 5),
        (norms("return f(X)", "f = np.vectorize(norm, signature='(n)->()')"), "np.vectorize", 5),
        (norms("return np.apply_along_axis(norm, 1, X)"), "np.apply_along_axis", 5),
        (norms("return np.frompyfunc(lambda i: norm(X[i]), 1, 1)(range(len(X)))"), "a loop", 5),
        (norms("return [norm(X[0]), *norms(X[1:])] if len(X) else []"), "recursion", 5),
        (norms("try: [x for x in X]\n    finally: return norm(X, axis=1)"), "a loop", 5),
    ],
)  # fmt: skip
def test_a_loop_is_refused_however_it_is_spelt(trial, text, what, line):
    verdict = trial.verdict("norms", text=text)
    assert (verdict.status, verdict.mistake) == ("failed", "loop")
    assert verdict.message.startswith(f"It uses {what},")
    assert f"work.py, line {line}\n" in verdict.message


@pytest.mark.parametrize(
    "text",
    [
        norms("'''for x in X'''\n    return norm(X, axis=1)", "for _ in range(3): pass"),
        norms("return np.sqrt(sq(X).sum(1) + 0 * sq(X).sum(1))", "def sq(X): return X * X"),
        norms("if X.ndim > 2: return [norms(x) for x in X]\n    return norm(X, axis=1)"),
        norms("return np.sqrt(\n  np.einsum(\n'ij,ij->i',\n X,\n X))", "T = [i for i in range(9)]"),
    ],
)
def test_a_loop_that_the_call_does_not_run_costs_nothing(trial, text):
    assert trial.verdict("norms", text=text).status == "passed"


def test_the_stub_and_the_release_know_of_the_rule(trial, trial_of):
    assert trial.text(solved=False).count("# Use no loop") == 1
    assert trial.verdict("descend").status == "passed"
    looping = norms("return [norm(x) for x in X]")
    assert trial_of(trial).verdict("norms", text=looping).mistake == "loop"


@pytest.mark.parametrize("rounds", [12, 10**6])
def test_an_answer_far_slower_than_the_solution_fails(trial, rounds):
    assert trial.verdict("total", ("np.sort(values)", "values")).status == "passed"
    slow = f"for _ in range({rounds} * (len(values) > 2)): sum(values)\n    return float(np.sort"
    verdict = trial.verdict("total", ("return float(np.sort", slow))
    assert (verdict.status, verdict.mistake, verdict.credit) == ("timeout", "too_slow", 0)


def test_each_part_of_a_function_earns_its_share(trial, trial_of):
    mark = trial.mark("loss", ("power * w **", "w **"))
    assert (mark.verdict.status, mark.score) == ("failed", 6)
    assert mark.to_json()["parts"] == [
        {"name": "value", "status": "passed", "score": 6, "max_score": 6},
        {"name": "gradient", "status": "failed", "score": 0, "max_score": 4},
    ]
    in_release = trial_of(trial).verdict("loss", text=trial.text())
    assert [part.status for part in in_release.parts] == ["passed", "answered"]
    assert in_release.status == "answered"


def test_only_the_named_argument_may_change(trial):
    assert trial.verdict("step").status == "passed"
    assert trial.verdict("step", ("w -= gradient", "w = w - gradient")).status == "failed"
    both = trial.verdict("step", ("w -= gradient", "gradient *= -1\n    w += gradient"))
    assert "It changed its argument gradient in place." in both.message
