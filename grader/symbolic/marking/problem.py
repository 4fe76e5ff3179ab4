"""A declaration made ready for judging: its names, its start, its goal and its points."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from grader.errors import InputError
from grader.symbolic.limits import Meter, Unreadable
from grader.symbolic.marking.forms import Form
from grader.symbolic.marking.outline import balance, outline
from grader.symbolic.numbers import probes
from grader.symbolic.numbers.agreement import Link, sides_at, truth
from grader.symbolic.numbers.intervals import PRECISION
from grader.symbolic.numbers.point import Point
from grader.symbolic.numbers.sampling import Space, contains
from grader.symbolic.numbers.solving import solve
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.prose import clauses
from grader.symbolic.reading.steps import Heading, read_step
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.spec import JUDGING_KEYS, Domain, Spec, goal, listed, public_part, table
from grader.symbolic.tree import Node, minus, symbol

SCALAR_POINTS = 14
_ARRAY_POINTS = 3
_SOLVED_POINTS = 4
_MOST_SOLVED_BITS = 2 * PRECISION
_SOLVED_MARKS = ("hat", "star", "opt", "new")


@dataclass(frozen=True)
class Trial:
    """Where links are tried."""

    solutions: tuple[Point, ...]
    """Every link has to hold here."""
    others: tuple[Point, ...] = ()
    """The premise is false here, so a link that holds here too says nothing of the unknown."""
    boundary: tuple[Point, ...] = ()
    """Here the sides of an inequality are equal."""
    is_coarse: bool = False
    """The points do not reach as far as the constants call for: they can only refute."""


@dataclass(frozen=True, eq=False)
class Problem:
    space: Space
    vocabulary: Vocabulary
    form: Form
    goal: str
    starts: tuple[Node, ...] = ()
    """The expression to transform, in each way that it is given."""
    bound: Link | None = None
    premises: tuple[tuple[Link, ...], ...] = ()
    """Or else the equations or the inequality to solve, in each way that they are given."""
    unknowns: tuple[str, ...] = ()
    wanted: tuple[Node, ...] = ()
    lemmas: tuple[Node, ...] = ()
    facts: tuple[Link, ...] = ()

    @cached_property
    def arrays(self) -> frozenset[str]:
        return self.vocabulary.having("array")

    @property
    def asked(self) -> tuple[Node, ...]:
        """The start, or the left side of each premise."""
        return (*self.starts, *(link.left for way in self.premises for link in way))

    @property
    def is_inequality(self) -> bool:
        return bool(self.premises) and self.premises[0][0].relation != "="

    def outline(self, node: Node) -> Node:
        return outline(node, self.arrays)

    def balance(self, link: Link) -> frozenset[Node]:
        return balance(self.outline(link.left), self.outline(link.right))

    def trial(self, *nodes: Node) -> Trial:
        return _trial(self, _scrutiny(self, nodes))


@lru_cache(maxsize=4096)
def _scrutiny(problem: Problem, nodes: tuple[Node, ...]) -> probes.Scrutiny:
    return probes.scrutiny(problem.space, *nodes, is_solved=bool(problem.premises))


@lru_cache(maxsize=256)
def _trial(problem: Problem, care: probes.Scrutiny) -> Trial:
    space = problem.space
    if care.is_coarse:
        return replace(_trial(problem, replace(care, is_coarse=False)), is_coarse=True)
    if not problem.premises:
        count = SCALAR_POINTS if space.is_scalar else _ARRAY_POINTS * (3 if problem.bound else 1)
        return Trial(probes.points(space, care, count))
    if care.bits > _MOST_SOLVED_BITS:
        return replace(_trial(problem, replace(care, bits=_MOST_SOLVED_BITS)), is_coarse=True)
    # Solving is dear, so it is not repeated for each set of constants.
    care = replace(care, landmarks=None if care.landmarks is None else frozenset())
    drawn = probes.points(space, care, _SOLVED_POINTS if space.is_scalar else _ARRAY_POINTS)
    drawn = drawn if space.is_scalar else drawn[: _ARRAY_POINTS + 2]
    solved = tuple(filter(None, (_solved(problem, point) for point in drawn)))
    if not problem.is_inequality:
        return Trial(solved, drawn[:2])
    premise = problem.premises[0][0]
    inside: list[Point] = []
    outside: list[Point] = []
    for point in (near for root in solved for near in _around(problem, root)):
        is_true = truth(premise.relation, *sides_at(premise, point, Meter()))
        if is_true is not None:
            (inside if is_true else outside).append(point)
    return Trial(tuple(inside), tuple(outside), solved)


@lru_cache(maxsize=1024)
def _solved(problem: Problem, point: Point) -> Point | None:
    gaps = [minus(link.left, link.right) for link in problem.premises[0]]
    return solve(problem.space, gaps, problem.unknowns, point)


def _around(problem: Problem, root: Point) -> Iterator[Point]:
    name = problem.unknowns[0]
    x, hair = root.values[name], Fraction(1, 10**20)
    for place in (
        x * Fraction(5, 4),
        x * Fraction(3, 4),
        x + hair,
        x - hair,
        x * 40,
        x / 40,
        -x,
        x,
    ):
        if contains(problem.space.domains[name], place):
            yield replace(root, values={**root.values, name: place})


def load(spec: Spec) -> Problem:
    """Raises `InputError` for a bad declaration."""
    return _load(json.dumps(public_part({key: spec[key] for key in JUDGING_KEYS if key in spec})))


@lru_cache(maxsize=256)
def _load(text: str) -> Problem:
    spec = json.loads(text)
    if not spec.get("start"):
        raise InputError("add `start`, the expression or equation that the derivation begins with")
    space, vocabulary = _declarations(spec)
    with reading("start"):
        first = read_step(clauses(listed(spec, "start")[0], vocabulary)[0], vocabulary)[0]
    slopes = [part for term in first.terms for part in term.walk() if part.op == "derivative"]
    if slopes:
        vocabulary = replace(vocabulary, variable=slopes[0].args[1])
    declared = spec.get("form", {})
    with reading("form"):
        uses = frozenset(parse(text, vocabulary) for text in declared.get("uses", []))
    limits = dict.fromkeys(declared.get("without", []), 0) | declared.get("at_most", {})
    form = Form(
        uses if "uses" in declared else None, limits, frozenset(space.of_kind("index", "size"))
    )
    with reading("facts"):
        facts = tuple(link for text in listed(spec, "facts") for link in _links(text, vocabulary))
    lemmas = _all(spec, "lemmas", vocabulary)
    problem = Problem(space, vocabulary, form, goal(spec), lemmas=lemmas, facts=facts)
    if unknowns := tuple(listed(spec, "unknowns")):
        if strays := set(unknowns) - space.domains.keys():
            raise InputError(f"declare the unknown {min(strays)} under `symbols`")
        with reading("start"):
            premises = tuple(_links(text, vocabulary) for text in listed(spec, "start"))
        wanted = _all(spec, "find", vocabulary) or tuple(map(symbol, unknowns))
        return replace(problem, premises=premises, unknowns=unknowns, wanted=wanted)
    if first.relations:
        raise InputError("`start` is an equation or inequality, so list its `unknowns`")
    problem = replace(problem, starts=_all(spec, "start", vocabulary))
    if "bound" not in spec:
        return problem
    with reading("bound"):
        return replace(problem, bound=_links(spec["bound"], vocabulary)[0])


@contextmanager
def reading(key: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise InputError(f"mend `{key}`: {error}") from None


def _links(text: str, vocabulary: Vocabulary) -> tuple[Link, ...]:
    """The author's equations or inequalities, with `;` between them."""
    steps = [read_step(clause, vocabulary)[0] for clause in clauses(text, vocabulary)]
    if not steps or any(len(step.terms) != 2 for step in steps):
        raise Unreadable(f"`{text}` needs a declared expression on each side of its relation")
    return tuple(Link(step.terms[0], step.relations[0], step.terms[1]) for step in steps)


def _all(spec: Spec, key: str, vocabulary: Vocabulary) -> tuple[Node, ...]:
    with reading(key):
        return tuple(parse(text, vocabulary) for text in listed(spec, key))


def declare(symbols: dict[str, str]) -> tuple[dict[str, Domain], Vocabulary]:
    domains = {name: Domain.read(name, text) for name, text in symbols.items()}
    for name, domain in domains.items():
        for size in domain.sizes:
            if not size.isdigit() and (size not in domains or domains[size].kind != "size"):
                raise InputError(f'{name} needs {size} = "size" among the symbols')
    return domains, Vocabulary({name: Entry(symbol(name), d.role) for name, d in domains.items()})


def _declarations(spec: Spec) -> tuple[Space, Vocabulary]:
    domains, everything = declare(table(spec, "symbols") | table(spec, "helpers"))
    vocabulary = declare(table(spec, "symbols"))[1]
    for text, formula in table(spec, "define").items():
        heading = _heading(text, vocabulary)
        with reading(f"define.{text}"):
            entry = heading.entry("named", parse(formula, vocabulary), vocabulary)
        vocabulary = vocabulary.adding(heading.name, entry)
        everything = everything.adding(heading.name, entry)
    given = {}
    for text, formula in table(spec, "given").items():
        heading = _heading(text, everything)
        if heading.name not in domains:
            raise InputError(f"declare {heading.name} under `symbols`, since it is `given`")
        with reading(f"given.{text}"):
            entry = heading.entry("named", parse(formula, everything), everything)
        given[heading.name] = entry.node.args[0]
    space = Space(domains, given, table(spec, "parents"))
    solved = {f"{name}_{mark}": name for name in listed(spec, "unknowns") for mark in _SOLVED_MARKS}
    return space, replace(vocabulary, aliases=solved | table(spec, "spellings"))


def _heading(text: str, vocabulary: Vocabulary) -> Heading:
    name, _, parameters = text.rstrip(")").partition("(")
    stem, _, index = name.rpartition("_")
    if stem and index in vocabulary.having("index"):
        return Heading(stem, index=index)
    return Heading(name, tuple(re.findall(r"\w+", parameters)))
