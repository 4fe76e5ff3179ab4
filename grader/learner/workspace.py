"""A workspace: a folder of lessons and stubs, marked by a file that says which course it is of."""

from pathlib import Path

import msgspec

from grader.course import Course, load_course
from grader.course.generated import State, write_generated
from grader.course.model import bundled_course
from grader.course.settings import read_toml
from grader.errors import InputError
from grader.files import write_whole

MARKER = "mlkata.toml"
FORMAT = 1


class Marker(msgspec.Struct, omit_defaults=True):
    format: int
    course: str | None = None
    """Absolute, or from the workspace. None is the bundled course."""
    only: tuple[str, ...] | None = None
    """The exercises that count here. None is all."""


def find_workspace(path: Path) -> Path | None:
    path = path.resolve()
    return next((item for item in (path, *path.parents) if (item / MARKER).is_file()), None)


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
    return load_course(workspace / marker.course if marker.course else None), marker.only


def start(workspace: Path, course: Course) -> dict[Path, State]:
    """Make a workspace, or add what is new to one. A file that was edited is left alone."""
    from grader.course.handouts import chapter_files

    if workspace.exists() and not workspace.is_dir():
        raise InputError(f"{workspace} is a file. Name a new folder.")
    if course.reference is None:
        raise InputError(f"{course.folder} is a release, which holds its stubs already.")
    files = chapter_files(course.exercises, solved=False)
    if not (workspace / MARKER).exists():
        place = None if course.folder == bundled_course() else str(course.folder)
        write_whole(workspace / MARKER, msgspec.toml.encode(Marker(FORMAT, place)))
    return write_generated(workspace, files)
