"""Finds data that cannot ship, or that would give a hidden file away."""

import filecmp
from collections.abc import Iterator

from grader.course import Chapter, Course
from grader.course.data import shipped_data
from grader.course.model import HIDDEN
from grader.errors import InputError


def data_faults(course: Course, chapter: Chapter) -> Iterator[str]:
    try:
        shipped = shipped_data([chapter])
    except InputError as error:
        yield str(error)
        return
    folders = [folder for item in course.chapters for folder in item.files(HIDDEN) if shipped]
    hidden = sorted(path for folder in folders for path in folder.rglob("[!.]*") if path.is_file())
    for path in shipped.values():
        for twin in (item for item in hidden if filecmp.cmp(path, item, shallow=False)):
            yield f"{path}:1: students get this file, and it is the same as {twin}. Delete one."
