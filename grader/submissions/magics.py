"""Turns what IPython adds to Python into plain Python, line for line.

A command that can define a name keeps that effect. All others do nothing.
"""

import itertools
import re
import shlex
import textwrap
from typing import NamedTuple

from grader.sandbox.protocol import REFUSE, RUN

_RUN_THEIR_CELL = ("time", "capture", "prun", "debug")
"""The magics that run their cell as Python. `timeit` does too, but discards its names."""
_MAX_STACKED = 5
_DEFINING = "time|prun|run|load|aimport|pylab|env|store"

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n?")
_AUTOMAGIC = re.compile(rf"(\s*)((?:{_DEFINING}) +[^=\s].*\s*)")
_PROMPT = re.compile(r"[ \t]*(?:>>>|In \[[\d ]*\]:)(?: |$)", re.MULTILINE)
_ANY_PROMPT = re.compile(rf"^(?:{_PROMPT.pattern}|[ \t]*\.\.\.+:?(?: |$))", re.MULTILINE)
_TARGETS = r"(?:[\w(\[][\w.,\[\]() ]*=[ \t]*)?"
_TIMED = re.compile(rf"([ \t]*{_TARGETS})%(?:time|prun)(?: +-[a-z]\b| +--[\w-]+)*[ \t]+(?=\S)")
_COMMAND = re.compile(
    rf"([ \t]*)(?:({_TARGETS})(?:%+([A-Za-z]\w*)|!)((?:.*\\\n)*.*)|\?.*|[\w.*%]+\?+[ \t]*$)",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"""\\\n|\n|#.*|[(\[{]|[)\]}]|("{3}|'{3})(?s:\\.|.)*?\1|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'"""
)
_EXPORT_MARK = re.compile(r"# (Commented out IPython magic to ensure Python compatibility|%%\s)")
_COMMENTED = re.compile(rf"# (?: +%|%(?:{_DEFINING})\b)")
_PYLAB = "from pylab import *; import numpy, numpy as np, pylab, matplotlib.pyplot as plt"


class CellMagic(NamedTuple):
    name: str
    arguments: list[str]
    body: str

    @property
    def is_python(self) -> bool:
        return self.name in _RUN_THEIR_CELL


def cell_magic(text: str) -> CellMagic | None:
    match = _CELL_MAGIC.match(text) if "%%" in text else None
    return match and CellMagic(match[1], _words(match[2]), text[match.end() :])


def cell_code(text: str) -> str:
    """A cell's text as Python. Its indentation stays, since it may go on from the cell above."""
    blank = ""
    for _ in range(_MAX_STACKED):
        if not (magic := cell_magic(text)):
            break
        body = textwrap.dedent(magic.body) if magic.is_python else ""
        blank += "\n" * (text.count("\n") - body.count("\n"))
        text = body
    if automagic := _AUTOMAGIC.fullmatch(text):
        text = f"{automagic[1]}%{automagic[2]}"
    return blank + line_code(text)


def line_code(text: str) -> str:
    """Remove prompts and translate line magics. Strings and brackets are left alone."""
    parts, position, has_prompts = [], 0, False
    while position < len(text):
        if not has_prompts and _PROMPT.match(text, position):
            text, position, has_prompts = _ANY_PROMPT.sub("", text[position:]), 0, True
        elif timed := _TIMED.match(text, position):
            parts.append(timed[1])
            position = timed.end()
        elif command := _COMMAND.match(text, position):
            indent, target, name, rest = command.groups("")
            code = f"{target}{REFUSE}()" if target else _as_python(name, _words(rest))
            parts.append(indent + code + "\n" * rest.count("\n"))
            position = command.end()
        else:
            parts.append(text[position : (position := _end_of_line(text, position))])
    return "".join(parts)


def uncommented(text: str) -> tuple[str, list[tuple[int, str]]]:
    """A script with the magics back that Colab or Jupytext commented out in writing it.

    Also gives each whole cell that was commented out, with its first line.
    """
    if not _EXPORT_MARK.search(text):
        return text, []
    lines, cells = text.split("\n"), []
    index = next((i for i, line in enumerate(lines) if _EXPORT_MARK.match(f"{line}\n")), len(lines))
    while (index := index + 1) < len(lines):
        if lines[index - 1].startswith("# Commented out") and _is_cell(lines[index : index + 5]):
            end = index
            while end < len(lines) and lines[end].startswith("#"):
                end += 1
            if cell_magic(cell := "\n".join(line[2:] for line in lines[index:end])):
                lines[index:end] = cell_code(cell).split("\n")
                cells.append((index + 1, cell))
                index = end - 1
                continue
        if _COMMENTED.match(lines[index]):
            lines[index] = lines[index][2:]
    return "\n".join(lines), cells


def _is_cell(lines: list[str]) -> bool:
    """Whether these comments start with a cell magic. A title or a blank line may come first."""
    comments = itertools.takewhile(lambda line: line.startswith("#"), lines)
    return any(line.startswith("# %%") for line in comments)


def _as_python(name: str, words: list[str]) -> str:
    target = next((word for word in words if not word.startswith("-")), "")
    if name == "pylab":
        return _PYLAB
    if name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[= ]+(.+)", " ".join(words))):
        return f"import os as __os; __os.environ[{setting[1]!r}] = {setting[2]!r}"
    if name == "store" and "-r" in words and target:
        return " = ".join([*(word for word in words if word.isidentifier()), f"{REFUSE}()"])
    if name == "aimport" and target:
        return f"import {' '.join(words)}"
    if name in ("run", "load") and target:
        path = target.replace(".", "/") if "-m" in words else target
        return f"{RUN}({path!r}, {name == 'load' or '-i' in words})"
    return "pass"


def _words(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments[:2000].replace("\\", "/"), comments=True)
    except ValueError:
        return arguments.split()


def _end_of_line(text: str, position: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, position):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and (depth <= 0 or text.startswith("def ", token.end())):
            return token.end()
    return len(text)
