"""The tree for a function and its arguments. Most are written with a few basic ones."""

from collections.abc import Callable

from grader.symbolic.limits import Unreadable
from grader.symbolic.tree import (
    IDENTITY,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Node,
    call,
    combine,
    minus,
    number,
)


def _pseudo_inverse(a: Node) -> Node:
    """Of a matrix with independent columns."""
    turned = Node("transpose", a)
    return Node("mul", Node("pow", Node("mul", turned, a), MINUS_ONE), turned)


def _root(a: Node, degree: Node) -> Node:
    return Node("pow", a, Node("div", ONE, degree))


def _hypot(a: Node, b: Node) -> Node:
    return call("sqrt", Node("add", Node("pow", a, TWO), Node("pow", b, TWO)))


def _logsumexp(*terms: Node) -> Node:
    return call("log", combine("add", [call("exp", term) for term in terms]))


_UNARY: dict[str, Callable[[Node], Node]] = {
    "log2": lambda a: call("log", a, TWO),
    "log10": lambda a: call("log", a, number(10)),
    "inv": lambda a: Node("pow", a, MINUS_ONE),
    "pinv": _pseudo_inverse,
    "square": lambda a: Node("pow", a, TWO),
    "rsqrt": lambda a: Node("div", ONE, call("sqrt", a)),
    "exp2": lambda a: Node("pow", TWO, a),
    "erfc": lambda a: minus(ONE, call("erf", a)),
    "negative": lambda a: Node("neg", a),
    "gamma": lambda a: call("factorial", minus(a, ONE)),
    "loggamma": lambda a: call("log", build("gamma", [a])),
    "logsigmoid": lambda a: call("log", call("sigmoid", a)),
    "logsumexp": lambda a: _logsumexp(*(a.args if a.op == "matrix" else (a,))),
    "transpose": lambda a: Node("transpose", a),
    "matrix": lambda a: a,
    "rational": lambda a: a,
    "eye": lambda a: IDENTITY,
    "diag": lambda a: call("diag", Node("hadamard", *a.args) if a.op == "mul" else a),
}
_BINARY: dict[str, Callable[[Node, Node], Node]] = {
    "pow": lambda a, b: Node("pow", a, b),
    "log": lambda a, b: call("log", a, b),
    "rational": lambda a, b: Node("div", a, b),
    "subtract": minus,
    "dot": lambda a, b: Node("dot", a, b),
    "outer": lambda a, b: Node("mul", a, Node("transpose", b)),
    "solve": lambda a, b: Node("mul", Node("pow", a, MINUS_ONE), b),
    "nthroot": _root,
    "real_root": lambda a, b: call("cbrt", a) if b == number(3) else _root(a, b),
    "hypot": _hypot,
    "atan2": lambda y, x: Node(
        "mul", TWO, call("atan", Node("div", y, Node("add", _hypot(x, y), x)))
    ),
    "logsumexp": _logsumexp,
    "xlogy": lambda a, b: Node("mul", a, call("log", b)),
    "kronecker": lambda i, j: call(
        "if_not_negative", Node("neg", call("abs", minus(i, j))), ONE, ZERO
    ),
    "beta": lambda a, b: Node(
        "div",
        Node("mul", *(build("gamma", [x]) for x in (a, b))),
        build("gamma", [Node("add", a, b)]),
    ),
    "binomial": lambda n, k: Node(
        "div", call("factorial", n), Node("mul", *(call("factorial", x) for x in (k, minus(n, k))))
    ),
}
_OF_SEVERAL = {"max", "min", "add", "mul", "diff", "clip", "piecewise", "ifelse", *_BINARY} - {
    "log"
}


def build(function: str, args: list[Node]) -> Node:
    first, *rest = args
    if function in ("max", "min") and first.op == "matrix" and not rest:  # max([0, x])
        return call(function, *first.args)
    if function in ("max", "min") and rest:
        return call(function, *args)
    if function in ("add", "mul") and rest:
        return Node(function, *args)
    if function == "clip" and len(rest) == 2:
        return call("min", call("max", first, rest[0]), rest[1])
    if function == "diff" and rest:
        for variable in rest:
            first = Node("derivative", first, rest[0] if variable == TWO else variable)
        return first
    if len(rest) == 1 and function in _BINARY:
        return _BINARY[function](*args)
    if not rest and function in _UNARY:
        return _UNARY[function](first)
    if rest or function in _OF_SEVERAL:
        raise Unreadable(f"`{function}` has the wrong number of arguments")
    return call(function, first)
