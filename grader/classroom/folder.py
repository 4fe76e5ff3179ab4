"""The class folder: a gradebook, a file for each assignment, and what is written from them."""

import contextlib
import sqlite3
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.assignments import Assignment, read_assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.policy import POLICY_FILE, Policy, read_policy
from grader.errors import InputError, Needs
from grader.text import listed

GRADEBOOK = "gradebook.sqlite"


@dataclass(frozen=True)
class Classroom:
    folder: Path
    book: Gradebook

    @property
    def seed(self) -> bytes:
        """The secret that the class's hidden cases are drawn from."""
        return self.book.get("seed").encode()

    @property
    def policy_file(self) -> Path:
        return self.folder / POLICY_FILE

    def policy(self) -> Policy:
        return read_policy(self.policy_file)

    def assignment_names(self) -> list[str]:
        return sorted(path.stem for path in (self.folder / "assignments").glob("[!.]*.toml"))

    def assignments(self) -> dict[str, Assignment | InputError]:
        """Each assignment, or the error in its file, so that one bad file blocks no other."""
        found: dict[str, Assignment | InputError] = {}
        for name in self.assignment_names():
            try:
                found[name] = read_assignment(self.assignment_file(name))
            except InputError as error:
                found[name] = error
        return found

    def release_file(self, name: str) -> Path:
        return self.folder / "releases" / f"{name}.zip"

    def reports_folder(self, name: str) -> Path:
        return self.folder / "reports" / name

    def assignment_file(self, name: str) -> Path:
        return self.folder / "assignments" / f"{name}.toml"

    def stored_name(self, name: str) -> str | None:
        """The assignment's name as it is stored, ignoring case as many file systems do."""
        return {item.casefold(): item for item in self.assignment_names()}.get(name.casefold())

    def find_assignment(self, name: str) -> Assignment | None:
        found = self.stored_name(name)
        return read_assignment(self.assignment_file(found)) if found else None

    def assignment(self, name: str | None) -> Assignment:
        """The one named, or else the only one."""
        names = self.assignment_names()
        if not names:
            raise InputError(f"{self.folder} has no assignment yet.")
        if name is None and len(names) > 1:
            raise Needs("assignment", f"This class has {listed(names)}.")
        if found := self.find_assignment(names[0] if name is None else name):
            return found
        raise InputError(f"There is no assignment {name!r}. This class has {listed(names)}.")


def class_folder(chosen: Path | None) -> Path:
    return chosen or Path("." if is_class(Path()) else "mlkata-class")


def is_class(folder: Path) -> bool:
    return (folder / GRADEBOOK).is_file()


@contextlib.contextmanager
def open_class(folder: Path, *, create: bool = False) -> Iterator[Classroom]:
    """The class, for the use of one thread."""
    if not is_class(folder):
        if not create:
            raise InputError(
                f"There is no class in {folder}. Run `mlkata grade` first, or give --class-dir."
            )
        _make(folder)
    try:
        book = Gradebook(folder / GRADEBOOK)
        with contextlib.closing(book.db):
            yield Classroom(folder, book)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder / GRADEBOOK}: {error}. {_advice(error)}") from error


@contextlib.contextmanager
def open_if_there(folder: Path) -> Iterator[Classroom | None]:
    """For looking at a class before anything is changed, or made."""
    with open_class(folder) if is_class(folder) else contextlib.nullcontext() as classroom:
        yield classroom


def _make(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --class-dir a folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & stat.S_ISVTX:
        raise InputError(f"{folder} is shared by all users. Give --class-dir a folder of your own.")
    folder.chmod(0o700)
    (folder / GRADEBOOK).touch(0o600)


def _advice(error: sqlite3.DatabaseError) -> str:
    kind = getattr(error, "sqlite_errorname", "")
    if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return "Put a copy from a backup in its place."
    if kind.startswith("SQLITE_BUSY"):
        return "Another command is writing to it: run this one again when that has ended."
    return "What was finished is kept. See that the disk has room and is writable, and run again."
