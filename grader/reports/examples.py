"""A student's answer, for a page."""

from typing import NamedTuple

from grader.course import Exercise
from grader.reports.answers import written
from grader.submissions import Submission
from grader.submissions.submission import Answer


class Example(NamedTuple):
    code: str = ""
    steps: tuple[tuple[int, str], ...] = ()
    """A derivation's lines, typeset."""


def example_of(submission: Submission, exercise: Exercise) -> Example:
    answer = submission.answer(exercise.id)
    if not isinstance(answer, Answer):
        return Example()
    if exercise.kind == "code" or not answer.text:
        return Example(written(answer))
    from grader.reports.derivations import typeset_lines

    return Example(written(answer), tuple(typeset_lines(exercise.spec, answer.text)))
