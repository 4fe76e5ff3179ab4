"""Checks work against a release, as a student's own `check` would, but confined. Runs in a worker.

The judge here has neither the reference nor the seed, so no result can depend on a hidden case.
"""

import hashlib
import io
import zipfile
from pathlib import Path

from grader.course import Exercise, Release
from grader.files import write_whole
from grader.judge.judge import Judge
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


_Checker = tuple[Judge, list[Exercise]]
_checkers: dict[str, _Checker] = {}


def check(release: Path, upload: Upload, *, unconfined: bool, brief: bool) -> Result | None:
    """A `brief` check of slow work is dropped and gives None. It never gives another verdict."""
    judge, exercises = _checker(release, unconfined)
    deadline = Deadline(_BRIEF_SECONDS, _BRIEF_CPU_SECONDS) if brief else None
    submission = Submission(upload, judge.course.ids)
    size = sum(len(code.text) for code in submission.codebase.texts.values())
    if brief and size > _BRIEF_CHARACTERS:
        return None
    try:
        return judge.grade(submission, exercises, deadline)
    except DeadlinePassed:
        return None


def warm_up(release: Path, *, unconfined: bool) -> None:
    """Spare the first student the wait for numpy, sympy and the sandboxes' parent."""
    judge, exercises = _checker(release, unconfined)
    for exercise in exercises:
        kind_of(exercise).prepare(judge.context, exercise)
    judge.context.launcher.launch().end()


def _checker(release: Path, unconfined: bool) -> _Checker:
    content = release.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:16]
    if digest not in _checkers:
        if len(_checkers) == _RELEASES_KEPT:
            _checkers.pop(next(iter(_checkers)))[0].close()
        folder = release.parent / ".unpacked" / digest
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                if not name.endswith("/"):
                    write_whole(folder / name, archive.read(name))
        course, ids = course_at(folder / release.stem, None)
        assert isinstance(course, Release)
        launcher = Launcher(course.packages, trusted=unconfined)
        judge = Judge(course, launcher, b"", own_work=False)
        _checkers[digest] = judge, course.select(ids)
    return _checkers[digest]
