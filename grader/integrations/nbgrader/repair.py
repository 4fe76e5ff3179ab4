"""Finds a student's copy of each released notebook, whatever it is called, and mends its cells."""

import dataclasses
import functools
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.integrations.nbgrader.notebooks import Cell, for_the_judge, read_cells
from grader.integrations.nbgrader.template import TestCell, recognise
from grader.submissions import Upload
from grader.submissions.headings import headings_in

_DEFINITION = re.compile(
    r"^(?:(?:def|class) +(\w+) *[(:]|(\w+) *= *(?:[rR]?[\"']|lambda\b))", re.MULTILINE
)


@dataclass(frozen=True)
class Master:
    """A released notebook, as nbgrader's gradebook knows it."""

    name: str
    metadata: dict[str, Any]
    cells: dict[str, Cell]
    """Those that have a grade id, in their order."""

    @functools.cached_property
    def tests(self) -> dict[str, TestCell | None]:
        """By grade id. None is a test cell that is not ours."""
        return {name: recognise(cell.source) for name, cell in self.cells.items() if cell.is_test}

    @functools.cached_property
    def exercises(self) -> list[str]:
        return [test.exercise for test in self.tests.values() if test]

    @functools.cached_property
    def homes(self) -> dict[str, str]:
        """The grade id of the answer cell that is to define each name."""
        answers = (cell for cell in self.cells.values() if cell.is_answer and cell.kind == "code")
        return {name: cell.name for cell in answers for name in _defined(cell.source)}

    @functools.cached_property
    def by_text(self) -> dict[str, str]:
        return {cell.source: name for name, cell in self.cells.items() if not cell.is_answer}


@dataclass(frozen=True)
class GatheredWork:
    notebooks: dict[str, list[Cell]]
    """By the master's name, each with every cell of the master exactly once."""
    parts: list[tuple[Upload, tuple[str, ...]]]
    """The jobs for the judge: files, and the exercises to look for in them."""


def gather(upload: Upload, given: Mapping[str, bytes], masters: Sequence[Master]) -> GatheredWork:
    """`given` are the instructor's modules, which take the place of the student's."""
    found = {path: read_cells(data) for path, data in upload.files.items() if _is_notebook(path)}
    readable = {path: cells for path, cells in found.items() if cells}
    # The judge names what is wrong with a file that cannot be read.
    strays = {path: upload.files[path] for path, cells in found.items() if cells is None}
    scripts = {x: data for x, data in upload.files.items() if x not in found and x not in given}
    copies = {master.name: _copies(master, readable) for master in masters}
    if not any(copies.values()):  # and it finds answers in forms that `_defined` does not know
        strays |= {path: for_the_judge(cells) for path, cells in readable.items()}

    def part(group: Sequence[Master]) -> tuple[Upload, tuple[str, ...]]:
        files, wanted = dict(strays), set[str]()
        for master in group:
            answered = set[str]()
            for path, cells in copies[master.name].items():
                files[f"{master.name}/{path}" if path in files else path] = for_the_judge(cells)
                answered |= _answered(master, cells)
            wanted |= {name for name, home in master.homes.items() if home not in answered}
        # An old export is no second answer, so a script is searched only for what is missing.
        has_copy = any(copies[master.name] for master in group)
        files |= {
            path: data
            for path, data in scripts.items()
            if not has_copy or _may_answer(data.decode(errors="replace"), wanted, group)
        }
        ids = tuple(name for master in group for name in master.exercises)
        return dataclasses.replace(upload, files=files, libraries={**scripts, **given}), ids

    notebooks = {
        master.name: next(iter(copies[master.name].values()), []) or _mend(master, [], {})
        for master in masters
    }
    # As in nbgrader, each notebook stands alone. Mostly one sandbox for all gives the same, sooner.
    groups = [[master] for master in masters] if _overlap(masters, notebooks) else [masters]
    return GatheredWork(notebooks, [item for item in map(part, groups) if item[1]])


def _may_answer(script: str, wanted: set[str], masters: Sequence[Master]) -> bool:
    """A question is answered by any assignment, and other exercises by a definition."""
    cells = (cell for master in masters for cell in master.cells.values())
    questions = {heading.question for cell in cells for heading in headings_in(cell.source)}
    return bool(wanted & _defined(script)) or any(name in script for name in wanted & questions)


def _overlap(masters: Sequence[Master], notebooks: Mapping[str, list[Cell]]) -> bool:
    """Whether a notebook defines a name that another is to answer."""
    homes = {name: master.name for master in masters for name in master.homes}
    return any(
        homes.get(name, notebook) != notebook
        for notebook, cells in notebooks.items()
        for cell in cells
        for name in _defined(cell.source)
    )


def _is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


def _copies(master: Master, found: dict[str, list[Cell]]) -> dict[str, list[Cell]]:
    """The notebooks to judge, mended, with the one to show first.

    The one with the released name is all that counts, unless another answers something more.
    """
    own = f"{master.name}.ipynb"
    places = {path: _places(master, cells) for path, cells in found.items()}
    copies = {
        path: _mend(master, cells, places[path])
        for path, cells in found.items()
        if path == own or any(master.cells[name].is_answer for name in places[path])
    }
    answers = {path: _answered(master, cells) for path, cells in copies.items()}
    if own in copies and all(item <= answers[own] for item in answers.values()):
        return {own: copies[own]}
    return dict(sorted(copies.items(), key=lambda item: -len(answers[item[0]])))


def _answered(master: Master, cells: list[Cell]) -> set[str]:
    return {
        cell.name
        for cell in cells
        if cell.is_answer and cell.source.strip() != master.cells[cell.name].source.strip()
    }


def _places(master: Master, cells: list[Cell]) -> dict[str, int]:
    """Where each of the master's cells stands: by its grade id, else by what it holds."""
    claims: dict[str, list[tuple[bool, bool, bool, int]]] = {}
    for index, cell in enumerate(cells):
        if is_marked := cell.name in master.cells:
            names = [cell.name]
        elif cell.source in master.by_text:
            names = [master.by_text[cell.source]]
        else:
            defined = _defined(cell.source) if cell.kind == "code" else set()
            names = sorted(master.homes[name] for name in defined & master.homes.keys())
        for name in names:
            released = master.cells[name]
            is_changed = released.is_answer and cell.source != released.source
            claim = (is_changed, cell.kind == released.kind, is_marked, index)
            claims.setdefault(name, []).append(claim)
    # One cell may define several names, and can stand for only one of the master's.
    taken = {max(own)[-1]: name for name, own in claims.items()}
    return {name: index for index, name in taken.items()}


def _mend(master: Master, cells: list[Cell], places: dict[str, int]) -> list[Cell]:
    names = {index: name for name, index in places.items()}
    # A missing cell goes before the next one that is there, so as not to part a split function.
    before: dict[int, list[Cell]] = {}
    waiting: list[Cell] = []
    for name, released in master.cells.items():
        if name in places:
            before.setdefault(places[name], []).extend(waiting)
            waiting = []
        elif before or released.is_answer or released.is_test:
            waiting.append(dataclasses.replace(released, is_filler=released.is_answer))
        else:
            before.setdefault(0, []).append(released)
    mended = []
    for index, cell in enumerate(cells):
        mended += before.pop(index, [])
        plain = dataclasses.replace(cell, meta={}) if cell.meta else cell
        mended += _restored(master.cells[names[index]], plain) if index in names else [plain]
    return mended + before.get(0, []) + waiting


def _restored(released: Cell, cell: Cell) -> list[Cell]:
    if released.is_answer:
        return [dataclasses.replace(cell, kind=released.kind, meta=released.meta)]
    # What a student has added to a read-only cell is kept, in a cell of its own.
    is_added_to = not set(cell.source.split("\n")) <= {"", *released.source.split("\n")}
    return [released, cell] if is_added_to else [released]


@functools.lru_cache(maxsize=128)  # each master asks about the same cells
def _defined(text: str) -> set[str]:
    found = {function or string for function, string in _DEFINITION.findall(textwrap.dedent(text))}
    return found | {heading.question for heading in headings_in(text)}
