"""Making other people's text safe and short enough to show."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029"  # controls, and other ends of a line
    r"\u202a-\u202e\u2066-\u2069"  # they reorder the text that follows
    r"\ud800-\udfff]"  # halves of characters, which cannot be written
)
_JOINERS = "\u200c\u200d"
IN_NAME = r"[\w\u0300-\u1fff]"
"""A character of a name in code: `\\w`, and the scripts whose vowel signs it lacks."""


def printable(text: str) -> str:
    """Escape the control characters that a terminal or a page would act on, except line breaks.

    Characters that some languages need for their spelling stay: joiners, spaces, direction marks.
    """
    return _CONTROLS.sub(lambda found: _escaped(found[0]), text.expandtabs(4))


def one_line(text: str) -> str:
    """Make text printable on one line. In ASCII text, invisible characters are escaped too."""
    text = printable(text).replace("\n", "\\n")
    if text.isprintable() or not "".join(filter(str.isprintable, text)).isascii():
        return text
    return "".join(char if char.isprintable() else _escaped(char) for char in text)


def _escaped(char: str) -> str:
    return ascii(char)[1:-1]


def is_in_a_word(char: str) -> bool:
    """Unlike `\\w`, it holds for the vowel signs of Hindi or Thai and the joiners of Persian."""
    return char.isalnum() or char in _JOINERS or unicodedata.category(char).startswith("M")


def words(text: str) -> list[str]:
    """Its runs of letters and digits, each letter with its vowel signs and accents."""
    if text.isascii():
        return re.findall(r"[A-Za-z0-9]+", text)
    found = [""]
    for char in text:
        if char.isalnum() or (found[-1] and unicodedata.category(char).startswith("M")):
            found[-1] += char
        elif found[-1]:
            found.append("")
    return list(filter(None, found))


def with_only(text: str, signs: str, instead: str) -> str:
    """Keeps its words and these signs. Each run of anything else is replaced."""
    runs = itertools.groupby(text, lambda char: is_in_a_word(char) or char in signs)
    return "".join("".join(run) if is_kept else instead for is_kept, run in runs)


def as_markdown(text: str) -> str:
    """Escape plain text for Markdown, so that `a*b*c` stays. `code` and $formulas$ are kept."""
    return re.sub(r"`[^`]*`|\$[^$]*\$|([*_\[])", lambda x: f"\\{x[1]}" if x[1] else x[0], text)


def without_spaces(text: str) -> str:
    """Remove all white space, to compare texts that may be wrapped differently."""
    return "".join(text.split())


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def listed(items: Iterable[str]) -> str:
    """Join items as `a`, `a and b`, or `a, b and c`."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def some(names: Sequence[str], limit: int = 200) -> str:
    """Join at most `limit` names, as in `a, b and 3 more`."""
    more = [f"{len(names) - limit} more"] if len(names) > limit else []
    return listed([*names[:limit], *more])


def counted(count: float, noun: str) -> str:
    """Such as `1 point` or `2 points`."""
    return f"{count:.12g} {noun}{'' if count == 1 else 's'}"
