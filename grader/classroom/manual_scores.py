"""A manual score is a share of the points, and belongs to the answer that was marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import UploadAnswers, readable_course
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Adjustment, Attempt
from grader.classroom.rubrics import RubricItem, items_among

_REMEMBERED = 20_000
_versions: dict[tuple[Path | None, str, str], int] = {}
"""By the course, an upload's digest and an exercise."""


@dataclass(frozen=True)
class ManualScore:
    share: float
    doubt: str = ""
    """Why the score has to be confirmed before it counts. Empty if it counts."""
    items: tuple[RubricItem, ...] = ()
    start: float | None = None
    """The share that the items are added to. None is the judge's."""
    author: str = ""


def manual_score(
    book: Gradebook,
    assignment: Assignment,
    exercise: str,
    given: Sequence[Adjustment],
    attempts: Sequence[Attempt],
    attempt: Attempt | None,
) -> ManualScore | None:
    """The manual score that holds for the attempt, if any. An empty `exercise` means the total.

    `given` are the scores since the last that was taken back.
    """
    most = assignment.points[exercise] if exercise else assignment.full_marks
    limit = most if exercise else assignment.max_with_bonus
    numbers = {item.id: number for number, item in enumerate(attempts, 1)}
    ids = [exercise] if exercise else list(assignment.points)
    doubtful = None
    for item in reversed(given):
        # One from the first release names the last of all the attempts that it was for.
        through = item.value[2:] if isinstance(item.value, list) else []
        marked = through[0] if through else item.attempt
        score = _read(book, assignment, item, attempt)
        if score.share > (limit / most if most else 1) + 1e-9:
            doubt = f"The manual score, {item.value[0]:g}, is above the {limit:g} points."
            return replace(score, doubt=doubt)
        if attempt is None or attempt.id == marked or (through and attempt.id < (marked or 0)):
            return score
        source = next((other for other in attempts if other.id == marked), None)
        if source and all(_is_same(book, assignment, source, attempt, x) for x in ids):
            return score
        if doubtful is None and (marked or 0) < attempt.id:
            when = f"for attempt {numbers[source.id]}" if source else "before there was any work"
            points = _read(book, assignment, item, source).share * most
            doubt = f"A manual score of {points:.4g} was set {when}, and the work has changed."
            doubtful = replace(score, doubt=doubt)
    return doubtful


def _read(
    book: Gradebook, assignment: Assignment, given: Adjustment, attempt: Attempt | None
) -> ManualScore:
    """Its value is points and what they were out of, or else a start and a rubric's items."""
    exercise, author = given.exercise, given.author
    if isinstance(given.value, list):
        most = assignment.points[exercise] if exercise else assignment.full_marks
        score, out_of = given.value[0], most if given.value[1] is None else given.value[1]
        share = score / out_of if out_of else float(not score or not most)
        return ManualScore(share, start=share, author=author)
    items = items_among(book, assignment.name, exercise, given.value["items"])
    start, doubt = given.value["start"], ""
    if (base := start) is None:
        judged = attempt.judged.get(exercise) if attempt else None
        base = judged.verdict.credit if judged else 0.0
        if judged is None or judged.verdict.status == "review":
            doubt = "Its rubric items add to the judge's score, and the judge has none now."
    share = min(max(round(base + sum(item.share for item in items), 12), 0.0), 1.0)
    return ManualScore(share, doubt, items, start, author)


def _is_same(
    book: Gradebook, assignment: Assignment, one: Attempt, other: Attempt, exercise: str
) -> bool:
    if one.upload == other.upload:
        return True
    first, second = (version_of(book, assignment, item.upload, exercise) for item in (one, other))
    return first is not None and first == second


def version_of(book: Gradebook, assignment: Assignment, upload: str, exercise: str) -> int | None:
    """A hash that is equal for equal answers, within one process. None if that cannot be told."""
    if (key := (assignment.course, upload, exercise)) in _versions:
        return _versions[key]
    course = readable_course(assignment.course, [exercise])
    version = UploadAnswers(book.upload(upload), course).version(exercise)
    if course is None:
        return None if version is None else hash(version)
    if len(_versions) > _REMEMBERED:
        _versions.clear()
    _versions[key] = hash(version)
    return hash(version)
