"""Makes a small working course for an author to build on."""

import json
from pathlib import Path

from grader.authoring.build import build
from grader.course import load_course
from grader.errors import InputError
from grader.files import write_whole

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
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise InputError(f"{folder} is in use already. Name a new or an empty folder.")
    name = json.dumps(folder.resolve().name, ensure_ascii=False)
    write_whole(folder / "course" / "course.toml", _SETTINGS.format(name=name).encode())
    for path in _STARTER.rglob("*"):
        if path.suffix in (".py", ".md", ".toml"):
            write_whole(folder / path.relative_to(_STARTER), path.read_bytes())
    if not (folder / ".gitattributes").exists():
        write_whole(folder / ".gitattributes", _ATTRIBUTES.encode())
    course = load_course(folder)
    build(course, course.exercises)
