"""A declaration made ready for judging: its names, its start and its goal."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from grader.errors import InputError
from grader.symbolic.marking.declaration import declarations, errors_in, formulas, links
from grader.symbolic.marking.forms import Form
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.spec import JUDGING_KEYS, Spec, goal, listed, ordered
from grader.symbolic.tree import Node, symbol


@dataclass(frozen=True, eq=False)
class Problem:
    space: Space
    vocabulary: Vocabulary
    form: Form
    goal: str
    statement: str
    starts: tuple[Node, ...] = ()
    """The expression to transform, in each way that it is given."""
    bound: Link | None = None
    premises: tuple[tuple[Link, ...], ...] = ()
    """With no `starts`: the equations or the inequality to solve, in each way that they are given.
    """
    wanted: tuple[Node, ...] = ()
    lemmas: tuple[Node, ...] = ()
    facts: tuple[Link, ...] = ()

    @property
    def unknowns(self) -> tuple[str, ...]:
        return self.vocabulary.unknowns

    @property
    def asked(self) -> tuple[Node, ...]:
        """The start, or the sides of each premise."""
        sides = (side for way in self.premises for x in way for side in (x.left, x.right))
        return (*self.starts, *sides)

    @cached_property
    def gradients(self) -> tuple[tuple[Node, ...], ...]:
        """For each `min_x f` or the like in the start, the derivatives of `f` that vanish there."""
        extrema = (x for start in self.starts for x in start.walk() if x.op == "extremum")
        return tuple(
            tuple(Node("derivative", body, variable) for variable in variables)
            for body, *variables in (x.args for x in dict.fromkeys(extrema))
            if self.space.indices.isdisjoint(variable.value for variable in variables)
        )

    @property
    def is_inequality(self) -> bool:
        return bool(self.premises) and self.premises[0][0].relation != "="

    @property
    def is_about_size(self) -> bool:
        return self.is_inequality or self.bound is not None


def load(spec: Spec) -> Problem:
    """Raises `InputError` for a bad declaration."""
    return _load(json.dumps(ordered(spec, (*JUDGING_KEYS, "statement"))))


@lru_cache(maxsize=256)
def _load(text: str) -> Problem:
    spec = json.loads(text)
    if not spec.get("start"):
        raise InputError("add `start`, the expression or equation that the derivation begins with")
    space, vocabulary = declarations(spec)
    with errors_in("start"):
        sides, relations = formulas(listed(spec, "start")[0], vocabulary)[0]
    vocabulary = _with_defaults(vocabulary, sides)
    with errors_in("facts"):
        facts = tuple(link for text in listed(spec, "facts") for link in links(text, vocabulary))
    lemmas = _all(spec, "lemmas", vocabulary)
    statement = " ".join(spec.get("statement", "").split())
    form = _form(spec.get("form", {}), space, vocabulary)
    problem = Problem(space, vocabulary, form, goal(spec), statement, lemmas=lemmas, facts=facts)
    if problem.unknowns:
        if strays := set(problem.unknowns) - space.domains.keys():
            raise InputError(f"declare the unknown {min(strays)} under `symbols`")
        with errors_in("start"):
            premises = tuple(links(text, vocabulary) for text in listed(spec, "start"))
        wanted = _all(spec, "find", vocabulary) or tuple(map(symbol, problem.unknowns))
        return replace(problem, premises=premises, wanted=wanted)
    if relations:
        raise InputError("`start` is an equation or inequality, so list its `unknowns`")
    problem = replace(problem, starts=_all(spec, "start", vocabulary))
    if "bound" not in spec:
        return problem
    with errors_in("bound"):
        return replace(problem, bound=links(spec["bound"], vocabulary)[0])


def _with_defaults(vocabulary: Vocabulary, start: list[Node]) -> Vocabulary:
    """Take from the start what students leave unsaid, and let a letter be in either case."""
    parts = [part for side in start for part in side.walk()]
    slopes = [part for part in parts if part.op == "derivative"]
    integrated = [symbol(x.value) for x in parts if x.op == "integral"]
    variables = [x.args[1] for x in slopes] + integrated
    functions = [slope.args[0] for slope in slopes if slope.args[0].op != "derivative"]
    parameters = {
        x for name in vocabulary.having("function") for x in vocabulary.entries[name].parameters
    }
    letters = {x: name for x, name in vocabulary.spellings.items() if len(x) == 1}
    guesses = {
        letter.swapcase(): vocabulary.entries[name]
        for letter, name in letters.items()
        if name in vocabulary.entries
    }
    densities = (
        Entry(x, "function", (x.args[1].value,))
        for x in parts
        if x.op == "density" and x.args[1] in integrated
    )
    return replace(
        vocabulary,
        density=next(densities, None),
        variable=next(iter(variables), None),
        function=next(iter(functions), None),
        limit=next((part for part in parts if part.op == "limit"), None),
        base=next((x.args[1] for x in parts if x.value == "log" and x.args[1:]), None),
        placeholders=frozenset(parameters - {name for side in start for name in side.free}),
        guesses=guesses,
    )


def _form(declared: Spec, space: Space, vocabulary: Vocabulary) -> Form:
    uses = frozenset(_all(declared, "uses", vocabulary, "form")) if "uses" in declared else None
    if uses:  # `N_k` stands for `N_j` too.
        arrays = {x.args[0].args[0] for x in uses if x.op == "named" and x.args[0].op == "index"}
        named = (x.node for x in vocabulary.entries.values() if x.node.op == "named")
        uses |= {x for x in named if x.args[0].op == "index" and x.args[0].args[0] in arrays}
    limits = dict.fromkeys(declared.get("without", []), 0) | declared.get("at_most", {})
    return Form(uses, limits, frozenset(space.of_kind("index", "size")))


def _all(spec: Spec, key: str, vocabulary: Vocabulary, name: str = "") -> tuple[Node, ...]:
    with errors_in(name or key):
        return tuple(parse(text, vocabulary) for text in listed(spec, key))
