"""No limit takes marks that a release's `check` gave no warning of, or that the reference needs."""

import contextlib
import dataclasses

import pytest

from grader.authoring.release import public_course
from grader.course import load_course
from grader.judge.judge import Judge
from grader.judge.own_work import own_judge
from grader.sandbox.processes import Launcher
from grader.submissions import Upload

BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"


@pytest.fixture(scope="module")
def check(course, tmp_path_factory, write_files):
    with own_judge(course) as judge:
        files = public_course(judge, course.select("gini"))
    release = load_course(write_files(tmp_path_factory.mktemp("release"), files))
    exercise = dataclasses.replace(release.exercise("gini"), seconds=0.3)
    with own_judge(release) as judge:
        yield lambda text: judge.grade(Upload({"a.py": text.encode()}), [exercise]).marks[0].verdict


@pytest.fixture
def graded(grade):
    return lambda text: grade(text, "gini", seconds=0.3)["gini"]


def test_slow_work_is_foretold_and_waits_for_review(check, graded, work):
    text = work(before=BURN.format(0.05))
    foretold, verdict = check(text), graded(text)
    assert foretold.status == "timeout" and "too slow. At this pace" in foretold.message
    assert verdict.status == "review" and "too slow" in verdict.message
    assert "never ends" not in foretold.message + verdict.message


def test_work_that_only_larger_cases_make_too_slow_is_foretold(check, graded, work, course):
    with own_judge(course) as judge:
        batches = judge.plan(course.exercise("gini")).batches
    count = sum(len(batch.public + batch.hidden) for batch in batches)
    text = work(before=BURN.format(f"{0.2 / count} * (1 if len(labels) < 6 else 4)"))
    assert (check(text).status, graded(text).status) == ("timeout", "review")


def test_a_slow_first_call_is_no_slow_answer(check, graded, work):
    once = "if not SEEN:\n    SEEN.append(1)\n    " + BURN.format(0.1).replace("\n", "\n    ")
    text = work(before=once, above="SEEN = []")
    assert (check(text).status, graded(text).status) == ("passed", "passed")


@pytest.mark.parametrize(
    "stall", ["while True: pass", "import time; time.sleep(9)", "sum(range(10**12))"]
)
def test_what_passes_the_check_is_not_stopped_without_review(check, graded, work, stall):
    text = work(before=f"if len(labels) > 12:\n    {stall}")
    assert (check(text).status, graded(text).status) == ("passed", "review")


def test_an_endless_loop_is_told_from_a_slow_call(check, graded, work):
    for judge in (check, graded):
        endless, slow = judge(work("while True: pass")), judge(work("return sum(range(10**12))"))
        assert (endless.status, slow.status) == ("timeout", "timeout")
        assert "never ends" in endless.message and "line 7\n    while True" in endless.message
        assert "far too slow" in slow.message and "never ends" not in slow.message


def test_slow_work_that_is_wrong_is_told_so_and_does_not_wait(graded, work):
    verdict = graded(work("return 7", before=BURN.format(0.05)))
    assert verdict.status == "failed" and "The result is 7" in verdict.message


LARGE = '''import numpy as np


def table(n):
    """Return n rows."""
    return np.ones((n, 5000))


def hoard(n):
    """Return n."""
    return n + int(np.empty(2**27)[:0].sum())
'''
CHECKS = """
def test_table(student):
    student.table.check([1, 500])

def test_hoard(student):
    student.hoard.check([1])
"""


def test_a_limit_that_the_reference_passes_is_not_the_students_fault(tmp_path, write_files):
    files = {"course/course.toml": 'name = "large"', "reference/large.py": LARGE}
    files |= {"course/01_large/lesson.md": "# Large", "course/01_large/checks.py": CHECKS}
    course = load_course(write_files(tmp_path, files))
    judge = Judge(course, Launcher(course.packages, trusted=True), b"seed", own_work=False)
    with contextlib.closing(judge):
        result = judge.grade(Upload({"a.py": LARGE.encode()}), course.exercises)
    assert [mark.verdict.status for mark in result.marks] == ["passed", "review"]
