"""An instructor's course as files in memory, for grading on another machine."""

from collections.abc import Iterator
from pathlib import Path

from grader.classroom.fingerprints import shared_paths
from grader.course import SourceCourse
from grader.course.data import shipped_data
from grader.course.model import FORMAT
from grader.course.parsing import as_toml, read_toml


def packed_course(course: SourceCourse) -> dict[str, bytes]:
    """In the usual layout, whatever the author's is, and with no class folder that lies in it."""
    chapters = [item.folder for item in course.chapters if item.folder.parent == course.folder]
    for chapter in course.chapters:
        shipped_data([chapter])  # packed, a link to a hidden file would pass for data
    files: dict[str, bytes] = {}
    for path in [*shared_paths(course), *chapters]:
        files.update(
            files_under(path, "reference" if path == course.reference else f"course/{path.name}")
        )
    settings = read_toml(course.folder / "course.toml", dict)
    settings.pop("reference", None)
    return files | {"course/course.toml": as_toml(settings | {"format": FORMAT})}


def files_under(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    """A file, or a folder's files but for hidden ones and caches, as they are to be named."""
    if path.is_file():
        yield name, path.read_bytes()
    for child in sorted(path.glob("[!.]*")):
        if child.name != "__pycache__":
            yield from files_under(child, f"{name}/{child.name}")
