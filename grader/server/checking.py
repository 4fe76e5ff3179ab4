"""Checks work against a release, as a student's own `check` would, but confined. Runs in a worker.

The judge here has neither the reference nor the seed, so no result can depend on a hidden case.
"""

import hashlib
import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from grader.course import Exercise, Release
from grader.files import write_atomically
from grader.judge.judge import Judge
from grader.judge.resubmission import EarlierAttempt
from grader.kinds import kind_of
from grader.learner.workspace import course_at
from grader.results import Result
from grader.sandbox.deadline import Deadline, DeadlinePassed
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, Upload

_BRIEF_CPU_SECONDS = 0.25
_BRIEF_SECONDS = 1.5
_BRIEF_CHARACTERS = 1_000_000
_RELEASES_KEPT = 3

_checkers: dict[str, tuple[Judge, list[Exercise]]] = {}


class Checked(NamedTuple):
    result: Result
    release: str
    """The digest of the release that gave it."""


def check(
    release: Path,
    upload: Upload,
    last: tuple[Upload, Checked] | None,
    *,
    unconfined: bool,
    brief: bool,
) -> Checked | None:
    """Check an upload. With `brief`, slow work gives None, and never a different verdict.

    `last` is the same student's last hand-in that has results.
    """
    digest, judge, exercises = _checker(release, unconfined)
    submission = Submission(upload, judge.course.ids)
    if brief and _is_long(submission):
        return None
    earlier = None
    if last and last[1].release == digest and not _is_long(Submission(last[0])):
        earlier = EarlierAttempt(last[0], {mark.id: mark.verdict for mark in last[1].result.marks})
    deadline = Deadline(_BRIEF_SECONDS, _BRIEF_CPU_SECONDS) if brief else None
    try:
        return Checked(judge.grade(submission, exercises, deadline, earlier), digest)
    except DeadlinePassed:
        return None


def warm_up(release: Path, *, unconfined: bool) -> None:
    """Load numpy and sympy and start the fork server, so that the first student need not wait."""
    _, judge, exercises = _checker(release, unconfined)
    for exercise in exercises:
        kind_of(exercise).prepare(judge.context, exercise)
    judge.context.launcher.launch().end()


def _is_long(submission: Submission) -> bool:
    return sum(len(code.text) for code in submission.codebase.texts.values()) > _BRIEF_CHARACTERS


def _checker(release: Path, unconfined: bool) -> tuple[str, Judge, list[Exercise]]:
    content = release.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:16]
    if digest not in _checkers:
        if len(_checkers) == _RELEASES_KEPT:
            _checkers.pop(next(iter(_checkers)))[0].close()
        folder = release.parent / ".unpacked" / digest
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                if not name.endswith("/"):
                    write_atomically(folder / name, archive.read(name))
        course, ids = course_at(folder / release.stem, None)
        assert isinstance(course, Release)
        launcher = Launcher(course.packages, trusted=unconfined)
        judge = Judge(course, launcher, b"", own_work=False)
        _checkers[digest] = judge, course.select(ids)
    return digest, *_checkers[digest]
