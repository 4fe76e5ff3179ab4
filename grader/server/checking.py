"""Checks work against a release, as a student's own `check` would, but confined. Runs in a worker.

The judge here has neither the reference nor the seed, so no result can depend on a hidden case.
"""

import contextlib
import hashlib
import io
import time
import zipfile
from pathlib import Path

import psutil

from grader.course import Exercise, Release
from grader.files import write_whole
from grader.judge.judge import Judge
from grader.kinds import kind_of
from grader.learner.workspace import course_at
from grader.results import Result
from grader.sandbox.processes import Launcher, Process
from grader.submissions import Submission, Upload

_BRIEF_CPU_SECONDS = 0.25
_BRIEF_SECONDS = 1.5
_BRIEF_CHARACTERS = 1_000_000
_RELEASES_KEPT = 3


class _TakesLong(BaseException):
    """No `Exception`, so that the judge makes no verdict of it."""


class _Impatient(Launcher):
    """With `patience`, its processes give up once they have been waited for that long in all."""

    patience: float | None = None

    def launch(self) -> Process:
        return _Watched(super().launch(), self)


class _Watched:
    def __init__(self, process: Process, launcher: _Impatient) -> None:
        self.pid, self.end = process.pid, process.end
        self._process, self._launcher = process, launcher
        self._has_work = False

    def write(self, data: bytearray) -> None:
        self._has_work = True
        self._process.write(data)

    def read(self, timeout: float) -> bytes | None:
        launcher, since = self._launcher, time.monotonic()
        data = self._process.read(timeout)
        if launcher.patience is not None and self._has_work:
            launcher.patience -= time.monotonic() - since
            if launcher.patience < 0 or (data == b"" and self._is_busy()):
                raise _TakesLong
        return data

    def _is_busy(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return sum(psutil.Process(self.pid).cpu_times()[:2]) > _BRIEF_CPU_SECONDS
        return False


_Checker = tuple[Judge, _Impatient, list[Exercise]]
_checkers: dict[str, _Checker] = {}


def check(release: Path, upload: Upload, *, unconfined: bool, brief: bool) -> Result | None:
    """A `brief` check of slow work is dropped and gives None. It never gives another verdict."""
    judge, launcher, exercises = _checker(release, unconfined)
    launcher.patience = _BRIEF_SECONDS if brief else None
    submission = Submission(upload, judge.course.ids)
    size = sum(len(code.text) for code in submission.codebase.texts.values())
    if brief and size > _BRIEF_CHARACTERS:
        return None
    try:
        return judge.grade(submission, exercises)
    except _TakesLong:
        return None


def warm_up(release: Path, *, unconfined: bool) -> None:
    """Spare the first student the wait for numpy, sympy and the sandboxes' parent."""
    judge, launcher, exercises = _checker(release, unconfined)
    for exercise in exercises:
        kind_of(exercise).prepare(judge.context, exercise)
    launcher.launch().end()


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
        launcher = _Impatient(course.packages, trusted=unconfined)
        judge = Judge(course, launcher, b"", own_work=False)
        _checkers[digest] = judge, launcher, course.select(ids)
    return _checkers[digest]
