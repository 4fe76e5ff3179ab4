"""Splits each exercise of a reference into its statement and its solution."""

import ast
import functools
import itertools
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.course.model import STUBS, Chapter
from grader.course.parsing import parse_python
from grader.course.variables import GIVEN, HEADING, names_in
from grader.errors import InputError

_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Body:
    """What students write of a function, a method, or the code that assigns some variables."""

    name: str
    text: str
    indent: str
    is_decorated: bool

    def replaced(self, code: str) -> str:
        return textwrap.indent(textwrap.dedent(code).rstrip(), self.indent) + "\n"


@dataclass(frozen=True)
class Definition:
    """One exercise's source in the reference."""

    pieces: tuple[str | Body, ...]
    """Its text in order: a string is given to students, and a Body is for them to write."""
    docstring: str
    parameters: tuple[str, ...]
    is_class: bool
    last_line: int = 0
    """Where its variables are read, if it asks for any."""
    assigned: tuple[str, ...] = ()
    """The variables that the solution assigns. It only changes the others."""

    @cached_property
    def text(self) -> str:
        return self.filled(lambda body: body.text)

    @property
    def bodies(self) -> list[Body]:
        return [piece for piece in self.pieces if isinstance(piece, Body)]

    def filled(self, fill: Callable[[Body], str]) -> str:
        return "".join(fill(piece) if isinstance(piece, Body) else piece for piece in self.pieces)

    def with_body(self, code: str) -> str:
        """Its text with this code in place of every body."""
        return self.filled(lambda body: body.replaced(code))


def definitions_of(chapter: Chapter) -> dict[str, Definition]:
    path = chapter.reference or chapter.folder / STUBS
    classes = tuple((name, chapter.given.get(name, ())) for name in chapter.class_ids)
    definitions = _split(
        chapter.source, path, classes, frozenset((chapter.origin or chapter).code_ids)
    )
    if chapter.reference and (unparsed := set(chapter.code_ids) - definitions.keys()):
        where = chapter.places(min(unparsed))[0]
        raise InputError(f"{where}: this line of a string looks like an exercise. Indent it.")
    return definitions


@functools.lru_cache(maxsize=64)
def _without_bodies(source: str, definitions: tuple[Definition, ...]) -> str:
    text = source.rstrip("\n") + "\n"
    for item in definitions:
        text = text.replace(item.text, item.filled(lambda body: "\n" * body.text.count("\n")))
    return text


def given_code(chapter: Chapter) -> str:
    """The reference, with blank lines for all that students write."""
    return _without_bodies(chapter.source, tuple(definitions_of(chapter).values()))


def reference_for(chapter: Chapter, code: str) -> str:
    """The chapter's reference, less the exercises that neither `code` nor the rest mentions."""
    unused = {x: y for x, y in definitions_of(chapter).items() if x not in chapter.variables}
    pending = [code, _without(chapter.source, unused.values())]
    while pending:
        text = pending.pop()
        pending += [unused.pop(name).text for name in list(unused) if name in text]
    return _without(chapter.source, unused.values())


def _without(source: str, definitions: Iterable[Definition]) -> str:
    source += "\n"
    for definition in definitions:
        # As many lines, so that a traceback still points into the file.
        source = source.replace(definition.text, "\n" * definition.text.count("\n"))
    return source


@functools.lru_cache(maxsize=64)
def _split(
    source: str, path: Path, classes: tuple[tuple[str, tuple[str, ...]], ...], ids: frozenset[str]
) -> dict[str, Definition]:
    lines, given = [line + "\n" for line in source.split("\n")], dict(classes)
    definitions, starts, tree = {}, [], parse_python(source, path)
    for node in tree.body:
        is_async = isinstance(node, ast.AsyncFunctionDef) and not node.name.startswith("_")
        if isinstance(node, _Function) and (node.name in ids or is_async):
            functions, parameters = [node], (*node.args.posonlyargs, *node.args.args)
        elif isinstance(node, ast.ClassDef) and node.name in given:
            functions, parameters = (
                [x for x in methods_of(node) if x.name not in given[node.name]],
                (),
            )
        else:
            continue
        if found := next(_faults(node, functions, lines), None):
            faulty, fault = found
            raise InputError(f"{path}:{faulty.lineno}: {faulty.name} {fault}")
        definitions[node.name] = Definition(
            tuple(_pieces(node, functions, lines)),
            ast.get_docstring(node) or "",
            tuple(item.arg for item in parameters),
            isinstance(node, ast.ClassDef),
        )
        starts.append(_first_line(node))
    headings = [at for at, line in enumerate(lines) if HEADING.match(line)]
    for start in headings:
        end = min(at for at in (*starts, *headings, len(lines)) if at > start)
        name, definition = _variables(tree, lines, start, end, path)
        definitions[name] = definition
    return definitions


def _variables(
    tree: ast.Module, lines: list[str], start: int, end: int, path: Path
) -> tuple[str, Definition]:
    """The comment that begins with the heading is the statement. All below it is the solution."""
    heading, where = HEADING.match(lines[start]), f"{path}:{start + 1}"
    assert heading is not None
    names, code = names_in(heading), [x for x in tree.body if start < x.lineno <= end]
    first = next((at for at in range(start, end) if lines[at][0] != "#"), end)
    if not (statement := " ".join(line.strip("# \n") for line in lines[start + 1 : first]).strip()):
        raise InputError(f"{where}: {names[0]} has no statement. Write it as a comment just below.")
    if any(x.lineno <= start < (x.end_lineno or 0) for x in tree.body):
        raise InputError(f"{where}: this heading is inside a statement. Move it to the top level.")
    given = next((at for at in range(first, end) if GIVEN.match(lines[at])), end)
    solution = [item for item in code if item.lineno <= given]
    parts = (part for item in solution for part in ast.walk(item))
    used = {(x.id, type(x.ctx)) for x in parts if type(x) is ast.Name}
    if path.name != STUBS and (unused := set(names) - {name for name, _ in used}):
        name = min(unused)
        raise InputError(f"{where}: the code below does not assign {name}. Write its solution.")
    assigned = tuple(name for name in names if (name, ast.Store) in used)
    text = "".join(lines[first:end]).rstrip() + "\n"
    body = Body(names[0], "".join(lines[first:given]).rstrip() + "\n", "", False)
    pieces = ("".join(lines[start:first]), body, text.removeprefix(body.text))
    return names[0], Definition(pieces, statement, (), False, code[-1].end_lineno or 0, assigned)


def methods_of(node: ast.ClassDef) -> Iterator[_Function]:
    """Yield the methods that have code, at any depth, as in an inner class or under an `if`."""
    pending: list[ast.AST] = list(node.body)
    while pending:
        if not isinstance(item := pending.pop(0), _Function):
            pending[:0] = ast.iter_child_nodes(item)
        elif _code_of(item):
            yield item


def _code_of(node: _Function) -> list[ast.stmt]:
    return node.body[ast.get_docstring(node) is not None :]


def _faults(
    node: _Function | ast.ClassDef, functions: list[_Function], lines: list[str]
) -> Iterator[tuple[_Function | ast.ClassDef, str]]:
    if not ast.get_docstring(node):
        advice = "or, if it is a helper, start its name with an underscore"
        yield node, f"has no docstring. Write the exercise's statement there, {advice}."
    if not functions:
        yield node, "has no method for students to write. Add one, or take one out of `given`."
    for function in functions:
        if isinstance(function, ast.AsyncFunctionDef):
            yield function, "is async, and an exercise is a plain function. Drop `async`."
        code = _code_of(function)
        if not code or lines[code[0].lineno - 1].encode()[: code[0].col_offset].strip():
            yield function, "has no body on lines of its own. Write the solution there."


def _pieces(
    node: _Function | ast.ClassDef, functions: list[_Function], lines: list[str]
) -> Iterator[str | Body]:
    done = _first_line(node)
    for function in functions:
        first = _code_of(function)[0]
        # Comments above the first statement and below the last belong to the solution.
        start = _first_line(first)
        if ast.get_docstring(function) is not None:
            start = function.body[0].end_lineno or start
        else:
            start -= len(list(itertools.takewhile(_is_no_code, reversed(lines[:start]))))
        end = _end_with_comments(function, lines)
        indent = lines[first.lineno - 1][: first.col_offset]
        yield "".join(lines[done:start])
        yield Body(function.name, "".join(lines[start:end]), indent, bool(function.decorator_list))
        done = end
    yield "".join(lines[done : _end_with_comments(node, lines)])


def _first_line(node: ast.stmt) -> int:
    """The statement's first line, with its decorators, counted from 0."""
    return min(item.lineno for item in [node, *getattr(node, "decorator_list", [])]) - 1


def _end_with_comments(node: ast.stmt, lines: list[str]) -> int:
    end = node.end_lineno or 0
    for at in itertools.takewhile(lambda at: _is_no_code(lines[at]), range(end, len(lines))):
        if not lines[at].strip():
            continue
        if lines[at].index("#") <= node.col_offset:
            break
        end = at + 1
    return end


def _is_no_code(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")
