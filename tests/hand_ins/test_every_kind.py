"""A class with parts, data, a measure and a variable get the same scores by every way in."""

import contextlib
import json
import shutil
import sys
from xml.etree import ElementTree

import pytest

from grader.integrations.gradescope import run as gradescope
from tests.cluster.machines import Cluster
from tests.hand_ins.test_every_way_in import IN_TIME, graded, mlkata, rows_of_report
from tests.integrations.gradescope import layout
from tests.integrations.nbgrader.courses import CourseFolder
from tests.programs import forked
from tests.server.people import JSON, Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

REFERENCE = '''import numpy as np


class Centre:
    """`fit` sets `mean_` and returns self, and `shift` subtracts that."""

    def fit(self, x):
        self.mean_ = np.mean(x)
        return self

    def shift(self, x):
        return x - self.mean_


def guess(x):
    """Twice x."""
    return 2 * x


# Assign: heights
# Those of data/heights.txt, less their mean.
raw = np.loadtxt("data/heights.txt")
heights = Centre().fit(raw).shift(raw)
'''
CHECKS = """import numpy as np

from grader.checks import award, expect, public

CASES = [public(np.array([1.0, 2.0, 6.0])), np.array([3.0, 9.0, 10.0])]


def test_Centre_fit(student):
    student.Centre.check(CASES, script=lambda x: student.Centre().fit(x).mean_)


def test_Centre_shift(student):
    student.Centre.check(CASES, script=lambda x: student.Centre().fit(x).shift(x))


def test_guess(student):
    student.guess.check([public(1)])
    x = np.loadtxt("hidden/x.txt")
    award(np.mean([student.guess(item) == 2 * item for item in x]), "So many are right.")


def test_heights(student, reference):
    expect(student.heights, reference.heights)
"""
COURSE = {
    "course/course.toml": 'name = "kinds"\n',
    "course/01_kinds/lesson.md": "# Kinds\n",
    "course/01_kinds/checks.py": CHECKS,
    "course/01_kinds/exercises.toml": "[Centre]\nparts = { fit = 1, shift = 2 }\n",
    "course/01_kinds/data/heights.txt": "1\n2\n6\n",
    "course/01_kinds/hidden/x.txt": "1\n2\n3\n-4\n",
    "reference/kinds.py": REFERENCE,
}
WORK = REFERENCE.replace("np.mean(x)", "np.median(x)").replace("2 * x", "2 * abs(x)")
SCORES = {"Centre": 2, "guess": 0.75, "heights": 1}


def scores(results):
    return {item["id"]: item["score"] for item in results}


@pytest.fixture
def home(tmp_path, write_files):
    write_files(tmp_path / "source", COURSE)
    write_files(tmp_path / "inbox/ada", {"kinds.py": WORK})
    assert mlkata(tmp_path, "release", "hw", "--only", "kinds", "--course", "source")[0] == 0
    return tmp_path


def test_grade_here_and_on_a_cluster(home, tmp_path_factory):
    shutil.copytree(home / "mlkata-class", home / "other")
    assert scores(graded(home, "inbox")[0]["results"]) == SCORES
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        stack.enter_context(cluster.worker("only"))
        cluster.client.close()  # its threads would not survive a fork
        (ada,) = graded(home, "inbox", "--cluster", cluster.address, "--class-dir", "other")
    assert scores(ada["results"]) == SCORES


def test_pytest_in_a_release(home):
    shutil.unpack_archive(home / "mlkata-class/releases/hw.zip", home)
    (home / "hw/01_kinds/kinds.py").write_text(REFERENCE)
    options = ["--junitxml", home / "report.xml", "--assert=plain", "-pno:cacheprovider"]
    assert forked(pytest.main, options, home / "hw", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")[0] == 0
    rows = rows_of_report(ElementTree.parse(home / "report.xml"))
    assert scores(rows) == {"Centre": 3, "guess": 1, "heights": 0}


def test_the_class_server(home):
    (server := Server(home)).start()
    try:
        person = server.student("ada")
        person.post("/work/hw", [("files", ("kinds.py", WORK))], JSON)
        public = [item["status"] for item in person.public(1, "hw")["results"]]
        server.wait_for_grading("hw")
    finally:
        server.stop()
    assert public == ["failed", "passed", "answered"]
    assert scores(graded(home)[0]["results"]) == SCORES


def test_nbgrader(home):
    (course := CourseFolder(home / "nbgrader")).root.mkdir()
    course.mlkata("source", "hw", "--only", "kinds", "--course", home / "source")
    course.nbgrader("generate_assignment", "hw")
    shutil.copytree(home / "inbox/ada", course.root / "submitted/ada/hw")
    course.mlkata("autograde", "hw")
    assert course.scores() == {"ada": {f"test-{x}": (y, False) for x, y in SCORES.items()}}


def test_gradescope(home):
    mlkata(home, "export", "--gradescope")
    root = layout.unpack(home, home / "autograder")
    layout.set_dates(root, IN_TIME, due="2026-03-02T23:59:00-05:00")
    shutil.rmtree(root / "submission", ignore_errors=True)
    (home / "inbox/ada").rename(root / "submission")
    assert forked(lambda: gradescope.run(root), [], root, MLKATA_SANDBOX="sealed")[0] == 0
    tests = json.loads((root / "results/results.json").read_text())["tests"]
    assert {test["name"]: test["score"] for test in tests} == SCORES
