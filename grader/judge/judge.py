"""Gives the verdict on each exercise of a submission."""

import dataclasses
from collections.abc import Sequence
from typing import Self

from grader.checks.plans import Plan
from grader.course import Course, Exercise, SourceCourse
from grader.course.data import data_folder
from grader.execution.runtime import Runtime
from grader.judge.resubmission import EarlierAttempt, kept_verdicts
from grader.kinds import by_kind
from grader.kinds.context import GradingContext
from grader.results import PASSED, Mark, Result
from grader.sandbox.deadline import Deadline
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, Upload
from grader.submissions.program import Program


class Judge:
    """Grades submissions, and caches what they share: the checks, the cases, the fork server.

    `own_work` is for a user who holds the course anyway: feedback then quotes hidden cases too, and
    reports proofs. The launcher is closed with the judge. One thread at a time may use a judge.
    """

    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self.course, self.context = (
            course,
            GradingContext(course, launcher, seed, own_work=own_work),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.context.close()

    def grade(
        self,
        upload: Upload | Submission,
        exercises: Sequence[Exercise],
        deadline: Deadline | None = None,
        earlier: EarlierAttempt | None = None,
    ) -> Result:
        """Grade the exercises. A `deadline` changes no verdict: past it,
        DeadlinePassed is raised.
        """
        submission = Submission(upload, self.course.ids) if isinstance(upload, Upload) else upload
        verdicts = kept_verdicts(self.context, submission, earlier, exercises) if earlier else {}
        submission.passed = {name for name, verdict in verdicts.items() if verdict == PASSED}
        self.context.launcher.deadline = deadline
        try:
            for kind, own in by_kind(item for item in exercises if item.id not in verdicts):
                verdicts |= kind.grade_all(self.context, submission, own)
        finally:
            self.context.launcher.deadline = None
        if isinstance(self.course, SourceCourse) and not self.context.own_work:
            # `answered` leaves the verdict to grading. This is grading, so a person must decide.
            for name in [name for name, item in verdicts.items() if item.status == "answered"]:
                verdicts[name] = dataclasses.replace(verdicts[name], status="review")
        return Result(tuple(Mark(x.id, x.points, verdicts[x.id], x.is_bonus) for x in exercises))

    def plan(self, exercise: Exercise) -> Plan:
        """The cases and tests of a code exercise. Raises GraderFault if its check is broken."""
        return self.context.code_grader.plan(exercise)

    def runtime(self, submission: Submission, names: Sequence[str]) -> Runtime:
        """A sandbox in which to call these answers, outside any check. The caller closes it."""
        chapters = (self.course.ids[name] for name in names)
        data = next(filter(None, map(data_folder, chapters)), None)
        return Runtime(self.context.launcher, Program(submission, names), data=data)
