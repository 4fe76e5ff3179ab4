"""The grammar of sums and products over an index."""

import re
from itertools import pairwise

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.tokens import OPENERS, Token
from grader.symbolic.tree import ABSENT, NAMES, ONE, Node, call, number, symbol
from grader.symbolic.writing.printing import show


def series(parser: Grammar, op: str) -> Node:
    below = parser.subscript()
    high = _upper_bound(parser) if parser.accept("^") else ABSENT
    below = below or parser.subscript()
    if below is None:
        return _series_without_index(parser, op)
    dotted = re.fullmatch(r"(.*?),? ?\W?\.{2,3}\W?,?(.+)", below)  # i = 1..m
    if dotted:
        below, high = dotted[1], parser.inside(dotted[2]).whole()
    indices, low, test = _range(parser.inside(below))
    indices = [_as_outcome(parser, index) for index in indices]
    parser.bound += indices
    node = _with_later_terms(parser, parser.term(), indices)
    del parser.bound[-len(indices) :]
    for index in reversed(indices):
        node = Node(op, node, low, high, test, value=index)
        test = ABSENT
    return node


def continued(parser: Grammar, terms: list[Node]) -> list[Node]:
    """The terms with the dots after them written out: `x_1 + ... + x_n`, or an endless series."""
    if not parser.accept("+"):
        last = terms[-1]
        shrinking = Node("div", last, terms[-2]) if terms[1:] else last
        return [*terms, call("order", Node("mul", last, shrinking))]
    last = parser.term()
    ends = {end for part in last.walk() if part.op == "index" for end in part.args[1:]}
    for end in sorted(ends, key=show):
        for count in range(1, len(terms) + 1):
            if terms[-count:] == [_at_index(last, end, number(k + 1)) for k in range(count)]:
                body = _at_index(last, end, symbol("·"))
                return [*terms[:-count], Node("sum", body, ONE, end, ABSENT, value="·")]
    raise Unreadable("the dots are not clear: write a sum, as in `sum_i x_i`")


def _at_index(node: Node, old: Node, new: Node) -> Node:
    if node.op == "index":
        return node.map(lambda arg: new if arg == old else arg)
    return node if node.op in NAMES else node.map(lambda arg: _at_index(arg, old, new))


def _range(inner: Grammar) -> tuple[list[str], Node, Node]:
    """The indices, the lower bound and the condition in `i=1`, `i,j`, `j != k` or `i: y_i = 1`."""
    indices: list[str] = []
    low = test = ABSENT
    while inner.peek().kind == "name" and inner.peek(1).kind != "subscript":
        indices.append(inner.take().text)
        if inner.accept("="):
            low = inner.term()
        if indices[-1].rstrip("'") in inner.vocabulary.having("outcome") and inner.accept("∈"):
            inner.at = len(inner.tokens) if inner.peek(1) is END else inner.at  # All the classes.
        if inner.accept("!="):
            test = Node("test", symbol(indices[-1]), inner.primary(), value="!=")
        inner.accept(",", ":", "|")
    if inner.peek().kind == "name":
        inner.bound += indices
        left = inner.primary()
        if sign := inner.accept("=", "!="):
            test = Node("test", left, inner.term(), value=sign)
            indices = indices or sorted(left.free & inner.vocabulary.having("index"))
    if inner.peek() is not END or not indices:
        raise Unreadable("write the range of a sum as in `sum_i` or `sum_{i=1}^m`")
    return list(dict.fromkeys(indices)), low, test


def _as_outcome(parser: Grammar, index: str) -> str:
    """In `sum_k P(x | k) P(k)` and `sum_k P(x | c_k) P(c_k)`, the index stands for `c`."""
    outcomes = parser.vocabulary.having("outcome")
    if not outcomes or index.rstrip("'") in parser.vocabulary.entries:
        return index
    end = 0
    while parser.peek(end) is not END and not parser.sees("+", "-", *OPENERS.values(), ahead=end):
        end = parser.past_group(end)
    term = parser.tokens[parser.at : parser.at + end]
    marked = {a.text for a, b in pairwise(term) if b[:2] == ("subscript", index)} & outcomes
    meant = marked or outcomes - {token.text for token in term}
    if len(meant) != 1:
        raise Unreadable(f"say which variable the sum runs over, as in `sum_{min(outcomes)}`")
    name = min(meant) + "'"
    renamed: list[Token] = []
    for token in term:
        if token[:2] == ("subscript", index) and renamed:
            renamed[-1] = renamed[-1]._replace(text=name)
        else:
            renamed.append(token._replace(text=name) if token[:2] == ("name", index) else token)
    parser.tokens[parser.at : parser.at + end] = renamed
    return name


def _with_later_terms(parser: Grammar, body: Node, indices: list[str]) -> Node:
    while _next_term_uses(parser, indices) and not parser.choices.other_reading():
        body = Node("add", body, parser.term())
    return body


def _next_term_uses(parser: Grammar, indices: list[str]) -> bool:
    """In `sum_i a_i - b_i`, the second term is most likely meant as part of the sum."""
    if not parser.sees("+", "-"):
        return False
    end = 1
    while parser.peek(end) is not END and not parser.sees("+", "-", *OPENERS.values(), ahead=end):
        end = parser.past_group(end)
    tokens = [parser.peek(at) for at in range(1, end)]
    subscripts = "".join(token.text for token in tokens if token.kind == "subscript")
    has_own_sum = any(token.text in ("∑", "∏") for token in tokens)
    return not has_own_sum and any(index in subscripts for index in indices)


def _upper_bound(parser: Grammar) -> Node:
    """The term that follows must not be read as the bound's suffix or argument."""
    if parser.peek().kind == "name":
        parser.set_apart(1)
    return parser.primary()


def _series_without_index(parser: Grammar, op: str) -> Node:
    """`Σ x_i`, `np.sum(x)` and sympy's `Sum(x_i, (i, 1, m))`."""
    if parser.sees("("):
        end = parser.past_group()
        for at in range(end):
            opens_range = parser.sees(",", ahead=at) and parser.sees("(", ahead=at + 1)
            if opens_range and parser.past_group(at + 1) == end - 1:
                parser.bound.append(parser.peek(at + 2).text)
                *terms, limits = parser.arguments()
                index = parser.bound.pop()
                if len(terms) != 1 or len(limits.args) != 3:
                    raise Unreadable("write the range of a sum as in `Sum(x_i, (i, 1, m))`")
                return Node(op, terms[0], *limits.args[1:], ABSENT, value=index)
    body = parser.term()
    indices = parser.free_indices(body)
    if not indices and op == "sum" and parser.vocabulary.holds_arrays(body):
        return call("total", body)
    if len(indices) != 1:
        raise Unreadable("say which index the sum runs over, as in `sum_i`")
    body = _with_later_terms(parser, body, indices)
    return Node(op, body, ABSENT, ABSENT, ABSENT, value=indices[0])
