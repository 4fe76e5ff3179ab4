"""Answers the judge's requests: load these files, call that function on these cases."""

import functools
import io
import math
import operator
import random
import sys
import time
import zlib
from typing import Any

import numpy as np

from grader.sandbox import protocol
from grader.sandbox.inside import file_calls
from grader.sandbox.inside.argument_proxies import ArgumentProxies
from grader.sandbox.inside.barred_calls import BarredCalls
from grader.sandbox.inside.channel import Channel
from grader.sandbox.inside.fake_packages import FakeObject, not_found
from grader.sandbox.inside.imports import Libraries
from grader.sandbox.inside.loops import LoopWatch
from grader.sandbox.inside.methods import call_method
from grader.sandbox.inside.modules import Modules
from grader.sandbox.inside.output import Output, sendable
from grader.sandbox.inside.served_library import ServedLibrary
from grader.sandbox.inside.working_folder import WorkingFolder
from grader.sandbox.protocol import (
    Call,
    CallOutcome,
    Command,
    Load,
    Redefine,
    Reply,
    Restrictions,
    Script,
)
from grader.sandbox.scripts import Objects, run_script
from grader.sandbox.values import TOO_LARGE, Function, NotPlain, Ref, noun_of, pack, unpack

# Taken now, in case a student's code replaces them.
_clock, _cpu_time = time.monotonic, time.process_time
_CHUNK = 2**18
_PROMPTS = 100
_REPORT_SECONDS = 0.05
"""Once a batch has taken this long, the judge hears of the cases that are done."""
# Code that draws from the global generators gets the same verdict on every run.
np.random.seed(0)


class Runner:
    _modules: Modules
    _homes: dict[str, str]
    _variables: list[str]
    _read_at: int | None

    def __init__(self, channel: Channel, libraries: Libraries) -> None:
        self._channel, self._libraries = channel, libraries
        self._objects = Objects()
        self._proxies = ArgumentProxies(self._ask, self._objects)
        self._barred_calls = BarredCalls()
        self._output = Output()
        sys.stdout = sys.stderr = self._output
        random.seed(0)  # a fork has seeded it anew

    def serve(self) -> None:
        self._ask(protocol.Ready())

    def answer(self, request: Command) -> Reply:
        if isinstance(request, Redefine):
            return self._modules.redefine(request)
        return self._load(request) if isinstance(request, Load) else self._call(request)

    def _ask(self, question: Reply) -> Any:
        """Send a message, and serve the judge's requests until it answers."""
        self._channel.send(question)
        while isinstance(request := self._channel.receive(), Command):
            self._channel.send(self.answer(request))
        return request

    def _load(self, request: Load) -> protocol.Loaded:
        sys.meta_path.append(ServedLibrary(self._ask))
        sources = (module.path for module in request.modules)
        file_calls.mount(lambda: WorkingFolder(self._ask, sources, request.has_data))
        for name in request.watched:
            self._barred_calls.watch(name)
        self._homes, self._variables = request.homes, request.variables
        replaced = {name: self._proxies.function(0, i) for i, name in enumerate(request.replaced)}
        self._modules = Modules(request, replaced, self._channel.send, self._libraries)
        sys.stdin = io.StringIO("\n" * _PROMPTS)  # a prompt at the top level takes its default
        for path in request.homes.values():
            self._modules.load(path)
        sys.stdin = io.StringIO()
        self._output.take()
        return protocol.Loaded(self._modules.failures)

    def _call(self, request: Call) -> protocol.Returned:
        outer, self._read_at = self._barred_calls.barred, request.restrictions.read_at
        self._barred_calls.barred = [*outer, *request.restrictions.barred]
        outcomes = []
        room, quickest, end = request.room, math.inf, _clock() + _REPORT_SECONDS
        for case in request.cases:
            sys.stdout = sys.stderr = self._output
            started = _cpu_time()
            outcomes.append(self._run_case(request, *case, room))
            quickest = min(quickest, _cpu_time() - started)
            room -= len(outcomes[-1].value)
            if _clock() > end:
                break
        self._barred_calls.barred = outer
        return protocol.Returned(outcomes, quickest)

    def _run_case(
        self, request: Call, table: int, arguments: memoryview, script: Script | None, room: int
    ) -> CallOutcome:
        restrictions, resolve = (
            request.restrictions,
            functools.partial(self._proxies.resolve, table),
        )
        watch = (
            None
            if restrictions.may_loop is None
            else LoopWatch(self._modules.paths, restrictions.may_loop)
        )
        call = watch.call if watch else operator.call
        packed, raised, changed, not_plain, self._barred_calls.used = b"", None, None, "", ""
        try:
            args = unpack(arguments, resolve)
            before = list(map(_snapshot, args))
            if script is None:
                value = call(self._function(request.function), *args)
            else:
                names = {script.subject: request.function}
                call = self._objects.keeping_instances(call) if restrictions.keeps_objects else call
                value = run_script(
                    script, args, lambda x: self._function(names.get(x, x)), resolve, call
                )
            packed, not_plain = self._packed(value, restrictions.keeps_objects, room)
            if (after := list(map(_snapshot, args))) != before:
                changed = _first_change(
                    before, after, script or restrictions, restrictions.in_place
                )
        except BaseException as error:
            raised = self._modules.describe(error)
        printed, loop = self._output.take(), watch.found if watch else None
        return CallOutcome(
            packed, raised, printed, changed, not_plain, self._barred_calls.used, loop
        )

    def _packed(self, value: Any, keeps_objects: bool, room: int) -> tuple[bytes, str]:
        """The packed result and "", or no bytes and the reason why it cannot be sent."""

        def refer(part: Any) -> Ref:
            if isinstance(part, FakeObject):
                raise not_found(part)
            if not keeps_objects:
                raise NotPlain(noun_of(part))
            return self._objects.keep(part)

        try:
            packed = pack(self._objects.known(value) if keeps_objects else value, refer)
        except NotPlain as error:
            return b"", sendable(str(error))
        return (packed, "") if len(packed) <= room else (b"", TOO_LARGE)

    def _function(self, target: str | int) -> Function:
        if isinstance(target, int):
            return self._objects[target]
        if target in self._variables:
            return self._modules.variable(target, self._read_at)
        name, _, method = target.partition(".")
        module = self._modules.by_path.get(self._homes.get(name, ""))
        if module is None or not callable(found := vars(module).get(name)):
            raise NameError(f"no function {name!r} is defined")
        return functools.partial(call_method, found, method) if method else found


def _first_change(
    before: list[object],
    after: list[object],
    named: Script | Restrictions,
    allowed: tuple[str, ...],
) -> int | None:
    names = dict(enumerate(named.parameters))
    changed = (at for at, snapshot in enumerate(before) if snapshot != after[at])
    return next((at for at in changed if names.get(at) not in allowed), None)


def _snapshot(value: Any) -> object:
    if type(value) is np.ndarray and not value.dtype.hasobject:
        if value.nbytes < _CHUNK:
            return value.shape, value.tobytes()
        return value.shape, zlib.crc32(np.ascontiguousarray(value).view(np.uint8).data)
    if type(value) in (int, float, str):
        return None
    try:
        return zlib.crc32(pack(value, lambda _: Ref(0)))
    except NotPlain:
        return None
