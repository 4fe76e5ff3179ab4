"""Archives, names, deadlines and further homework, through each kind of download."""

import csv
import dataclasses
import itertools
import zipfile
from datetime import UTC, datetime
from types import SimpleNamespace

import psutil
import pytest

from grader.classroom import choosing, disks, intake
from grader.classroom.assignments import Assignment
from grader.classroom.folder import open_class
from grader.classroom.people import Directory
from grader.classroom.records import Arrival
from grader.classroom.standings import standings
from grader.classroom.times import parse_time
from grader.errors import InputError
from grader.judge.judge import Judge
from grader.lms.downloads import open_download
from grader.lms.outputs import without_outputs
from grader.lms.people import Id, Person
from grader.operations import grading
from grader.operations.updating import Actor
from grader.reports import terminal
from grader.reports.overview import overview
from grader.sandbox.processes import Launcher
from grader.submissions import Upload
from tests.hand_ins import packagings

LAYOUTS = {
    "folders": "{name}/{file}",
    "Canvas": "{name}_{user}_{serial}_{file}",
    "Moodle": "{name}_{participant}_assignsubmission_file/{file}",
    "flat Moodle": "{name}_{participant}_assignsubmission_file_{file}",
    "Brightspace": "{user}-90{homework} - {name} - Mar {day}, 2026 1030 PM/{file}",
    "Blackboard": "HW {homework}_{name}_attempt_2026-03-0{day}-22-30-00_{file}",
}
PLAIN = {"trees.py": packagings.PLAIN}
EDITED = {"trees.py": packagings.PLAIN + b"\n# edited\n"}


@pytest.fixture
def classroom(tmp_path):
    with open_class(tmp_path / "class", create=True) as made:
        yield made


@pytest.fixture(params=LAYOUTS)
def take(request, tmp_path, classroom, grader):
    """Takes in {student's number: files} as submissions.zip. Returns the assignment."""
    layout, serials, counter = LAYOUTS[request.param], {}, itertools.count(50_000)

    def run(work, homework=1, assignment=None, only=None, called="student"):
        with zipfile.ZipFile(path := tmp_path / "submissions.zip", "w") as archive:
            for n, files in work.items():
                if layout.count("/") == 0 and any("/" in file for file in files):
                    files = {"all.zip": packagings.zipped(files)}  # a flat LMS takes no folder
                for file, content in files.items():
                    serial = serials.setdefault((n, homework, file, content), next(counter))
                    name = layout.format(
                        name=f"{called}{n:03}", file=file, user=1000 + n, serial=serial,
                        participant=1000 * homework + n, homework=homework,
                        day=2 + (files is EDITED),
                    )  # fmt: skip
                    archive.writestr(name, content)
        wanted = grading.GradeRequest(path, None, assignment, only)
        outcome = grading.grade(classroom.folder, wanted, Actor("", grader))
        return outcome.updates[0].summary.assignment

    run.system = request.param
    return run


def attempts(classroom, assignment):
    return [len(item.attempts) for item in standings(classroom.book, assignment)]


@pytest.fixture(scope="module")
def grader(course):
    with Judge(course, Launcher(course.packages, trusted=True), b"seed", own_work=False) as judge:
        yield lambda _, jobs: ((j.key, judge.grade(j.upload, course.select(j.ids))) for j in jobs)


def test_each_packaging_earns_the_same_and_each_refusal_waits(take, classroom):
    good = [*packagings.PACKAGINGS.values()]
    good.append({"a.ipynb": packagings.notebook(*packagings.NOTEBOOKS["large outputs"][:4])})
    bad = [files for cause, files in packagings.REFUSED.items() if "limit" not in cause]
    assignment = take(dict(enumerate(good + bad)), only="entropy")
    grades = [item.grade for item in standings(classroom.book, assignment)]
    assert grades == ["1"] * len(good) + ["pending"] * len(bad)


@pytest.mark.parametrize("called", ["Smith, Jr", "=1+1", "<b>", "x\x1b[2J\n"])
def test_a_name_stays_text(take, classroom, called):
    assignment = take({1: PLAIN, 2: PLAIN}, only="entropy", called=called)
    shown = "\n".join(terminal.table(overview(assignment, standings(classroom.book, assignment))))
    assert called.partition("\x1b")[0] in shown and "\x1b" not in shown
    rows = list(csv.reader((classroom.folder / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [len(row) for row in rows] == [5] * 3
    assert not any(cell.startswith("=") for row in rows for cell in row)


@pytest.mark.parametrize("only", [None, "entropy,gini"])
@pytest.mark.parametrize("second", [EDITED, {"trees.pdf": b"%PDF"}])
def test_a_second_homework_on_the_same_exercises_replaces_nothing(take, classroom, only, second):
    first = take(dict.fromkeys(range(8), PLAIN))
    with pytest.raises(InputError, match=r"class's \(submissions\), or a new name"):
        take(dict.fromkeys(range(1, 7), second), homework=2, only=only)
    assert attempts(classroom, first) == [1] * 8


def test_late_work_comes_in_a_new_download(take, classroom):
    assignment = take(dict.fromkeys(range(9), PLAIN))
    take(dict.fromkeys(range(12), PLAIN) | dict.fromkeys(range(4), EDITED))
    take(dict.fromkeys([4, 5, 6, 12], EDITED), assignment="submissions")
    assert attempts(classroom, assignment) == [2] * 7 + [1] * 6
    take(dict.fromkeys(range(13), EDITED), assignment="submissions")
    assert attempts(classroom, assignment) == [2] * 12 + [1]


@pytest.mark.parametrize("take", ["Moodle"], indirect=True)
def test_moodle_s_numbers_give_away_a_homework_under_the_wrong_name(take):
    take(dict.fromkeys(range(4), PLAIN), assignment="hw1")
    with pytest.raises(InputError, match="other numbers"):
        take(dict.fromkeys(range(4), EDITED), homework=2, assignment="hw1")


def test_work_is_on_time_only_where_that_is_known(take, classroom):
    assignment = take({1: PLAIN, 2: EDITED}, only="entropy")

    def grades(due, percent):
        due = parse_time(due)
        terms = dataclasses.replace(assignment, due=due, late_percent_per_day=percent)
        return [item.grade for item in standings(classroom.book, terms)]

    late = ["pending"] * 2 if "Moodle" in take.system else ["1", "1"]
    late = ["1", "0.9"] if take.system in ("Blackboard", "Brightspace") else late
    assert grades("2026-03-02 23:59 America/New_York", 10) == late
    assert grades("2026-03-02 23:59 America/New_York", 0) == ["1", "1"]
    assert grades(f"{datetime.now(UTC).year + 1}-03-02 UTC", 10) == ["1", "1"]


@pytest.mark.parametrize("file", ["trees.py", "09_trees/trees.py"])
def test_one_student_s_folder_is_no_class(tmp_path, write_files, classroom, file):
    folder = write_files(tmp_path / "student001", {file: packagings.PLAIN.decode()})
    refusal = pytest.raises(InputError, match="one student's work")
    with open_download(folder, classroom.folder) as download, refusal:
        choosing.choose_assignment(classroom, download, "hw1", None, None, 1)


@pytest.mark.parametrize(("system", "mode"), [("nfs4", "delete"), ("tmpfs", "wal")])
def test_a_network_folder_gets_no_write_ahead_log(tmp_path, monkeypatch, system, mode):
    mounts = {"/": "cifs", str(tmp_path.resolve()): system, f"{tmp_path}-other": "cifs"}
    found = [SimpleNamespace(mountpoint=k, fstype=v, opts="rw") for k, v in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: found)
    monkeypatch.setattr(disks.os, "major", lambda _: 0)
    with open_class(tmp_path / "class", create=True) as made:
        assert made.book.db.execute("PRAGMA journal_mode").fetchone() == (mode,)


def test_a_notebook_that_the_class_holds_with_its_outputs_is_no_new_attempt(classroom):
    cell = {"source": packagings.ENTROPY, "outputs": [{"text": "1.0"}]}
    whole, arrival = Upload({"a.ipynb": packagings.notebook(cell)}), Arrival("hw1")
    book = classroom.book
    ann = Directory(book).add(Person((Id("id", "ann"),)))
    book.add_attempt("hw1", ann, book.save_upload(whole), arrival)
    assert (cleared := without_outputs(whole)) != whole
    known, again = book.attempts("hw1", ann), book.save_upload(cleared)
    assert not intake.add_if_new(
        book, Assignment("hw1", {"entropy": 1}), ann, known, again, arrival, None
    )
