"""Tells the course's data files and pictures from a student's own, by their content."""

import dataclasses
import functools
from collections.abc import Collection, Iterable
from pathlib import Path

from grader.course import Chapter
from grader.course.data import data_files
from grader.course.pictures import PICTURE_TYPES, pictures_in
from grader.submissions.uploads import Upload, UploadBuilder, content_key, read_path


def read_without_data(path: Path, chapters: Collection[Chapter]) -> Upload:
    """Read one's own work. The course's data takes none of its room, even if that is an archive."""
    files = [file for item in chapters for file in data_files(item).values()]
    builder = UploadBuilder(given={_whole(file, file.stat().st_mtime_ns) for file in files})
    builder.add_path(path, path.name)
    return without_data(builder.upload(), chapters)


def without_data(upload: Upload, chapters: Iterable[Chapter]) -> Upload:
    """Remove the course's unchanged files from the upload, whatever they are now called."""
    if not upload.attachments:
        return upload
    chapters = set(chapters)
    paths = [path for item in chapters for path in data_files(item).values()]
    if any(name.lower().endswith(tuple(PICTURE_TYPES)) for name in upload.attachments):
        paths += [path for item in chapters for path in _pictures(item) if path.is_file()]
    if not (given := {key for path in paths for key in _contents(path, path.stat().st_mtime_ns)}):
        return upload
    sizes = {size for size, _ in given}
    own = {
        name: content
        for name, content in upload.attachments.items()
        if len(content) not in sizes or content_key(content) not in given
    }
    return dataclasses.replace(upload, attachments=own)


@functools.lru_cache(maxsize=64)
def _pictures(chapter: Chapter) -> list[Path]:
    return [chapter.lesson_folder / x for x in pictures_in(chapter.lesson, chapter.lesson_folder)]


@functools.cache
def _contents(path: Path, _modified: int) -> frozenset[tuple[int, bytes]]:
    """The size and digest of the file, or of each file in it if it is an archive."""
    return frozenset(map(content_key, read_path(path).attachments.values()))


@functools.cache
def _whole(path: Path, _modified: int) -> tuple[int, bytes]:
    return content_key(path.read_bytes())
