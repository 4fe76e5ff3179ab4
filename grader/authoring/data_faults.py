"""Finds data that cannot ship, or that would give a hidden file away."""

from collections.abc import Iterator

from grader.course import Chapter, Course
from grader.course.data import copies_of_hidden, shipped_data
from grader.errors import InputError


def data_faults(course: Course, chapter: Chapter) -> Iterator[str]:
    try:
        shipped = shipped_data([chapter])
    except InputError as error:
        yield str(error)
        return
    for path, twin in copies_of_hidden(course, shipped.values()):
        yield f"{path}:1: students get this file, and it is the same as {twin}. Delete one."
