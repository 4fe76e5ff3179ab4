"""One run of `grade`, on a Dask worker. Dask gives a plugin to workers that join later too."""

import asyncio
import shutil
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from grader.cluster.compatibility import Versions
from grader.cluster.judging import JudgeProcess
from grader.course.model import bundled_course
from grader.errors import InputError
from grader.files import write_atomically
from grader.judge.pool import GradingJob, JudgeConfig, unjudged
from grader.results import Result

_TRIES = 3


class JobBatch:
    """A plain class, since Dask would search a list or a dataclass for tasks, and log students'
    work.
    """

    def __init__(self, jobs: list[GradingJob[None]]) -> None:
        self.jobs = jobs


@dataclass(repr=False)
class RunPlugin(WorkerPlugin):  # type: ignore[misc]
    course: dict[str, bytes]
    """Empty for the bundled course, which every worker has."""
    seed: bytes
    versions: Versions
    packages: tuple[str, ...]
    _judges: dict[int, JudgeProcess] = field(default_factory=dict)
    _is_over: bool = False

    def setup(self, worker: Worker) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="mlkata-", dir=worker.local_directory))
        for name, content in self.course.items():
            write_atomically(self._folder / name, content)

    def teardown(self, worker: Worker) -> None:
        self._is_over = True
        for judge in self._judges.copy().values():
            judge.end()
        shutil.rmtree(self._folder, ignore_errors=True)

    def grade(self, job: GradingJob[None]) -> Result:
        config = JudgeConfig(self._folder if self.course else bundled_course(), self.seed)
        thread = threading.get_ident()
        for _ in range(_TRIES):
            if self._is_over:
                raise InputError("It was stopped.")
            if thread not in self._judges:
                self._judges[thread] = JudgeProcess(config, self.versions, self.packages)
            if result := self._judges[thread].grade(job):
                return result
            self._judges.pop(thread).end()
        return unjudged(config, job.ids)


@dataclass
class CleanupPlugin(SchedulerPlugin):  # type: ignore[misc]
    """Removes a run from the workers once its client has gone, which a killed client cannot do."""

    run: str
    client: str

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            scheduler.remove_plugin(self.run)
            if self.run in scheduler.worker_plugins:
                asyncio.ensure_future(scheduler.unregister_worker_plugin(None, self.run))


def grade_batch(run: str, batch: JobBatch) -> list[Result] | str:
    """The results, or why this worker cannot give them."""
    worker = get_worker()
    plugin = worker.plugins.get(run)
    try:
        if not isinstance(plugin, RunPlugin):
            raise InputError("It did not get the course. See that it has the same mlkata.")
        return [plugin.grade(job) for job in batch.jobs]
    except InputError as error:
        return refusal(worker.name, worker.address, str(error))


def refusal(name: object, address: str, reason: str) -> str:
    called = address if name == address else f"{name} ({address})"
    return f"The worker {called} is refused. {reason}"
