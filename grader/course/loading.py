"""Reads course.toml, and finds a course's chapters: its own, and those that it takes."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from pathlib import Path

import msgspec

from grader.course.model import FORMAT, Chapter, Course, Release, SourceCourse, bundled_course
from grader.course.parsing import place, read_toml
from grader.errors import InputError, Needs


class _CourseFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    title: str = ""
    reference: str | None = None
    packages: tuple[str, ...] = ()
    take: tuple[str, ...] = ()
    release: bool = False
    bonus: frozenset[str] = frozenset()
    """Only a release has this."""
    format: int = FORMAT


def find_course(path: Path) -> Path | None:
    """The folder with the course.toml, given that file, its folder or the folder above."""
    folders = (path.parent,) if path.is_file() else (path, path / "course")
    return next((item for item in folders if (item / "course.toml").is_file()), None)


def load_course(path: Path | None = None) -> Course:
    """The course that `find_course` finds at `path`, or the bundled one."""
    path = (path or bundled_course()).resolve()
    if (folder := find_course(path)) is None:
        raise InputError(f"{path} holds no course.toml. Give --course the folder that does.")
    file = folder / "course.toml"
    if isinstance(version := read_toml(file, dict).get("format"), int) and version > FORMAT:
        raise InputError(f"{folder} is from a newer mlkata. Upgrade mlkata to open it.")
    settings: _CourseFile = read_toml(file, _CourseFile)
    basics = (settings.name, settings.title or settings.name, folder)
    packages = _packages(file, settings.packages)
    if settings.release:
        chapters = (replace(item, bonus=settings.bonus) for item in _chapters(folder, None, []))
        return Release(*basics, packages, tuple(chapters))
    reference = _reference_folder(file, settings.reference)
    base = load_source_course() if settings.take else None
    taken = list(_taken_chapters(file, base, settings.take, reference)) if base else []
    if base:
        own = {
            x for item in _chapters(folder, reference, taken) if not item.origin for x in item.ids
        }
        taken = list(_taken_chapters(file, base, settings.take, reference, own))
    return SourceCourse(*basics, packages, _chapters(folder, reference, taken), reference, base)


def load_source_course(path: Path | None = None) -> SourceCourse:
    if not isinstance(course := load_course(path), SourceCourse):
        raise Needs("course", f"{course.folder} is a release, not the course it was cut from.")
    return course


def _chapters(folder: Path, reference: Path | None, taken: list[Chapter]) -> tuple[Chapter, ...]:
    own = [
        Chapter(chapter_name(lesson.parent), lesson.parent, _source(reference, lesson.parent))
        for lesson in folder.glob("*/lesson.md")
        if lesson.parent not in {chapter.folder for chapter in taken}
    ]
    _require_own_references(own)
    return tuple(sorted(own + taken, key=_position))


def chapter_name(folder: Path) -> str:
    return re.sub(r"^\d+[_-]", "", folder.name)


def _require_own_references(chapters: list[Chapter]) -> None:
    names = [chapter.name for chapter in chapters]
    for chapter in (item for item in chapters if item.reference):
        if names.count(chapter.name) > 1:
            raise InputError(f"{chapter.folder}: another chapter has this name. Rename one.")
        if "." in chapter.name:
            raise InputError(f"{chapter.folder}: a chapter's name cannot hold a dot. Rename it.")


def _position(chapter: Chapter) -> tuple[float, str]:
    number = re.match(r"\d+", chapter.folder.name)
    return float(number[0] if number else "inf"), chapter.folder.name


def _source(reference: Path | None, chapter: Path) -> Path | None:
    source = reference and reference / f"{chapter_name(chapter)}.py"
    return source if source and source.exists() else None


def _reference_folder(file: Path, given: str | None) -> Path:
    """A course that only takes exercises, or only sets derivations, need not have the folder."""
    if given is None:
        return home_of(file.parent) / "reference"
    if not (reference := (file.parent / given).resolve()).is_dir():
        raise InputError(
            f"{place(file, 'reference')}: the reference {reference} is no folder. "
            "Give its path from the folder of course.toml."
        )
    return reference


def home_of(folder: Path) -> Path:
    """Where a course keeps what is not in its folder: the reference and the generated files."""
    return folder.parent if folder.name == "course" else folder


def _packages(file: Path, names: tuple[str, ...]) -> tuple[str, ...]:
    """The allowed packages. numpy is always one, since the sandbox itself runs on it."""
    tops = [name.partition(".")[0] for name in names]
    for name in tops:
        if not name.isidentifier():
            raise InputError(
                f"{place(file, 'packages')}: name {name!r} as `import` does, with no version: "
                "sklearn for scikit-learn."
            )
        if name == "grader":
            raise InputError(f"{place(file, 'packages')}: grader holds solutions. Take it out.")
    return tuple(dict.fromkeys(["numpy", *tops]))


def _taken_chapters(
    file: Path, base: Course, names: tuple[str, ...], reference: Path, own: Set[str] = frozenset()
) -> Iterator[Chapter]:
    """Yield the chapters taken from the bundled course. A folder of the same name adds to one."""
    try:
        chosen = base.select(names)
    except InputError as error:
        raise InputError(f"{place(file, 'take')}: {error}") from None
    # A bundled chapter may gain an exercise whose id the course has already.
    chosen = [x for x in chosen if x.id in names or own.isdisjoint(y.id for y in (x, *x.helpers))]
    ids = frozenset(item.id for exercise in chosen for item in (exercise, *exercise.helpers))
    additions = {chapter_name(path): path for path in file.parent.iterdir() if path.is_dir()}
    for origin in dict.fromkeys(exercise.chapter for exercise in chosen):
        if clash := _source(reference, origin.folder):
            raise InputError(
                f"{clash}:1: the chapter {origin.name} is taken from the bundled course. "
                "Give the chapter of your own exercises another name."
            )
        folder = additions.get(origin.name, origin.folder)
        yield Chapter(origin.name, folder, origin.reference, origin, ids)
