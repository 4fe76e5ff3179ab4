import pytest

from grader.classroom.assignments import Assignment
from grader.classroom.choosing import set_assignment
from grader.classroom.folder import open_class
from grader.classroom.grading import find_backlog, grade_backlog
from grader.classroom.history import changing
from grader.classroom.intake import file_work, store_files
from grader.classroom.people import Directory
from grader.judge.judge import Judge
from grader.lms.downloads import open_download
from grader.operations import adjusting
from grader.operations.updating import Actor
from grader.sandbox.processes import Launcher


@pytest.fixture(scope="module")
def judge(course):
    with Judge(course, Launcher(course.packages, trusted=True), b"reports", own_work=False) as made:
        yield made


@pytest.fixture
def graded(tmp_path, write_files, course, judge):
    """Grades files with one warm judge. Returns the class and the assignment."""

    def grader(_, jobs):
        return ((job.key, judge.grade(job.upload, course.select(job.ids))) for job in jobs)

    def run(files, points, judged=True, name="hw1", **terms):
        assignment = Assignment(name, points, **terms)
        with open_download(write_files(tmp_path / "work" / name, files), tmp_path) as download:
            works = store_files(classroom.book, name, download)
        with changing(classroom, "instructor", "Took in work") as draft:
            set_assignment(classroom, draft, assignment)
            file_work(Directory(classroom.book, name), assignment, works)
        if judged:
            list(grade_backlog(classroom, find_backlog(classroom, assignment), grader))
        return classroom, assignment

    with open_class(tmp_path / "mlkata-class", create=True) as classroom:
        yield run


@pytest.fixture
def adjust(tmp_path):
    """Adjusts a student of hw1, which writes the class page too. Returns the class's overview."""

    def run(student, exercise, **changes):
        place, actor = tmp_path / "mlkata-class", Actor("", None)
        _, outcome = adjusting.adjust(place, "hw1", student, {exercise: changes}, actor)
        return outcome.updates[0].summary

    return run
