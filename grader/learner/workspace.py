"""A workspace: a folder of lessons and stubs, marked by a file that says which course it is of."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from grader.course import Chapter, Course, Exercise, Release, load_course
from grader.course.data import complete_data, missing_data
from grader.course.loading import find_course
from grader.course.model import DATA
from grader.course.parsing import read_toml
from grader.errors import InputError
from grader.learner.standalone_notebooks import embedded_release_at, is_released, unpack
from grader.projects.practice import is_copy
from grader.submissions import Upload, read_path
from grader.submissions.given_data import read_without_data
from grader.text import one_line, some

WORKSPACE_FILE = "mlkata.toml"
FORMAT = 1
RECORDS = ".mlkata"
"""The folder for progress and for copies. It is hidden, so nothing in it counts as an answer."""


class WorkspaceConfig(msgspec.Struct, omit_defaults=True):
    format: int
    course: str | None = None
    """The course's path, absolute or from the workspace. None is the bundled course."""
    only: tuple[str, ...] | None = None
    """The exercises that count here. None is all."""
    assignment: str | None = None
    """The assignment's name, if this is a release."""
    release: str | None = None
    """What the labels in that release's notebooks call it."""


def find_workspace(path: Path) -> Path | None:
    """The workspace around the path. A released notebook belongs only to its own release."""
    path = path.resolve()
    root = next((item for item in (path, *path.parents) if (item / WORKSPACE_FILE).is_file()), None)
    if root and path.is_file() and (embedded := embedded_release_at(path)):
        return root if read_workspace_config(root).release == embedded.label.release else None
    return root


def read_work(path: Path, exercises: Iterable[Exercise] = ()) -> Upload:
    """Read the work at a path, as grading would.

    In a learner's own workspace nobody reviews documents, so only those that answer one of
    `exercises` are read. Copies of projects and released notebooks are left out there too.
    """
    root = find_workspace(path) if path.is_dir() else None
    if root is None or read_workspace_config(root).only is not None:
        upload = read_path(path)
        if root and upload.others:  # The course's data may have taken the room.
            return read_without_data(path, course_of(root)[0].chapters)
        return upload
    upload = read_path(path, code_only=True, stems=[x.id for x in exercises if x.takes_files])
    files = {x: y for x, y in upload.files.items() if not (is_copy(x) or is_released(x, y))}
    return dataclasses.replace(upload, files=files)


def read_workspace_config(workspace: Path) -> WorkspaceConfig:
    config: WorkspaceConfig = read_toml(workspace / WORKSPACE_FILE, WorkspaceConfig)
    if config.format > FORMAT:
        raise InputError(f"{workspace} is from a newer mlkata. Upgrade mlkata to open it.")
    return config


def course_at(path: Path, chosen: Path | None) -> tuple[Course, tuple[str, ...] | None]:
    """The course for work at `path`, and the exercises that count there."""
    if chosen is not None:
        return load_course(chosen), None
    if workspace := find_workspace(path):
        course, counted_ids = course_of(workspace)
        for chapter in course.chapters:
            complete_data(chapter, workspace / chapter.folder.name)
            warn_of_missing_data(chapter, "Put it back from the assignment's zip.")
        return course, counted_ids
    if (embedded := embedded_release_at(path)) is None:
        return load_course(), None
    course, counted_ids = course_of(root := unpack(embedded))
    # Any other course could bring in code from outside the notebook, which nobody has vetted.
    if not (isinstance(course, Release) and course.folder.is_relative_to(root.resolve())):
        raise InputError(f"The set-up cell in {path} is not one that `mlkata release` wrote.")
    for chapter in course.chapters:
        complete_data(chapter, path if path.is_dir() else path.parent)
        warn_of_missing_data(chapter, "Put it beside the notebook, from the assignment's zip.")
    return course, counted_ids


def warn_of_missing_data(chapter: Chapter, fix: str) -> None:
    """Only warn, since other answers can still be checked, and all can be handed in."""
    if names := [f"{chapter.folder.name}/{DATA}/{name}" for name in missing_data(chapter)]:
        told = f"mlkata: Data is missing or changed, so no answer can open it: {some(names, 5)}."
        click.echo(one_line(f"{told} {fix}"), err=True)


def course_of(workspace: Path) -> tuple[Course, tuple[str, ...] | None]:
    config = read_workspace_config(workspace)
    if config.course and find_course(workspace / config.course) is None:
        raise InputError(
            f"The course of this workspace is no longer in {workspace / config.course}. If it has "
            f"moved, run `mlkata start . --course PATH` in {workspace}."
        )
    return load_course(workspace / config.course if config.course else None), config.only
