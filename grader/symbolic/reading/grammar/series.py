"""The grammar of sums and products over an index."""

import re
from itertools import pairwise

from grader.symbolic.limits import UnknownName, Unreadable
from grader.symbolic.printing import show
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.tokens import OPENERS, Token
from grader.symbolic.tree import (
    ABSENT,
    NAMES,
    ONE,
    SPARE_INDICES,
    Node,
    call,
    combine,
    number,
    symbol,
)


def series(parser: Grammar, op: str) -> Node:
    below = parser.subscript()
    high, unknown = _upper_bound(parser) if parser.accept("^") else (ABSENT, "")
    below = below or parser.subscript()
    entry = parser.vocabulary.entries.get(parser.peek().text)
    is_lowered = not parser.peek().spaced and parser.peek(1).spaced  # Σc P(c)
    if below is None and is_lowered and entry and entry.role in ("index", "outcome"):
        below = parser.take().text
    if below is None:
        return _series_without_index(parser, op)
    dotted = re.fullmatch(r"(.*?),? ?\W?\.{2,3}\W?,?(.+)", below)  # i = 1..m
    if dotted:
        below, high = dotted[1], parser.inside(dotted[2]).whole()
    try:
        indices, low, test = _range(parser.inside(below))
    except Unreadable:
        return _over_set(parser, op, below)
    indices = [_as_outcome(parser, index) for index in indices]
    parser.bound += indices
    node = _with_later_terms(parser, parser.term(), indices)
    del parser.bound[-len(indices) :]
    for index in reversed(indices):
        node = Node(op, node, low, high, test, value=index)
        test = ABSENT
    return Node("guess", node, value=unknown) if unknown else node


def _over_set(parser: Grammar, op: str, below: str) -> Node:
    """`i ∈ {1, 2}` lists its values. A set that the exercise does not name may be all of them."""
    members, _, of = below.partition("∈")
    inner = parser.inside(of)
    if members.strip().isalpha() and inner.sees("(", "{") and "..." not in of:
        name = parser.inside(members).peek().text
        values = inner.arguments()
        parser.bound += [] if name in parser.vocabulary.entries else [name]
        body = parser.term()
        parser.bound = [other for other in parser.bound if other != name]
        terms = [Node("at", body, value, value=name) for value in values]
        return combine("add" if op == "sum" else "mul", terms)
    return Node("guess", _series_without_index(parser, op), value=below)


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
        if inner.peek(1).kind == "name" and not inner.peek(1).spaced and len(inner.tokens) > 3:
            break  # A word, which names a set.
        indices.append(inner.take().text)
        if inner.accept("="):
            low = inner.term()
        is_outcome = indices[-1].rstrip("'") in inner.vocabulary.having("outcome")
        if is_outcome and inner.sees("∈") and inner.peek(1).kind == "name" and inner.accept("∈"):
            inner.at = len(inner.tokens) if inner.peek(1) is END else inner.at  # All the classes.
        if inner.accept("!="):
            test = Node("test", symbol(indices[-1]), inner.primary(), value="!=")
        inner.accept(",", ":", "|", ";")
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


def _upper_bound(parser: Grammar) -> tuple[Node, str]:
    """The bound, or else the student's own name for the last value, as in `sum_{i=1}^N`."""
    end = parser.at + parser.past_group()
    try:
        high = parser.upper_bound()
    except UnknownName as error:
        parser.at = end
        return ABSENT, error.name
    # In `sum_{n=1}^N sum_{k=1}^N`, the name of the size is taken by the outer index.
    size = high.args[0] if high.op == "guess" else high
    entry = parser.vocabulary.entries.get(size.value) if size.value in parser.bound else None
    return ABSENT if entry and entry.domain and entry.domain.kind == "size" else high, ""


def _series_without_index(parser: Grammar, op: str) -> Node:
    """`Σ x_i`, `np.sum(x)` and sympy's `Sum(x_i, (i, 1, m))`."""
    if node := parser.with_range(op):
        return node
    body = parser.term()
    spare = body.free & set(SPARE_INDICES) - {*parser.vocabulary.entries, *parser.bound}
    indices = parser.free_indices(body) or sorted(spare)
    if not indices and op == "sum" and parser.vocabulary.holds_arrays(body):
        return call("total", body)
    if len(indices) != 1:
        raise Unreadable("say which index the sum runs over, as in `sum_i`")
    body = _with_later_terms(parser, body, indices)
    return Node(op, body, ABSENT, ABSENT, ABSENT, value=indices[0])
