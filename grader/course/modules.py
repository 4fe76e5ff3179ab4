"""Imports a course's Python files under a name private to it, so that two courses never clash."""

import ast
import contextlib
import copy
import hashlib
import importlib
import importlib.util
import sys
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from grader.course.definitions import definitions_of
from grader.course.model import Chapter, Course, SourceCourse, bundled_course


def module_name(course: Course, path: Path) -> str:
    """The name under which to import a file of a chapter's folder.

    What a course lacks, such as a taken chapter's rules, is looked for in the bundled course.
    """
    course = next((x for x in _with_base(course) if x.folder == path.parents[1]), course)
    chapter = next(item for item in course.chapters if item.folder == path.parent)
    package = f"{_root_package(course)}.{chapter.folder.name.replace('.', '_')}"
    _add_package(package, [item.folder for item in (chapter, chapter.origin) if item])
    return f"{package}.{path.stem}"


def import_copy(course: Course, path: Path) -> ModuleType:
    """A file in a copy of a chapter, whose relative imports find only what was copied with it."""
    package = f"{_root_package(course)}.copy_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    _add_package(package, [path.parent])
    return importlib.import_module(f"{package}.{path.stem}")


def import_reference(course: Course, chapter: Chapter) -> ModuleType:
    home = _with_base(course)[-1] if chapter.origin else course
    name = f"{_root_package(home)}.reference.{chapter.name}"
    with working_in(chapter):
        if chapter.variables and name not in sys.modules:
            sys.modules[name] = _with_variables_as_asked(name, chapter)
        return importlib.import_module(name)


def _with_variables_as_asked(name: str, chapter: Chapter) -> ModuleType:
    """Run the reference so that each variable keeps its value from its exercise's end."""
    spec = importlib.util.find_spec(name)
    assert spec is not None
    module, definitions = importlib.util.module_from_spec(spec), definitions_of(chapter)
    ends = {definitions[names[0]].last_line: names for names in chapter.variables.values()}
    kept: dict[str, object] = {}
    sys.modules[name] = module  # a dataclass looks its module up
    try:
        for node in ast.parse(chapter.source).body:
            exec(compile(ast.Module([node], []), str(chapter.reference), "exec"), vars(module))
            kept |= {x: copy.deepcopy(vars(module)[x]) for x in ends.get(node.end_lineno or 0, ())}
    finally:
        del sys.modules[name]
    vars(module).update(kept)
    return module


def working_in(chapter: Chapter) -> AbstractContextManager[None]:
    """Change to the folder in which `data/NAME` and `hidden/NAME` are the chapter's files."""
    return contextlib.chdir(folder) if (folder := chapter.data_holder) else contextlib.nullcontext()


def _with_base(course: Course) -> list[Course]:
    return [course, course.base] if isinstance(course, SourceCourse) and course.base else [course]


def _root_package(course: Course) -> str:
    name = "_course_" + hashlib.sha256(bytes(course.folder)).hexdigest()[:12]
    courses = _with_base(course)
    _add_package(name, [item.folder for item in courses])
    _add_package(f"{name}.reference", [x.reference for x in courses if isinstance(x, SourceCourse)])
    return name


def _add_package(name: str, folders: Iterable[Path]) -> None:
    if name in sys.modules:
        return
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [str(folder) for folder in folders]
    for folder in sys.modules[name].__path__:
        if not Path(folder).is_relative_to(bundled_course().parent):
            sys.path_importer_cache[folder] = FileFinder(folder, (_ByContent, [".py"]))


class _ByContent(SourceFileLoader):
    """Keys the bytecode cache by content. Python's misses an edit of the same size and second."""

    def path_stats(self, path: str) -> dict[str, int]:
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}
