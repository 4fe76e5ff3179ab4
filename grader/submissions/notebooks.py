"""Reads a notebook's code cells as one Python file. Metadata and outputs play no part."""

import re
import textwrap

import msgspec


class _Cell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_code(content: bytes) -> tuple[str, list[tuple[int, int]]]:
    """The code, and for each code cell its first line there and its number in the notebook."""
    cells = msgspec.json.decode(content.decode("utf-8-sig"), type=_Notebook).cells
    texts, starts, line = [], [], 1
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":
            text = re.sub(r"\r\n?", "\n", "".join(cell.source)) + "\n"
            # IPython ignores a cell's indentation, but this may be a function's second half.
            if not re.search(r"^\s+return\b", text, re.MULTILINE) or re.match(r"\s*def ", text):
                text = textwrap.dedent(text)
            texts.append(text)
            starts.append((line, number))
            line += text.count("\n")
    return "".join(texts), starts
