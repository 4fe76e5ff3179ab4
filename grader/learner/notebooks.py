"""Writes a notebook a chapter: the lesson, the given code, and each stub with its check."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from grader.course import Chapter, Exercise
from grader.course.study_order import in_lesson_order
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.kinds.kind import Cell
from grader.learner.lesson_cells import lesson_cell, lesson_metadata
from grader.learner.setup_cell import METADATA, TITLE, Setup
from grader.projects.catalogue import chapter_projects

_HOW_TO = """## Exercises

Run the next cells first. Then fill in an exercise, run its cell, and run the `check` below it.
`check()` checks all that you have defined, and `hint("{first}")` gives a hint."""


def chapter_notebooks(
    exercises: Sequence[Exercise], setups: Mapping[Chapter, Setup] | None = None
) -> dict[str, str]:
    """The notebook of each chapter of `exercises`, by relative path. A release has `setups`."""
    notebooks, offered = {}, {exercise.id for exercise in exercises}
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        own = in_lesson_order(exercise for exercise in exercises if exercise.chapter == chapter)
        cells = _chapter_cells(chapter, own, offered, setups[chapter] if setups else None)
        notebook = {
            "cells": [],
            "metadata": {
                "mlkata": _stamp(cells),
                "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
                "language_info": {"name": "python"},
            },
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        notebooks[notebook_path(chapter)] = with_cells(notebook, cells)
    return notebooks


def is_outdated(present: bytes, newest: str) -> bool:
    """Whether a notebook has an older course's cells, and nothing that anybody typed."""
    try:
        notebook = json.loads(present)
        stamp = _stamp((cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"])
        return notebook["metadata"]["mlkata"] == stamp != json.loads(newest)["metadata"]["mlkata"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def _stamp(cells: Iterable[Cell]) -> str:
    """A digest of the cells' text. It ignores outputs and empty cells, which running adds."""
    typed = [(kind, text.strip()) for kind, text in cells if text.strip()]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:12]


def notebook_path(chapter: Chapter) -> str:
    return f"{chapter.folder.name}/{chapter.name}.ipynb"


def exercise_cells(exercise: Exercise, label: str = "") -> list[Cell]:
    worth = ". ".join(filter(None, [exercise.worth, exercise.level.capitalize()]))
    return [
        *kind_of(exercise).cells(exercise, worth),
        ("code", f'check("{exercise.id}"){label}'),
    ]


def with_cells(notebook: dict[str, Any], cells: Iterable[Cell]) -> str:
    """The text of the notebook's file, with `cells` added at its end."""
    written = list(notebook["cells"])
    for kind, text in cells:
        cell: dict[str, Any] = {
            "cell_type": kind,
            "metadata": METADATA if text.startswith(TITLE) else {},
        }
        cell["source"] = text.strip("\n").splitlines(keepends=True)
        if not written and kind == "markdown":
            cell["metadata"] = lesson_metadata(text)
        if notebook.get("nbformat_minor", 0) >= 5:
            cell["id"] = hashlib.sha256(f"{len(written)} {text}".encode()).hexdigest()[:12]
        if kind == "code":
            cell |= {"execution_count": None, "outputs": []}
        written.append(cell)
    return json.dumps(notebook | {"cells": written}, indent=1, ensure_ascii=False) + "\n"


def _chapter_cells(
    chapter: Chapter, exercises: list[Exercise], offered: set[str], setup: Setup | None
) -> list[Cell]:
    label = f"  {setup.label}" if setup else ""
    cells = [
        ("markdown", lesson_cell(chapter)),
        ("markdown", _HOW_TO.format(first=exercises[0].id)),
        *([("markdown", setup.note), ("code", setup.code)] if setup else []),
        ("code", chapter_file(chapter, [], solved=False)),
        ("code", f"from grader import check, hint{label}"),
        *(cell for exercise in exercises for cell in exercise_cells(exercise, label)),
        *_project_cells(chapter, offered, label),
    ]
    return [(kind, text) for kind, text in cells if text.strip()]


def _project_cells(chapter: Chapter, offered: set[str], label: str) -> Iterable[Cell]:
    for project in chapter_projects(chapter):
        if project.calls <= offered:
            yield "markdown", f"## Project: {project.title}"
            # Not `from grader import project`: a learner's own helper may well have that name.
            yield "code", f'import grader\n\ngrader.project("{project.name}"){label}'
