import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.authoring.release import public_course
from grader.course import load_course
from grader.judge.judge import Judge
from grader.sandbox.processes import Launcher
from grader.submissions import Upload

REFERENCE = '''import numpy as np


def spread(x):
    """The mean squared distance from the mean."""
    return np.mean((x - x.mean()) ** 2)


def table(x):
    """Row i is x[i] times 1, 3 and 10, plus i."""
    return np.outer(x, [1, 3, 10]) + np.arange(len(x))[:, None]


def shares(x):
    """The squares, as shares of their total."""
    return (1 + x**2) / np.sum(1 + x**2)


def ends(x):
    """The first item and the last."""
    return x[0], x[-1]


def ranks(x):
    """How many items are smaller than each."""
    return (x[:, None] > x).sum(axis=1)


def surprise(counts):
    """The entropy of counts, some of which may be 0."""
    p = counts[counts > 0] / counts.sum()
    return -np.sum(p * np.log2(p))
'''
CHECKS = """import numpy as np

from grader.checks import public


def numbers(rng):
    yield public(np.array([1.5, -2.25, 4.125]))
    yield public(np.array([0.3, 7.0, -1.0, 2.0, 5.5]))
    for n in range(2, 22):
        yield rng.normal(0, 3, n)


def whole(rng):
    yield from (rng.permutation(9)[:n] - 3.0 for n in [3, 4, 5, 6] * 3)
    yield from (rng.integers(0, 3, n) - 1.0 for n in range(4, 14))


def counts(rng):
    yield public(np.array([1, 3, 5]))
    yield from (np.array([0, k, k + 4]) for k in range(1, 5))
    yield from (rng.integers(1, 30, n) for n in range(2, 18))


def test_spread(student):
    student.spread.check(numbers)


def test_table(student):
    student.table.check(numbers)


def test_shares(student):
    student.shares.check(numbers)


def test_ends(student):
    student.ends.check(numbers)


def test_ranks(student):
    student.ranks.check(whole)


def test_surprise(student):
    student.surprise.check(counts)
"""
MISTAKES = """
[surprise.unweighted]
says = "Weight the logarithms."
swap = [["p * np.log2(p)", "np.log2(p)"]]

[surprise.log_of_zero]
says = "Leave out the zeros."
swap = [["[counts > 0]", ""]]

[surprise.squared_weights]
says = "Do not square."
swap = [["[counts > 0]", ""], ["p * np", "p * p * np"]]
"""
ALL = "p = x / x.sum(); "
SOME = "p = x[x > 0] / x.sum(); "


@pytest.fixture(scope="module")
def judge(tmp_path_factory, write_files):
    files = {
        "course.toml": 'name = "toy"\nreference = "reference"\n',
        "reference/toy.py": REFERENCE,
        "01_toy/lesson.md": "",
        "01_toy/checks.py": CHECKS,
        "01_toy/mistakes.toml": MISTAKES,
    }
    with graded_by(write_files(tmp_path_factory.mktemp("toy"), files)) as judge:
        yield judge


@pytest.fixture(scope="module")
def release(judge, tmp_path_factory, write_files):
    files = public_course(judge, judge.course.exercises)
    with graded_by(write_files(tmp_path_factory.mktemp("release"), files)) as judge:
        yield judge


def graded_by(folder):
    return Judge(load_course(folder), Launcher(("numpy",), trusted=True), b"seed", own_work=False)


def verdict(judge, name, body):
    right = REFERENCE.replace(f"def {name}(", "def right(")
    source = f"import math\n{right}\ndef {name}(x):\n{textwrap.indent(body, '    ')}\n"
    upload = Upload({"work.py": source.encode()})
    return judge.grade(upload, [judge.course.exercise(name)]).marks[0].verdict


GENERAL = [
    ("spread", "return -right(x)", "flipped_sign"),
    ("spread", "return 2 * right(x)", "doubled"),
    ("spread", "return right(x) / 2", "halved"),
    ("spread", "return right(x) * np.log(2)", "factor_ln_2"),
    ("spread", "return np.sum((x - x.mean()) ** 2)", "times_n"),
    ("spread", "return right(x) / len(x)", "over_n"),
    ("spread", "return x.var(ddof=1)", "n_minus_1_for_n"),
    ("spread", "return x.std()", "square_root"),
    ("spread", "return round(right(x), 3)", "rounded"),
    ("spread", "return (x - x.mean()) ** 2", "not_averaged"),
    ("spread", "print(right(x))", "printed_not_returned"),
    ("spread", "right(x)", "returned_none"),
    ("spread", "x -= x.mean()\nreturn np.mean(x**2)", "changed_argument"),
    ("table", "return right(x).T", "transposed"),
    ("table", "return right(x).ravel()", "missing_axis"),
    ("table", "return right(x) * 1.37", "constant_factor"),
    ("table", "return right(x).astype(int)", "truncated"),
    ("table", "return right(x)[:-1]", "last_missing"),
    ("shares", "return right(x)[::-1].tolist()", "reversed"),
    ("shares", "return sorted(right(x))", "wrong_order"),
    ("shares", "return right(x)[:, None]", "extra_axis"),
    ("shares", "return 1 + x**2", "not_normalised"),
    ("ends", "return x[-1], x[0]", "swapped_parts"),
    ("ends", "return x[0], -x[-1]", "flipped_sign"),
]


@pytest.mark.parametrize(("name", "body", "mistake"), GENERAL)
def test_general_mistakes_are_named_with_or_without_the_reference(
    judge, release, name, body, mistake
):
    for found in (verdict(judge, name, body), verdict(release, name, body)):
        assert (found.status, found.mistake) == ("failed", mistake)


@pytest.mark.parametrize(
    ("name", "body", "mistake", "words"),
    [
        ("ranks", "return right(x) + 1", "one_too_high", "1 too high"),
        ("ranks", "return x.argsort().argsort()", "fails_on_ties", "where x holds a value twice"),
        ("ends", "return x[0], 2 * x[-1]", "doubled", "result[1] is twice"),
        ("spread", "return right(x) if len(x) > 2 else np.nan", "not_finite", "right except"),
        ("spread", "return right(x) if len(x) > 2 else 1 / 0", None, "ZeroDivisionError"),
        ("spread", "return -right(x) if len(x) > 2 else 1 / 0", "flipped_sign", "Apart from that"),
        # A known mistake, but for the cases on which the student or the mistake breaks.
        ("surprise", ALL + "return -np.sum(np.log2(p))", "unweighted", "Apart from that"),
        ("surprise", SOME + "return -np.sum(p * p * np.log2(p))", "squared_weights", "square"),
        ("surprise", ALL + "return -sum(q * math.log2(q) for q in p)", "log_of_zero", "zeros"),
        # A known mistake and a general one.
        ("surprise", SOME + "return np.sum(np.log2(p))", "unweighted+flipped_sign", "mended"),
        ("surprise", SOME + "return -np.sum(np.log(p))", "unweighted+factor_ln_2", "ln 2"),
    ],
)
def test_mistakes_that_take_many_cases_to_tell(judge, name, body, mistake, words):
    found = verdict(judge, name, body)
    assert (found.credit, found.mistake) == (0, mistake)
    assert words in found.message


def test_right_for_two_classes_only(grade, work):
    body = "p = _shares(labels).max()\nreturn 2 * p * (1 - p)"
    found = grade(work(body))["gini"]
    assert found.mistake == "only_two_values"
    assert "where labels holds more than two distinct values" in found.message


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("spread", "return 0"),
        ("shares", "return 0 * x"),
        ("spread", "return right(x) * 1.1 + 0.2"),
        ("spread", "return -right(x) if len(x) < 20 else right(x)"),
        ("spread", "return -right(x) if len(x) != 9 else 7.0"),
        ("spread", "return right(x) if len(x) != 9 else -right(x)"),
        ("ends", "return 2 * x[0], x[-1] + 0.3"),
        ("ranks", "return right(x) if len(x) % 2 else x"),
        ("surprise", SOME + "return -np.sum(np.log2(p)) if len(x) != 9 else 1.0"),
    ],
)
def test_a_cause_that_does_not_hold_on_every_case_is_not_guessed(judge, name, body):
    found = verdict(judge, name, body)
    assert (found.status, found.mistake) == ("failed", None)


def test_one_public_number_is_too_little_to_go_on(release):
    assert verdict(release, "surprise", "return 2 * right(x)").mistake is None


def test_right_answers_are_not_blamed(judge):
    for exercise in judge.course.exercises:
        found = verdict(judge, exercise.id, "print('working')\nreturn right(x)")
        assert (found.status, found.mistake, found.message) == ("passed", None, "")


def test_a_factor_cannot_carry_a_number_out(judge):
    found = verdict(judge, "spread", "return right(x) * 7.654321")
    assert found.mistake == "constant_factor"
    assert "7.65" not in found.message


_LEAVES = [
    "r",
    "x",
    "None",
    "'1'",
    "[]",
    "{}",
    "np.nan",
    "10**400",
    "1j * x",
    "x[:0]",
    "{1, 2}",
    "b''",
]
_RESULTS = st.recursive(
    st.sampled_from(_LEAVES),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["[{}, {}]", "({}, {})", "{{0: {}, 1: {}}}", "({} if len(x) > 4 else {})"]),
        inner,
        inner,
    ),
    max_leaves=4,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["spread", "table", "ends", "surprise"]), _RESULTS)
def test_no_result_makes_the_diagnosis_itself_fail(judge, name, result):
    found = verdict(judge, name, f"r = right(x)\nreturn {result}")
    assert found.status in ("passed", "failed"), found.detail
