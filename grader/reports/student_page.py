"""A student's feedback. It is made of `Verdict.message` and their own work, never of `detail`."""

from typing import Any

from grader.classroom.gradebook import Gradebook
from grader.classroom.slip_days import Ledger
from grader.classroom.standings import Standing, ledger_of
from grader.course import Course
from grader.kinds import kind_of
from grader.reports.examples import Example, example_of
from grader.submissions import Submission


def student_page_values(
    book: Gradebook, course: Course, standing: Standing, ledger: Ledger | None = None
) -> dict[str, Any]:
    """What templates/student.html is rendered with."""
    submission = (
        Submission(book.upload(standing.attempt.upload), course.ids) if standing.attempt else None
    )
    answers = []
    for line in [] if standing.missing else standing.lines:
        example = Example()
        exercise = course.exercise(line.id)
        is_wanted = line.status != "passed" or line.comment or kind_of(exercise).is_typeset
        if submission and is_wanted:
            example = example_of(submission, exercise, standing.assignment.points)
        answers.append((line, *example))
    left = (ledger or ledger_of(book)).to_show(standing.student) if standing.slip else None
    return {"standing": standing, "answers": answers, "slip_days_left": left}
