"""The zip, run in Gradescope's layout: without Landlock, and with 384 MB of address space."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.integrations.gradescope.layout import ENVIRONMENT, hand_in, stand_in_for_setup, unpack

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


ONLY = "entropy,gini,derive_sigmoid_grad"


@pytest.fixture
def exported(mlkata, tmp_path):
    def export(*options, only=ONLY):
        mlkata("release", "hw1", "--only", only, *options)
        terms = tmp_path / "mlkata-class/assignments/hw1.toml"
        terms.write_text(terms.read_text().replace("per_day = 0", "per_day = 10"))
        done = mlkata("export", "--gradescope")
        assert done.returncode == 0, done.stderr
        return unpack(tmp_path / "mlkata-class", tmp_path / "autograder")

    return export


def test_scores_equal_grades_and_hidden_cases_stay_hidden(
    exported, mlkata, tmp_path, write_files, solution
):
    root = stand_in_for_setup(exported())
    tells = "    if len(labels) > 12:\n        raise ValueError(f'TOLD {labels}')\n"
    work = solution("entropy,derive_sigmoid_grad") + solution("gini").replace("gini", "_gini")
    work += f"\ndef gini(labels):\n{tells}    return _gini(labels)\n"
    results = hand_in(root, work)
    write_files(tmp_path / "inbox", {"student001/work.py": work})
    (graded,) = json.loads(mlkata("grade", "inbox", "--json").stdout)["students"]

    assert 0 < results["score"] == graded["score"] < graded["max_score"]
    assert [(test["name"], test["score"], test["output"]) for test in results["tests"]] == [
        (row["id"], row["score"], row["message"]) for row in graded["results"]
    ]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert results["stdout_visibility"] == "hidden"
    assert "passed: gini" in results["output"]
    assert "TOLD [" not in json.dumps(results)


def test_the_grader_stops_just_before_the_timeout_that_is_set(exported, mlkata, tmp_path):
    assert "KILL 570 " in (exported() / "source/run_autograder").read_text()
    mlkata("export", "--gradescope", "--minutes", 40)
    root = unpack(tmp_path / "mlkata-class", tmp_path / "longer")
    assert "KILL 2370 " in (root / "source/run_autograder").read_text()


def test_there_is_always_a_result(exported, mlkata, tmp_path):
    mlkata("new", "own")
    root = stand_in_for_setup(exported("--course", "own", only="geometric_sum"))
    right = (tmp_path / "own/solutions/01_series/series.py").read_text()
    shutil.rmtree(tmp_path / "own")

    assert hand_in(root, right, "2026-03-04T10:00:00-08:00")["score"] == 2 * 0.8
    hoard = "import numpy\ndef geometric_sum(r, n):\n    numpy.empty({} * 2**20, 'u1')\n"
    hoard = right.replace("geometric_sum", "right") + hoard + "    return right(r, n)\n"
    assert hand_in(root, hoard.replace("{} * 2**20", "150 * 2**20"))["score"] == 2
    greedy = hand_in(root, hoard.replace("{} * 2**20", "165 * 2**20"))
    assert "ran out of memory" in greedy["tests"][0]["output"]
    assert hand_in(root, "")["extra_data"]["pending"] == ["geometric_sum"]
    unconfined = hand_in(root, right, mode="spawned")
    assert "waits for review" in unconfined["output"]
    assert unconfined["extra_data"]["pending"]


@pytest.mark.installs
def test_setup_installs_a_copy_that_grades_and_exports_again(exported, tmp_path, solution):
    root = exported()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", root / "source/setup.sh"], env=ENVIRONMENT | {"PATH": path}, check=True)
    assert {test["status"] for test in hand_in(root, solution(ONLY))["tests"]} == {"passed"}

    again = [root / "venv/bin/mlkata", "export", "--gradescope", "--out", "again"]
    subprocess.run(again, cwd=tmp_path, env=ENVIRONMENT, check=True)
    second = unpack(tmp_path / "again", tmp_path / "second")
    first, second = (zipfile.ZipFile(next(item.glob("source/*.whl"))) for item in (root, second))
    with first, second:
        assert sorted(first.namelist()) == sorted(second.namelist())
