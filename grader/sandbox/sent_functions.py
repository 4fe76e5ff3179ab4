"""Functions of a course that hold no secret, and so run beside the answer with no round trip.

They are sent as source, since a release's cases have to run on any version of Python.
"""

import ast
import builtins
import functools
import inspect
import linecache
import symtable
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, TypeVar

from grader.sandbox.values import Function, NotPlain, Ref, pack

_F = TypeVar("_F", bound=Function)
_MARK = "sandbox_statements"


def in_sandbox(function: _F) -> _F:
    """Mark a function that an answer may read. It can use libraries and other marked functions."""
    name = getattr(function, "__qualname__", repr(function))
    if not (inspect.isfunction(function) and name.isidentifier()):
        raise TypeError(f"in_sandbox takes a top-level function, which {name} is not")
    (definition,) = ast.parse(_source_of(function.__code__)).body
    assert isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef)
    if len(definition.decorator_list) > 1:
        raise TypeError(f"{name} is marked in_sandbox, so it can have no other decorator")
    definition.decorator_list = []
    source = ast.unparse(definition)
    used = sorted(set(_global_names(symtable.symtable(source, name, "exec"))) - {name})
    needed = [statement for other in used for statement in _statements_for(other, function)]
    vars(function)[_MARK] = tuple(dict.fromkeys([*needed, source]))
    return function


def _source_of(code: CodeType) -> str:
    """A function's source. `inspect.getsource` would first resolve every loaded module's path."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename)
    return "".join(inspect.getblock(lines[code.co_firstlineno - 1 :]))


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (x.get_name() for x in scope.get_symbols() if x.is_global() and x.is_referenced())
    for inner in scope.get_children():
        yield from _global_names(inner)


def _statements_for(name: str, user: Function) -> tuple[str, ...]:
    """What defines a global name in the sandbox. Nothing unmarked of the course's is sent."""
    if name not in user.__globals__ and name in vars(builtins):
        return ()
    value = user.__globals__.get(name)
    if inspect.ismodule(value) and is_installed_module(value.__name__):
        return (f"import {value.__name__} as {name}",)
    if inspect.isfunction(value) and _MARK in vars(value) and value.__name__ == name:
        return vars(value)[_MARK]
    raise TypeError(
        f"{user.__name__} is marked in_sandbox, and uses {name}, which is neither a library's "
        "module nor a marked function above it. Pass it in with functools.partial"
    )


def is_installed_module(name: str) -> bool:
    """False for a course's modules, which belong to a package that no import can find."""
    return getattr(sys.modules.get(name.partition(".")[0]), "__spec__", None) is not None


def as_source(value: Any, handle: int) -> Ref | None:
    """The `Ref` for a marked function, or for a `functools.partial` of one over data."""
    call = value if type(value) is functools.partial else functools.partial(value)
    if not (inspect.isfunction(call.func) and _MARK in vars(call.func)):
        return None
    if hasattr(call.func, "__wrapped__"):  # functools.wraps has copied the mark
        return None
    try:
        packed = pack(("\n".join(vars(call.func)[_MARK]), call.args, call.keywords))
    except NotPlain:
        return None
    return Ref(handle, "source", call.func.__name__, copy=packed)
