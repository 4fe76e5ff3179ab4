"""The grammar of integrals, and of an expression taken at a value or between two."""

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import INFINITY, ONE, ZERO, Node, minus

_RANGES = {"positive": (ZERO, INFINITY), "unit": (ZERO, ONE)}


def over_domain(body: Node, name: str, vocabulary: Vocabulary) -> Node:
    """The integral over all the values that the variable can take."""
    entry = vocabulary.entries.get(name)
    kind = entry.domain.kind if entry and entry.domain else ""
    return Node("integral", body, *_RANGES.get(kind, (Node("neg", INFINITY), INFINITY)), value=name)


def integral(parser: Grammar) -> Node:
    """What follows the sign: `_a^b f dx`, or sympy's `(f, (x, a, b))`."""
    below = parser.subscript()
    high = parser.upper_bound() if parser.accept("^") else None
    below = below or parser.subscript()
    if below is None and (node := parser.with_range("integral")):
        return node
    end = _differential(parser)
    name = parser.peek(end + 1).text
    inner = parser.over(parser.tokens[parser.at : parser.at + end])
    entry = parser.vocabulary.entries.get(name)
    inner.bound += [] if entry and entry.node.op == "symbol" else [name]  # It may be a substitute.
    if inner.tokens and inner.sees("*", "·", ahead=end - 1):
        inner.tokens.pop()
    body = inner.whole() if inner.tokens else ONE
    parser.at += end + 2
    if below is None or high is None:
        return over_domain(body, name, parser.vocabulary)
    return Node("integral", body, parser.inside(below).whole(), high, value=name)


def _differential(parser: Grammar) -> int:
    """How far ahead this integral's `dx` stands."""
    ahead, waiting = 0, 1
    while parser.peek(ahead) is not END:
        is_differential = parser.peek(ahead).text == "d" and parser.peek(ahead + 1).kind == "name"
        waiting += parser.sees("∫", ahead=ahead) - is_differential
        if not waiting:
            return ahead
        ahead = parser.past_group(ahead)
    raise Unreadable("an integral needs its variable, as in `∫ f dx`")


def evaluated(parser: Grammar, body: Node) -> Node:
    """From the subscript of `f |_{x = a}` or of `[F]_a^b` on."""
    low = parser.inside(parser.take().text)
    name = parser.vocabulary.variable.value if parser.vocabulary.variable else None
    if low.sees("=", ahead=1):
        name = low.take().text
        low.take()
    if name is None:
        raise Unreadable("say which variable takes the value, as in `|_{x = 0}`")
    first = _at(body, name, low.whole())
    if not parser.accept("^"):
        return first
    if parser.sees("{") and parser.sees("=", ahead=2):
        del parser.tokens[parser.at + 1 : parser.at + 3]
    return minus(_at(body, name, parser.upper_bound()), first)


def _at(body: Node, name: str, value: Node) -> Node:
    return Node("limit" if INFINITY in value.walk() else "at", body, value, value=name)
