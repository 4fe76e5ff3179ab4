"""The processes that work for the server. Each is a new interpreter: a server has threads, and a
fork of it could hang on a lock that one of them held."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

from grader.errors import GraderFault
from grader.judge.workers import start_worker

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Worker:
    """One process, started when first needed and again if it has died. It ends with the server."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def call(
        self, function: Callable[Arguments, Value], *args: Arguments.args, **named: Arguments.kwargs
    ) -> Value:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), start_worker)
        try:
            return self._pool.submit(function, *args, **named).result()
        except BrokenProcessPool:
            self.close()
            raise GraderFault("A worker was killed, perhaps for want of memory.") from None

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None


def run_in_subprocess(
    function: Callable[Arguments, Value], *args: Arguments.args, **named: Arguments.kwargs
) -> Value:
    """Call a function in a process of its own, which sees the course as it is now."""
    worker = Worker()
    try:
        return worker.call(function, *args, **named)
    finally:
        worker.close()


def kill_all() -> None:
    """They hold nothing worth saving, and one may be in the middle of an endless loop."""
    for process in multiprocessing.active_children():
        process.kill()
