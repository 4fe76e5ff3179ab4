"""Grades many uploads on all cores. Each worker process has one judge."""

import contextlib
import functools
import gc
import importlib
import itertools
import os
import sys
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from grader.course import Course, Exercise, load_course
from grader.judge.resubmission import EarlierAttempt
from grader.judge.workers import CONTEXT, start_worker, worker_pool
from grader.kinds import by_kind
from grader.results import Mark, Result, Verdict
from grader.sandbox.processes import ONE_THREAD, Launcher
from grader.submissions.uploads import Upload

if TYPE_CHECKING:
    from multiprocessing.queues import SimpleQueue

    from grader.judge.judge import Judge

Key = TypeVar("Key")


@dataclass(frozen=True)
class JudgeConfig:
    """All that a worker needs to set up its judge."""

    course: Path
    seed: bytes = field(repr=False)
    unconfined: bool = False
    """Whether to go on where there is no sandbox."""


@dataclass(frozen=True)
class GradingJob(Generic[Key]):
    key: Key
    """The caller's label for the job. It is not sent to the worker."""
    upload: Upload
    ids: tuple[str, ...]
    earlier: EarlierAttempt | None = None


_judges: dict[JudgeConfig, "Judge"] = {}


def grade_upload(
    config: JudgeConfig, upload: Upload, ids: tuple[str, ...], earlier: EarlierAttempt | None = None
) -> Result:
    """Grade in this process, with a judge that is kept for the next call."""
    if config not in _judges:
        course = load_course(config.course)
        _new_judge(config, course, Launcher(course.packages, trusted=config.unconfined))
    judge = _judges[config]
    return judge.grade(upload, [judge.course.exercise(name) for name in ids], earlier=earlier)


def grade_all(
    config: JudgeConfig, jobs: Iterable[GradingJob[Key]], workers: int
) -> Iterator[tuple[Key, Result]]:
    """Yield results as they finish. `jobs` is read only a little ahead, so memory stays flat.

    When a worker dies, each job that was running is tried alone, to find the one that kills it.
    """
    waiting = iter(jobs)
    while suspects := (yield from _grade_until_a_worker_dies(config, waiting, workers)):
        for job in suspects:
            if (yield from _grade_until_a_worker_dies(config, iter([job]), 1)):
                yield job.key, unjudged(config, job.ids)


def unjudged(config: JudgeConfig, ids: tuple[str, ...]) -> Result:
    """The result for work on which the judge's process died: every exercise waits for review."""
    message = "The grader itself stopped on this work. It waits for review."
    verdict = Verdict("review", message, detail="The process that judged it died.")
    course = load_course(config.course)
    return Result(tuple(Mark(name, course.exercise(name).points, verdict) for name in ids))


def _grade_until_a_worker_dies(
    config: JudgeConfig, jobs: Iterator[GradingJob[Key]], workers: int
) -> Generator[tuple[Key, Result], None, list[GradingJob[Key]]]:
    """Yield results. If a worker dies, return the jobs that were running."""
    running: dict[Future[Result], GradingJob[Key]] = {}
    ahead = list(itertools.islice(jobs, 4 * workers))
    if not ahead:
        return []
    with _judging_pool(config, min(workers, len(ahead)), ahead[0].ids) as pool:
        try:
            while ahead or running:
                while ahead:
                    job = ahead[0]
                    future = pool.submit(grade_upload, config, job.upload, job.ids, job.earlier)
                    running[future] = ahead.pop(0)
                done = wait(running, return_when=FIRST_COMPLETED).done
                for future in done:
                    result = future.result()
                    yield running.pop(future).key, result
                ahead = list(itertools.islice(jobs, len(done)))
        except BrokenProcessPool:
            return [*running.values(), *ahead]
    return []


@contextlib.contextmanager
def _judging_pool(
    config: JudgeConfig, count: int, ids: tuple[str, ...]
) -> Iterator[ProcessPoolExecutor]:
    """Start the workers. Forked ones share one import of the judge, made in this process."""
    with contextlib.ExitStack() as stack:
        start = start_worker
        if CONTEXT.get_start_method() == "fork":
            course = load_course(config.course)
            indices: SimpleQueue[int] = CONTEXT.SimpleQueue()
            launchers = []
            for index in range(count):
                indices.put(index)
                launchers.append(Launcher(course.packages, trusted=config.unconfined))
                stack.callback(launchers[-1].close)
            _import_for(course.select(ids))
            start = functools.partial(_init_worker, config, course, launchers, indices)
        yield stack.enter_context(worker_pool(count, start))


def _import_for(exercises: list[Exercise]) -> None:
    os.environ.update(ONE_THREAD)
    importlib.import_module("grader.judge.judge")
    for kind, _ in by_kind(exercises):
        kind.preload()


def _init_worker(
    config: JudgeConfig, course: Course, launchers: list[Launcher], indices: "SimpleQueue[int]"
) -> None:
    start_worker()
    gc.freeze()
    _new_judge(config, course, launcher := launchers[index := indices.get()])
    if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) == len(launchers):
        # A judge and its sandbox never run at once, so on one core they share the CPU cache.
        launcher.share_core(cores[index])


def _new_judge(config: JudgeConfig, course: Course, launcher: Launcher) -> None:
    from grader.judge.judge import Judge  # while the launcher warms up

    _judges[config] = Judge(course, launcher, config.seed, own_work=False)
