"""The value of what ranges over other values: sums, derivatives, probabilities, expectations."""

import itertools
import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

from grader.symbolic.limits import MAX_TERMS, Unreadable
from grader.symbolic.numbers import matrices
from grader.symbolic.numbers.arithmetic import Arithmetic
from grader.symbolic.numbers.intervals import Imprecise
from grader.symbolic.numbers.matrices import (
    ShapeMismatch,
    Value,
    entries,
    is_array,
    is_vector,
)
from grader.symbolic.numbers.point import Bound
from grader.symbolic.tree import ABSENT, Node


def values_of(evaluator: Arithmetic, index: str, body: Node, bound: Bound) -> Sequence[int]:
    """An index runs over the axis that it is used on, or else as declared."""
    known = {*bound, *evaluator.point.values} - {index}
    for part in body.walk(closed=("named", "local")):
        if part.op != "index":
            continue
        for axis, used in enumerate(part.args[1:3]):
            array = part.args[0]
            if used.value == index and (array.op in ("named", "local") or array.free <= known):
                value = evaluator.value(array, bound)
                if is_array(value):
                    return range(1, 1 + (value.size if is_vector(value) else value.shape[axis]))
    if index.rstrip("'") not in evaluator.point.ranges:
        raise ShapeMismatch(f"the range of `{index}` is not clear: give its bounds")
    return evaluator.point.ranges[index.rstrip("'")]


def family(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    span = values_of(evaluator, node.value, node.args[0], bound)
    rows = [entries(evaluator.value(node.args[0], {**bound, node.value: at})) for at in span]
    return matrices.array([x for row in rows for x in row], len(rows[0]))


def series(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    body, low, high, test = node.args
    span = values_of(evaluator, node.value, body, bound) if high == ABSENT else ()
    if (low, high) != (ABSENT, ABSENT):
        first = 1 if low == ABSENT else evaluator.whole(low, bound)
        last = span[-1] if span else evaluator.whole(high, bound)
        if last - first >= MAX_TERMS:
            raise Imprecise(f"a sum in it has more than {MAX_TERMS} terms")
        span = range(first, last + 1)
    evaluator.meter.spend(len(span) * len(bound))
    turns = [{**bound, node.value: at} for at in span]
    terms = [
        evaluator.value(body, turn)
        for turn in turns
        if test == ABSENT or evaluator.value(test, turn)
    ]
    evaluator.meter.spend(sum(len(entries(term)) for term in terms))
    if not terms:
        return evaluator.number(node.op == "prod")
    return reduce(matrices.add, terms) if node.op == "sum" else matrices.multiply(terms)


def test(evaluator: Arithmetic, node: Node, bound: Bound) -> bool:
    left, right = (evaluator.scalar(arg, bound) for arg in node.args)
    return (evaluator.size_of(left - right) == -math.inf) == (node.value == "=")


def substituted(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    return evaluator.value(
        node.args[0], {**bound, node.value: evaluator.value(node.args[1], bound)}
    )


def derivative(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    """By a vector: the gradient of a number, and the Jacobian of a vector."""
    body, variable = node.args
    if variable.op == "transpose":
        slope = evaluator.value(Node("derivative", body, variable.args[0]), bound)
        return slope.T if is_vector(slope) else slope
    whole = variable.args[0] if variable.op == "index" else variable
    if whole.op not in ("symbol", "named", "local"):
        raise Unreadable("a derivative must be by a symbol")
    start = evaluator.value(whole, bound)
    places: Value = (
        matrices.array(range(len(entries(start))), start.shape[1]) if is_array(start) else 0
    )
    if variable.op == "index":
        places = evaluator.entry(
            variable, {**bound, whole.value: places if is_array(start) else start}
        )
    slopes = [evaluator.slope(body, whole.value, start, at, bound) for at in entries(places)]
    if not is_array(places):
        return slopes[0]
    if not is_array(slopes[0]):
        return matrices.array(slopes, places.shape[1])
    if not (is_vector(slopes[0]) and is_vector(places)):
        raise ShapeMismatch("it differentiates a matrix by a vector, or a vector by a matrix")
    return matrices.array([x for slope in slopes for x in slope.flat], slopes[0].size).T


def probability(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    pairs = (arg.args if arg.op == "test" else (arg, arg) for arg in node.args)
    wanted = [(name.value.rstrip("'"), evaluator.whole(value, bound)) for name, value in pairs]
    for name, value in wanted:
        if value not in evaluator.point.ranges[name]:
            kinds = "a `binary outcome` is 0 or 1, and a `sign outcome` -1 or 1"
            raise Unreadable(f"`{name}` cannot be {value}: {kinds}")
    evaluator.meter.spend(len(evaluator.point.joint))

    def chance(outcomes: list[tuple[str, int]]) -> Any:
        cells = evaluator.point.joint.items()
        return sum((p for cell, p in cells if set(outcomes) <= set(cell)), evaluator.number(0))

    given = wanted[node.value :]
    return chance(wanted) / chance(given) if given else chance(wanted)


def expectation(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    names = sorted(node.free & evaluator.point.laws.keys())
    terms = []
    for draw in itertools.product(*(evaluator.point.laws[name] for name in names)):
        drawn = {name: x for name, (_, x) in zip(names, draw, strict=True)}
        value = evaluator.value(node.args[0], {**bound, **drawn})
        terms.append(matrices.multiply([*(p for p, _ in draw), value]))
    return reduce(matrices.add, terms)
