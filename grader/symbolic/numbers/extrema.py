"""The least or greatest value over some variables, and the place where it is taken."""

import math
from fractions import Fraction
from functools import reduce

from grader.symbolic.numbers import newton
from grader.symbolic.numbers.arithmetic import Arithmetic
from grader.symbolic.numbers.intervals import Imprecise, Undefined
from grader.symbolic.numbers.matrices import Value, each, entries
from grader.symbolic.numbers.newton import Vector
from grader.symbolic.numbers.point import Bound
from grader.symbolic.tree import Node

_MOST_WORK = 6_000
_NUDGE = Fraction(1, 1000)


def extremum(evaluator: Arithmetic, node: Node, bound: Bound) -> Value:
    """Over an index it is exact. Over a variable it is taken where the gradient is zero."""
    body, *variables = node.args
    sign = 1 if node.value.endswith("max") else -1
    if [variable.value in evaluator.point.ranges for variable in variables] == [True]:
        if node.value.startswith("arg"):
            raise Imprecise("the place of an extreme entry is not worked out")
        index = variables[0].value
        turns = ({**bound, index: at} for at in evaluator.point.ranges[index])
        values = (sign * evaluator.scalar(body, turn) for turn in turns)
        return sign * reduce(lambda a, b: evaluator.function("max", a, b), values)
    place = _stationary(evaluator, body, variables, bound)
    value = evaluator.scalar(body, place)
    nudged = {v.value: each(lambda x: x * (1 + _NUDGE), place[v.value]) for v in variables}
    if (evaluator.scalar(body, {**place, **nudged}) - value).sign == sign:
        raise Undefined(f"it has no {node.value.removeprefix('arg')}imum there")
    return place[variables[0].value] if node.value.startswith("arg") else value


def _stationary(evaluator: Arithmetic, body: Node, variables: list[Node], bound: Bound) -> Bound:
    if evaluator.level:
        raise Imprecise("an extreme value is not differentiated")
    here = {variable.value: evaluator.value(variable, bound) for variable in variables}

    def placed(x: Vector) -> Bound:
        rest = iter(x)
        return {**bound, **{name: each(lambda _: next(rest), like) for name, like in here.items()}}

    budget = evaluator.meter.spent + _MOST_WORK

    def gradient(x: Vector) -> Vector:
        if evaluator.meter.spent > budget:
            raise Imprecise("its extreme value was not found")
        place = placed(x)
        slopes = (evaluator.value(Node("derivative", body, v), place) for v in variables)
        return [entry for slope in slopes for entry in entries(slope)]

    x = [entry for value in here.values() for entry in entries(value)]
    if all(evaluator.size_of(slope) == -math.inf for slope in gradient(x)):
        return placed(x)
    start = [entry.middle for entry in x]
    root = newton.root(lambda y: [g.middle for g in gradient(y)], start, evaluator.point.bits // 2)
    if root is None:
        raise Imprecise("its extreme value was not found")
    return placed(root)
