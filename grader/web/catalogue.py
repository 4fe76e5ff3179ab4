"""What the page shows of a course, whoever is reading. Nothing here needs numpy."""

import re
from collections.abc import Sequence
from typing import Any

from grader.course import Chapter, Course, Exercise, Release
from grader.course.study_order import in_lesson_order
from grader.errors import InputError
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.projects.catalogue import offered_projects
from grader.web import lessons

Json = dict[str, Any]


class Catalogue:
    def __init__(self, course: Course, exercises: Sequence[Exercise], assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._exercises: dict[Chapter, list[Exercise]] = {}
        for exercise in in_lesson_order(exercises):
            self._exercises.setdefault(exercise.chapter, []).append(exercise)

    def requests(self) -> list[Json]:
        chapters = [{"op": "chapter", "chapter": item.name} for item in self._exercises]
        ids = [item.id for own in self._exercises.values() for item in own]
        return [{"op": "course"}, *chapters, *({"op": "exercise", "id": name} for name in ids)]

    def course(self) -> Json:
        return {
            "title": self._course.title,
            "assignment": self._assignment,
            "has_solutions": not isinstance(self._course, Release),
            "chapters": list(map(self._outline, self._exercises)),
        }

    def chapter(self, chapter: str) -> Json:
        if (found := next((x for x in self._exercises if x.name == chapter), None)) is None:
            raise InputError(f"There is no chapter {chapter!r}.")
        sections = lessons.sections(found.lesson, found.lesson_folder)
        forms = {item.id: kind_of(item).form(item) for item in self._exercises[found]}
        statements = {name: f"{form.statement} {form.blank}" for name, form in forms.items()}
        homes = lessons.sections_teaching(sections, statements)
        return {
            "sections": [
                {"html": item.html, "exercises": [name for name in homes if homes[name] == at]}
                for at, item in enumerate(sections)
            ],
            "given": chapter_file(found, [], solved=False).strip(),
        }

    def exercise(self, id: str) -> Json:
        exercise = self._course.exercise(id)
        form = kind_of(exercise).form(exercise)
        rendered = {
            "statement": lessons.rendered(form.statement, exercise.chapter.folder),
            "options": [(key, lessons.rendered_line(text)) for key, text in form.options],
        }
        return {"form": form._asdict() | rendered, "hints": len(exercise.hints)}

    def _outline(self, chapter: Chapter) -> Json:
        return {
            "name": chapter.name,
            "number": int(found[0]) if (found := re.match(r"\d+", chapter.folder.name)) else None,
            "title": chapter.title,
            "exercises": [
                {"id": x.id, "points": x.points, "level": x.level, "is_core": x.is_core}
                for x in self._exercises[chapter]
            ],
            "projects": [
                {"name": x.name, "title": x.title, "about": x.about, "calls": sorted(x.calls)}
                for x in offered_projects(self._course, chapter)
            ],
        }
