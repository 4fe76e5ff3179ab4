"""A person as a download, a roster or a grade sheet names them."""

import unicodedata
from dataclasses import dataclass

from grader.text import one_line


@dataclass(frozen=True, slots=True)
class Person:
    ids: tuple[str, ...]
    """The main one first."""
    name: str = ""
    goes_by_name: bool = False
    """Moodle gives a person a new number on each assignment, so only the name lasts."""


def clean(text: str) -> str:
    """An id or a name, the same from any system, and safe in a terminal."""
    if text.isascii() and text.isalnum():
        return text
    return one_line(" ".join(unicodedata.normalize("NFC", text).split()))
