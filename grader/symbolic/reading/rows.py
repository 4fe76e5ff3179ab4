"""Splits a derivation into rows: its lines and the rows of its displays, each made whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from grader.symbolic.limits import MAX_LINES, MAX_NESTING, MAX_TEXT, PastLimit
from grader.symbolic.reading.layout import COLUMN, JOIN, NOTE, ROW, WRAP, flattened
from grader.symbolic.reading.spelling import normalize, without_markup
from grader.symbolic.reading.spelling.alphabet import BREAK

_COMMENT = re.compile(
    r"""(?<![\\&])\#+
    | (?:^|\s) (?:%+|//) (?!\s*[\d(])          # but not Python's operators
    | \s (?:<-+|←) \s
    | \s (?:--|—) \s+ (?=[^\W\d_]{2})
    | \s\s \| (?=\s*[*/·:+])                   # what is done to both sides
    """,
    re.VERBOSE,
)
_NUMBERING = re.compile(
    r"^\s*(?:\d+[.):]|\(\d+\)|[a-z]\)|[*•>](?!.*[=<>]\s*$)(?=\s.*=))\s+|^\s*[*•]\s+"
)
_DASH = re.compile(r"^\s*[-–] ")
_RELATION = re.compile(r"[=<>≤≥]|\\[lg]eq?(?:slant)?\b")
_SCRIPT = re.compile(r"_ ?(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\)|\w ?= ?\d)")
_OPEN_END = re.compile(r"(?:(?<!\^)[-+*]|[/=·×(\[_]|\\cdot|\\times)\s*$")
_OPENING = re.compile(rf"((?:[\s{COLUMN}]|\\q?quad|\\[,;! ]|\\[hv]?phantom{{[^}}]*}}|{{}})*)(.?)")
_CONTROLS = dict.fromkeys(range(9), " ")


@dataclass(frozen=True)
class Row:
    number: int
    """The number of the line that it begins on, counted from the first that is not blank."""
    source: str
    """That line, as it was typed."""
    text: str
    after_gap: bool = False
    is_comment: bool = False
    """A comment, or what a brace says of its term."""


def split_rows(text: str) -> list[Row]:
    """In order, with each comment after its row. Empty if there are only comments."""
    if len(text) > MAX_TEXT:
        raise PastLimit(f"it has more than {MAX_TEXT:,} characters")
    lines = text.translate(_CONTROLS).strip().splitlines()
    parts = [[*_COMMENT.split(without_markup(line), 1), ""] for line in lines]
    rows: list[Row] = []
    notes: list[Row] = []
    after_gap = False
    for number, piece, is_wrapped in _pieces("\n".join(_without_dashes([p[0] for p in parts]))):
        row = Row(number, lines[number - 1].strip(), "", after_gap)
        body, *others = piece.split(NOTE)
        body = _NUMBERING.sub("", body + "".join(others[1::2]))
        notes += [replace(row, text=note, is_comment=True) for note in others[::2]]
        if not body.strip(f"-=_`{BREAK}{COLUMN} \t\ufeff"):
            after_gap |= not row.source
        elif rows and not after_gap and _runs_on(rows[-1].text, body, is_wrapped):
            overlap = rows[-1].text.rstrip().endswith("=") and body.lstrip().startswith("=")
            rows[-1] = replace(rows[-1], text=f"{rows[-1].text} {body.lstrip()[overlap:]}")
        else:
            rows.append(replace(row, text=body))
            after_gap = False
        if len(rows) > MAX_LINES:
            raise PastLimit(f"it has more than {MAX_LINES} lines")
    for number, (_, comment, *_) in enumerate(parts, 1):
        if len(rows) + len(notes) > 2 * MAX_LINES:
            raise PastLimit(f"it has more than {MAX_LINES} lines")
        if comment.strip():
            said = " ".join(piece for _, piece, _ in _pieces(comment))
            notes.append(Row(number, lines[number - 1].strip(), said, is_comment=True))
    ordered = sorted(rows + notes, key=lambda row: row.number) if rows else []
    return [replace(row, text=normalize(row.text.replace(COLUMN, "  ")).strip()) for row in ordered]


def _pieces(text: str) -> Iterator[tuple[int, str, bool]]:
    """What stands between two ends, with its line and whether LaTeX would run it on."""
    try:
        flat = flattened(text)
    except RecursionError:
        raise PastLimit(f"it is nested more than {MAX_NESTING} deep") from None
    number, is_wrapped, last = 1, False, text.count("\n") + 1
    for piece, end in re.findall(f"([^\n{ROW}{WRAP}]*)([\n{ROW}{WRAP}]?)", flat) if text else ():
        yield min(number, last), piece.replace(JOIN, " "), is_wrapped
        number += piece.count(JOIN) + (end != ROW)
        is_wrapped = end == WRAP and (is_wrapped or bool(piece.strip()))


def _has_relation(text: str) -> bool:
    """Whether the text has a relation. The `=` in the bounds of a sum does not count."""
    return bool(_RELATION.search(_SCRIPT.sub("", text)))


def _without_dashes(lines: list[str]) -> list[str]:
    """A leading `- ` is a bullet where the steps form a list, and otherwise a minus sign."""
    steps = list(dropwhile(lambda line: not _DASH.match(line), lines))
    dashed = [line for line in steps if _DASH.match(line)]
    if any(map(_has_relation, dashed)):
        is_list = len(dashed) > 1 and all(map(_DASH.match, filter(_has_relation, steps)))
    else:
        is_list = len(dashed) > 2 and len(dashed) == sum(bool(line.strip()) for line in lines)
    is_list |= any(re.match(r"\s*[-–] +[-=]", line) for line in dashed)
    # Before words or a delimiter, a dash is outside the mathematics.
    bullet = _DASH if is_list else re.compile(r"^\s*[-–] (?=\$|\\\(|[^\0-\u2e7f])")
    return [bullet.sub("", line) for line in lines]


def _runs_on(row: str, following: str, is_wrapped: bool) -> bool:
    opening = _OPENING.match(following)
    assert opening
    indent, first = opening.groups()
    in_rows = row.rstrip().endswith(",") and row.count("[") > row.count("]")
    if in_rows or first in tuple("+×·") or _OPEN_END.search(row):
        return True
    states, goes_on = map(_has_relation, (row, following))
    if first in tuple("-−"):
        return "quad" in indent or (not goes_on and (states or is_wrapped or COLUMN in indent))
    is_product = re.match(r"\\(?:cdot|times)\b", following[len(indent) :])
    return bool(is_product) or (is_wrapped and not (states and goes_on))
