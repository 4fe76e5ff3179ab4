"""Grades on the hidden cases, in the time that hand-ins leave, and keeps grades.csv up to date."""

import dataclasses
import functools
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path

from grader.classroom.choosing import choose_assignment, set_assignment
from grader.classroom.folder import Classroom, open_class
from grader.classroom.grading import find_backlog, work_off
from grader.judge.pool import Job, Setting, grade_all
from grader.reports.refresh import refresh
from grader.results import Result
from grader.server import store
from grader.server.workers import apart

_log = logging.getLogger("mlkata")
_LULL = timedelta(seconds=1)


class HiddenGrading:
    def __init__(self, folder: Path, cores: int, *, unconfined: bool) -> None:
        self.troubles: dict[str, str] = {}
        """By assignment, why its last round failed."""
        self._folder = folder
        self._grade = functools.partial(_grade, folder, cores, unconfined)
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
                self._round(name)
                self.troubles.pop(name, None)
            except Exception as error:
                if not self._is_stopping:
                    _log.error("%s cannot be graded: %s", name, error)
                    self.troubles[name] = str(error)

    def _round(self, name: str) -> None:
        try:
            with open_class(self._folder) as classroom:
                _wait_for_a_lull(classroom)
        finally:
            with self._changed:
                regrade = self._wanted.pop(name)
        apart(self._grade, name, regrade)


def _grade(folder: Path, cores: int, unconfined: bool, name: str, regrade: bool) -> None:
    def in_lulls(jobs: Iterable[Job[int]]) -> Iterator[Job[int]]:
        for job in jobs:
            _wait_for_a_lull(classroom)
            yield job

    def grader(setting: Setting, jobs: Iterable[Job[int]]) -> Iterator[tuple[int, Result]]:
        return grade_all(setting, in_lulls(jobs), cores)

    with open_class(folder) as classroom:
        if regrade:
            set_assignment(classroom, choose_assignment(classroom, None, name, None, None, cores))
        assignment = classroom.assignment(name)
        # A student's feedback can be on another attempt than the one that counts by now.
        for up_to in dict.fromkeys([None, store.published(classroom.book, name)]):
            backlog = find_backlog(classroom, assignment, unconfined=unconfined, up_to=up_to)
            new = store.never_graded(classroom.book, name)
            items = [item for item in backlog.items if regrade or item[0] in new]
            for _ in work_off(classroom, dataclasses.replace(backlog, items=items), grader):
                pass
        refresh(classroom, assignment)


def _wait_for_a_lull(classroom: Classroom) -> None:
    while store.since_last_hand_in(classroom.book) < _LULL:
        time.sleep(0.1)
