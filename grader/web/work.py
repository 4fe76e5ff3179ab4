"""The workspace behind a page: its course, its files as they are now, and a warm judge."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course import Course, Exercise
from grader.learner.progress import Progress
from grader.learner.workspace import course_at, read_work, read_workspace_config
from grader.results import Result
from grader.submissions import Submission, Upload

if TYPE_CHECKING:
    from grader.judge.judge import Judge

MakeJudge = Callable[[Course], "Judge"]


class OpenWorkspace:
    def __init__(self, root: Path, make_judge: MakeJudge) -> None:
        self.root, self._make_judge = root, make_judge
        self.course, counted_ids = course_at(root, None)
        self.assignment = read_workspace_config(root).assignment or ""
        self.counted = self.course.select(counted_ids)
        needed = {other.id for item in self.counted for other in (item, *item.helpers)}
        self.exercises = [item for item in self.course.exercises if item.id in needed]
        """The exercises that count, and the helpers that they need."""
        self._latest = Submission(Upload({}), self.course.ids)
        self._judge: Judge | None = None

    @property
    def judge(self) -> "Judge":
        self._judge = self._judge or self._make_judge(self.course)
        return self._judge

    def read(self) -> Submission:
        """The files as they are now."""
        return self.parse(read_work(self.root, self.exercises))

    def parse(self, upload: Upload) -> Submission:
        """Only the files that have changed since the last time are parsed again."""
        if upload != self._latest.upload:
            earlier, self._latest = self._latest, Submission(upload, self.course.ids)
            self._latest.codebase.reuse(earlier.codebase)
        return self._latest

    def progress(self) -> Progress:
        """The progress, read anew each time, since a terminal may change it too."""
        return Progress(self.root)

    def check(self, submission: Submission, exercises: Sequence[Exercise]) -> Result:
        with contextlib.redirect_stdout(sys.stderr):
            result = self.judge.grade(submission, exercises)
        self.progress().remember(submission, exercises, result)
        return result

    def close(self) -> None:
        if self._judge:
            self._judge.close()
