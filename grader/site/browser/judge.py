"""The judge, but that nobody fails for a package which the site lacks."""

import dataclasses
from collections.abc import Sequence

from grader.course import Course, Exercise
from grader.judge.judge import Judge
from grader.judge.own_work import PRACTICE_SEED
from grader.results import Mark, Result, Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, Upload
from grader.text import listed


class SiteJudge(Judge):
    """`lacking` is what the build found, by exercise. Imports that fail are added to `absent`."""

    def __init__(self, course: Course, lacking: dict[str, list[str]], absent: set[str]) -> None:
        launcher = Launcher(course.packages, trusted=True)
        super().__init__(course, launcher, PRACTICE_SEED, own_work=True)
        self._lacking, self._absent = lacking, absent

    def grade(self, upload: Upload | Submission, exercises: Sequence[Exercise]) -> Result:
        self._absent.clear()
        result = super().grade(upload, exercises)
        missed = sorted(self._absent.intersection(self.course.packages))
        if missed and exercises[1:]:  # alone, each shows what it has missed itself
            return Result(tuple(self.grade(upload, [item]).marks[0] for item in exercises))
        return Result(tuple(self._excused(mark, missed) for mark in result.marks))

    def _excused(self, mark: Mark, missed: list[str]) -> Mark:
        if mark.verdict.status == "review":
            missed = self._lacking.get(mark.id, missed)
        if not missed or mark.verdict.status in ("passed", "answered", "todo"):
            return mark
        message = (
            f"This site lacks {listed(missed)}, so it cannot check this. That is no fault of "
            "yours. Download your work, and run `mlkata check` on it."
        )
        return dataclasses.replace(mark, verdict=Verdict("review", message))
