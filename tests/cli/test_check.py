import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest


def test_check_prints_only_json_and_exits_by_the_verdict(mlkata, solution, tmp_path):
    (tmp_path / "a.py").write_text(solution("entropy") + "\nprint('hello')")
    passed = mlkata("check", "a.py", "--only", "entropy", "--json")
    assert passed.returncode == 0
    assert json.loads(passed.stdout)["results"] == [
        {
            "id": "entropy",
            "status": "passed",
            "score": 1,
            "max_score": 1,
            "message": "",
            "mistake": None,
            "parts": [],
        }
    ]
    assert mlkata("check", "--only", "entropy,gini").returncode == 1


def test_a_failure_shows_the_smallest_input_and_both_results(mlkata, tmp_path):
    (tmp_path / "a.py").write_text("def gini(labels): return 7")
    output = mlkata("check", "--only", "gini").stdout
    assert "The result is 7.0, and should be 0.0." in output
    assert "labels = array([" in output


def test_a_locale_that_is_not_utf8_changes_nothing(mlkata, tmp_path):
    (tmp_path / "熵.py").write_text("def gini(labels): return 熵  # ε", encoding="utf-8")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = mlkata("check", "--only", "gini", env=env)
    assert (done.returncode, done.stderr) == (1, "")
    assert "NameError" in done.stdout


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["check", "nowhere"], "does not exist"),
        (["check", "."], "mlkata start"),
        (["check", "--only", "entorpy"], "Did you mean entropy?"),
        (["check", "--course", "nowhere"], "course.toml"),
        (["check", "--nonsense"], "--help"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(mlkata, tmp_path, args, words):
    done = mlkata(*args)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("args", [["--help"], ["list"]])
def test_light_commands_import_nothing_heavy(mlkata, args):
    imported = mlkata(*args, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "click" in imported
    assert not {"numpy", "pytest", "sympy"} & set(imported)


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize("mode", ["landlock", "sealed"])
def test_an_ordinary_user_is_confined_too(solution, mode):
    drop_root = []
    if os.geteuid() == 0:
        # It keeps the right to read, as Python may be in root's home. Confinement needs none.
        reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        drop_root = [shutil.which("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"]
        drop_root += reading
    with tempfile.TemporaryDirectory() as folder:
        spy = f"import ctypes\ndef gini(y): return ctypes.CDLL(None).open({folder.encode()}, 0)"
        Path(folder, "a.py").write_text(f"{solution('entropy')}\n{spy}")
        done = subprocess.run(
            [
                *drop_root,
                sys.executable,
                "-m",
                "grader",
                "check",
                folder,
                "--only",
                "entropy,gini",
                "--json",
            ],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"MLKATA_SANDBOX": mode},
            capture_output=True,
        )
    entropy, gini = json.loads(done.stdout)["results"]
    assert entropy["status"] == "passed"
    assert "The result is -1.0" in gini["message"]
