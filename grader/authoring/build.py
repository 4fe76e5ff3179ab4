"""Cuts `exercises/` and `solutions/`, beside the course's folder, from the one source."""

from collections.abc import Sequence
from pathlib import Path

from grader.course import Course, Exercise
from grader.course.generated import State, write_generated
from grader.course.handouts import chapter_files
from grader.course.model import bundled_course
from grader.errors import InputError


def is_installed_copy(course: Course) -> bool:
    return course.folder == bundled_course() and course.folder.parent.name == "bundled"


def output_folder(course: Course) -> Path:
    """Beside the course and its reference. The installed course builds in the current folder."""
    if course.reference is None:
        raise InputError(f"{course.folder} is a release. Give --course the course itself.")
    if is_installed_copy(course):
        return Path.cwd()
    return course.folder if course.folder in course.reference.parents else course.folder.parent


def generated_files(exercises: Sequence[Exercise]) -> dict[str, str]:
    """Both versions of every chapter that one of `exercises` is in."""
    chapters = dict.fromkeys(exercise.chapter for exercise in exercises)
    whole = [exercise for chapter in chapters for exercise in chapter.exercises]
    return {
        f"{folder}/{name}": text
        for folder, solved in (("exercises", False), ("solutions", True))
        for name, text in chapter_files(whole, solved=solved).items()
    }


def build(course: Course, exercises: Sequence[Exercise]) -> dict[Path, State]:
    return write_generated(output_folder(course), generated_files(exercises))
