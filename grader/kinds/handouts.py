"""Cuts a chapter's file for students, with stubs, and the same file solved, from one source."""

import ast
import re
from collections.abc import Callable, Sequence

from grader.course.definitions import definitions_of
from grader.course.model import Chapter, Exercise
from grader.errors import InputError
from grader.kinds import kind_of


def chapter_file(chapter: Chapter, exercises: Sequence[Exercise], *, solved: bool) -> str:
    """The reference's given code, with `exercises` as stubs or solved, and no other exercise."""
    _require_no_solved_class(chapter)
    texts = {exercise.id: exercise_text(exercise, solved=solved) for exercise in exercises}
    text = chapter.source.rstrip("\n") + "\n"
    for name, definition in definitions_of(chapter).items():
        text = text.replace(definition.text, texts.pop(name, ""))
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join([text, *texts.values()])).strip("\n") + "\n"


def _require_no_solved_class(chapter: Chapter) -> None:
    declared = {*definitions_of(chapter), *chapter.given_classes}
    if "class" not in chapter.source:
        return
    for node in ast.parse(chapter.source).body:
        is_public = isinstance(node, ast.ClassDef) and not node.name.startswith("_")
        if chapter.reference and is_public and (name := getattr(node, "name", "")) not in declared:
            raise InputError(
                f"{chapter.reference}:{node.lineno}: students would get {name} solved, as it has "
                f"no test. Add `def test_{name}(student)` to checks.py, or put `given = true` "
                f"under [{name}] in exercises.toml."
            )


def exercise_text(exercise: Exercise, *, solved: bool) -> str:
    kind = kind_of(exercise)
    return kind.solution(exercise) if solved else kind.stub(exercise)


def chapter_files(
    exercises: Sequence[Exercise],
    *,
    solved: bool,
    lesson_of: Callable[[Chapter], str] = lambda chapter: chapter.lesson,
) -> dict[str, str]:
    """The lesson and the Python file of each chapter of `exercises`, by relative path."""
    files = {}
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        own = [exercise for exercise in exercises if exercise.chapter == chapter]
        files[f"{chapter.folder.name}/lesson.md"] = lesson_of(chapter)
        files[f"{chapter.folder.name}/{chapter.name}.py"] = chapter_file(
            chapter, own, solved=solved
        )
    return files
