"""A course, its chapters and their exercises. A chapter is read when it is first needed."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import msgspec

from grader.course.settings import convert, place, read_text, read_toml, suggest
from grader.errors import InputError

FORMAT = 1

_FUNCTION = re.compile(r"^def +([^\W_]\w*) *[(\[]", re.MULTILINE)

STUBS = "stubs.txt"
"""In a release, a chapter's Python file as it was handed out."""


class _Entry(msgspec.Struct):
    points: Annotated[float, msgspec.Meta(ge=0, le=10**6)] = 1.0
    hints: tuple[str, ...] = ()


class _CodeEntry(_Entry, forbid_unknown_fields=True):
    uses: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    seconds: Annotated[float, msgspec.Meta(gt=0, le=600)] = 3.0


@dataclass(frozen=True)
class Exercise:
    id: str
    chapter: "Chapter" = field(repr=False)
    kind: str
    file: str
    """The name of the chapter's file that holds its table."""
    points: float
    hints: tuple[str, ...]
    uses: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    seconds: float = 0.0
    spec: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """Its table, where that is all of it."""

    @property
    def place(self) -> str:
        """`file:line` of its definition."""
        return self.chapter.definitions(self.id)[0]

    @property
    def helpers(self) -> list["Exercise"]:
        """Every exercise that this one uses, directly or through another, in the course's order."""
        needed = set(self.uses)
        for earlier in reversed(self.chapter.exercises):
            if earlier.id in needed:
                needed.update(earlier.uses)
        return [exercise for exercise in self.chapter.exercises if exercise.id in needed]


@dataclass(frozen=True)
class Chapter:
    name: str
    folder: Path
    reference: Path | None
    """None in a release, and in a chapter of derivations alone."""
    origin: "Chapter | None" = None
    """The bundled chapter that this one is taken from."""
    taken: frozenset[str] = frozenset()

    def files(self, name: str) -> list[Path]:
        """The chapter's files of that name. A course's own comes after the one that it adds to."""
        folders = dict.fromkeys([(self.origin or self).folder, self.folder])
        return [folder / name for folder in folders if (folder / name).exists()]

    def place(self, name: str, *keys: str) -> str:
        """`file:line` of a table or key in the TOML file of that name that has the last word."""
        having = [path for path in self.files(name) if keys[0] in read_toml(path, dict)]
        return place(having[-1] if having else self.folder / name, *keys)

    @cached_property
    def source(self) -> str:
        """The reference's text, or what a release has in its place."""
        path = self.reference or self.folder / STUBS
        return read_text(path) if self.reference or path.is_file() else ""

    @cached_property
    def lesson(self) -> str:
        return read_text(self.files("lesson.md")[-1])

    @cached_property
    def code_ids(self) -> list[str]:
        if self.origin:
            return [name for name in self.origin.code_ids if name in self.taken]
        if self.reference:
            return _FUNCTION.findall(self.source)
        return self._table_names("exercises.toml")

    @cached_property
    def ids(self) -> list[str]:
        """Found without parsing the reference, which would slow the look-up of one exercise."""
        derivations = self._table_names("derivations.toml")
        return self.code_ids + [name for name in derivations if not self.leaves_out(name)]

    def definitions(self, name: str) -> list[str]:
        """`file:line` of each function and derivation of that name."""
        lines = enumerate(map(_FUNCTION.findall, self.source.split("\n")), 1)
        places = [f"{self.reference}:{number}" for number, names in lines if name in names]
        if name in self._table_names("derivations.toml"):
            places.append(self.place("derivations.toml", name))
        return places

    def leaves_out(self, name: str) -> bool:
        return self.origin is not None and name in self.origin.ids and name not in self.taken

    def require_function(self, name: str, path: Path) -> None:
        """Refuse a table of the file that is about no exercise here."""
        if name in self.code_ids or (self.origin and path.parent == self.origin.folder):
            return
        home = self.reference or f"reference/{self.name}.py"
        fault = f"is no function of {home}. {suggest(name, self.code_ids)}"
        if self.leaves_out(name):
            fault = "is not taken. Add it to `take` in course.toml."
        raise InputError(f"{place(path, name)}: {name} {fault}")

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [*self._code_exercises(), *self._derivations()]

    def _table_names(self, name: str) -> list[str]:
        return list(dict.fromkeys(key for path in self.files(name) for key in read_tables(path)))

    def _code_exercises(self) -> Iterable[Exercise]:
        entries: dict[str, _CodeEntry] = {}
        tables: dict[str, dict[str, Any]] = {}
        for path in self.files("exercises.toml"):
            for name, table in read_tables(path).items():
                self.require_function(name, path)
                tables[name] = tables.get(name, {}) | table
                entries[name] = convert(tables[name], _CodeEntry, path, name)
        for position, name in enumerate(self.code_ids):
            entry = entries.get(name, _CodeEntry())
            for used in sorted(set(entry.uses) - set(self.code_ids[:position])):
                raise self._bad_use(name, used)
            yield Exercise(name, self, "code", "exercises.toml", **msgspec.structs.asdict(entry))

    def _bad_use(self, name: str, used: str) -> InputError:
        fault = f"is no exercise of this chapter. {suggest(used, self.code_ids)}"
        if used in self.code_ids:
            fault = (
                "does not come before it. An exercise uses earlier ones only, so that there is no "
                f"cycle. Take {used} out of `uses`, or move it up in the reference."
            )
        where = self.place("exercises.toml", name, "uses")
        return InputError(f"{where}: [{name}] uses {used}, which {fault}")

    def _derivations(self) -> Iterable[Exercise]:
        found: dict[str, Exercise] = {}
        for path in self.files("derivations.toml"):
            for name, table in read_tables(path).items():
                if not name.isidentifier() or keyword.iskeyword(name):
                    fix = "Give it a Python name, such as derive_area."
                    raise InputError(f"{place(path, name)}: {name} cannot be an id. {fix}")
                spec = (found[name].spec if name in found else {}) | table
                entry = convert(spec, _Entry, path, name)
                found[name] = Exercise(
                    name, self, "derivation", path.name, entry.points, entry.hints, spec=spec
                )
        return [item for item in found.values() if not self.leaves_out(item.id)]


@dataclass(frozen=True)
class Course:
    name: str
    title: str
    folder: Path
    packages: tuple[str, ...]
    chapters: tuple[Chapter, ...]

    @property
    def exercises(self) -> list[Exercise]:
        return [exercise for chapter in self.chapters for exercise in chapter.exercises]

    @cached_property
    def ids(self) -> dict[str, Chapter]:
        """Every exercise's id, with its chapter."""
        homes: dict[str, Chapter] = {}
        for chapter in self.chapters:
            for name in chapter.ids:
                if name in homes:
                    both = " and at ".join(
                        dict.fromkeys(homes[name].definitions(name) + chapter.definitions(name))
                    )
                    raise InputError(f"{name} is defined twice, at {both}. Rename one.")
                homes[name] = chapter
        return homes

    def exercise(self, name: str) -> Exercise:
        if name not in self.ids:
            raise self._unknown(name, self.ids)
        return next(item for item in self.ids[name].exercises if item.id == name)

    def select(self, names: str | Iterable[str] | None) -> list[Exercise]:
        """The exercises for ids and chapter names, in the course's order. None selects all."""
        if names is None:
            return self.exercises
        chapters = {key: item for item in self.chapters for key in (item.name, item.folder.name)}
        wanted: set[str] = set()
        for name in re.findall(r"[^,\s]+", names) if isinstance(names, str) else names:
            if name not in self.ids and name not in chapters:
                raise self._unknown(name, [*self.ids, *chapters])
            wanted.update([name] if name in self.ids else chapters[name].ids)
        if not wanted:
            raise InputError("No exercise is named. `mlkata list` shows the ids.")
        return [self.exercise(name) for name in self.ids if name in wanted]

    def _unknown(self, name: str, known: Iterable[str]) -> InputError:
        advice = suggest(name, known, "`mlkata list` shows the ids.")
        return InputError(f"There is no exercise {name!r}. {advice}")


@dataclass(frozen=True)
class SourceCourse(Course):
    """A course as its author has it, with the solutions and the checks."""

    reference: Path
    base: "SourceCourse | None"
    """The bundled course, if this one takes exercises from it."""


@dataclass(frozen=True)
class Release(Course):
    """The part of a course that students hold: statements and public cases."""


def bundled_course() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / "course"
    return installed if installed.is_dir() else package.parent / "course"


def read_tables(path: Path) -> dict[str, dict[str, Any]]:
    """A file of one table for each exercise."""
    tables: dict[str, Any] = read_toml(path, dict)
    for key, value in tables.items():
        if not isinstance(value, dict):
            raise InputError(f"{place(path, key)}: put {key} under a line [the_exercise_id].")
    return tables
