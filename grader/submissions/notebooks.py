"""Reads a notebook's cells. Metadata plays no part, and of the outputs only pictures do."""

import re
from typing import Any

import msgspec

# An output that was cut in the middle of an emoji holds half a pair, which is not JSON.
# The pattern starts with plain text, which makes the search through outputs many times faster.
_SURROGATES = re.compile(r"\\u(?i:(d[89ab]\w\w\\ud[c-f]\w\w)|d[89a-f]\w\w)")

MAX_CELLS = 20_000
MAX_ITEMS = 8_000_000
"""The most braces and quotes in a file. Each object or string takes memory to decode."""


class FileTooLarge(Exception):
    """The message names the limit."""


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


class _Output(msgspec.Struct):
    data: dict[str, Any] = {}


class _PicturedCell(msgspec.Struct):
    attachments: dict[str, dict[str, Any]] = {}
    outputs: list[_Output] = []


class _PicturedNotebook(msgspec.Struct):
    cells: list[_PicturedCell]


def notebook_cells(content: bytes) -> list[tuple[str, str]]:
    """Each cell's type and text."""
    if len(content) > MAX_ITEMS and content.count(b"{") + content.count(b'"') > MAX_ITEMS:
        raise FileTooLarge(f"{MAX_ITEMS:,} braces and quotes. Clear its outputs")
    if len(cells := msgspec.json.decode(_as_json(content), type=_Notebook).cells) > MAX_CELLS:
        raise FileTooLarge(f"{MAX_CELLS:,} cells")
    return [(cell.cell_type, "\n".join(cell_lines(cell.source)) + "\n") for cell in cells]


def cell_pictures(content: bytes) -> dict[int, list[str]]:
    """By each cell's number, the pictures pasted into it or drawn below it, in Base64."""
    try:
        cells = msgspec.json.decode(_as_json(content), type=_PicturedNotebook).cells
    except (msgspec.DecodeError, RecursionError):
        return {}
    return {
        number: [
            "".join(map(str, data)) if isinstance(data, list) else str(data)
            for bundle in [*cell.attachments.values(), *(item.data for item in cell.outputs)]
            for kind, data in bundle.items()
            if kind.startswith("image/")
        ]
        for number, cell in enumerate(cells, 1)
    }


def _as_json(content: bytes) -> str:
    whole = content.decode("utf-8-sig")
    return _SURROGATES.sub(lambda match: match[0] if match[1] else r"\ufffd", whole)


def cell_lines(source: str | list[str]) -> list[str]:
    return re.split(r"\r\n?|\n", "".join(source))
