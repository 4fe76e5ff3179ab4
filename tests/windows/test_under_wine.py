"""The commands on Python for Windows. Run these with `tox -e windows`."""

import contextlib
import csv
import json
import re
import shutil
import sqlite3
import zipfile
from pathlib import PureWindowsPath

import psutil
import pytest
from pexpect import EOF
from pexpect.popen_spawn import PopenSpawn

from tests.programs import ROOT

pytestmark = pytest.mark.wine

WRONG = "def gini(labels): return 7\n"
ENDLESS = "def sigmoid(z):\n    while True: pass\n"
NATS = """import numpy as np
def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(shares * np.log(shares))
"""
GRADE = ("grade", "--no-sandbox", "--jobs", 2)


@pytest.fixture
def folder(windows, request):
    (path := windows.c / request.node.originalname[:40]).mkdir()
    return path


@pytest.fixture
def workspace(windows, folder):
    assert windows.mlkata("start", "my käta", cwd=folder).returncode == 0
    return folder / "my käta"


@contextlib.contextmanager
def running(windows, *command, cwd):
    child = PopenSpawn(
        ["wine", *command], cwd=cwd, env=windows.environment, timeout=120, encoding="cp1252"
    )
    try:
        yield child
    finally:
        child.proc.kill()
        child.wait()


def statuses(done):
    return {item["id"]: item["status"] for item in json.loads(done.stdout)["results"]}


def scores(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row["hw1"] for row in csv.DictReader(file)}


def test_numpy_is_conda_s_with_mkl(windows):
    product = "import numpy, sys; numpy.eye(99) @ numpy.eye(99); print(sys.platform, flush=True)"
    with running(windows, windows.python, "-c", f"{product}; input()", cwd=windows.c) as python:
        python.expect_exact("win32")
        assert any("mkl_rt" in item.path for item in psutil.Process(python.pid).memory_maps())


@pytest.mark.parametrize(
    ("given", "reached"),
    [
        (r"a\kata", r"C:\a\kata"),
        (r"C:\R&D (2)\my kata", r"C:\R&D (2)\my kata"),
        (r"H:\kata", r"H:\kata"),
        (r"~\kata", r"C:\users\*\kata"),
    ],
)
def test_what_start_prints_runs_in_cmd(windows, given, reached):
    done = windows.mlkata("start", given)
    enter, begin = (line for line in done.stdout.splitlines() if line.startswith(" "))
    assert (done.returncode, begin.strip()) == (0, "mlkata")
    here, found = windows.cmd(enter, "cd", "if exist mlkata.toml echo found").stdout.splitlines()
    assert PureWindowsPath(here).match(reached) and found == "found"


def test_check_tells_right_from_wrong_and_endless(windows, folder, solution):
    (folder / "a.py").write_text(f"{solution('entropy')}\n{WRONG}{ENDLESS}", encoding="utf-8")
    done = windows.mlkata("check", "--only", "entropy,gini,sigmoid", "--json", cwd=folder)
    assert statuses(done) == {"entropy": "passed", "gini": "failed", "sigmoid": "timeout"}
    assert (done.returncode, done.stderr) == (1, "")


def test_every_solution_passes(windows, course):
    done = windows.mlkata("check", "solutions", "--json", cwd=ROOT)
    assert statuses(done) == dict.fromkeys(course.ids, "passed")
    assert done.returncode == 0


def test_list_hint_and_reset(windows, workspace, solution):
    (trees := workspace / "09_trees/trees.py").write_text(solution("entropy"), newline="\r\n")
    assert windows.mlkata("check", "--only", "entropy", cwd=workspace).returncode == 0
    assert "passed   entropy " in windows.mlkata("list", cwd=workspace).stdout
    assert "Hint 1 of" in windows.mlkata("hint", "gini", cwd=workspace).stdout
    assert "Hint 2 of" in windows.mlkata("hint", "gini", cwd=workspace).stdout
    answer = trees.read_bytes()
    copy = windows.mlkata("reset", "entropy", cwd=workspace).stdout.split("as it was: ")[1]
    assert (workspace / copy.strip().replace("\\", "/")).read_bytes() == answer
    assert "todo     entropy " in windows.mlkata("list", cwd=workspace).stdout


def test_the_loop_checks_saves_and_takes_only_letters_for_keys(windows, workspace, solution):
    shutil.copy(ROOT / "tests/windows/console.py", windows.c)
    command = ("python", r"C:\console.py", "python", "-P", "-m", "grader")
    with running(windows, *command, cwd=workspace) as loop:
        loop.expect_exact("Each save is checked.")
        (workspace / "09_trees/trees.py").write_text(NATS)
        loop.expect_exact("This is the entropy in nats.")
        assert r"Edit 09_trees\trees.py, line 2" in loop.before
        for key in ("Up", "KeypadUp", "F1", "PageDown", "l"):
            loop.sendline(key)
        loop.expect_exact("Any other key goes back.")
        assert "Hint" not in loop.before
        loop.sendline("h")
        loop.expect_exact("Hint 1 of")
        (workspace / "09_trees/trees.py").write_text(solution("entropy"))
        loop.expect_exact("Press n for")
        loop.sendline("q")
        loop.sendeof()
        loop.expect(EOF)
        assert loop.wait() == 0


def test_the_loop_ends_with_its_input(windows, workspace):
    with running(windows, "python", "-P", "-m", "grader", cwd=workspace) as loop:
        loop.send("h")
        loop.expect_exact("Hint 1 of")
        loop.sendeof()
        loop.expect(EOF)
        assert loop.wait() == 0


@pytest.mark.parametrize("name", [r"C:\mapped\kata", r"M:\kata"])
def test_a_workspace_has_one_name_on_each_of_two_drives(windows, name):
    assert windows.mlkata("start", name).returncode == 0
    (windows.c / "mapped/kata/09_trees/trees.py").write_text(NATS)
    done = windows.cmd(f"cd /d {name}", "mlkata reset entropy")
    assert (done.returncode, done.stderr) == (0, "")
    assert "The file as it was: .mlkata\\" in done.stdout
    done = windows.cmd(f"cd /d {name}", "mlkata", input="q")
    assert (done.returncode, done.stderr) == (0, "")
    assert "\nEdit 00_" in done.stdout


def test_a_release_is_checked_handed_in_and_graded(windows, folder, solution):
    assert windows.mlkata("release", "hw1", "--only", "entropy,gini", cwd=folder).returncode == 0
    with zipfile.ZipFile(folder / "mlkata-class/releases/hw1.zip") as release:
        release.extractall(folder)
    (folder / "hw1/09_trees/trees.py").write_text(f"{solution('entropy')}\n{WRONG}")
    done = windows.mlkata("check", "--json", cwd=folder / "hw1")
    assert statuses(done) == {"entropy": "passed", "gini": "failed"}
    (folder / "in").mkdir()
    done = windows.mlkata("submit", "--out", r"..\in\ann.zip", cwd=folder / "hw1")
    assert done.returncode == 0 and "Hand in that zip." in done.stdout
    refused = windows.mlkata("grade", "in", "--assignment", "hw1", cwd=folder)
    assert refused.returncode == 2 and "--no-sandbox" in refused.stderr
    assert windows.mlkata(*GRADE, "in", "--assignment", "hw1", cwd=folder).returncode == 0
    assert scores(folder / "mlkata-class/grades.csv") == {"ann": "1"}


def test_grades_that_are_open_in_excel(windows, folder, solution, write_files):
    write_files(folder / "hw1", {"ann/a.py": solution("entropy,gini"), "bob/a.py": WRONG})
    assert windows.mlkata(*GRADE, "hw1", "--only", "entropy,gini", cwd=folder).returncode == 0
    (folder / "hw1/bob/a.py").write_text(solution("gini"))
    # Like Excel, `open` lets nobody delete or replace the file.
    excel = "file = open('mlkata-class/grades.csv'); print('open', flush=True); input()"
    with running(windows, "python", "-c", excel, cwd=folder) as holder:
        holder.expect_exact("open")
        graded = windows.mlkata(*GRADE, "hw1", cwd=folder)
        adjusted = windows.mlkata("adjust", "ann", "--score", 1.5, cwd=folder)
        holder.sendline()
        holder.expect(EOF)
    for done, student in [(graded, "bob"), (adjusted, "ann")]:
        assert done.returncode == 0 and student in done.stdout
        assert r"mlkata-class\grades.csv is out of date" in done.stderr and "Excel" in done.stderr
    assert scores(folder / "mlkata-class/grades.csv") == {"ann": "2", "bob": "0"}
    assert not list(folder.glob("mlkata-class/.grades*"))
    assert windows.mlkata(*GRADE, cwd=folder).stderr == ""
    assert scores(folder / "mlkata-class/grades.csv") == {"ann": "1.5", "bob": "1"}


def test_a_comment_is_stored_as_it_was_typed(windows, folder, write_files):
    write_files(folder / "hw1", {"ann/a.py": WRONG, "bob/a.py": WRONG})
    assert windows.mlkata(*GRADE, "hw1", "--only", "gini", cwd=folder).returncode == 0
    comment = "~half: see $$x^2$$ and $OS"
    assert comment in windows.mlkata("adjust", "ann", "--comment", comment, cwd=folder).stdout


@pytest.mark.parametrize(("drive", "mode"), [("h", "delete"), ("c", "wal")])
def test_only_a_local_class_gets_a_write_ahead_log(windows, drive, mode):
    done = windows.mlkata("release", "hw1", "--only", "gini", "--class-dir", rf"{drive}:\class")
    assert done.returncode == 0, done.stderr
    path = getattr(windows, drive) / "class/gradebook.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as book:
        assert book.execute("PRAGMA journal_mode").fetchone() == (mode,)


def test_the_readme_s_commands_run_in_cmd(windows, folder, mlkata, tmp_path):
    """In a venv, so with the installed mlkata.exe and pip's numpy."""
    for name in ("grader", "course", "reference", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    blocks = re.findall(r"```bat\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    *lines, loop = "".join(blocks).splitlines()
    assert loop == "mlkata"  # which needs the older watchfiles here
    lines = ["set PYTHONPATH=", "set PIP_COMPILE=0", *lines, "mlkata list"]
    done = windows.cmd(*(f"call {line}\nif errorlevel 1 exit 1" for line in lines), cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "todo     entropy " in done.stdout
    assert mlkata("grade", ROOT / "examples/class").returncode == 0
    there, on_linux = (place / "mlkata-class/grades.csv" for place in (folder, tmp_path))
    assert there.read_bytes() == on_linux.read_bytes()
