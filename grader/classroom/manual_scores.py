"""A manual score is a share of the points, and belongs to the answer that was marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, Attempt
from grader.submissions import Submission

_REMEMBERED = 20_000
_versions: dict[tuple[str, str], int] = {}
"""By an upload's digest and an exercise."""


@dataclass(frozen=True)
class ManualScore:
    share: float
    doubt: str = ""
    """Why it does not count as it is."""


def manual_score(
    book: Gradebook,
    assignment: Assignment,
    exercise: str,
    given: Sequence[Adjustment],
    attempts: Sequence[Attempt],
    attempt: Attempt | None,
) -> ManualScore | None:
    """`given` are the scores since the last that was taken back. No exercise means the total."""
    most = assignment.points[exercise] if exercise else assignment.max_score
    numbers = {item.id: number for number, item in enumerate(attempts, 1)}
    ids = [exercise] if exercise else list(assignment.points)
    doubtful = None
    for item in reversed(given):
        # One from the first release names the last of all the attempts that it was for.
        score, out_of, *through = item.value
        out_of, marked = most if out_of is None else out_of, through[0] if through else item.attempt
        share = score / out_of if out_of else float(not score or not most)
        if share > 1 + 1e-9:
            return ManualScore(share, f"The manual score, {score:g}, is above the {most:g} points.")
        if attempt is None or attempt.id == marked or (through and attempt.id < (marked or 0)):
            return ManualScore(share)
        source = next((other for other in attempts if other.id == marked), None)
        if source and all(_version(book, source, x) == _version(book, attempt, x) for x in ids):
            return ManualScore(share)
        if doubtful is None and (marked or 0) < attempt.id:
            when = f"for attempt {numbers[source.id]}" if source else "before there was any work"
            doubt = (
                f"A manual score of {share * most:.4g} was set {when}, and the work has changed."
            )
            doubtful = ManualScore(share, doubt)
    return doubtful


def _version(book: Gradebook, attempt: Attempt, exercise: str) -> int:
    if (version := _versions.get(key := (attempt.upload, exercise))) is None:
        if len(_versions) > _REMEMBERED:
            _versions.clear()
        version = _versions[key] = hash(Submission(book.upload(attempt.upload)).version(exercise))
    return version
