"""What a judge gives every kind of exercise to grade and verify with."""

from grader.course import Course
from grader.execution.code_grader import CodeGrader
from grader.sandbox.processes import Launcher


class GradingContext:
    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self.course, self.launcher, self.seed, self.own_work = course, launcher, seed, own_work
        self.code_grader = CodeGrader(course, launcher, seed, own_work=own_work)

    def close(self) -> None:
        self.launcher.close()
        self.code_grader.close()
