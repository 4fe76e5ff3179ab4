"""The one queue of all that the server does in the background.

A job waits in a lane, and a lane has workers of its own, so slow jobs hold up no other lane. In a
lane, the jobs' owners take turns, and each has one worker at a time.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from grader.server.workers import Worker, kill_all

_log = logging.getLogger("mlkata")
_RETRY_SECONDS = 5


@dataclass(frozen=True, eq=False)
class Lane:
    width: int
    """How many of its jobs run at once."""
    prepare: Callable[[Worker], None] | None = None
    """Is called once for each of its workers, before the first job."""


@dataclass(frozen=True)
class Job:
    """Equal jobs that wait are one job. One that raises is tried again a little later."""

    lane: Lane
    owner: Hashable
    """A student, or an assignment."""
    name: Hashable
    """Tells it from its owner's other jobs."""
    run: Callable[[Worker], None] = field(compare=False)


class WorkQueue:
    def __init__(self) -> None:
        self.is_stopping = False
        self._lanes: list[Lane] = []
        self._waiting: dict[tuple[Lane, Hashable], dict[Job, float]] = {}
        """By lane and owner, in the order of their turns: each job, with its earliest start.

        An owner keeps their entry, which may be empty, while a job of theirs runs.
        """
        self._running: set[tuple[Lane, Hashable]] = set()
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []

    def new_lane(self, width: int, prepare: Callable[[Worker], None] | None = None) -> Lane:
        self._lanes.append(Lane(width, prepare))
        return self._lanes[-1]

    def start(self) -> None:
        for lane in self._lanes:
            for _ in range(lane.width):
                self._threads.append(threading.Thread(target=self._work, args=[lane]))
                self._threads[-1].start()

    def stop(self) -> None:
        """Stop, and drop all jobs. The gradebook tells the next start what is left to do."""
        with self._changed:
            self.is_stopping = True
            self._changed.notify_all()
        for thread in self._threads:
            while thread.is_alive():
                kill_all()
                thread.join(0.05)
        kill_all()

    def add(self, job: Job, delay: float = 0, *, postpone: bool = False) -> None:
        """Add a job. If an equal one is waiting, it keeps its start time unless `postpone`."""
        with self._changed:
            own = self._waiting.setdefault((job.lane, job.owner), {})
            if postpone or job not in own:
                own[job] = time.monotonic() + delay
                self._changed.notify_all()

    def has_work(self, lane: Lane, owner: Hashable) -> bool:
        with self._changed:
            return (lane, owner) in self._waiting

    def _work(self, lane: Lane) -> None:
        with contextlib.closing(Worker()) as worker:
            if lane.prepare:
                lane.prepare(worker)
            while job := self._take(lane):
                try:
                    job.run(worker)
                except Exception as error:
                    if not self.is_stopping:
                        _log.error("Background work has failed, and is tried again: %s", error)
                        self.add(job, _RETRY_SECONDS)
                self._finish(job)

    def _take(self, lane: Lane) -> Job | None:
        """The newest job that is due, of the owner who has waited longest. None at the end."""
        with self._changed:
            while not self.is_stopping:
                now, later = time.monotonic(), list[float]()
                for turn, own in self._waiting.items():
                    if turn[0] is not lane or turn in self._running:
                        continue
                    if job := next((x for x in reversed(own) if own[x] <= now), None):
                        del own[job]
                        self._running.add(turn)
                        return job
                    later += own.values()
                self._changed.wait(min(later) - now if later else None)
        return None

    def _finish(self, job: Job) -> None:
        with self._changed:
            self._running.remove(turn := (job.lane, job.owner))
            if rest := self._waiting.pop(turn):
                self._waiting[turn] = rest  # behind the other owners
                self._changed.notify_all()
