"""Makes a small working course for an author to build on."""

import json
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.build import build
from grader.course import load_source_course
from grader.errors import InputError
from grader.files import write_atomically

_STARTER = Path(__file__).with_name("starter")
_SETTINGS = """\
name = {name}
title = {name}

# What answers may import, besides numpy and Python's own modules.
packages = []  # such as ["scipy"]

# Exercises or chapters of the bundled course. A folder here such as 09_trees adds checks to them.
take = []  # such as ["entropy", "info_gain"]
"""
_ATTRIBUTES = "exercises/** linguist-generated\nsolutions/** linguist-generated\n"


def new_course(folder: Path) -> None:
    name = json.dumps(folder.resolve().name, ensure_ascii=False)
    files = {folder / "course" / "course.toml": _SETTINGS.format(name=name).encode()}
    for path in _STARTER.rglob("*"):
        if path.suffix in (".py", ".md", ".toml"):
            files[folder / path.relative_to(_STARTER)] = path.read_bytes()
    # What a run that was cut short has left is no use of the folder.
    if any(path not in files or path.read_bytes() != files[path] for path in _files_in(folder)):
        raise InputError(f"{folder} is in use already. Name a new or an empty folder.")
    if not (folder / ".gitattributes").exists():
        files[folder / ".gitattributes"] = _ATTRIBUTES.encode()
    for path, content in files.items():
        write_atomically(path, content)
    course = load_source_course(folder)
    build(course, course.exercises)


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for child in path.glob("[!.]*"):
            yield from _files_in(child)
    elif path.exists():
        yield path
