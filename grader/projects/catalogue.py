"""Finds a course's projects. They are read and not run, so that listing them imports nothing."""

import ast
import difflib
from dataclasses import dataclass
from pathlib import Path

from grader.course import Chapter, Course, Release
from grader.course.parsing import parse_python, read_text, suggest
from grader.errors import InputError

PREFIX = "project_"


@dataclass(frozen=True)
class Project:
    name: str
    chapter: Chapter
    path: Path
    title: str
    about: str
    """What is done, and on whose data."""
    calls: frozenset[str]
    """The ids of the exercises that it calls."""
    is_own: bool = False
    """Whether it is a learner's script."""
    is_new: bool = False
    """Whether the learner's script has no original in the course."""

    @property
    def picture_name(self) -> str:
        return f"{self.path.stem}.png"

    def picture_in(self, workspace: Path) -> Path:
        folder = self.path.parent if self.is_new else workspace / self.chapter.folder.name
        return folder / self.picture_name


def chapter_projects(chapter: Chapter) -> list[Project]:
    return [read_project(chapter, path) for _, path in sorted(_paths(chapter).items())]


def offered_projects(course: Course, chapter: Chapter) -> list[Project]:
    """The chapter's projects, less bundled ones that call an exercise which was not taken."""
    earlier = course.chapters[: course.chapters.index(chapter)]
    names, offered = {name for item in earlier for name in _paths(item)}, []
    for project in chapter_projects(chapter):
        where, missing = f"{project.path}:1", sorted(project.calls - course.ids.keys())
        if missing and project.path.is_relative_to(course.folder):
            advice = suggest(missing[0], course.ids)
            raise InputError(f"{where}: student.{missing[0]} is no exercise. {advice}")
        if project.path.name in names:
            raise InputError(f"{where}: two projects are called {project.name}. Rename one.")
        offered += [] if missing else [project]
    return offered


def course_projects(course: Course) -> list[Project]:
    return [project for item in course.chapters for project in offered_projects(course, item)]


def some_projects(course: Course) -> list[Project]:
    if not (projects := course_projects(course)):
        where = "An assignment" if isinstance(course, Release) else course.title
        raise InputError(f"{where} has no projects.")
    return projects


def find_project(course: Course, name: str) -> Project:
    projects = some_projects(course)
    for project in projects:
        if project.name == name:
            return project
    meant = {key: item.name for item in projects for key in (item.chapter.name, item.name)}
    nearest = difflib.get_close_matches(name.lower(), meant, n=1)
    advice = f"Did you mean {meant[nearest[0]]}?" if nearest else "`mlkata project` lists them."
    raise InputError(f"There is no project {name!r}. {advice}")


def _paths(chapter: Chapter) -> dict[str, Path]:
    """A course's own project replaces a bundled one of the same name."""
    folders = [(chapter.origin or chapter).folder, chapter.folder]
    return {path.name: path for folder in folders for path in folder.glob(f"{PREFIX}*.py")}


def read_project(chapter: Chapter, path: Path) -> Project:
    tree = parse_python(read_text(path), path)
    if not (docstring := ast.get_docstring(tree)):
        raise InputError(f"{path}:1: a project starts with a docstring. Write its title there.")
    title, _, about = docstring.partition("\n")
    calls = frozenset(
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "student"
    )
    name = path.stem.removeprefix(PREFIX)
    return Project(name, chapter, path, title.rstrip("."), " ".join(about.split()), calls)
