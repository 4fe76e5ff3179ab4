"""Keeps an upload from displacing a good attempt, while its sender can still act."""

import contextlib
from pathlib import Path

from fastapi import HTTPException

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import UploadAnswers, readable_course
from grader.course import load_source_course
from grader.errors import InputError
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
    new = _attempts(submission, assignment)
    # Only the course can tell that a number or a document answers a question.
    if not any(new) and (submission.problems or readable_course(assignment.course, ids)):
        names = some([*upload.files, *upload.attachments, *upload.others] or ["nothing"], 5)
        cause = (
            f"No .py file or notebook answers an exercise of {assignment.name}: you sent {names}."
        )
        raise HTTPException(400, [*submission.problems, cause][0])
    if counting is None or min(new) == _WRITTEN:
        return []
    old = _attempts(Submission(counting), assignment)
    return [name for name, now, before in zip(ids, new, old, strict=True) if now < before]


def _attempts(submission: Submission, assignment: Assignment) -> list[int]:
    arguments = submission.upload, assignment.course, list(assignment.points)
    if sum(len(code.text) for code in submission.codebase.texts.values()) > _PARSED_HERE:
        return run_in_subprocess(_attempts_in, *arguments)
    with PARSING:
        return _attempts_in(*arguments)


def _attempts_in(upload: Upload, course: Path | None, ids: list[str]) -> list[int]:
    # An error in the course must neither refuse the work, nor be quoted to a student.
    with contextlib.suppress(InputError):
        answers = UploadAnswers(upload, load_source_course(course))
        return [_attempt(answers, name) for name in ids]
    answers = UploadAnswers(upload, None)
    return [_attempt(answers, name) for name in ids]


def _attempt(answers: UploadAnswers, name: str) -> int:
    if answers.has_attempted(name):
        return _WRITTEN
    return _MAYBE if answers.may_answer(name) else _NOTHING
