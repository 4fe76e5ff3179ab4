"""A course's own code that never ends is the course's fault, and is named."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.checks import time_limit
from grader.course import load_course
from grader.errors import InputError
from grader.judge.judge import Judge
from grader.sandbox.processes import Launcher
from grader.submissions import Upload

CHECKS, RULES = "course/01_sums/checks.py", "course/01_sums/rules.py"
REFERENCE = "reference/sums.py"
LOOP = "while True: pass\n"
STUBBORN = "while True:\n        try: [0 for _ in range(99)]\n        except Exception: pass\n"


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 0.15)
    monkeypatch.setattr(time_limit, "_TICK", 0.02)


@pytest.fixture(scope="module")
def launcher():
    yield (launcher := Launcher(("numpy",), trusted=True))
    launcher.close()


@pytest.mark.parametrize(
    ("file", "old", "new", "place"),
    [
        (REFERENCE, "return n //", f"{STUBBORN}    return n //", "sums.py:2"),
        (CHECKS, "import pytest", LOOP, "checks.py:3"),
        (CHECKS, "return int(", f"{LOOP}    return int(", "checks.py:30"),
        (CHECKS, "assert first", "while first == 0: pass\n    assert first", "checks.py:36"),
        (RULES, "expect(got", f"{LOOP}    expect(got", "rules.py:9"),
    ],
)
def test_the_work_waits_for_review(toy, launcher, file, old, new, place):
    path = toy(file, old, new)
    (path / "01_sums/exercises.toml").write_text("[split]\nseconds = 0.1\n")
    judge = Judge(load_course(path), launcher, b"seed", own_work=False)
    upload = Upload({"work.py": b"def split(n): return 0, n"})
    with ThreadPoolExecutor(1) as thread:  # where no signal could reach it
        result = thread.submit(judge.grade, upload, judge.course.select("split")).result()
    verdict = result.marks[0].verdict
    assert verdict.status == "review"
    assert "stopped at its limit" in verdict.detail and place in verdict.detail
    assert place not in verdict.message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_forked_worker_is_watched_too():
    script = """
import os
from grader.checks import time_limit
time_limit.SECONDS = 0.1
time_limit.with_time_limit(int)
if os.fork():
    os.wait()
else:
    time_limit.with_time_limit(exec, "while True: pass")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert b"CourseCodeTimeout: the course" in done.stderr


def test_a_direct_call_of_the_reference_has_the_exercises_seconds(toy, launcher):
    slow = "import time\n    end = time.process_time() + 0.3 * (n < 0)\n"
    slow += "    while time.process_time() < end: pass\n    return n //"
    path = toy(REFERENCE, "return n //", slow)
    upload = Upload({"work.py": b"def split(n): return 0, n"})

    def verdict(seconds):
        (path / "01_sums/exercises.toml").write_text(f"[split]\nseconds = {seconds}\n")
        judge = Judge(load_course(path), launcher, b"seed", own_work=False)
        return judge.grade(upload, judge.course.select("split")).marks[0].verdict

    assert verdict(600).status == "passed"
    assert "its limit of 0.16 s" in verdict(0.01).detail
    for seconds in (0, 600.001):
        with pytest.raises(InputError, match="exercises.toml:2: .*seconds"):
            verdict(seconds)
