"""What `check` tells a learner who has no instructor, and who runs their files in Python too."""

import subprocess
import sys

import pytest

from grader.judge.own_work import own_judge
from grader.submissions import Upload, read_path

USER = "from maths import mean\ndef error_rate(y, predictions): return mean(y != predictions)\n"


@pytest.fixture(scope="module")
def judge(course):
    with own_judge(course) as judge:
        yield judge


def test_an_import_from_another_chapter_gets_the_lines_that_python_needs(
    judge, tmp_path, write_files
):
    write_files(tmp_path, {"01_a/maths.py": "def mean(x): return x.mean()", "02_b/user.py": USER})
    script, exercises = tmp_path / "02_b/user.py", judge.course.select("error_rate")
    verdict = judge.grade(read_path(tmp_path), exercises).marks[0].verdict
    assert verdict.status == "passed"

    lines = [line.strip() for line in verdict.message.splitlines()[1:]]
    script.write_text("\n".join([*lines, USER]))
    subprocess.run([sys.executable, "-B", script], check=True)
    verdict = judge.grade(read_path(tmp_path), exercises).marks[0].verdict
    assert (verdict.status, verdict.message) == ("passed", "")


@pytest.mark.parametrize("line", ["= s )) (", "So it must be that s = 1 - s"])
def test_a_derivation_that_cannot_be_marked_waits_for_nobody(judge, line):
    text = f'derive_sigmoid_grad = """\nd/dz 1/(1 + e^-z)\n{line}\n"""'
    exercises = judge.course.select("derive_sigmoid_grad")
    verdict = judge.grade(Upload({"work.py": text.encode()}), exercises).marks[0].verdict
    assert verdict.status == "review"
    assert "rewrite it" in verdict.message.lower()
    assert "review" not in verdict.message
