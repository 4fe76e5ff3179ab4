"""Who is in which team: by the roster, unless an assignment has kept or been given another."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Student
from grader.lms.people import letters
from grader.text import is_in_a_word

ROSTER = ""
"""The assignment name under which the roster's teams are stored."""


@dataclass(frozen=True)
class Team:
    name: str
    members: tuple[Student, ...]
    folders: tuple[Student, ...]
    """Records that are nobody's, made for work that came under the team's name."""


class Teams:
    """Of one assignment, whether or not its file has `teams = true`."""

    def __init__(self, book: Gradebook, assignment: str) -> None:
        self._book = book
        stored = stored_teams(book, ROSTER) | stored_teams(book, assignment)
        self.names = {student: name for student, name in stored.items() if name}
        """By the key of each student who has a team."""
        self._members: dict[str, list[int]] = defaultdict(list)
        for student, name in self.names.items():
            self._members[name.casefold()].append(student)
        self._folders = {
            item.key: team
            for item in (book.strangers() if self.names else ())
            if item.key not in stored and (team := self._called(item.name or item.id))
        }
        self._in_folders: dict[str, list[int]] = defaultdict(list)
        for record, team in self._folders.items():
            self._in_folders[team].append(record)
        self._made: dict[str, Team] = {}

    def of(self, student: int) -> Team | None:
        """None for one who works alone."""
        return self._team(self.names.get(student, "").casefold() or self._folders.get(student))

    def called(self, text: str) -> Team | None:
        return self._team(self._called(text))

    def is_folder(self, student: int) -> bool:
        return student in self._folders

    def _team(self, key: str | None) -> Team | None:
        if key and key not in self._made:
            members = sorted(map(self._book.student, self._members[key]), key=lambda x: x.id)
            folders = tuple(map(self._book.student, self._in_folders[key]))
            self._made[key] = Team(self.names[members[0].key], tuple(members), folders)
        return self._made[key] if key else None

    def _called(self, text: str) -> str | None:
        if text.casefold() in self._members:
            return text.casefold()
        found = self._spelt.get(letters(text), ()) if text else ()
        return next(iter(found)) if len(found) == 1 else None

    @cached_property
    def _spelt(self) -> dict[str, set[str]]:
        """An LMS drops spaces and marks, and the folder of team 3 is often `team3`."""
        spelt = defaultdict(set)
        for key in self._members:
            spelt[letters(key)].add(key)
            spelt[f"team{letters(key)}"].add(key)
        return spelt


def alike(names: Iterable[str]) -> list[list[str]]:
    """Names of different teams that may be typos for one, such as `Team 1` and `Team1`."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in filter(None, names):
        groups[letters(unicodedata.normalize("NFKC", name))][name.casefold()] = name
    return [list(group.values()) for group in groups.values() if len(group) > 1]


def suspicious_names(sizes: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """The names that may be a way to write "no team", such as `N/A`, each with the reason."""
    for name, size in sizes.items():
        others = [other for other in sizes if other != name]
        if size < 2:  # they work alone either way
            continue
        if _has_signs(name) and not _most(others, _has_signs):
            yield name, "has signs in its name"
        elif not _has_number(name) and _most(others, _has_number):
            yield name, "has no number, as most teams have"
        elif size > 2 * max((sizes[x] for x in others if sizes[x] > 1), default=size):
            yield name, "is over twice as large as any other"


def _has_signs(name: str) -> bool:
    return not all(is_in_a_word(char) or char in " _-" for char in name)


def _has_number(name: str) -> bool:
    return any(char.isdigit() for char in name)


def _most(names: Sequence[str], has: Callable[[str], bool]) -> bool:
    return 2 * sum(map(has, names)) > len(names)


def team_folders(book: Gradebook, team_assignments: Iterable[str]) -> set[int]:
    """The records that are no student's, as all their work came under a team's name."""
    teams = {name: Teams(book, name) for name in team_assignments}
    works = {item.key: book.work_of(item.key) for item in (book.strangers() if teams else ())}
    return {
        key
        for key, names in works.items()
        if names and all(name in teams and teams[name].is_folder(key) for name in names)
    }


def stored_teams(book: Gradebook, assignment: str) -> dict[int, str]:
    """By student. An empty name is for one who works alone."""
    query = (
        "SELECT owner, teams.name FROM teams JOIN students ON students.key = student "
        "WHERE assignment = ? ORDER BY teams.key"
    )
    return dict(book.db.execute(query, (assignment,)))


def store_teams(book: Gradebook, assignment: str, names: Mapping[int, str]) -> None:
    """By the key of a record, with which the team stays if two students are parted."""
    query = (
        "SELECT teams.key FROM teams JOIN students ON students.key = student "
        "WHERE assignment = ? AND owner = (SELECT owner FROM students WHERE key = ?)"
    )
    for record, name in names.items():
        for (row,) in book.db.execute(query, (assignment, record)).fetchall():
            book.write("teams", row)
        book.insert("teams", assignment, record, name)
