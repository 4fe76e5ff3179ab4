"""Puts together the statements that a sandbox runs for some answers."""

import ast
import marshal
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum, auto

from grader.results import Status
from grader.sandbox.protocol import KEEP, LoadStep, Module
from grader.submissions.names import BUILTINS
from grader.submissions.reach import reach_of_file
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer, Submission
from grader.submissions.variable_spans import given_after

Place = tuple[str, int]
"""A file's path, and the position of a statement in it."""

_EXITS = frozenset(["exit", "quit", "SystemExit"])
_HANGS_BEFORE_DROPPING = 3
"""After this many statements have hung, the code below them is left out unseen."""


class RunMode(Enum):
    """The ways in which an author may have run their files."""

    MAIN = auto()
    """Run what the answers reach, as the main program. A failed statement stops no other."""
    IMPORTED = auto()
    """Like MAIN, but a script is imported, so `__name__` is not `__main__`."""
    WHOLE = auto()
    """Run every statement, in case one changes a value in a way that `reach` cannot see."""
    ABORTING = auto()
    """Like WHOLE, but an error ends a notebook's cell, and `exit` ends a script."""


class Program:
    def __init__(
        self,
        submission: Submission,
        names: Iterable[str],
        mode: RunMode = RunMode.MAIN,
        also_read: Mapping[str, list[int]] | None = None,
    ) -> None:
        """`also_read` has, by exercise, more positions at which to keep its variables."""
        self.submission, self.mode, self._also_read = submission, mode, also_read or {}
        answers = {name: submission.answer(name) for name in names}
        self.answers = {name: item for name, item in answers.items() if isinstance(item, Answer)}
        self.answers |= {name: item for item in self.answers.values() for name in item.variables}
        self.homes = {name: answer.home.path for name, answer in self.answers.items()}
        self.variables = [name for name, item in self.answers.items() if item.variables]
        self.hung: dict[Place, str] = {}
        """The statements that ended an earlier process, each with what it did."""
        self._reaches = [answer.reach for answer in self.answers.values()]
        if mode in (RunMode.WHOLE, RunMode.ABORTING):
            homes = dict.fromkeys(item.home for item in self.answers.values())
            self._reaches += [reach_of_file(submission.codebase, item) for item in homes]

    @property
    def exercises(self) -> list[str]:
        """The ids of the exercises that it runs or needs."""
        needed = set().union(*(reach.names for reach in self._reaches))
        own = (name for name in self.answers if name not in self.variables)
        return [*own, *(needed & self.submission.chapters.keys())]

    @property
    def seconds(self) -> float:
        """The time limit of the `variable` exercises whose top-level code it needs."""
        homes, needed = self.submission.variables, set[str]()
        for name in (x for reach in self._reaches for x in homes.keys() & reach.names):
            needed.add(homes[name].variables[name][0])
        return sum(x.seconds for name in needed for x in homes[name].exercises if x.id == name)

    def modules(self, replaced: Collection[str] = ()) -> list[Module]:
        """The files to send to a sandbox. `replaced` names what the reference serves instead."""
        positions: dict[Source, set[int]] = defaultdict(set)
        imports: dict[Source, dict[str, str]] = defaultdict(dict)
        for reach in self._reaches:
            for source, own in reach.positions.items():
                positions[source] |= own
                imports[source] |= reach.modules.get(source, {})
        undefined = sorted(set().union(*(reach.undefined for reach in self._reaches)))
        return [
            Module(
                source.path,
                self._with_variables(source, list(self._steps(source, own)), replaced),
                imports[source],
                undefined,
                is_main=bool(source.code.cells) or self.mode is not RunMode.IMPORTED,
                is_notebook=bool(source.code.cells),
            )
            for source, own in positions.items()
        ]

    def is_dropped(self, source: Source, index: int) -> bool:
        """Whether the statement is left out because too many above it have hung."""
        if len(self.hung) < _HANGS_BEFORE_DROPPING or (source.path, index) in self.hung:
            return False
        is_below = any(path == source.path and hung < index for path, hung in self.hung)
        return is_below and source.statements[index].role == "code"

    def _steps(self, source: Source, positions: set[int]) -> Iterator[LoadStep]:
        aborting = set()
        if self.mode is RunMode.ABORTING:
            reached = set().union(
                *(x.reach.positions.get(source, ()) for x in self.answers.values())
            )
            aborting = _cells_that_may_abort(source, reached)
        never_run = aborting and aborting & _broken_cells(source)
        # A leftover stub comes first, so that whatever else binds its name replaces it.
        for index in sorted(positions, key=lambda i: (source.statements[i].role != "stub", i)):
            item = source.statements[index]
            cell = source.cell(item.line) if source.cell(item.line) in aborting else None
            is_left_out = (source.path, index) in self.hung or self.is_dropped(source, index)
            if not (item.broken or is_left_out or cell in never_run):
                yield LoadStep(index, item.code, self._binds(item), item.may_hang, cell)

    def _with_variables(
        self, source: Source, steps: list[LoadStep], replaced: Collection[str]
    ) -> list[LoadStep]:
        """Adds the steps that keep a variable's value, and that put the course's in its place."""
        added: list[tuple[int, str]] = []
        for name in (x for x in self.submission.variables if getter_of(x) in replaced):
            answer = self.submission.answer(name)
            ends = []
            if isinstance(answer, Answer) and answer.source is source:
                ends = [*given_after(source, answer.statement, answer.end), answer.end]
            code = f'{name} = __import__("pickle").loads({getter_of(name)}())'
            added += [(end, code) for end in (0, *ends)]
        for name in (x for x in self.variables if self.answers[x].source is source):
            answer = self.answers[name]
            added.append((answer.end, f"{KEEP}({name!r}, None, {name})"))
            ends = self._also_read.get(answer.variables[0], [])
            added += [(end, f"{KEEP}({name!r}, {end}, {name})") for end in ends]
        for end, code in added:
            own = (x.index for x in steps)
            is_later = (x >= end and source.statements[x].role != "stub" for x in own)
            at = next((at for at, later in enumerate(is_later) if later), len(steps))
            compiled = marshal.dumps(compile(code, "<mlkata>", "exec"))
            # `<kept>` is never bound, so the step runs again if an earlier one is retried.
            steps.insert(at, LoadStep(-1, compiled, ["<kept>"], False, None))
        return steps

    def _binds(self, statement: Statement) -> list[str]:
        imported = [name for name, item in self.answers.items() if item.statement is statement]
        return [*statement.binds, *imported]


def getter_of(variable: str) -> str:
    """The name of the function that gives the course's value of it, pickled."""
    return f"__course_{variable}__"


def may_differ(answer: Answer, mode: RunMode, status: Status) -> bool:
    """Whether that run mode can give the answer another verdict than `MAIN` did."""
    reach = answer.reach
    if mode is RunMode.IMPORTED:
        return any(_reads_module_name(item) and not source.code.cells for source, item in reach)
    if mode is RunMode.ABORTING:
        return any(_cells_that_may_abort(*item) for item in reach.positions.items())
    if answer.variables:  # all their values are tried in one whole run, at the end
        return False
    # A wrong value that comes of functions and constants alone is wrong whatever else runs.
    has_state = any(item.role == "code" for _, item in reach)
    return (status in ("error", "todo") or (status == "failed" and has_state)) and any(
        item.role in ("code", "import") and index not in positions
        for source, positions in reach.positions.items()
        for index, item in enumerate(source.statements)
    )


def _reads_module_name(statement: Statement) -> bool:
    """Whether its text reads `__name__`. The bytecode of every class does, to set `__module__`."""
    return "__name__" in statement.reads and any(
        isinstance(part, ast.Name) and part.id == "__name__" for part in statement.parts
    )


def _cells_that_may_abort(source: Source, positions: set[int]) -> set[int]:
    """The cells that may end early, before one of these statements replaces a value."""
    ends, cells = _first_ends(source), set()
    for index in positions:
        cell = source.cell((item := source.statements[index]).line)
        if ends.get(cell, index) < index and any(
            _overwrites(source, index, x) for x in item.writes
        ):
            cells.add(cell)
    return cells


def _first_ends(source: Source) -> dict[int, int]:
    """For each cell, the position of the first statement that may end it."""
    ends: dict[int, int] = dict.fromkeys(_broken_cells(source), -1)
    for index, item in enumerate(source.statements):
        if item.may_hang and (source.code.cells or not _EXITS.isdisjoint(item.words)):
            ends.setdefault(source.cell(item.line), index)
    return ends


def _overwrites(source: Source, index: int, name: str) -> bool:
    text = source.text_of(source.statements[index])
    earlier = (source.statements[i] for i in source.writers[name] if i < index)
    return name in BUILTINS or any(x.role != "stub" and source.text_of(x) != text for x in earlier)


def _broken_cells(source: Source) -> set[int]:
    broken = (item for item in source.statements if item.broken and source.code.cells)
    return {source.cell(item.line) for item in broken}
