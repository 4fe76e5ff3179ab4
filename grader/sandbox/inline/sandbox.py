"""The judge's end of a sandbox that shares its interpreter."""

import hashlib
import marshal
import time

import msgspec

from grader.sandbox.budget import CRASHED, Stopped
from grader.sandbox.inline.interpreter import Interpreter
from grader.sandbox.inline.watchdog import WATCHDOG
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Call, Command, Load, Redefine, Reply, frame
from grader.sandbox.sandbox import Sandbox


class InlineSandbox(Sandbox):
    _seconds_of_all = 0.0
    """The CPU time of all sandboxes. The rest of the interpreter's is the judge's."""

    def _start(self, launcher: Launcher) -> None:
        self._seconds = self._resumed_at = 0.0
        self._program = self._segment = ""
        self._interpreter = Interpreter(launcher.packages, self._serve, self)

    def cpu_seconds(self) -> float:
        return self._seconds

    def close(self) -> int:
        self.is_open = False
        WATCHDOG.disarm()
        return 0

    def _judges_clock(self) -> float:
        return time.process_time() - InlineSandbox._seconds_of_all

    def _round_trip(self, request: Command | None, expected: type[Reply]) -> Reply:
        assert request is not None
        if isinstance(request, Load):
            self._program = _digest(_identity(request))
        elif isinstance(request, Redefine):
            # It is another program now, whose failures must not count as the student's own.
            self._program = _digest(f"{self._program} {hash(marshal.loads(request.code))}".encode())
        else:
            # A batch is cut short by the clock, so the next interpreter might not meet it again.
            request = msgspec.structs.replace(request, cases=request.cases[:1])
        outer = self._segment
        self._segment = _digest(frame(request)) if isinstance(request, Call) else ""
        try:
            return self._interpreter.run(request)
        finally:
            self._segment = outer

    def resume(self) -> None:
        segment = f"{self._program} {self._segment or self.last_started}"
        if failure := WATCHDOG.failures.get(segment):
            raise self._budget.overrun() if failure == "timeout" else Stopped("error", CRASHED)
        WATCHDOG.arm(segment, self._budget.seconds_left)
        self._resumed_at = time.process_time()

    def pause(self, *, is_brief: bool) -> None:
        seconds = time.process_time() - self._resumed_at
        if not is_brief:  # else the deadline stands: the judge works on the student's time
            WATCHDOG.disarm()
        self._seconds += seconds
        InlineSandbox._seconds_of_all += seconds
        self._budget.charge(seconds)


def _identity(request: Load) -> bytes:
    """A key for the program that is stable across interpreters, which marshalled code is not."""
    code = [(x.path, [hash(marshal.loads(step.code)) for step in x.steps]) for x in request.modules]
    return repr((code, request.replaced)).encode()


def _digest(data: bytes | bytearray) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
