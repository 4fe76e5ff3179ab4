"""The people who run a class on its server."""

from dataclasses import dataclass
from typing import Literal, get_args

from grader.classroom.gradebook import Gradebook
from grader.errors import InputError
from grader.lms.people import clean

Role = Literal["instructor", "assistant"]
ROLES: tuple[Role, ...] = get_args(Role)

_LONGEST_NAME = 100


@dataclass(frozen=True)
class StaffMember:
    key: int
    name: str
    """What the history calls them."""
    role: Role


OWNER = StaffMember(0, "instructor", "instructor")
"""Whoever has started the server. They cannot be removed, so nobody can lock all others out."""


def members(book: Gradebook) -> list[StaffMember]:
    return [StaffMember(*row) for row in book.db.execute("SELECT * FROM staff ORDER BY name")]


def member(book: Gradebook, key: int) -> StaffMember | None:
    return next((item for item in [OWNER, *members(book)] if item.key == key), None)


def add_member(book: Gradebook, name: str, role: str) -> StaffMember:
    if not 0 < len(name := clean(name)) <= _LONGEST_NAME:
        raise InputError(f"Give a name of at most {_LONGEST_NAME} characters.")
    if name.casefold() in (item.name.casefold() for item in [OWNER, *members(book)]):
        raise InputError(f"{name} is taken. Give another, so that the history tells who is who.")
    known = _checked(role)
    return StaffMember(book.insert("staff", name, known), name, known)


def set_role(book: Gradebook, who: StaffMember, role: str) -> None:
    book.write("staff", who.key, who.name, _checked(role))


def remove_member(book: Gradebook, who: StaffMember) -> None:
    book.write("staff", who.key)


def _checked(role: str) -> Role:
    for known in ROLES:
        if role == known:
            return known
    raise InputError("A role is instructor or assistant.")
