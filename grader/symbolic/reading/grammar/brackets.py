"""The grammar of what stands between brackets or bars: groups, matrices, norms."""

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.tree import Node, call


def group(parser: Grammar) -> Node:
    opener = parser.peek().text
    is_rows = opener == "[" and parser.sees("[", ahead=1)
    items = parser.arguments()
    if opener == "⟨" and len(items) == 2:
        return Node("dot", *items)
    if is_rows and (len(items) > 1 or items[0].op == "matrix"):
        rows = [item.args if item.op == "matrix" else (item,) for item in items]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable("the rows of a matrix differ in length")
        return Node("matrix", *(entry for row in rows for entry in row), value=len(rows[0]))
    if len(items) == 1:
        return items[0]
    is_pair = opener == "(" and len(items) == 2 and all(map(parser.vocabulary.holds_arrays, items))
    column = Node("pair", *items) if is_pair else Node("matrix", *items, value=1)
    # Beside a transpose, a list is a row in most books.
    is_row = any(token.text == "T" for token in parser.tokens) and parser.choices.throughout("rows")
    return Node("transpose", column) if is_row else column


def bars(parser: Grammar) -> Node:
    outer, parser.in_bars = parser.in_bars, True
    doubled = parser.sees("|") and not parser.peek().spaced
    inner = parser.expression()
    parser.expect("|")
    parser.in_bars = outer
    if not (doubled and inner.op == "call" and inner.value == "abs"):
        return call("abs", inner)
    kind = parser.subscript()
    if parser.sees("^") and parser.peek(parser.past_group(1)).kind == "subscript":  # ||w||^2_2
        kind = parser.tokens.pop(parser.at + parser.past_group(1)).text
    if kind not in (None, "1", "2", "F"):
        raise Unreadable("the norms here are the 1-norm, the 2-norm and the Frobenius norm")
    return call({"1": "norm1", "2": "norm2"}.get(kind or "", "norm"), inner.args[0])
