"""A chapter's data for students: where it is, what ships, and how a release keeps it."""

import contextlib
import filecmp
import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.course.model import DATA, HIDDEN, Chapter, Course
from grader.course.parsing import as_toml, read_toml
from grader.errors import InputError
from grader.files import write_atomically
from grader.text import counted

MAX_BYTES = 50 * 2**20
MAX_FILES = 500
"""The limits for a chapter and for a release. A submission with all that is still read whole."""
SMALL_BYTES = 2**20
"""Up to this much of a chapter's data is copied into a release's course and notebook."""

DIGESTS = "data-digests.toml"
"""In a release's chapter: the SHA-256 of each data file, by name."""


def data_folder(chapter: Chapter) -> Path | None:
    """The folder that `data/` means to an answer. A course's own replaces a taken chapter's.

    A release's is private, so that what a student does to their copy changes no verdict.
    """
    # The zip holds a large file once, among the student's files. It is copied on first use.
    complete_data(chapter, chapter.folder.parent.parent / chapter.folder.name)
    found = [path for path in chapter.files(DATA) if path.is_dir() and not path.is_symlink()]
    return found[-1] if found else None


def data_files(chapter: Chapter) -> dict[str, Path]:
    """By name below `data/`. A link counts only if it leads to a file in there."""
    return files_in(folder) if (folder := data_folder(chapter)) else {}


def files_in(folder: Path) -> dict[str, Path]:
    paths = (path for path in _entries(folder) if _stays_in(folder, path))
    return {path.relative_to(folder).as_posix(): path for path in paths}


def shipped_data(chapters: Iterable[Chapter]) -> dict[str, Path]:
    """By path in a workspace, `01_x/data/NAME`. Refuses what must not ship."""
    shipped: dict[str, Path] = {}
    for chapter in dict.fromkeys(chapters):
        own = data_files(chapter)
        for folder in chapter.files(DATA)[-1:]:
            if strays := set(_entries(folder)) - set(own.values()):
                path = min(strays)
                raise InputError(
                    f"{path}:1: this is neither a file in {DATA}/ nor a link to one, so it cannot "
                    "ship. Put a copy in its place, or delete it."
                )
        shipped |= {f"{chapter.folder.name}/{DATA}/{name}": path for name, path in own.items()}
    size = sum(path.stat().st_size for path in shipped.values())
    if size > MAX_BYTES or len(shipped) > MAX_FILES:
        largest = max(shipped.values(), key=lambda path: path.stat().st_size)
        excess = (
            show_size(size - MAX_BYTES)
            if size > MAX_BYTES
            else counted(len(shipped) - MAX_FILES, "file")
        )
        raise InputError(
            f"{largest}:1: with this file, the data to ship is {excess} past the limit of "
            f"{MAX_BYTES >> 20} MB in {MAX_FILES} files. Ship a sample."
        )
    return shipped


def copies_of_hidden(course: Course, paths: Collection[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield each of these files that equals a hidden file, with that hidden file."""
    folders = [folder for item in course.chapters for folder in item.files(HIDDEN) if paths]
    hidden = sorted(path for folder in folders for path in folder.rglob("[!.]*") if path.is_file())
    return ((x, twin) for x in paths for twin in hidden if filecmp.cmp(x, twin, shallow=False))


def large_files(chapter: Chapter) -> list[str]:
    """The names of the files that do not fit in `SMALL_BYTES`, when the smallest go first."""
    sizes = sorted((path.stat().st_size, name) for name, path in data_files(chapter).items())
    room, large = SMALL_BYTES, []
    for size, name in sizes:
        if (room := room - size) < 0:
            large.append(name)
    return sorted(large)


def with_digests(public: dict[str, bytes], chapter: Chapter) -> dict[str, bytes]:
    """A public course with the chapter's small files, and only the digests of its large ones."""
    home, large = chapter.folder.name, large_files(chapter)
    contents = {name: path.read_bytes() for name, path in data_files(chapter).items()}
    files = {path: data for path, data in public.items() if not path.startswith(f"{home}/{DATA}/")}
    files |= {f"{home}/{DATA}/{x}": data for x, data in contents.items() if x not in large}
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    return files | ({f"{home}/{DIGESTS}": as_toml(digests)} if digests else {})


def missing_data(chapter: Chapter) -> dict[str, str]:
    """The files that a release's chapter has no copy of yet, each with its digest."""
    if chapter.reference or not (path := chapter.folder / DIGESTS).is_file():
        return {}
    digests: dict[str, str] = read_toml(path, dict[str, str])
    folder = (chapter.folder / DATA).resolve()
    for name in digests:
        if not (folder / name).resolve().is_relative_to(folder):
            raise InputError(f"{path}: {name!r} leads out of {DATA}/. Get the assignment again.")
    return {name: digest for name, digest in digests.items() if not (folder / name).is_file()}


def complete_data(chapter: Chapter, work: Path) -> None:
    """Copy in the missing files from the student's folder `work`, if they are unchanged there."""
    for name, digest in missing_data(chapter).items():
        # Colab puts an uploaded file beside the notebook.
        for path in (work / DATA / name, work / PurePosixPath(name).name):
            with contextlib.suppress(OSError):
                if hashlib.sha256(content := path.read_bytes()).hexdigest() == digest:
                    write_atomically(chapter.folder / DATA / name, content)
                    break


def _entries(path: Path) -> Iterator[Path]:
    """Yield the files and links below the path, without dotfiles and caches.

    No link is followed.
    """
    if path.is_symlink() or not path.is_dir():
        yield path
        return
    for name in sorted(os.listdir(path)):
        if not name.startswith(".") and name != "__pycache__":
            yield from _entries(path / name)


def show_size(size: int) -> str:
    if size < 2**10:
        return f"{size} B"
    return f"{size / 2**10:.1f} kB" if size < 2**20 else f"{size / 2**20:.1f} MB"


def _stays_in(folder: Path, path: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())
