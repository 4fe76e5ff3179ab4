"""Finds all that an answer reaches: helpers, constants, modules and set-up code.

It runs nothing, and errs on the side of reaching too much.
"""

import ast
import bisect
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from grader.submissions.codebase import Codebase
from grader.submissions.names import ANY, BUILTINS, Import
from grader.submissions.sources import Source
from grader.submissions.statements import Statement

_END = sys.maxsize
_LOOK_UP_NAMES = frozenset(["globals", "eval", "exec"])
_LOOK_UP_MODULES = frozenset(["import_module", "__import__"])


@dataclass
class Reach:
    positions: dict[Source, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The positions of the reached statements in each file."""
    names: set[str] = field(default_factory=set)
    """The globals that it needs."""
    undefined: set[str] = field(default_factory=set)
    """The globals that it needs, and that no statement or builtin defines."""
    modules: dict[Source, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """For each file, the path of each of the student's modules that it imports or runs."""
    imported: set[tuple[Source, str]] = field(default_factory=set)
    """The names that it imports from those modules one by one, and not through a star."""
    external_modules: set[str] = field(default_factory=set)
    """The modules that it imports or runs, and that are none of the student's."""
    unreadable: set[str] = field(default_factory=set)
    """The paths of modules that it needs, and that cannot be read."""
    ambiguous_imports: list[list[str]] = field(default_factory=list)
    """Files that differ, and of which an import may mean any."""

    def __iter__(self) -> Iterator[tuple[Source, Statement]]:
        for source, positions in self.positions.items():
            yield from ((source, source.statements[index]) for index in sorted(positions))

    def version(self) -> object:
        """A value that is equal for the same code, whatever its layout, comments or cell order."""
        in_any_order, in_order = set(), []
        for source, positions in self.positions.items():
            own = [source.statements[index] for index in sorted(positions)]
            forms: dict[str, set[str]] = defaultdict(set)
            for statement in own:
                for name in statement.writes:
                    forms[name].add(form_of(source, statement))
            for statement in own:
                if statement.role != "code" and all(len(forms[n]) == 1 for n in statement.writes):
                    in_any_order.add(form_of(source, statement))
                else:
                    in_order.append(form_of(source, statement))
        return frozenset(in_any_order), tuple(in_order), frozenset(self.unreadable)


def form_of(source: Source, statement: Statement) -> str:
    """The statement without its layout, comments and docstring."""
    node = statement.node
    if node is None:
        return source.text_of(statement)
    parts: list[ast.AST] = [node]
    if isinstance(node, ast.FunctionDef):
        body = node.body[ast.get_docstring(node) is not None :]
        parts = [ast.Name(node.name, ast.Store()), *node.decorator_list, node.args, *body]
    try:
        return " ".join([statement.condition, str(statement.outcome), *map(ast.dump, parts)])
    except RecursionError:
        return source.text_of(statement)


def reach_of(codebase: Codebase, source: Source, name: str, exercises: Container[str]) -> Reach:
    """What calling `name` needs, once the file has run."""
    walk = _Walk(codebase, lambda other: other == name or other in exercises)
    walk.need(source, name)
    return walk.finish()


def reach_of_statements(
    codebase: Codebase, source: Source, positions: Iterable[int], exercises: Container[str]
) -> Reach:
    """What running these top-level statements needs."""
    walk = _Walk(codebase, exercises.__contains__)
    for index in positions:
        walk.take(source, index, True)
    return walk.finish()


def reach_of_variables(
    codebase: Codebase,
    source: Source,
    names: Iterable[str],
    span: range,
    exercises: Container[str],
    given: Mapping[str, range],
) -> Reach:
    """What gives the variables their values at the end of `span`.

    The variables in `given` come from the reference, each at the end of its own span.
    """
    end, skipped = span.stop, {position for own in given.values() for position in own}

    def may_matter(home: Source, position: int, name: str, is_change: bool) -> bool:
        if home is not source:
            return True
        is_replaced = name in given and position < given[name].stop
        return not (is_replaced or (is_change and (position >= end or position in skipped)))

    walk = _Walk(codebase, exercises.__contains__, may_matter=may_matter)
    for name in names:
        walk.need(source, name, end, True)
    return walk.finish()


def reach_of_file(codebase: Codebase, source: Source) -> Reach:
    """Every statement of the file, and of the modules that it imports."""
    walk = _Walk(codebase, lambda _: False, is_whole=True)
    walk.enter(source)
    return walk.finish()


class _Walk:
    """A work list that follows names to the statements that define or change them.

    A name is needed `early` if top-level code may use it, and so sees its earlier values too.
    """

    def __init__(
        self,
        codebase: Codebase,
        is_exercise: Callable[[str], bool],
        is_whole: bool = False,
        may_matter: Callable[[Source, int, str, bool], bool] = lambda *_: True,
    ) -> None:
        self._may_matter = may_matter
        """Whether a statement counts for a name that it writes or, with True, may change."""
        self._codebase, self._is_exercise, self._is_whole = codebase, is_exercise, is_whole
        self._reach = Reach()
        self._pending: list[Callable[[], None]] = []
        self._done: set[object] = set()
        self._early: dict[tuple[Source, str], int] = {}
        """The position up to which a name's earlier writers have been taken."""
        self._kept: dict[tuple[Source, str], list[int]] = {}
        self._needed: dict[Source, set[str]] = {}
        self._included: dict[Source, set[Source]] = defaultdict(set)
        """For each file, the files whose names it has too, by a star import or by running them."""
        self._modules: set[Source] = set()
        """The files that are imported whole. Any of `_attributes` may be a name in them."""
        self._attributes: set[str] = set()
        self._variables: dict[str, Source | None] = {}
        """The needed variables. One that is a constant maps to its file, and any other to None."""
        self._impure: set[str] = set()
        """The names of functions and classes whose call may change a needed name."""

    def finish(self) -> Reach:
        while self._pending:
            self._pending.pop()()
        written = (source.writers.keys() & names for source, names in self._needed.items())
        self._reach.undefined = self._reach.names.difference(BUILTINS, *written)
        return self._reach

    def need(self, source: Source, name: str, before: int = _END, early: bool = False) -> None:
        if self._is_new(source, name, before, early):
            self._pending.append(partial(self._need, source, name, before, early))

    def take(self, source: Source, index: int, early: bool) -> None:
        if self._is_new(source, index, early):
            self._pending.append(partial(self._take, source, index, early))

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new

    def _need(self, source: Source, name: str, before: int, early: bool) -> None:
        self.enter(source)
        if name not in self._needed[source]:
            self._needed[source].add(name)
            self._first_need(source, name)
        writers = self._writers(source, name)
        if early:
            if writers and writers[0] >= before and name not in BUILTINS:
                before = _END  # its cell was run first
            done = self._early.get((source, name), 0)
            self._early[source, name] = max(done, before)
            writers = writers[
                bisect.bisect_left(writers, done) : bisect.bisect_left(writers, before)
            ]
        else:
            certain = (i for i in writers[::-1] if source.statements[i].is_certain)
            writers = writers[bisect.bisect_left(writers, next(certain, 0)) :]
        for index in writers:
            if self._may_matter(source, index, name, False):
                self.take(source, index, early)

    def _first_need(self, source: Source, name: str) -> None:
        self._reach.names.add(name)
        for other in self._included[source]:
            self.need(other, name, _END, True)
        writers = (source.statements[index] for index in source.writers.get(name, ()))
        binders = [item for item in writers if name in item.binds | item.effects.imports]
        if self._is_exercise(name) or (
            all(map(_is_fixed, binders)) if binders else name in BUILTINS
        ):
            return
        is_constant = all(item.role == "constant" for item in binders)
        if binders:
            self._variables.setdefault(name, source if is_constant else None)
            for other in self._needed:
                self._take_changers(other, name)
        # Only now are the bodies of functions looked into, which most answers never call for.
        for index in source.later_changers.get(name, []) + source.later_changers.get(ANY, []):
            statement = source.statements[index]
            if not is_constant or statement.effects_later.stores & {name, ANY}:
                self._note_impure(statement)

    def _writers(self, source: Source, name: str) -> list[int]:
        writers = source.writers.get(name, [])
        if len(writers) < 2:
            return writers
        if (source, name) not in self._kept:
            self._kept[source, name] = self._choose_writers(source, name, writers)
        return self._kept[source, name]

    def _choose_writers(self, source: Source, name: str, writers: list[int]) -> list[int]:
        """Drop leftover stubs, and scratch work that reuses an exercise's name."""
        kept = [index for index in writers if source.statements[index].role != "stub"]
        binders = (source.statements[index] for index in kept)
        roles = {item.role for item in binders if name in item.binds | item.effects.imports}
        if self._is_exercise(name) and "function" in roles:
            kept = [index for index in kept if may_make_function(source.statements[index], name)]
        return kept if roles - {"broken"} else writers

    def _take(self, source: Source, index: int, early: bool) -> None:
        statement = source.statements[index]
        self.enter(source)
        runs_code = statement.role == "code" or bool(statement.reads_now - {statement.condition})
        for name in statement.reads_now:
            self.need(source, name, index, True)
        for name in statement.reads_later:
            self.need(source, name, _END, early or runs_code)
        if index in self._reach.positions[source]:
            return
        self._reach.positions[source].add(index)
        for request in statement.imports:
            self._follow(source, request)
        if self._modules:
            self._note_attributes(statement)
        if _looks_up_names(statement):
            for other in [source, *self._modules]:
                self._need_all(other)
        if not _LOOK_UP_MODULES.isdisjoint(statement.words):
            self._follow_any(source)

    def enter(self, source: Source) -> None:
        if source in self._needed:
            return
        self._needed[source] = set()
        self._reach.positions[source] |= set()
        always = source.settings + source.writers.get(ANY, [])
        for index in range(len(source.statements)) if self._is_whole else always:
            self.take(source, index, False)
        for name in self._variables:
            self._take_changers(source, name)
        for name in list(self._impure):
            self._take_callers(source, name)

    def _take_changers(self, source: Source, name: str) -> None:
        """Take the code that may change a variable in place, or set it from another file."""
        if self._variables[name] is source:
            return
        for index in self._changing(source, source.changers, name):
            self.take(source, index, True)
            statement = source.statements[index]
            if not isinstance(statement.value, ast.Call):  # it may have made an alias
                for alias in statement.binds:
                    self.need(source, alias, _END, True)

    def _changing(self, source: Source, index: dict[str, list[int]], name: str) -> list[int]:
        return [x for x in index.get(name, ()) if self._may_matter(source, x, name, True)]

    def _note_impure(self, statement: Statement) -> None:
        for name in statement.binds - self._impure:
            self._impure.add(name)
            for source in self._needed:
                self._pending.append(partial(self._take_callers, source, name))

    def _take_callers(self, source: Source, name: str) -> None:
        for index in self._changing(source, source.mentions, name):
            statement = source.statements[index]
            if statement.role == "code" or name in statement.reads_now:
                self.take(source, index, True)
            self._note_impure(statement)

    def _follow(self, importer: Source, request: Import) -> None:
        parts = [request.module] if request.is_run else request.module.split(".")
        packages = [".".join(parts[:count]) for count in range(1, len(parts))]
        inner = f"{request.module}.{request.name}".lstrip(".")
        found = self._open(importer, request)
        if request.name not in (None, ANY) and not (found and request.name in found.writers):
            # `from package import module`
            self._import_whole(self._open(importer, Import(inner)))
        if not ({request.module, inner} & self._reach.modules[importer].keys()):
            self._reach.external_modules.add(request.module or inner)
            return
        for package in packages:
            self._import_whole(self._open(importer, Import(package)))
        if found and request.name == ANY:
            self._include(importer, found)
            self.need(found, "__all__")
            if request.shares_globals:
                self._include(found, importer)
        elif found and request.name:
            self._import_name(found, request.name)
        else:
            self._import_whole(found)

    def _follow_any(self, importer: Source) -> None:
        """Follow every file, since an import by a computed name may mean any."""
        for path in self._codebase.texts:
            if path.endswith(".py"):
                name = path.rpartition("/")[2].removesuffix(".py")
                self._import_whole(self._open(importer, Import(name)))

    def _open(self, importer: Source, request: Import) -> Source | None:
        if not (paths := self._codebase.module(importer, request)):
            return None
        self._reach.modules[importer][request.module] = paths[0]
        if unreadable := self._codebase.unreadable.keys() & paths:
            self._reach.unreadable |= unreadable
            return None
        sources = [self._codebase.source(path) for path in paths]
        forms = ([form_of(item, each) for each in item.statements] for item in sources)
        if len(paths) > 1 and self._is_new(*paths) and len(set(map(tuple, forms))) > 1:
            self._reach.ambiguous_imports.append(paths)
        self.enter(sources[0])
        return sources[0]

    def _include(self, source: Source, other: Source) -> None:
        self._included[source].add(other)
        for name in self._needed[source]:
            self.need(other, name, _END, True)

    def _import_whole(self, module: Source | None) -> None:
        if module is None or module in self._modules:
            return
        self._modules.add(module)
        for name in self._attributes:
            self._import_name(module, name)
        for _, statement in list(self._reach):
            self._note_attributes(statement)
            if _looks_up_names(statement):
                self._need_all(module)

    def _note_attributes(self, statement: Statement) -> None:
        if not self._is_new(statement):
            return
        names = {part.attr for part in statement.parts if isinstance(part, ast.Attribute)}
        names.update(statement.strings if "getattr" in statement.words else ())
        for name in names - self._attributes:
            self._attributes.add(name)
            for module in self._modules:
                self._import_name(module, name)

    def _import_name(self, module: Source, name: str) -> None:
        if name in module.writers or ANY in module.writers or name in module.later_changers:
            self._reach.imported.add((module, name))
            self.need(module, name, _END, True)

    def _need_all(self, source: Source) -> None:
        if self._is_new(source):
            for name in source.writers:
                self.need(source, name, _END, True)


def may_make_function(statement: Statement, name: str) -> bool:
    """False for `gini = 0.3`, `gini = gini(y)` and an import of a library's `gini`."""
    if statement.role in ("import", "constant"):
        return False
    if name not in statement.binds or statement.value is None:
        return True
    called = (part.func for part in statement.parts if isinstance(part, ast.Call))
    calls_it = name in statement.reads_now and any(getattr(f, "id", "") == name for f in called)
    is_number = isinstance(statement.value, ast.BinOp | ast.UnaryOp)
    return not (calls_it or is_number)


def _is_fixed(statement: Statement) -> bool:
    """Whether it binds a plain function, or something of a library's."""
    return statement.role in ("import", "stub") or (
        statement.role == "function" and statement.is_certain
    )


def _looks_up_names(statement: Statement) -> bool:
    """Whether it may read a global, or a module's attribute, by a computed name."""
    if "getattr" in statement.words:
        for part in statement.parts:
            match part:
                case ast.Call(ast.Name("getattr"), [_, name, *_]):
                    if not isinstance(name, ast.Constant):
                        return True
    return not _LOOK_UP_NAMES.isdisjoint(statement.reads)
