"""A course, its chapters and their exercises. A chapter is read when it is first needed."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from grader.course.settings import read_toml
from grader.errors import InputError

FORMAT = 1

_FUNCTION = re.compile(r"^def ([^\W_]\w*)\(", re.MULTILINE)
_TABLE = re.compile(r"^\[\s*(\w+)\s*\]", re.MULTILINE)


class _CourseFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    title: str = ""
    reference: str | None = None
    packages: tuple[str, ...] = ("numpy",)
    format: int = FORMAT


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
    kind: Literal["code", "derivation"]
    points: float
    hints: tuple[str, ...]
    uses: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    seconds: float = 0.0
    spec: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """A derivation's declaration."""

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

    @cached_property
    def source(self) -> str:
        return _text(self.reference) if self.reference else ""

    @cached_property
    def lesson(self) -> str:
        return _text(self.folder / "lesson.md")

    @cached_property
    def code_ids(self) -> list[str]:
        if self.reference:
            return _FUNCTION.findall(self.source)
        return _TABLE.findall(_text(self.folder / "exercises.toml"))

    @cached_property
    def ids(self) -> list[str]:
        """Found without parsing, so that looking up one exercise reads little of the course."""
        return self.code_ids + _TABLE.findall(_text(self.folder / "derivations.toml"))

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [*self._code_exercises(), *self._derivations()]

    def _code_exercises(self) -> Iterable[Exercise]:
        path = self.folder / "exercises.toml"
        entries = read_toml(path, dict[str, _CodeEntry])
        for name in entries.keys() - set(self.code_ids):
            raise InputError(f"{path}: [{name}] is no function of {self.reference}. Rename it.")
        for position, name in enumerate(self.code_ids):
            entry = entries.get(name, _CodeEntry())
            for used in set(entry.uses) - set(self.code_ids[:position]):
                raise InputError(
                    f"{path}: [{name}] uses {used}, which is no earlier exercise of the chapter. "
                    "An exercise uses earlier ones only, so that there is no cycle."
                )
            yield Exercise(name, self, "code", **msgspec.structs.asdict(entry))

    def _derivations(self) -> Iterable[Exercise]:
        path = self.folder / "derivations.toml"
        for name, spec in read_toml(path, dict[str, dict[str, Any]]).items():
            try:
                entry = msgspec.convert(spec, _Entry)
            except msgspec.ValidationError as error:
                raise InputError(f"{path}: [{name}]: {error}") from None
            yield Exercise(name, self, "derivation", entry.points, entry.hints, spec=spec)


@dataclass(frozen=True)
class Course:
    name: str
    title: str
    folder: Path
    reference: Path | None
    """None in a release, which holds public cases in its place."""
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
                    raise InputError(f"{chapter.folder}: {name} is defined twice. Rename one.")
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
        nearest = difflib.get_close_matches(name.lower(), list(known), n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else "`mlkata list` shows the ids."
        return InputError(f"There is no exercise {name!r}. {advice}")


def bundled_course() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / "course"
    return installed if installed.is_dir() else package.parent / "course"


def load_course(path: Path | None = None) -> Course:
    """The course at `path` (its folder, the folder above, or its course.toml), or the bundled."""
    path = (path or bundled_course()).resolve()
    folders = (path.parent,) if path.is_file() else (path, path / "course")
    folder = next((item for item in folders if (item / "course.toml").is_file()), None)
    if folder is None:
        raise InputError(f"{path} holds no course.toml. Give --course the folder that does.")
    settings = read_toml(folder / "course.toml", _CourseFile)
    if settings.format > FORMAT:
        raise InputError(f"{folder} is from a newer mlkata. Upgrade mlkata to open it.")
    reference = None if settings.reference is None else (folder / settings.reference).resolve()
    if reference and not reference.is_dir():
        raise InputError(f"{folder / 'course.toml'}: the reference {reference} is no folder.")
    chapters = []
    for lesson in sorted(folder.glob("*/lesson.md")):
        name = re.sub(r"^\d+[_-]", "", lesson.parent.name)
        source = reference and reference / f"{name}.py"
        chapters.append(
            Chapter(name, lesson.parent, source if source and source.exists() else None)
        )
    title = settings.title or settings.name
    return Course(settings.name, title, folder, reference, settings.packages, tuple(chapters))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
