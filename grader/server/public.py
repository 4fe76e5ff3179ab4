"""Gets each hand-in its public results, soon, however long other hand-ins take.

All work has a brief first try. What is still running after that starts again in a slow lane, which
has half of the cores.
"""

import contextlib
import functools
import logging
from concurrent.futures import Future
from pathlib import Path

from grader.classroom.folder import open_class
from grader.classroom.gradebook import Gradebook
from grader.results import Mark, Result, Verdict
from grader.server import checking, store
from grader.server.checking import Checked
from grader.server.store import QueuedHandIn
from grader.server.work_queue import Job, Lane, WorkQueue
from grader.server.workers import Worker
from grader.submissions import Upload

_log = logging.getLogger("mlkata")
_MAX_QUICK_WORKERS = 8
_UNCHECKED = Verdict("review", "Your work is stored, but the public checks could not be run.")


class PublicChecks:
    def __init__(self, queue: WorkQueue, folder: Path, cores: int, *, unconfined: bool) -> None:
        self._queue, self._folder, self._unconfined = queue, folder, unconfined
        self._quick = queue.new_lane(min(cores + 1, _MAX_QUICK_WORKERS), self._warm_up)
        self._slow = queue.new_lane((cores + 1) // 2)
        self._pending: dict[QueuedHandIn, Future[None]] = {}
        self._last: dict[tuple[int, str], tuple[QueuedHandIn, str]] = {}
        """By student and assignment: the hand-in checked last, and its release's digest."""

    def resume(self) -> None:
        """Take up what the last run of the server has left."""
        with open_class(self._folder) as classroom:
            for hand_in in store.unchecked(classroom.book):
                self.add(hand_in)

    def add(self, hand_in: QueuedHandIn) -> None:
        self._pending[hand_in] = Future()
        self._enqueue(self._quick, hand_in)

    def pending(self, student: int) -> list[Future[None]]:
        """A future for each of the student's hand-ins that has no results yet."""
        return [future for item, future in self._pending.copy().items() if item.student == student]

    def _enqueue(self, lane: Lane, hand_in: QueuedHandIn) -> None:
        run = functools.partial(self._check, hand_in, brief=lane is self._quick)
        self._queue.add(Job(lane, hand_in.student, hand_in.attempt, run))

    def _warm_up(self, worker: Worker) -> None:
        # A release that cannot be used is reported when a hand-in needs it.
        with contextlib.suppress(Exception):
            with open_class(self._folder) as classroom:
                releases = [classroom.release_file(name) for name in classroom.assignment_names()]
            newest = max(filter(Path.exists, releases), key=lambda path: path.stat().st_mtime)
            worker.call(checking.warm_up, newest, unconfined=self._unconfined)

    def _check(self, hand_in: QueuedHandIn, worker: Worker, *, brief: bool) -> None:
        with open_class(self._folder) as classroom:
            release = classroom.release_file(hand_in.assignment)
            upload = classroom.book.upload(hand_in.upload)
            last = self._last_checked(classroom.book, hand_in)
            try:
                checked = worker.call(
                    checking.check, release, upload, last, unconfined=self._unconfined, brief=brief
                )
            except Exception as error:
                checked = None
                if not (brief or self._queue.is_stopping):
                    _log.error("The public checks of %s failed: %s", hand_in.assignment, error)
                    checked = Checked(Result((Mark(hand_in.assignment, 0, _UNCHECKED),)), "")
            if checked is None:
                self._enqueue(self._slow, hand_in)
            else:
                store.save_public(classroom.book, hand_in.attempt, checked.result)
                self._last[hand_in.student, hand_in.assignment] = hand_in, checked.release
                self._pending.pop(hand_in).set_result(None)

    def _last_checked(
        self, book: Gradebook, hand_in: QueuedHandIn
    ) -> tuple[Upload, Checked] | None:
        if (known := self._last.get((hand_in.student, hand_in.assignment))) is None:
            return None
        last, release = known
        # Its assignment may have been removed since, and its key given to another attempt.
        query = "SELECT 1 FROM attempts WHERE key = ? AND student = ? AND upload = ?"
        is_there = book.one(query, last.attempt, last.student, last.upload)
        if not (is_there and (result := store.public_result(book, last.attempt))):
            return None
        return book.upload(last.upload), Checked(result, release)
