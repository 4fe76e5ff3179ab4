"""A student's answer, for a page."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from grader.course import Exercise
from grader.kinds import kind_of
from grader.reports.answers import written
from grader.reports.writing import ShownWriting, shown_writing
from grader.submissions import Submission
from grader.submissions.submission import Answer

if TYPE_CHECKING:
    from grader.reports.derivations import ShownRow


class Example(NamedTuple):
    code: str = ""
    steps: tuple["ShownRow", ...] = ()
    """A derivation's rows, typeset."""
    writing: ShownWriting | None = None


def example_of(
    submission: Submission, exercise: Exercise, given: Collection[str] | None = None
) -> Example:
    """With `given`, the student's own helpers follow the answer."""
    answer = (kind := kind_of(exercise)).find(submission, exercise)
    if not isinstance(answer, Answer):
        writing = kind.writing(submission, exercise)
        return Example(writing=shown_writing(writing, submission.upload) if writing else None)
    if not (rows := kind.rows(exercise, answer)):
        return Example(written(answer, given))
    from grader.reports.derivations import shown_rows

    return Example(written(answer, given), tuple(shown_rows(rows)))
