"""The judge's end of one sandbox. It trusts nothing that it reads."""

import functools
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.errors import GraderFault
from grader.sandbox import protocol
from grader.sandbox.arguments import Arguments, served_member
from grader.sandbox.budget import CRASHED, Budget, Stopped, cpu_seconds, exited
from grader.sandbox.deadline import DeadlinePassed
from grader.sandbox.file_server import FileServer
from grader.sandbox.library import find_library
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import (
    CallOutcome,
    FindModule,
    Invoke,
    InvokeResult,
    Reply,
    Request,
    Restrictions,
)
from grader.sandbox.values import Function, NotPlain, Ref, noun_of, pack, unpack
from grader.text import shorten

_MAX_NESTED_CALLS = 20
_START_SECONDS = 120


class CallCache:
    """The results of calls that sandboxes made to the judge, up to `room` bytes."""

    def __init__(self, room: int) -> None:
        self.results: dict[tuple[str, bytes], InvokeResult] = {}
        self._room = room

    def keep(self, name: str, arguments: bytes, answer: InvokeResult) -> None:
        if self._room > 0:
            self.results[name, arguments] = answer
            self._room -= len(arguments) + len(answer.value) + 300


@dataclass(frozen=True)
class CachedFunction:
    """A function for sandboxes to call, whose result depends on its arguments alone."""

    name: str
    function: Function
    cache: CallCache

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


class Sandbox:
    """One process, from its start to its end. After `Stopped` it is closed.

    `data` is the folder that its code reads as `data/`.
    """

    def __init__(self, launcher: Launcher, data: Path | None = None) -> None:
        self._packages, self._files = launcher.installed, FileServer(launcher.installed, data)
        self._launcher, self._room = launcher, protocol.RESULT_BYTES
        self._tables: list[Sequence[Any]] = []
        self._depth = 0
        self._budget = Budget(_START_SECONDS)
        self.is_open = True
        self.last_started: protocol.Starting | None = None
        self._start(launcher)

    def _start(self, launcher: Launcher) -> None:
        self._process = launcher.launch()
        self._received = bytearray()
        try:
            self._exchange(None, protocol.Ready, self._budget)
        except Stopped as error:
            raise GraderFault(f"The sandbox did not start. {error}") from error

    def load(
        self, request: protocol.Load, replacements: Sequence[Function], budget: Budget
    ) -> protocol.Loaded:
        self._tables = [replacements]
        request = msgspec.structs.replace(request, has_data=self._files.has_data)
        return self._exchange(request, protocol.Loaded, budget)

    def redefine(self, request: protocol.Redefine, budget: Budget) -> protocol.Loaded:
        return self._exchange(request, protocol.Loaded, budget)

    def call(
        self,
        function: str | int,
        cases: Sequence[Arguments],
        restrictions: Restrictions,
        budget: Budget,
        room: int = protocol.RESULT_BYTES,
    ) -> protocol.Returned:
        """Call the function on the cases, and return the outcomes of at least the first."""
        self._room = max(self._room, room)
        sent = []
        for case in cases:
            if case.objects:
                self._tables.append(case.fresh_objects())
            sent.append((len(self._tables) - 1, memoryview(case.data), case.script))
        request = protocol.Call(function, sent, restrictions, room)
        returned: protocol.Returned = self._exchange(request, protocol.Returned, budget)
        if not 1 <= len(returned.outcomes) <= len(cases):
            self.close()
            raise _protocol_error()
        return returned

    def cpu_seconds(self) -> float:
        return cpu_seconds(self._process.pid)

    def close(self) -> int:
        was_open, self.is_open = self.is_open, False
        return self._process.end() if was_open else 0

    def _exchange(
        self, request: protocol.Command | None, expected: type[Reply], budget: Budget
    ) -> Any:
        if budget is not self._budget:
            self._budget = budget
            budget.resume()
        self._depth += 1
        try:
            if self._depth > _MAX_NESTED_CALLS:
                raise Stopped("error", "Its functions call each other without end.")
            return self._round_trip(request, expected)
        except (Stopped, DeadlinePassed):
            self.close()
            raise
        finally:
            self._depth -= 1

    def _round_trip(self, request: protocol.Command | None, expected: type[Reply]) -> Reply:
        """Send the request, and answer the sandbox's questions until it replies."""
        message: Request | None = request
        while True:
            if message is not None:
                self._process.write(protocol.frame(message))
            if isinstance(reply := self._receive(is_starting=request is None), expected):
                return reply
            if self._received and not isinstance(reply, protocol.Starting):
                # It asks without waiting for the answers, which would pile up here.
                raise _protocol_error()
            message = self._serve(reply)

    def _judges_clock(self) -> float:
        return time.thread_time()

    def _serve(self, question: Reply) -> Request | None:
        started, answer = self._judges_clock(), self._answer(question)
        self._budget.charge(self._judges_clock() - started)
        return answer

    def _answer(self, question: Reply) -> Request | None:
        if isinstance(question, protocol.Starting):
            self.last_started = question
            self._budget.start_call()
            return None
        if isinstance(question, FindModule):
            return find_library(question.name, self._packages)
        if isinstance(question, protocol.ReadFile):
            return self._files.read(question)
        if isinstance(question, Invoke):
            return self._invoke(question)
        raise _protocol_error()

    def _invoke(self, request: Invoke) -> InvokeResult:
        handles: list[int] = []

        def remote(ref: Ref) -> Function:
            handles.append(ref.handle)
            return functools.partial(self._call_back, ref.handle)

        def itself(value: Any) -> Ref:
            """Allow a method to return `self`, as `fit` does. No other object is handed out."""
            if value is not target:
                raise NotPlain(noun_of(value))
            return Ref(request.handle, "object")

        try:
            target = self._tables[request.table][request.handle]
            function = served_member(target, request.attribute)
            if request.arguments is None:
                return InvokeResult(pack(function))
            cached = function if isinstance(function, CachedFunction) else None
            if cached and (answer := cached.cache.results.get((cached.name, request.arguments))):
                return answer
            args, kwargs = unpack(request.arguments, remote)
            # The student picks the arguments, and a warning would print a line of the check.
            with np.errstate(all="ignore"):
                answer = InvokeResult(pack(function(*args, **kwargs), itself))
            if cached and not handles:
                cached.cache.keep(cached.name, request.arguments, answer)
            return answer
        except (Stopped, GraderFault):
            raise
        except Exception as error:
            text = shorten(f"{type(error).__name__}: {error}", 300)
            if request.arguments is None:
                return InvokeResult(error=text, is_missing=True)
            return InvokeResult(error=f"{protocol.CALLED_RAISED} {text}")

    def _call_back(self, handle: int, *args: Any) -> Any:
        (outcome,) = self.call(handle, [Arguments.of(args)], Restrictions(), self._budget).outcomes
        return value_of(outcome)

    def _receive(self, *, is_starting: bool) -> Reply:
        deadline = None if is_starting else self._launcher.deadline
        header = protocol.LENGTH.size
        while True:
            if len(self._received) >= header:
                (length,) = protocol.LENGTH.unpack_from(self._received)
                if length > self._room + protocol.RESULT_BYTES:
                    raise _protocol_error()
                if len(self._received) >= header + length:
                    whole, self._received = self._received, self._received[header + length :]
                    try:
                        return protocol.read_reply(memoryview(whole)[header : header + length])
                    except (msgspec.DecodeError, ValueError, RecursionError):
                        raise _protocol_error() from None
            since = time.monotonic()
            if (data := self._budget.wait_for(self._process)) is None:
                raise self._cause_of_death()
            if deadline:
                deadline.charge(time.monotonic() - since, self._process.pid, is_silent=not data)
            self._received += data

    def _cause_of_death(self) -> Exception:
        # The exit code is left out of the message: a student could spell out a hidden case in it.
        code = self.close()
        if code >= 0:
            return exited(code)
        if -code == getattr(signal, "SIGKILL", None):
            return GraderFault("The sandbox was killed from outside, perhaps for want of memory.")
        return Stopped("error", CRASHED)


def value_of(outcome: CallOutcome) -> Any:
    """The result of a call that is made on another sandbox's behalf."""
    if outcome.raised is not None:
        raise ValueError(f"{outcome.raised.kind}: {outcome.raised.text}")
    if outcome.not_plain:
        raise NotPlain(outcome.not_plain)
    return unpack(outcome.value)


def _protocol_error() -> Stopped:
    return Stopped("error", "It wrote to the judge's channel, or sent a reply past the size limit.")
