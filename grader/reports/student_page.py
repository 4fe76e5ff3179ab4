"""A student's feedback. It is made of `Verdict.message` and their own work, never of `detail`."""

from typing import Any

from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import Standing
from grader.course import Course
from grader.reports.answers import written
from grader.submissions import Submission
from grader.submissions.submission import Answer


def student_page_values(book: Gradebook, course: Course, standing: Standing) -> dict[str, Any]:
    """What templates/student.html is rendered with."""
    submission = (
        Submission(book.upload(standing.attempt.upload), course.ids) if standing.attempt else None
    )
    answers = []
    for line in [] if standing.missing else standing.lines:
        code, steps = "", []
        exercise = course.exercise(line.id)
        if submission and (line.status != "passed" or line.comment or exercise.kind != "code"):
            answer = submission.answer(line.id)
            if isinstance(answer, Answer):
                code = written(answer)
                if exercise.kind == "derivation" and answer.text:
                    from grader.reports.derivations import typeset_lines

                    steps = typeset_lines(exercise.spec, answer.text)
        answers.append((line, code, steps))
    return {"standing": standing, "answers": answers}
