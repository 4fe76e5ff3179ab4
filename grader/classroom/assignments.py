"""An assignment: a small file that the instructor may edit."""

import contextlib
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from grader.classroom.times import EXAMPLE, parse_time, show_time
from grader.course import Course, Exercise
from grader.course.model import bundled_course
from grader.course.parsing import read_toml, suggest
from grader.errors import InputError
from grader.text import is_in_a_word

_NAME = re.compile(r"\w([\w .()+-]{0,78}[\w)])?")
_TEMPLATE = """\
# After an edit, run `mlkata grade` again.
{course}
# The deadline with its time zone, such as {example}. Empty for none.
due = "{due}"

# Late work loses this percentage of its score for each day or part of a day.
late_percent_per_day = {late_percent_per_day}
grace_minutes = {grace_minutes}

# The attempt that counts: "latest" or "best".
attempt = {attempt}

# Whether a hand-in counts for all who share a team in the roster's `team` column.
teams = {teams}

# Exercises whose points add to the score, and not to what it is out of.
bonus = {bonus}

# Exercises on which the class is ranked, under aliases.
leaderboard = {leaderboard}
{handout}{source}
# The exercises, and what each is worth.
[points]
{points}
"""
_HANDOUT = """
# Whether the release has notebooks in place of .py files.
notebooks = {}
"""
_SOURCE = """
# Where a released notebook installs mlkata from, if it is missing.
install_from = {}
"""


@dataclass(frozen=True)
class Assignment:
    name: str
    points: dict[str, float]
    """By exercise id."""
    course: Path | None = None
    """None is the bundled course."""
    due: datetime | None = None
    late_percent_per_day: float = 0.0
    grace_minutes: float = 0.0
    attempt: Literal["latest", "best"] = "latest"
    install_from: str = ""
    """What a released notebook gives to pip, where mlkata is missing."""
    bonus: frozenset[str] = frozenset()
    """The ids of the exercises that add to the score but not to the maximum."""
    teams: bool = False
    leaderboard: frozenset[str] = frozenset()
    """The ids of the exercises that have a leaderboard."""
    notebooks: bool | None = None
    """None where the file does not say."""

    @property
    def max_score(self) -> float:
        """What a score is out of."""
        return sum(points for key, points in self.points.items() if key not in self.bonus)

    @property
    def max_with_bonus(self) -> float:
        return sum(self.points.values())

    @property
    def full_marks(self) -> float:
        """The points that are 100%. If every exercise is a bonus, those count."""
        return self.max_score or self.max_with_bonus


class TypedTerms(msgspec.Struct, forbid_unknown_fields=True):
    """An assignment as it is typed, into its file or a form."""

    points: dict[str, Any]
    course: str = ""
    due: Any = ""
    late_percent_per_day: Any = 0
    grace_minutes: Any = 0
    attempt: str = "latest"
    install_from: str = ""
    bonus: list[str] | str = []
    teams: bool | str = False
    leaderboard: list[str] | str = []
    notebooks: bool | str | None = None

    def checked(self, name: str, folder: Path = Path()) -> Assignment:
        """Validate the terms. The course's path starts from `folder`."""
        if (attempt := self.attempt.strip().lower()) not in ("latest", "best"):
            raise InputError(f'attempt is "latest" or "best", not {self.attempt!r}.')
        if "\0" in self.course:
            raise InputError("course is no path. Write it with forward slashes.")
        if not self.points:
            raise InputError("[points] lists no exercise. Add a line such as `entropy = 1`.")
        try:
            text = self.due.isoformat() if isinstance(self.due, date) else str(self.due).strip()
            due = parse_time(text) if text else None
        except InputError as error:
            raise InputError(f"due: {error}") from None
        if due and due.tzinfo is None:
            raise InputError(f"due needs its time zone. Write it like {EXAMPLE}.")
        return Assignment(
            name,
            {key: _number(key, value, 10**6) for key, value in self.points.items()},
            (folder / self.course).resolve() if self.course else None,
            due,
            _number("late_percent_per_day", self.late_percent_per_day, 100),
            _number("grace_minutes", self.grace_minutes, 10**6),
            "best" if attempt == "best" else "latest",
            checked_source(self.install_from),
            _ids("bonus", self.bonus, self.points),
            _switch("teams", self.teams),
            _ids("leaderboard", self.leaderboard, self.points),
            None if self.notebooks is None else _switch("notebooks", self.notebooks),
        )


def _ids(key: str, typed: list[str] | str, points: Collection[str]) -> frozenset[str]:
    names = typed.replace(",", " ").split() if isinstance(typed, str) else map(str.strip, typed)
    if unknown := (ids := frozenset(names)).difference(points):
        fix = suggest(name := min(unknown), points, "Give it points there, or remove it.")
        raise InputError(f"{key} names {name!r}, which is not under [points]. {fix}")
    return ids


def _switch(key: str, typed: bool | str) -> bool:
    if (word := str(typed).strip().lower()) not in ("true", "false"):
        raise InputError(f"{key} is true or false, not {typed!r}.")
    return word == "true"


def _number(key: str, value: object, most: int) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (found := float(str(value).removesuffix("%" if most == 100 else ""))) <= most:
            return found
    raise InputError(f"{key} needs a number from 0 to {most:,}, not {value!r}.")


def read_assignment(path: Path) -> Assignment:
    terms: TypedTerms = read_toml(path, TypedTerms)
    try:
        return terms.checked(path.stem, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def assignment_text(path: Path, assignment: Assignment) -> bytes:
    """The file with these terms. In one that exists, all that is unchanged stays as written."""
    due = show_time(assignment.due) if assignment.due else ""
    points = {key: _plain(value) for key, value in assignment.points.items()}
    terms = _simple_terms(assignment)
    if not path.exists():
        course = f"course = {_quoted(str(assignment.course))}\n" if assignment.course else ""
        keys = {key: key if key.isascii() else _quoted(key) for key in points}
        lines = "\n".join(f"{keys[key]} = {value}" for key, value in points.items())
        source = assignment.install_from and _SOURCE.format(_quoted(assignment.install_from))
        fields = {key: json.dumps(value, ensure_ascii=False) for key, value in terms.items()}
        fields |= {"course": course, "due": due, "source": source, "points": lines}
        is_said = assignment.notebooks is not None
        fields["handout"] = _HANDOUT.format(fields["notebooks"]) if is_said else ""
        return _TEMPLATE.format(example=EXAMPLE, **fields).encode()
    if (stored := read_assignment(path)) == assignment:
        return path.read_bytes()
    import tomlkit

    document: Any = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    if stored.course != assignment.course:
        document["course"] = str(assignment.course or "")
    if stored.due != assignment.due:
        document["due"] = due
    for key, value in _simple_terms(stored).items():
        if value != terms[key]:
            document[key] = terms[key]
    for key in stored.points.keys() - points.keys():
        del document["points"][key]
    document["points"].update({k: v for k, v in points.items() if stored.points.get(k) != v})
    return tomlkit.dumps(document).encode()


def _simple_terms(assignment: Assignment) -> dict[str, Any]:
    return {
        "late_percent_per_day": _plain(assignment.late_percent_per_day),
        "grace_minutes": _plain(assignment.grace_minutes),
        "attempt": assignment.attempt,
        "install_from": assignment.install_from,
        "teams": assignment.teams,
        "bonus": sorted(assignment.bonus.intersection(assignment.points)),
        "leaderboard": sorted(assignment.leaderboard.intersection(assignment.points)),
        "notebooks": assignment.notebooks,
    }


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def checked_name(name: str) -> str:
    if not _NAME.fullmatch("".join("a" if is_in_a_word(char) else char for char in name)):
        raise InputError(f"{name!r} cannot name a file. Call the assignment something like hw1.")
    return name


def checked_source(source: str) -> str:
    if (source := source.strip()).startswith("-") or not source.isprintable():
        raise InputError(
            f"{source!r} is no source to install from. Give one URL or requirement, "
            "on one line and with none of pip's options."
        )
    return source


def place_of(course: Course) -> Path | None:
    return None if course.folder == bundled_course() else course.folder


def points_of(exercises: Sequence[Exercise]) -> dict[str, float]:
    return {exercise.id: exercise.points for exercise in exercises}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
