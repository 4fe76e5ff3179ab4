"""What a workspace remembers: the verdict on each version of an answer, and the hints taken."""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import click
import msgspec

from grader.course import Exercise
from grader.errors import InputError
from grader.files import write_whole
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
    """With no workspace it remembers nothing beyond this process."""

    def __init__(self, workspace: Path | None) -> None:
        self._path = workspace and workspace / RECORDS / "progress.json"
        self._record = _Record(FORMAT)
        self._stored = b""
        self._reload()

    def standing(self, submission: Submission, name: str) -> str:
        """The status of the answer as it is now, or `edited` if that has not been checked."""
        if not isinstance(answer := submission.answer(name), Answer):
            return answer.status
        return self._record.statuses.get(name, {}).get(fingerprint(submission, name), "edited")

    def remember(self, submission: Submission, result: Result) -> None:
        with self._changing() as record:
            for mark in result.marks:
                if isinstance(submission.answer(mark.id), Answer):
                    version = fingerprint(submission, mark.id)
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
                write_whole(self._path, content)
                self._stored = content


def hint_progress(folder: Path) -> Progress:
    """Outside a workspace, the count of hints is kept with the user's settings, for each folder."""
    key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    return Progress(find_workspace(folder) or Path(click.get_app_dir("mlkata"), "hints", key))


def standings(workspace: Path | None, exercises: Sequence[Exercise]) -> dict[str, str]:
    """How each exercise stands in a workspace, with no check run."""
    if workspace is None:
        return {}
    chapters = {item.id: item.chapter for item in exercises}
    progress, submission = Progress(workspace), Submission(read_work(workspace), chapters)
    return {item.id: progress.standing(submission, item.id) for item in exercises}


def fingerprint(submission: Submission, name: str) -> str:
    """Changes when the answer does, or a helper, constant or module of one's own that it uses."""
    if not isinstance(answer := submission.answer(name), Answer):
        return f"{answer.status} {answer.message}"
    source = answer.source
    reached = {item.line: item for home, item in answer.reach if home is source}
    names: dict[int, set[str]] = {line: set() for line in reached}
    for item in source.statements:  # a line of imports is several statements
        names.get(item.line, set()).update(item.writes)
    # By name, so that the same code is the same version in whatever order its cells were run.
    lines = sorted(reached, key=lambda line: min(names[line], default="~"))
    own = "\n".join(source.text_of(reached[line]) for line in lines)
    modules = [item.code.text for item in answer.reach.positions if item is not source]
    texts = [own, *modules]
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]
