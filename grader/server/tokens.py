"""The secret in a sign-in link, and whose it is. Only its hash is kept."""

import dataclasses
import hashlib
import secrets
from dataclasses import dataclass

from grader.classroom import staff
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Student
from grader.classroom.staff import StaffMember


@dataclass(frozen=True)
class Visitor:
    """Either a student or a member of staff."""

    token: str
    student: Student | None = None
    member: StaffMember | None = None

    @property
    def is_instructor(self) -> bool:
        return self.member is not None and self.member.role == "instructor"


def new_token(book: Gradebook, holder: Student | StaffMember) -> str:
    token = secrets.token_hex(20)
    keys = (holder.key, None) if isinstance(holder, Student) else (None, holder.key)
    with book.transaction():
        book.db.execute("INSERT INTO tokens VALUES (?, ?, ?)", (_hashed(token), *keys))
    return token


def revoke(book: Gradebook, holder: Student | StaffMember) -> None:
    records = "student IN (SELECT key FROM students WHERE owner = ?)"
    whose = records if isinstance(holder, Student) else "staff = ?"
    with book.transaction():
        book.db.execute(f"DELETE FROM tokens WHERE {whose}", (holder.key,))


def revoke_students(book: Gradebook) -> None:
    with book.transaction():
        book.db.execute("DELETE FROM tokens WHERE student NOT NULL")


def visitor_with(book: Gradebook, token: str) -> Visitor | None:
    query = "SELECT student, staff FROM tokens WHERE digest = ?"
    for student, key in book.db.execute(query, (_hashed(token),)).fetchall():
        if student is not None:
            # Work goes under the link's own record, and so stays theirs if a join is taken back.
            return Visitor(token, student=dataclasses.replace(book.student(student), key=student))
        if member := staff.member(book, key):
            return Visitor(token, member=member)
    return None


def students_with_tokens(book: Gradebook) -> set[int]:
    query = "SELECT owner FROM tokens JOIN students ON key = student"
    return {key for (key,) in book.db.execute(query)}


def _hashed(token: str) -> str:
    # A token is 160 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
