"""Keeps an upload from displacing a good attempt, while its sender can still act."""

from fastapi import HTTPException

from grader.classroom.assignments import Assignment
from grader.server import limits
from grader.server.site import PARSING
from grader.server.workers import run_in_subprocess
from grader.submissions import Submission, Upload
from grader.text import some

_PARSED_HERE = 100_000
"""Characters of code. More are left to another process, so that nobody else waits."""
_NOTHING, _MAYBE, _WRITTEN = range(3)


def screen(upload: Upload, assignment: Assignment, counting: Upload | None) -> list[str]:
    """Refuses what is no work. Returns the exercises that only the `counting` attempt answers."""
    if sum(map(len, upload.files.values())) > limits.HAND_IN_BYTES:
        raise HTTPException(413, limits.too_large(limits.HAND_IN_BYTES))
    ids, submission = list(assignment.points), Submission(upload)
    new = _attempts(upload, submission, ids)
    if not any(new):
        names = some([*upload.files, *upload.attachments, *upload.others] or ["nothing"], 5)
        cause = (
            f"No .py file or notebook answers an exercise of {assignment.name}: you sent {names}."
        )
        raise HTTPException(400, [*submission.problems, cause][0])
    if counting is None or min(new) == _WRITTEN:
        return []
    old = _attempts(counting, Submission(counting), ids)
    return [name for name, now, before in zip(ids, new, old, strict=True) if now < before]


def _attempts(upload: Upload, submission: Submission, ids: list[str]) -> list[int]:
    if sum(len(code.text) for code in submission.codebase.texts.values()) > _PARSED_HERE:
        return run_in_subprocess(_attempts_in_files, upload.files, ids)
    with PARSING:
        return [_attempt(submission, name) for name in ids]


def _attempts_in_files(files: dict[str, bytes], ids: list[str]) -> list[int]:
    submission = Submission(Upload(files))
    return [_attempt(submission, name) for name in ids]


def _attempt(submission: Submission, name: str) -> int:
    if submission.has_attempted(name):
        return _WRITTEN
    return _MAYBE if submission.may_answer(name) else _NOTHING
