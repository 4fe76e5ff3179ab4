"""The worked solution, for a learner who asks."""

from pathlib import Path

from grader.course import Course, Exercise, Release
from grader.errors import InputError
from grader.kinds import kind_of
from grader.learner.workspace import read_work
from grader.submissions import Submission


def worked_solution(workspace: Path | None, course: Course, exercise: Exercise) -> str:
    """The solution as Python, for the numbers that the workspace has drawn."""
    if isinstance(course, Release):
        raise InputError(f"An assignment holds no solutions. Try `mlkata hint {exercise.id}`.")
    kind = kind_of(exercise)
    if workspace:
        exercise = kind.as_stated(Submission(read_work(workspace), course.ids), exercise)
    return kind.solution(exercise)
