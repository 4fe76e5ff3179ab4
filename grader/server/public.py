"""Gets each hand-in its public results, soon, however long other hand-ins take.

All work has a brief first try. What is still running after that starts again in a slow lane, which
has half of the cores. In both lanes students take turns, and have one worker at a time.
"""

import contextlib
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

from grader.classroom.folder import Classroom, open_class
from grader.results import Mark, Result, Verdict
from grader.server import checking, store
from grader.server.store import HandIn
from grader.server.workers import Worker

_log = logging.getLogger("mlkata")
_MAX_QUICK_WORKERS = 8
_RETRY_SECONDS = 5
_UNCHECKED = Verdict("review", "Your work is stored, but the public checks could not be run.")


class _Lane:
    def __init__(self) -> None:
        self._waiting: dict[int, list[HandIn]] = {}
        self._busy: set[int] = set()
        self._changed = threading.Condition()
        self._is_closed = False

    def put(self, hand_in: HandIn) -> None:
        with self._changed:
            self._waiting.setdefault(hand_in.student, []).append(hand_in)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def turns(self) -> Iterator[HandIn]:
        """For one worker: the newest hand-in of the student who has waited longest."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_closed or self._next() is not None)
                if self._is_closed or (student := self._next()) is None:
                    return
                hand_in = self._waiting[student].pop()
                self._busy.add(student)
            yield hand_in
            with self._changed:
                self._busy.remove(student)
                if rest := self._waiting.pop(student):
                    self._waiting[student] = rest

    def _next(self) -> int | None:
        return next((student for student in self._waiting if student not in self._busy), None)


class PublicChecks:
    def __init__(self, folder: Path, cores: int, *, unconfined: bool) -> None:
        self._folder, self._unconfined = folder, unconfined
        self._quick, self._slow = _Lane(), _Lane()
        self._pending: dict[HandIn, Future[None]] = {}
        self._stopping = threading.Event()
        lanes = [self._quick] * min(cores + 1, _MAX_QUICK_WORKERS) + [self._slow] * -(-cores // 2)
        self.threads = [threading.Thread(target=self._work, args=[lane]) for lane in lanes]

    def start(self) -> None:
        with open_class(self._folder) as classroom:
            for hand_in in store.unchecked(classroom.book):
                self.add(hand_in)
        for thread in self.threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._quick.close()
        self._slow.close()

    def add(self, hand_in: HandIn) -> None:
        self._pending[hand_in] = Future()
        self._quick.put(hand_in)

    def pending(self, student: int) -> list[Future[None]]:
        """A future for each of the student's hand-ins that has no results yet."""
        return [future for item, future in self._pending.copy().items() if item.student == student]

    def _work(self, lane: _Lane) -> None:
        with contextlib.closing(Worker()) as worker, open_class(self._folder) as classroom:
            releases = [classroom.release_file(name) for name in classroom.assignment_names()]
            # A release that cannot be used is reported when a hand-in needs it.
            with contextlib.suppress(Exception):
                if lane is self._quick:
                    newest = max(filter(Path.exists, releases), key=lambda x: x.stat().st_mtime)
                    worker.call(checking.warm_up, newest, unconfined=self._unconfined)
            for hand_in in lane.turns():
                try:
                    self._settle(classroom, worker, hand_in, brief=lane is self._quick)
                except Exception as error:
                    _log.error("Public results cannot be stored, and are tried again: %s", error)
                    self._stopping.wait(_RETRY_SECONDS)
                    self._slow.put(hand_in)

    def _settle(self, classroom: Classroom, worker: Worker, hand_in: HandIn, brief: bool) -> None:
        release = classroom.release_file(hand_in.assignment)
        upload = classroom.book.upload(hand_in.upload)
        try:
            result = worker.call(
                checking.check, release, upload, unconfined=self._unconfined, brief=brief
            )
        except Exception as error:
            result = None
            if not (brief or self._stopping.is_set()):
                _log.error("The public checks of %s failed: %s", hand_in.assignment, error)
                result = Result((Mark(hand_in.assignment, 0, _UNCHECKED),))
        if result is None:
            self._slow.put(hand_in)
        else:
            store.save_public(classroom.book, hand_in.attempt, result)
            self._pending.pop(hand_in).set_result(None)
