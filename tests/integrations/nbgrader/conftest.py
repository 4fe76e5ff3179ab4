"""One released nbgrader course, which each test copies."""

import pytest

from tests.integrations.nbgrader.courses import CourseFolder

IDS = "entropy,info_gain,derive_sigmoid_grad"
CONFIG = """
c.CourseDirectory.submitted_directory = "inbox"
c.ClearSolutions.begin_solution_delimeter = "START OF ANSWER"
c.ClearSolutions.end_solution_delimeter = "END OF ANSWER"
c.ClearHiddenTests.begin_test_delimeter = "START OF SECRET"
c.ClearHiddenTests.end_test_delimeter = "END OF SECRET"
c.LateSubmissionPlugin.penalty_method = "zero"
"""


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
    from grader.kinds.handouts import exercise_text

    return {item.id: exercise_text(item, solved=True) for item in course.select(IDS)}


@pytest.fixture(scope="session")
def full(course):
    """The scores of right answers. The derivation's points were changed in its cell."""
    scores = {f"test-{item.id}": (item.points, False) for item in course.select(IDS)}
    return scores | {"test-derive_sigmoid_grad": (5, False)}
