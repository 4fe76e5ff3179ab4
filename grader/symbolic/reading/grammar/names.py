"""The grammar of names and their subscripts: `x_i`, `A[i, j]`, `σ^2_1`."""

import re

from grader.symbolic.limits import UnknownName, Unreadable
from grader.symbolic.reading.grammar import functions
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.tokens import Token
from grader.symbolic.reading.vocabulary import ACCENTS, Entry
from grader.symbolic.tree import PI, SPARE_INDICES, E, Node, call, number, symbol

_LETTER_FUNCTIONS = {"γ": "gamma", "Γ": "gamma", "C": "binomial", "S": "matrix", "B": "beta"}
_LETTER_FUNCTIONS |= {"δ": "kronecker"}
_CONSTANTS = {"e": E, "E": E, "π": PI}


def named(parser: Grammar) -> Node:
    name = _with_late_subscript(parser, parser.take().text)
    entries = parser.vocabulary.entries
    if name in parser.bound and not (name in entries and entries[name].role == "array"):
        return symbol(name)
    if name not in entries:
        return _undeclared(parser, name)
    return _declared(parser, entries[name])


def _declared(parser: Grammar, entry: Entry) -> Node:
    name, own = str(entry.node.value), marks(parser, entry)
    if own and (marked := parser.vocabulary.entries.get("_".join([name, *own]))):
        return _declared(parser, marked)
    node = functions.called(parser, entry)
    if parser.vocabulary.guesses_marks and not entry.parameters and _is_applied(parser, entry):
        raise UnknownName(f"{parser.peek(-1).written}{parser.peek().written}...")
    if entry.role != "array":
        is_entry = (
            parser.sees("[") and parser.peek(1).kind == "number" and parser.sees("]", ahead=2)
        )
        if is_entry and not parser.peek().spaced:
            raise Unreadable(f"`{name}` is a number, and has no entries")
        if suffix := _suffix(parser):
            raise UnknownName(name + suffix)
    own = [x for x in own if not set(re.findall(r"[^\W_]+", x)) & {*entry.parameters}]  # E_(w,b)
    if not own or (name in parser.vocabulary.unknowns and "bar" not in own):
        return _entry_of(parser, node) if entry.role == "array" else node
    whole = "_".join([name, *own])
    if whole in parser.vocabulary.guesses:
        return _guessed(parser, whole)
    if not parser.vocabulary.guesses_marks:
        raise UnknownName(whole)
    if "bar" in own and entry.role in ("array", "random"):
        node = call("mean_row", node) if entry.role == "array" else Node("expectation", node)
    return Node("guess", _entry_of(parser, node) if entry.role == "array" else node, value=whole)


def _is_applied(parser: Grammar, entry: Entry) -> bool:
    """`π(x_i)` and, where `d` is a size, `dE` are not how anyone writes a product."""
    if parser.peek().spaced:
        return False
    if entry.node.value == "d" and entry.domain and entry.domain.kind == "size":
        return parser.peek().kind == "name" or parser.sees("(")
    inside = [parser.peek(at) for at in range(1, parser.past_group() - 1)]
    kinds = [token.kind for token in inside if token.kind != "subscript"]
    return parser.sees("(") and kinds == ["name"] and entry.node.op == "constant"


def marks(parser: Grammar, entry: Entry) -> list[str]:
    """Takes the accents and words on a symbol, as in `ŵ_MLE` or `a^{new}`, but not its indices."""
    found = []
    while True:
        token, end = parser.peek(), parser.past_group(1)
        if token.kind == "subscript" and not _holds_indices(parser, token.text, entry):
            found.append(parser.take().text)
        elif parser.sees("^") and _is_word([parser.peek(at) for at in range(1, end)]):
            found.append("".join(parser.peek(at).text for at in range(1, end)).strip("{}()"))
            parser.at += end
        else:
            return found


def _holds_indices(parser: Grammar, subscript: str, entry: Entry) -> bool:
    is_function = entry.parameters and entry.node.args[0].op not in ("matrix", "family")
    if subscript in (*ACCENTS, "⊥") or is_function:
        return False
    if not subscript.isalpha():
        return True
    vocabulary = parser.vocabulary
    indices = {*parser.bound, *SPARE_INDICES, *vocabulary.having("index")}
    indices |= {
        name
        for name, other in vocabulary.entries.items()
        if other.domain and other.domain.kind == "size"
    }
    return entry.role == "array" and all(x.text in indices for x in parser.inside(subscript).tokens)


def _is_word(group: list[Token]) -> bool:
    inside = group[1:-1]
    is_letters = all(x.kind in ("word", "name") or x.text in ("(", ")", ",") for x in inside)
    return is_letters and any(x.kind == "word" and len(x.text) > 2 for x in inside)


def _undeclared(parser: Grammar, name: str) -> Node:
    vocabulary = parser.vocabulary
    if name == "σ" and parser.peek().kind != "subscript":
        return functions.application(parser, "sigmoid")
    if name in _LETTER_FUNCTIONS and parser.sees("("):
        return _letter_function(name, parser.arguments())
    if name == "δ" and parser.peek().kind == "subscript" and vocabulary.having("index"):
        return _letter_function(name, _indices(parser, parser.take().text))
    if name == "O" and parser.sees("("):
        return call("order", *parser.arguments()[:1])
    if name == "I" and vocabulary.having("array"):
        return _identity(parser)
    is_expectation = name == "E" and parser.sees("[") and not parser.peek().spaced
    if name in _CONSTANTS and not is_expectation and not _suffix(parser):
        return _declared(parser, Entry(_CONSTANTS[name]))
    if name + _suffix(parser) in vocabulary.guesses:
        name += _suffix(parser)
        parser.at += bool(_suffix(parser))
    if name in vocabulary.guesses:
        return _guessed(parser, name)
    raise UnknownName(name + _suffix(parser))


def _identity(parser: Grammar) -> Node:
    """`I_kj` is an entry. The size, which only a trace or a determinant needs, may be left out."""
    entries = parser.vocabulary.entries
    below = [
        token.text for token in parser.inside(parser.subscript() or "").tokens if token.text != ","
    ]
    if len(below) == 2 and set(below) <= {*parser.vocabulary.having("index"), *SPARE_INDICES}:
        return build("kronecker", list(map(symbol, below)))
    shapes = (entry.domain.sizes for entry in entries.values() if entry.domain)
    sizes = set(below[:1]) or {shape[0] for shape in shapes if shape[1:] == shape[:1] != ()}
    return Node("identity", value=sizes.pop() if len(sizes) == 1 else None)


def _guessed(parser: Grammar, name: str) -> Node:
    return Node("guess", _declared(parser, parser.vocabulary.guesses[name]), value=name)


def _letter_function(name: str, args: list[Node]) -> Node:
    """A letter that the exercise does not use: `Γ(n)`, `C(n, k)`, `δ_ij` and sympy's `S(1)`."""
    if len(args) != (2 if name in "BCδ" else 1) or (name == "S" and args[0].free):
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
        # In `e^z_1` it is the exponent's, and in `A^T_ij` that of the transpose.
        is_exponents = parser.peek(1).kind == "name" and parser.peek(1).text != "T"
        is_of_power = len(parser.peek(late).text) > 1 and name in parser.vocabulary.having("array")
        if not (is_exponents or is_of_power):
            parser.tokens.insert(parser.at, parser.tokens.pop(parser.at + late))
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
    indices = _indices(parser, parser.take().text)
    if parser.peek().kind == "subscript" and len(indices) == 1:
        indices += _indices(parser, parser.take().text)
        axes, *ranges = _sizes(parser, array, *indices)
        # Books differ on which of `x_j^(i)` counts the samples, and the ranges tell.
        if len(set(axes)) == len(ranges) == 2 and (ranges[1] == axes[:1] or ranges[0] == axes[1:]):
            indices.reverse()
    if _may_be_column(parser, array, indices) and parser.choices.other_reading():
        array = Node("transpose", array)
    return Node("index", array, *indices)


def _may_be_column(parser: Grammar, array: Node, indices: list[Node]) -> bool:
    """`a_j` is a row of `A`, unless `j` counts the columns."""
    sizes = _sizes(parser, array, *indices)
    return [len(own) for own in sizes] == [2, 1] and sizes[0][0] != sizes[1][0] == sizes[0][1]


def _sizes(parser: Grammar, *names: Node) -> list[tuple[str, ...]]:
    entries = (parser.vocabulary.entries.get(node.value) for node in names)
    return [entry.domain.sizes if entry and entry.domain else () for entry in entries]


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
