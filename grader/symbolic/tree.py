"""The tree that every notation is read into.

| op | value | args |
|---|---|---|
| number, symbol, constant | the fraction or the name | |
| named, local | the author's or the student's name for it | what it stands for |
| add, mul, neg, div, pow, dot, hadamard, transpose | | the operands |
| call | the function | its arguments |
| index | | the array, then the indices |
| matrix | the number of columns | the entries, row by row |
| family | the index | the entry at that index |
| sum, prod | the index | the term, and the bounds and a test of the index, or `ABSENT` |
| test | `=` or `!=` | the sides |
| derivative | | the function, the variable |
| at, limit | the variable | the function, the variable's value or target |
| integral | the variable | the integrand and the bounds |
| extremum | `min`, `max`, `argmin` or `argmax` | the function, then the variables |
| probability | how many stand before the bar | the variables, or a test of each |
| expectation | | the random quantity |
| density | its family | its formula, its variable and its parameters |
| unspecified | | the example that stands in for a function of which nothing is known |
| pair | | two numbers, or the two vectors of an inner product |
| guess | the notation that the exercise lacks | what it is likely to mean |
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from grader.symbolic.limits import MAX_NESTING, MAX_NODES, PastLimit

NAMES = ("symbol", "named", "local")
BINDERS = ("sum", "prod", "family", "limit", "integral")
WRAPPERS = ("density", "unspecified", "guess")
"""Their value is that of their first argument."""
SPARE_INDICES = ("i", "j", "k", "l")
"""Where an exercise has no such symbol, each is an index that takes the values 1 and 2."""


class Node:
    """An immutable expression. What is asked of it often is worked out once."""

    __slots__ = ("op", "args", "value", "free", "ops", "size", "depth", "_hash")

    def __init__(self, op: str, *args: "Node", value: Any = None) -> None:
        self.op, self.args, self.value = op, args, value
        free = {value} if op in NAMES else set()
        ops = {value if op == "call" else op}
        for arg in args:
            free |= arg.free
            ops |= arg.ops
        if op in BINDERS:
            free.discard(value)
        if op == "at":
            free = {*args[0].free - {value}, *args[1].free}
        self.free: frozenset[str] = frozenset(free)
        self.ops: frozenset[str] = frozenset(ops)
        self.size: int = 1 + sum(arg.size for arg in args)
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self._hash = hash((op, args, value))
        if self.size > MAX_NODES or self.depth > 3 * MAX_NESTING:
            raise PastLimit("it is too long or too deeply nested, once written out in full")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self._hash == other._hash
            and (self.op, self.value, self.args) == (other.op, other.value, other.args)
        )

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
        return Node(self.op, *map(change, self.args), value=self.value) if self.args else self

    def walk(self, closed: tuple[str, ...] = ()) -> Iterator["Node"]:
        """Every part, but not the inside of those whose op is `closed`."""
        yield self
        if self.op not in closed:
            for arg in self.args:
                yield from arg.walk(closed)


def number(value: int | Fraction) -> Node:
    return Node("number", value=Fraction(value))


def symbol(name: str) -> Node:
    return Node("symbol", value=name)


def call(function: str, *args: Node) -> Node:
    return Node("call", *args, value=function)


def minus(left: Node, right: Node) -> Node:
    return Node("add", left, Node("neg", right))


def combine(op: str, parts: list[Node]) -> Node:
    """The sum or product of one part or more."""
    return parts[0] if len(parts) == 1 else Node(op, *parts)


def unspecified_function(node: Node) -> Node | None:
    """The `a` of `a(x)` or `a'(x)`. Its derivatives cannot be worked out, so they are final."""
    while node.op in ("derivative", "at"):
        node = node.args[0]
    return node if node.op == "named" and node.args[0].op == "unspecified" else None


ABSENT = Node("absent")
IDENTITY = Node("identity")
ZERO, ONE, TWO = number(0), number(1), number(2)
MINUS_ONE = Node("neg", ONE)
E, PI, INFINITY = (Node("constant", value=name) for name in ("e", "pi", "oo"))
