"""How long a caller will wait for a grading. Unlike a budget, it never decides a verdict."""

import contextlib
from dataclasses import dataclass


class DeadlinePassed(BaseException):
    """A BaseException, so that the judge does not turn it into a verdict."""


@dataclass
class Deadline:
    seconds: float
    """What is left for waiting on sandboxes. The judge's own work, such as an import, is free."""
    cpu_seconds: float
    """What one sandbox may use."""

    def charge(self, waited: float, pid: int, *, is_silent: bool) -> None:
        """Count a wait for a sandbox. Its CPU time is read only if it has sent nothing."""
        import psutil

        self.seconds -= waited
        if self.seconds < 0:
            raise DeadlinePassed
        with contextlib.suppress(psutil.Error):  # it has just died
            if is_silent and sum(psutil.Process(pid).cpu_times()[:2]) > self.cpu_seconds:
                raise DeadlinePassed
