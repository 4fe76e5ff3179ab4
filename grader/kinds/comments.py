"""Sets a statement as the comment above a stub."""

import re
import textwrap
from collections.abc import Iterable

_BLOCK = re.compile(r"\s|[-*+>#] |\d+\. |[|`]|\$\$")
"""Matches the start of a Markdown line that must not be joined to the line above."""


def paragraphs(text: str) -> list[str]:
    """Split text into paragraphs, each on one line."""
    return [" ".join(item.split()) for item in textwrap.dedent(text).strip().split("\n\n")]


def as_comment(lines: Iterable[str]) -> str:
    """Wrap lines as a comment.

    The overflow of a long line joins the next line, if that is prose.
    """
    parts: list[str] = []
    has_spilt = False
    for line in lines:
        if has_spilt and line and not _BLOCK.match(line):
            line = f"{parts.pop()} {line}"
        parts += (wrapped := textwrap.wrap(line, 96, break_on_hyphens=False)) or [""]
        has_spilt = len(wrapped) > 1
    return "".join(f"# {part}".rstrip() + "\n" for part in parts)
