"""Grades on the hidden cases, in the time that hand-ins leave, and keeps grades.csv up to date."""

import dataclasses
import functools
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from grader.classroom.folder import open_class
from grader.classroom.grading import Grader
from grader.judge import pool
from grader.operations import grading
from grader.operations.refreshing import refresh_files
from grader.operations.updating import Actor
from grader.reports import wording
from grader.reports.outcome import Outcome
from grader.results import Result
from grader.server import store
from grader.server.work_queue import Job, Lane, WorkQueue
from grader.server.workers import Worker, run_in_subprocess

Item = TypeVar("Item")

_log = logging.getLogger("mlkata")
_LULL = timedelta(seconds=1)
_LEAST_PAUSE_SECONDS = 1.0
_PAUSE_FACTOR = 9
"""A refresh waits this many times as long as the last took, so it uses a tenth of a core."""


class HiddenGrading:
    def __init__(self, queue: WorkQueue, folder: Path, actor: Actor) -> None:
        self.regrades: dict[str, Outcome] = {}
        """By assignment, what the last regrade did."""
        self._queue, self._folder = queue, folder
        self._grading, self._refreshing = queue.new_lane(1), queue.new_lane(1)
        grader = functools.partial(_grade_in_lulls, folder, actor.grader)
        self._actor = dataclasses.replace(actor, grader=grader)
        self._troubles: dict[tuple[Lane, str], str] = {}
        self._refresh_seconds = 0.0

    def resume(self) -> None:
        """Take up what the last run of the server has left."""
        with open_class(self._folder) as classroom:
            for name in filter(classroom.book.is_active, classroom.assignment_names()):
                self._queue.add(self._job(self._grading, name, self._grade_hand_ins))

    def grade_hand_ins(self, assignment: str) -> None:
        """Grade new work once hand-ins pause. Existing verdicts are left as they are."""
        job = self._job(self._grading, assignment, self._grade_hand_ins)
        self._queue.add(job, _LULL.total_seconds(), postpone=True)

    def regrade(self, assignment: str) -> None:
        """Grade everything again. This is never automatic, as the checks may be half edited."""
        self._queue.add(self._job(self._grading, assignment, self._regrade))

    def refresh(self, assignment: str) -> None:
        """Rewrite grades.csv and the class page soon, even in a rush, once for many calls."""
        pause = max(_LEAST_PAUSE_SECONDS, _PAUSE_FACTOR * self._refresh_seconds)
        self._queue.add(self._job(self._refreshing, assignment, self._refresh), pause)

    def is_busy_with(self, assignment: str) -> bool:
        return any(self._queue.has_work(x, assignment) for x in (self._grading, self._refreshing))

    def trouble(self, assignment: str) -> str:
        """What went wrong in its last grading or refresh."""
        found = (self._troubles.get((x, assignment)) for x in (self._grading, self._refreshing))
        return next(filter(None, found), "")

    def _job(self, lane: Lane, name: str, action: Callable[[str], Outcome]) -> Job:
        def run(_: Worker) -> None:
            try:
                trouble = " ".join(wording.warnings(action(name)))
            except Exception as error:
                trouble = f"Grading has stopped: {error}"
                if not self._queue.is_stopping:
                    _log.error("%s cannot be graded: %s", name, error)
            self._troubles.pop((self._refreshing, name), None)  # grading rewrites the files too
            self._troubles[lane, name] = trouble

        return Job(lane, name, action, run)

    def _grade_hand_ins(self, name: str) -> Outcome:
        return run_in_subprocess(grading.grade_hand_ins, self._folder, name, self._actor)

    def _regrade(self, name: str) -> Outcome:
        request = grading.GradeRequest(assignment=name)
        self.regrades[name] = run_in_subprocess(grading.grade, self._folder, request, self._actor)
        return self.regrades[name]

    def _refresh(self, name: str) -> Outcome:
        outcome, self._refresh_seconds = run_in_subprocess(_timed_refresh, self._folder, name)
        return outcome


def _timed_refresh(folder: Path, name: str) -> tuple[Outcome, float]:
    return refresh_files(folder, name), time.process_time()


def _grade_in_lulls(
    folder: Path, grader: Grader, setting: pool.JudgeConfig, jobs: Iterable[pool.GradingJob[int]]
) -> Iterator[tuple[int, Result]]:
    return grader(setting, in_lulls(folder, jobs))


def in_lulls(folder: Path, items: Iterable[Item]) -> Iterator[Item]:
    """Yield each item once nothing has been handed in for a moment."""
    with open_class(folder) as classroom:
        for item in items:
            while store.since_last_hand_in(classroom.book) < _LULL:
                time.sleep(0.1)
            yield item
