"""The rules by which one homework never replaces another unasked."""

from collections.abc import Sequence

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import attempted_by_anyone, attempted_in
from grader.classroom.gradebook import Gradebook
from grader.classroom.intake import Filed, StoredHandIn
from grader.classroom.people import Directory
from grader.classroom.worksheets import participants
from grader.course import load_source_course
from grader.lms.people import letters
from grader.text import some


class DownloadFit:
    """How a download that has just been filed compares with the assignment's earlier work."""

    def __init__(
        self, book: Gradebook, assignment: Assignment, earlier: list[str], filed: Sequence[Filed]
    ) -> None:
        """`earlier` are the uploads of its attempts before."""
        self._book, self._assignment, self._earlier = book, assignment, earlier
        self._new = list(dict.fromkeys(item.upload for item in filed if item.is_new))
        self.has_earlier = bool(earlier)
        self.replaced = len({item.student for item in filed if item.is_new and not item.is_first})
        self.replaces_several = self.replaced > 1 and all(item.is_new for item in filed)
        """Whether it replaces several students' work, and repeats nobody's."""

    def is_chosen_by(self, only: str | None) -> bool:
        """Whether the instructor has named just its exercises."""
        course = load_source_course(self._assignment.course)
        return bool(only) and {x.id for x in course.select(only)} == self._assignment.points.keys()

    def other_exercises(self) -> list[str]:
        """Those that the new work answers, and that neither the assignment nor its work has."""
        course = load_source_course(self._assignment.course)
        own = course.select(self._assignment.points)
        usual = {item.id for exercise in own for item in (exercise, *exercise.helpers)}
        others = self._answered(self._new, course.ids.keys() - usual)
        return sorted(others - self._answered(self._earlier, others))

    def is_apart(self) -> bool:
        """Whether it is all new, and answers other exercises and none of these."""
        own = set(self._assignment.points)
        is_all_new = bool(self._new) and set(self._new).isdisjoint(self._earlier)
        return is_all_new and not self._answers_any(own) and bool(self.other_exercises())

    def _answers_any(self, ids: set[str]) -> bool:
        course = load_source_course(self._assignment.course)
        return any(attempted_in(self._book.upload(upload), course, ids) for upload in self._new)

    def _answered(self, uploads: list[str], ids: set[str]) -> set[str]:
        if not ids:
            return set()
        course = load_source_course(self._assignment.course)
        return attempted_by_anyone(map(self._book.upload, uploads), course, ids, 1)


def renumbered(directory: Directory, works: Sequence[StoredHandIn]) -> str | None:
    """Moodle gives the same people other numbers on another assignment."""
    known = participants(directory)
    people = {work.person for work in works if work.person.ids[0].namespace == "participant"}
    if any(person.ids[0].value in known for person in people):
        return None
    names = {letters(directory.records[key].name) for key in known.values()} - {""}
    again = sorted(person.name for person in people if letters(person.name) in names)
    # One may be a namesake.
    return f"Moodle gives {some(again, 3)} other numbers" if len(again) > 1 else None
