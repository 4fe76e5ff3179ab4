"""What users have stored opens whole, in every later release."""

import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from grader.classroom.folder import open_class
from grader.classroom.standings import standings
from grader.server import store

GRADES = {
    "student001": ("4", "2"),
    "student002": ("3.6", "1"),
    "student003": ("3", "missing"),
    "student004": ("pending", "missing"),
    "student005": ("excused", "missing"),
    "student006": ("missing", "missing"),
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "data/format_1", tmp_path / "stored")


def test_a_class_has_its_grades_attempts_and_history(stored):
    with open_class(stored / "class") as classroom:
        book = classroom.book
        hw1, hw2 = (list(standings(book, item)) for item in classroom.assignments())
        assert {a.student.id: (a.grade, b.grade) for a, b in zip(hw1, hw2, strict=True)} == GRADES
        twice, late, adjusted = hw1[:3]
        assert twice.student.name == "Student 001"
        first, second = twice.attempts
        assert twice.attempt == second
        assert first.judged["entropy"].verdict.mistake == "natural_log"
        assert b"np.log(p)" in book.upload(first.upload).files["trees.py"]
        assert (late.days_late, late.penalty) == (1, 0.4)
        assert [(item.kind, item.exercise, item.value) for item in adjusted.history] == [
            ("score", "gini", 1),
            ("score", "gini", 2),
            ("comment", "gini", "Square each $p_k$."),
            ("extension", "", "2026-03-05 23:59 America/New_York"),
        ]
        assert {item.author for item in adjusted.history} == {"instructor"}
        assert hw2[1].attempt.arrival.origin == store.ORIGIN
        assert store.students_with_tokens(book) == {"student002"}
        assert store.unchecked(book) == []


def test_a_class_is_graded_again_and_exported_with_no_score_moved(stored, mlkata):
    (table := stored / "class/grades.csv").unlink()
    done = mlkata("grade", "--jobs", 1, cwd=table.parent)
    assert done.returncode == 0 and "moved" not in done.stdout
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert {row["student"]: (row["hw1"], row["hw2"]) for row in rows} == GRADES
    assert mlkata("export", "--assignment", "hw1", cwd=table.parent).returncode == 0
    page = (stored / "class/reports/hw1/feedback/student003.html").read_text("utf-8")
    assert "Square each" in page


def test_a_release_still_checks_work(stored, mlkata):
    with zipfile.ZipFile(stored / "class/releases/hw1.zip") as release:
        release.extractall(stored)
    shutil.copy(stored / "workspace/09_trees/trees.py", stored / "hw1/09_trees")
    result = json.loads(mlkata("check", "--json", cwd=stored / "hw1").stdout)
    assert (result["score"], result["max_score"]) == (1, 4)


def test_a_workspace_has_its_progress_and_hints(stored, mlkata):
    workspace = stored / "workspace"
    work = (workspace / "09_trees/trees.py").read_text()
    assert mlkata("start", workspace).returncode == 0
    assert (workspace / "09_trees/trees.py").read_text().startswith(work)
    listing = mlkata("list", cwd=workspace).stdout
    assert re.findall(r"(passed|failed|edited) +(\w+) +code", listing) == [
        ("passed", "entropy"),
        ("edited", "info_gain"),
        ("failed", "gini"),
    ]
    assert "Hint 3" in mlkata("hint", "gini", cwd=workspace).stdout
