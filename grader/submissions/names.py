"""Which global names a piece of code reads, binds and may change, and what it imports."""

import ast
import builtins
import opcode
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

from grader.sandbox.protocol import RUN

ANY = "*"
"""Stands for names that cannot be told without running the code."""
BUILTINS = frozenset(vars(builtins))

_NAMESPACES = ("globals", "vars", "locals")
_LOAD_NAME, _LOAD_GLOBAL = opcode.opmap["LOAD_NAME"], opcode.opmap["LOAD_GLOBAL"]
_LOADS = re.compile(b"[%s]" % re.escape(bytes([_LOAD_NAME, _LOAD_GLOBAL])))
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Import(NamedTuple):
    module: str
    """The module as written, without leading dots. For a file that is run, its path."""
    name: str | None = None
    """What is taken from it: a name, ANY, or None for the module itself."""
    is_run: bool = False
    shares_globals: bool = False


@dataclass
class Effects:
    """What a statement does to global names."""

    binds: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    """Those of `binds` that a `def` makes."""
    imports: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)
    """The names whose items or attributes it assigns."""
    changes: set[str] = field(default_factory=set)
    """Names and attributes whose values it may change: by a store, a method, a call or an alias."""


def loaded(code: CodeType) -> set[str]:
    """The globals that this code object reads, without nested ones. `dis` is too slow for this."""
    names, instructions = set(), code.co_code
    for match in _LOADS.finditer(instructions):
        if (at := match.start()) % 2 == 0:
            index = instructions[at + 1]
            if at and instructions[at - 2] == opcode.EXTENDED_ARG:
                index += instructions[at - 1] << 8
            # The lowest bit of a LOAD_GLOBAL's argument is a flag.
            names.add(code.co_names[index >> (instructions[at] == _LOAD_GLOBAL)])
    return names


def has_import(code: CodeType) -> bool:
    return opcode.opmap["IMPORT_NAME"] in code.co_code[::2]


def strings(constants: Iterable[object]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, str):
            yield constant
        elif isinstance(constant, tuple | frozenset):
            yield from strings(constant)


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)


def effects(statement: ast.stmt) -> Effects:
    """What running the statement does."""
    if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:  # most are
        return Effects({statement.name}, {statement.name})
    found = Effects()
    pending: list[tuple[ast.AST, bool]] = [(statement, True)]
    while pending:
        node, is_global = pending.pop()
        children = list(ast.iter_child_nodes(node))
        _note_changes(node, found)
        if isinstance(node, ast.alias) and is_global:
            found.imports.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and is_global and not isinstance(node.ctx, ast.Load):
            found.binds.add(node.id)
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and is_global and node.name:
            found.binds.add(node.name)
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            if is_global:
                found.binds.add(node.name)
                found.functions.update([node.name] if isinstance(node, _FUNCTIONS) else [])
            for decorator in node.decorator_list:
                found.changes.update(_path(decorator)[:-1])
            is_global = False
            if not isinstance(node, ast.ClassDef):
                children = list(node.decorator_list)
        elif isinstance(node, (*_COMPREHENSIONS, ast.Lambda)):
            is_global = False
        pending += ((child, is_global) for child in children)
    found.changes |= found.stores
    return found


def effects_of_calls(parts: list[ast.AST], reads: set[str]) -> Effects:
    """What the functions among these nodes do to the globals that they read or declare.

    A call whose result is used is taken to change nothing, or every answer would seem to.
    """
    found, declared = Effects(), {ANY}
    for node in parts:
        if isinstance(node, ast.Global):
            declared.update(node.names)
            found.stores.update(node.names)
        elif isinstance(node, ast.Expr):
            _note_changes(node, found)
            _note_changes(node.value, found)
        elif isinstance(node, ast.Attribute | ast.Subscript):
            _note_changes(node, found)
    known = reads | declared
    return Effects(stores=found.stores & known, changes=(found.changes | found.stores) & known)


def imports(statement: ast.stmt) -> Iterator[Import]:
    """Yield every import in the statement, at any depth."""
    for node in ast.walk(statement):
        match node:
            case ast.Import(aliases):
                yield from (Import(alias.name) for alias in aliases)
            case ast.ImportFrom(module, aliases):
                yield from (Import(module or "", alias.name) for alias in aliases)
            case ast.Call(ast.Name(called), [ast.Constant(str(path)), ast.Constant(shared)]):
                yield from [Import(path, ANY, True, bool(shared))] if called == RUN else []


def _note_changes(node: ast.AST, found: Effects) -> None:
    changed: list[ast.expr] = []
    match node:
        case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
            if not isinstance(context, ast.Load):
                found.stores.update(_path(node)[:1])
                changed = [node]
        case ast.Call(ast.Name("exec")):
            found.stores.add(ANY)
        case ast.Call(ast.Name("setattr"), [target, *_]):
            found.stores.update([ANY] if "modules" in _path(target) else _path(target)[:1])
        case ast.Call(ast.Name(called), args, keywords) if called not in BUILTINS:
            changed = [*args, *(item.value for item in keywords)]
        case ast.Call(ast.Attribute(receiver, method), keywords=keywords):
            changed = [receiver, *(item.value for item in keywords if item.arg == "out")]
            if method in ("update", "setdefault") and _path(receiver) == [ANY]:
                found.stores.add(ANY)
        case ast.Expr(ast.Call(ast.Attribute(), args)):  # called for its effect alone
            changed = args
        case ast.Assign(value=alias) | ast.For(iter=alias) if not isinstance(alias, ast.Call):
            changed = [alias]
    for item in changed:
        found.changes.update(_path(item))


def _path(node: ast.expr) -> list[str]:
    """The names in an expression: `a`, `b` and `c` for `a.b[0].c`."""
    names: list[str] = []
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _NAMESPACES:
            return [ANY, *names[::-1]]
        names += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.func if isinstance(node, ast.Call) else node.value
    return [node.id, *names[::-1]] if isinstance(node, ast.Name) else []
