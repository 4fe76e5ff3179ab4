"""One class of faulty hand-ins gets the same scores by every way in.

It has one hand-in for each kind of fault. MLKATA_HAND_INS picks others by a regular expression,
such as `noise 5|packed`. With `.` it has all 150, which takes six minutes of CPU time.
"""

import contextlib
import importlib
import json
import os
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

from grader import symbolic
from grader.classroom.bundles import zipped
from grader.cli import main
from grader.integrations.gradescope import run as gradescope
from grader.judge.own_work import own_judge
from tests.cluster.machines import Cluster
from tests.hand_ins.rows import COURSE, IMPATIENT, POINTS, rows
from tests.integrations.gradescope import layout
from tests.integrations.nbgrader.courses import CourseFolder
from tests.programs import forked
from tests.server.people import JSON, Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

PICKED = os.environ.get("MLKATA_HAND_INS")
ONLY = ("--only", ",".join(POINTS))
PACKING = ("modules", "packed", "twice", "notebook", "encoded", "unreadable", "refused", "half")
"""The kinds of fault that lie in the files. A quick run gives only those to a way that packs."""
STUBS = ["trees.py", "logistic.py"]
DUE, IN_TIME = "2026-03-02 23:59 America/New_York", "2026-03-03T03:30:00+00:00"


def mlkata(folder, *args, **environment):
    status, out, errors = forked(main, args, folder, **environment)
    assert status in (0, 1, 2) and "Traceback" not in errors, errors
    return status, out + errors * (status == 2)


@pytest.fixture(scope="module")
def home(tmp_path_factory, write_files):
    """Holds the course, and a class that has released it with a deadline."""
    home = tmp_path_factory.mktemp("ways")
    write_files(home / "course", COURSE if PICKED else COURSE | IMPATIENT)
    write_files(home / "private", {"classmate.py": "answer = 42"})
    for module in ("checks.hidden", "checks.frozen", "learner.session"):
        importlib.import_module(f"grader.{module}")  # once, for all forks
    symbolic.preload()
    assert mlkata(home, "release", "hw", *ONLY, "--due", DUE, "--course", "course")[0] == 0
    terms = home / "mlkata-class/assignments/hw.toml"
    terms.write_text(terms.read_text().replace("per_day = 0", "per_day = 10"))
    return home


@pytest.fixture(scope="module")
def students(home, course):
    with own_judge(course) as judge:
        batches = judge.plan(course.exercise("gini")).batches
    public = {str(case.args[0]): case.want for batch in batches for case in batch.public}
    return {
        f"{kind} {number}": hand_in
        for kind, hand_ins in rows(home / "private/classmate.py", public).items()
        for number, hand_in in enumerate(hand_ins)
        if re.search(PICKED or " 0$", f"{kind} {number}")
    }


@pytest.fixture
def folders(students, tmp_path, write_files):
    """Each student's files in a folder, as a collecting tool leaves them."""
    return {
        key: write_files(tmp_path / "inbox" / key, item.files | {"timestamp.txt": IN_TIME})
        for key, item in students.items()
    }


@pytest.fixture
def fresh(home, tmp_path):
    """A folder with a copy of the class, which nobody has handed anything to."""
    shutil.copytree(home / "mlkata-class", tmp_path / "mlkata-class")
    return tmp_path


@pytest.fixture
def hold(students):
    """Holds each student's JSON rows against their outcome. A text is a refusal to take it."""

    def compare(found, public=False, keys=students):
        assert list(keys) and found.keys() == set(keys)
        faults = {}
        for key, told in found.items():
            item = students[key]
            if isinstance(told, str):
                is_right = item.is_unreadable and (item.cause in told or "o .py file" in told)
            else:
                outcome = {row["id"]: (row["status"], row["score"]) for row in told}
                told = " ".join(f"{row['status']}: {row['message']}" for row in told)
                is_right = outcome == item.outcome(public) and item.cause in told
            if not is_right:
                faults[key] = told
        assert not faults, "\n".join(f"{key}: {text!r}" for key, text in faults.items())

    return compare


def graded(folder, *args, **environment):
    status, out = mlkata(folder, "grade", *args, "--json", **environment)
    assert status == 0, out
    return json.loads(out)["students"]


def by_student(table):
    return {row["student"]: row["results"] for row in table}


def test_check(home, folders, hold):
    found = {}
    for key, folder in folders.items():
        status, out = mlkata(home, "check", folder, *ONLY, "--course", "course", "--json")
        found[key] = out if status == 2 else json.loads(out)["results"]
    hold(found)


def test_pytest_in_a_release(home, folders, students, tmp_path, hold):
    shutil.unpack_archive(home / "mlkata-class/releases/hw.zip", tmp_path)
    found = {}
    for key, folder in folders.items():
        shutil.copytree(tmp_path / "hw", folder, ignore=lambda *_: STUBS, dirs_exist_ok=True)
        options = ["--junitxml", tmp_path / "report.xml", "--assert=plain", "-pno:cacheprovider"]
        forked(pytest.main, options, folder, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        found[key] = rows_of_report(ElementTree.parse(tmp_path / "report.xml"))
    hold(found, public=True)


def rows_of_report(report):
    found = []
    for test in report.iter("testcase"):
        told = next((item.text for item in test if item.tag != "properties"), "passed: ")
        if (score := test.find("*/property[@name='score']")) is None:
            return told
        status, _, message = told.partition(": ")
        row = {"status": status, "score": float(score.get("value")), "message": message}
        found.append(row | {"id": test.get("name").removeprefix("test_")})
    return found


@pytest.mark.parametrize(("mode", "jobs"), [("landlock", 1), ("sealed", 2), ("spawned", 2)])
def test_grade_a_folder(fresh, folders, hold, mode, jobs):
    keys = [key for key in folders if mode != "spawned" or PICKED or key.split()[0] in PACKING]
    for key in folders.keys() - set(keys):  # each costs an interpreter
        shutil.rmtree(folders[key])
    options = ["--jobs", jobs, *["--no-sandbox"] * (mode == "spawned")]
    table = graded(fresh, "inbox", *options, MLKATA_SANDBOX=mode)
    hold(by_student(table), keys=keys)
    assert not any(row["late"] for row in table)


def test_grade_a_moodle_download(fresh, students, hold):
    files = [
        (f"{key}_{3000 + number}_assignsubmission_file/{name}", content)
        for number, (key, item) in enumerate(students.items())
        for name, content in item.files.items()
    ]
    (fresh / "download.zip").write_bytes(zipped(files))
    hold({row["name"]: row["results"] for row in graded(fresh, "download.zip")})


def submit(folder, *options):
    """Why it handed nothing in, if it did not."""
    status, out = mlkata(folder, "submit", *options)
    return out if status else None


def test_submit_and_grade_a_canvas_download(home, fresh, folders, hold):
    shutil.unpack_archive(home / "mlkata-class/releases/hw.zip", fresh)
    keys = [key for key in folders if PICKED or key.split()[0] in PACKING]
    found, sent, files = {}, {}, []
    for number, key in enumerate(keys, 1000):
        options = ["--out", fresh / "a.zip", "--course", fresh / "hw/.assignment"]
        found[key] = submit(folders[key], *options)
        if not found[key]:
            sent[str(number)] = key
            files.append((f"a_{number}_5{number}_a.zip", (fresh / "a.zip").read_bytes()))
    (fresh / "submissions.zip").write_bytes(zipped(files))
    for row in graded(fresh, "submissions.zip"):
        found[sent[row["student"]]] = row["results"]
    hold(found, keys=keys)


def test_the_class_server_by_form_and_by_submit(fresh, folders, students, hold):
    by_form, by_submit, people, server = {}, {}, {}, Server(fresh)
    keys = [key for key in folders if PICKED or key.split()[0] in PACKING]
    server.start()
    try:
        for key, item in students.items():
            person = server.student(key)
            files = [("files", pair) for pair in item.files.items()]
            if any("/" in name for name in item.files):  # a browser sends no folder
                files = {"files": ("work.zip", zipped(item.files.items()))}
            by_form[key] = person.post("/work/hw", files, JSON).json().get("error")
            people[person] = by_form, key
        for key in keys:
            person = server.student(f"{key} again")
            by_submit[key] = submit(folders[key], "--to", person.link)
            people[person] = by_submit, key
        people = {person: way for person, way in people.items() if not way[0][way[1]]}
        for person, (found, key) in people.items():
            found[key] = person.public(1, "hw")["results"]
        server.wait_for_grading("hw")
    finally:
        server.stop()
    hold(by_form, public=True)
    hold(by_submit, public=True, keys=keys)
    assert "Graded 0 submissions" in mlkata(fresh, "grade")[1], "the server left work undone"
    table = by_student(graded(fresh))
    for person, (found, key) in people.items():
        found[key] = table[person.id]
    hold(by_form)
    hold(by_submit, keys=keys)


def test_a_cluster(fresh, folders, hold, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        stack.enter_context(cluster.worker("only"))
        cluster.client.close()  # its threads would not survive a fork
        hold(by_student(graded(fresh, "inbox", "--cluster", cluster.address)))


def test_nbgrader(home, folders, students, tmp_path):
    (course := CourseFolder(tmp_path / "nbgrader")).root.mkdir()
    course.mlkata("source", "hw", *ONLY, "--course", home / "course")
    course.nbgrader("generate_assignment", "hw")
    for key, folder in folders.items():
        shutil.copytree(folder, course.root / "submitted" / key / "hw")
    course.mlkata("autograde", "hw")
    assert course.scores() == {
        key: {
            f"test-{name}": (None, True) if status == "review" else (score, False)
            for name, (status, score) in item.outcome().items()
        }
        for key, item in students.items()
    }


def test_gradescope(fresh, folders, students, hold):
    mlkata(fresh, "export", "--gradescope")
    root = layout.unpack(fresh, fresh / "autograder")
    layout.set_dates(root, IN_TIME, due="2026-03-02T23:59:00-05:00")
    scores, previews = {}, {}
    for key, folder in folders.items():
        shutil.rmtree(root / "submission", ignore_errors=True)
        folder.rename(root / "submission")
        assert forked(lambda: gradescope.run(root), [], root, MLKATA_SANDBOX="sealed")[0] == 0
        results = json.loads((root / "results/results.json").read_text())
        scores[key] = results["score"], [(test["name"], test["score"]) for test in results["tests"]]
        previews[key] = re.findall(r"^(\w+): (\w+)$", results["output"], re.MULTILINE)
    assert scores == {
        key: (
            sum(score for _, score in item.outcome().values()),
            [
                (name + " (waits for review)" * (status == "review"), score)
                for name, (status, score) in sorted(item.outcome().items())
            ],
        )
        for key, item in students.items()
    }
    assert previews == {
        key: [(status, name) for name, (status, _) in sorted(item.outcome(public=True).items())]
        for key, item in students.items()
    }
