"""Writes an assignment's source folder: a notebook a chapter, and the public cases."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.authoring.release import public_course, with_helpers
from grader.classroom.assignments import place_of
from grader.classroom.draws import choose_draws, store_draws
from grader.classroom.folder import open_class, open_if_there
from grader.course import Course, Exercise
from grader.course.parsing import as_toml
from grader.course.study_order import in_lesson_order
from grader.errors import InputError
from grader.files import write_atomically
from grader.integrations.nbgrader.folders import source_data, source_folder
from grader.integrations.nbgrader.hidden import class_in, draws_key
from grader.integrations.nbgrader.notebooks import Cell, as_notebook, read_cells, role
from grader.integrations.nbgrader.template import TestCell
from grader.judge.own_work import own_judge
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.kinds.questions.draws import with_draw
from grader.learner import workspace
from grader.learner.data_copies import copy_data
from grader.learner.lesson_cells import lesson_cell

_COURSE = f"{workspace.RECORDS}/course"
_KERNEL = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_DIGEST = re.compile(rb'"mlkata_digest":\s*"(\w+)"')
_HOW_TO = """## Exercises

Run the next cell first. In each exercise, put your answer in place of the stub, run its cell, and
run the test below it. That test tries the public cases. Your grade comes from hidden ones too.
For a hint, run `from grader import hint` and then `hint("NAME")`, with the exercise's name."""


def write_source(settings: Any, course: Course, exercises: Sequence[Exercise]) -> list[Path]:
    """Returns the notebooks. One that somebody has edited is never overwritten or removed."""
    root, folder = Path(settings.coursedir.root), source_folder(settings)
    released, key = with_helpers(exercises), draws_key(settings.coursedir.assignment_id)
    with open_if_there(class_in(root)) as found:
        draws = choose_draws(found.book if found else None, key, released)
    writer = _Writer(settings, _place(course, root), {item.id for item in exercises})
    notebooks = {
        folder / f"{chapter.name}.ipynb": writer.cells(
            [with_draw(x, draws.get(x.id)) for x in chapter.exercises if x in released]
        )
        for chapter in dict.fromkeys(item.chapter for item in exercises)
    }
    data = source_data(item.chapter for item in released)
    outdated = [path for path in sorted(folder.glob("*.ipynb")) if _is_replaceable(path, notebooks)]
    # The class is made now, since under nbgrader itself a test cell only looks for it.
    with open_class(class_in(root), create=True) as classroom, own_judge(course) as judge:
        public = public_course(judge, released)
        store_draws(classroom.book, key, draws)

    shutil.rmtree(folder / _COURSE, ignore_errors=True)
    for name, content in public.items():
        write_atomically(folder / _COURSE / name, content)
    config = workspace.WorkspaceConfig(
        workspace.FORMAT, _COURSE, tuple(item.id for item in exercises)
    )
    write_atomically(folder / workspace.WORKSPACE_FILE, as_toml(config))
    copy_data(folder, data)
    # A kill can leave a notebook's draft, which nbgrader would release with its solutions.
    for path in [*outdated, *folder.glob(".*.ipynb.[0-9]*")]:
        path.unlink()
    for path, cells in notebooks.items():
        if not path.exists():
            content = as_notebook(cells, _KERNEL | {"mlkata_digest": _digest(cells)})
            write_atomically(path, msgspec.json.format(content, indent=1) + b"\n")
    return list(notebooks)


def _place(course: Course, root: Path) -> str:
    if (place := place_of(course)) is None:
        return ""
    return (place.relative_to(root) if place.is_relative_to(root) else place).as_posix()


def _is_replaceable(path: Path, notebooks: dict[Path, list[Cell]]) -> bool:
    """Whether the notebook is ours, and out of date. Refuses if that would lose an edit."""
    content = path.read_bytes()
    stamp = found[1].decode() if (found := _DIGEST.search(content)) else None
    wanted = _digest(notebooks[path]) if path in notebooks else None
    if stamp == wanted:
        return False
    if stamp != _digest(read_cells(content) or []):
        raise InputError(f"{path} has edits that would be lost. Move it away, and run this again.")
    return True


def _digest(cells: Sequence[Cell]) -> str:
    content = [(cell.kind, cell.source, float(cell.meta.get("points", 0))) for cell in cells]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


class _Writer:
    def __init__(self, settings: Any, course: str, graded: set[str]) -> None:
        from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

        # With markers other than the course's own, the solutions would be released.
        solutions, tests = ClearSolutions(parent=settings), ClearHiddenTests(parent=settings)
        self._solution = solutions.begin_solution_delimeter, solutions.end_solution_delimeter
        self._hidden = tests.begin_test_delimeter, tests.end_test_delimeter
        self._course, self._graded = course, graded

    def cells(self, exercises: Sequence[Exercise]) -> list[Cell]:
        chapter = exercises[0].chapter
        given = chapter_file(chapter, [], solved=False).strip() or "# Nothing is given."
        cells = [
            Cell("markdown", lesson_cell(chapter)),
            Cell("markdown", _HOW_TO),
            Cell("code", given, role(_grade_id(f"given-{chapter.name}"), locked=True)),
        ]
        for item in in_lesson_order(exercises):
            is_graded = item.id in self._graded
            worth = item.worth if is_graded else "No points: it is a helper."
            kind = kind_of(item)
            statement, (form, answer), *below = kind.cells(item, worth, self._marked)
            by_hand = {"grade": True, "points": item.points} if kind.is_marked_by_hand else {}
            meta = role(_grade_id(item.id), solution=True, **by_hand)
            cells += [Cell(*statement), Cell(form, answer.rstrip(), meta)]
            cells += [Cell(*x, role(_grade_id(f"given-{item.id}"), locked=True)) for x in below]
            if is_graded and not by_hand:
                test = TestCell(item.id, self._course).text(*self._hidden)
                marks = {"grade": True, "locked": True, "points": item.points}
                cells.append(Cell("code", test, role(_grade_id(f"test-{item.id}"), **marks)))
        return cells

    def _marked(self, lines: str, indent: str) -> str:
        begin, end = (f"{indent}### {config}\n" for config in self._solution)
        return f"{begin}{lines}{end}"


def _grade_id(name: str) -> str:
    """nbgrader allows only these characters."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda match: f"-{ord(match[0]):x}", name)
