"""The part of a course that students may hold: statements, rules and public cases."""

from collections.abc import Sequence

from grader.authoring.lint import refuse_leaks
from grader.course import Exercise
from grader.course.data import shipped_data
from grader.course.definitions import definitions_of
from grader.course.model import FORMAT, STUBS
from grader.course.parsing import as_toml
from grader.course.pictures import pictures_in
from grader.judge.judge import Judge
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file


def with_helpers(exercises: Sequence[Exercise]) -> list[Exercise]:
    """The exercises and every one that they use, each helper before its user."""
    items = {item.id: item for exercise in exercises for item in (*exercise.helpers, exercise)}
    return list({**items, **{exercise.id: exercise for exercise in exercises}}.values())


def public_course(judge: Judge, exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """The files of a course with no reference, which the same judge can check work against."""
    course = judge.course
    settings = {"name": course.name, "title": course.title, "packages": course.packages}
    if bonus := [item.id for item in exercises if item.is_bonus]:
        settings["bonus"] = bonus
    files = {"course.toml": as_toml(settings | {"release": True, "format": FORMAT})}
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        refuse_leaks(chapter)
        order = {name: position for position, name in enumerate(chapter.ids)}
        own = sorted((e for e in exercises if e.chapter == chapter), key=lambda e: order[e.id])
        tables: dict[str, dict[str, object]] = {}
        in_source = [item for item in own if item.id in definitions_of(chapter)]
        content = {
            "lesson.md": chapter.lesson.encode(),
            STUBS: chapter_file(chapter, in_source, solved=False).encode(),
        }
        content |= pictures_in(chapter.lesson, chapter.lesson_folder)
        for exercise in own:
            content |= pictures_in(str(exercise.spec.get("statement", "")), chapter.folder)
            part = kind_of(exercise).public_part(judge.context, exercise)
            tables.setdefault(exercise.file, {})[exercise.id] = part.table
            content |= part.files
        content |= {name: as_toml(table) for name, table in tables.items()}
        files |= {f"{chapter.folder.name}/{name}": data for name, data in content.items()}
    data = shipped_data(exercise.chapter for exercise in exercises)
    return files | {name: path.read_bytes() for name, path in data.items()}
