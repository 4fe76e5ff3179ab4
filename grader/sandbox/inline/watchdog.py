"""Stops code that never returns, with the help of whoever runs this interpreter.

The host hears of each stretch of a student's code, and of its time limit. If the stretch overruns
or crashes, the host starts a new interpreter, and repeats its request with that stretch's fate. The
judge then meets the fate in place of the code, and goes on as it does when a process has died.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Fate = Literal["timeout", "crash"]


@dataclass
class Watchdog:
    tell: Callable[[str, float], None] = lambda stretch, seconds: None
    """Gets "" when no stretch is running."""
    fates: dict[str, Fate] = field(default_factory=dict)
    _running: str = ""

    def arm(self, stretch: str, seconds: float) -> None:
        if stretch != self._running:
            self._running = stretch
            self.tell(stretch, seconds)

    def disarm(self) -> None:
        self.arm("", 0)


WATCHDOG = Watchdog()
"""An interpreter has one host, which fills this in."""
