"""Keeps the verdicts of a student's earlier attempt on the answers that have not changed."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader.course import Exercise
from grader.kinds import by_kind
from grader.results import Verdict
from grader.submissions import Submission, Upload

if TYPE_CHECKING:
    from grader.kinds.context import GradingContext


@dataclass(frozen=True)
class EarlierAttempt:
    """An attempt by the same student, judged by the same checks. The caller ensures both."""

    upload: Upload
    verdicts: dict[str, Verdict]


def kept_verdicts(
    context: "GradingContext",
    submission: Submission,
    attempt: EarlierAttempt,
    exercises: Sequence[Exercise],
) -> dict[str, Verdict]:
    kept: set[str] = set()
    # Work that cannot even be compared is judged whole, and its verdicts say what is wrong.
    with contextlib.suppress(Exception):
        earlier = Submission(attempt.upload, context.course.ids)
        for kind, own in by_kind(exercises):
            kept |= kind.still_valid(context, submission, earlier, attempt.verdicts, own)
    return {name: attempt.verdicts[name] for name in kept}
