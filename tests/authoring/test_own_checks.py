"""What the judge makes of the checks that an author can write."""

import pytest

from grader.authoring.release import public_course
from grader.course import load_course
from grader.judge.judge import Judge
from grader.sandbox.processes import Launcher
from grader.submissions import Upload

CHECKS = "course/01_sums/checks.py"


def judge_of(path, seed=b"SECRET_SEED"):
    return Judge(load_course(path), Launcher(("numpy",), trusted=True), seed, own_work=False)


def verdict(judge, name, text):
    upload = Upload({"work.py": text.encode()})
    return judge.grade(upload, judge.course.select(name)).marks[0].verdict


def test_ordinary_pytest_tests_judge_each_student(toy):
    with judge_of(toy()) as judge:
        for body, status in [
            ("0, n", "passed"),
            ("0, abs(n)", "failed"),
            ("(0, n) if n < 999 else 5", "failed"),
            ("0, n if n < 999 else 1 / 0", "error"),
            ("n, 0", "passed"),
        ]:
            result = verdict(judge, "split", f"def split(n): return {body}")
            assert result.status == status
            assert "SECRET" not in result.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    first, second", "    1 / 0\n    first, second"),
        ("    assert first", "    1 / first\n    assert first"),
        ("== pytest", "!= pytest"),
        ("], adds_up)", "], lambda got, want, n: 1 / got[0])"),
        ("import pytest", "import SECRET"),
    ],
)
def test_a_fault_of_the_check_is_never_a_zero(toy, old, new):
    with judge_of(toy(CHECKS, old, new)) as judge:
        result = verdict(judge, "split", "def split(n): return 0, n")
    assert result.status == "review"
    assert "checks.py" in result.detail
    assert "checks.py" not in result.message


def test_functions_travel_both_ways(toy):
    with judge_of(toy()) as judge:
        assert verdict(judge, "twice", "def twice(f, x): return f(f(x))").status == "passed"
        assert verdict(judge, "twice", "def twice(f, x): return f(x)").mistake == "once"
        assert "TypeError" in verdict(judge, "twice", "def twice(f, x): return f('a')").message
        through_a_lent_helper = "def twice(f, x): return apply(lambda y: f(f(y)), x)"
        assert verdict(judge, "twice", through_a_lent_helper).status == "passed"


def test_the_seed_picks_the_hidden_cases_alone(toy):
    def cases(seed):
        with judge_of(toy(), seed) as judge:
            (batch,) = judge.plan(judge.course.exercise("apply")).batches
        return [[case.want for case in part] for part in (batch.public, batch.hidden)]

    one, again, other = cases(b"1"), cases(b"1"), cases(b"2")
    assert one == again
    assert one[0] == other[0]
    assert one[1] != other[1]


def test_a_release_gives_the_same_verdicts_and_holds_no_secret(toy, tmp_path, write_files):
    answers = [
        ("twice", "def twice(f, x): return f(f(x))"),
        ("twice", "def twice(f, x): return x"),
        ("split", "def split(n): return n, 0"),
        ("split", "def split(n): return n, 1"),
    ]
    with judge_of(toy()) as judge:
        files = public_course(judge, judge.course.exercises)
        graded = [verdict(judge, *answer) for answer in answers]
    assert not any(b"SECRET" in content or b"987654" in content for content in files.values())
    with judge_of(write_files(tmp_path / "release", files)) as judge:
        checked = [verdict(judge, *answer) for answer in answers]
    assert [item.status for item in checked] == ["passed", "failed", "passed", "failed"]
    assert [item.message for item in checked] == [item.message for item in graded]
