"""Reads one side of a formula: as an expression, or as a name that the student brings in."""

import string
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

from grader.symbolic.limits import MAX_LINE, PastLimit, Unreadable
from grader.symbolic.reading.formulas import Formula, Tokens, written
from grader.symbolic.reading.grammar.cursor import readings
from grader.symbolic.reading.grammar.parser import Parser
from grader.symbolic.reading.tokens import depths, is_sign, tokenize
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.tree import SPARE_INDICES, Node, symbol

_LONGEST_LABEL = 16


@dataclass(frozen=True)
class LeftSide:
    """The left side of a definition: `u`, `f(z)` or `p_i`."""

    name: str
    parameters: tuple[str, ...] = ()
    index: str = ""

    def entry(self, op: str, body: Node, vocabulary: Vocabulary) -> Entry:
        if self.index:
            body = Node("family", body, value=self.index)
        role = "array" if vocabulary.holds_arrays(body) else "scalar"
        return Entry(Node(op, body, value=self.name), role, self.parameters)


@lru_cache(maxsize=4096)
def read_side(
    side: Tokens, vocabulary: Vocabulary, bound: tuple[str, ...] = ()
) -> tuple[Node, ...]:
    """Every reasonable reading, the usual one first. Raises `Unreadable`."""
    if len(written(side)) > MAX_LINE:
        raise PastLimit(f"a side of a formula may have {MAX_LINE:,} characters")
    found = readings(lambda choices: Parser(side, vocabulary, choices, bound).whole())
    return tuple(dict.fromkeys(found))


def new_name(side: Tokens, vocabulary: Vocabulary) -> LeftSide | None:
    """The name that an equation would define, if the side is one."""
    if not side or side[0].text in ("π", "I") or side[0].kind not in ("name", "word", "function"):
        return None
    head, *rest = side
    if rest and (head.kind == "function" or (head.text == "e" and rest[0].kind != "subscript")):
        return None
    name, index = head.written if head.kind == "function" else head.text, ""
    while rest and (
        rest[0].kind == "subscript" or (rest[0].kind == "number" and not rest[0].spaced)
    ):
        suffix = rest.pop(0).text
        suffix = vocabulary.spellings.get(suffix, suffix) if len(suffix) == 1 else suffix
        entry = vocabulary.entries.get(name)
        if suffix in _indices(vocabulary) and not (entry and entry.parameters):
            index = suffix
        elif (suffix.isalnum() or len(suffix) == 1) and not _is_entry(name, suffix, vocabulary):
            name += "_" + suffix
    entry = vocabulary.entries.get(name)
    if (
        [x.text for x in rest] == ["'"]
        and entry
        and entry.node.op == "symbol"
        and entry.role == "scalar"
    ):
        name, rest = f"{name}'", []
    if len(rest) == 4 and is_sign(rest[0], "^") and rest[2].kind == "word":  # a^{old}
        name, rest = f"{name}_{rest[2].text}", []
    is_called = (
        side[1:]
        and side[0].text in vocabulary.entries
        and vocabulary.entries[side[0].text].parameters
    )
    if name in vocabulary.entries or (is_called and rest) or name.startswith("δ_"):
        return None
    if not rest:
        return LeftSide(name, index=index)
    parameters = tuple(token.text for token in rest[1::2] if token.kind == "name")
    is_operator = (
        name in ("d", "σ", "O") or vocabulary.having("outcome") or vocabulary.having("random")
    )
    if is_operator or "".join(token.text for token in rest) != f"({','.join(parameters)})":
        return None
    return LeftSide(name, parameters, index)


def run_of_letters(side: Tokens, vocabulary: Vocabulary) -> LeftSide | None:
    """A name such as `dx_i`, whose letters were taken for several names."""
    letters = list(takewhile(lambda token: token.kind == "name", side))
    word = side[0]._replace(kind="word", text=written(letters))
    is_name = word.text.isalpha() and (word.text[:1] != "d" or side[len(letters) :])  # not `dx`
    return new_name((word, *side[len(letters) :]), vocabulary) if is_name else None


def _indices(vocabulary: Vocabulary) -> set[str]:
    """Some books count with the letter that the exercise has for a size, as in `x_n`."""
    sizes = (name for name, x in vocabulary.entries.items() if x.domain and x.domain.kind == "size")
    return {
        *vocabulary.having("index"),
        *sizes,
        *(SPARE_INDICES if vocabulary.having("array") else ()),
    }


def _is_entry(name: str, suffix: str, vocabulary: Vocabulary) -> bool:
    """`x_1` and `A_ij` are entries, while `x_0` and `x_p` are free to be defined."""
    entry = vocabulary.entries.get(name)
    is_array = entry is not None and entry.role == "array" and not entry.parameters
    return is_array and set(suffix) <= {*_indices(vocabulary), *"123456789"}


def label(side: Tokens, vocabulary: Vocabulary) -> LeftSide | None:
    """A side that cannot be read may only say what a value is called: `H(y | x)` or `log L`."""
    outer = [token for token, depth in zip(side, depths(side), strict=True) if depth == 0]
    shape = [token.text for token in outer[1:] if token.kind != "subscript"]
    is_call = shape in (["(", ")"], ["[", "]"]) and side[0].kind in ("name", "word")
    named = outer[:1] if is_call else side
    taken = {*vocabulary.entries, "e", "d", "σ" if is_call else "π"}
    is_foreign = any(token.kind in ("name", "word") for token in named) and not any(
        token.text in taken for token in named
    )
    is_phrase = any(b.spaced and {a.kind, b.kind} <= {"name", "word"} for a, b in pairwise(outer))
    return (
        LeftSide(written(side))
        if is_foreign and not is_phrase and len(side) <= _LONGEST_LABEL
        else None
    )


def as_asked_derivative(side: Tokens, vocabulary: Vocabulary) -> tuple[str, list[Node]]:
    """`dJ/dw` or `f'(z)`, where `J` or `f` is the student's letter for the question's function.

    The letter, and the readings of the side.
    """
    marks = {"'", "d", "∂", "∇"}
    known = {*vocabulary.entries, *marks, "T"}
    text = written(side)
    if vocabulary.function is None or len(side) > _LONGEST_LABEL:
        return "", []
    strays = [
        t.written.removeprefix("d")
        for t in side
        if t.kind in ("name", "word") and t.text not in known
    ]
    if len(strays) != 1 or not strays[0] or not (marks & {t.text for t in side} or "/" in text):
        return "", []
    name = strays[0]
    declared = vocabulary.entries.get(vocabulary.function.value)
    parameters = declared.parameters if declared else tuple(sorted(vocabulary.function.free))
    extended = vocabulary.adding(name, Entry(vocabulary.function, "scalar", parameters))
    tokens = tokenize(text, extended)
    bare = [
        t
        for k, t in enumerate(tokens)
        if not (k and t.kind == "subscript" and tokens[k - 1].text == name)
    ]
    try:
        slopes = [x for x in read_side(tuple(bare), extended) if x.op == "derivative"]
    except Unreadable:
        return "", []
    operands = (
        (x, x.args[0].args[0] if x.args[0].op == "derivative" else x.args[0]) for x in slopes
    )
    return name, [slope for slope, operand in operands if operand == vocabulary.function]


def as_rule(formula: Formula) -> list[Node] | None:
    """The sides with every letter taken as a number, if they form a rule such as `ln x <= x - 1`.

    A rule has the same letters on each side, where a definition or a condition has not.
    """
    if not all(formula.sides) or any(is_sign(token, "'") for token in formula.tokens):
        return None
    try:
        nodes = [
            read_side(tuple(tokenize(written(side), LETTERS)), LETTERS)[0] for side in formula.sides
        ]
    except Unreadable:
        return None
    is_rule = len(nodes) > 1 and len({node.free for node in nodes}) == 1 and nodes[0].free
    return nodes if is_rule and all(node.args for node in nodes) else None


LETTERS = Vocabulary({x: Entry(symbol(x)) for x in string.ascii_letters if x not in "deEIOPT"})
