"""Sets a statement as the comment above a stub."""

import textwrap
from collections.abc import Iterable


def paragraphs(text: str) -> list[str]:
    """Each on one line."""
    return [" ".join(item.split()) for item in textwrap.dedent(text).strip().split("\n\n")]


def as_comment(lines: Iterable[str]) -> str:
    return "".join(
        f"# {part}".rstrip() + "\n"
        for line in lines
        for part in textwrap.wrap(line, 96, break_on_hyphens=False) or [""]
    )
