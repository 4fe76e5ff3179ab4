"""The grammar of a definition by cases: `Piecewise`, `np.where` and LaTeX's `cases`."""

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.tokens import RELATIONS
from grader.symbolic.tree import Node, call, minus

Test = tuple[str, Node]
"""`if_positive` or `if_not_negative`, and what is to be so."""


def choice(parser: Grammar, function: str) -> Node:
    """A call with the quantity that decides, the value, and the value otherwise if there is one."""
    parser.expect("(")
    node = _pieces(parser) if function == "piecewise" else _if_else(parser)
    parser.expect(")")
    return node


def _if_else(parser: Grammar) -> Node:
    tests = _condition(parser)
    parser.expect(",")
    value = parser.expression()
    parser.expect(",")
    return _provided(tests, value, parser.expression())


def _pieces(parser: Grammar) -> Node:
    parser.expect("(")
    value = parser.expression()
    parser.expect(",")
    if parser.peek().text in ("True", "otherwise"):
        parser.take()
        parser.expect(")")
        return value
    tests = _condition(parser)
    parser.expect(")")
    return _provided(tests, value, *([_pieces(parser)] if parser.accept(",") else []))


def _provided(tests: list[Test], value: Node, *otherwise: Node) -> Node:
    for test, gap in reversed(tests):
        value = call(test, gap, value, *otherwise)
    return value


def _condition(parser: Grammar) -> list[Test]:
    """`x > 0`, `y = 1` or `-a <= x <= a`."""
    left, tests = parser.expression(), []
    while relation := parser.accept(*RELATIONS, "!="):
        right = parser.expression()
        gap = minus(right, left) if "<" in relation else minus(left, right)
        if relation in ("=", "!="):
            gap = call("abs", gap) if relation == "!=" else Node("neg", call("abs", gap))
        tests.append(("if_positive" if relation in ("<", ">", "!=") else "if_not_negative", gap))
        left = right
    if not tests:
        raise Unreadable("each case needs a condition, such as `x > 0`")
    return tests
