import sys

import pytest

from grader.judge import workers
from grader.judge.pool import GradingJob, JudgeConfig, grade_all
from grader.submissions import Upload

COURSE = {
    "course.toml": 'name = "toy"\nreference = "reference"\n',
    "one/lesson.md": "# One\n",
    "reference/one.py": 'def double(n):\n    """Return 2 n."""\n    return 2 * n\n',
    "one/checks.py": """import os

def test_double(student):
    got = student.double(1)
    if got == 13:
        os._exit(1)
    assert got == 2
""",
}


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs the sandbox")
def test_work_that_kills_a_worker_waits_and_the_rest_is_graded(tmp_path, write_files):
    results = [2, 2, 13, 3] + [2] * 12
    jobs = [
        GradingJob(key, Upload({"a.py": f"def double(n): return {value}".encode()}), ("double",))
        for key, value in enumerate(results)
    ]
    graded = sorted(grade_all(JudgeConfig(write_files(tmp_path, COURSE), b"seed"), jobs, workers=2))
    statuses = [result.marks[0].verdict.status for _, result in graded]
    assert statuses == ["passed", "passed", "review", "failed"] + ["passed"] * 12


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs the sandbox")
def test_an_error_is_no_zero_where_the_solution_cannot_run_either(tmp_path, write_files):
    (needed := tmp_path / "library").write_text("2")
    body = f"return int(open({str(needed)!r}).read()) * n"
    files = COURSE | {"reference/one.py": COURSE["reference/one.py"].replace("return 2 * n", body)}
    jobs = [
        GradingJob(key, Upload({"a.py": f"def double(n): {text}".encode()}), ("double",))
        for key, text in enumerate([body, "return 2 * n", "return n"])
    ]
    graded = sorted(grade_all(JudgeConfig(write_files(tmp_path, files), b"seed"), jobs, workers=1))
    verdicts = [result.marks[0].verdict for _, result in graded]
    assert [verdict.status for verdict in verdicts] == ["review", "passed", "failed"]
    assert (
        f"refuses reading {needed}" in verdicts[0].detail and "library" not in verdicts[0].message
    )


def test_a_container_gets_as_many_workers_as_its_share_of_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_CPU_QUOTA", quota := tmp_path / "cpu.max")
    every = workers.core_count()
    for text, count in [("max 100000\n", every), ("25000 100000\n", 1), (f"{10**9} 1000", every)]:
        quota.write_text(text)
        assert workers.core_count() == count
