"""Tells whether code may change what a whole process shares: a library, a function or a class.

No list of the ways to do that is complete, so this lists what cannot. Code changes only what it can
get hold of, and all that is not known to be harmless counts as a side effect.
"""

import ast
import functools
import importlib
import types
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from grader.submissions.statements import Statement

_STATELESS = {
    *("bisect", "cmath", "collections", "collections.abc", "copy", "fractions", "heapq"),
    *("itertools", "math", "numbers", "numpy.linalg", "statistics"),
}
"""Libraries with no setting, and with nothing that looks a name up."""
_NUMPY_MAKERS = (
    "arange array asanyarray asarray ascontiguousarray c_ diag_indices dtype empty errstate eye "
    "finfo fromiter full identity iinfo indices isscalar issubdtype ndarray ndenumerate ndindex "
    "ones r_ tri tril_indices triu_indices zeros"
)
_HARMLESS = {
    "__future__": ["annotations"],
    "dataclasses": ["dataclass", "field"],
    "functools": ["cache", "lru_cache", "partial", "reduce"],
    "numpy": _NUMPY_MAKERS.split(),
    "numpy.random": ["Generator", "RandomState", "default_rng"],
    "operator": ["itemgetter"],
    "typing": ["Any", "Callable", "Dict", "List", "NamedTuple", "Optional", "Tuple", "Union"],
}
_UNSAFE_BUILTINS = {
    *("breakpoint", "compile", "delattr", "eval", "exec", "exit", "getattr", "globals", "help"),
    *("input", "locals", "open", "quit", "setattr", "type", "vars"),
}
_FRAMES = frozenset(["ag_frame", "cr_frame", "gi_frame", "tb_frame"])
_GET_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.Expr, ast.Pass)
_NEVER_RUN = ("annotation", "returns", "ctx")


class SideEffects:
    """Of the statements of some files. A name that one of them imports counts in them all."""

    def __init__(self, statements: Iterable[Statement], own_modules: Container[str]) -> None:
        self._own_modules = own_modules
        self._libraries: dict[str, set[str]] = defaultdict(set)
        """By each name that is imported, what it may stand for."""
        self._classes: set[str] = set()
        self._has_own_modules = False
        for statement in statements:
            if statement.role != "function" and statement.node:
                self._classes.update(x.name for x in statement.parts if isinstance(x, ast.ClassDef))
            for part in statement.parts if statement.imports else ():
                for name, origin, is_own in self._imported(part):
                    self._has_own_modules |= is_own
                    if not is_own:
                        self._libraries[name].add(origin)

    def names(self) -> object:
        """Equal where a statement has the same side effects."""
        return self._libraries, self._classes, self._has_own_modules

    def may_have(self, statement: Statement) -> bool:
        """By running it, or by calling what it defines."""
        return not (statement.broken or self._is_harmless(statement.node, ""))

    def _imported(self, node: ast.AST) -> Iterator[tuple[str, str, bool]]:
        """Each name that it binds, with its dotted origin and whether that is the student's."""
        if isinstance(node, ast.Import):
            for alias in node.names:
                origin = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or origin, origin, alias.name in self._own_modules
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                origin = f"{node.module or ''}.{alias.name}".lstrip(".")
                is_own = node.module in self._own_modules or origin in self._own_modules
                yield alias.asname or alias.name, origin, is_own

    def _is_harmless(self, node: ast.AST | None, instance: str) -> bool:
        """`instance` is the `self` of the method that it stands in."""
        parts: Iterable[ast.AST]
        match node:
            case ast.Constant() | None:
                return True
            case ast.Name(name, context):
                if name == instance:
                    return isinstance(context, ast.Load)
                return self._may_read(name, [])
            case ast.Attribute(owner, _, ast.Store() | ast.Del()):
                return isinstance(owner, ast.Name) and owner.id == instance
            case ast.Attribute(ast.Call(ast.Name("super"), []), "__init__"):
                return True
            case ast.Attribute():
                head, path = _dotted(node)
                if not all(map(self._may_look_up, path)):
                    return False
                if isinstance(head, ast.Name):
                    return self._may_read(head.id, path)
                parts = [head]
            case ast.Call(ast.Name(name), arguments, keywords) if name in self._classes:
                if name in self._libraries or name in _UNSAFE_BUILTINS:
                    return False
                parts = [*arguments, *keywords]
            case ast.ClassDef(name, bases, keywords, body, decorators):
                own = self._classes - self._libraries.keys()
                parts = [x for x in bases if getattr(x, "id", "") not in own]
                return (
                    name in self._classes
                    and all(self._is_harmless(x, "") for x in [*parts, *keywords, *decorators])
                    and all(self._is_harmless_member(x) for x in body)
                )
            case ast.Import() | ast.ImportFrom():
                return self._may_import(node)
            case ast.Global() | ast.Match():
                return False
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                instance, parts = "", _parts(node)
            case _:
                parts = _parts(node)
        return all(self._is_harmless(part, instance) for part in parts)

    def _is_harmless_member(self, node: ast.stmt) -> bool:
        """Only a method may store attributes, and only in its instance."""
        if not isinstance(node, ast.FunctionDef):
            # `other = staticmethod(method)` would call a method on what is no instance.
            is_data = isinstance(getattr(node, "value", None), ast.Constant | None)
            return isinstance(node, _SIMPLE) and is_data and self._is_harmless(node, "")
        first = next(iter([*node.args.posonlyargs, *node.args.args]), None)
        may_rebind = any(isinstance(x, ast.Nonlocal | ast.alias) for x in ast.walk(node))
        has_instance = not (node.decorator_list or node.name in _GET_THE_CLASS or may_rebind)
        instance = first.arg if first and has_instance else ""
        return all(self._is_harmless(part, instance) for part in _parts(node))

    def _may_read(self, name: str, path: list[str]) -> bool:
        """A class is only to be called: through it, a method runs on anything as its `self`."""
        if name in _UNSAFE_BUILTINS or name in self._classes or _is_special(name):
            return False
        return all(_is_stateless(".".join([x, *path])) for x in self._libraries.get(name, ()))

    def _may_look_up(self, attribute: str) -> bool:
        if _is_special(attribute) or attribute in _FRAMES:
            return False
        # The student's own module holds classes and libraries too, as in `utils.np`.
        is_guarded = attribute in self._libraries or attribute in self._classes
        return not (self._has_own_modules and is_guarded)

    def _may_import(self, node: ast.Import | ast.ImportFrom) -> bool:
        """Importing runs a library's code. A star, or another name, may hide what is imported."""
        for alias, (_, origin, is_own) in zip(node.names, self._imported(node), strict=True):
            if is_own:
                is_harmless = not alias.asname or self._may_look_up(alias.name)
            else:
                module = alias.name if isinstance(node, ast.Import) else origin
                is_known = module in _STATELESS or module in _HARMLESS
                is_harmless = is_known or _is_stateless(module)
            if not is_harmless:
                return False
        return True


@functools.lru_cache(maxsize=1024)
def _is_stateless(dotted: str) -> bool:
    """Whether it is a function, class or number of a library that no call can leave changed."""
    words = dotted.split(".")
    prefixes = (".".join(words[:count]) for count in range(len(words) - 1, 0, -1))
    if not (module := next((x for x in prefixes if x in _STATELESS or x in _HARMLESS), "")):
        return False
    if (name := words[module.count(".") + 1]) in _HARMLESS.get(module, ()):
        return True
    if name.startswith("_") or module not in (*_STATELESS, "numpy"):
        return False
    library = importlib.import_module(module)
    if name not in vars(library) or isinstance(value := vars(library)[name], types.ModuleType):
        return False
    if module != "numpy":
        return callable(value) or isinstance(value, float | complex)
    # numpy's functions of arrays have types of their own, and its settings are plain functions.
    is_scalar_type = isinstance(value, type) and issubclass(value, library.generic)
    return is_scalar_type or isinstance(value, library.ufunc | type(library.sum) | float | None)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name != "__name__"


def _dotted(node: ast.expr) -> tuple[ast.expr, list[str]]:
    """`a` and [`b`, `c`], for `a.b.c`."""
    path: list[str] = []
    while isinstance(node, ast.Attribute):
        path, node = [node.attr, *path], node.value
    return node, path


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    for field in node._fields:
        if field not in _NEVER_RUN:
            value = getattr(node, field, None)
            for item in value if isinstance(value, list) else (value,):
                if isinstance(item, ast.AST):
                    yield item
