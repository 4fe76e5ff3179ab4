"""A student's feedback. It is made of `Verdict.message` and their own work, never of `detail`."""

from typing import Any

from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import Standing
from grader.course import Course
from grader.reports.examples import Example, example_of
from grader.submissions import Submission


def student_page_values(book: Gradebook, course: Course, standing: Standing) -> dict[str, Any]:
    """What templates/student.html is rendered with."""
    submission = (
        Submission(book.upload(standing.attempt.upload), course.ids) if standing.attempt else None
    )
    answers = []
    for line in [] if standing.missing else standing.lines:
        example = Example()
        exercise = course.exercise(line.id)
        if submission and (line.status != "passed" or line.comment or exercise.kind != "code"):
            example = example_of(submission, exercise)
        answers.append((line, *example))
    return {"standing": standing, "answers": answers}
