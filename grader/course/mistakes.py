"""Known mistakes: edits of the reference, each with the sentence that explains it."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.course.definitions import Body, Definition, definitions_of
from grader.course.model import Exercise, read_tables
from grader.course.parsing import convert, place
from grader.errors import InputError
from grader.text import listed


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    says: str
    swap: tuple[tuple[str, str], ...] = ()
    body: str = ""
    method: str = ""


@dataclass(frozen=True)
class Mistake:
    name: str
    says: str
    source: str
    """The exercise's function or class, with the mistake in it."""
    file: Path


def known_mistakes(exercise: Exercise) -> list[Mistake]:
    chapter, mistakes = exercise.chapter, {}
    for path in chapter.files("mistakes.toml"):
        tables = read_tables(path)
        for name in tables:
            chapter.require_code(name, path)
        for name, table in tables.get(exercise.id, {}).items():
            if not isinstance(table, dict):
                where = place(path, exercise.id)
                raise InputError(f"{where}: name the mistake, as in [{exercise.id}.off_by_one].")
            entry: _Entry = convert(table, _Entry, path, exercise.id, name)
            try:
                source = _edited(definitions_of(chapter)[exercise.id], entry)
            except ValueError as error:
                where = place(path, exercise.id, name)
                raise InputError(f"{where}: [{exercise.id}.{name}] {error}") from None
            mistakes[name] = Mistake(name, " ".join(entry.says.split()), source, path)
    return list(mistakes.values())


def _edited(definition: Definition, entry: _Entry) -> str:
    if bool(entry.swap) == bool(entry.body):
        raise ValueError("needs either `swap` or `body`.")
    bodies = [body for body in definition.bodies if entry.method in ("", body.name)]
    if not bodies or (entry.body and bodies[1:]):
        names = listed(body.name for body in definition.bodies)
        raise ValueError(f"needs `method`, with one of {names}.")
    texts: dict[Body, str] = {body: body.text for body in bodies}
    if entry.body:
        texts[bodies[0]] = bodies[0].replaced(entry.body)
    for old, new in entry.swap:
        if (count := sum(text.count(old) for text in texts.values())) != 1:
            raise ValueError(f"{old!r} stands {count} times in the body. Make that exactly once.")
        texts = {body: text.replace(old, new) for body, text in texts.items()}
    return definition.filled(lambda body: texts.get(body, body.text))
