"""The errors for which no student is to blame: bad input, and faults of the grader or a check."""

import re
import traceback
from typing import Literal

_LIBRARY = re.compile(
    r"[\\/](grader[\\/](checks|execution|judge|kinds|sandbox)|_pytest|pluggy|numpy)[\\/]"
)


class InputError(Exception):
    """Bad usage or input. The message is one line that names the cause and the fix."""


Field = Literal["assignment", "column", "confirmation", "course", "exercises", "maximum", "roster"]


class Needs(InputError):
    """An operation lacks an input. The command line names its option, and the server its field."""

    def __init__(self, field: Field, cause: str) -> None:
        super().__init__(field, cause)
        self.field, self.cause = field, cause

    def __str__(self) -> str:
        return self.cause


class Conflict(InputError):
    """Somebody else has changed the same thing, after the page with this form was loaded."""


class GraderFault(Exception):
    """A fault of the grader or of a check. The work it touches waits for review.

    The message is for the instructor or the author: it may quote a hidden check.
    """


class NoPublicCase(Exception):
    """All of an exercise's cases are hidden, so that a release has nothing to try."""

    MESSAGE = "This exercise has no public case. Your answer is checked after you hand it in."


def explain(error: BaseException) -> str:
    """Describe an unexpected error, with the last line of the course's own code that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if not _LIBRARY.search(frame.filename)] or frames
    place = f" ({frames[-1].filename}:{frames[-1].lineno}: {frames[-1].line})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
