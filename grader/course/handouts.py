"""Cuts a chapter's file for students, with stubs, and the same file solved, from one source."""

import re
import textwrap
from collections.abc import Sequence

from grader.course.functions import functions_of
from grader.course.model import Chapter, Exercise
from grader.errors import InputError

STUB_BODY = "    raise NotImplementedError\n"


def chapter_file(chapter: Chapter, exercises: Sequence[Exercise], *, solved: bool) -> str:
    """The reference's given code, with `exercises` as stubs or solved, and no other exercise."""
    chosen = {exercise.id: exercise for exercise in exercises}
    text = chapter.source.rstrip("\n") + "\n"
    for name, function in functions_of(chapter).items():
        kept = exercise_text(chosen[name], solved=solved) if name in chosen else ""
        text = text.replace(function.text, kept)
    derivations = [item for item in exercises if item.kind == "derivation"]
    parts = [text, *(exercise_text(item, solved=solved) for item in derivations)]
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join(parts)).strip("\n") + "\n"


def exercise_text(exercise: Exercise, *, solved: bool) -> str:
    if exercise.kind == "code":
        function = functions_of(exercise.chapter)[exercise.id]
        return function.text if solved else function.with_body(STUB_BODY)
    statement = textwrap.dedent(str(exercise.spec.get("statement", ""))).strip()
    lines = [
        *(" ".join(paragraph.split()) for paragraph in statement.split("\n\n")),
        *_declaration(exercise).splitlines(),
    ]
    comment = "".join(
        f"# {part}".rstrip() + "\n"
        for line in lines
        for part in textwrap.wrap(line, 96, break_on_hyphens=False) or [""]
    )
    chain = textwrap.dedent(str(exercise.spec.get("solution", ""))).strip() if solved else ""
    return f'{comment}{exercise.id} = r"""\n{chain}\n"""\n'


def _declaration(exercise: Exercise) -> str:
    from grader.symbolic import describe

    try:
        return describe(exercise.spec)
    except (InputError, ValueError, TypeError, AttributeError) as error:
        fix = "Give it `start`, `symbols` and `form` as docs/authoring-derivations.md shows"
        where = exercise.chapter.place("derivations.toml", exercise.id)
        cause = error if isinstance(error, InputError) else f"cannot be put to students. {fix}"
        raise InputError(f"{where}: [{exercise.id}] {cause}.") from None


def chapter_files(exercises: Sequence[Exercise], *, solved: bool) -> dict[str, str]:
    """The lesson and the Python file of each chapter of `exercises`, by relative path."""
    files = {}
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        own = [exercise for exercise in exercises if exercise.chapter == chapter]
        files[f"{chapter.folder.name}/lesson.md"] = chapter.lesson
        files[f"{chapter.folder.name}/{chapter.name}.py"] = chapter_file(
            chapter, own, solved=solved
        )
    return files
