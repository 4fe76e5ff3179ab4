"""A judge in a process of its own, and the end of it that a Dask worker's thread holds.

A judge is for one thread and holds Python's lock, while a Dask worker has many threads and outlives
a run. So each thread starts a new interpreter, whose sandboxes come from yet another, as anywhere.
"""

import contextlib
import os
import pickle
import subprocess
import sys
from typing import Any

from grader.cluster.compatibility import Versions, require_compatibility, unconfined
from grader.errors import InputError, explain
from grader.judge.pool import GradingJob, JudgeConfig, grade_upload
from grader.judge.workers import start_worker
from grader.results import Result
from grader.sandbox.processes import ONE_THREAD, NoSandbox


class JudgeProcess:
    def __init__(self, config: JudgeConfig, wanted: Versions, packages: tuple[str, ...]) -> None:
        self._setup = config, wanted, packages
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def grade(self, job: GradingJob[None]) -> Result | None:
        """None if the process has ended."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump((self._setup, job), requests)
            requests.flush()
            reply = pickle.load(replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return None
        if isinstance(reply, str):
            raise InputError(reply)
        return reply

    def end(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    start_worker()
    is_compatible = False
    while True:
        (config, wanted, packages), job = pickle.load(sys.stdin.buffer)
        reply: Any
        try:
            if not is_compatible:  # a worker may join, or be upgraded, after the client has asked
                require_compatibility(wanted, packages)
                is_compatible = True
            reply = grade_upload(config, job.upload, job.ids, job.earlier)
        except NoSandbox as error:
            reply = str(unconfined(error))
        except Exception as error:
            reply = str(error) if isinstance(error, InputError) else explain(error)
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        _serve()
    os._exit(0)
