import functools
import math

import pytest

from grader.checks import in_sandbox
from grader.sandbox.arguments import Arguments
from grader.sandbox.inside.argument_proxies import ArgumentProxies
from grader.sandbox.scripts import Objects
from grader.sandbox.values import unpack

SECRET = 42


@in_sandbox
def root(x):
    return math.sqrt(x)


@in_sandbox
def roots(values, scale=1):
    return [scale * root(x) for x in values]


def uses_a_constant(x):
    return [SECRET for _ in x]


def uses_an_unmarked_function(x):
    return uses_a_constant(x)


def has_a_default(x=SECRET):
    return x


@functools.wraps(root)
def wraps_a_marked_function(x):
    return SECRET


def as_an_answer_gets(function):
    def ask(_):
        raise ConnectionError("it asks the judge")

    resolve = functools.partial(ArgumentProxies(ask, Objects()).resolve, 0)
    return unpack(Arguments.of([function]).data, resolve)[0]


def test_a_marked_function_runs_without_the_judge():
    assert as_an_answer_gets(roots)([4, 9]) == [2, 3]
    assert as_an_answer_gets(functools.partial(roots, [4, 9], scale=2))() == [4, 6]
    with pytest.raises(ValueError, match="the function that it called raised TypeError"):
        as_an_answer_gets(root)("four")


@pytest.mark.parametrize(
    "function",
    [uses_a_constant, wraps_a_marked_function, functools.partial(roots, scale=has_a_default)],
)
def test_what_is_not_marked_stays_in_the_judge(function):
    with pytest.raises(ConnectionError):
        as_an_answer_gets(function)([1])


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (uses_a_constant, "uses SECRET"),
        (has_a_default, "uses SECRET"),
        (uses_an_unmarked_function, "uses uses_a_constant"),
        (lambda x: x, "top-level function"),
    ],
)
def test_a_function_that_needs_more_of_the_course_cannot_be_marked(function, cause):
    with pytest.raises(TypeError, match=cause):
        in_sandbox(function)


def test_an_answer_may_change_what_a_marked_function_returns(grade_in_each_mode, solution):
    """One case's `curvature` returns the very matrix that it is bound to."""
    step = "x = x - np.linalg.solve(curvature(x), g)"
    in_place = "H = curvature(x); H *= 2; x = x - 2 * np.linalg.solve(H, g); H *= 0"
    text = solution("newton_minimize")
    assert step in text
    verdicts = grade_in_each_mode({"work.py": text.replace(step, in_place)}, "newton_minimize")
    assert verdicts["newton_minimize"].status == "passed"


def test_an_overflow_in_a_checks_function_prints_nothing_of_the_check(mlkata, tmp_path):
    (tmp_path / "work.py").write_text(
        "def gradient_descent(gradient, x0, rate, max_steps, tol):\n"
        "    return gradient(x0 * 0 + 1e308)\n"
    )
    run = mlkata("check", "work.py", "--only", "gradient_descent")
    assert (run.returncode, run.stderr) == (1, "")
