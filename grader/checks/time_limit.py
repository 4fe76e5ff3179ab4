"""Stops a course's own code, which runs in the judge's process, if it never ends.

A thread raises an exception in the one that overruns. That needs no signal and no fork, so it works
on every system and in any thread. A single call into C is not interrupted.
"""

import ctypes
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.sandbox.processes import IS_BROWSER

SECONDS = 10.0
"""The limit, in CPU time. A whole bundled check takes well under one second."""
_TICK = 0.2
_SLEEP_COUNTS = 1 / 20

Value = TypeVar("Value")


class CourseCodeTimeout(Exception):
    """The course's code ran too long. The traceback ends at the line that was running."""


class _Interrupt(BaseException):
    """A BaseException, so that no `except Exception` in the course's code can swallow it."""


@dataclass(eq=False)
class _Run:
    thread: int
    seconds_left: float


@dataclass
class _Watch:
    runs: set[_Run] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_on: bool = False

    def add(self, run: _Run) -> None:
        with self.lock:
            self.runs.add(run)
            if not self.is_on:
                threading.Thread(target=self._keep, daemon=True).start()
                self.is_on = True

    def discard(self, run: _Run) -> None:
        with self.lock:
            self.runs.discard(run)

    def _keep(self) -> None:
        """The watching thread. It ends when nothing runs, so that an idle process has none."""
        while True:
            before = time.process_time()
            time.sleep(_TICK)
            spent = max(time.process_time() - before, _TICK * _SLEEP_COUNTS)
            with self.lock:
                for run in self.runs:
                    run.seconds_left -= min(spent, 5 * _TICK)
                    if run.seconds_left < 0:
                        thread, error = ctypes.c_ulong(run.thread), ctypes.py_object(_Interrupt)
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                if not self.runs:
                    self.is_on = False
                    return


# A forked process has none of its parent's threads, and needs a watch of its own.
_watches: dict[int, _Watch] = {}


def with_time_limit(work: Callable[..., Value], *args: Any, extra_seconds: float = 0) -> Value:
    """Return `work(*args)`. Raise CourseCodeTimeout after `SECONDS + extra_seconds`."""
    if IS_BROWSER:  # It has no threads. There the page stops a judge that hangs.
        return work(*args)
    watch = _watches.get(os.getpid()) or _watches.setdefault(os.getpid(), _Watch())
    run = _Run(threading.get_ident(), seconds := SECONDS + extra_seconds)
    try:
        try:
            watch.add(run)
            return work(*args)
        finally:
            watch.discard(run)
    except _Interrupt as overdue:
        watch.discard(run)  # it may have struck in the `finally`
        if run.seconds_left >= 0:  # it is a limit around this one that has passed
            raise
        error = CourseCodeTimeout(
            f"the course's code was stopped at its limit of {seconds:g} s of CPU time"
        )
        raise error.with_traceback(overdue.__traceback__) from None
