"""A workspace's own copies of the projects, changed and run as a learner would."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from grader.course import load_course
from grader.errors import InputError
from grader.learner.starting import start
from tests.projects.test_command import COURSE, DOUBLE, QUADRUPLE, invoke

ROOT = Path(__file__).parents[2]
PROJECT = '''"""Growth.

The numbers are synthetic.
"""
from ..seeds import first

TIMES = 1

def run(student, figure):
    yield f"It grows to {TIMES * student.quadruple(first()):g}."
'''
SEEDS = """from pathlib import Path

def first():
    return int((Path(__file__).parent / "data" / "seed.txt").read_text())
"""
FILES = COURSE | {
    "course/01_sums/project_growth.py": PROJECT,
    "course/seeds.py": SEEDS,
    "course/data/seed.txt": "5",
}


@pytest.fixture
def script(tmp_path, write_files, monkeypatch):
    start(tmp_path / "work", load_course(write_files(tmp_path / "sums", FILES)))
    (tmp_path / "work/01_sums/sums.py").write_text(DOUBLE + QUADRUPLE)
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work/projects/project_growth.py"


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_change_to_the_script_its_shared_code_or_its_data_counts(script):
    assert "grows to 20." in (shown := invoke("project", "growth").output)
    assert "edit projects/project_growth.py" in shown.replace("\\", "/")
    change(script.parent / "data/seed.txt", "5", "6")
    assert "grows to 24." in invoke("project", "growth").output
    change(script.parent / "seeds.py", "return int", "return 10 * int")
    change(script, "TIMES = 1", "TIMES = 2")
    assert "grows to 480." in invoke("project", "growth").output
    # Someone else's work is no place to take a script from.
    assert "grows to 20." in invoke("project", "growth", ".").output


def test_python_runs_a_script_of_ones_own_from_anywhere(script, tmp_path):
    (mine := script.with_name("project_mine.py")).write_text(script.read_text())
    change(mine, "student.quadruple", "student.double")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "text": True}
    assert "grows to 10." in subprocess.check_output([sys.executable, mine], **options)
    assert mine.with_suffix(".png").is_file()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("TIMES *", "TIMS *", r"NameError.*project_growth.py, line 10: yield"),
        ("quadruple", "quadrupel", "is no exercise. Did you mean quadruple"),
        ("def run", "def go", "has no function run"),
        ("TIMES = 1", "TIMES = (", "project_growth.py:7"),
    ],
)
def test_a_slip_in_the_script_is_the_learners(script, old, new, words):
    change(script, old, new)
    with pytest.raises(InputError, match=words):
        invoke("project", "growth")


def test_start_keeps_an_edited_script_and_no_script_is_an_answer(script, tmp_path):
    script.write_text(edited := script.read_text() + "\ndef double(x):\n    return 0\n")
    (tmp_path / "sums/course/data/seed.txt").write_text("7")
    invoke("start", ".")
    assert script.read_text() == edited and (script.parent / "data/seed.txt").read_text() == "7"
    assert "2 of 2 exercises passed" in invoke("check").output


def test_a_project_that_needs_its_chapters_files_stays_with_the_course(tmp_path, write_files):
    files = FILES | {"course/01_sums/project_growth.py": PROJECT.replace("..seeds", ".rules")}
    start(tmp_path / "work", load_course(write_files(tmp_path / "sums", files)))
    assert not (tmp_path / "work/projects").exists()


@pytest.fixture(scope="module")
def load():
    return runpy.run_path(str(ROOT / "course/datasets.py"))["load"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,kind\n1.5,2,no\n3,4,yes\n",
        "\ufeffMy table;;\r\n\r\na;b;kind\r\n1,5;2;No\r\n;;\r\n3;4;YES\r\n",
        'a\tb\tkind\t\n"1.5"\t 2\t0\t\n3\t4\t1\t\n',
    ],
)
def test_a_table_of_ones_own_is_read_as_it_was_saved(load, tmp_path, text):
    (tmp_path / "mine.csv").write_bytes(text.encode())
    X, y, names = load(str(tmp_path / "mine.csv"))
    assert (X.tolist(), y.tolist(), names) == ([[1.5, 2], [3, 4]], [0, 1], ["a", "b"])
    assert y.dtype == np.dtype(int)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b,kind\n1,,no\n", "column b holds ''"),
        ("a,b,kind\n1,2\n", "another length"),
        ("1,2,0\n3,4,1\n", "row of headings"),
        ("a;b;kind\n1,5;1.065;no\n", "with commas and with points"),
        ("a;kind\n1,500;no\n", "decimals or thousands"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(load, tmp_path, text, words):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(ValueError, match=words):
        load(str(tmp_path / "mine.csv"))
