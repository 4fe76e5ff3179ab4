"""A course's exercises as an instructor picks from them, each with its preview."""

import functools
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from grader.classroom.fingerprints import shared_paths
from grader.course import Exercise, SourceCourse, load_source_course
from grader.errors import InputError
from grader.kinds import kind_of
from grader.reports import pages
from grader.server.workers import run_in_subprocess


class Offer(NamedTuple):
    id: str
    kind: str
    level: str
    points: float
    preview: Markup


class Section(NamedTuple):
    """A chapter."""

    name: str
    title: str
    offers: list[Offer]


def catalogue(course: SourceCourse) -> list[Section]:
    """The course's chapters with their exercises, cached until one of its files changes."""
    roots = [*shared_paths(course), *(chapter.folder for chapter in course.chapters)]
    paths = (path for root in roots for path in (root, *root.glob("*.*")) if path.is_file())
    return _cached(course.folder, tuple((path, path.stat().st_mtime_ns) for path in paths))


@functools.lru_cache(maxsize=4)
def _cached(folder: Path, _version: object) -> list[Section]:
    return run_in_subprocess(_sections, folder)  # a preview may run the course's generators


def _sections(folder: Path) -> list[Section]:
    return [
        Section(chapter.folder.name, chapter.title, list(map(_offer, chapter.exercises)))
        for chapter in load_source_course(folder).chapters
        if chapter.ids
    ]


def _offer(exercise: Exercise) -> Offer:
    try:
        cells = kind_of(exercise).cells(exercise, "")
        preview = Markup().join(_shown(*cell) for cell in cells)
    except InputError as error:
        preview = Markup('<p class="failed">{}</p>').format(error)
    if helpers := [item.id for item in exercise.helpers]:
        note = Markup('<p class="quiet">It calls {}, whose stubs come with it.</p>')
        preview += note.format(", ".join(helpers))
    return Offer(exercise.id, exercise.kind, exercise.level, exercise.points, preview)


def _shown(cell_type: str, text: str) -> Markup:
    filters = pages.environment().filters
    if cell_type == "code":
        return filters["python"](text)
    # The heading only repeats the id.
    statement = text.partition("\n")[2].strip() if text.startswith("#") else text
    parts = (
        Markup("<code>{}</code>").format(part) if at % 2 else filters["prose"](part)
        for at, part in enumerate(statement.split("`"))
    )
    return (
        Markup('<div class="writing">{}</div>').format(Markup().join(parts))
        if statement
        else Markup()
    )
