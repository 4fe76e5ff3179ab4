"""Finds the mathematics in a line, among the words of a sentence and remarks beside a step."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from grader.symbolic.limits import MAX_LINE, Unreadable
from grader.symbolic.reading.grammar.cursor import END
from grader.symbolic.reading.tokens import RELATIONS, Token, depths, is_sign, tokenize
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import SPARE_INDICES

_CONNECTIVES = {"so", "hence", "thus", "therefore", "then", "and", "gives", "giving", "implies"}
_CONNECTIVES |= {"or", "iff", "where", "with", "which", "let", "get", "yields", "finally"}
# A sentence with one of these speaks of a special case, or of what is not so.
_CONDITIONS = {"if", "when", "for", "at", "assume", "assuming", "suppose", "not", "example"}
_CONDITIONS |= {"equality", "unless", "case", "whenever"}
# Unlike the others, these also open plain statements: `for the bias we have ...`.
_LOOSE_CONDITIONS = {"for", "when"}
# What follows these words is put forward as a value.
_OFFER = re.compile(
    r"\b(?:get|have|obtain|find|giv(?:es|ing)|yields|becomes|equals|leav(?:es|ing)|is"
    r"|(?:simplifies|reduces|equal) to|left with)(?: just| simply| then| now| :)?$"
)
# After a step comes a comment on it, until these take the work up again.
_RESUMES = {"so", "hence", "thus", "therefore", "we", "this", "which"}
# With one of these, that value may well be of a part.
_PARTS = re.compile(
    r"\b(?:(?:term|factor|part|side|numerator|denominator|bracket|exponent)s?|of|each|both"
    r"|inner|outer|inside|top|bottom|first|second|last|middle)\b"
)
# What follows one of these is only part of an expression.
_PREPOSITIONS = {"of", "by", "to", "from", "than", "times", "plus", "minus", "over", "in"}
_SPOKEN_OPERATORS = {"times", "plus", "minus", "over", "squared"}
# What stands before one of these is a subject or a heading, and no step.
_VERB = re.compile(
    r":|and|or|do|are|can|must|should|will|is|has|(?!thus|this|plus|minus|times|follows|holds)[a-z]{3,}s"
)
_SCENE_SIGNS = ("!=", "∈", "⊥", "⫫", "∝", "≻", "⪰", "≺", "⪯", "≽", "≼")
_MISTYPED = re.compile(r"[A-Za-z]{1,3}|(?:sin|cos|tan|exp|log|sqrt)[A-Za-z]{1,2}")
# In `product rule` the first word is no operator.
_RULE_NAME = re.compile(r"\b(?:product|sum|power|log|trace|limit) (?=(?:rule|law|trick)s?\b)", re.I)
_CONTRACTION = re.compile(r"\b(?:I|(it|that|t?here|what|which|we))['’](?:s|re|ve|ll|m)\b", re.I)
_SPOKEN_SLOPE = re.compile(r"\b(?:(hess)(?:ian)?|gradient)(?: of)?[ (](\w)\)?(?= ?=)", re.I)
_SEPARATORS = (";", ",", "=>", "->", ":", ".")
_OPERATORS = ("+", "-", "±", "*", "/", "^", "**", "·", "@", *RELATIONS)

Standing = Literal["step", "claim", "offer", "mention", "comment"]


@dataclass(frozen=True)
class Clause:
    """Sides with relations between them. The first side is empty where it continues a chain."""

    sides: tuple[tuple[Token, ...], ...]
    relations: tuple[str, ...]
    standing: Standing
    """A step must follow. A claim in a sentence must too, unless it quotes a rule in symbols of
    its own. A mention counts if it follows, and is passed over if not. So is an offer, but it
    reads like a step, so work that goes on from a false one is in doubt. A comment is a
    mention after a step, and never comes between that and a line that continues it."""


@lru_cache(maxsize=1024)
def clauses(line: str, vocabulary: Vocabulary) -> tuple[Clause, ...]:
    if len(line) > MAX_LINE:
        raise Unreadable(f"it has more than {MAX_LINE:,} characters")
    tokens = _from_arrows(_from_sympy(tokenize(_from_speech(line, vocabulary), vocabulary)))
    pieces = _pieces(_without_remarks(tokens))
    has_prose = any(set(words) - {"."} for words, _ in pieces)
    follows_step = is_comment = is_special = False
    conditions: set[str] = set()
    found: list[Clause] = []
    for (words, piece), (after, _) in pairwise([*pieces, ([], [])]):
        if "." in words:  # A new sentence counts as it would on its own line.
            words = " ".join(words).rpartition(".")[2].split()
            follows_step = is_comment = False
        said = " ".join(words)
        conditions |= _CONDITIONS & set(said.rpartition(":")[2].split())
        if words and follows_step:
            goes_on = words[0] in _CONNECTIVES and not is_comment
            is_comment = not (goes_on or _RESUMES.intersection(words))
        if not piece:
            continue
        if words[:1] == ["with"] and not follows_step:
            conditions.add("when")
        sides, relations = split_sides(_before_scene(piece))
        standing = _standing(words, sides, opens_line=not found) if has_prose else "step"
        verbs = [] if standing == "offer" and after[:1] == ["and"] else after[:1]
        is_subject = len(sides[0]) < len(piece) or any(map(_VERB.fullmatch, verbs))
        is_special |= bool(conditions) and _sets_symbol(sides)
        if is_comment:
            standing = "comment"
        elif (is_subject and not relations) or _states_goal(piece):
            standing = "mention"
        elif conditions:
            is_loose = conditions <= _LOOSE_CONDITIONS and not is_special
            standing = "offer" if is_loose and standing != "mention" else "mention"
        if standing == "offer" and not relations and found and not found[-1].relations:
            standing = "mention"  # `1 - s is ...` names what it is the value of.
        follows_step |= standing in ("step", "claim")
        # In `= u^2 where u = ...` the name is needed before the step that uses it.
        at = 0 if words[:1] in (["where"], ["with"]) and not is_comment else len(found)
        found.insert(at, Clause(sides, relations, standing))
    return tuple(found)


def _from_speech(line: str, vocabulary: Vocabulary) -> str:
    def slope(match: re.Match[str]) -> str:  # `Hessian of f =`
        entry = vocabulary.entries.get(match[2])
        return f"∇{'^2' if match[1] else ''} {match[2]}" if entry and entry.parameters else match[0]

    line = _CONTRACTION.sub(lambda m: f"{m[1] or 'we'} is", re.sub(r"\bi\.e\.", " so ", line))
    return _SPOKEN_SLOPE.sub(slope, _RULE_NAME.sub("", line))


def _sets_symbol(sides: tuple[tuple[Token, ...], ...]) -> bool:
    """`z = 0`, `i != j` or `p_k = 1/K`"""
    left = [token for token in sides[0] if token.kind != "subscript"]
    return len(sides) > 1 and len(left) == 1 or any(is_sign(token, "!=") for token in left)


def _standing(words: list[str], sides: tuple[tuple[Token, ...], ...], opens_line: bool) -> Standing:
    is_whole = len(sides) > 1 and all(sides)
    if not words and opens_line:
        return "step" if len(sides) > 1 or len(sides[0]) > 3 else "mention"
    if words[-1:] == [":"] and (not sides[0] or words[-2:-1] in (["answer"], ["result"])):
        return "step"
    if _picks_entries(sides):
        return "mention"
    if not is_whole or _PREPOSITIONS & set(words[-1:]):
        said = " ".join(words)
        return (
            "offer" if all(sides) and _OFFER.search(said) and not _PARTS.search(said) else "mention"
        )
    return "step" if _CONNECTIVES & set(words[-1:]) else "claim"


def _before_scene(tokens: list[Token]) -> list[Token]:
    """Without an end that cannot be checked, such as `∝ w`, `⪯ 0` or `∈ R^d`."""
    outer = (at for at, depth in enumerate(depths(tokens)) if depth == 0)
    return tokens[: next((at for at in outer if at and is_sign(tokens[at], *_SCENE_SIGNS)), None)]


def _states_goal(tokens: list[Token]) -> bool:
    """`min_w E(w)` or `w = argmin E`"""
    return any(
        token.text in ("arg", "argmin", "argmax")
        or (token.text in ("min", "max") and following.kind == "subscript")
        for token, following in pairwise([*tokens, END])
    )


def _picks_entries(sides: tuple[tuple[Token, ...], ...]) -> bool:
    """In a sentence, `u_i = -1` or `j = k` says which samples or terms are meant."""
    if sides[1:] and all(len(side) == 1 and side[0].text in SPARE_INDICES for side in sides):
        return True
    left, right = ([token.kind for token in side] for side in (sides[0], sides[-1]))
    return left == ["name", "subscript"] and right in (["number"], ["sign", "number"])


def _is_prose(tokens: list[Token], at: int) -> bool:
    """A word is prose unless it is used as a symbol or a function would be."""
    word = tokens[at]
    if word.kind != "word":
        return False
    earlier, before, after, later = (
        tokens[k] if 0 <= k < len(tokens) else END for k in (at - 2, at - 1, at + 1, at + 2)
    )
    if before.text == "-" and earlier.kind == "word" and not word.spaced:  # left-hand
        return True
    if after.text in ("-", "'") and not after.spaced and not later.spaced:  # it's
        return later.text != "("
    if is_sign(before, *_OPERATORS) or (before.kind == "number" and not word.spaced):
        return False
    if at and not any(token.kind == "word" for token in (before, after, later)):
        is_last = after is END or is_sign(after, ")", "]")
        if word.text in _SPOKEN_OPERATORS or (is_last and _MISTYPED.fullmatch(word.text)):
            return any(token.kind == "word" for token in tokens[:at])
    if after is END or word.text.lower() in _CONNECTIVES:
        return True
    is_touching = not after.spaced and not is_sign(after, *_SEPARATORS, ")", "]", "!", "?")
    is_label = is_sign(after, "=") and not (before.kind == "word" and at > 1)
    return not (is_touching or is_label or is_sign(after, "+", "*", "/", "^"))


def _from_sympy(tokens: list[Token]) -> list[Token]:
    """`Eq(a, b)` is `a = b`."""
    if [token.text for token in (*tokens[:2], *tokens[-1:])] != ["Eq", "(", ")"]:
        return tokens
    inside = tokens[2:-1]
    return [
        token._replace(text="=") if depth == 0 and is_sign(token, ",") else token
        for token, depth in zip(inside, depths(inside), strict=True)
    ]


def _from_arrows(tokens: list[Token]) -> list[Token]:
    """`a -> b as m -> oo` is `lim_{m -> oo} (a) = b`."""
    texts = [token.text.lower() for token in tokens]
    at = next((k for k in range(len(texts) - 3) if texts[k : k + 3 : 2] == ["as", "->"]), None)
    if at is None:
        return tokens
    end = at + 4 + (texts[at + 3] in ("+", "-"))
    below = Token("subscript", " ".join(token.text for token in tokens[at + 1 : end]))
    rest = tokens[:at] + tokens[end:]
    arrow = next((k for k, token in enumerate(rest) if is_sign(token, "->")), 0)
    start = arrow
    while start and not (_is_prose(rest, start - 1) or is_sign(rest[start - 1], "=", *_SEPARATORS)):
        start -= 1
    if start == arrow:
        return tokens
    before = rest[:arrow] if start and is_sign(rest[start - 1], "=") else rest[:start]
    gap, limit, opener, closer, equals = (Token("sign", x) for x in (";", "lim", "(", ")", "="))
    return [
        *before,
        gap,
        limit,
        below,
        opener,
        *rest[start:arrow],
        closer,
        equals,
        *rest[arrow + 1 :],
    ]


def _without_remarks(tokens: list[Token]) -> list[Token]:
    """Drops brackets that hold a remark, such as `(by the chain rule)`."""
    levels = depths(tokens)
    for start, token in enumerate(tokens):
        if levels[start] == 0 and is_sign(token, "(", "[") and (token.spaced or not start):
            end = next((at for at in range(start + 1, len(tokens)) if levels[at] <= 0), len(tokens))
            is_remark = any(
                _is_prose(tokens, at) or is_sign(tokens[at], *RELATIONS) and levels[at] == 1
                for at in range(start + 1, end)
            )
            if (
                is_remark
                and end < len(tokens)
                and not (start and is_sign(tokens[start - 1], *_OPERATORS))
            ):
                return tokens[:start] + _without_remarks(tokens[end + 1 :])
    return tokens


def _pieces(tokens: list[Token]) -> list[tuple[list[str], list[Token]]]:
    """Each run of mathematics, with the words that come before it."""
    pieces: list[tuple[list[str], list[Token]]] = [([], [])]
    in_limit = False
    for at, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        is_word = depth <= 0 and _is_prose(tokens, at)
        is_separator = depth <= 0 and is_sign(token, *_SEPARATORS)
        if token.text == "." and at + 1 < len(tokens) and not tokens[at + 1].spaced:
            is_separator = False
        if is_sign(token, "..."):
            is_separator = depth <= 0 and not (at and is_sign(tokens[at - 1], "+", "-"))
        if token.text == "->" and in_limit:
            is_separator = False
        in_limit = token.text == "lim" or (in_limit and token.kind == "name")
        if not (is_word or is_separator):
            pieces[-1][1].append(token)
            continue
        if pieces[-1][1]:
            pieces.append(([], []))
        if is_word or token.text in (":", "."):
            pieces[-1][0].append(token.text.lower())
    return pieces


def split_sides(tokens: list[Token]) -> tuple[tuple[tuple[Token, ...], ...], tuple[str, ...]]:
    sides: list[list[Token]] = [[]]
    relations = []
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if depth <= 0 and is_sign(token, *RELATIONS):
            relations.append(token.text)
            sides.append([])
        else:
            sides[-1].append(token)
    return tuple(map(tuple, sides)), tuple(relations)
