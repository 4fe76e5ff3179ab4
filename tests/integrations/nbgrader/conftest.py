"""One released nbgrader course, which each test copies.

Importing nbgrader takes seconds, so both programs run in a fork of this process.
"""

import contextlib
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps.nbgraderapp import main as nbgrader_main

from grader.cli import main as mlkata_main

ROOT = Path(__file__).parents[3]
IDS = "entropy,info_gain,derive_sigmoid_grad"
CONFIG = """
c.CourseDirectory.submitted_directory = "inbox"
c.ClearSolutions.begin_solution_delimeter = "START OF ANSWER"
c.ClearSolutions.end_solution_delimeter = "END OF ANSWER"
c.ClearHiddenTests.begin_test_delimeter = "START OF SECRET"
c.ClearHiddenTests.end_test_delimeter = "END OF SECRET"
c.LateSubmissionPlugin.penalty_method = "zero"
"""
ON_TIME = "2026-03-02 21:00:05.000000 UTC"


@dataclass(frozen=True)
class CourseFolder:
    root: Path

    def mlkata(self, *args, status=0):
        return self._run(mlkata_main, ["nbgrader", *args], status)

    def nbgrader(self, *args, status=0):
        return self._run(nbgrader_main, args, status)

    def _run(self, main, args, status):
        """All that the program printed."""

        def program():
            os.chdir(self.root)
            os.environ["PYTHONPATH"] = str(ROOT)
            os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)
            sys.argv[1:] = map(str, args)
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
            sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1)
            sys.modules["nbgrader.validator"].Validator.stream = sys.stdout
            main()

        with tempfile.TemporaryFile("w+") as output:
            process = multiprocessing.get_context("fork").Process(target=program)
            process.start()
            process.join()
            output.seek(0)
            text = output.read()
        assert process.exitcode == status, text
        return text

    def configure(self, text):
        with (self.root / "nbgrader_config.py").open("a") as file:
            file.write(text + "\n")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    @contextlib.contextmanager
    def cells(self, path):
        """A notebook's cells, to be changed in place."""
        notebook = json.loads((self.root / path).read_bytes())
        yield Cells(notebook)
        (self.root / path).write_text(json.dumps(notebook))

    def hand_in(self, student, answers, time=ON_TIME):
        folder = shutil.copytree(self.root / "release/hw", self.root / "inbox" / student / "hw")
        (folder / "timestamp.txt").write_text(time)
        for path in folder.glob("*.ipynb"):
            with self.cells(path) as cells:
                for name in answers.keys() & cells.named.keys():
                    cells.named[name]["source"] = answers[name]
        return folder

    def scores(self):
        """By student and grade id: the automatic score, and whether it waits for a manual one."""
        with self.gradebook() as book:
            return {
                submission.student_id: {
                    grade.name: (grade.auto_score, grade.needs_manual_grade)
                    for notebook in submission.notebooks
                    for grade in notebook.grades
                }
                for submission in book.assignment_submissions("hw")
            }

    def copy(self, place):
        return CourseFolder(shutil.copytree(self.root, place))


class Cells:
    def __init__(self, notebook):
        self.all = notebook["cells"]
        marked = [cell for cell in self.all if "nbgrader" in cell["metadata"]]
        self.named = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in marked}

    def add(self, source, kind="code", name=None, **marks):
        cell = {"cell_type": kind, "id": f"added-{len(self.all)}", "source": source, "metadata": {}}
        if kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        if name:
            plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
            cell["metadata"]["nbgrader"] = {"schema_version": 3, "grade_id": name} | plain | marks
        self.all.append(cell)
        return cell


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Not to be changed."""
    folder = CourseFolder(tmp_path_factory.mktemp("nbgrader"))
    folder.configure(CONFIG)
    folder.mlkata("source", "hw", "--only", IDS)
    with folder.cells("source/hw/logistic.ipynb") as cells:
        cells.named["test-derive_sigmoid_grad"]["metadata"]["nbgrader"]["points"] = 5
    folder.nbgrader("generate_assignment", "hw")
    with folder.gradebook() as book:
        book.update_or_create_assignment("hw", duedate="2026-03-03 00:00:00 UTC")
    return folder


@pytest.fixture
def folder(released, tmp_path):
    return released.copy(tmp_path / "course")


@pytest.fixture(scope="session")
def right(course):
    from grader.course.handouts import exercise_text

    return {item.id: exercise_text(item, solved=True) for item in course.select(IDS)}


@pytest.fixture(scope="session")
def full(course):
    """The scores of right answers. The derivation's points were changed in its cell."""
    scores = {f"test-{item.id}": (item.points, False) for item in course.select(IDS)}
    return scores | {"test-derive_sigmoid_grad": (5, False)}
