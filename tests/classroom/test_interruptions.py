"""Real kills, a disk that is really full, and two commands at once."""

import contextlib
import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")

STUDENTS = 60
RIGHT = {f"s{n:02}": n % 3 > 0 for n in range(STUDENTS)}


@pytest.fixture
def start(tmp_path, write_files, small_course):
    files = {f"{key}.py": f"def double(x):\n    return {1 + ok} * x\n" for key, ok in RIGHT.items()}
    write_files(tmp_path / "hw1", {name: text + f"# {name * 99}\n" for name, text in files.items()})

    def run(**options):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "grader", "grade", "hw1", "--json", "--jobs", "1"]
            + ["--course", small_course],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return run


def count(tmp_path, query):
    path = tmp_path / "mlkata-class/gradebook.sqlite"
    with contextlib.suppress(sqlite3.OperationalError):
        book = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)
        with contextlib.closing(book):
            return book.execute(query).fetchone()[0]
    return 0


def judged(tmp_path):
    return count(tmp_path, "SELECT count(*) FROM attempts WHERE judged != '{}'")


def assert_graded(tmp_path, process):
    output, said = process.communicate()
    assert process.returncode == 0, said
    students = json.loads(output)["students"]
    assert {item["student"]: item["score"] for item in students} == RIGHT
    assert {item["attempts"] for item in students} == {1}
    assert count(tmp_path, "PRAGMA integrity_check") == "ok"
    return said


def test_after_each_kill_the_next_run_goes_on(tmp_path, start):
    folder = tmp_path / "mlkata-class"
    points = [
        (signal.SIGKILL, folder.exists),
        (signal.SIGKILL, (folder / "assignments").exists),
        (signal.SIGKILL, lambda: count(tmp_path, "SELECT count(*) FROM students")),
        (signal.SIGKILL, lambda: judged(tmp_path) >= 1),
        (signal.SIGINT, lambda: judged(tmp_path) >= 20),
        (signal.SIGTERM, lambda: judged(tmp_path) >= 40),
        (signal.SIGKILL, lambda: judged(tmp_path) == STUDENTS),
    ]
    for number, is_reached in points:
        process = start()
        while process.poll() is None and not is_reached():
            time.sleep(0.002)
        finished = judged(tmp_path)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
        assert judged(tmp_path) >= finished
    assert "Graded 0 submissions" in assert_graded(tmp_path, start())


def test_a_full_disk_loses_nothing_finished(tmp_path, start):
    finished = []
    for kilobytes in (0, 20, 100, 300):
        limit = (kilobytes * 1024,) * 2
        process = start(preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_FSIZE, n))
        output, said = process.communicate()
        assert (process.returncode, output, said.count("\n")) == (2, "", 1), said
        finished.append(judged(tmp_path))
    assert finished == sorted(finished) and 0 < finished[-1] < STUDENTS
    assert f"Graded {STUDENTS - finished[-1]} submissions" in assert_graded(tmp_path, start())


def test_two_commands_at_once(tmp_path, start, read_csv):
    for process in [start(), start()]:
        assert_graded(tmp_path, process)
    rows = read_csv(tmp_path / "mlkata-class/grades.csv")
    assert {key: int(row["hw1"]) for key, row in rows.items()} == RIGHT
