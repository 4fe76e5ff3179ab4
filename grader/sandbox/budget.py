"""The time and memory that one exercise may use, measured from outside the sandbox."""

import sys
import time
from typing import Literal

from grader.sandbox.protocol import MAX_MEMORY_BYTES

TICK = 0.05
"""Work that ends sooner than this, as nearly all does, is never measured."""


class Stopped(Exception):
    """The student's process is gone, through a fault of its own. The text never quotes it."""

    def __init__(self, status: Literal["timeout", "error"], cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Budget:
    """CPU time, so that a busy machine changes no grade, and time spent asleep."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._used = self._slept = self._waited = 0.0
        self._last_reading: float | None = None

    def resume(self) -> None:
        """The process may have worked for another exercise since the last reading."""
        self._last_reading = None

    def charge(self, seconds: float) -> None:
        """Count CPU time, which may be the judge's, spent on the student's behalf."""
        self._used += seconds
        if self._used > self.seconds:
            raise Stopped(
                "timeout",
                f"It was still running after {self.seconds:g} s of CPU time. "
                "Look for a loop that never ends.",
            )

    def watch(self, pid: int, since: float) -> None:
        """Account for a wait on the process that began at the monotonic time `since`."""
        self._waited += time.monotonic() - since
        if self._waited < TICK:
            return
        import psutil

        waited, self._waited = min(self._waited, 2 * TICK), 0.0
        try:
            process = psutil.Process(pid)
            reading = sum(process.cpu_times()[:2])
            # Only Linux tells a process that waits for a core from one that sleeps.
            resting = sys.platform != "linux" or process.status() == psutil.STATUS_SLEEPING
            memory = process.memory_info().rss
        except psutil.Error:
            return
        last, self._last_reading = self._last_reading, reading
        if memory > 2 * MAX_MEMORY_BYTES:
            raise Stopped("error", "It ran out of memory (MemoryError).")
        if last is None:
            return
        self.charge(reading - last)
        self._slept += waited * (resting and reading == last)
        if self._slept > self.seconds:
            raise Stopped("timeout", f"It slept or waited for more than {self.seconds:g} s.")
