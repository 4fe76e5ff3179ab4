"""Writes a tree as plain text with its grouping made plain, to show how a line was read."""

from decimal import Context
from fractions import Fraction

from grader.symbolic.tree import ABSENT, NAMES, Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_JOINS = {"mul": " * ", "dot": " · ", "hadamard": " ⊙ "}


def show(node: Node, at_least: int = _SUM) -> str:
    text, binding = _text(node)
    return text if binding >= at_least else f"({text})"


def _text(node: Node) -> tuple[str, int]:
    args, value = node.args, node.value
    match node.op:
        case op if op in NAMES or op == "constant":
            return value, _ATOM
        case "identity":
            return "I", _ATOM
        case "number":
            return _decimal(value), _ATOM
        case "add":
            rest = [
                f" - {show(arg.args[0], _PRODUCT)}"
                if arg.op == "neg"
                else f" + {show(arg, _PRODUCT)}"
                for arg in args[1:]
            ]
            return show(args[0]) + "".join(rest), _SUM
        case "neg":
            return "-" + show(args[0], _PRODUCT), _SUM
        case "mul" | "dot" | "hadamard":
            return _JOINS[node.op].join(show(arg, _POWER) for arg in args), _PRODUCT
        case "div":
            return f"{show(args[0], _POWER)}/{show(args[1], _POWER)}", _PRODUCT
        case "pow":
            return f"{show(args[0], _ATOM)}^{show(args[1], _ATOM)}", _POWER
        case "transpose":
            return show(args[0], _ATOM) + "^T", _POWER
        case "call":
            name = "ln" if value == "log" and len(args) == 1 else value
            return f"{name}({_listed(args)})", _ATOM
        case "index":
            indices = ",".join(map(show, args[1:]))
            return show(args[0], _ATOM) + (
                "_" + indices if len(indices) == 1 else f"_{{{indices}}}"
            ), _ATOM
        case "matrix":
            rows = [_listed(args[at : at + value]) for at in range(0, len(args), value)]
            return "[[" + "], [".join(rows) + "]]", _ATOM
        case "sum" | "prod":
            low, high, test = (
                "" if arg == ABSENT else sign + show(arg, _ATOM)
                for sign, arg in zip(("=", "^", ": "), args[1:], strict=True)
            )
            return f"{node.op}_{{{value}{low}{test}}}{high} {show(args[0], _ATOM)}", _PRODUCT
        case "test":
            return f"{show(args[0])} {value} {show(args[1])}", _ATOM
        case "derivative":
            return f"d/d{show(args[1])}({show(args[0])})", _PRODUCT
        case "at":
            return f"{show(args[0])} at {value} = {show(args[1])}", _SUM - 1
        case "limit":
            return f"lim_{{{value} -> {show(args[1])}}} {show(args[0], _ATOM)}", _PRODUCT
        case "integral":
            return (
                f"int_{{{show(args[1])}}}^{{{show(args[2])}}} {show(args[0], _ATOM)} d{value}",
                _PRODUCT,
            )
        case "extremum":
            return f"{value}_{{{_listed(args[1:])}}} {show(args[0], _ATOM)}", _PRODUCT
        case "density":
            return f"{value}({show(args[1])} | {_listed(args[2:])})", _ATOM
        case "pair":
            return f"({_listed(args)})", _ATOM
        case "probability":
            sides = filter(None, (_listed(args[:value]), _listed(args[value:])))
            return f"P({' | '.join(sides)})", _ATOM
        case "expectation":
            return f"E[{show(args[0])}]", _ATOM
    return _text(args[0])


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(show, nodes))


def _decimal(value: Fraction) -> str:
    return str(Context(prec=100).divide(value.numerator, value.denominator)).lower()
