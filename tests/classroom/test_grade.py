import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

WRONG_GINI = "def gini(labels):\n    return 0.125\n"


def test_a_folder_of_students_is_graded(tmp_path, mlkata, grade, solution, write_files, read_csv):
    right = solution("entropy,gini")
    files = {
        "student001/any name.py": right,
        "student002.py": solution("entropy") + WRONG_GINI,
        "student003.pdf": b"%PDF-1.7",
        "=1+1, <b>/trees.py": solution("gini"),
        "README.md": "Not a student.",
        ".DS_Store": "",
    }
    students, said = grade(write_files(tmp_path / "hw1", files))
    assert {key: (item["score"], item["pending"]) for key, item in students.items()} == {
        "student001": (2, 0),
        "student002": (1, 0),
        "student003": (0, 2),
        "=1+1, <b>": (1, 0),
    }
    assert [item["status"] for item in students["student002"]["results"]] == ["passed", "failed"]
    assert "README.md" in said and "student003.pdf" in said
    rows = read_csv(tmp_path / "mlkata-class/grades.csv")
    assert {key: row["hw1"] for key, row in rows.items()} == {
        "student001": "2",
        "student002": "1",
        "student003": "pending",
        "'=1+1, <b>": "1",
    }
    assert stat.S_IMODE((tmp_path / "mlkata-class").stat().st_mode) == 0o700

    table = mlkata("grade", "../hw1", cwd=tmp_path / "mlkata-class")
    assert "Graded 0 submissions" in table.stdout and table.stderr == ""
    assert ["student002", "1"] in [line.split() for line in table.stdout.splitlines()]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nowhere"], "does not exist"),
        (["empty"], "holds no work"),
        (["work/student001.py"], "no whole zip"),
        (["work", "--only", "entropi"], "Did you mean entropy"),
        (["work", "--assignment", "../up"], "cannot name a file"),
        (["idle"], "Nobody"),
        ([], "Give SUBMISSIONS"),
    ],
)
def test_bad_input_changes_nothing(tmp_path, mlkata, write_files, args, cause):
    write_files(tmp_path, {"work/student001.py": WRONG_GINI, "idle/student001.py": "x = 1\n"})
    (tmp_path / "empty").mkdir()
    done = mlkata("grade", *args)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "mlkata-class").exists()


def test_a_new_assignment_holds_what_anyone_attempted(tmp_path, grade, write_files):
    stubs = "def gini(y):\n    pass\n\ndef svd(A):\n    pass\n\naccuracy = len('ab') / 4\n"
    cell = {"cell_type": "code", "source": 'x = 1\nderive_sigmoid_grad = r"""\ns (1 - s)\n"""'}
    files = {f"student{n:03}.py": stubs for n in range(30)}
    files |= {
        "student020.py": stubs + WRONG_GINI,
        "student999.ipynb": json.dumps({"cells": [cell]}),
    }
    students, _ = grade(write_files(tmp_path / "hw1", files))
    assert [item["id"] for item in students["student000"]["results"]] == [
        "derive_sigmoid_grad",
        "gini",
    ]


def test_the_main_process_stays_light_and_shows_progress_on_a_terminal(tmp_path, write_files):
    pty = pytest.importorskip("pty")
    write_files(tmp_path, {"work/student001.py": WRONG_GINI})
    script = (
        "import atexit, sys; from grader.cli import main\n"
        "heavy = {'numpy', 'pytest', 'sympy'}\n"
        "atexit.register(lambda: print(sorted(heavy & set(sys.modules)))); main()"
    )
    screen, terminal = pty.openpty()

    def heavy_imports():
        return subprocess.run(
            [sys.executable, "-c", script, "grade", "work"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=subprocess.PIPE,
            stderr=terminal,
        ).stdout.splitlines()[-1]

    # The judge is imported once, for the workers to inherit, and only if there is work for it.
    assert heavy_imports() == b"['numpy', 'pytest']"
    assert heavy_imports() == b"[]"
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"1/1" in shown


def test_unconfined_grading_needs_the_flag(tmp_path, mlkata, grade, solution, write_files):
    write_files(tmp_path, {"work/student001.py": solution("gini")})
    no_sandbox = {"MLKATA_SANDBOX": "spawned"}
    refused = mlkata("grade", "work", env=no_sandbox)
    assert refused.returncode == 2 and "--no-sandbox" in refused.stderr
    assert not (tmp_path / "mlkata-class").exists()
    assert grade("work", "--no-sandbox", env=no_sandbox)[0]["student001"]["score"] == 1


def test_a_chapter_or_a_class_folder_is_never_a_student(
    tmp_path, mlkata, grade, write_files, small_course
):
    mlkata("start", "mine", "--course", small_course)
    write_files(tmp_path, {"mine/01_sums/sums.py": "def negate(x):\n    return -x\n"})
    mlkata("submit", "mine")
    for own in ("mine", "mine-submission.zip"):
        refused = mlkata("grade", own, "--course", small_course)
        assert refused.returncode == 2 and "one student's work" in refused.stderr
    (work := tmp_path / "work").mkdir()
    (tmp_path / "mine-submission.zip").rename(work / "student001.zip")
    grade(".", "--course", small_course, cwd=work)
    students, _ = grade("work", "--course", small_course)
    assert {key: item["score"] for key, item in students.items()} == {"student001": 1}


def test_a_name_that_the_locale_cannot_spell_is_exported(tmp_path, mlkata, grade, write_files):
    write_files(tmp_path, {"work/student001.py": WRONG_GINI, "roster.csv": "id\n熵\nσ\n"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    grade("work", "--roster", "roster.csv", env=ascii_only)
    assert mlkata("export", "--feedback", env=ascii_only).returncode == 0
    assert len(list((tmp_path / "mlkata-class/reports/work/feedback").iterdir())) == 3


@pytest.mark.long
def test_a_result_of_100_mb_of_bytes_is_compared(small_course, tmp_path, write_files, grade):
    text = 'import numpy as np\n\n\ndef fill(x):\n    """Fill."""\n'
    text += "    return np.full(100 * 2**20, x, np.uint8)\n"
    check = "def test_fill(student):\n    student.fill.check([1])\n"
    files = {"reference/large.py": text, "course/02_large/checks.py": check}
    write_files(small_course.parent, files | {"course/02_large/lesson.md": "# Large\n"})
    write_files(tmp_path / "work", {"ann/a.py": text, "bob/a.py": text.replace(", x,", ", 0,")})
    students, _ = grade("work", "--only", "fill", "--course", small_course)
    assert [students[x]["results"][0]["status"] for x in ("ann", "bob")] == ["passed", "failed"]
