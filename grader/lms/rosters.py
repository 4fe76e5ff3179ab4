"""Reads the people from a roster: a plain list, or a grade sheet of an LMS."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.errors import InputError
from grader.lms.people import Id, Namespace, Person, clean, letters
from grader.lms.tables import Table, TableRow, heading, read_table
from grader.lms.worksheets import Layout, layout_of, modified_column

# In the order in which one becomes the student's id.
_IDS: dict[str, Namespace] = {
    **dict.fromkeys(["identifier", "id"], "id"),
    "username": "login",
    "studentid": "number",
    "userid": "id",
    **dict.fromkeys(["login", "loginid", "netid", "sisloginid"], "login"),
    **dict.fromkeys(["sisuserid", "studentnumber", "studentno", "idnumber"], "number"),
    "orgdefinedid": "number",
    "email": "email",
    "emailaddress": "email",
}
_NAMES = ("fullname", "name", "studentname")
_FIRST_NAMES = ("firstname", "givenname", "forename")
_LAST_NAMES = ("lastname", "surname", "familyname")
_HEADINGS = {*_IDS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES, "student"}
_PARTICIPANT = re.compile(r"(\D+?) ?([1-9]\d*)")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class Roster:
    table: Table
    system: str | None
    """The LMS that exported it, if one did."""
    layout: Layout | None
    """The layout, if this is Moodle's grading worksheet, which belongs to one assignment."""
    entries: list[tuple[Person, TableRow]]
    identifying: list[int]
    """The columns of ids and names."""

    @cached_property
    def lines(self) -> dict[Person, int]:
        """Each person once, with their first line."""
        lines: dict[Person, int] = {}
        for person, row in self.entries:
            lines.setdefault(person, row.line)
        return lines

    def teams(self) -> dict[Person, str] | None:
        """Each person's team, or None if there is no such column. A cell like `-` names no team."""
        if (column := self.column("team", "teamname")) is None:
            return None
        found: dict[Person, str] = {}
        for person, row in self.entries:
            name = _id(self.table, row, column, None)
            name = name if letters(name) else ""
            if found.setdefault(person, name).casefold() != name.casefold():
                raise InputError(
                    f"{self.table.path}, lines {self.lines[person]} and {row.line}: "
                    f"{person.name or person.ids[0].value} is in two teams. Keep one of the rows."
                )
        return found

    def column(self, *titles: str) -> int | None:
        return next(iter(_columns(self.table, *titles)), None)


def read_roster(path: Path) -> Roster:
    table = read_table(path, _count_headings)
    if table is None:
        raise InputError(
            f"{path} has no header row that names the students' column. "
            "Call it id, username, email or name."
        )
    # A long list may repeat its header on each page.
    rows = [row for row in table.rows if row.cells != table.header.cells]
    numbers = _participant_column(table)
    layout = None if numbers is None else layout_of(table)
    system = "Moodle" if layout else _system(table)
    ids, names = _identifying_columns(table, system, layout, numbers)
    entries = []
    for row in rows:
        name = clean(" ".join(row[column] for column in names))
        keys = [Id(ids[i], key) for i in ids if (key := _id(table, row, i, system))]
        if numbers is not None and (number := _PARTICIPANT.fullmatch(row[numbers])):
            participant = Id("participant", f"Participant {number[2]}")
            entries.append((Person((participant, *keys), name), row))
        elif layout or _is_remark(table, row):
            continue
        elif keys:
            entries.append((Person(tuple(dict.fromkeys(keys)), name), row))
        elif name and not ids:
            entries.append((Person((Id("id", name),), name), row))
        elif name:
            raise InputError(f"{path}, line {row.line}: {name} has no id. Add one.")
    if not entries:
        raise InputError(f"{path} lists nobody below its header, on line {table.header.line}.")
    identifying = [*ids, *names, *([] if numbers is None else [numbers])]
    return Roster(table, system, layout, _told_apart(table, entries), identifying)


def is_points_row(row: TableRow) -> bool:
    return any(" ".join(cell.split()).casefold() == "points possible" for cell in row.cells)


def _count_headings(cells: list[str]) -> int:
    is_worksheet = modified_column(cells) is not None
    return sum(heading(cell) in _HEADINGS for cell in cells) + (2 if is_worksheet else 0)


def _system(table: Table) -> str | None:
    titles = set(map(heading, table.header.cells))
    if titles & {"endoflineindicator", "orgdefinedid"}:
        return "Brightspace"
    if titles & {"sisloginid", "sisuserid"} or any(map(is_points_row, table.rows[:3])):
        return "Canvas"
    if "lastdownloadedfromthiscourse" in titles:
        return "Moodle"
    return "Blackboard" if {"username", "lastaccess"} <= titles else None


def _participant_column(table: Table) -> int | None:
    """Where a Moodle worksheet has its numbers. None if the table is no such worksheet."""
    (column,) = _columns(table, "identifier") or [0]
    found = (_PARTICIPANT.fullmatch(row[column]) for row in table.rows)
    words = {heading(match[1]) for match in found if match}
    is_moodle = "participant" in words or (words and modified_column(table.header.cells))
    return column if is_moodle else None


def _columns(table: Table, *titles: str) -> list[int]:
    headings = list(map(heading, table.header.cells))
    for title in titles:
        if headings.count(title) > 1:
            shown = table.header[headings.index(title)]
            raise InputError(f"{table.path} has two columns called {shown}. Rename one.")
    return [headings.index(title) for title in titles if title in headings]


def _identifying_columns(
    table: Table, system: str | None, layout: Layout | None, numbers: int | None
) -> tuple[dict[int, Namespace], list[int]]:
    """Each column of ids with its namespace, and the columns of names."""
    kinds: dict[str, Namespace] = _IDS | {"id": "canvas"} if system == "Canvas" else _IDS
    ids = {i: kinds[heading(table.header[i])] for i in _columns(table, *_IDS) if i != numbers}
    student = _columns(table, "student")
    parts = _columns(table, *_FIRST_NAMES)[:1] + _columns(table, *_LAST_NAMES)[:1]
    names = parts if len(parts) == 2 else _columns(table, *_NAMES)[:1] or parts
    if layout:
        ids |= {} if layout.email is None else {layout.email: "email"}
        return ids, names if layout.name is None else [layout.name]
    # `Student` holds the name where another column holds the id, as in Canvas.
    if names or set(ids.values()) <= {"email"}:
        own: dict[int, Namespace] = dict.fromkeys(student, "id")
        return own | ids, names
    return ids, student


def _id(table: Table, row: TableRow, column: int, system: str | None) -> str:
    if _ROUNDED.fullmatch(text := row[column]):
        raise InputError(
            f"{table.path}, line {row.line}: a spreadsheet has rounded an id to {text}. "
            "Download the file again, or format that column as text."
        )
    text = text.removeprefix("#") if system == "Brightspace" else text
    # These are how spreadsheets keep leading zeros, and how they write whole numbers.
    kept = re.fullmatch(r"""="(.*)"|'(.+)|(\d+)\.0""", text)
    return clean(next(filter(None, kept.groups()), "") if kept else text)


def _is_remark(table: Table, row: TableRow) -> bool:
    """Canvas's row of points, or a total or a note below the list."""
    first, *others = (cell.strip() for cell in row.cells if cell.strip())
    if is_points_row(row) or heading(first) in ("total", "totals", "average"):
        return True
    is_sentence = first.count(" ") > 2 and len(table.header.cells) > 1
    return not others and (is_sentence or not heading(first) or first.startswith("# "))


def _told_apart(
    table: Table, entries: list[tuple[Person, TableRow]]
) -> list[tuple[Person, TableRow]]:
    """Refuse a shared main id, and drop any further id that two people share."""
    seen: dict[str, tuple[Person, TableRow]] = {}
    for person, row in entries:
        other, above = seen.setdefault(person.ids[0].value.casefold(), (person, row))
        if other != person:
            raise InputError(
                f"{table.path}, lines {above.line} and {row.line}: two people have the id "
                f"{person.ids[0].value}. Give each their own."
            )
    counts = Counter(
        key for item, _ in seen.values() for key in {own.value.casefold() for own in item.ids}
    )

    def distinct(person: Person) -> Person:
        own = [key for key in person.ids[1:] if counts[key.value.casefold()] == 1]
        return Person((person.ids[0], *own), person.name)

    return [(distinct(person), row) for person, row in entries]
