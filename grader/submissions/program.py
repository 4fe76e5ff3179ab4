"""Puts together the statements that a sandbox runs for some answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.sandbox.protocol import Module, Step
from grader.submissions.names import BUILTINS
from grader.submissions.reach import Reach, reach_of_file
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer, Submission

Place = tuple[str, int]
"""A file's path, and the position of a statement in it."""

_HANGS_BEFORE_DROPPING = 3
"""After this many statements have hung, the code below them is left out unseen."""


class Program:
    """What the answers to `names` reach, run as the main program, each statement whatever fails.

    The `other_reading` is the second way in which the author may have run the files: a script is
    imported, and a notebook is run whole, where an error ends its cell.
    """

    def __init__(
        self, submission: Submission, names: Iterable[str], *, other_reading: bool = False
    ) -> None:
        self.submission, self._is_other_reading = submission, other_reading
        answers = {name: submission.answer(name) for name in names}
        self.answers = {name: item for name, item in answers.items() if isinstance(item, Answer)}
        self.homes = {name: answer.home.path for name, answer in self.answers.items()}
        self.hung: dict[Place, str] = {}
        """The statements that ended an earlier process, each with what it did."""
        self._reaches = [answer.reach for answer in self.answers.values()]
        if other_reading:
            notebooks = {item.home for item in self.answers.values() if item.home.code.cells}
            self._reaches += [reach_of_file(submission.codebase, item) for item in notebooks]

    @property
    def exercises(self) -> list[str]:
        """Those among the names that it needs."""
        needed = set().union(*(reach.names for reach in self._reaches))
        return [*self.answers, *(needed & self.submission.chapters.keys())]

    def modules(self) -> list[Module]:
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
                list(self._steps(source, own)),
                imports[source],
                undefined,
                is_main=bool(source.code.cells) or not self._is_other_reading,
            )
            for source, own in positions.items()
        ]

    def is_dropped(self, source: Source, index: int) -> bool:
        """Whether it is left out for no fault of its own."""
        if len(self.hung) < _HANGS_BEFORE_DROPPING or (source.path, index) in self.hung:
            return False
        is_below = any(path == source.path and hung < index for path, hung in self.hung)
        return is_below and source.statements[index].role == "code"

    def _steps(self, source: Source, positions: set[int]) -> Iterator[Step]:
        by_cell = self._is_other_reading and bool(source.code.cells)
        never_run = _broken_cells(source) if by_cell else set()
        # A leftover stub comes first, so that whatever else binds its name replaces it.
        for index in sorted(positions, key=lambda i: (source.statements[i].role != "stub", i)):
            item = source.statements[index]
            cell = source.cell(item.line) if by_cell else None
            is_left_out = (source.path, index) in self.hung or self.is_dropped(source, index)
            if not (item.broken or is_left_out or cell in never_run):
                yield Step(index, item.code, self._binds(item), item.may_hang, cell)

    def _binds(self, statement: Statement) -> list[str]:
        imported = [name for name, item in self.answers.items() if item.statement is statement]
        return [*statement.binds, *imported]


def has_other_reading(reach: Reach) -> bool:
    """Whether the other reading can give a name another value."""
    for source, positions in reach.positions.items():
        own = [source.statements[index] for index in positions]
        if not source.code.cells:
            if any("__name__" in item.reads for item in own):
                return True
            continue
        risky: dict[int, int] = {}
        for item in source.statements[::-1]:
            if item.role in ("code", "broken"):
                risky[source.cell(item.line)] = item.line
        broken = _broken_cells(source)
        for index, item in zip(positions, own, strict=True):
            cell = source.cell(item.line)
            may_not_run = cell in broken or risky.get(cell, item.line) < item.line
            if may_not_run and any(_overwrites(source, index, name) for name in item.writes):
                return True
    return False


def _overwrites(source: Source, index: int, name: str) -> bool:
    earlier = (source.statements[i] for i in source.writers[name] if i < index)
    return name in BUILTINS or any(item.role != "stub" for item in earlier)


def _broken_cells(source: Source) -> set[int]:
    return {source.cell(item.line) for item in source.statements if item.broken}
