"""The grammar of function calls: `ln x`, `log_2(x)`, `tanh^2 x`, `f'(x)`, `np.dot(w, x)`."""

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar import cases
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.tokens import OPENERS, is_sign
from grader.symbolic.reading.vocabulary import INVERSES, Entry
from grader.symbolic.tree import MINUS_ONE, Node, call, combine, symbol

_INVERSES = INVERSES | {"sigmoid": "logit", "logit": "sigmoid"}
_LOGS = ("log", "log2", "log10")


def application(parser: Grammar, function: str) -> Node:
    """What follows a function's name."""
    if function in ("piecewise", "ifelse"):
        return cases.choice(parser, function)
    base = parser.subscript()
    if function in ("argmin", "argmax") or (base and function in ("min", "max")):
        return _extremum(parser, function, base)
    digits, is_plain_log = parser.peek(), parser.peek(-1).written == "log"
    if (
        function == "log"
        and not base
        and digits.kind == "number"
        and not digits.spaced
        and parser.sees("(", ahead=1)
        and parser.choices.other_reading()
    ):
        base = parser.take().text  # log3(x)
    if base is not None and function != "log":
        raise Unreadable(f"`{function}` takes no subscript")
    primed = parser.accept("'")
    exponent = None
    if parser.accept("^", "**"):
        exponent = Node("neg", parser.primary()) if parser.signs() else parser.primary()
    if function == "exp" and exponent is not None and not parser.starts_factor():  # exp^(-x)
        return call("exp", exponent)
    if exponent == MINUS_ONE:
        if function not in _INVERSES:
            raise Unreadable(f"`{function}^-1` can be the inverse function or `1/{function}`")
        function, exponent = _INVERSES[function], None
    args = _operands(parser, function)
    if function == "diag" and (indices := parser.free_indices(args[0])):  # diag(p_i (1 - p_i))
        args[0] = Node("family", args[0], value=indices[0])
    is_product = args[0].op == "mul" and parser.vocabulary.holds_arrays(args[0])
    if function == "mean" and is_product and not parser.choices.other_reading():
        args[0] = Node("hadamard", *args[0].args)
    if base is not None:
        args.append(parser.inside(base).whole())
    elif (
        is_plain_log
        and not args[1:]
        and parser.vocabulary.base
        and parser.choices.throughout("log")
    ):
        args.append(parser.vocabulary.base)
    if primed:
        point = symbol("·")
        slope = Node("derivative", build(function, [point, *args[1:]]), point)
        node = Node("at", slope, args[0], value=point.value)
    else:
        node = build(function, args)
    return node if exponent is None else Node("pow", node, exponent)


def _extremum(parser: Grammar, kind: str, below: str | None) -> Node:
    """Books also write `min_w E = ...` to say what `E` is, so the sign may be a mere heading."""
    inner = parser.inside(below or "")
    variables = []
    while inner.peek().kind == "name":
        variables.append(inner.primary())
        inner.accept(",")
    variables = variables or list(map(symbol, parser.vocabulary.unknowns))
    if not variables or any(variable.op != "symbol" for variable in variables):
        raise Unreadable(f"say over which symbols it is taken, as in `{kind}_w`")
    body = parser.expression()
    if not kind.startswith("arg") and parser.choices.other_reading():
        return Node("guess", body, value=kind)
    return Node("extremum", body, *variables, value=kind)


def _operands(parser: Grammar, function: str) -> list[Node]:
    if parser.sees("|") or (function == "det" and parser.sees("[")):
        return [parser.power()]
    if not parser.sees(*OPENERS):
        return [_bare_operand(parser, function)]
    after = parser.past_group()
    # `ln(x)^2` is a square, but `ln(1 - p)^y` and `ln (x)^2` are also written for a power's log.
    may_be_inside = (
        function in _LOGS
        and parser.sees("^", ahead=after)
        and (parser.peek().spaced or not _raised_to_number(parser, after + 1))
    )
    if may_be_inside and parser.choices.other_reading():
        return [parser.power()]
    if parser.peek().spaced and parser.sees("/", ahead=after):  # ln (1 - p)/p
        return [_bare_operand(parser, function)]
    return parser.arguments()


def _raised_to_number(parser: Grammar, ahead: int) -> bool:
    exponent = [parser.peek(at) for at in range(ahead, parser.past_group(ahead))]
    return all(token.kind in ("number", "sign") for token in exponent)


def _bare_operand(parser: Grammar, function: str) -> Node:
    """`ln 2x` takes both factors. `ln x y` and `ln x/2` can be read either way."""
    negative = parser.signs()
    factors = [parser.power()]
    while parser.peek().kind == "name" and parser.peek().text not in ("d", "σ"):
        is_no_angle = function in INVERSES and parser.peek().text == "e"
        if parser.peek().spaced and (is_no_angle or not parser.choices.other_reading()):
            break
        factors.append(parser.power())
    node = combine("mul", factors)
    divided = parser.sees("/") and not parser.peek().spaced and parser.peek(1).kind != "function"
    if divided and parser.choices.other_reading():
        parser.take()
        node = Node("div", node, parser.power())
    return Node("neg", node) if negative else node


def method(parser: Grammar, owner: Node) -> Node:
    """`w.dot(x)`, `A.inv()` and `x.sum()`, from the name on."""
    name = parser.take().text
    if parser.sees(")", ahead=1):
        parser.at += 2
        return call("total", owner) if name == "∑" else build(name, [owner])
    if name == "∑":
        raise Unreadable("say which index the sum runs over, as in `sum_i`")
    return build(name, [owner, *parser.arguments()])


def root(parser: Grammar, sign: str) -> Node:
    if parser.sees("[") and parser.sees("{", "(", ahead=parser.past_group()) and _is_degree(parser):
        degree, radicand = parser.primary(), parser.primary()
        return build("real_root", [radicand, degree])
    if parser.sees(*OPENERS):
        radicand = parser.primary()
    else:
        radicand = parser.power()
        runs_on = parser.peek().kind == "name" and not parser.peek().spaced
        if runs_on and parser.choices.other_reading():  # √2π
            radicand = Node("mul", radicand, parser.power())
    return call("sqrt" if sign == "√" else "cbrt", radicand)


def _is_degree(parser: Grammar) -> bool:
    """`√[3](x)` is a cube root, and `√[1 - x](y)` a product."""
    return parser.sees("{", ahead=parser.past_group()) or (
        parser.peek(1).kind == "number" and parser.past_group() == 3
    )


def called(parser: Grammar, entry: Entry) -> Node:
    """A name with its primes and arguments. `s(z)` is a call, and `s(1 - s)` is a product."""
    node = entry.node
    if not entry.parameters:
        return node
    while parser.accept("'"):
        node = Node("derivative", node, symbol(entry.parameters[0]))
    for at in range(parser.at, parser.at + parser.past_group()) if entry.parameters[1:] else ():
        if is_sign(parser.tokens[at], ";", "|") and parser.sees("("):  # p(y; eta)
            parser.tokens[at] = parser.tokens[at]._replace(text=",")
            break
    inside = [parser.peek(at) for at in range(1, parser.past_group() - 1)]
    operands = [token for token in inside if token.kind != "subscript"]
    texts = [token.text for token in operands]
    if not parser.sees("(") or entry.node.value in texts:
        return node
    is_call = (
        entry.role == "function"
        or len(texts) == 1
        or (len(texts) == 2 and texts[0] == "-")
        or "," in texts
    )
    may_be_call = (node is not entry.node or node.op == "local") and not parser.peek().spaced
    if not is_call and (not may_be_call or parser.choices.other_reading()):
        return node
    args = parser.arguments()
    if len(args) > len(entry.parameters):
        raise Unreadable(f"`{entry.node.value}` has the wrong number of arguments")
    if set(args) <= set(map(symbol, entry.parameters)) and len(args) < len(entry.parameters):
        return node  # `L(alpha)` for `L(w, b, alpha)` only says what matters now.
    for parameter, arg in zip(entry.parameters, args, strict=False):
        if arg != symbol(parameter):
            node = Node("at", node, arg, value=parameter)
    return node
