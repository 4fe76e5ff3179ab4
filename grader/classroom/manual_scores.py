"""A manual score is a share of the points, and belongs to the answer that was marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import Answers, readable_course
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, Attempt

_REMEMBERED = 20_000
_versions: dict[tuple[Path | None, str, str], int] = {}
"""By the course, an upload's digest and an exercise."""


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
        if source and all(_is_same(book, assignment, source, attempt, x) for x in ids):
            return ManualScore(share)
        if doubtful is None and (marked or 0) < attempt.id:
            when = f"for attempt {numbers[source.id]}" if source else "before there was any work"
            doubt = (
                f"A manual score of {share * most:.4g} was set {when}, and the work has changed."
            )
            doubtful = ManualScore(share, doubt)
    return doubtful


def _is_same(
    book: Gradebook, assignment: Assignment, one: Attempt, other: Attempt, exercise: str
) -> bool:
    if one.upload == other.upload:
        return True
    keys = [(assignment.course, item.upload, exercise) for item in (one, other)]
    if None in (versions := [_versions.get(key) for key in keys]):
        course = readable_course(assignment.course, [exercise])
        found = [Answers(book.upload(upload), course).version(exercise) for _, upload, _ in keys]
        if course is None:
            return found[0] is not None and found[0] == found[1]
        if len(_versions) > _REMEMBERED:
            _versions.clear()
        versions = list(map(hash, found))
        _versions.update(zip(keys, map(hash, found), strict=True))
    return versions[0] == versions[1]
