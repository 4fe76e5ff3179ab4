"""Finds the mathematics in a student's text, among comments, prose and numbering."""

import re
from dataclasses import dataclass
from functools import lru_cache

from grader.symbolic.limits import MAX_LINE, MAX_LINES, MAX_TEXT, Unreadable
from grader.symbolic.tokens import OPENERS, RELATIONS, Token, tokenize
from grader.symbolic.vocabulary import Vocabulary

_COMMENT = re.compile(r"(#|(?<!\\)%|//|\s<-+\s|\s--\s+[A-Za-z]{2}|←).*")
_NUMBERING = re.compile(
    r"^\s*(?:[Ss]tep\s*\d+\s*[.:)]?|\d+[.):]|\(\d+\)|[*•])\s+|\s{2,}\(\d+\)\s*$"
)
_RUNS_ON = re.compile(r"(?:[-+*/=·×(]|\\cdot|\\times)\s*$")
_CONNECTIVES = {"so", "hence", "thus", "therefore", "then", "and", "gives", "giving", "implies"}
_CONNECTIVES |= {"or", "iff", "where", "with", "which", "let", "get", "yields", "finally"}
_SEPARATORS = (";", ",", "=>", "->", ":", ".")
_OPERATORS = ("+", "-", "*", "/", "^", "**", "·", "@", *RELATIONS)


@dataclass(frozen=True)
class Line:
    number: int
    """Counted from the first line that is not blank."""
    text: str
    after_gap: bool


@dataclass(frozen=True)
class Clause:
    """Sides with relations between them. The first side is empty where it continues a chain."""

    sides: tuple[tuple[Token, ...], ...]
    relations: tuple[str, ...]
    in_passing: bool = False
    """It stands inside a sentence, so it may not be meant as a step."""


def split_lines(text: str) -> list[Line]:
    """The lines that are more than comments. One that plainly runs on is joined to the next."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"it has more than {MAX_TEXT:,} characters")
    lines: list[Line] = []
    after_gap = False
    for number, raw in enumerate(text.strip().splitlines(), 1):
        content = _NUMBERING.sub("", strip_comment(re.sub(r"\s{3,}", "  ", raw))).strip()
        if not content.strip("-=_`$ \ufeff"):
            after_gap = True
            continue
        if lines and not after_gap and _runs_on(lines[-1].text, content):
            last = lines.pop()
            overlap = last.text.endswith("=") and content.startswith("=")
            lines.append(Line(last.number, f"{last.text} {content[overlap:]}", last.after_gap))
        else:
            lines.append(Line(number, content, after_gap))
        after_gap = False
        if len(lines) > MAX_LINES:
            raise Unreadable(f"it has more than {MAX_LINES} lines")
    return lines


def strip_comment(line: str) -> str:
    return _COMMENT.sub("", line)


def _runs_on(line: str, following: str) -> bool:
    if len(line) > MAX_LINE:
        return False
    in_matrix = len(re.findall(r"\\begin\{.?matrix", line)) > len(
        re.findall(r"\\end\{.?matrix", line)
    )
    in_rows = line.endswith(",") and line.count("[") > line.count("]")
    return in_matrix or in_rows or bool(_RUNS_ON.search(line)) or following.lstrip("& ")[:1] == "+"


@lru_cache(maxsize=4096)
def clauses(line: str, vocabulary: Vocabulary) -> tuple[Clause, ...]:
    if len(line) > MAX_LINE:
        raise Unreadable(f"it has more than {MAX_LINE:,} characters")
    tokens = _without_remarks(tokenize(re.sub(r"\bi\.e\.", " so ", line), vocabulary))
    pieces = _pieces(tokens)
    has_prose = any(words for words, _ in pieces)
    found: list[Clause] = []
    for k, (words, piece) in enumerate(pieces):
        follows_step = any(not clause.in_passing for clause in found)
        if words and follows_step and words[0] not in _CONNECTIVES:
            break  # The rest is a comment on the step.
        if not piece:
            continue
        sides, relations = _sides(piece)
        is_whole = bool(relations) and all(sides)
        opens_line = k == 0 and not words
        is_step = not has_prose or (opens_line and (bool(relations) or len(piece) > 3))
        is_step |= is_whole and (not words or words[-1] in _CONNECTIVES | {":"})
        is_step |= words[-1:] == [":"] and not sides[0]
        clause = Clause(sides, relations, in_passing=not is_step)
        # In `= u^2 where u = ...` the name is needed before the step that uses it.
        found.insert(0 if words[:1] in (["where"], ["with"]) else len(found), clause)
    return tuple(found)


def _is_sign(token: Token, *signs: str) -> bool:
    return token.kind == "sign" and token.text in signs


def _depths(tokens: list[Token]) -> list[int]:
    """How many brackets enclose each token. A bracket counts as outside itself."""
    depths, depth = [], 0
    for token in tokens:
        depth -= _is_sign(token, *OPENERS.values())
        depths.append(depth)
        depth += _is_sign(token, *OPENERS)
    return depths


def _is_prose(tokens: list[Token], at: int) -> bool:
    """A word is prose unless it is used as a symbol or a function would be."""
    if tokens[at].kind != "word":
        return False
    before, after = tokens[max(at - 1, 0) : at], tokens[at + 1 : at + 3]
    is_hyphen = [token.spaced for token in (*before, tokens[at])][-1:] == [False] and (
        bool(before) and before[0].text == "-" and at > 1 and tokens[at - 2].kind == "word"
    )
    if is_hyphen or (
        after[1:] and after[0].text in "-'" and not after[1].spaced and not after[0].spaced
    ):
        return not (after and after[0].text == "'" and after[1:] and after[1].text == "(")
    if before and (
        _is_sign(before[0], *_OPERATORS) or not tokens[at].spaced and before[0].kind == "number"
    ):
        return False
    if not after or tokens[at].text.lower() in _CONNECTIVES:
        return True
    is_touching = not after[0].spaced and not _is_sign(after[0], *_SEPARATORS, ")", "]", "!", "?")
    is_label = _is_sign(after[0], "=") and not (before and before[0].kind == "word" and at > 1)
    return not (is_touching or is_label or _is_sign(after[0], "+", "*", "/", "^"))


def _without_remarks(tokens: list[Token]) -> list[Token]:
    """Drops brackets that hold a remark, such as `(by the chain rule)`."""
    depths = _depths(tokens)
    for start, token in enumerate(tokens):
        if depths[start] == 0 and _is_sign(token, "(", "[") and (token.spaced or not start):
            end = next((at for at in range(start + 1, len(tokens)) if depths[at] <= 0), len(tokens))
            is_remark = any(
                _is_prose(tokens, at) or _is_sign(tokens[at], *RELATIONS) and depths[at] == 1
                for at in range(start + 1, end)
            )
            if (
                is_remark
                and end < len(tokens)
                and not (start and _is_sign(tokens[start - 1], *_OPERATORS))
            ):
                return tokens[:start] + _without_remarks(tokens[end + 1 :])
    return tokens


def _pieces(tokens: list[Token]) -> list[tuple[list[str], list[Token]]]:
    """Each run of mathematics, with the words that come before it."""
    pieces: list[tuple[list[str], list[Token]]] = [([], [])]
    in_limit = False
    for at, (token, depth) in enumerate(zip(tokens, _depths(tokens), strict=True)):
        is_word = depth <= 0 and _is_prose(tokens, at)
        is_separator = depth <= 0 and _is_sign(token, *_SEPARATORS)
        if token.text == "." and at + 1 < len(tokens) and not tokens[at + 1].spaced:
            is_separator = False
        if token.text == "->" and in_limit:
            is_separator = False
        in_limit = token.text == "lim" or (in_limit and token.kind == "name")
        if not (is_word or is_separator):
            pieces[-1][1].append(token)
            continue
        if pieces[-1][1]:
            pieces.append(([], []))
        if is_word or token.text == ":":
            pieces[-1][0].append(token.text.lower())
    return pieces


def _sides(tokens: list[Token]) -> tuple[tuple[tuple[Token, ...], ...], tuple[str, ...]]:
    sides: list[list[Token]] = [[]]
    relations = []
    for token, depth in zip(tokens, _depths(tokens), strict=True):
        if depth <= 0 and _is_sign(token, *RELATIONS):
            relations.append(token.text)
            sides.append([])
        else:
            sides[-1].append(token)
    return tuple(map(tuple, sides)), tuple(relations)
