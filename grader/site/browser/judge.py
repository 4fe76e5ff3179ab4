"""The judge, except that nobody fails for what a browser lacks."""

import dataclasses
from collections.abc import Sequence

from grader.course import Course, Exercise
from grader.judge.judge import Judge
from grader.judge.own_work import PRACTICE_SEED
from grader.judge.resubmission import EarlierAttempt
from grader.results import DONE, Mark, Result, Verdict
from grader.sandbox.deadline import Deadline
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, Upload
from grader.text import listed

_OVERFLOWS = (
    "too large to convert to C long",
    "out of bounds for int32",
    "from dtype('int64') to dtype('int32')",
)
"""numpy's errors that come of its default integer having 32 bits in WebAssembly."""


class SiteJudge(Judge):
    """`lacking` has the packages that the build found missing. Failed imports go into `absent`."""

    def __init__(self, course: Course, lacking: dict[str, list[str]], absent: set[str]) -> None:
        launcher = Launcher(course.packages, trusted=True)
        super().__init__(course, launcher, PRACTICE_SEED, own_work=True)
        self._lacking, self._absent = lacking, absent

    def grade(
        self,
        upload: Upload | Submission,
        exercises: Sequence[Exercise],
        deadline: Deadline | None = None,
        earlier: EarlierAttempt | None = None,
    ) -> Result:
        self._absent.clear()
        try:
            result = super().grade(upload, exercises, deadline, earlier)
        except ModuleNotFoundError as error:  # in the reference, when it stands in for a helper
            if error.name not in self.course.packages:
                raise
            result = Result(
                tuple(Mark(x.id, x.points, Verdict("review"), x.is_bonus) for x in exercises)
            )
        missed = sorted(self._absent.intersection(self.course.packages))
        if missed and exercises[1:]:  # alone, each shows what it has missed itself
            return Result(
                tuple(self.grade(upload, [item], deadline).marks[0] for item in exercises)
            )
        return Result(tuple(self._excused(mark, missed) for mark in result.marks))

    def _excused(self, mark: Mark, missed: list[str]) -> Mark:
        verdict = mark.verdict
        if verdict.status in (*DONE, "todo"):
            return mark
        if verdict.status == "review":
            missed = self._lacking.get(mark.id, missed)
        if missed:
            cause = f"This site lacks {listed(missed)}"
        elif verdict.status == "error" and any(text in verdict.message for text in _OVERFLOWS):
            cause = "In a browser, numpy's integers have only 32 bits"
        else:
            return mark
        message = f"{cause}, so this cannot be judged here. Download your work, and run "
        message += "`mlkata check` on it."
        if verdict.status != "review":  # the answer may have a fault of its own as well
            message += f"\nHere it gives:\n{verdict.message}"
        return dataclasses.replace(mark, verdict=Verdict("review", message))
