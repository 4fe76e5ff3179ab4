"""Reads a clause as a step: its expressions, and any name or label that the student brings in."""

from dataclasses import dataclass, replace
from functools import lru_cache

from grader.symbolic.limits import UnknownName, Unreadable
from grader.symbolic.reading.grammar.cursor import Choices, readings
from grader.symbolic.reading.grammar.parser import Parser
from grader.symbolic.reading.prose import Clause
from grader.symbolic.reading.tokens import Token, depths
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.tree import ZERO, Node
from grader.symbolic.writing.printing import show

_LONGEST_LABEL = 16


@dataclass(frozen=True)
class Step:
    terms: tuple[Node, ...]
    relations: tuple[str, ...]
    """Those between the terms."""
    opening: str = ""
    """The relation to the line above, where the step begins with one."""
    is_labelled: bool = False
    """Whether it began with something like `f'(z) =` that has no meaning of its own."""
    definition: tuple[str, Entry] | None = None

    def __str__(self) -> str:
        links = zip((self.opening, *self.relations), self.terms, strict=True)
        return " ".join(f"{relation} {show(term)}" for relation, term in links).strip()


@dataclass(frozen=True)
class Heading:
    """The left side of a definition: `u`, `f(z)` or `p_i`."""

    name: str
    parameters: tuple[str, ...] = ()
    index: str = ""

    def entry(self, op: str, body: Node, vocabulary: Vocabulary) -> Entry:
        if self.index:
            body = Node("family", body, value=self.index)
        role = "array" if vocabulary.holds_arrays(body) else "scalar"
        return Entry(Node(op, body, value=self.name), role, self.parameters)


@lru_cache(maxsize=1024)
def read_step(clause: Clause, vocabulary: Vocabulary) -> tuple[Step, ...]:
    """Every reasonable reading, the usual one first."""
    try:
        return tuple(dict.fromkeys(readings(lambda choices: _read(clause, vocabulary, choices))))
    except UnknownName:
        *sides, last = clause.sides
        heading = _heading(last, vocabulary) if last else None
        is_named = heading or _is_gloss(last, vocabulary)
        if len(sides) < 2 or clause.relations[-1] != "=" or not is_named:
            raise
    steps = read_step(Clause(tuple(sides), clause.relations[:-1], clause.standing), vocabulary)
    return tuple(_named(step, heading, vocabulary) for step in steps)


def _named(step: Step, heading: Heading | None, vocabulary: Vocabulary) -> Step:
    """A name may be brought in on the right too, as in `mu = 1/n sum_i x_i = x_bar`."""
    if heading is None or heading.parameters or step.definition or not step.terms:
        return step
    entry = heading.entry("local", step.terms[-1], vocabulary)
    return replace(step, definition=(heading.name, entry))


def with_label(step: Step, label: tuple[Token, ...], vocabulary: Vocabulary) -> Step:
    """From here on, the label stands for the step's first term."""
    name = "".join(
        f"_{{{x.text}}}" if x.kind == "subscript" else " " * x.spaced + x.text for x in label
    ).strip()
    return replace(step, definition=(name, Heading(name).entry("local", step.terms[0], vocabulary)))


def _is_gloss(side: tuple[Token, ...], vocabulary: Vocabulary) -> bool:
    """A last side that only says what the value is called: `K(x, z)` or `bias^2 + variance`."""
    has_symbols = any(token.text in vocabulary.entries for token in side)
    is_worded = any(token.kind in ("word", "name") for token in side) and not has_symbols
    return is_worded or _is_notation(side, vocabulary)


def _is_notation(side: tuple[Token, ...], vocabulary: Vocabulary) -> bool:
    """An unknown name with a bracket after it, such as `H(y | x)` or `P(y = 1)`."""
    outer = [token for token, depth in zip(side, depths(list(side)), strict=True) if depth == 0]
    shape = [token.text for token in outer[1:] if token.kind != "subscript"]
    return (
        shape in (["(", ")"], ["[", "]"])
        and side[0].kind in ("name", "word")
        and side[0].text not in (*vocabulary.entries, "e", "π", "σ", "d")
        and len(side) <= _LONGEST_LABEL
    )


def _read(clause: Clause, vocabulary: Vocabulary, choices: Choices) -> Step:
    first, *others = clause.sides

    def rest(bound: tuple[str, ...] = ()) -> Step:
        terms = tuple(Parser(side, vocabulary, choices, bound).whole() for side in others)
        return Step(terms, clause.relations[1:])

    if not first:
        return replace(rest(), opening=clause.relations[0])
    is_equation = clause.relations[:1] == ("=",)
    if clause.relations == ("=",) and any(token.text == "±" for token in others[0]):
        return _either(first, others[0], vocabulary, choices)
    if is_equation and (heading := _heading(first, vocabulary)):
        own = tuple(name for name in heading.parameters if name not in vocabulary.entries)
        step = rest(own)
        entry = heading.entry("local", step.terms[0], vocabulary)
        return replace(step, terms=() if own else step.terms, definition=(heading.name, entry))
    try:
        left = Parser(first, vocabulary, choices).whole()
    except Unreadable as error:
        if is_equation and _is_label(first):
            return replace(rest(), is_labelled=True)
        is_new = isinstance(error, UnknownName) and error.name == first[0].text
        if is_equation and is_new and _is_notation(first, vocabulary):
            return with_label(rest(), first, vocabulary)
        raise
    return Step((left, *rest().terms), clause.relations)


def _either(
    left: tuple[Token, ...], right: tuple[Token, ...], vocabulary: Vocabulary, choices: Choices
) -> Step:
    """`u = ±r` says that `(u - r)(u + r) = 0`."""
    value = Parser(left, vocabulary, choices).whole()
    gaps = []
    for sign in "+-":
        signed = [token._replace(text=sign) if token.text == "±" else token for token in right]
        gaps.append(Node("add", value, Node("neg", Parser(signed, vocabulary, choices).whole())))
    return Step((Node("mul", *gaps), ZERO), ("=",))


def _heading(side: tuple[Token, ...], vocabulary: Vocabulary) -> Heading | None:
    head, *rest = side
    if head.kind not in ("name", "word") or head.text in ("π", "I"):
        return None
    if head.text == "e" and [token.kind for token in rest] != ["subscript"]:
        return None
    name, index = head.text, ""
    if rest and (rest[0].kind == "subscript" or (rest[0].kind == "number" and not rest[0].spaced)):
        suffix = rest.pop(0).text
        if suffix in vocabulary.having("index"):
            index = suffix
        elif suffix.isalnum() and not _is_entry(name, suffix, vocabulary):
            name += "_" + suffix
    if name in vocabulary.entries:
        return None
    if not rest:
        return Heading(name, index=index)
    parameters = tuple(token.text for token in rest[1::2] if token.kind == "name")
    is_operator = (
        name in ("d", "σ", "O") or vocabulary.having("outcome") or vocabulary.having("random")
    )
    if is_operator or "".join(token.text for token in rest) != f"({','.join(parameters)})":
        return None
    return Heading(name, parameters, index)


def _is_entry(name: str, suffix: str, vocabulary: Vocabulary) -> bool:
    """`x_1` and `A_ij` are entries, while `x_0` and `x_p` are free to be defined."""
    indices = vocabulary.having("index") | set("123456789")
    return name in vocabulary.having("array") and set(suffix) <= indices


def _is_label(side: tuple[Token, ...]) -> bool:
    """A derivative or gradient of something that was never defined."""
    texts = [token.text for token in side]
    has_arithmetic = any(text in ("+", "-", "*") for text in texts) or side[0].kind == "number"
    is_derivative = (
        bool({"'", "d", "∂", "∇", "grad"} & set(texts)) or "/" in texts and side[0].kind == "word"
    )
    is_balanced = texts.count("(") == texts.count(")") and texts.count("{") == texts.count("}")
    return len(side) <= _LONGEST_LABEL and is_derivative and is_balanced and not has_arithmetic
