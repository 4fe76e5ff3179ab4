"""A person as a download, a roster or a grade sheet names them."""

import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grader.text import one_line, words

Namespace = Literal[
    "id", "login", "email", "number", "canvas", "brightspace", "participant", "team", "anonymous"
]
"""An `id` is of no known kind: a folder's name, or a roster's column of that name."""
OF_ONE_ASSIGNMENT = ("participant", "team", "anonymous")
"""Moodle's numbers and Canvas's anonymous names mean nothing on another assignment."""


class Id(NamedTuple):
    namespace: Namespace
    value: str


@dataclass(frozen=True, slots=True)
class Person:
    ids: tuple[Id, ...]
    """The main one first."""
    name: str = ""

    @property
    def goes_by_name(self) -> bool:
        """Whether the main id is one that no instructor would know them by."""
        return self.ids[0].namespace in ("participant", "team", "brightspace") or (
            self.ids[0].value == self.name
        )


def clean(text: str) -> str:
    """An id or a name, the same from any system, and safe in a terminal."""
    if text.isascii() and text.isalnum():
        return text
    return one_line(" ".join(unicodedata.normalize("NFC", text).split()))


@functools.lru_cache(maxsize=64)  # one name is looked up in several ways in a row
def name_key(name: str) -> str:
    """A key that is equal for `One, Student` and `student one`."""
    if name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    name = unicodedata.normalize("NFC", re.sub("['\\u2019]", "", name))  # Moodle's zip drops them
    return " ".join(words(name.casefold()))


def spelling(name: str) -> str:
    """A key that is equal for `Ann Lee` and Canvas's `leeann`."""
    return "".join(sorted(letters(name)))


def letters(name: str) -> str:
    """A key that is equal for a name in Moodle's worksheet and in its zip, which drops marks."""
    return name_key(name.replace(",", " ")).replace(" ", "")
