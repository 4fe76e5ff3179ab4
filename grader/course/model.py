"""A course, its chapters and their exercises. A chapter is read when it is first needed."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

import msgspec

from grader.course.parsing import convert, place, read_text, read_toml, suggest
from grader.course.questions import QUESTIONS, Difficulty, Draw, read_question
from grader.course.variables import GIVEN, HEADING, names_in
from grader.errors import InputError
from grader.text import IN_NAME, counted

FORMAT = 2

_DEFINITION = re.compile(rf"^(def|class) +([^\W_]{IN_NAME}*) *[(\[:]", re.MULTILINE)
_TEST = re.compile(rf"\bdef +test_({IN_NAME}+)")
_TABLE = re.compile(r"^\[(\w+)\]$", re.MULTILINE)
_TABLE_FILES = ("derivations.toml", QUESTIONS)
"""The files in which a table is a whole exercise."""

DATA, HIDDEN = "data", "hidden"
STUBS = "stubs.txt"
"""In a release, a chapter's Python file as it was handed out."""


class _Entry(msgspec.Struct):
    points: Annotated[float, msgspec.Meta(ge=0, le=10**6)] = 1.0
    hints: tuple[str, ...] = ()
    difficulty: Difficulty | None = None
    core: bool = True


class _CodeEntry(_Entry, forbid_unknown_fields=True):
    uses: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    seconds: Annotated[float, msgspec.Meta(gt=0, le=600)] = 3.0
    parts: dict[str, Annotated[float, msgspec.Meta(gt=0, le=10**6)]] = {}
    loops: bool | tuple[str, ...] = True
    in_place: tuple[str, ...] = ()
    given: bool | tuple[str, ...] = ()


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
    parts: dict[str, float] = field(default_factory=dict, compare=False)
    """The weight of each part, by name."""
    may_loop: tuple[str, ...] | None = None
    """The only functions and methods in which an answer may loop. None is all."""
    in_place: tuple[str, ...] = ()
    """The arguments that an answer may change."""
    spec: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The TOML table of a derivation or a question, which defines it fully."""
    takes_files: bool = False
    """Whether a file that is named after it answers it."""
    draw: Draw | None = field(default=None, repr=False, compare=False)
    """The numbers to state it with, if it has a generator."""
    difficulty: Difficulty | None = None
    is_core: bool = True
    """False if a learner may leave it for later."""
    is_bonus: bool = False
    """Only a release sets this."""

    @property
    def place(self) -> str:
        """`file:line` of its definition."""
        return self.chapter.places(self.id)[0]

    @property
    def worth(self) -> str:
        """As in "4 points: fit 3, predict 1"."""
        total = sum(self.parts.values())
        parts = (f"{x} {round(self.points * y / total, 2):g}" for x, y in self.parts.items())
        points = counted(self.points, "point") + (" (bonus)" if self.is_bonus else "")
        return ": ".join(filter(None, [points, ", ".join(parts)]))

    @property
    def level(self) -> str:
        """As in "hard, optional"."""
        return ", ".join(filter(None, [self.difficulty, "" if self.is_core else "optional"]))

    @property
    def names(self) -> tuple[str, ...]:
        """What an answer defines: the id, and any further variables."""
        return self.chapter.variables.get(self.id, (self.id,))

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
    """None in a release, and in a chapter with no code exercise."""
    origin: "Chapter | None" = None
    """The bundled chapter that this one is taken from."""
    taken: frozenset[str] = frozenset()
    bonus: frozenset[str] = frozenset()

    def files(self, name: str) -> list[Path]:
        """The chapter's files of that name. A course's own comes after the one that it adds to."""
        folders = dict.fromkeys([(self.origin or self).folder, self.folder])
        return [folder / name for folder in folders if (folder / name).exists()]

    def place(self, name: str, *keys: str) -> str:
        """`file:line` of a table or key in the TOML file of that name. A course's own file wins."""
        having = [path for path in self.files(name) if keys[0] in read_toml(path, dict)]
        return place(having[-1] if having else self.folder / name, *keys)

    @cached_property
    def source(self) -> str:
        """The reference's text, or what a release has in its place."""
        path = self.reference or self.folder / STUBS
        return read_text(path) if self.reference or path.is_file() else ""

    @cached_property
    def data_holder(self) -> Path | None:
        """The folder that has the chapter's `data/` or `hidden/`, if there is either."""
        return next((x.parent for name in (DATA, HIDDEN) for x in self.files(name)[::-1]), None)

    @cached_property
    def lesson(self) -> str:
        return read_text(self.files("lesson.md")[-1])

    @property
    def title(self) -> str:
        return title_of(self.lesson) or self.name

    @property
    def lesson_folder(self) -> Path:
        return self.files("lesson.md")[-1].parent

    @cached_property
    def code_ids(self) -> list[str]:
        if self.origin:
            return [name for name in self.origin.code_ids if name in self.taken]
        if not self.reference:
            return self._table_names("exercises.toml")
        defined = _DEFINITION.finditer(self.source)
        found = [(x.start(), x[2]) for x in defined if x[1] == "def" or x[2] in self.class_ids]
        found = [item for item in found if not self._is_in_given_code(item[0])]
        found += [(x.start(), names_in(x)[0]) for x in self._headings]
        return [name for _, name in sorted(found)]

    @cached_property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """For each variable that an exercise asks for, all of that exercise's. Its id is first."""
        return {name: names for names in map(names_in, self._headings) for name in names}

    def _is_in_given_code(self, offset: int) -> bool:
        """A function below `# Given` is an exercise only if it has a test."""
        starts = [x.start() for x in self._headings if x.start() < offset]
        if not (starts and GIVEN.search(self.source, starts[-1], offset)):
            return False
        found = _DEFINITION.match(self.source, offset)
        return found is not None and not self._is_tested(found[2])

    def _is_tested(self, name: str) -> bool:
        return any(f"{test}_".startswith(f"{name}_") for test in self._test_names)

    @cached_property
    def _test_names(self) -> list[str]:
        return [x for path in self.files("checks.py") for x in _TEST.findall(read_text(path))]

    @cached_property
    def _headings(self) -> list[re.Match[str]]:
        return list(HEADING.finditer(self.source)) if "# Assign:" in self.source else []

    @cached_property
    def class_ids(self) -> list[str]:
        """The public classes that have a test, and are not given."""
        if self.origin:
            return self.origin.class_ids
        names = [name for word, name in _DEFINITION.findall(self.source) if word == "class"]
        if not (names and self.reference):
            return [name for name in names if name in self.code_ids]
        return [x for x in names if self._is_tested(x) and x not in self.given_classes]

    @cached_property
    def given_classes(self) -> list[str]:
        """The classes that students get solved."""
        return [name for name, entry in self._code_entries.items() if entry.given is True]

    @cached_property
    def given(self) -> dict[str, tuple[str, ...]]:
        """For each class, the methods that students get solved."""
        entries = self._code_entries.items()
        return {name: x.given for name, x in entries if not isinstance(x.given, bool)}

    @cached_property
    def ids(self) -> list[str]:
        """The ids of its exercises. They are found without parsing the reference, which is slow."""
        names = (name for file in _TABLE_FILES for name in self._table_names(file))
        return self.code_ids + [name for name in names if not self.leaves_out(name)]

    @cached_property
    def question_ids(self) -> frozenset[str]:
        """The ids of its questions. To other code, they are ordinary variables."""
        return frozenset(self._table_names(QUESTIONS))

    def places(self, name: str) -> list[str]:
        """`file:line` of each definition and table of that name."""
        found = [x for x in _DEFINITION.finditer(self.source) if x[2] == name]
        found += [x for x in self._headings if name in names_in(x)]
        lines = (self.source.count("\n", 0, item.start()) + 1 for item in found)
        places = [f"{self.reference}:{number}" for number in lines]
        return places + [self.place(x, name) for x in _TABLE_FILES if name in self._table_names(x)]

    def leaves_out(self, name: str) -> bool:
        return self.origin is not None and name in self.origin.ids and name not in self.taken

    def require_code(self, name: str, path: Path) -> None:
        """Refuse a table of the file that is about no exercise here."""
        if name in self.code_ids or (self.origin and path.parent == self.origin.folder):
            return
        home = self.reference or f"reference/{self.name}.py"
        fault = f"is no function or variable that {home} asks for, and no class with a test. "
        fault += suggest(name, self.code_ids)
        if self.leaves_out(name):
            fault = "is not taken. Add it to `take` in course.toml."
        raise InputError(f"{place(path, name)}: {name} {fault}")

    @cached_property
    def exercises(self) -> list[Exercise]:
        found = [
            *self._code_exercises(),
            *(x for file in _TABLE_FILES for x in self._declared(file)),
        ]
        return [replace(item, is_bonus=True) if item.id in self.bonus else item for item in found]

    def _table_names(self, name: str) -> list[str]:
        return list(dict.fromkeys(key for path in self.files(name) for key in _names_in(path)))

    @cached_property
    def _code_tables(self) -> dict[str, tuple[Path, dict[str, Any]]]:
        """Each exercise's table of exercises.toml, with the last file that sets it."""
        tables: dict[str, tuple[Path, dict[str, Any]]] = {}
        for path in self.files("exercises.toml"):
            for name, table in read_tables(path).items():
                tables[name] = path, (tables[name][1] if name in tables else {}) | table
        return tables

    @cached_property
    def _code_entries(self) -> dict[str, _CodeEntry]:
        tables = self._code_tables.items()
        return {name: convert(table, _CodeEntry, path, name) for name, (path, table) in tables}

    def _code_exercises(self) -> Iterable[Exercise]:
        for name, (path, _) in self._code_tables.items():
            if name not in self.given_classes:
                self.require_code(name, path)
        for position, name in enumerate(self.code_ids):
            entry = self._code_entries.get(name, _CodeEntry())
            if not_earlier := set(entry.uses) - set(self.code_ids[:position]):
                raise self._bad_use(name, min(not_earlier))
            keys = self._code_tables[name][1] if name in self._code_tables else {}
            is_summed, is_variable = entry.parts and "points" not in keys, name in self.variables
            # The steps of a notebook build on each other.
            uses = self.code_ids[:position] if is_variable and "uses" not in keys else entry.uses
            yield Exercise(
                name,
                self,
                "variable" if is_variable else "code",
                "exercises.toml",
                sum(entry.parts.values()) if is_summed else entry.points,
                entry.hints,
                tuple(uses),
                entry.barred,
                entry.seconds,
                entry.parts,
                None if entry.loops is True else entry.loops or (),
                entry.in_place,
                difficulty=entry.difficulty,
                is_core=entry.core,
            )

    def _bad_use(self, name: str, used: str) -> InputError:
        fault = f"is no exercise of this chapter. {suggest(used, self.code_ids)}"
        if used in self.code_ids:
            fault = (
                "does not come before it. An exercise uses earlier ones only, so that there is no "
                f"cycle. Take {used} out of `uses`, or move it up in the reference."
            )
        where = self.place("exercises.toml", name, "uses")
        return InputError(f"{where}: [{name}] uses {used}, which {fault}")

    def _declared(self, file: str) -> Iterable[Exercise]:
        found: dict[str, Exercise] = {}
        for path in self.files(file):
            for name, table in read_tables(path).items():
                if not name.isidentifier() or keyword.iskeyword(name):
                    fix = "Give it a Python name, such as derive_area."
                    raise InputError(f"{place(path, name)}: {name} cannot be an id. {fix}")
                spec = (found[name].spec if name in found else {}) | table
                entry = convert(spec, _Entry, path, name)
                kind, takes_files = "derivation", False
                if file == QUESTIONS:
                    question = read_question(spec, path, name)
                    kind, takes_files = question.kind, question.takes_files
                basics = (name, self, kind, file, entry.points, entry.hints)
                found[name] = Exercise(
                    *basics,
                    spec=spec,
                    takes_files=takes_files,
                    difficulty=entry.difficulty,
                    is_core=entry.core,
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
                        dict.fromkeys(homes[name].places(name) + chapter.places(name))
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


def title_of(lesson: str) -> str:
    return heading[1].strip() if (heading := re.match(r"\s*# (.+)", lesson)) else ""


@cache
def bundled_course() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / "course"
    return installed if installed.is_dir() else package.parent / "course"


def _names_in(path: Path) -> Iterable[str]:
    """The names of a file's tables. Bundled files are only scanned, as parsing all is slow."""
    if path.parents[1] == bundled_course():
        return _TABLE.findall(read_text(path))
    return read_tables(path)


def read_tables(path: Path) -> dict[str, dict[str, Any]]:
    """A file of one table for each exercise."""
    tables: dict[str, Any] = read_toml(path, dict)
    for key, value in tables.items():
        if not isinstance(value, dict):
            raise InputError(f"{place(path, key)}: put {key} under a line [the_exercise_id].")
    return tables
