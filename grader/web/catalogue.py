"""What the page shows of a course, whoever is reading. Nothing here needs numpy."""

from collections.abc import Sequence
from typing import Any

from grader.course import Chapter, Course, Exercise, Release
from grader.errors import InputError
from grader.kinds import kind_of
from grader.projects.catalogue import offered_projects
from grader.web import lessons

Json = dict[str, Any]


class Catalogue:
    def __init__(self, course: Course, exercises: Sequence[Exercise], assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._exercises: dict[Chapter, list[Exercise]] = {}
        for exercise in exercises:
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
        paths = found.files("lesson.md")
        sections = lessons.sections(found.lesson, paths[-1].parent)
        stubs = {item.id: kind_of(item).stub(item) for item in self._exercises[found]}
        homes = lessons.teaching(sections, stubs)
        return {
            "sections": [
                {
                    "title": lessons.rendered_line(item.title),
                    "html": item.html,
                    "exercises": [name for name in homes if homes[name] == at],
                }
                for at, item in enumerate(sections)
            ]
        }

    def exercise(self, exercise: Exercise) -> Json:
        return {"stub": kind_of(exercise).stub(exercise), "hints": len(exercise.hints)}

    def _outline(self, chapter: Chapter) -> Json:
        return {
            "name": chapter.name,
            "title": lessons.title_of(chapter.lesson) or chapter.name,
            "exercises": [{"id": x.id, "points": x.points} for x in self._exercises[chapter]],
            "projects": [
                {"name": x.name, "title": x.title, "about": x.about, "calls": sorted(x.calls)}
                for x in offered_projects(self._course, chapter)
            ],
        }
