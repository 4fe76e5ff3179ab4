"""The time and memory that one exercise may use, measured from outside the sandbox."""

import sys
import time
from typing import Literal

from grader.sandbox.processes import Process
from grader.sandbox.protocol import MAX_MEMORY_BYTES, OUT_OF_MEMORY_CODE

_TICK = 0.05
"""Work that ends sooner than this, as nearly all does, is never measured."""

OUT_OF_MEMORY = "It ran out of memory (MemoryError)."
_EXITED = "It made Python exit, with os._exit or the like."
CRASHED = "It crashed Python (a segmentation fault or an abort)."


class Stopped(Exception):
    """The student's process has ended through its own fault.

    The message never quotes its output.
    """

    def __init__(self, status: Literal["timeout", "error"], cause: str) -> None:
        super().__init__(cause)
        self.status = status


def exited(code: object) -> Stopped:
    return Stopped("error", OUT_OF_MEMORY if code == OUT_OF_MEMORY_CODE else _EXITED)


class OutOfTime(Stopped):
    def __init__(self, cause: str) -> None:
        super().__init__("timeout", cause)


class TooSlow(OutOfTime):
    """Its calls do end, but together they take longer than the limit."""


class Budget:
    """Limits CPU time, so that a busy machine changes no grade, and separately time
    spent asleep.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._used = self._slept = self._waited = 0.0
        self._used_before = self._slept_before = 0.0
        self._last_reading: float | None = None

    @property
    def is_spent(self) -> bool:
        return max(self._used, self._slept) > self.seconds

    @property
    def seconds_left(self) -> float:
        """The CPU time left for the call that is running."""
        return self.seconds - (self._used - self._used_before)

    def overrun(self) -> OutOfTime:
        return OutOfTime(f"It was still running after {self.seconds:g} s of CPU time.")

    def start_call(self) -> None:
        """Give the next call the whole limit, if any time is left. That tells slow from endless."""
        if not self.is_spent:
            self._used_before, self._slept_before = self._used, self._slept

    def resume(self) -> None:
        """Forget the last reading, as the process may have worked for another exercise since."""
        self._last_reading = None

    def charge(self, seconds: float) -> None:
        """Count CPU time, which may be the judge's, spent on the student's behalf."""
        self._used += seconds
        if self._used - self._used_before > self.seconds:
            raise self.overrun()

    def wait_for(self, process: Process) -> bytes | None:
        """What `process.read` gives, with the wait accounted for."""
        since = time.monotonic()
        data = process.read(_TICK - self._waited)
        self._waited += time.monotonic() - since
        if self._waited >= _TICK:
            waited, self._waited = min(self._waited, 2 * _TICK), 0.0
            # A process that has sent something is waiting for the judge, which is not sleep.
            if self._is_idle(process.pid) and data == b"" and (data := process.read(0)) == b"":
                self._slept += waited
            if self._slept - self._slept_before > self.seconds:
                raise OutOfTime(f"It slept or waited for more than {self.seconds:g} s.")
        return data

    def _is_idle(self, pid: int) -> bool:
        """Whether the process has slept since the last reading. Also charges its CPU time."""
        import psutil

        try:
            process = psutil.Process(pid)
            reading = sum(process.cpu_times()[:2])
            # Only Linux tells a process that waits for a core from one that sleeps.
            resting = sys.platform != "linux" or process.status() == psutil.STATUS_SLEEPING
            memory = process.memory_info().rss
        except psutil.Error:
            return False
        last, self._last_reading = self._last_reading, reading
        if memory > 2 * MAX_MEMORY_BYTES:
            raise Stopped("error", OUT_OF_MEMORY)
        if last is not None:
            self.charge(reading - last)
        return resting and reading == last


def cpu_seconds(pid: int) -> float:
    import psutil

    return sum(psutil.Process(pid).cpu_times()[:2])
