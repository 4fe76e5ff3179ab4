"""Makes a judge for a learner's own work, and starts it so that the first verdict comes soon."""

import os
from typing import TYPE_CHECKING

from grader.course import Course
from grader.sandbox.processes import ONE_THREAD, Launcher

if TYPE_CHECKING:
    from grader.judge.judge import Judge

PRACTICE_SEED = b"practice"


def own_judge(course: Course, seed: bytes = PRACTICE_SEED) -> "Judge":
    launcher = Launcher(course.packages, trusted=True)
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    from grader.judge.judge import Judge  # while the launcher warms up

    return Judge(course, launcher, seed, own_work=True)
