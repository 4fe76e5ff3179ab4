"""Known mistakes: edits of the reference, each with the sentence that explains it."""

import textwrap
from dataclasses import dataclass

import msgspec

from grader.course.functions import functions_of
from grader.course.model import Chapter, Exercise
from grader.course.settings import read_toml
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


def known_mistakes(exercise: Exercise) -> list[Mistake]:
    mistakes = []
    for name, entry in _entries(exercise.chapter).get(exercise.id, {}).items():
        where = f"{exercise.chapter.folder / 'mistakes.toml'}: [{exercise.id}.{name}]"
        function = functions_of(exercise.chapter)[exercise.id]
        if bool(entry.swap) == bool(entry.body):
            raise InputError(f"{where} needs either `swap` or `body`.")
        body = textwrap.indent(textwrap.dedent(entry.body), "    ") + "\n"
        body = body if entry.body else function.body
        for old, new in entry.swap:
            if (count := body.count(old)) != 1:
                raise InputError(
                    f"{where}: {old!r} stands {count} times in the body. Make that exactly once."
                )
            body = body.replace(old, new)
        mistakes.append(Mistake(name, " ".join(entry.says.split()), function.statement + body))
    return mistakes


def _entries(chapter: Chapter) -> dict[str, dict[str, _Entry]]:
    path = chapter.folder / "mistakes.toml"
    entries = read_toml(path, dict[str, dict[str, _Entry]])
    for name in entries.keys() - set(chapter.code_ids):
        raise InputError(f"{path}: {name} is no function of {chapter.reference}. Rename it.")
    return entries
