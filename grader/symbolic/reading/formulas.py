"""Finds the mathematics in a row by its form. No word of any language has a meaning here.

A word is a run of letters that no operator ties into an expression. One that is also a product of
symbols, as `an` is of `a` and `n`, may be either: each way to take it is an alternative.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, islice, pairwise, product
from operator import sub
from typing import Literal

from grader.symbolic.limits import MAX_FORMULAS, MAX_NESTING, PastLimit
from grader.symbolic.reading.spelling.alphabet import BREAK
from grader.symbolic.reading.tokens import OPENERS, RELATIONS, Token, depths, is_sign, tokens_of
from grader.symbolic.reading.vocabulary import Vocabulary

LOOSE_RELATIONS = ("≈", "!=", "∝", "∈", "->", "⊥", "≻", "←")
"""They stand between two sides, and claim nothing that is checked as it stands."""
_RELATIONS = (*RELATIONS, *LOOSE_RELATIONS)
_OPERATORS = ("+", "-", "±", "*", "/", "^", "**", "·", "@", "⊙", *RELATIONS, "≈")
_SEPARATORS = (";", ",", "=>", ":", "?", BREAK)
_EQUATION_NUMBER = re.compile(r"[(\[](?:[\d.]+[a-z]?|\*+|[a-z]|[ivx]+)[)\]]")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]\.){2,}[A-Za-z]?")
_WORD = re.compile(r"[^\W\d_]+(?:[-'.][^\W\d_]+)*'?|\d+[a-z]+|.*-[a-z]{2,}")
_MOST_ALTERNATIVES = 12

Placement = Literal["alone", "sentence", "end", "remark"]
"""On its own; within a sentence; at a sentence's end; in a comment or in brackets."""
Tokens = tuple[Token, ...]
_Kind = Literal["mathematics", "word", "either", "separator", "stop", "remark"]


@dataclass(frozen=True)
class Formula:
    """Sides with relations between them. The first side is empty where it continues a chain."""

    tokens: Tokens
    sides: tuple[Tokens, ...]
    relations: Tokens

    @staticmethod
    def of(tokens: Sequence[Token]) -> "Formula":
        sides: list[list[Token]] = [[]]
        relations = []
        in_limit = False  # `lim m -> oo`
        for token, depth in zip(tokens, depths(tokens), strict=True):
            if depth <= 0 and is_sign(token, *_RELATIONS) and not (in_limit and token.text == "->"):
                relations.append(token)
                sides.append([])
            else:
                sides[-1].append(token)
            in_limit = token.text == "lim" or (in_limit and token.kind == "name")
        return Formula(tuple(tokens), tuple(map(tuple, sides)), tuple(relations))

    def continuing(self) -> "Formula":
        """A lone expression, as if `=` stood before it."""
        return Formula(self.tokens, ((), self.tokens), (Token("sign", "=", at=-1, written="="),))

    @cached_property
    def texts(self) -> frozenset[str]:
        """What its tokens mean, each once."""
        return frozenset(token.text for token in self.tokens)

    @property
    def is_compound(self) -> bool:
        operands = [t for t in self.tokens if t.kind in ("name", "number", "function", "word")]
        return len(operands) > 1 and not _EQUATION_NUMBER.fullmatch(written(self.tokens))


@dataclass(frozen=True)
class Span:
    """What stands between two words or two marks of punctuation."""

    alternatives: tuple[tuple[Formula, ...], ...]
    """The formulas that it holds, by each way to take it, the likeliest first."""
    whole: Formula
    place: Placement
    sentence: int

    @property
    def may_be_words(self) -> bool:
        return () in self.alternatives


@dataclass(frozen=True)
class ParsedRow:
    spans: tuple[Span, ...]
    has_words: bool
    is_closed: bool
    """Whether its last sentence ends with it."""


@dataclass
class _Piece:
    """Tokens with no space between them, or a whole bracket."""

    tokens: list[Token]
    kind: _Kind


def _may_be_mathematics(piece: _Piece) -> bool:
    return piece.kind in ("mathematics", "either")


def written(tokens: Sequence[Token]) -> str:
    return "".join((" " if token.spaced else "") + token.written for token in tokens).strip()


@lru_cache(maxsize=2048)
def read_row(text: str, vocabulary: Vocabulary, is_comment: bool = False) -> ParsedRow:
    """`text` is in the common spelling."""
    tokens = _from_sympy(tokens_of(text, vocabulary))
    levels = depths(tokens)  # They start below 0 after a bracket that closes nothing.
    if max(map(sub, levels, accumulate(levels, min)), default=0) > MAX_NESTING + 1:
        raise PastLimit(f"it is nested more than {MAX_NESTING} deep")
    pieces = _pieces(tokens)
    if sum(is_formula for is_formula, _ in groupby(pieces, _may_be_mathematics)) > MAX_FORMULAS:
        raise PastLimit(f"a line may hold {MAX_FORMULAS} formulas")
    sentences = [list(run) for ends, run in groupby(pieces, lambda p: p.kind == "stop") if not ends]
    spans = [span for k, own in enumerate(sentences) for span in _spans(own, k, is_comment)]
    has_words = any(piece.kind == "word" for piece in pieces)
    return ParsedRow(tuple(spans), has_words, bool(pieces) and pieces[-1].kind == "stop")


def _from_sympy(tokens: list[Token]) -> list[Token]:
    """`Eq(a, b)` is `a = b`."""
    if [token.written for token in (*tokens[:2], *tokens[-1:])] != ["Eq", "(", ")"]:
        return tokens
    inside = tokens[2:-1]
    return [
        token._replace(text="=", written="=") if depth == 0 and is_sign(token, ",") else token
        for token, depth in zip(inside, depths(inside), strict=True)
    ]


def _pieces(tokens: list[Token]) -> list[_Piece]:
    pieces: list[_Piece] = []
    at = 0
    while at < len(tokens):
        end, kind = _extent(tokens, at)
        touches = pieces and pieces[-1].kind == "mathematics" and not tokens[at].spaced
        if kind == "mathematics" and touches:
            pieces[-1].tokens += tokens[at:end]
        else:
            pieces.append(_Piece(tokens[at:end], kind))
        at = end
    for k, piece in enumerate(pieces):
        if piece.kind == "mathematics" and not _is_tied(pieces, k):
            piece.kind = _kind_alone(piece.tokens, pieces[k + 1 : k + 3])
    if (
        pieces[1:]
        and pieces[-1].tokens[0].wide
        and _EQUATION_NUMBER.fullmatch(written(pieces[-1].tokens))
    ):
        pieces[-1].kind = "remark"
    return pieces


def _extent(tokens: list[Token], at: int) -> tuple[int, _Kind]:
    """Where the token or bracket ends that starts here, and what it is."""
    token, before, after = tokens[at], tokens[at - 1 : at], tokens[at + 1 : at + 2]
    is_last = not after or after[0].spaced or _is_foreign(after[0]) or is_sign(after[0], BREAK)
    if is_sign(token, *OPENERS):
        steps = (
            is_sign(x, *OPENERS) - is_sign(x, *OPENERS.values()) for x in islice(tokens, at, None)
        )
        end = next((k for k, depth in enumerate(accumulate(steps), at + 1) if not depth), at + 1)
        return end, "remark" if _is_remark(before, tokens[at:end]) else "mathematics"
    if is_sign(token, "."):
        start = next(
            (k for k in range(at, max(at - 8, 0), -1) if _opens_word(tokens, k)), max(at - 8, 0)
        )
        is_stop = is_last and not _ABBREVIATION.fullmatch(written(tokens[start : at + 1]))
        return at + 1, "stop" if is_stop else "mathematics"
    if is_sign(token, "!") and is_last and (not before or before[0].kind == "word"):
        return at + 1, "stop"
    if is_sign(token, "...") and not any(is_sign(x, *_OPERATORS) for x in (*before, *after)):
        return at + 1, "separator"
    is_decimal = token.text == "," and [x.kind for x in (*before, *after)] == ["number"] * 2
    is_list = any(is_sign(x, ",") for x in (*tokens[at - 2 : at - 1], *tokens[at + 2 : at + 3]))
    if is_sign(token, *_SEPARATORS) and not (is_decimal and not after[0].spaced and not is_list):
        return at + 1, "separator"
    is_operand = any(is_sign(x, *_OPERATORS) for x in before) and not _is_foreign(tokens[at - 2])
    return at + 1, "word" if _is_foreign(token) and not is_operand else "mathematics"


def _opens_word(tokens: list[Token], at: int) -> bool:
    return tokens[at].spaced or is_sign(tokens[at - 1], *_SEPARATORS, *OPENERS)


def _is_foreign(token: Token) -> bool:
    """In a script that has no symbols, and may have no spaces either."""
    return token.kind == "word" and not re.fullmatch("[A-Za-zΑ-Ωα-ω]+", token.text)


def _is_remark(before: list[Token], bracket: list[Token]) -> bool:
    """A bracket that is no operand, and holds words or a relation."""
    if len(bracket) < 3 or any(is_sign(token, *_OPERATORS) for token in before):
        return False
    inside = bracket[1:-1]
    if any(map(_is_foreign, inside)) or any(is_sign(token, BREAK) for token in inside):
        return True
    is_argument = before and not (bracket[0].spaced or is_sign(before[0], *_SEPARATORS))
    if is_argument and not _is_foreign(before[0]):
        return False
    kinds = {piece.kind for piece in _pieces(inside)}
    return bool(kinds & {"word", "remark"} or Formula.of(inside).relations)


def _is_tied(pieces: list[_Piece], k: int) -> bool:
    """Whether an operator makes it an operand. A minus may as well be a sign or a dash."""
    first = pieces[k].tokens[0]
    before = [piece.tokens[-1] for piece in pieces[max(k - 2, 0) : k]]
    after = pieces[k + 1].tokens[0] if pieces[k + 1 :] else None
    follows_words = all(token.kind == "word" for token in before[:-1])
    is_dash = before and before[-1].text == "-" and first.spaced and follows_words
    return bool(
        (before and is_sign(before[-1], *_OPERATORS) and not is_dash)
        or (after and is_sign(after, *_OPERATORS) and after.text not in ("-", "±"))
    )


def _kind_alone(tokens: list[Token], following: list[_Piece]) -> _Kind:
    text = written(tokens)
    has_word = any(token.kind == "word" for token in tokens[:1] + tokens[-2:])
    if _ABBREVIATION.fullmatch(text) or (has_word and _WORD.fullmatch(text)):
        is_subtraction = following[1:] and written(following[0].tokens) == "-"
        return "either" if is_subtraction and following[1].tokens[0].kind != "word" else "word"
    is_letters = text.isalpha() and (text.isascii() or len(text) > 1)
    return "either" if is_letters or _EQUATION_NUMBER.fullmatch(text) else "mathematics"


def _spans(sentence: list[_Piece], number: int, is_remark: bool) -> Iterator[Span]:
    runs = [list(run) for _, run in groupby(sentence, _may_be_mathematics)]
    has_words = any(piece.kind == "word" for piece in sentence)
    for k, run in enumerate(runs):
        if _may_be_mathematics(run[0]):
            before, after = (
                [p for other in side for p in other] for side in (runs[:k], runs[k + 1 :])
            )
            ways = tuple(islice(_alternatives(run, has_words), _MOST_ALTERNATIVES))
            whole = _formula(run)
            yield Span(ways, whole, "remark" if is_remark else _place(before, whole, after), number)
        for remark in (piece for piece in run if piece.kind == "remark"):
            inside = _pieces(remark.tokens[1:-1])
            yield from (replace(span, sentence=number) for span in _spans(inside, number, True))


def _place(before: list[_Piece], formula: Formula, after: list[_Piece]) -> Placement:
    """Words leave a formula on its own if a colon or a wide space sets them off."""
    # In `Pr{row i is left out} = ...` the words are the left side.
    has_argument = before[1:] and before[-1].kind == "remark" and not before[-1].tokens[0].spaced
    if has_argument and not formula.sides[0]:
        return "sentence"
    before, after = (
        [p for p in side if p.kind != "remark" and p.tokens[0].text != BREAK]
        for side in (before, after)
    )
    heading = max((k + 1 for k, p in enumerate(before) if p.tokens[0].text == ":"), default=0)
    words_before, words_after = (
        any(p.kind == "word" for p in x) for x in (before[heading:], after)
    )
    is_set_off = not words_before and (
        not words_after or after[0].tokens[0].wide or not formula.sides[0]
    )
    if is_set_off and (formula.relations or not (before or after)):
        return "alone"
    return "sentence" if after else "end"


def _formula(pieces: list[_Piece]) -> Formula:
    return Formula.of([token for piece in pieces for token in piece.tokens])


def _alternatives(run: list[_Piece], has_words: bool) -> Iterator[tuple[Formula, ...]]:
    def may_be_word(piece: _Piece) -> bool:
        is_long = len(piece.tokens) > 1 or piece.tokens[0].kind == "word"
        return piece.kind == "either" and (has_words or is_long or piece.tokens[0].wide)

    kept = [k for k, piece in enumerate(run) if not may_be_word(piece)]
    # Among words, several letters at its edge are likelier one more word than a product.
    sure = [k for k, piece in enumerate(run) if k in kept or not (has_words and piece.tokens[1:])]
    edges = product(range(kept[0] + 1), range(len(run), kept[-1], -1)) if kept else [(0, len(run))]
    likeliest = [(sure[0], sure[-1] + 1)] if sure else []
    for start, end in dict.fromkeys([*likeliest, *islice(edges, _MOST_ALTERNATIVES)]):
        yield (_formula(run[start:end]),)
    if not kept:
        yield ()
    # Two statements may have only such a word, an arrow or a wide space between them.
    words = [(k, k + 1) for k, piece in enumerate(run) if may_be_word(piece)]
    arrows = [(k, k + 1) for k, piece in enumerate(run) if written(piece.tokens) == "->"]
    spaces = [(k, k) for k in range(1, len(run)) if _is_wide_space(run[k - 1], run[k])]
    signs = _formula(run).relations if words[1:] else ()
    between = ([x] for x in words if signs and signs[0].at < run[x[0]].tokens[0].at < signs[-1].at)
    for cuts in (words, *islice(between, _MOST_ALTERNATIVES), arrows, spaces):
        ends = pairwise([(0, 0), *cuts, (len(run), 0)])
        parts = tuple(_formula(run[start:end]) for (_, start), (end, _) in ends if start < end)
        if parts[1:] and all(part.relations for part in parts):
            yield parts


def _is_wide_space(before: _Piece, after: _Piece) -> bool:
    is_aligned = any(is_sign(x, *_RELATIONS) for x in (before.tokens[-1], after.tokens[0]))
    return after.tokens[0].wide and not is_aligned
