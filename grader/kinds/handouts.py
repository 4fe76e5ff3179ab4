"""Cuts a chapter's file for students, with stubs, and the same file solved, from one source."""

import re
from collections.abc import Sequence

from grader.course.functions import functions_of
from grader.course.model import Chapter, Exercise
from grader.kinds import kind_of


def chapter_file(chapter: Chapter, exercises: Sequence[Exercise], *, solved: bool) -> str:
    """The reference's given code, with `exercises` as stubs or solved, and no other exercise."""
    texts = {exercise.id: exercise_text(exercise, solved=solved) for exercise in exercises}
    text = chapter.source.rstrip("\n") + "\n"
    for name, function in functions_of(chapter).items():
        text = text.replace(function.text, texts.pop(name, ""))
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join([text, *texts.values()])).strip("\n") + "\n"


def exercise_text(exercise: Exercise, *, solved: bool) -> str:
    kind = kind_of(exercise)
    return kind.solution(exercise) if solved else kind.stub(exercise)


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
