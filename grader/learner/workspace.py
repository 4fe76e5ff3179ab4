"""A workspace: a folder of lessons and stubs, marked by a file that says which course it is of."""

from pathlib import Path

import msgspec

from grader.course import Course, load_course
from grader.course.loading import find_course
from grader.course.settings import read_toml
from grader.errors import InputError
from grader.submissions import Upload, read_path

MARKER = "mlkata.toml"
FORMAT = 1
RECORDS = ".mlkata"
"""The folder for progress and for copies. It is hidden, so nothing in it counts as an answer."""


class Marker(msgspec.Struct, omit_defaults=True):
    format: int
    course: str | None = None
    """Absolute, or from the workspace. None is the bundled course."""
    only: tuple[str, ...] | None = None
    """The exercises that count here. None is all."""


def find_workspace(path: Path) -> Path | None:
    path = path.resolve()
    return next((item for item in (path, *path.parents) if (item / MARKER).is_file()), None)


def read_work(path: Path) -> Upload:
    """All that grading would read; but in a learner's own workspace nobody reviews a picture."""
    root = find_workspace(path) if path.is_dir() else None
    return read_path(path, code_only=root is not None and read_marker(root).only is None)


def read_marker(workspace: Path) -> Marker:
    marker: Marker = read_toml(workspace / MARKER, Marker)
    if marker.format > FORMAT:
        raise InputError(f"{workspace} is from a newer mlkata. Upgrade mlkata to open it.")
    return marker


def course_at(path: Path, chosen: Path | None) -> tuple[Course, tuple[str, ...] | None]:
    """The course for work at `path`, and the exercises that count there."""
    if chosen is not None or (workspace := find_workspace(path)) is None:
        return load_course(chosen), None
    marker = read_marker(workspace)
    if marker.course and find_course(workspace / marker.course) is None:
        raise InputError(
            f"The course of this workspace is no longer in {workspace / marker.course}. If it has "
            f"moved, run `mlkata start . --course PATH` in {workspace}."
        )
    return load_course(workspace / marker.course if marker.course else None), marker.only
