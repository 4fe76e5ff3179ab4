"""The processes that work for the server.

A fork of the server could hang on a lock that one of its threads held. So on Linux they are forks
of a fork server, which has imported the engine and read no course. Elsewhere each is a new
interpreter.
"""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.context import BaseContext
from typing import ParamSpec, TypeVar

from grader.errors import GraderFault
from grader.judge.workers import worker_pool
from grader.sandbox.processes import ONE_THREAD

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_context: BaseContext = multiprocessing.get_context("spawn")


def start_fork_server() -> None:
    global _context
    if sys.platform == "linux":
        from multiprocessing import forkserver

        # Else it would import from the current folder, which may hold a student's numpy.py.
        os.environ.update(ONE_THREAD, PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(sys.path))
        forkserver.set_forkserver_preload(["grader.server.preload"])
        with contextlib.suppress(OSError):  # the temporary folder cannot hold its socket
            forkserver.ensure_running()
            _context = multiprocessing.get_context("forkserver")


class Worker:
    """One process, started when first needed and again if it has died. It ends with the server."""

    def __init__(self) -> None:
        self._pool: Executor | None = None
        self._cleanup = contextlib.ExitStack()

    def call(
        self, function: Callable[Arguments, Value], *args: Arguments.args, **named: Arguments.kwargs
    ) -> Value:
        if self._pool is None:
            self._pool = self._cleanup.enter_context(worker_pool(1, context=_context))
        try:
            return self._pool.submit(function, *args, **named).result()
        except BrokenProcessPool:
            self.close()
            raise GraderFault("A worker was killed, perhaps for want of memory.") from None

    def close(self) -> None:
        self._pool = None
        self._cleanup.close()


def run_in_subprocess(
    function: Callable[Arguments, Value], *args: Arguments.args, **named: Arguments.kwargs
) -> Value:
    """Call a function in a process of its own, which sees the course as it is now."""
    with contextlib.closing(Worker()) as worker:
        return worker.call(function, *args, **named)


def kill_all() -> None:
    """Kill every worker. They hold nothing worth saving, and one may be in an endless loop."""
    for process in multiprocessing.active_children():
        process.kill()
