"""One top-level statement of a student's file: the unit that is run, or left out."""

import __future__

import ast
import marshal
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from grader.course.definitions import methods_of
from grader.sandbox.protocol import RUN
from grader.submissions import names
from grader.submissions.names import ANY, Effects, Import
from grader.submissions.syntax import Broken
from grader.text import IN_NAME

Role = Literal["function", "stub", "import", "constant", "setting", "code", "broken"]

_NAMED_IN_BROKEN_TEXT = re.compile(
    rf"^[ \t]*(?:def|class)\s+({IN_NAME}+)|\A({IN_NAME}+)\s*=", re.MULTILINE
)
_SETTINGS = ("seterr", "setrecursionlimit", "filterwarnings", "simplefilter")
_LOADED = ("numpy", "math", "collections", "collections.abc", "itertools", "typing")


@dataclass(eq=False)
class Statement:
    line: int
    role: Role
    effects: Effects
    """The effects of running it. A function's body is not run then."""
    node: ast.stmt | None = None
    broken: Broken | None = None
    code: bytes = b""
    reads_now: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """The globals that its functions read."""
    words: set[str] = field(default_factory=set)
    """Every global name and attribute in it."""
    strings: list[str] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    condition: str = ""
    """Under an `if`: the name that holds the outcome of its test."""
    outcome: bool = True
    """The outcome of that test on which it runs."""

    @property
    def binds(self) -> set[str]:
        """The names that it defines or assigns. Imports do not count."""
        return self.effects.binds

    @cached_property
    def writes(self) -> set[str]:
        """The names that it binds or imports, and those whose items or attributes it assigns."""
        runs = any(item.is_run for item in self.imports) and self.role == "code"
        return self.binds | self.effects.imports | self.effects.stores | ({ANY} if runs else set())

    @property
    def reads(self) -> set[str]:
        return self.reads_now | self.reads_later

    @property
    def value(self) -> ast.expr | None:
        return getattr(self.node, "value", None)

    @property
    def is_certain(self) -> bool:
        """Whether it is sure to bind its names, whatever went before."""
        return self.role in ("function", "constant") and not self.reads_now

    @property
    def may_hang(self) -> bool:
        if self.role == "import":
            return any(item.module not in _LOADED for item in self.imports)
        return self.role == "code" or bool(self.reads_now)

    @cached_property
    def effects_later(self) -> Effects:
        """What calling its functions may do to globals."""
        if self.node is None or self.role in ("import", "constant", "broken"):
            return Effects()
        return names.effects_of_calls(self.parts, self.reads_later)

    @cached_property
    def parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @property
    def lines(self) -> slice:
        """Where it stands among the lines of its file, counted from 0, with its decorators."""
        if self.node is not None:
            first, *_ = getattr(self.node, "decorator_list", None) or [self.node]
            return slice(first.lineno - 1, self.node.end_lineno)
        assert self.broken is not None
        own = self.broken.text.split("\n")
        while len(own) > 1 and own[-1].strip()[:1] in ("", "#"):
            own.pop()
        return slice(self.line - 1, self.line - 1 + len(own))


def analyse(top: ast.stmt | Broken, path: str) -> Iterator[Statement]:
    """Split a top-level node into statements.

    Each import of a list, and each statement under an `if`, can fail or be left out by itself.
    """
    if isinstance(top, Broken):
        found = {a or b for a, b in _NAMED_IN_BROKEN_TEXT.findall(top.text)}
        yield Statement(top.line, "broken", Effects(found), broken=top)
        return
    pending: list[tuple[ast.stmt, str, bool]] = [(top, "", True)]
    while pending:
        node, condition, outcome = pending.pop()
        if isinstance(node, ast.If):
            yield (test := _test(node, path, condition, outcome))
            name = min(test.binds, default="<if>")
            pending += [(item, name, False) for item in node.orelse[::-1]]
            pending += [(item, name, True) for item in node.body[::-1]]
        else:
            for part in _one_by_one(node):
                yield _compiled(part, [_under(part, condition, outcome)], path, condition, outcome)


def _one_by_one(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.Import) and len(node.names) > 1:
        yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and len(node.names) > 1:
        for alias in node.names:
            yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
    else:
        yield node


def _test(node: ast.If, path: str, condition: str, outcome: bool) -> Statement:
    """An `if` test as a statement.

    It sets a name to True or False, or None if it fails or is skipped.
    """
    words = (getattr(part, "id", "") for part in ast.walk(node.test))
    name = f"<if {zlib.crc32(' '.join([condition, *words]).encode()):x}>"

    def assign(value: ast.expr) -> ast.stmt:
        return _placed(ast.Assign([ast.Name(name, ast.Store())], value), node.test)

    test = assign(ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), node.test)))
    body = [assign(ast.Constant(None)), _under(test, condition, outcome)]
    return _compiled(test, body, path, condition, outcome)


def _under(node: ast.stmt, condition: str, outcome: bool) -> ast.stmt:
    if not condition:
        return node
    test = ast.Compare(ast.Name(condition, ast.Load()), [ast.Is()], [ast.Constant(outcome)])
    return ast.copy_location(ast.If(_placed(test, node), [node], []), node)  # type: ignore[arg-type]


def _placed(new: ast.AST, old: ast.AST) -> ast.stmt:
    for part in ast.walk(new):
        if not hasattr(part, "lineno"):
            ast.copy_location(part, old)
    return new  # type: ignore[return-value]


def _compiled(
    node: ast.stmt, body: list[ast.stmt], path: str, condition: str, outcome: bool
) -> Statement:
    try:
        # Annotations stay unevaluated, so that one from a missing package costs nothing.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module(body, []), path, "exec", flags, dont_inherit=True)
        packed, inner = marshal.dumps(code), list(names.nested(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, text = getattr(error, "lineno", 0) or node.lineno, getattr(error, "msg", error)
        broken = Broken(node.lineno, "", line, f"{type(error).__name__}: {text}")
        named = {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else set()
        return Statement(node.lineno, "broken", Effects(named), node, broken)
    statement = Statement(node.lineno, _role(node), names.effects(node), node, None, packed)
    statement.condition, statement.outcome = condition, outcome
    statement.reads_now = names.loaded(code)
    statement.reads_later.update(*map(names.loaded, inner))
    statement.words.update(code.co_names, *(item.co_names for item in inner))
    statement.strings = [text for item in (code, *inner) for text in names.strings(item.co_consts)]
    if RUN in statement.words or any(map(names.has_import, [code, *inner])):
        statement.imports = list(names.imports(node))
    return statement


def _role(node: ast.stmt) -> Role:
    match node:
        case ast.FunctionDef(body=body):
            return "stub" if all(map(_is_placeholder, body)) else "function"
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), value=value):
            return "constant" if _is_constant(value) else "code"
        case ast.Expr(ast.Call(ast.Attribute(attr=called) | ast.Name(called))):
            return "setting" if called in _SETTINGS else "code"
    return "code"


def leaves_unwritten(node: ast.ClassDef, methods: Iterable[str]) -> bool:
    """Whether each of these methods is still a stub in the class."""
    roles = {item.name: _role(item) for item in methods_of(node)}
    return all(roles.get(name) == "stub" for name in methods)


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and _is_constant(node.value))


def _is_constant(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Tuple):
        return all(map(_is_constant, node.elts))
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)
