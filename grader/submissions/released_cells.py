"""The label and the set-up code that mlkata writes into a released notebook's cells.

Both are in the cells' text, since a kernel cannot read the notebook's file or its metadata.
"""

import hashlib
import re
from typing import NamedTuple

_LABEL = re.compile(r"# mlkata: ([^\n\[\]]+) \[([0-9a-f]{12})\][ \t]*$", re.MULTILINE)
_SETUP = re.compile(r"# Start of mlkata's set-up ([0-9a-f]{12})\n")
_END = "# End of mlkata's set-up"
_PACKED = re.compile(r'_packed = """([A-Za-z0-9+/=]+)"""')


class Label(NamedTuple):
    """A comment in each cell that calls mlkata, so that no cell runs against another course."""

    assignment: str
    release: str
    """A digest of the assignment's public course."""

    def __str__(self) -> str:
        return f"# mlkata: {self.assignment} [{self.release}]"


def labels_in(text: str) -> list[Label]:
    return [Label(*found) for found in _LABEL.findall(text)]


def packed_in(text: str) -> str | None:
    """The assignment that a set-up cell carries: a zip, in Base64."""
    found = _PACKED.search(text)
    return found[1] if found else None


def as_setup(code: str) -> str:
    return f"# Start of mlkata's set-up {_digest(code)}\n{code}{_END}"


def without_setup(text: str) -> str:
    """Blank out the set-up code, if nobody has edited it. Other lines keep their numbers."""
    if (start := _SETUP.search(text)) is None or (end := text.find(_END, start.end())) < 0:
        return text
    code = text[start.end() : end]
    if _digest(code) != start[1]:
        return text
    return text[: start.end()] + "\n" * code.count("\n") + text[end:]


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:12]
