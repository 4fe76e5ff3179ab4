"""The grammar of derivatives, limits, expectations and probabilities."""

from grader.symbolic.limits import UnknownName, Unreadable
from grader.symbolic.printing import show
from grader.symbolic.reading.grammar import densities, integrals
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.grammar.names import marks, named
from grader.symbolic.reading.grammar.series import series
from grader.symbolic.reading.tokens import OPENERS
from grader.symbolic.tree import NAMES, TWO, Node, minus, symbol


def operator(parser: Grammar) -> Node | None:
    """The operator that starts here, with its operand, if one does."""
    token = parser.peek()
    if token.text in ("d", "∂", "⌹") and (node := _leibniz(parser)):
        return node
    if sign := parser.accept("∑", "∏"):
        return series(parser, "sum" if sign == "∑" else "prod")
    if parser.accept("∫"):
        return integrals.integral(parser)
    if token.kind != "sign" and (node := densities.density(parser) or densities.divergence(parser)):
        return node
    if parser.accept("∇") or (parser.peek(1).kind == "subscript" and parser.accept("∂")):
        return _gradient(parser)
    if parser.accept("lim"):
        return _limit(parser)
    if token.kind != "name" or token.text in parser.vocabulary.entries:
        return None
    if token.text in ("P", "p") and parser.vocabulary.having("outcome"):
        return _probability(parser)
    if token.text in ("E", "Var", "Cov") and (
        parser.vocabulary.having("random") or densities.declared(parser.vocabulary)
    ):
        return _moment(parser)
    return None


def primed(parser: Grammar, node: Node) -> Node:
    if parser.vocabulary.holds_arrays(node):
        return Node("transpose", node)
    if node.op == "symbol" and node != parser.vocabulary.variable:
        raise UnknownName(f"{node.value}'")
    return Node("derivative", node, _usual_variable(parser))


def _usual_variable(parser: Grammar) -> Node:
    if parser.vocabulary.variable is None:
        raise Unreadable("say which variable the derivative is by, as in `d/dx`")
    return parser.vocabulary.variable


def _is_d(parser: Grammar, ahead: int = 0) -> bool:
    return parser.peek(ahead).text in ("d", "∂") and parser.peek(ahead).kind != "subscript"


def _leibniz(parser: Grammar) -> Node | None:
    """`d/dx f`, `df/dx`, `∂²f/∂x∂y`, and the same with `\\frac`."""
    is_fraction = parser.sees("⌹")
    if is_fraction:
        below = parser.past_group(1)
        if not (parser.sees("{", ahead=1) and _is_d(parser, 2)):
            return None
    else:
        below = 1
        while parser.peek(below) is not END and not parser.sees("/", "+", "-", "=", ahead=below):
            below = parser.past_group(below)
        if not parser.sees("/", ahead=below):
            return None
        below += 1
    bracketed = parser.sees("(", "{", ahead=below)
    if not _is_d(parser, below + bracketed) or parser.peek(below + bracketed + 1).kind != "name":
        return None
    entry = parser.vocabulary.entries.get(parser.peek(2 if is_fraction else 0).text)
    if entry and entry.node.op != "local" and not parser.vocabulary.having("array"):
        return None  # Among scalars a declared d is a factor. Among arrays it is a size.
    parser.at += 3 if is_fraction else 1
    is_second = bool(parser.accept("^") and parser.primary())
    function = None if parser.sees("/", "}") else parser.product()
    parser.expect("}" if is_fraction else "/")
    closer = OPENERS[parser.take().text] if bracketed else None
    variables = _differentials(parser, bracketed, is_second)
    if closer:
        parser.expect(closer)
    node = function or _operand(parser)
    if not is_second and variables[1:] == variables[:1]:  # df/dx^2 is by the square of x.
        return Node("div", Node("derivative", node, variables[0]), Node("mul", TWO, variables[0]))
    for variable in variables:
        node = _derivative(parser, node, variable)
    return node


def _derivative(parser: Grammar, function: Node, variable: Node) -> Node:
    """By a student's own `u = g(z)`, a function written in `z` has the slope `f'(z)/g'(z)`."""
    base = parser.vocabulary.variable
    if base and variable.op == "local" and variable.value not in function.free:
        is_linked = base.free <= variable.free and not parser.vocabulary.holds_arrays(base)
        if is_linked and not parser.vocabulary.holds_arrays(variable):
            return Node("div", *(Node("derivative", x, base) for x in (function, variable)))
    if (
        variable.op == "local"
        and variable.value not in function.free
        and variable.free & function.free
    ):
        raise Unreadable(f"write the function with `{variable.value}` before differentiating by it")
    return Node("derivative", function, variable)


def _differentials(parser: Grammar, bracketed: bool, is_second: bool) -> list[Node]:
    variables: list[Node] = []
    while _is_d(parser) and parser.peek(1).kind == "name":
        after = 3 if parser.peek(2).kind == "subscript" else 2
        is_missing = is_second and len(variables) == 1
        starts_another = parser.sees("/", ahead=after) or (parser.peek().spaced and not is_missing)
        if variables and not bracketed and starts_another:
            break
        parser.take()
        variables.append(_variable(parser))
        if parser.transposes():
            variables[-1] = Node("transpose", variables[-1])
        elif parser.accept("^"):
            if parser.primary() != TWO:
                raise Unreadable("derivatives go up to the second here")
            variables.append(variables[-1])
    return variables


def _variable(parser: Grammar) -> Node:
    """A name or an entry, which takes no arguments even where a bracket follows."""
    name = parser.peek().text
    entry = parser.vocabulary.entries.get(name)
    if entry is None or not entry.parameters:
        node = named(parser)
    else:
        parser.take()
        marks(parser, entry)
        node = entry.node
    node = node.args[0] if node.op == "guess" else node
    if (node.args[0] if node.op == "index" else node).op not in NAMES:
        raise Unreadable(f"a derivative cannot be by `{name}`")
    return node


def _operand(parser: Grammar) -> Node:
    """A bracket that touches the operator is its operand. Otherwise the whole product is."""
    if parser.sees("(", "[", "{"):
        after = parser.past_group()
        goes_on = parser.peek(after).kind in ("name", "function", "number") or parser.sees(
            "*", "·", "/", "(", "⌹", ahead=after
        )
        if not goes_on:
            return parser.power()
        if parser.peek().spaced and not parser.sees("[") and parser.choices.other_reading():
            return parser.term()
        return parser.power()
    return parser.term()


def _gradient(parser: Grammar) -> Node:
    by = parser.subscript()
    order = 1
    if parser.accept("^"):
        if parser.primary() != TWO:
            raise Unreadable("derivatives go up to the second here")
        order = 2
    by = by or parser.subscript()
    variable = _variable(parser.inside(by)) if by else _usual_variable(parser)
    entry = parser.vocabulary.entries.get(parser.peek().text)
    node = parser.primary() if entry and entry.parameters else _operand(parser)
    for _ in range(order):
        node = _derivative(parser, node, variable)
    return node


def _limit(parser: Grammar) -> Node:
    below = parser.subscript()
    commas = (parser.sees(",", ahead=at) for at in range(parser.past_group()))
    if below is None and parser.sees("(") and any(commas):
        args = parser.arguments()
        if len(args) == 3 and args[1].op == "symbol":
            return Node("limit", args[0], args[2], value=args[1].value)
        raise Unreadable("write a limit as in `lim_{m -> oo}`")
    head = parser if below is None else parser.inside(below)
    bracketed = head.sees("->", ahead=2) and head.accept("(")
    if head.peek().kind == "name" and head.sees("->", ahead=1):
        name = head.take().text
        head.take()
        target = Node("neg", head.primary()) if head.signs() else head.primary()
        if bracketed:
            head.expect(")")
    elif below is None and (usual := parser.vocabulary.limit):
        name, target = usual.value, usual.args[1]
    else:
        raise Unreadable("write a limit as in `lim_{m -> oo}`")
    parser.bound.append(name)
    body = parser.term()
    # A later term that holds the variable can only be meant as part of the limit.
    while parser.sees("+", "-") and _mentions(parser, name):
        body = Node("add", body, parser.term())
    parser.bound.pop()
    return Node("limit", body, target, value=name)


def _mentions(parser: Grammar, name: str) -> bool:
    ahead = 0
    while parser.peek(ahead) is not END and not parser.sees("lim", ")", "]", "}", ahead=ahead):
        end = parser.past_group(ahead)
        if any(parser.peek(at).text == name for at in range(ahead, end)):
            return True
        ahead = end
    return False


def _probability(parser: Grammar) -> Node:
    parser.take()
    if not parser.sees("(", "["):
        raise Unreadable("write a probability as in `P(a | b)`")
    closer = OPENERS[parser.take().text]
    outcomes = parser.vocabulary.having("outcome")
    sides: list[list[Node]] = [[]]
    while not parser.accept(closer):
        name = parser.peek().text
        if parser.peek().kind == "name" and name.rstrip("'") in outcomes:
            if name not in (*outcomes, *parser.bound):
                raise UnknownName(name)
            parser.take()
            parser.in_bars, outer = True, parser.in_bars
            value = parser.term() if parser.accept("=") else symbol(name)
            parser.in_bars = outer
            is_own = value.op == "symbol" and value.value.rstrip("'") == name  # P(X = x)
            sides[-1].append(value if is_own else Node("test", symbol(name), value, value="="))
        elif len(sides) == 1 and parser.accept("|"):
            sides.append([])
        elif not parser.accept(",", "∩"):
            raise parser.unexpected()
    if not all(sides):
        raise Unreadable("write a probability as in `P(a | b)`")
    ordered = (arg for side in sides for arg in sorted(side, key=show))
    return Node("probability", *ordered, value=len(sides[0]))


def _moment(parser: Grammar) -> Node:
    """Over the random symbols, or else under the density named below it, or the first one."""
    name, vocabulary = parser.take().text, parser.vocabulary
    below = parser.inside(parser.subscript() or "").tokens
    known = densities.declared(vocabulary)
    under = [entry for entry in known if any(token.text == entry.node.value for token in below)]

    def mean(quantity: Node) -> Node:
        if vocabulary.having("random"):
            return Node("expectation", quantity)
        return densities.mean_under(quantity, (under or known)[0], vocabulary)

    def centred(quantity: Node) -> Node:
        return minus(quantity, mean(quantity))

    if name == "Cov":
        pair = parser.arguments() if parser.sees(*OPENERS) else []
        if len(pair) != 2:
            raise Unreadable("write a covariance as in `Cov(a, b)`")
        return mean(Node("mul", *map(centred, pair)))
    is_raised = parser.sees(*OPENERS) and parser.sees("^", ahead=parser.past_group())
    if not parser.sees(*OPENERS) or (is_raised and parser.choices.other_reading()):
        body = parser.power()  # E(x - y)^2
    else:
        body = parser.primary()
    return mean(Node("pow", centred(body), TWO) if name == "Var" else body)
