"""The features of an answer: small things that another answer may have too."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum

from grader.reports.similarity.dataflow import values_of
from grader.reports.similarity.values import COMMUTATIVE, Value, spelled
from grader.submissions.syntax import parse_whole
from grader.text import with_only


class FeatureType(IntEnum):
    STEP = 0
    """A piece of the data flow."""
    FORM = 1
    """A statement as it is written, less its names."""
    NAME = 2
    COMMENT = 3
    """A run of words in a comment or a string."""
    PROSE = 4
    """A run of words in a written answer."""
    SYMBOLS = 5
    """A run of symbols in a derivation."""
    WRONG = 6
    """A way of failing the checks."""
    FILES = 7
    """The files that hold the answers, byte for byte."""
    DOCUMENT = 8
    """A file that is handed in as a written answer, and that only a person can read."""


Feature = tuple[FeatureType, object]
Features = dict[Feature, set[int]]
"""Each with the lines where it stands, counted from 1."""

_COMMENT_OR_STRING = re.compile(
    r"""\#(.*)|\"\"\"((?s:.*?))\"\"\"|'''((?s:.*?))'''|"([^"\n]*)"|'([^'\n]*)'"""
)
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|\S+")
"""Thai, Japanese and Chinese put no spaces between words."""
_SYMBOL = re.compile(r"[^\W\d]+|\d+|[^\w\s*\\{}$&]")
_WIDEST = 8
_DEEPEST = 3


def of_code(text: str, first: int = 0) -> Features:
    """The features of code.

    With `first`, that many statements are the answer, and the rest helpers.
    """
    found: Features = defaultdict(set)
    with warnings.catch_warnings(action="ignore"):
        statements = parse_whole(text)
    if not isinstance(statements, list):
        return of_words(text, FeatureType.COMMENT)
    try:
        for feature, line in _steps(values_of(statements, first or len(statements))):
            found[FeatureType.STEP, feature].add(line)
        for statement in statements:
            _add_forms(statement, found)
    except RecursionError:  # what is nested so deeply is compared as text
        return of_words(text, FeatureType.COMMENT)
    line, position = 1, 0
    for match in _COMMENT_OR_STRING.finditer(text):
        line += text.count("\n", position, position := match.start())
        for feature, lines in of_words(
            match[match.lastindex or 0], FeatureType.COMMENT, line
        ).items():
            found[feature] |= lines
    return found


def of_words(text: str, sort: FeatureType, line: int = 1) -> Features:
    return _runs(sort, _WORD, (1, 2, 3), with_only(text.casefold(), "_\n", " "), line)


def of_derivation(text: str) -> Features:
    return _runs(FeatureType.SYMBOLS, _SYMBOL, (5,), text, 1)


def _runs(
    sort: FeatureType, token: re.Pattern[str], lengths: Sequence[int], text: str, first: int
) -> Features:
    rows = enumerate(text.split("\n"), first)
    placed = [(word, number) for number, row in rows for word in token.findall(row)]
    words = [word for word, _ in placed]
    found: Features = defaultdict(set)
    for length in lengths:
        for start in range(len(words) - length + 1):
            found[sort, " ".join(words[start : start + length])].add(placed[start][1])
    return found


def _steps(values: Sequence[Value]) -> Iterator[tuple[object, int]]:
    """Each operation with what leads to it, along one path and along all, near and far."""
    inputs = {
        value: [
            (0 if value.operation in COMMUTATIVE else place, item)
            for place, item in enumerate(value.inputs[:_WIDEST])
        ]
        for value in values
    }
    shapes = {value: hash(value.operation) for value in values}
    for _ in range(_DEEPEST):
        deeper = {
            value: hash((value.operation, *sorted((k, shapes[x]) for k, x in inputs[value])))
            for value in values
        }
        yield from ((shape, value.line) for value, shape in deeper.items() if value.inputs)
        shapes = deeper
    for value in values:
        operation, line = value.operation, value.line
        yield operation, line
        for place, item in inputs[value]:
            yield (operation, place, item.operation), line
            for further, other in inputs[item]:
                yield (operation, place, item.operation, further, other.operation), line


def _add_forms(node: ast.stmt, found: Features) -> None:
    """Add the forms of the statement and of those in it, and the names that they choose."""

    def form(part: object) -> object:
        match part:
            case ast.Name(name, context):
                if isinstance(context, ast.Store):
                    found[FeatureType.NAME, name].add(part.lineno)
                return None
            case ast.Constant(value):
                return "" if isinstance(value, str) else repr(type(value)) + spelled(value)
            case ast.stmt():
                _add_forms(part, found)
                return None
            case ast.AST():
                own = hash((type(part).__name__, *(form(getattr(part, x)) for x in part._fields)))
                if isinstance(part, ast.Call | ast.Subscript):
                    found[FeatureType.FORM, own].add(part.lineno)
                elif isinstance(part, ast.Attribute):
                    found[FeatureType.FORM, part.attr].add(part.lineno)
                return own
            case list():
                return tuple(filter(None, map(form, part)))
        return part

    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        arguments = node.args.args if isinstance(node, ast.FunctionDef) else []
        for name in (node.name, *(item.arg for item in arguments)):
            found[FeatureType.NAME, name].add(node.lineno)
        form(node.body)
    else:
        parts = (form(getattr(node, name)) for name in node._fields)
        found[FeatureType.FORM, hash((type(node).__name__, *parts))].add(node.lineno)
