"""Grades on the hidden cases, in the time that hand-ins leave, and keeps grades.csv up to date."""

import dataclasses
import functools
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path

from grader.classroom.folder import Classroom, open_class
from grader.classroom.grading import Grader
from grader.judge.pool import Job, Setting
from grader.operations import grading
from grader.operations.updating import Actor
from grader.reports import wording
from grader.reports.outcome import Outcome
from grader.results import Result
from grader.server import store
from grader.server.workers import run_in_subprocess

_log = logging.getLogger("mlkata")
_LULL = timedelta(seconds=1)


class HiddenGrading:
    def __init__(self, folder: Path, actor: Actor) -> None:
        self.troubles: dict[str, str] = {}
        """By assignment, what went wrong in its last round."""
        self.regrades: dict[str, Outcome] = {}
        """By assignment, what the last regrade did."""
        self._folder = folder
        grader = functools.partial(_grade_in_lulls, folder, actor.grader)
        self._actor = dataclasses.replace(actor, grader=grader)
        self._wanted: dict[str, bool] = {}
        self._current: str | None = None
        self._changed = threading.Condition()
        self._is_stopping = False
        self.threads = [threading.Thread(target=self._work)]

    def start(self) -> None:
        with open_class(self._folder) as classroom:
            for name in classroom.assignment_names():
                if classroom.book.is_begun(name):
                    self.ask(name)
        self.threads[0].start()

    def stop(self) -> None:
        with self._changed:
            self._is_stopping = True
            self._changed.notify()

    def ask(self, assignment: str, *, regrade: bool = False) -> None:
        """Only a regrade touches a verdict that stands: the checks may be half edited."""
        with self._changed:
            self._wanted[assignment] = regrade or self._wanted.get(assignment, False)
            self._changed.notify()

    def is_busy_with(self, assignment: str) -> bool:
        with self._changed:
            return assignment == self._current or assignment in self._wanted

    def _work(self) -> None:
        while True:
            with self._changed:
                self._current = None
                self._changed.wait_for(lambda: self._is_stopping or self._wanted)
                if self._is_stopping:
                    return
                self._current = name = next(iter(self._wanted))
            try:
                self.troubles[name] = " ".join(wording.warnings(self._round(name)))
            except Exception as error:
                if not self._is_stopping:
                    _log.error("%s cannot be graded: %s", name, error)
                    self.troubles[name] = f"Grading has stopped: {error}"

    def _round(self, name: str) -> Outcome:
        try:
            with open_class(self._folder) as classroom:
                _wait_for_a_lull(classroom)
        finally:
            with self._changed:
                regrade = self._wanted.pop(name)
        if not regrade:
            return run_in_subprocess(grading.grade_hand_ins, self._folder, name, self._actor)
        request = grading.Request(assignment=name)
        self.regrades[name] = run_in_subprocess(grading.grade, self._folder, request, self._actor)
        return self.regrades[name]


def _grade_in_lulls(
    folder: Path, grader: Grader, setting: Setting, jobs: Iterable[Job[int]]
) -> Iterator[tuple[int, Result]]:
    def in_lulls() -> Iterator[Job[int]]:
        for job in jobs:
            _wait_for_a_lull(classroom)
            yield job

    with open_class(folder) as classroom:
        yield from grader(setting, in_lulls())


def _wait_for_a_lull(classroom: Classroom) -> None:
    while store.since_last_hand_in(classroom.book) < _LULL:
        time.sleep(0.1)
