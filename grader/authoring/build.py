"""Cuts `exercises/` and `solutions/`, beside the course's folder, from the one source."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from grader.course import Chapter, Course, Exercise
from grader.course.generated import State, is_generated, is_unedited, write_generated
from grader.course.loading import home_of
from grader.course.model import bundled_course
from grader.course.pictures import with_pictures_from, with_pictures_inside
from grader.course.pytest_settings import configure_pytest
from grader.kinds.handouts import chapter_files


def is_installed_copy(course: Course) -> bool:
    return course.folder == bundled_course() and course.folder.parent.name == "bundled"


def output_folder(course: Course) -> Path:
    """The folder that holds the course and its reference. For an installed one, the current."""
    if is_installed_copy(course):
        return Path.cwd()
    return home_of(course.folder)


def generated_files(course: Course, exercises: Sequence[Exercise]) -> dict[str, str]:
    """Both versions of every chapter that one of `exercises` is in."""
    chapters = dict.fromkeys(exercise.chapter for exercise in exercises)
    whole = [exercise for chapter in chapters for exercise in chapter.exercises]
    root = output_folder(course)

    def lesson_of(chapter: Chapter) -> str:
        if not (folder := chapter.lesson_folder).is_relative_to(root):
            return with_pictures_inside(chapter.lesson, folder)
        prefix = f"../../{folder.relative_to(root).as_posix()}"
        return with_pictures_from(chapter.lesson, folder, prefix)

    return {
        f"{folder}/{name}": text
        for folder, solved in (("exercises", False), ("solutions", True))
        for name, text in chapter_files(whole, solved=solved, lesson_of=lesson_of).items()
    }


def leftovers(course: Course, exercises: Sequence[Exercise]) -> list[Path]:
    """Generated files of chapters that were removed or renamed, if all the course is chosen."""
    if len(exercises) < len(course.ids):
        return []
    root = output_folder(course)
    current = {root / name for name in generated_files(course, exercises)}
    found = {path for side in ("exercises", "solutions") for path in root.glob(f"{side}/*/*.*")}
    return sorted(path for path in found - current if path.is_file() and is_generated(_text(path)))


def build(course: Course, exercises: Sequence[Exercise]) -> dict[Path, State]:
    """Write the files, and return the state that each was in. Unedited leftovers are deleted."""
    root = output_folder(course)
    states = write_generated(root, generated_files(course, exercises))
    for path in leftovers(course, exercises):
        if is_unedited(_text(path)):
            path.unlink()
            with contextlib.suppress(OSError):  # it holds other files still
                path.parent.rmdir()
    if not is_installed_copy(course):
        configure_pytest(root)
    return states


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
