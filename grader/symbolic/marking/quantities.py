"""The quantities in an expression: the values of its parts, each up to a constant factor.

A quantity is told by a digest of its values at fixed points, so it does not depend on notation,
on the order of terms or on the names of indices, and a release can hold it without showing it.
"""

import hashlib
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.symbolic.limits import MAX_WORK, Meter, PastLimit, Unreadable
from grader.symbolic.marking.problem import Problem
from grader.symbolic.numbers.evaluate import Evaluator
from grader.symbolic.numbers.intervals import PRECISION, NoValue
from grader.symbolic.numbers.matrices import entries
from grader.symbolic.numbers.operators import values_of
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import draw
from grader.symbolic.tree import (
    MINUS_ONE,
    ONE,
    SPARE_INDICES,
    E,
    Node,
    call,
    combine,
    number,
    unspecified_function,
)

CONSTANT, ZERO = "constant", "zero"
_PENDING = ("derivative", "limit", "extremum")
_OPERATIONS = (*_PENDING, "sum", "prod", "integral", "expectation", "trace", "det")
_TRANSPARENT = ("named", "local", "guess", "density", "family", "neg", "transpose")
_LONGEST_RUN = 6
_UNKNOWN: tuple[None, str, frozenset[str]] = (None, "", frozenset())

Keys = frozenset[str]
"""Digests of values and of constructions."""


@dataclass(frozen=True)
class Quantity:
    """One part of an expression, described by digests."""

    node: Node
    value: str | None
    """A digest of its values up to a constant factor. None if it holds a derivative or a limit."""
    size: str
    """What the value leaves out: the constant factor, but for its sign."""
    powers: Keys
    """The values of its reciprocal and its square, which say no more than it does."""
    construction: str | None
    """What is done to which quantities. None for a symbol or a number."""
    identity: str
    """Equal for parts that are the same throughout, but for notation, order and constants."""
    is_group: bool = False
    """Whether it is only some of the terms of a sum, or of the factors of a product."""

    @property
    def is_operation(self) -> bool:
        return (self.node.value if self.node.op == "call" else self.node.op) in _OPERATIONS

    @property
    def keys(self) -> Keys:
        """The digests by which it can be a milestone. A symbol, a number or a zero has none."""
        found = {self.value, self.construction} - {CONSTANT, ZERO}
        return frozenset(filter(None, found if self.construction and self.value != ZERO else ()))


def keys_of(found: Iterable[Quantity]) -> Keys:
    return frozenset(key for part in found for key in (part.value, part.construction) if key)


def digest(*items: object) -> str:
    return hashlib.blake2b(repr(items).encode(), digest_size=6).hexdigest()


def parts(
    problem: Problem, node: Node, meter: Meter, *, written_out: bool = True
) -> tuple[Quantity, ...]:
    """The quantities in the expression, the whole first. `written_out` expands abbreviations."""
    found, work = _parts(problem, node, written_out or "named" not in node.ops)
    meter.spend_once(("parts", node), work // 8)
    return found


@lru_cache(maxsize=4096)
def _parts(problem: Problem, node: Node, written_out: bool) -> tuple[tuple[Quantity, ...], int]:
    collector = _Collector(problem, written_out)
    whole = collector.visit(node, _Scope())
    return tuple(dict.fromkeys([whole, *collector.found])), collector.meter.spent


@lru_cache(maxsize=1024)
def worked_out(problem: Problem, node: Node) -> str | None:
    """The value of an expression, even if it holds a derivative or a limit."""
    return _Collector(problem).measure(node, _Scope())[0]


@lru_cache(maxsize=256)
def _points(problem: Problem) -> tuple[Point, ...]:
    turns = (4, 5, 6) if problem.space.is_scalar else (4, 5)
    return tuple(draw(problem.space, turn, PRECISION) for turn in turns)


@dataclass(frozen=True)
class _Scope:
    """What the operators around a part have bound."""

    indices: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    arguments: tuple[tuple[str, Node], ...] = ()


class _Collector:
    def __init__(self, problem: Problem, written_out: bool = True) -> None:
        self.problem, self.written_out = problem, written_out
        self.meter = Meter(8 * MAX_WORK)
        self.evaluators = [
            Evaluator(point, self.meter, remembers=True) for point in _points(problem)
        ]
        self.arrays = problem.vocabulary.having("array")
        binders = (
            x for side in problem.asked for x in side.walk() if x.op in ("limit", "integral")
        )
        self.dummy = next((binder.value for binder in binders), "")
        """The start's name for a bound variable, which a student may call anything."""
        self.found: list[Quantity] = []
        self.seen: dict[tuple[Node, _Scope], Quantity] = {}

    def visit(self, node: Node, scope: _Scope) -> Quantity:
        if (node, scope) not in self.seen:
            self.seen[node, scope] = part = self._part(node, scope)
            self.found.append(part)
        return self.seen[node, scope]

    def _is_atom(self, node: Node) -> bool:
        is_kept = node.op == "named" and not self.written_out
        return not node.args or is_kept or unspecified_function(node) is not None

    def _part(self, node: Node, scope: _Scope) -> Quantity:
        node = _plain(node)
        if self._is_atom(node) or (node.op == "index" and node.args[0].op == "symbol"):
            measures = self.measure(node, scope)
            return Quantity(node, *measures, None, measures[0] or "")
        inner = _inner_scope(node, scope)
        if node.op in (*_TRANSPARENT, "at"):
            return self.visit(node.args[0], inner)
        if (
            node.op == "index"
            and node.args[0].op in ("named", "local")
            and node.args[0].args[0].op == "family"
        ):
            return self.visit(node.args[0], scope)
        if node.op == "add" or self._is_product(node):
            return self._combination(node, scope)
        own = (
            node.args[:1] if node.op in ("sum", "prod", "limit", "integral", "index") else node.args
        )
        operands = [] if node.op == "probability" else [self.visit(arg, inner) for arg in own]
        is_pending = (
            node.op in _PENDING or node.value == "order" or any(x.value is None for x in operands)
        )
        value, size, related = _UNKNOWN if is_pending else self.measure(node, scope)
        name = node.value if node.op == "call" else node.op
        name += node.args[1].op if node.op == "derivative" else ""  # By an entry, or by the whole.
        construction = digest(name, value, [x.value or x.construction for x in operands])
        return Quantity(
            node,
            value,
            size,
            related,
            construction,
            digest(construction, [x.identity for x in operands]),
        )

    def _is_product(self, node: Node) -> bool:
        return node.op in ("mul", "dot", "div") or (
            node.op == "pow" and _whole(node.args[1]) is not None
        )

    def _combination(self, node: Node, scope: _Scope, is_group: bool = False) -> Quantity:
        """A sum or a product. Terms of zero, and factors that are constant or cancel, drop out."""
        op = "add" if node.op == "add" else "mul"
        for arg in () if is_group else node.args:
            self.visit(arg, scope)
        every = self._terms(node, 1) if op == "add" else self._factors(node, 1)
        items = [(item, count) for item, count in every if not self._is_idle(item, op, scope)]
        powers: Counter[Node] = Counter()
        for item, count in items:
            powers[item] += count if op == "mul" else 1
        operands = [(self.visit(item, scope), power) for item, power in powers.items() if power]
        is_pending = any(self.visit(item, scope).value is None for item, _ in items)
        value, size, related = _UNKNOWN if is_pending else self.measure(node, scope)
        if [power for _, power in operands] == [1]:
            return replace(
                operands[0][0],
                node=node,
                value=value,
                size=size,
                powers=related,
                is_group=is_group,
            )
        if not operands:
            return Quantity(node, value, size, related, None, CONSTANT, is_group)
        chosen = [] if is_group else _groups([x for x in items if powers[x[0]]])
        members = ([_raised(*x) if op == "mul" else _signed(*x) for x in group] for group in chosen)
        groups = [self._combination(combine(op, own), scope, is_group=True) for own in members]
        self.found += groups
        names = sorted((x.value or x.construction or "", power) for x, power in operands)
        is_power = op == "mul" and value and len({name for name, _ in names}) == 1  # w^T w, ||w||^2
        construction = digest(op, value, [] if is_power else names)
        # Where some of the operands come to the same as all, the others do nothing.
        same = [
            x
            for x in (*(x for x, _ in operands), *groups)
            if value and (x.value, x.size) == (value, size)
        ]
        identity = (
            same[0].identity
            if same
            else digest(construction, sorted(x.identity for x, _ in operands))
        )
        return Quantity(node, value, size, related, construction, identity, is_group)

    def _is_idle(self, item: Node, op: str, scope: _Scope) -> bool:
        value = self.visit(item, scope).value
        return value == ZERO or (op == "mul" and value == CONSTANT and not item.free)

    def _opened(self, node: Node) -> Node:
        node = _plain(node)
        while node.op in ("named", "local", "guess", "density") and not self._is_atom(node):
            if node.args[0].op == "family":
                break
            node = _plain(node.args[0])
        return node

    def _terms(self, node: Node, sign: int) -> Iterator[tuple[Node, int]]:
        node = self._opened(node)
        if node.op in ("add", "neg"):
            for arg in node.args:
                yield from self._terms(arg, -sign if node.op == "neg" else sign)
        else:
            yield node, sign

    def _factors(self, node: Node, power: int) -> Iterator[tuple[Node, int]]:
        node = self._opened(node)
        keeps_order = power != 1 and bool(node.free & self.arrays) and node.op in ("mul", "dot")
        if node.op in ("mul", "dot", "neg") and not keeps_order:
            for arg in node.args:
                yield from self._factors(arg, power)
        elif node.op == "div":
            yield from self._factors(node.args[0], power)
            yield from self._factors(node.args[1], -power)
        elif node.op == "pow" and (exponent := _whole(node.args[1])) is not None:
            yield from self._factors(node.args[0], power * exponent)
        else:
            yield node, power

    def measure(self, node: Node, scope: _Scope) -> tuple[str | None, str, Keys]:
        """Its value, size and powers, over all points and all values of its indices."""
        try:
            for name, argument in reversed(scope.arguments):
                node = Node("at", node, argument, value=name) if name in node.free else node
            symbols = {part.value for part in node.walk() if part.op == "symbol"}
            spare = symbols.intersection(SPARE_INDICES) - self.problem.vocabulary.entries.keys()
            samples = tuple(self._numbers(x, node, scope, spare) for x in self.evaluators)
        except PastLimit:
            raise
        except (NoValue, Unreadable):
            return _UNKNOWN
        return _measures(samples)

    def _numbers(
        self, evaluator: Evaluator, node: Node, scope: _Scope, spare: set[str]
    ) -> tuple[float, ...]:
        point = evaluator.point
        indices = sorted(node.free & {*point.ranges, *scope.indices, *spare})
        turn = self.evaluators.index(evaluator)
        variables = {
            name: point.values.get(self.dummy) or evaluator.number(Fraction(2 + turn, 7))
            for name in node.free & scope.variables - point.values.keys()
        }
        first = variables | dict.fromkeys(indices, 1)
        numbers = []
        for chosen in itertools.product(*(_values(evaluator, x, node, first) for x in indices)):
            value = evaluator.value(node, variables | dict(zip(indices, chosen, strict=True)))
            numbers += [float(x) if x.sign else 0.0 for x in entries(value)]
        return tuple(numbers)


def _values(
    evaluator: Evaluator, index: str, node: Node, bound: dict[str, object]
) -> Sequence[int]:
    try:
        return values_of(evaluator, index, node, bound)
    except Unreadable:
        return (1, 2)


@lru_cache(maxsize=1024)
def _measures(samples: tuple[tuple[float, ...], ...]) -> tuple[str | None, str, Keys]:
    """The lines of a derivation have most of their parts in common."""
    inverted = [[x and 1 / x for x in numbers] for numbers in samples]
    squared = [[x * x for x in numbers] for numbers in samples]
    powers = {_fingerprint(other)[0] for other in (inverted, squared)} - {CONSTANT}
    return *_fingerprint(samples), frozenset(filter(None, powers))


def _fingerprint(samples: Sequence[Sequence[float]]) -> tuple[str | None, str]:
    sizes = [abs(x) for numbers in samples for x in numbers if x]
    if not sizes:
        return ZERO, ""
    largest = max(sizes)
    if not math.isfinite(largest):
        return None, ""
    if math.isclose(min(sizes), largest):
        return CONSTANT, f"{largest:.7e}"
    # Odd and even moments do not depend on the order of the entries.
    odd = [sum((x / largest) ** 3 for x in numbers) for numbers in samples]
    even = [sum(abs(x / largest) ** 3 for x in numbers) for numbers in samples]
    balance = [round(a / b, 7) if b else 0.0 for a, b in zip(odd, even, strict=True)]
    sign = math.copysign(1, next(filter(None, balance), 1))
    shares = [f"{b / max(even):.6e}" for b in even]
    zeros = [numbers.count(0) for numbers in samples]
    return digest(shares, zeros, [sign * x + 0.0 for x in balance]), f"{largest:.7e}"


def _plain(node: Node) -> Node:
    """Rewrite `e^x` and the sigmoid, which each have two spellings, in one."""
    if node.op == "pow" and node.args[0] == E:
        return call("exp", node.args[1])
    if node.op == "call" and node.value == "sigmoid":
        return Node("div", ONE, Node("add", ONE, call("exp", Node("neg", node.args[0]))))
    return node


def _inner_scope(node: Node, scope: _Scope) -> _Scope:
    if node.op in ("sum", "prod", "family"):
        return replace(scope, indices=scope.indices | {node.value})
    if node.op in ("limit", "integral"):
        return replace(scope, variables=scope.variables | {node.value})
    if node.op == "at":
        return replace(scope, arguments=(*scope.arguments, (node.value, node.args[1])))
    return scope


def _whole(node: Node) -> int | None:
    if node.op == "neg" and (inner := _whole(node.args[0])) is not None:
        return -inner
    is_small = node.op == "number" and node.value.denominator == 1 and node.value < 20
    return int(node.value) if is_small else None


def _raised(node: Node, power: int) -> Node:
    exponent = MINUS_ONE if power == -1 else number(power)
    return node if power == 1 else Node("pow", node, exponent)


def _signed(node: Node, sign: int) -> Node:
    return node if sign > 0 else Node("neg", node)


def _groups(items: list[tuple[Node, int]]) -> list[tuple[tuple[Node, int], ...]]:
    """The sub-groups that brackets could set apart: each power, pair and run, and all but one."""
    count = len(items)
    if count > 2 * _LONGEST_RUN:
        return []
    found: list[tuple[tuple[Node, int], ...]] = [(item,) for item in items if abs(item[1]) > 1]
    found += itertools.combinations(items, 2)
    found += [
        tuple(items[a:b])
        for a in range(count)
        for b in range(a + 3, min(a + _LONGEST_RUN, count) + 1)
    ]
    found += itertools.combinations(items, count - 1) if count > 3 else ()
    return [group for group in dict.fromkeys(found) if len(group) < count]
