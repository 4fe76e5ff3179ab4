"""Grades jobs on a cluster, as `grader.judge.pool.grade_all` does on this machine.

Dask runs the batches of a lost worker again. A result is taken from its one future, once.
"""

import contextlib
import itertools
import logging
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError

from distributed import Client, Future, KilledWorker, wait

from grader.classroom.packing import packed_course
from grader.cluster.compatibility import require_compatibility, versions
from grader.cluster.plugin import CleanupPlugin, JobBatch, RunPlugin, grade_batch, refusal
from grader.course import load_source_course
from grader.course.model import bundled_course
from grader.errors import InputError
from grader.judge.pool import GradingJob, JudgeConfig, Key
from grader.results import Result

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60
_LOOK_SECONDS = 2
_BATCH_JOBS = 24
_BATCH_BYTES = 2**20
_BATCHES_A_THREAD = 3
_GO_ON = "What was finished is kept: run again to go on."


def grade_on_cluster(
    config: JudgeConfig, jobs: Iterable[GradingJob[Key]], address: str
) -> Iterator[tuple[Key, Result]]:
    course = load_source_course(config.course)
    files = {} if course.folder == bundled_course() else packed_course(course)
    run = RunPlugin(files, config.seed, versions(course.packages), course.packages)
    name = f"mlkata-{uuid.uuid4().hex}"
    # Dask's own account of a failure is pages long, and the errors below name the cause.
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    with _connect(address) as client:
        try:
            _require_compatible_workers(client, run)
            client.register_plugin(CleanupPlugin(name, client.id), name)
            client.register_plugin(run, name)
            yield from _grade(client, name, iter(jobs))
        except KilledWorker:
            raise InputError(f"The workers of {address} keep dying. {_GO_ON}") from None
        except (OSError, CancelledError):
            raise InputError(f"The scheduler at {address} has gone. {_GO_ON}") from None
        finally:
            with contextlib.suppress(Exception):  # the cluster may be gone
                client.unregister_worker_plugin(name)


def _connect(address: str) -> Client:
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler can be reached at {address!r}: {error.__cause__ or error}. "
            "Give the address that `dask scheduler` prints."
        ) from None


def _require_compatible_workers(client: Client, run: RunPlugin) -> None:
    """Check the workers before any is given the course, the seed or anybody's work."""
    _threads(client)
    try:
        answers = client.run(require_compatibility, run.versions, run.packages, on_error="return")
    except OSError:
        raise
    except Exception as error:
        raise InputError(f"The cluster cannot load mlkata: {error}. Install the same.") from None
    workers = client.scheduler_info(n_workers=-1)["workers"]
    for address, fault in answers.items():
        if fault is not None and not isinstance(fault, OSError) and address in workers:
            foreign = f"It has no mlkata, or another version ({fault}). Install the same."
            reason = str(fault) if isinstance(fault, InputError) else foreign
            raise InputError(refusal(workers[address]["name"], address, reason))
    try:
        client.run_on_scheduler(refusal, "", "", "")  # it unpacks every task, so needs their code
    except (ImportError, AttributeError, TypeError) as error:
        raise InputError(f"The scheduler cannot load mlkata: {error}. Install the same.") from None


def _grade(
    client: Client, run: str, jobs: Iterator[GradingJob[Key]]
) -> Iterator[tuple[Key, Result]]:
    running: dict[Future, list[Key]] = {}
    sent = 0
    while True:
        threads = _threads(client)
        while len(running) < _BATCHES_A_THREAD * threads:
            # Batches start small, so that a small class reaches every worker too.
            if not (batch := _take(jobs, min(1 + sent // (4 * threads), _BATCH_JOBS))):
                break
            work = JobBatch([GradingJob(None, job.upload, job.ids, job.earlier) for job in batch])
            future = client.submit(grade_batch, run, work, key=f"{run}-{sent}")
            running[future] = [job.key for job in batch]
            sent += len(batch)
        if not running:
            return
        with contextlib.suppress(TimeoutError):
            for future in wait(list(running), _LOOK_SECONDS, "FIRST_COMPLETED").done:
                if isinstance(results := future.result(_LOOK_SECONDS), str):
                    raise InputError(results)
                yield from zip(running.pop(future), results, strict=True)


def _take(jobs: Iterator[GradingJob[Key]], count: int) -> list[GradingJob[Key]]:
    batch, size = [], 0
    for job in itertools.islice(jobs, count):
        batch.append(job)
        uploads = [job.upload, job.earlier.upload] if job.earlier else [job.upload]
        size += sum(len(content) for upload in uploads for content in upload.files.values())
        if size > _BATCH_BYTES:
            break
    return batch


def _threads(client: Client) -> int:
    """How many threads the workers have. With no worker, it waits a while for one."""
    end = time.monotonic() + _NO_WORKER_SECONDS
    while client.status == "running" and time.monotonic() < end:
        if count := sum(client.nthreads().values()):
            return count
        time.sleep(0.5)
    if client.status != "running":
        raise ConnectionError
    raise InputError(f"The cluster has no worker. Start one with `dask worker`. {_GO_ON}")
