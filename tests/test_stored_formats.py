"""What users have stored opens whole, in every later release."""

import contextlib
import csv
import json
import os
import re
import shutil
import sqlite3
import zipfile
from pathlib import Path

import httpx
import pytest

from grader.classroom import publishing
from grader.classroom.folder import open_class
from grader.classroom.people import Directory
from grader.classroom.standings import standing_of, standings
from grader.server import store, tokens
from tests.programs import forked
from tests.server.people import JSON, Server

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
        hw1, hw2 = (list(standings(book, item)) for item in classroom.assignments().values())
        assert {a.student.id: (a.grade, b.grade) for a, b in zip(hw1, hw2, strict=True)} == GRADES
        twice, late, adjusted = hw1[:3]
        assert twice.student.name == "Student 001"
        first, second = twice.attempts
        assert twice.attempt == second
        assert first.judged["entropy"].verdict.mistake == "natural_log"
        assert b"np.log(p)" in book.upload(first.upload).files["trees.py"]
        assert (late.days_late, late.penalty) == (1, 0.4)
        assert [(item.kind, item.exercise, item.value) for item in adjusted.history] == [
            ("score", "gini", [1, 3, 3]),
            ("score", "gini", [2, 3, 3]),
            ("comment", "gini", "Square each $p_k$."),
            ("extension", "", "2026-03-05 23:59 America/New_York"),
        ]
        assert {item.author for item in adjusted.history} == {"instructor"}
        assert hw2[1].attempt.arrival.origin == store.ORIGIN
        assert tokens.students_with_tokens(book) == {late.student.key}
        assert store.unchecked(book) == []


def test_joiners_that_were_stored_escaped_are_spelled_again(stored):
    name, comment = "علی\u200cرضا", "よく\u3000できました"
    with contextlib.closing(sqlite3.connect(stored / "class/gradebook.sqlite")) as db, db:
        columns = {"students": "id", "aliases": "student", "attempts": "student"}
        for table, column in (columns | {"adjustments": "student", "announced": "student"}).items():
            query = f"UPDATE {table} SET {column} = ? WHERE {column} = 'student003'"
            db.execute(query, (r"علی\u200cرضا",))
        value = json.dumps(r"よく\u3000できました \x1b $\xbar$")
        db.execute("UPDATE adjustments SET value = ? WHERE kind = 'comment'", (value,))
    with open_class(stored / "class") as classroom:
        found = {x.student.id: x for x in standings(classroom.book, classroom.assignment("hw1"))}
    assert found[name].grade == "3"
    assert found[name].decisions["comment", "gini"] == comment + r" \x1b $\xbar$"


def test_a_class_is_graded_again_and_exported_with_no_score_moved(stored, mlkata):
    (table := stored / "class/grades.csv").unlink()
    done = mlkata("grade", "--jobs", 1, cwd=table.parent)
    assert done.returncode == 0 and "moved" not in done.stdout
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert {row["student"]: (row["hw1"], row["hw2"]) for row in rows} == GRADES
    assert mlkata("export", "--assignment", "hw1", cwd=table.parent).returncode == 0
    page = (stored / "class/reports/hw1/feedback/student003.html").read_text("utf-8")
    assert "Square each" in page


@pytest.fixture
def served(stored):
    (home := stored / "served").joinpath("class").rename(home / "mlkata-class")
    return home, json.loads((home / "expected.json").read_text("utf-8"))


def assert_whole(folder, expected):
    with open_class(folder) as classroom:
        for name, then in expected["assignments"].items():
            now = [x.to_json() for x in standings(classroom.book, classroom.assignment(name))]
            for new, old in zip(now, then["students"], strict=True):
                results = zip(new.pop("results"), old["results"], strict=True)
                assert all(x.items() >= y.items() for x, y in results)
                assert new | {"results": old["results"]} == old
            assert publishing.is_closed(classroom.book, name) == then["closed"]
            assert (publishing.published(classroom.book, name) is not None) == then["published"]


def test_a_served_class_has_its_grades_and_the_old_file_is_kept(served):
    home, expected = served
    old = dump(folder := home / "mlkata-class", "gradebook.sqlite")
    assert_whole(folder, expected)
    assert dump(folder, "gradebook-format-1.sqlite") == old
    with open_class(folder) as classroom:
        for name, students in expected["adjust"].items():
            for student, said in students.items():
                key = Directory(classroom.book).meant_by(student).key
                now = standing_of(classroom.book, classroom.assignment(name), key)
                decisions = re.findall(r"^\d{4}-.* UTC (\w+): ", said, re.MULTILINE)
                assert [item.author for item in now.history] == decisions


def dump(folder, name):
    with contextlib.closing(sqlite3.connect(folder / name)) as db:
        return list(db.iterdump())


def test_a_served_class_keeps_its_links_receipts_and_what_was_published(served):
    home, expected = served
    (server := Server(home)).start()

    def get(student, path, **headers):
        headers["Authorization"] = f"Bearer {expected['tokens'][student]['token']}"
        return httpx.get(server.address + path, headers=headers, trust_env=False)

    try:
        for name, students in expected["feedback"].items():
            for student, then in students.items():
                page = get(student, f"/work/{name}/feedback")
                assert page.status_code == then["status"], (name, student)
                assert (then["grade"] or "") in page.text
        known = [x for x in expected["receipts"] if x["came_here"]]
        for item in known:
            path = f"/work/{item['assignment']}/attempts/{item['attempt']}"
            now = get(item["student"], path, **JSON).json()
            assert now["receipt"] == item["code"] and now["public"]
    finally:
        server.stop()
    assert len(known) == 9


def test_the_same_downloads_make_no_new_attempt_after_the_migration(served, mlkata):
    home, expected = served
    for command in expected["grade_commands"]:
        done = mlkata(*command["args"][:-2], "--jobs", 1, cwd=home)
        assert ", 0 new." in done.stdout and "moved" not in done.stdout, done.stdout + done.stderr
    with open_class(home / "mlkata-class") as classroom:
        for name, then in expected["assignments"].items():
            now = standings(classroom.book, classroom.assignment(name))
            assert [(x.student.id, len(x.attempts), x.score) for x in now] == [
                (x["student"], x["attempts"], x["score"]) for x in then["students"]
            ]


@pytest.mark.parametrize(
    "statement", ["ALTER TABLE", "INSERT INTO attempts", "DROP TABLE", "COMMIT"]
)
def test_a_kill_during_the_migration_loses_nothing(served, statement):
    home, expected = served
    old = dump(folder := home / "mlkata-class", "gradebook.sqlite")

    def open_until_killed():
        def connect(*args, **options):
            db = real(*args, **options)
            db.execute("PRAGMA cache_size = 1")  # so that half-written pages reach the disk
            db.set_trace_callback(lambda text: text.startswith(statement) and os._exit(9))
            return db

        real, sqlite3.connect = sqlite3.connect, connect
        with open_class(folder):
            return 0

    assert forked(open_until_killed, [], home)[0] == 9
    assert dump(folder, "gradebook.sqlite") == old
    assert_whole(folder, expected)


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
        ("failed", "gini"),
        ("edited", "info_gain"),
    ]
    assert "Hint 3" in mlkata("hint", "gini", cwd=workspace).stdout
