"""Reads a number that was typed as text, in the notations of different countries."""

import re
from fractions import Fraction

_LONGEST = 400
_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_NOTATIONS: tuple[tuple[re.Pattern[str], dict[str, str]], ...] = (
    (re.compile(rf"[+-]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"), {}),
    (re.compile(rf"[+-]?\d+,\d+{_EXPONENT}"), {",": "."}),
    (re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"), {",": ""}),
    (re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+,\d+"), {".": "", ",": "."}),
)
"""Each notation's pattern, and the replacements that turn it into Python's."""


def values_of(text: str) -> list[Fraction]:
    """All that a numeral or a quotient of two may mean. `1,500` has two values."""
    if len(text) > _LONGEST:
        return []
    above, slash, below = text.replace("\N{MINUS SIGN}", "-").partition("/")
    divisors = _numeral(below) if slash else [Fraction(1)]
    return sorted({top / bottom for top in _numeral(above) for bottom in divisors if bottom})


def _numeral(text: str) -> list[Fraction]:
    text = text.strip()
    fitting = (table for pattern, table in _NOTATIONS if pattern.fullmatch(text))
    return [Fraction("".join(table.get(char, char) for char in text)) for table in fitting]
