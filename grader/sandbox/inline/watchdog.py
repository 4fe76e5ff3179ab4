"""Stops code that never returns, with the help of the page that runs this interpreter.

The page is told when each segment of a student's code starts, and of its time limit. If the segment
overruns or crashes, the page starts a new interpreter and repeats its request, with that failure
noted. The judge then raises the failure in place of running the segment, and goes on as it does
when a process has died.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

SegmentFailure = Literal["timeout", "crash"]


@dataclass
class Watchdog:
    notify: Callable[[str, float], None] = lambda segment, seconds: None
    """Tells the page which segment is running, or "" for none, and its time limit."""
    failures: dict[str, SegmentFailure] = field(default_factory=dict)
    _running: str = ""

    def arm(self, segment: str, seconds: float) -> None:
        if segment != self._running:
            self._running = segment
            self.notify(segment, seconds)

    def disarm(self) -> None:
        self.arm("", 0)


WATCHDOG = Watchdog()
"""An interpreter has one host, which fills this in."""
