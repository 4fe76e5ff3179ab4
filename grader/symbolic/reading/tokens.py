"""Cuts a line into tokens. Letters are split against the known names, so `wx` is `w x`."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.symbolic.reading.spelling import JOINT, normalize
from grader.symbolic.reading.vocabulary import ACCENTS, CALLED, FUNCTIONS, OPERATORS, Vocabulary

OPENERS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
RELATIONS = ("=", "<=", ">=", "<", ">")

_NUMBER = re.compile(r"([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+(?![0-9.]*\^))?")
_SIGN = re.compile(r"\.{2,3}|<=>|==>|-->|\+/-|\*\*|<=|=<|>=|=>|->|!=|==|:=|=:|.", re.DOTALL)
_SIGNS = {
    "..": "...",
    "<=>": "=>",
    "==>": "=>",
    "-->": "->",
    "+/-": "±",
    "=<": "<=",
    "==": "=",
    ":=": "=",
    "=:": "=",
    "Σ": "∑",
    "Π": "∏",
}
_LETTERS = re.compile(r"[A-Za-zΑ-ω]+")
_CALL = re.compile(rf"[A-Za-z]\w*(?={JOINT}*\()")
_INTEGRAL = re.compile(r"∫|\bint(?![a-z])")
_ACCENTED = "À-ÖØ-öø-ɏḀ-ỿΆΈ-ΐά-ΰϊ-ώ"
_ACCENTED_WORD = re.compile(f"[A-Za-zΑ-ω]*[{_ACCENTED}][A-Za-zΑ-ω{_ACCENTED}]*")


class Token(NamedTuple):
    kind: str
    """One of number, name, function, sign, subscript and word."""
    text: str
    spaced: bool = False
    """Whether a space stands before it."""
    wide: bool = False
    """Whether that space is wider than usual."""
    at: int = 0
    """Where it starts in the text."""
    written: str = ""
    """The student's own spelling, such as `ln` for the function `log`."""


def is_sign(token: Token, *signs: str) -> bool:
    return token.kind == "sign" and token.text in signs


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets enclose each token. A bracket counts as outside itself."""
    found, depth = [], 0
    for token in tokens:
        depth -= is_sign(token, *OPENERS.values())
        found.append(depth)
        depth += is_sign(token, *OPENERS)
    return found


def tokenize(line: str, vocabulary: Vocabulary) -> list[Token]:
    return tokens_of(normalize(line), vocabulary)


def tokens_of(text: str, vocabulary: Vocabulary) -> list[Token]:
    """`text` is in the common spelling."""
    tokens = scan(text, vocabulary)
    for pattern, name in _aliases(vocabulary):
        for start in reversed(range(len(tokens))):
            found = tokens[start : start + len(pattern)]
            if [_key(token) for token in found] == pattern:
                spelling = text[found[0].at : found[-1].at + len(found[-1].written)]
                whole = found[0]._replace(kind="name", text=name, written=spelling)
                tokens[start : start + len(pattern)] = [whole]
    return tokens


def _key(token: Token) -> str:
    return token.text.replace(" ", "")


@lru_cache(maxsize=256)
def _aliases(vocabulary: Vocabulary) -> list[tuple[list[str], str]]:
    capitals = (x for x in vocabulary.entries if x[1:] and x.isalpha() and x.isupper())
    # LaTeX sets `T P` as it does `TP`.
    spaced = [(list(name), name) for name in capitals if name[0] not in vocabulary.entries]
    return spaced + [
        ([_key(token) for token in scan(normalize(alias), vocabulary)], name)
        for alias, name in vocabulary.aliases.items()
        if not alias.isidentifier()
    ]


def scan(text: str, vocabulary: Vocabulary, *, in_subscript: bool = False) -> list[Token]:
    tokens: list[Token] = []
    at = spaces = 0
    while at < len(text):
        if text[at].isspace() or text[at] == JOINT:
            spaces += text[at] != JOINT
            at += 1
            continue
        after_name = bool(tokens) and tokens[-1].kind in ("name", "subscript")
        for kind, meaning, end in _next(text, at, vocabulary, in_subscript, after_name):
            tokens.append(Token(kind, meaning, spaces > 0, spaces > 1, at, text[at:end]))
            at, spaces = end, 0
    return tokens


Cut = tuple[str, str, int]
"""A token's kind, its text, and where it ends."""


def _next(
    text: str, at: int, vocabulary: Vocabulary, in_subscript: bool, after_name: bool
) -> list[Cut]:
    if match := _NUMBER.match(text, at):
        # `2E-1` is a product where E is a symbol, and the stop in `= 0. Then` ends a sentence.
        digits = match[1] if "E" in match[0] and "E" in vocabulary.entries else match[0]
        if digits.endswith(".") and not re.match(r"\s*[-+*/)]", text[match.end() :]):
            digits = digits[:-1]
        return [("number", digits, at + len(digits))]
    if match := _ACCENTED_WORD.match(text, at):
        return [("word", match[0], match.end())]
    match = _CALL.match(text, at)
    if match and match[0].lower() in CALLED and match[0] not in vocabulary.spellings:
        return [("function", CALLED[match[0].lower()], match.end())]
    if match := _LETTERS.match(text, at):
        if _is_differential(text, match, vocabulary):
            return [("name", "d", at + 1)]
        split = _split(text, at, match.end(), vocabulary)
        if in_subscript and (split is None or match[0] not in vocabulary.spellings):
            if split is None or any(kind != "name" for kind, _, _ in split):
                return [("name", text[at], at + 1)]
            return split
        is_change = split and split[0][1] == "Δ" and "Δ" not in vocabulary.entries  # Δw
        if split and not is_change:
            return split
        return [("name" if len(match[0]) == 1 else "word", match[0], match.end())]
    end = at
    while end < len(text) and _is_foreign(text[end]):
        end += 1
    if end > at:
        return [("word", text[at:end], end)]
    if text[at] == "_" and at + 1 < len(text):
        return [_subscript(text, at + 1, vocabulary, after_name)]
    sign = _SIGN.findall(text[at : at + 3])[0]
    return [("sign", _SIGNS.get(sign, sign), at + len(sign))]


def _is_differential(text: str, match: re.Match[str], vocabulary: Vocabulary) -> bool:
    """`deta` is `d eta` and not `det a`, and an integral may be over a letter of one's own."""
    letters = match[0]
    if letters[0] != "d" or letters in vocabulary.spellings:
        return False
    is_declared = len(letters) > 3 and vocabulary.spellings.get(letters[1:]) in vocabulary.entries
    return is_declared or (len(letters) == 2 and bool(_INTEGRAL.search(text, 0, match.start())))


def _is_foreign(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" and not _LETTERS.match(character)


def _split(text: str, start: int, end: int, vocabulary: Vocabulary) -> list[Cut] | None:
    """The known names that cover the letters, longest first. The last may take a suffix along."""
    firsts: dict[int, Cut] = {}  # of the names that cover the rest, from each place
    for at in reversed(range(start, end)):
        for stop in (at + size for size in vocabulary.lengths if at + size <= len(text)):
            name = vocabulary.spellings.get(text[at:stop])
            if name is None or (text[stop - 1].isdigit() and text[stop : stop + 1].isdigit()):
                continue
            if stop >= end or stop in firsts:
                firsts[at] = (*_classify(name, vocabulary), stop)
                break
    cuts: list[Cut] = []
    while cut := firsts.get(cuts[-1][2] if cuts else start):
        cuts.append(cut)
    return cuts or None


def _classify(name: str, vocabulary: Vocabulary) -> tuple[str, str]:
    if name in vocabulary.entries:
        return "name", name
    if name in OPERATORS.values() or name in _SIGNS:
        return "sign", _SIGNS.get(name, name)
    return "function" if name in FUNCTIONS else "name", name


@lru_cache(maxsize=1)
def _closers(text: str) -> dict[int, int]:
    """Where each brace or round bracket is closed, by where it opens."""
    closers, opened = {}, []
    for found in re.finditer(r"([{(])|[})]", text):
        if found[1]:
            opened.append(found.start())
        elif opened:
            closers[opened.pop()] = found.start()
    return closers


def _subscript(text: str, at: int, vocabulary: Vocabulary, after_name: bool) -> Cut:
    if text[at] in "{(":
        if end := _closers(text).get(at):
            return "subscript", text[at + 1 : end].replace(JOINT, " ").strip(), end + 1
        return "sign", text[at], at + 1
    # `x_ij` has two indices, `x_iy_i` is a product, and `S_xy` is one name.
    indices = "ijkl" + "".join(sorted(vocabulary.having("index")))
    word = _LETTERS.match(text, at)
    end = at + 1
    is_name = word and (word[0] in vocabulary.spellings or (after_name and text[at] not in indices))
    if word and is_name and (text[word.end() : word.end() + 1] != "_" or word[0] in ACCENTS):
        end = word.end()
    elif run := re.compile(rf"[0-9]+|[{re.escape(indices)}]+(?!_)|([mn])\1(?!_)").match(text, at):
        end = run.end()
    end += text[end : end + 1] == "'" and text[at:end] in vocabulary.having("outcome")  # sum_c'
    return "subscript", text[at:end], end
