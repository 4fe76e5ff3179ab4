"""Cuts a formula into chunks that can wrap. A browser never breaks a line inside MathML."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

ROWS = ("math", "mrow", "mstyle", "mtd", "msqrt", "menclose", "mpadded", "mphantom")
"""The elements whose children stand side by side."""
_SHORT = 12
"""A width in ems that fits any page, and so is left in one chunk."""
_SIGNS = frozenset("=≈≠<>≤≥∝→⇒⟹+-−±⋅·×")


class Chunk(NamedTuple):
    parts: list["Element"]
    ems: int
    """A generous estimate of its width. In print, a chunk that would not fit is shrunk."""


def lines_of(formula: "Element") -> list[list[Chunk]]:
    lines: list[list[list[Element]]] = [[[]]]
    for part in _in_a_row(formula):
        line = lines[-1]
        if _is_line_break(part):
            lines.append([[]])
            continue
        is_between = line[-1] and part.get("form") != "prefix"
        if part.tag == "mo" and part.text in _SIGNS and is_between:
            part.set("form", "infix")
            line.append([])
        line[-1].append(part)
    return [_joined(line) for line in lines]


def _in_a_row(row: "Element") -> Iterator["Element"]:
    """Yield the row's children, opening long groups that have no style or growing brackets."""
    for part in row:
        is_plain = part.tag == "mrow" and not part.attrib and not any(map(_grows, part))
        if is_plain and (_width(part) > _SHORT or any(map(_is_line_break, part))):
            yield from _in_a_row(part)
        else:
            yield part


def _joined(runs: list[list["Element"]]) -> list[Chunk]:
    chunks: list[Chunk] = []
    for run in runs:
        ems = math.ceil(sum(map(_width, run)))
        if chunks and chunks[-1].ems + ems <= _SHORT:
            chunks[-1] = Chunk(chunks[-1].parts + run, chunks[-1].ems + ems)
        else:
            chunks.append(Chunk(run, max(ems, 1)))
    return chunks


def _is_line_break(part: "Element") -> bool:
    return part.get("linebreak") == "newline"


def _grows(part: "Element") -> bool:
    return part.get("fence") == "true"


def _width(element: "Element") -> float:
    if element.tag == "mtable":
        rows = [list(map(_width, row)) for row in element]
        columns = range(max(map(len, rows), default=0))
        return sum(0.8 + max(row[x] for row in rows if x < len(row)) for x in columns)
    if not len(element):
        text = element.text or ""
        if element.tag == "mspace":
            return 2.0 if element.get("width", "").startswith(("1", "2")) else 0.3
        if element.tag == "mo":
            return 1.4 if text in _SIGNS else 0.6 * len(text) + (0.8 if text > "∂" else 0)
        return sum(1.0 if char.isupper() or char > "ⸯ" else 0.7 for char in text)
    first, *others = widths = list(map(_width, element))
    if element.tag in ("msub", "msup", "msubsup"):
        return first + 0.8 * max(others, default=0)
    if element.tag in ROWS:
        return sum(widths) + (element.tag == "msqrt")
    return max(widths) + 0.3
