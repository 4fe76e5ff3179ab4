"""A student's answer, for a page."""

from typing import TYPE_CHECKING, NamedTuple

from grader.course import Exercise
from grader.reports.answers import written
from grader.submissions import Submission
from grader.submissions.submission import Answer

if TYPE_CHECKING:
    from grader.reports.derivations import ShownRow


class Example(NamedTuple):
    code: str = ""
    steps: tuple["ShownRow", ...] = ()
    """A derivation's rows, typeset."""


def example_of(submission: Submission, exercise: Exercise) -> Example:
    answer = submission.answer(exercise.id)
    if not isinstance(answer, Answer):
        return Example()
    if exercise.kind == "code" or not answer.text:
        return Example(written(answer))
    from grader.reports.derivations import shown_rows

    return Example(written(answer), tuple(shown_rows(exercise.spec, answer.text)))
