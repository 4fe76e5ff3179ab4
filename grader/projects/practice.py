"""A workspace's own copies of the projects, which a learner may change and run."""

import re
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course import Course, SourceCourse
from grader.course.model import DATA
from grader.course.parsing import read_text, suggest
from grader.errors import InputError
from grader.projects.catalogue import PREFIX, Project, course_projects, read_project, some_projects

FOLDER = "projects"

_RELATIVE = re.compile(r"^( *)from (\.+)([\w.]*) import", re.MULTILINE)
_AS_A_SCRIPT = """

if __name__ == "__main__":
    from grader.cli.project import run_script

    run_script(__file__)
"""


def is_copy(path: str) -> bool:
    """Whether the path is a project's script, which calls answers and holds none."""
    return path.startswith(f"{FOLDER}/{PREFIX}")


def copies(course: Course) -> dict[str, bytes]:
    """By path in a workspace: each project that can stand alone, its shared code, and the data."""
    files: dict[str, bytes] = {}
    for project in course_projects(course):
        files |= copies_for(course, project)
    return files


def own_script(course: Course, script: Path) -> Project:
    projects = some_projects(course)
    original = next((item for item in projects if item.path.name == script.name), None)
    project = read_project((original or projects[0]).chapter, script)
    if unknown := project.calls - course.ids.keys():
        name = min(unknown)
        raise InputError(f"{script}: student.{name} is no exercise. {suggest(name, course.ids)}")
    return replace(project, is_own=True, is_new=original is None)


@contextmanager
def loaded(script: Path) -> Iterator[Callable[..., Any]]:
    """Yield the script's `run`. The files beside it are imported anew, as they may have changed."""
    beside = {path.stem for path in script.parent.glob("*.py")}
    aside = {name: sys.modules.pop(name) for name in beside & sys.modules.keys()}
    sys.path.insert(0, folder := str(script.parent))
    try:
        if "run" not in (names := runpy.run_path(str(script))):
            raise InputError(f"{script} has no function run(student, figure).")
        yield names["run"]
    finally:
        sys.path.remove(folder)
        for name in beside:
            sys.modules.pop(name, None)
        sys.modules.update(aside)


def copies_for(course: Course, project: Project) -> dict[str, bytes]:
    """The files of a project's copy. Empty if it imports its chapter's files or the reference."""
    base = course.base if isinstance(course, SourceCourse) else None
    homes = [item.folder for item in (course, base) if item]
    texts, pending = {}, [(project.path, "..")]
    while pending:
        path, to_home = pending.pop()
        text = read_text(path)
        texts[path.name] = _RELATIVE.sub(r"\1from \3 import", text)
        for _, dots, name in _RELATIVE.findall(text):
            found = [home / f"{name}.py" for home in homes if (home / f"{name}.py").is_file()]
            if dots != to_home or not found:
                return {}
            pending += [(found[0], ".")] if found[0].name not in texts else []
    texts[project.path.name] = texts[project.path.name].rstrip("\n") + "\n" + _AS_A_SCRIPT
    files = {name: text.encode() for name, text in texts.items()}
    data = (path for home in homes[::-1] for path in sorted(home.glob(f"{DATA}/[!.]*.*")))
    files |= {f"{DATA}/{path.name}": path.read_bytes() for path in data if path.is_file()}
    return {f"{FOLDER}/{name}": content for name, content in files.items()}
