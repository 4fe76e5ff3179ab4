"""Imports a course's Python files under a name private to it, so that two courses never clash."""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType

from grader.course.model import Chapter, Course


def chapter_module_name(course: Course, chapter: Chapter, stem: str) -> str:
    return f"{_root_package(course)}.{chapter.folder.name}.{stem}"


def import_from_chapter(course: Course, chapter: Chapter, stem: str) -> ModuleType:
    return importlib.import_module(chapter_module_name(course, chapter, stem))


def import_reference(course: Course, chapter: Chapter) -> ModuleType:
    return importlib.import_module(f"{_root_package(course)}.reference.{chapter.name}")


def forget_modules(course: Course) -> None:
    """Make the next import read the course's files again."""
    root = _root_package(course)
    for name in [name for name in sys.modules if name.partition(".")[0] == root]:
        del sys.modules[name]
    importlib.invalidate_caches()


def _root_package(course: Course) -> str:
    name = "_course_" + hashlib.sha256(bytes(course.folder)).hexdigest()[:12]
    if name not in sys.modules:
        _add_package(name, course.folder)
        if course.reference:
            _add_package(f"{name}.reference", course.reference)
    return name


def _add_package(name: str, folder: Path) -> None:
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [str(folder)]
