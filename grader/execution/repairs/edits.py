"""Edits of one definition. They change its text, since a mistake of precedence changes the tree."""

import ast
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from grader.submissions.sources import Source
from grader.submissions.statements import Statement

NUMPY = "__numpy__"
"""What an edit calls numpy, whatever the student calls it."""

Located = ast.expr | ast.stmt | ast.keyword
_Node = TypeVar("_Node", bound=ast.AST)


class CodeMistake(NamedTuple):
    name: str
    says: str


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    mistake: CodeMistake
    lines: tuple[int, ...]
    splices: tuple[Splice, ...]
    variant: str = ""
    """A mistake is often made twice, so edits of one mistake and variant are also tried together.
    """


@dataclass(frozen=True)
class Symptoms:
    """What the failure suggests."""

    error: str
    """The text of the exception, if there is one."""
    has_matrix: bool
    """Whether an argument or the right result has two axes or more."""


class EditableCode:
    """A student's function or class, with methods that make splices of its text."""

    def __init__(self, source: Source, statement: Statement) -> None:
        self.source, self.statement = source, statement
        # The parser counts columns in bytes.
        self._text = source.text_of(statement).encode()
        lengths = (len(line) + 1 for line in self._text.split(b"\n"))
        self._starts = [0, *itertools.accumulate(lengths)]

    def nodes(self, kind: type[_Node]) -> list[_Node]:
        return [node for node in self._parts if isinstance(node, kind)]

    @cached_property
    def _parts(self) -> list[ast.AST]:
        """Its nodes, without annotations, which are never evaluated."""
        parts = self.statement.parts
        notes = (getattr(x, "annotation", None) or getattr(x, "returns", None) for x in parts)
        unused = {inner for note in notes if note for inner in ast.walk(note)}
        return [node for node in parts if node not in unused]

    def calls(self, *names: str) -> Iterator[ast.Call]:
        return (node for node in self.nodes(ast.Call) if called(node) in names)

    def assignments(self) -> Iterator[tuple[str, ast.Assign]]:
        """Yield each assignment to one plain name, with that name."""
        for node in self.nodes(ast.Assign):
            if isinstance(target := node.targets[0], ast.Name):
                yield target.id, node

    @cached_property
    def changed_in_place(self) -> set[str]:
        stores = [x for x in self.nodes(ast.Subscript) if isinstance(x.ctx, ast.Store)]
        return {root_name(x) for x in (*stores, *(x.target for x in self.nodes(ast.AugAssign)))}

    def start(self, node: Located) -> int:
        return self._starts[node.lineno - 1 - self.statement.lines.start] + node.col_offset

    def end(self, node: Located) -> int:
        assert node.end_lineno is not None
        assert node.end_col_offset is not None
        return self._starts[node.end_lineno - 1 - self.statement.lines.start] + node.end_col_offset

    def replace(self, node: Located, text: str) -> tuple[Splice, ...]:
        return (Splice(self.start(node), self.end(node), text),)

    def wrap(self, node: Located, before: str, after: str) -> tuple[Splice, ...]:
        start, end = self.start(node), self.end(node)
        return Splice(start, start, before), Splice(end, end, after)

    def between(self, left: Located, right: Located, old: str, new: str) -> tuple[Splice, ...]:
        """Replaces the operator that stands between two nodes."""
        at = self._text.find(old.encode(), self.end(left), self.start(right))
        return (Splice(at, at + len(old), new),) if at >= 0 else ()

    def add_argument(self, call: ast.Call, text: str) -> tuple[Splice, ...]:
        at = self.end(call) - 1
        is_open = self._text[:at].rstrip().endswith((b"(", b","))
        return (Splice(at, at, text if is_open else f", {text}"),)

    def edited(self, splices: Iterable[Splice]) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(splices):
            pieces += [self._text[done:start], text.encode()]
            done = max(done, end)
        return b"".join([*pieces, self._text[done:]]).decode()


def edit(mistake: CodeMistake, node: Located, splices: Iterable[Splice], variant: str = "") -> Edit:
    return Edit(mistake, (node.lineno,), tuple(splices), variant)


def called(node: ast.AST) -> str:
    """`sum` for `sum(x)`, `np.sum(x)` and `x.sum()`. Empty for what is no call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def owner(call: ast.Call) -> str:
    """`np` for `np.sum(x)` and `np.linalg.norm(x)`. Empty for a plain name."""
    return root_name(call.func) if isinstance(call.func, ast.Attribute) else ""


def is_method(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(
            ast.Name("np" | "numpy" | "math" | "linalg") | ast.Attribute(_, "linalg")
        ):
            return False
    return isinstance(call.func, ast.Attribute)


def root_name(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def keyword(call: ast.Call, name: str) -> ast.keyword | None:
    return next((item for item in call.keywords if item.arg == name), None)


def may_be_array(node: ast.expr) -> bool:
    match node:
        case ast.UnaryOp(operand=operand):
            return may_be_array(operand)
        case ast.BinOp(left, _, right):
            return may_be_array(left) or may_be_array(right)
    is_plain = isinstance(node, ast.Constant | ast.List | ast.GeneratorExp)
    return not (is_plain or called(node) in ("len", "int", "float"))
