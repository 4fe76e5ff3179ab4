"""A student's answer: as it was written, and with names, comments and layout set aside."""

import ast
import builtins
import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import printable, shorten

_LONGEST_SHOWN = 8_000
_BUILTINS = frozenset(vars(builtins))
_DECORATION = ("annotation", "returns", "ctx", "type_comment", "kind", "simple")


@dataclass(frozen=True, slots=True)
class Shape:
    digest: bytes
    size: int
    """About how many operators, names and numbers it has."""
    lines: frozenset["Shape"] = field(default=frozenset(), compare=False)
    """The shape of each line of code by itself, which is the same wherever the line stands."""


def written(answer: Answer, given: Collection[str] | None = None) -> str:
    """Without its docstring. With `given`, the student's own helpers follow it."""
    statements = [answer.statement] if given is None else _with_helpers(answer, given)
    lines = answer.source.text.split("\n")
    parts = []
    for statement in statements:
        numbers = list(range(len(lines))[statement.lines])
        node = statement.node
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if node.lineno < first and last < node.body[1].lineno:
                numbers = [number for number in numbers if not first <= number + 1 <= last]
        parts.append("\n".join(lines[number] for number in numbers))
    return printable(shorten("\n\n".join(parts), _LONGEST_SHOWN))


def shape_of(answer: Answer, given: Collection[str]) -> Shape:
    """`given` names what is not the student's own helper: given code and other exercises."""
    if (text := answer.text) is not None:
        tokens = re.findall(r"[^\W\d]+|\d+|[^\w\s*]", re.sub(r"#.*", "", text))
        return Shape(_digest(tokens), len(tokens) // 2)  # a syntax tree has no brackets to count
    nodes = [item.node for item in _with_helpers(answer, given) if item.node]
    lines = frozenset(_shape([line]) for node in nodes for line in _lines(node))
    return replace(_shape(nodes), lines=lines)


def _shape(nodes: Sequence[ast.AST]) -> Shape:
    tokens = list(_tokens(list(nodes)))
    return Shape(_digest(tokens), sum(token[0] == "(" for token in tokens))


def _digest(tokens: list[str]) -> bytes:
    return hashlib.sha256(ascii(tokens).encode()).digest()[:12]


def _lines(root: ast.AST) -> Iterator[ast.AST]:
    """Each simple statement, and what each loop or `if` tests."""
    for node in ast.walk(root):
        if isinstance(node, ast.If | ast.While):
            yield node.test
        elif isinstance(node, ast.For):
            yield node.iter
        elif isinstance(node, ast.stmt) and not (hasattr(node, "body") or _is_idle(node)):
            yield node


def _with_helpers(answer: Answer, given: Collection[str]) -> list[Statement]:
    """In the order in which they are first called, so that moving one changes nothing."""
    functions = {
        name: item
        for item in answer.source.statements
        for name in item.binds
        if item.role == "function" and name not in given
    }
    found = [answer.statement]
    for statement in found:
        if statement.node and not statement.reads.isdisjoint(functions):
            names = (node.id for node in ast.walk(statement.node) if isinstance(node, ast.Name))
            found += [functions.pop(name) for name in names if name in functions]
    return found


def _tokens(nodes: list[ast.AST]) -> Iterator[str]:
    names: dict[str, int] = {}
    pending: list[object] = [nodes]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            kept = [node for node in item if not _is_idle(node)]
            yield f"[{len(kept)}"
            pending += reversed(kept)
        elif isinstance(item, ast.AnnAssign) and item.value:
            pending.append(ast.Assign([item.target], item.value))
        elif isinstance(item, ast.AST):
            is_operator = isinstance(item, ast.operator | ast.unaryop | ast.cmpop | ast.boolop)
            yield f"{'.' if is_operator else '('}{type(item).__name__}"
            is_binder = isinstance(item, ast.arg | ast.FunctionDef)
            for part, value in reversed(list(ast.iter_fields(item))):
                if part == "id" or (is_binder and part in ("arg", "name")):
                    is_read = isinstance(getattr(item, "ctx", None), ast.Load)
                    is_builtin = is_read and value in _BUILTINS and value not in names
                    yield value if is_builtin else f"v{names.setdefault(value, len(names))}"
                elif part not in _DECORATION:
                    pending.append(value)
        else:
            yield f"={item:x}" if isinstance(item, int) else f"={item!r}"


def _is_idle(node: object) -> bool:
    """A docstring, a print or a `pass`."""
    if not isinstance(node, ast.Expr):
        return isinstance(node, ast.Pass)
    is_print = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "print"
    return is_print or isinstance(node.value, ast.Constant)
