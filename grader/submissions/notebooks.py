"""Reads a notebook's code cells as one Python file. Metadata and outputs play no part."""

import re
import textwrap
import warnings

import msgspec

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_HOLD_PYTHON = ("time", "timeit", "capture", "prun", "debug", "writefile", "file")
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:%{1,2}[A-Za-z]|![^=\n]).*|\?+[\w.]+ *|[\w.]+\?+ *)$", re.MULTILINE
)
_MAX_TRIED = 100_000
"""Characters of a cell that is compiled here, before the limits on code have been applied."""


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_code(content: bytes) -> tuple[str, list[tuple[int, int]]]:
    """The code, and for each code cell its first line there and its number in the notebook."""
    cells = msgspec.json.decode(content.decode("utf-8-sig"), type=_Notebook).cells
    typed = {
        number: "\n".join(cell_lines(cell.source)) + "\n"
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    }
    starts, line = [], 1
    for number, text in typed.items():
        starts.append((line, number))
        line += text.count("\n")
    return "".join(_as_python(list(typed.values()))), starts


def cell_lines(source: str | list[str]) -> list[str]:
    return re.split(r"\r\n?|\n", "".join(source))


def cell_code(text: str) -> str:
    """A cell as plain Python, line for line. IPython's own commands do nothing."""
    if (magic := _CELL_MAGIC.match(text)) and magic[1] not in _HOLD_PYTHON:
        return "\n" * text.count("\n")
    # In a cell that is Python as it stands, such a line is part of a string or of a formula.
    if _MAGIC.search(text) and not _stands_alone(text):
        return _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", text))
    return text


def _as_python(cells: list[str]) -> list[str]:
    """IPython ignores a cell's indentation, but the cell may be a piece of a split function."""
    texts, is_continued = [], False
    for text in map(cell_code, reversed(cells)):
        if first := re.search(r"^([ \t]*)[^\s#]", text, re.MULTILINE):
            if not first[1]:
                is_continued = False
            elif not is_continued:
                flush = textwrap.dedent(text)
                is_continued = not _stands_alone(flush) and not re.match(r"\s*def ", text)
                text = text if is_continued else flush
        texts.append(text)
    return texts[::-1]


def _stands_alone(text: str) -> bool:
    if len(text) > _MAX_TRIED:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
