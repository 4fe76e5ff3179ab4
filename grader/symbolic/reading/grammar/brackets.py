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
    return items[0] if len(items) == 1 else Node("matrix", *items, value=1)


def bars(parser: Grammar) -> Node:
    outer, parser.in_bars = parser.in_bars, True
    doubled = parser.sees("|") and not parser.peek().spaced
    inner = parser.expression()
    parser.expect("|")
    parser.in_bars = outer
    if not (doubled and inner.op == "call" and inner.value == "abs"):
        return call("abs", inner)
    kind = parser.subscript()
    if kind not in (None, "1", "2", "F"):
        raise Unreadable("the norms here are the 1-norm, the 2-norm and the Frobenius norm")
    return call({"1": "norm1", "2": "norm2"}.get(kind or "", "norm"), inner.args[0])
