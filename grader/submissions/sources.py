"""One file of a submission, split into statements."""

import __future__

import ast
import bisect
import functools
import marshal
import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from grader.submissions.cells import parse_notebook, parse_script
from grader.submissions.decoding import FileText
from grader.submissions.statements import Statement, analyse
from grader.submissions.syntax import parse_whole
from grader.text import one_line, shorten

_PARSING = threading.Lock()
"""A lock, as Python's parser and its warnings are not safe for several threads."""
_MAX_GIVEN = 10_000
_FIRST_ANSWER = re.compile(r"^(?:#.*\n){0,20}def [^_]", re.MULTILINE)


@dataclass(eq=False)
class Source:
    path: str
    code: FileText
    text: str
    """The file as plain Python, with the same line numbers as `code`."""
    statements: list[Statement]

    @cached_property
    def writers(self) -> dict[str, list[int]]:
        """For each name, the positions of the statements that write it."""
        return self._index(lambda item: item.writes)

    @cached_property
    def changers(self) -> dict[str, list[int]]:
        return self._index(lambda item: item.effects.changes)

    @cached_property
    def later_changers(self) -> dict[str, list[int]]:
        return self._index(lambda item: item.effects_later.changes)

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        return self._index(lambda item: item.words)

    @cached_property
    def settings(self) -> list[int]:
        """The positions of calls such as `np.seterr`. None count if all only silence warnings."""
        found = [index for index, item in enumerate(self.statements) if item.role == "setting"]
        return [] if all("ignore" in self.statements[i].strings for i in found) else found

    def _index(self, names: Callable[[Statement], Iterable[str]]) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for name in names(statement):
                index[name].append(position)
        return dict(index)

    def binding(self, name: str) -> list[Statement]:
        """The statements that define or assign the name."""
        writers = (self.statements[index] for index in self.writers.get(name, ()))
        return [item for item in writers if name in item.binds]

    def cell(self, line: int) -> int:
        """The position of the line's cell among the code cells. A script is one cell."""
        return max(bisect.bisect(self.code.cells, (line + 1, 0)) - 1, 0)

    def where(self, line: int) -> str:
        if not self.code.cells:
            return f"{self.path}, line {line}"
        first, number = self.code.cells[self.cell(line)]
        return f"{self.path}, cell {number}, line {line - first + 1}"

    def quote(self, line: int) -> str:
        """The place and, below it, the line as it was typed. Empty if there is no such line."""
        lines = self.code.text.split("\n")
        if not 1 <= line <= len(lines):
            return ""
        return f"{self.where(line)}\n    {shorten(one_line(lines[line - 1].strip()), 200)}"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def text_of(self, statement: Statement) -> str:
        return "\n".join(self.lines[statement.lines])

    def string_value(self, statement: Statement) -> str | None:
        """The text that the statement assigns, if it assigns a plain string."""
        node = statement.value
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            return None
        if "\\" not in self.text:
            return node.value
        # Without the r before the quotes, Python turns \frac and \beta into control characters.
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        typed = "\n".join(lines).encode()[node.col_offset :].decode()
        if typed[:3] in ('"""', "'''") and not re.search(r"\\\\[A-Za-z]", typed):
            return typed[3:].partition(typed[:3])[0]
        return node.value


def parse(path: str, code: FileText) -> Source:
    given: list[Statement] = []
    head = ""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        if code.cells:
            text, nodes = parse_notebook(code.text, [line for line, _ in code.cells])
        else:
            if first := _FIRST_ANSWER.search(code.text, 0, _MAX_GIVEN):
                head, given = _given_code(path, code.text[: first.start()])
            text, nodes = parse_script(code.text[len(head) :], head.count("\n"))
        own = [item for node in nodes for item in analyse(node, path)]
    return Source(path, code, head + text, given + own)


def compiled(path: str, text: str) -> bytes | None:
    """Code for a sandbox, or None if the text is no Python."""
    flags = __future__.annotations.compiler_flag
    with _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            return marshal.dumps(compile(text, path, "exec", flags, dont_inherit=True))
        except SyntaxError:
            return None


@functools.lru_cache(maxsize=32)
def _given_code(path: str, head: str) -> tuple[str, list[Statement]]:
    """Parse the code above the first answer. It is cached, as most of a class has the same."""
    if not isinstance(parse_whole(head), list):
        return "", []
    return head, [item for node in parse_script(head)[1] for item in analyse(node, path)]
