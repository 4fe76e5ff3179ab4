"""Writes out a kernel's answers as they are defined now, with all they use, as files to judge."""

import ast
import contextlib
import inspect
import pickle
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.course import Exercise
from grader.submissions import Upload
from grader.submissions.codebase import Codebase
from grader.submissions.decoding import FileText
from grader.submissions.headings import headings_in
from grader.submissions.reach import reach_of_file
from grader.submissions.sources import parse
from grader.submissions.statements import Statement

_FILE = "<kernel>.py"
_PLACE = re.compile(rf"{re.escape(_FILE)}, line (\d+)")
_MAX_VALUE = 1_000_000
"""The most bytes of one pickled variable. A larger one is made again by its statement."""


@dataclass(frozen=True)
class _Executed:
    """A top-level statement of a cell that has been run."""

    count: int
    statement: Statement
    lines: list[str]


class Namespace:
    """`cells` are those run so far, by execution count. `values` are the global variables."""

    def __init__(self, values: Mapping[str, Any], cells: Mapping[int, str]) -> None:
        self._values, self._cells = values, cells
        self._parsed: dict[int, list[_Executed]] = {}
        self._seen: set[str] = set()
        self._frozen: list[str] = []
        self._runs: dict[tuple[int, int], _Executed] = {}
        self._places: list[str] = []

    def upload(self, names: Iterable[str]) -> Upload:
        """The answers as an upload, with each global that they reach, directly or not."""
        answers, modules = list(names), _own_modules()
        wanted, draws = set(answers), self._draws(answers)
        while True:
            for name in sorted(wanted):
                self._gather(name)
            upload = Upload(
                {_FILE: (self._text() + draws).encode(errors="replace")}, libraries=modules
            )
            codebase = Codebase(upload)
            if _FILE in codebase.unreadable:
                return upload
            reach = reach_of_file(codebase, source := codebase.source(_FILE))
            read = set().union(*(item.reads for home, item in reach if home is source))
            if not (wanted := (read & self._values.keys()) - self._seen):
                return upload

    def _draws(self, names: list[str]) -> str:
        """For each drawn question, the heading that was run last, as comments."""
        last = {x.question: x for cell in self._cells.values() for x in headings_in(cell) if x.draw}
        return "".join(f"{last[name].comment}\n" for name in names if name in last)

    def _text(self) -> str:
        # Imports and values first: a default argument may need one that a later cell has set.
        runs = [self._runs[key] for key in sorted(self._runs)]
        runs.sort(key=lambda run: run.statement.role not in ("import", "constant"))
        lines = list(self._frozen)
        self._places = ["A variable of the notebook"] * len(lines)
        for run in runs:
            span = run.statement.lines
            if run.lines[0][:1].isspace():  # under an `if` that has held
                lines.append("if True:")
                self._places.append(f"In [{run.count}]")
            lines += run.lines
            numbers = range(span.start, span.stop)
            self._places += [f"In [{run.count}], line {number + 1}" for number in numbers]
        return "\n".join([*lines, "pass\n"])

    def located(self, message: str) -> str:
        """The message, with each place given as the cell and the line in it."""
        return _PLACE.sub(lambda match: [*self._places, "The end"][int(match[1]) - 1], message)

    def _gather(self, name: str) -> None:
        if name in self._seen or name not in self._values:
            return
        self._seen.add(name)
        value, runs = self._values[name], self._runs_binding(name)
        if runs and _still_holds(runs[-1].statement, value):
            self._take(runs[-1])
        elif frozen := self._freeze(name, value):
            self._frozen.append(frozen)
        elif runs:
            # The last cell that names it may have failed before it got that far.
            last = max(runs, key=lambda run: (_defines(run, value), run.count, run.statement.line))
            self._take(last)
            if inspect.isclass(value) or not callable(value):
                self._take_changes(name, last, inspect.isclass(value))
            # Such as `entropy = np.vectorize(entropy)`.
            for run in reversed(runs[: runs.index(last)]):
                if last.statement.role != "code" or name not in last.statement.reads_now:
                    break
                self._take(last := run)

    def _take_changes(self, name: str, definition: _Executed, is_class: bool) -> None:
        """Take later statements such as `Ridge.predict = predict` or `model.fit(X, y)`."""
        for run in (item for runs in self._parsed.values() for item in runs):
            is_later = (run.count, run.statement.line) > (
                definition.count,
                definition.statement.line,
            )
            effects = run.statement.effects
            if is_later and name in (effects.stores if is_class else effects.changes):
                self._take(run)

    def _take(self, run: _Executed) -> None:
        self._runs[run.count, run.statement.line] = run

    def _runs_binding(self, name: str) -> list[_Executed]:
        for count, cell in self._cells.items():
            if count not in self._parsed and name in cell:
                source = parse(_FILE, FileText(f"{cell}\n", [(1, 1)]))
                runs = (
                    _Executed(count, item, source.lines[item.lines]) for item in source.statements
                )
                self._parsed[count] = [run for run in runs if not run.statement.broken]
        return [
            run
            for count in sorted(self._parsed)
            for run in self._parsed[count]
            if name in run.statement.binds | run.statement.effects.imports
        ]

    def _freeze(self, name: str, value: Any) -> str:
        """A line that makes the value again. Empty if that takes code from the notebook."""
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {name}"
        if type(value) is str:
            return f"{name} = {value!r}"
        try:
            data = pickle.dumps(value)
        except Exception:  # Each class has its own way to refuse.
            return ""
        if len(data) > _MAX_VALUE or self._values.get("__name__", "__main__").encode() in data:
            return ""
        # It is unpickled in the sandbox, as part of the learner's own code.
        return f'{name} = __import__("pickle").loads(bytes.fromhex("""{data.hex()}"""))'


def names_for(exercises: Iterable[Exercise]) -> set[str]:
    """The exercises' names, and their chapters' functions and classes, which a check may call."""
    names = set[str]()
    for item in exercises:
        definitions = {*item.chapter.code_ids, *item.chapter.given_classes}
        names |= {*item.names, *definitions.difference(item.chapter.variables)}
    return names


def _still_holds(statement: Statement, value: Any) -> bool:
    """Whether the statement is an import or a constant that gives this very value."""
    node = statement.node
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and statement.role == "constant":
        with contextlib.suppress(ValueError):
            typed = ast.literal_eval(node.value)
            return type(typed) is type(value) and repr(typed) == repr(value)
    if isinstance(node, ast.ImportFrom):
        module = sys.modules.get(node.module or "")
        return any(getattr(module, alias.name, node) is value for alias in node.names)
    return isinstance(node, ast.Import) and any(
        value is sys.modules.get(alias.name if alias.asname else alias.name.partition(".")[0])
        for alias in node.names
    )


def _defines(run: _Executed, value: Any) -> bool:
    """Whether the function was compiled from this very statement."""
    if not (inspect.isfunction(value) and isinstance(run.statement.node, ast.FunctionDef)):
        return False
    with contextlib.suppress(OSError, SyntaxError):
        return ast.dump(ast.parse(inspect.getsource(value)).body[0]) == ast.dump(run.statement.node)
    return False


def _own_modules() -> dict[str, bytes]:
    """The learner's own files that the kernel has imported."""
    found, here = {}, Path.cwd()
    for name, module in list(sys.modules.items()):
        # Not getattr, which makes a lazy module load.
        file = inspect.getattr_static(module, "__file__", None)
        if isinstance(file, str) and file.startswith(str(here)) and file.endswith(".py"):
            stem = name.replace(".", "/")
            for path in (f"{stem}.py", f"{stem}/__init__.py"):
                if here / path == Path(file) and (here / path).is_file():
                    found[path] = (here / path).read_bytes()
    return found
