"""Known mistakes: edits of the reference, each with the sentence that explains it."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.course.functions import FunctionText, functions_of
from grader.course.model import Exercise, read_tables
from grader.course.settings import convert, place
from grader.errors import InputError


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    says: str
    swap: tuple[tuple[str, str], ...] = ()
    body: str = ""


@dataclass(frozen=True)
class Mistake:
    name: str
    says: str
    function: str
    """The source of the exercise's function, with the mistake in it."""
    file: Path


def known_mistakes(exercise: Exercise) -> list[Mistake]:
    chapter, mistakes = exercise.chapter, {}
    for path in chapter.files("mistakes.toml"):
        tables = read_tables(path)
        for name in tables:
            chapter.require_function(name, path)
        for name, table in tables.get(exercise.id, {}).items():
            if not isinstance(table, dict):
                where = place(path, exercise.id)
                raise InputError(f"{where}: name the mistake, as in [{exercise.id}.off_by_one].")
            entry: _Entry = convert(table, _Entry, path, exercise.id, name)
            try:
                function = _edited(functions_of(chapter)[exercise.id], entry)
            except ValueError as error:
                where = place(path, exercise.id, name)
                raise InputError(f"{where}: [{exercise.id}.{name}] {error}") from None
            mistakes[name] = Mistake(name, " ".join(entry.says.split()), function, path)
    return list(mistakes.values())


def _edited(function: FunctionText, entry: _Entry) -> str:
    if bool(entry.swap) == bool(entry.body):
        raise ValueError("needs either `swap` or `body`.")
    if entry.body:
        return function.with_body(entry.body)
    body = function.body
    for old, new in entry.swap:
        if (count := body.count(old)) != 1:
            raise ValueError(f"{old!r} stands {count} times in the body. Make that exactly once.")
        body = body.replace(old, new)
    return function.statement + body
