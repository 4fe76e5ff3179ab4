"""Sets a statement as the comment above a stub."""

import re
import textwrap
from collections.abc import Iterable

_BLOCK = re.compile(r"\s|[-*+>#] |\d+\. |[|`]|\$\$")
"""How a line of Markdown begins that has to stay a line of its own."""


def paragraphs(text: str) -> list[str]:
    """Each on one line."""
    return [" ".join(item.split()) for item in textwrap.dedent(text).strip().split("\n\n")]


def as_comment(lines: Iterable[str]) -> str:
    """What spills over from a long line goes in front of the next, where that is more prose."""
    parts: list[str] = []
    has_spilt = False
    for line in lines:
        if has_spilt and line and not _BLOCK.match(line):
            line = f"{parts.pop()} {line}"
        parts += (wrapped := textwrap.wrap(line, 96, break_on_hyphens=False)) or [""]
        has_spilt = len(wrapped) > 1
    return "".join(f"# {part}".rstrip() + "\n" for part in parts)
