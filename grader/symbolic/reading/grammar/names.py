"""The grammar of names and their subscripts: `x_i`, `A[i, j]`, `σ^2_1`."""

from grader.symbolic.limits import UnknownName, Unreadable
from grader.symbolic.reading.grammar import functions
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.tokens import Token
from grader.symbolic.reading.vocabulary import Entry
from grader.symbolic.tree import IDENTITY, PI, SPARE_INDICES, E, Node, call, number, symbol

_LETTER_FUNCTIONS = {"γ": "gamma", "Γ": "gamma", "C": "binomial", "S": "matrix"}
_CONSTANTS = {"e": E, "E": E, "π": PI}


def named(parser: Grammar) -> Node:
    name = _with_late_subscript(parser, parser.take().text)
    entry = parser.vocabulary.entries.get(name)
    if name in parser.bound:
        return symbol(name)
    if entry is None:
        if name == "σ":
            return functions.application(parser, "sigmoid")
        if name in _LETTER_FUNCTIONS and parser.sees("("):
            return _letter_function(name, parser.arguments())
        if name == "O" and parser.sees("("):
            return call("order", *parser.arguments()[:1])
        if name == "I" and parser.vocabulary.having("array"):
            parser.subscript()
            return IDENTITY
        is_expectation = name == "E" and parser.sees("[") and not parser.peek().spaced
        if name not in _CONSTANTS or is_expectation:
            raise UnknownName(name + _suffix(parser))
        entry = Entry(_CONSTANTS[name])
    if entry.role == "array":
        return _entry_of(parser, functions.called(parser, entry))
    if suffix := _suffix(parser):
        raise UnknownName(name + suffix)
    is_entry = parser.sees("[") and parser.peek(1).kind == "number" and parser.sees("]", ahead=2)
    if is_entry and not parser.peek().spaced:
        raise Unreadable(f"`{name}` is a number, and has no entries")
    return functions.called(parser, entry)


def _letter_function(name: str, args: list[Node]) -> Node:
    """A letter that the exercise does not use: `Γ(n)`, `C(n, k)` and sympy's `S(1)`."""
    if len(args) != (2 if name == "C" else 1) or (name == "S" and args[0].free):
        raise UnknownName(name)
    return build(_LETTER_FUNCTIONS[name], args)


def _with_late_subscript(parser: Grammar, name: str) -> str:
    """`σ^2_1` is the square of `σ_1`."""
    late = parser.past_group(1) if parser.sees("^") else 0
    if late and parser.peek(late).kind == "subscript":
        whole = parser.vocabulary.spellings.get(f"{name}_{parser.peek(late).text}")
        if whole and whole in parser.vocabulary.entries:
            del parser.tokens[parser.at + late]
            return whole
    return name


def _suffix(parser: Grammar) -> str:
    token = parser.peek()
    if token.kind == "subscript":
        return "_" + token.text
    return token.text if token.kind == "number" and not token.spaced else ""


def _entry_of(parser: Grammar, array: Node) -> Node:
    """`x_i`, and also `xi`, `x1` and `x[i]`."""
    token = parser.peek()
    if token.kind == "subscript":
        return indexed(parser, array)
    if token.spaced:
        return array
    if token.kind == "number" or _is_index(parser, token):
        return Node("index", array, *_indices(parser, parser.take().text))
    if sees_indices(parser):
        return _entry_of(parser, Node("index", array, *parser.arguments()))
    if parser.sees("[") and parser.sees("]", ",", ahead=2):
        raise Unreadable("entries count from 1 here: write a subscript, as in `x_1`")
    return array


def sees_indices(parser: Grammar) -> bool:
    """`[i]` or `[i, j]`, touching what comes before."""
    is_short = parser.sees("[") and parser.sees("]", ",", ahead=2)
    return is_short and not parser.peek().spaced and _is_index(parser, parser.peek(1))


def _is_index(parser: Grammar, token: Token) -> bool:
    return token.kind == "name" and (
        token.text in parser.bound or token.text in parser.vocabulary.having("index")
    )


def indexed(parser: Grammar, array: Node) -> Node:
    return Node("index", array, *_indices(parser, parser.take().text))


def _indices(parser: Grammar, text: str) -> list[Node]:
    if text.isascii() and text.isdigit():
        return [number(int(digit)) for digit in text]
    inner = parser.inside(text)
    inner.bound += [name for name in SPARE_INDICES if name not in parser.vocabulary.entries]
    indices = []
    while inner.peek() is not END:
        indices.append(inner.primary() if inner.peek(1).kind != "sign" else inner.expression())
        inner.accept(",")
    return indices
