"""A judge that stays warm while the learner works, and checks only what a save has changed."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course import Exercise, Release
from grader.errors import InputError
from grader.judge.own_work import own_judge
from grader.kinds import kind_of
from grader.learner.progress import Progress, fingerprint
from grader.learner.scope import chapters_at, chapters_in
from grader.learner.workspace import course_at, find_workspace, read_work
from grader.results import DONE, Mark, Result
from grader.submissions import Submission, Upload

if TYPE_CHECKING:
    from grader.judge.judge import Judge


class Session:
    def __init__(
        self, judge: "Judge", exercises: Sequence[Exercise], progress: Progress, upload: Upload
    ) -> None:
        self.exercises, self.progress, self.upload = exercises, progress, upload
        self.submission = Submission(upload, judge.course.ids)
        self.marks: dict[str, Mark] = {}
        self._judge = judge

    def check(self, exercises: Sequence[Exercise]) -> Result:
        # A print in one of the course's checks must not land in the JSON.
        with contextlib.redirect_stdout(sys.stderr):
            result = self._judge.grade(self.submission, exercises)
        self.progress.remember(self.submission, exercises, result)
        self.marks |= {mark.id: mark for mark in result.marks}
        return result

    def take(self, upload: Upload) -> list[Exercise]:
        """Move on to a newer version of the work. Returns the exercises that it changes."""
        earlier, self.upload = self.submission, upload
        self.submission = Submission(upload, self._judge.course.ids)
        self.submission.codebase.reuse(earlier.codebase)
        return [
            item
            for item in self.exercises
            if fingerprint(self.submission, item) != fingerprint(earlier, item)
        ]

    def prepare(self, exercise: Exercise) -> None:
        """Load what the exercise's first check needs, while the learner is still reading."""
        with contextlib.redirect_stdout(sys.stderr), contextlib.suppress(InputError):
            kind_of(exercise).prepare(self._judge.context, exercise)

    @property
    def result(self) -> Result:
        return Result(tuple(self.marks[item.id] for item in self.exercises))

    def watch(self, path: Path) -> Iterator[Iterable[Result]]:
        """The verdicts on all the exercises, and then on those that each save changes."""
        from grader.learner.saves import saves

        yield [self.check(self.exercises)]
        for exercise in self.exercises:
            if self.marks[exercise.id].verdict.status not in DONE:
                self.prepare(exercise)
                break
        for upload in saves(path, self.upload, self.exercises):
            if upload is not None:
                # The one that was edited comes first. Those that call it need not hold it up.
                changed = self.take(upload)
                yield map(self.check, [changed[:1], changed[1:]])


@contextlib.contextmanager
def open_session(
    path: Path, only: str | None, course_path: Path | None, *, may_grow: bool = False
) -> Iterator[Session]:
    """Open a session on a path. With `may_grow`, chapters that it lacks for now count too."""
    course, counted_ids = course_at(path, course_path)
    exercises: Sequence[Exercise] = course.select(counted_ids if only is None else only)
    if not exercises:
        raise InputError(f"{course.folder} has no exercises yet.")
    workspace, upload = find_workspace(path), read_work(path, exercises)
    takes_files = upload.attachments and any(item.takes_files for item in exercises)
    if path.is_dir() and not (upload.files or upload.problems or takes_files):
        raise InputError(f"{path} holds no .py file or notebook. `mlkata start DIR` makes some.")
    progress = Progress(workspace)
    with own_judge(course) as judge:
        session = Session(judge, exercises, progress, upload)
        # A chapter's own file or folder is not blamed for lacking the other chapters.
        if only is None and workspace != path.resolve():
            chapters = chapters_at(path, workspace, course)
            if not (chapters or may_grow or counted_ids or isinstance(course, Release)):
                chapters = chapters_in(session.submission, course)
            in_scope = [item for item in exercises if item.chapter in chapters]
            session.exercises = in_scope or exercises
        yield session
