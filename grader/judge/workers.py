"""Builds every pool of processes. Their workers end with the command that started them."""

import contextlib
import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.context import BaseContext
from pathlib import Path

from grader.sandbox.inside.memory import limit_memory
from grader.sandbox.processes import ONE_THREAD

CONTEXT = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_WORKER_BYTES = 2 * 2**30
"""A worker's memory limit: it parses students' files, and runs functions on their arguments."""


def core_count() -> int:
    """The cores that this process may use.

    A container sees all of its host's, so check its quota.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # ValueError: the quota is "max"
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


def start_worker() -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    os.dup2(2, 1)  # a print in a check must not land in the JSON on stdout
    limit_memory(_WORKER_BYTES)
    gc.set_threshold(20_000)
    threading.Thread(target=die_with_parent, daemon=True).start()


@contextlib.contextmanager
def worker_pool(
    count: int, start: Callable[[], None] = start_worker, context: BaseContext = CONTEXT
) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(count, context, start)
    try:
        yield pool
    finally:
        # Workers hold nothing worth saving, and one may be in the middle of an endless loop.
        for process in list((pool._processes or {}).values()):
            process.kill()
        pool.shutdown(cancel_futures=True)
