"""Measures hand-ins for the leaderboards.

It has a lane of its own. Behind hidden grading, the wait for a rank would tell how long that took.
"""

import dataclasses
import functools
import logging
from collections.abc import Iterable
from pathlib import Path

from grader.operations.leaderboards import measure_hand_ins
from grader.operations.updating import Actor
from grader.server.hidden import in_lulls
from grader.server.work_queue import Job, WorkQueue
from grader.server.workers import Worker, run_in_subprocess

_log = logging.getLogger("mlkata")


class Measuring:
    def __init__(self, queue: WorkQueue, folder: Path, actor: Actor) -> None:
        self.troubles: dict[str, str] = {}
        """By assignment, what went wrong in its last round."""
        self._queue, self._lane, self._folder = queue, queue.new_lane(1), folder
        self._actor = dataclasses.replace(actor, progress=functools.partial(_paced, folder))

    def ask(self, name: str) -> None:
        def run(_: Worker) -> None:
            try:
                run_in_subprocess(measure_hand_ins, self._folder, name, self._actor)
                self.troubles.pop(name, None)
            except Exception as error:
                if not self._queue.is_stopping and self.troubles.get(name) != str(error):
                    _log.error("The leaderboard of %s has stopped: %s", name, error)
                self.troubles[name] = str(error)

        self._queue.add(Job(self._lane, name, "measure", run))


def _paced(folder: Path, steps: Iterable[int], _count: int) -> Iterable[int]:
    return in_lulls(folder, steps)
