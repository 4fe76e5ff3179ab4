"""Making other people's text safe and short enough to show."""

import re
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Escape everything that a terminal would obey instead of showing, except line breaks."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1]
        for char in text.expandtabs(4)
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def as_markdown(text: str) -> str:
    """Plain text in which `a*b*c` is a product. Its `code` and $formulas$ stay as they are."""
    return re.sub(r"`[^`]*`|\$[^$]*\$|([*_\[])", lambda x: f"\\{x[1]}" if x[1] else x[0], text)


def squeezed(text: str) -> str:
    """Without white space, for comparing texts that may be wrapped differently."""
    return "".join(text.split())


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def listed(items: Iterable[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def some(names: Sequence[str], limit: int = 200) -> str:
    """`a, b and 3 more`, past the limit."""
    more = [f"{len(names) - limit} more"] if len(names) > limit else []
    return listed([*names[:limit], *more])


def counted(count: float, noun: str) -> str:
    return f"{count:.12g} {noun}{'' if count == 1 else 's'}"
