"""What a workspace remembers: the verdict on each version of an answer, and the hints taken."""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import click
import msgspec

from grader.course import Course, Exercise
from grader.errors import InputError
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.learner.workspace import RECORDS, find_workspace, read_work
from grader.results import Result
from grader.submissions import Submission
from grader.submissions.submission import Answer

FORMAT = 1
_VERSIONS_KEPT = 5


class _Format(msgspec.Struct):
    format: int


class _Record(_Format):
    statuses: dict[str, dict[str, str]] = {}
    """For each exercise, the fingerprints of its last few versions, each with its status."""
    hints: dict[str, Annotated[int, msgspec.Meta(ge=0)]] = {}
    current: str | None = None


class Progress:
    """A workspace's progress file. With no workspace, it is kept only in memory."""

    def __init__(self, workspace: Path | None) -> None:
        self._path = workspace and workspace / RECORDS / "progress.json"
        self._record = _Record(FORMAT)
        self._stored = b""
        self._reload()

    def status(self, submission: Submission, exercise: Exercise) -> str:
        """The status of the answer as it is now, or `edited` if that has not been checked."""
        if not isinstance(answer := kind_of(exercise).find(submission, exercise), Answer):
            return answer.status
        known = self._record.statuses.get(exercise.id, {})
        return known.get(fingerprint(submission, exercise), "edited")

    def remember(
        self, submission: Submission, exercises: Sequence[Exercise], result: Result
    ) -> None:
        with self._changing() as record:
            for exercise, mark in zip(exercises, result.marks, strict=True):
                if isinstance(kind_of(exercise).find(submission, exercise), Answer):
                    version = fingerprint(submission, exercise)
                    known = record.statuses.get(mark.id, {}).items()
                    versions = [item for item in known if item[0] != version]
                    versions.append((version, mark.verdict.status))
                    record.statuses[mark.id] = dict(versions[-_VERSIONS_KEPT:])

    def hints_taken(self, exercise: Exercise) -> int:
        return min(self._record.hints.get(exercise.id, 0), len(exercise.hints))

    def take_hint(self, exercise: Exercise) -> None:
        with self._changing() as record:
            record.hints[exercise.id] = min(self.hints_taken(exercise) + 1, len(exercise.hints))

    @property
    def current(self) -> str | None:
        """The exercise that the loop showed last."""
        return self._record.current

    def turn_to(self, exercise: Exercise) -> None:
        with self._changing() as record:
            record.current = exercise.id

    def _reload(self) -> None:
        # A damaged file holds nothing that a check cannot find again.
        with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError, RecursionError):
            content = self._path.read_bytes() if self._path else b""
            if content == self._stored:  # in a read-only folder, this process knows more
                return
            if msgspec.json.decode(content, type=_Format).format > FORMAT:
                raise InputError(f"{self._path} is from a newer mlkata. Upgrade mlkata to open it.")
            self._record = msgspec.json.decode(content, type=_Record)
            self._stored = content

    @contextlib.contextmanager
    def _changing(self) -> Iterator[_Record]:
        self._reload()  # the loop, a notebook and a command may all be at work
        before = msgspec.json.encode(self._record)
        yield self._record
        if self._path and (content := msgspec.json.encode(self._record)) != before:
            # A folder that cannot be written to can still be checked.
            with contextlib.suppress(OSError):
                write_atomically(self._path, content)
                self._stored = content


def hint_progress(folder: Path) -> Progress:
    """Where hints are counted: in the workspace, or else in the user's settings, by folder."""
    key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    return Progress(find_workspace(folder) or Path(click.get_app_dir("mlkata"), "hints", key))


def statuses(
    workspace: Path | None, course: Course, exercises: Sequence[Exercise]
) -> dict[str, str]:
    """The status of each exercise in a workspace, without running a check."""
    if workspace is None:
        return {}
    submission = Submission(read_work(workspace, exercises), course.ids)
    progress = Progress(workspace)
    return {item.id: progress.status(submission, item) for item in exercises}


def fingerprint(submission: Submission, exercise: Exercise) -> str:
    """A digest that changes when the answer does, or a helper, constant or module that it uses."""
    if not isinstance(answer := (kind := kind_of(exercise)).find(submission, exercise), Answer):
        return f"{answer.status} {answer.message}"
    text = "\0".join(kind.texts(submission, exercise))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
