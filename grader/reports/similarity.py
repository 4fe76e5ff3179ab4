"""Finds answers that match. Each is filed under its shape, so pairs need not be compared."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.classroom.assignments import Assignment, teaching_course
from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import standings
from grader.course import Exercise
from grader.course.handouts import chapter_file
from grader.reports.answers import Shape, shape_of, written
from grader.reports.near_copies import is_near, near_pairs
from grader.submissions import Submission, Upload
from grader.submissions.submission import Answer

SHORT = 40
"""Below this size, about three lines of numpy, people write the same thing by themselves."""
LONG = 100
"""From this size on, a match counts however many share it."""
_TRIVIAL = 15
_SIDE_BY_SIDE = 100

_ByShape = dict[Shape, list[str]]


@dataclass
class Match:
    """Students who all have the same answers to some exercises."""

    students: tuple[str, ...]
    with_solution: bool
    exercises: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    """Those of the exercises on which most lines match, but not all or not in their order."""
    size: int = 0
    has_more_than_short: bool = False


class Similarity:
    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self._book, self._assignment = book, assignment
        self._course = teaching_course(assignment.course)
        self._exercises = {item.id: item for item in self._course.select(assignment.points)}
        self._uploads: dict[str, str] = {}
        self._solutions = {name: _solution(item) for name, item in self._exercises.items()}
        self._given = {name: self._names_in(answer) for name, answer in self._solutions.items()}
        self.matches = self._match(self._file_by_shape())

    def page_values(self) -> dict[str, Any]:
        """What templates/similarity.html is rendered with."""
        sections = []
        for title, with_solution in (("Between students", False), ("With the solutions", True)):
            matches = [match for match in self.matches if match.with_solution == with_solution]
            pairs = (self._pairs(m) if k < _SIDE_BY_SIDE else [] for k, m in enumerate(matches))
            sections.append((title, list(zip(matches, pairs, strict=True))))
        return {"assignment": self._assignment, "sections": sections}

    def _names_in(self, solution: Answer) -> set[str]:
        statements = solution.source.statements
        return {*self._course.ids, *(name for item in statements for name in item.binds)}

    def _file_by_shape(self) -> dict[str, _ByShape]:
        filed: dict[str, _ByShape] = {name: defaultdict(list) for name in self._exercises}
        for standing in standings(self._book, self._assignment):
            if standing.attempt is None:
                continue
            self._uploads[standing.student.id] = standing.attempt.upload
            submission = Submission(self._book.upload(standing.attempt.upload), self._course.ids)
            for name in self._exercises:
                answer = submission.answer(name)
                shape = shape_of(answer, self._given[name]) if isinstance(answer, Answer) else None
                if shape and shape.size >= _TRIVIAL:
                    filed[name][shape].append(standing.student.id)
        return filed

    def _match(self, filed: dict[str, _ByShape]) -> list[Match]:
        """The strongest evidence first: much in common, among few."""
        matches: dict[tuple[tuple[str, ...], bool], Match] = {}
        for name, by_shape in filed.items():
            shipped = shape_of(self._solutions[name], self._given[name])
            for group, is_shipped, size, is_edited in self._groups(by_shape, shipped):
                match = matches.setdefault((group, is_shipped), Match(group, is_shipped))
                match.exercises.append(name)
                match.edited += [name] * is_edited
                match.size += size
                match.has_more_than_short |= size >= SHORT
        # One short answer in common is chance. Several that hardly anyone else has are not.
        found = [m for m in matches.values() if m.has_more_than_short or m.size >= 2 * SHORT]
        return sorted(found, key=lambda match: -match.size / len(match.students))

    def _groups(
        self, filed: _ByShape, shipped: Shape
    ) -> Iterator[tuple[tuple[str, ...], bool, int, bool]]:
        """Who match on one exercise, whether with its solution, by how much, and if only nearly."""
        few, many = max(2, len(self._uploads) / 20), max(5, len(self._uploads) / 4)
        own = []
        for shape, students in filed.items():
            if shape.size < SHORT and len(students) > few:
                continue
            if shape == shipped or is_near(shape, shipped):
                yield from (((key,), True, shape.size, shape != shipped) for key in students)
            if shape != shipped and (len(students) <= many or shape.size >= LONG):
                if len(students) > 1:
                    yield tuple(students), False, shape.size, False
                own += [] if is_near(shape, shipped) else [shape]
        for one, two in near_pairs(own):
            # The first of each stands for those who have just the same, and are listed together.
            yield (filed[one][0], filed[two][0]), False, min(one.size, two.size), True

    def _pairs(self, match: Match) -> list[list[tuple[str, str]]]:
        sides = {
            student: Submission(self._book.upload(self._uploads[student]), self._course.ids)
            for student in match.students[:2]
        }
        pairs = []
        for name in match.exercises:
            answers = [(student, work.answer(name)) for student, work in sides.items()]
            answers += [("the solution", self._solutions[name])] * match.with_solution
            given = self._given[name]
            pairs.append([(who, written(a, given)) for who, a in answers if isinstance(a, Answer)])
        return pairs


def _solution(exercise: Exercise) -> Answer:
    text = chapter_file(exercise.chapter, [exercise], solved=True)
    answer = Submission(Upload({"solution.py": text.encode()})).answer(exercise.id)
    assert isinstance(answer, Answer), answer
    return answer
