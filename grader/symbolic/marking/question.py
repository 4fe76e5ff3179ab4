"""The quantities that the question itself holds, against which a line's are new or not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from grader.symbolic.limits import Meter
from grader.symbolic.marking.problem import Problem
from grader.symbolic.marking.quantities import (
    CONSTANT,
    ZERO,
    Keys,
    Quantity,
    keys_of,
    parts,
    worked_out,
)
from grader.symbolic.marking.results import slack
from grader.symbolic.tree import Node, minus, symbol


@dataclass(frozen=True)
class QuestionQuantities:
    keys: Keys
    compounds: Keys
    """The values of those of its parts that are more than a symbol."""
    wholes: tuple[Keys, ...]
    """The identities of the sides of each way to write it, numbers aside."""
    operations: Keys
    """The constructions of its derivatives, limits, sums, expectations and the like."""
    kinds: frozenset[str]
    """Which of derivative, limit, integral and expectation it has."""
    operands: Keys
    """The identities of what it differentiates or takes a limit of."""
    derivatives: Keys
    """The values of those derivatives and limits, and of the gradient of what it minimises."""
    lemmas: Keys
    """The parts that count as a step when they are worked out on the side."""


@lru_cache(maxsize=256)
def question_of(problem: Problem) -> QuestionQuantities:
    def of(node: Node) -> tuple[Quantity, ...]:
        return parts(problem, node, Meter())

    equations = [[x.left, x.right] for way in problem.premises for x in way]
    gaps = [minus(*sides) for sides in equations]
    bound = (problem.bound.right, slack(problem.bound)) if problem.bound else ()
    asked = [part for node in (*problem.asked, *gaps, *bound) for part in of(node)]
    plain = keys_of(of(symbol(name))[0] for name in problem.space.domains) | {CONSTANT, ZERO}
    keys = keys_of(asked) | plain
    operations = [part for part in asked if part.is_operation]
    pending = [part.node for part in operations if part.value is None]
    slopes = [*pending, *(slope for gradient in problem.gradients for slope in gradient)]
    lemmas = {of(x)[0].construction for x in (*problem.lemmas, *_partial_derivatives(problem))}
    lemmas |= {worked_out(problem, x) for x in problem.lemmas} - keys
    ways = equations or [[start] for start in problem.starts]
    return QuestionQuantities(
        keys=keys,
        compounds=frozenset(filter(None, (part.value for part in asked))) - plain,
        wholes=tuple(frozenset(of(x)[0].identity for x in way if x.free) for way in ways),
        operations=frozenset(filter(None, (part.construction for part in operations))),
        kinds=frozenset(part.node.op for part in operations) - {"sum", "prod", "call"},
        operands=frozenset(of(node.args[0])[0].identity for node in pending),
        derivatives=frozenset(filter(None, (worked_out(problem, x) for x in slopes))) - keys,
        lemmas=frozenset(filter(None, lemmas)) - {of(x)[0].construction for x in problem.asked},
    )


def _partial_derivatives(problem: Problem) -> Iterator[Node]:
    """Those of each term of what the start differentiates, and of each abbreviation in it."""
    slopes = (part for side in problem.asked for part in side.walk() if part.op == "derivative")
    for function, variable in (slope.args for slope in dict.fromkeys(slopes)):
        names = [part for part in function.walk() if part.op == "named"]
        for part in dict.fromkeys([*_terms(function, variable), *names]):
            if part.args and variable.free <= part.free:
                yield Node("derivative", part, variable)


def _terms(function: Node, variable: Node) -> Iterator[Node]:
    """What it is a linear combination of."""
    varying = [arg for arg in function.args if arg.free & variable.free]
    is_scaled = function.op == "mul" or (function.op == "div" and varying == [function.args[0]])
    if function.op in ("add", "neg", "named", "sum") or (is_scaled and len(varying) == 1):
        for term in varying:
            yield term
            yield from _terms(term, variable)
