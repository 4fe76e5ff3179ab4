"""An author's symbols, abbreviations and formulas, read into names and trees."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from grader.errors import InputError
from grader.symbolic.limits import Unreadable
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.reading.formulas import read_row
from grader.symbolic.reading.grammar.parser import parse
from grader.symbolic.reading.sides import LeftSide, read_side
from grader.symbolic.reading.spelling import normalize
from grader.symbolic.reading.tokens import RELATIONS
from grader.symbolic.reading.vocabulary import Entry, Vocabulary
from grader.symbolic.spec import Domain, Spec, listed, table
from grader.symbolic.tree import Node, symbol

_SOLVED_MARKS = ("hat", "star", "opt", "new")
_LEFT_SIDE = re.compile(r"(\w+)(?:\(([\w,;| ]*)\))?")


@contextmanager
def errors_in(key: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise InputError(f"mend `{key}`: {error}") from None


def formulas(text: str, vocabulary: Vocabulary) -> list[tuple[list[Node], list[str]]]:
    """The sides and relations of each formula in a text that has `;` between them."""
    row = read_row(normalize(text), vocabulary)
    if row.has_words or not row.spans:
        parse(text, vocabulary)  # This names the word.
    whole = (span.alternatives[0][0] for span in row.spans)
    return [
        ([read_side(side, vocabulary)[0] for side in x.sides], [sign.text for sign in x.relations])
        for x in whole
    ]


def links(text: str, vocabulary: Vocabulary) -> tuple[Link, ...]:
    found = formulas(text, vocabulary)
    if not found or any(len(signs) != 1 or signs[0] not in RELATIONS for _, signs in found):
        raise Unreadable(f"`{text}` needs a declared expression on each side of its relation")
    return tuple(Link(sides[0], signs[0], sides[1]) for sides, signs in found)


def declare(symbols: Mapping[str, str]) -> tuple[dict[str, Domain], Vocabulary]:
    declared = {name: Domain.read(name, text) for name, text in symbols.items()}
    domains = {name: domain for name, domain in declared.items() if domain.role != "function"}
    for name, domain in domains.items():
        for size in domain.sizes:
            if not size.isdigit() and (size not in domains or domains[size].kind != "size"):
                raise InputError(f'{name} needs {size} = "size" among the symbols')
    per_index = {}
    for name, domain in list(domains.items()):
        if domain.role == "scalar" and (found := _per_index(name, domains)):  # One for each `k`.
            per_index[f"{found[0]}_*"] = found
            domains[f"{found[0]}_*"] = replace(domains.pop(name), sizes=domains[found[1]].sizes)
            del declared[name]
    entries = {name: Entry(symbol(name), d.role, domain=d) for name, d in domains.items()}
    for text in [text for text in declared if text not in domains]:
        left_side = _left_side(text, Vocabulary(entries))
        if not left_side.parameters:
            raise InputError(f"name the variables of `{text}`, as in `a(eta)`")
        body = Node("unspecified", _example(left_side, declared[text].kind))
        entries[left_side.name] = Entry(
            Node("named", body, value=left_side.name), "function", left_side.parameters
        )
    vocabulary = Vocabulary(entries, {name: name for name in entries if not name.isidentifier()})
    for name, (stem, index) in per_index.items():
        vocabulary = _by_entry(vocabulary, stem, index, symbol(name))
    return domains, vocabulary


def _per_index(name: str, domains: Mapping[str, Domain]) -> tuple[str, str] | None:
    """The stem and the index of a name such as `N_k`."""
    stem, _, index = name.rpartition("_")
    return (stem, index) if stem and index in domains and domains[index].kind == "index" else None


def _by_entry(vocabulary: Vocabulary, stem: str, index: str, array: Node) -> Vocabulary:
    """Names `N_j`, `N_k` and so on for an array's entries, which leaves `N` free to be another."""
    own = vocabulary.entries[index].domain
    for other, entry in vocabulary.entries.items():
        if own and entry.role == "index" and entry.domain and entry.domain.sizes == own.sizes:
            node = Node("named", Node("index", array, symbol(other)), value=f"{stem}_{other}")
            vocabulary = vocabulary.adding(node.value, Entry(node))
    return vocabulary


def _example(left_side: LeftSide, kind: str) -> Node:
    """An example for an unspecified function, so irregular that what holds of it holds of all."""
    random = Random(left_side.name).random
    names = {name: Entry(symbol(name), "array") for name in left_side.parameters}

    def c() -> str:
        return f"{0.4 + random():.3f}"

    if kind == "density":
        first, second = (" ".join(f"N({x} | {s}{c()}, {c()})" for x in names) for s in "+-")
        return parse(f"0.37 {first} + 0.63 {second}", Vocabulary(names))
    terms = [f"{c()} sum(sin({c()} {x} + {c()})) + {x} · {x}/7" for x in names]
    mixed = f"{' + '.join(terms)} + cos({' + '.join(f'{c()} sum({x})' for x in names)}) - 1"
    return parse(f"{c()} + ({mixed})^2" if kind != "function" else mixed, Vocabulary(names))


def declarations(spec: Spec) -> tuple[Space, Vocabulary]:
    domains, everything = declare(table(spec, "symbols") | table(spec, "helpers"))
    vocabulary = declare(table(spec, "symbols"))[1]
    for text, formula in table(spec, "define").items():
        left_side = _left_side(text, vocabulary)
        own = [name for name in left_side.parameters if name not in vocabulary.entries]
        with errors_in(f"define.{text}"):
            entry = left_side.entry("named", parse(formula, vocabulary, own), vocabulary)
        vocabulary, everything = (_with(x, left_side, entry) for x in (vocabulary, everything))
    given = {}
    for text, formula in table(spec, "given").items():
        left_side = _left_side(text, everything)
        if left_side.index and f"{left_side.name}_*" in domains:
            left_side = replace(left_side, name=f"{left_side.name}_*")
        if left_side.name not in domains:
            raise InputError(f"declare {left_side.name} under `symbols`, since it is `given`")
        with errors_in(f"given.{text}"):
            entry = left_side.entry("named", parse(formula, everything), everything)
        given[left_side.name] = entry.node.args[0]
    unknowns = tuple(listed(spec, "unknowns"))
    solved = {f"{name}_{mark}": name for name in unknowns for mark in _SOLVED_MARKS}
    aliases = {**vocabulary.aliases, **solved, **table(spec, "spellings")}
    space = Space(domains, given, table(spec, "parents"))
    return space, replace(vocabulary, aliases=aliases, unknowns=unknowns)


def _with(vocabulary: Vocabulary, left_side: LeftSide, entry: Entry) -> Vocabulary:
    if left_side.index and left_side.name in vocabulary.entries:
        return _by_entry(vocabulary, left_side.name, left_side.index, entry.node.args[0])
    return vocabulary.adding(left_side.name, entry)


def _left_side(text: str, vocabulary: Vocabulary) -> LeftSide:
    """A name with its index or parameters, or else any notation, such as `P(y = 1 | x)`."""
    match = _LEFT_SIDE.fullmatch(text)
    if match is None:
        return LeftSide(text)
    stem, _, index = match[1].rpartition("_")
    if stem and index in vocabulary.having("index"):
        return LeftSide(stem, index=index)
    return LeftSide(match[1], tuple(re.findall(r"\w+", match[2] or "")))
