"""Proves a course: solutions pass, stubs score nothing, mistakes are caught, nothing leaks."""

import functools
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from grader.authoring import lint
from grader.authoring.build import generated_files, is_installed_copy, leftovers, output_folder
from grader.authoring.data_faults import data_faults
from grader.authoring.dry_run import chapter_findings, seed_findings
from grader.course import Course, Exercise, SourceCourse, load_course
from grader.course.findings import Advice
from grader.course.generated import state_of
from grader.judge.judge import Judge
from grader.judge.own_work import own_judge
from grader.judge.workers import core_count, worker_pool
from grader.sandbox.processes import Launcher


def verify(course: SourceCourse, exercises: Sequence[Exercise], seeds: int = 1) -> Iterator[str]:
    """Yields faults and `Advice`. More `seeds` prove the checks on other classes' cases too."""
    yield from lint.layout_faults(course, exercises)
    readable = []
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        yield from data_faults(course, chapter)
        yield from (findings := list(lint.chapter_faults(course, chapter)))
        if all(isinstance(finding, Advice) for finding in findings):
            readable.append([item.id for item in exercises if item.chapter == chapter])
    if len(readable) == len({exercise.chapter for exercise in exercises}):
        yield from _stale_files(course, exercises)
    try:
        yield from _try_all(course, readable, seeds)
    except BrokenProcessPool:
        yield f"{course.folder}: a check or a solution made Python exit. Find it with --only."


def _try_all(course: Course, chapters: list[list[str]], seeds: int) -> Iterator[str]:
    seen: set[str] = set()
    with worker_pool(min(core_count(), max(len(chapters), seeds - 1, 1))) as pool:
        by_chapter = pool.map(functools.partial(_try_chapter, course.folder), chapters)
        by_seed = pool.map(functools.partial(_try_seed, course.folder, chapters), range(1, seeds))
        for findings in by_chapter:
            yield from findings
            seen.update(finding.partition("\n")[0] for finding in findings)
        for number, findings in enumerate(by_seed, 1):
            for finding in findings:
                if finding.partition("\n")[0] not in seen:
                    yield type(finding)(f"{finding} [seed {number}]")


def _try_chapter(folder: Path, ids: list[str]) -> list[str]:
    course = load_course(folder)
    with own_judge(course) as judge:
        return list(dict.fromkeys(chapter_findings(judge, list(map(course.exercise, ids)))))


def _try_seed(folder: Path, chapters: list[list[str]], number: int) -> list[str]:
    """Check the chapters with another seed. It grades as for a class, which is quicker."""
    course = load_course(folder)
    launcher = Launcher(course.packages, trusted=True)
    with Judge(course, launcher, f"class {number}".encode(), own_work=False) as judge:
        found = (seed_findings(judge, list(map(course.exercise, ids))) for ids in chapters)
        return list(dict.fromkeys(finding for findings in found for finding in findings))


def _stale_files(course: Course, exercises: Sequence[Exercise]) -> Iterator[str]:
    root = output_folder(course)
    if is_installed_copy(course) and not (root / "solutions").exists():
        return
    for name, text in generated_files(course, exercises).items():
        state = state_of(root / name, text)
        if state == "edited":
            yield f"{root / name}:1: this file was edited. Move it away and run `mlkata build`."
        elif state != "current":
            yield f"{root / name}:1: this file is {state}. Run `mlkata build`."
    for path in leftovers(course, exercises):
        yield f"{path}:1: this is left over from a chapter that is gone. Delete it."
