"""The usual densities, written `N(x | mu, sigma^2)`, and what is taken under one."""

from collections.abc import Callable

from grader.symbolic.limits import Unreadable
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.grammar.integrals import over_domain
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.tree import MINUS_ONE, ONE, PI, TWO, ZERO, Node, call, minus


def _product(*factors: Node) -> Node:
    return Node("mul", *factors)


def _decay(x: Node) -> Node:
    return call("exp", Node("neg", x))


def _odds(p: Node, successes: Node, failures: Node) -> Node:
    return _product(Node("pow", p, successes), Node("pow", minus(ONE, p), failures))


def _normal(x: Node, mean: Node, covariance: Node) -> Node:
    gap = minus(x, mean)
    square = _product(Node("transpose", gap), Node("pow", covariance, MINUS_ONE), gap)
    volume = call("sqrt", call("det", _product(TWO, PI, covariance)))
    return Node("div", _decay(Node("div", square, TWO)), volume)


def _gamma(x: Node, shape: Node, rate: Node) -> Node:
    powers = (Node("pow", rate, shape), Node("pow", x, minus(shape, ONE)))
    return Node("div", _product(*powers, _decay(_product(rate, x))), build("gamma", [shape]))


def _uniform(x: Node, a: Node, b: Node) -> Node:
    below = call("if_not_negative", minus(b, x), Node("div", ONE, minus(b, a)), ZERO)
    return call("if_not_negative", minus(x, a), below, ZERO)


_FORMULAS: dict[str, Callable[..., Node]] = {
    "normal": _normal,
    "bernoulli": lambda x, p: _odds(p, x, minus(ONE, x)),
    "binomial": lambda k, n, p: _product(build("binomial", [n, k]), _odds(p, k, minus(n, k))),
    "poisson": lambda k, rate: Node(
        "div", _product(Node("pow", rate, k), _decay(rate)), call("factorial", k)
    ),
    "beta": lambda x, a, b: Node(
        "div", _odds(x, minus(a, ONE), minus(b, ONE)), build("beta", [a, b])
    ),
    "gamma": _gamma,
    "exponential": lambda x, rate: _product(rate, _decay(_product(rate, x))),
    "laplace": lambda x, mean, scale: Node(
        "div", _decay(Node("div", call("abs", minus(x, mean)), scale)), _product(TWO, scale)
    ),
    "uniform": _uniform,
}
_NAMES = {name: name for name in _FORMULAS} | {"n": "normal", "gaussian": "normal", "u": "uniform"}
_NAMES |= {name[:length]: name for name in _FORMULAS for length in (3, 4) if name != "normal"}


def density(parser: Grammar) -> Node | None:
    """A density's name, then its variable and a bar or semicolon, then its parameters."""
    opener = next((k for k in range(1, 12) if parser.peek(k).kind == "sign"), 0)
    if not parser.sees("(", ahead=opener):
        return None
    name = _NAMES.get("".join(parser.peek(k).written for k in range(opener)).lower())
    bar = opener + 1
    while parser.peek(bar) is not END and not parser.sees("|", ";", ",", ")", ahead=bar):
        bar = parser.past_group(bar)
    inside = [parser.peek(k).text for k in range(bar + 1, parser.past_group(opener))]
    if not (name and bar > opener + 1 and parser.sees("|", ";", ahead=bar)) or "|" in inside:
        return None
    parser.tokens[parser.at + bar] = parser.peek(bar)._replace(text=",")
    parser.at += opener
    args = parser.arguments()
    if len(args) != _FORMULAS[name].__code__.co_argcount:
        raise Unreadable(f"the {name} density has the wrong number of parameters")
    if name == "normal" and "identity" in args[2].ops:  # `I` takes its size from a sum.
        args[2] = Node("add", args[2], _product(ZERO, args[0], Node("transpose", args[0])))
    return Node("density", _FORMULAS[name](*args), *args, value=name)


def declared(vocabulary: Vocabulary) -> list[Entry]:
    """The exercise's names for the usual densities, and its functions called `p` or `q`.

    With none of those, the density that its start integrates over.
    """
    named = (
        entry
        for entry in vocabulary.entries.values()
        if entry.parameters and entry.node.op == "named"
    )
    found = [x for x in named if x.node.args[0].op == "density" or x.node.value in ("p", "q")]
    return found or ([vocabulary.density] if vocabulary.density else [])


def mean_under(body: Node, entry: Entry, vocabulary: Vocabulary) -> Node:
    return over_domain(_product(entry.node, body), entry.parameters[0], vocabulary)


def divergence(parser: Grammar) -> Node | None:
    """`KL(p || q)` or `D_KL(p || q)`, of two names with a parameter."""
    opener = next((k for k in range(1, 4) if parser.sees("(", "[", ahead=k)), 0)
    name = "".join(parser.peek(k).text for k in range(opener))
    if name not in ("KL", "DKL"):
        return None
    end = parser.past_group(opener)
    entries = (parser.vocabulary.entries.get(parser.peek(k).text) for k in range(opener, end))
    pair = [entry for entry in entries if entry and entry.parameters]
    if len(pair) != 2:
        raise Unreadable("write a divergence of two named densities, as in `KL(p || q)`")
    parser.at += end
    ratio = Node("div", pair[0].node, pair[1].node)
    return mean_under(call("log", ratio), pair[0], parser.vocabulary)
