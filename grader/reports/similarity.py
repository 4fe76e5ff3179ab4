"""The page of answers that match."""

from collections.abc import Iterator
from typing import Any

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import Standing, standing_of, standings
from grader.course import Exercise, load_source_course
from grader.kinds.handouts import chapter_file
from grader.reports.answers import Lines, lines_of, written
from grader.reports.matching import Match, find_matches
from grader.submissions import Submission, Upload
from grader.submissions.submission import Answer

_SIDE_BY_SIDE = 100


class Similarity:
    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self._book, self._assignment = book, assignment
        self._course = load_source_course(assignment.course)
        self._solutions = {e.id: _solution(e) for e in self._course.select(assignment.points)}
        self._given = {name: self._names_in(answer) for name, answer in self._solutions.items()}
        self._keys = {student.id: student.key for student in book.students()}
        self.matches = find_matches(self._work(), self._lines(self._solutions))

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

    def _answers(self, standing: Standing) -> dict[str, Answer]:
        if standing.attempt is None:
            return {}
        submission = Submission(self._book.upload(standing.attempt.upload), self._course.ids)
        answers = {name: submission.answer(name) for name in self._solutions}
        return {name: answer for name, answer in answers.items() if isinstance(answer, Answer)}

    def _lines(self, answers: dict[str, Answer]) -> dict[str, Lines]:
        return {name: lines_of(answer, self._given[name]) for name, answer in answers.items()}

    def _work(self) -> Iterator[tuple[str, dict[str, Lines]]]:
        for standing in standings(self._book, self._assignment):
            yield standing.student.id, self._lines(self._answers(standing))

    def _pairs(self, match: Match) -> list[list[tuple[str, str]]]:
        sides = [
            (student, self._answers(standing_of(self._book, self._assignment, self._keys[student])))
            for student in match.students[: 1 if match.with_solution else 2]
        ]
        sides += [("the solution", self._solutions)] * match.with_solution
        return [
            [(who, written(own[name], self._given[name])) for who, own in sides if name in own]
            for name in self._solutions
            if name in match.exercises
        ]


def _solution(exercise: Exercise) -> Answer:
    text = chapter_file(exercise.chapter, [exercise], solved=True)
    answer = Submission(Upload({"solution.py": text.encode()})).answer(exercise.id)
    assert isinstance(answer, Answer), answer
    return answer
