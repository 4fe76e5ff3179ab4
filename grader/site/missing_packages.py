"""Finds the exercises that need a package which the site does not have."""

import ast
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.course import Chapter, Course, Exercise
from grader.course.definitions import definitions_of, reference_for
from grader.course.parsing import parse_python, read_text


def missing_packages(course: Course, present: Collection[str]) -> dict[str, list[str]]:
    """For each exercise, the absent packages that its solution or its chapter's checks import."""
    known = {*present, *sys.stdlib_module_names, "grader"}
    checks = {chapter: _of_checks(chapter) for chapter in course.chapters}
    needs = {
        item.id: sorted((checks[item.chapter] | _of_exercise(item)) - known)
        for item in course.exercises
        if item.id in definitions_of(item.chapter)
    }
    return {name: packages for name, packages in needs.items() if packages}


def _of_exercise(exercise: Exercise) -> set[str]:
    source = reference_for(exercise.chapter, exercise.id)
    tree = parse_python(source, exercise.chapter.reference)
    return {name.partition(".")[0] for level, name in _imports(tree) if not level}


def _of_checks(chapter: Chapter) -> set[str]:
    packages: set[str] = set()
    pending, seen = chapter.files("checks.py"), set[Path]()
    while pending:
        seen.add(path := pending.pop())
        for level, name in _imports(parse_python(read_text(path), path)):
            if not level:
                packages.add(name.partition(".")[0])
                continue
            other = path.parents[level - 1].joinpath(*name.split(".")).with_suffix(".py")
            pending += [other] if other.is_file() and other not in seen else []
    return packages


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield each import's number of leading dots, and its name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, item.name) for item in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, node.module or item.name) for item in node.names)
