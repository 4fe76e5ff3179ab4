"""The text of a Python file or a notebook, within limits and not yet parsed."""

import ast
import contextlib
import importlib.util
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from grader.submissions.magics import cell_magic, uncommented
from grader.submissions.notebooks import FileTooLarge, notebook_cells
from grader.submissions.released_cells import without_setup
from grader.text import one_line

MAX_TEXT = 8_000_000
MAX_CODE = 500_000
"""The most characters outside triple-quoted strings. Each costs hundreds of bytes to parse."""

# Quotes in a comment or in a short string start no long one, and an f-string holds code.
_TEXT = re.compile(
    r"""#[^\n]*|(?P<f>[fFtT][rR]?)?(?P<long>\"{3}|'{3}).*?(?P=long)|"[^"\n]*"|'[^'\n]*'""",
    re.DOTALL,
)
_EXPORTED_CELL = re.compile(r"^get_ipython\(\)\.run_cell_magic(\(.*\))$", re.MULTILINE)


class UnreadableFile(Exception):
    """The file is no Python at all. The message is a sentence that names it and the cause."""


class Prose(NamedTuple):
    """Text that is never run, such as a Markdown cell."""

    place: str
    text: str
    line: int = 0
    """The first line of code below it."""
    cell: int = 0
    """Its number in the notebook, if it is a Markdown or a raw cell."""


@dataclass
class FileText:
    """The code and the prose of one script or notebook."""

    text: str = ""
    cells: list[tuple[int, int]] = field(default_factory=list)
    """For each code cell, its first line in `text` and its number in the notebook."""
    prose: list[Prose] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    """The Python files that its `%%writefile` cells make."""


def decode(path: str, content: bytes) -> FileText:
    if content.startswith(b"%PDF"):
        raise UnreadableFile(f"{path} is a PDF, not code.")
    try:
        code = _notebook(path, content) if path.endswith(".ipynb") else _script(path, content)
        code.text = without_setup(code.text)
        for text in (code.text, *code.written.values()):
            _require_size(text)
    except (UnicodeError, SyntaxError, LookupError):
        raise UnreadableFile(
            f"{path} is binary, or its encoding is neither UTF-8 nor declared. Save it as UTF-8."
        ) from None
    except FileTooLarge as error:
        raise UnreadableFile(f"{path} is past the limit of {error}.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableFile(f"{path} is no whole notebook: {one_line(str(error))}.") from None
    if "\0" in code.text:
        raise UnreadableFile(f"{path} is binary, or its encoding is UTF-16. Save it as UTF-8.")
    return code


def _notebook(path: str, content: bytes) -> FileText:
    code, texts, line = FileText(), [], 1
    for number, (kind, text) in enumerate(notebook_cells(content), 1):
        if kind == "code":
            _note_cell_magic(code, Prose(f"{path}, cell {number}", text, line))
            code.cells.append((line, number))
            texts.append(text)
            line += text.count("\n")
        else:
            code.prose.append(Prose(f"{path}, cell {number}", text, line, number))
    code.text = "".join(texts)
    return code


def _script(path: str, content: bytes) -> FileText:
    _require_size(text := importlib.util.decode_source(content))
    text, cells = uncommented(text)
    line, position = 1, 0
    if "run_cell_magic" in text:
        for call in _EXPORTED_CELL.finditer(text):
            line += text.count("\n", position, position := call.start())
            with contextlib.suppress(SyntaxError, ValueError, TypeError, MemoryError):
                cells.append((line, "%%{} {}\n{}".format(*ast.literal_eval(call[1]))))
    code = FileText(text)
    for line, cell in cells:
        _note_cell_magic(code, Prose(f"{path}, line {line}", cell, line))
    return code


def _note_cell_magic(code: FileText, cell: Prose) -> None:
    """Record a cell that its magic does not run as Python: a file that it writes, or prose."""
    if not (magic := cell_magic(cell.text)) or magic.is_python:
        return
    name = magic.arguments[-1].removeprefix("./").lstrip("/") if magic.arguments else ""
    if magic.name in ("writefile", "file") and name.endswith(".py"):
        appends = {"-a", "--append"} & set(magic.arguments)
        above = code.written.get(name, "") if appends else ""
        code.written[name] = f"{above}{magic.body}\n"
    else:
        code.prose.append(cell)


def _require_size(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise FileTooLarge(f"{MAX_TEXT:,} characters")
    if len(text) > MAX_CODE and _code_length(text) > MAX_CODE:
        raise FileTooLarge(f"{MAX_CODE:,} characters of code")


def _code_length(text: str) -> int:
    strings = (match for match in _TEXT.finditer(text) if match["long"] and not match["f"])
    return len(text) - sum(match.end() - match.start() for match in strings)
