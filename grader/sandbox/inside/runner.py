"""Answers the judge's requests: load these files, call that function on these cases."""

import io
import math
import os
import random
import sys
import time
from typing import Any

import numpy as np

from grader.sandbox import protocol
from grader.sandbox.inside import file_calls
from grader.sandbox.inside.absent import Absent, not_found
from grader.sandbox.inside.barring import Barring
from grader.sandbox.inside.modules import Modules
from grader.sandbox.inside.output import Output, sendable
from grader.sandbox.inside.served_library import ServedLibrary
from grader.sandbox.inside.working_folder import WorkingFolder
from grader.sandbox.protocol import Answer, Call, Content, Found, Load, Outcome, Reply
from grader.sandbox.values import Function, NotPlain, pack, unpack

# Taken now, in case a student's code replaces them.
_read, _write, _clock, _cpu_time = os.read, os.write, time.monotonic, time.process_time
_PROMPTS = 100
_REPORT_SECONDS = 0.05
"""Once a batch has taken this long, the judge hears of the cases that are done."""
# Code that draws from the global generators gets the same verdict on every run.
np.random.seed(0)


class Runner:
    _modules: Modules
    _homes: dict[str, str]

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._handed_over: list[Function] = []
        self._barring = Barring()
        self._output = Output()
        sys.stdout = sys.stderr = self._output
        random.seed(0)  # a fork has seeded it anew

    def serve(self) -> None:
        self._ask(protocol.Ready())

    def _ask(self, question: Reply) -> Any:
        """Send a message, and serve the judge's requests until it answers."""
        self._send(question)
        while True:
            (length,) = protocol.LENGTH.unpack(self._receive(protocol.LENGTH.size))
            request = protocol.read_request(self._receive(length))
            if isinstance(request, Answer | Found | Content):
                return request
            self._send(self._load(request) if isinstance(request, Load) else self._call(request))

    def _send(self, message: Reply) -> None:
        data = memoryview(protocol.frame(message))
        while data:
            data = data[_write(self._outgoing, data) :]

    def _receive(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            if not (chunk := _read(self._incoming, length - len(data))):
                os._exit(0)
            data += chunk
        return data

    def _load(self, request: Load) -> protocol.Loaded:
        sys.meta_path.append(ServedLibrary(self._ask))
        sources = (module.path for module in request.modules)
        file_calls.mount(lambda: WorkingFolder(self._ask, sources, request.has_data))
        for name in request.watched:
            self._barring.watch(name)
        self._homes = request.homes
        replacements = {name: self._remote(0, i) for i, name in enumerate(request.replaced)}
        self._modules = Modules(request, replacements, self._send)
        sys.stdin = io.StringIO("\n" * _PROMPTS)  # a prompt at the top level takes its default
        for path in request.homes.values():
            self._modules.load(path)
        sys.stdin = io.StringIO()
        self._output.take()
        return protocol.Loaded(self._modules.failures)

    def _remote(self, table: int, handle: int) -> Function:
        def function(*args: Any, **kwargs: Any) -> Any:
            arguments = pack((args, kwargs), self._handed_over)
            answer = self._ask(protocol.Invoke(table, handle, arguments))
            if answer.error:
                raise ValueError(answer.error)
            return unpack(answer.value)

        return function

    def _call(self, request: Call) -> protocol.Returned:
        outer = self._barring.barred
        self._barring.barred = outer + request.barred
        outcomes = []
        room, quickest, end = request.room, math.inf, _clock() + _REPORT_SECONDS
        for table, arguments in request.arguments:
            sys.stdout = sys.stderr = self._output
            started = _cpu_time()
            outcomes.append(self._run_case(request.function, table, arguments, room))
            quickest = min(quickest, _cpu_time() - started)
            room -= len(outcomes[-1].value)
            if _clock() > end:
                break
        self._barring.barred = outer
        return protocol.Returned(outcomes, quickest)

    def _run_case(self, target: str | int, table: int, arguments: bytes, room: int) -> Outcome:
        args = unpack(arguments, lambda handle: self._remote(table, handle))
        before = [_snapshot(item) for item in args]
        self._barring.used = ""
        try:
            value = self._function(target)(*args)
            try:
                packed = pack(value)
                if len(packed) > room:
                    raise NotPlain("far too large")
            except NotPlain as error:
                if isinstance(error.culprit, Absent):
                    raise not_found(error.culprit) from None
                return Outcome(not_plain=sendable(str(error)), printed=self._output.take())
        except BaseException as error:
            raised = self._modules.describe(error)
            return Outcome(raised=raised, printed=self._output.take(), barred=self._barring.used)
        after, changed = [_snapshot(item) for item in args], None
        if after != before:
            changed = [now == then for now, then in zip(after, before, strict=True)].index(False)
        return Outcome(packed, None, self._output.take(), changed, barred=self._barring.used)

    def _function(self, target: str | int) -> Function:
        if isinstance(target, int):
            return self._handed_over[target]
        module = self._modules.by_path.get(self._homes.get(target, ""))
        if module is None or not callable(vars(module).get(target)):
            raise NameError(f"no function {target!r} is defined")
        return vars(module)[target]


def _snapshot(value: Any) -> object:
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.shape, value.tobytes()
    if type(value) in (int, float, str):
        return None
    try:
        return pack(value, [])
    except NotPlain:
        return None
