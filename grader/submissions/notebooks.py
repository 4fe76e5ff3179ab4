"""Reads a notebook's cells. Metadata and outputs play no part."""

import re

import msgspec

# An output that was cut in the middle of an emoji holds half a pair, which is not JSON.
# The pattern starts with plain text, which makes the search through outputs many times faster.
_SURROGATES = re.compile(r"\\u(?i:(d[89ab]\w\w\\ud[c-f]\w\w)|d[89a-f]\w\w)")

MAX_CELLS = 20_000
MAX_ITEMS = 8_000_000
"""Braces and quotes in the file: each object or string that is decoded takes memory."""


class PastLimit(Exception):
    """The message names the limit."""


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_cells(content: bytes) -> list[tuple[str, str]]:
    """Each cell's type and text."""
    if len(content) > MAX_ITEMS and content.count(b"{") + content.count(b'"') > MAX_ITEMS:
        raise PastLimit(f"{MAX_ITEMS:,} braces and quotes. Clear its outputs")
    whole = content.decode("utf-8-sig")
    whole = _SURROGATES.sub(lambda match: match[0] if match[1] else r"\ufffd", whole)
    if len(cells := msgspec.json.decode(whole, type=_Notebook).cells) > MAX_CELLS:
        raise PastLimit(f"{MAX_CELLS:,} cells")
    return [(cell.cell_type, "\n".join(cell_lines(cell.source)) + "\n") for cell in cells]


def cell_lines(source: str | list[str]) -> list[str]:
    return re.split(r"\r\n?|\n", "".join(source))
