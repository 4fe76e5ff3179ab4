"""The page of answers that match."""

from collections.abc import Iterator
from typing import Any

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import Standing, standing_of, standings
from grader.course import Exercise, load_source_course
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.reports.answer_lines import Lines, lines_of
from grader.reports.answers import written
from grader.reports.matching import Match, find_matches
from grader.submissions import Submission, Upload
from grader.submissions.submission import Answer

_SIDE_BY_SIDE = 100


class Similarity:
    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self._book, self._assignment = book, assignment
        self._course = load_source_course(assignment.course)
        self._exercises = self._course.select(assignment.points)
        solutions = {item.id: self._solution(item) for item in self._exercises}
        self._solutions = {name: item for name, item in solutions.items() if item is not None}
        self._given = {name: self._names_in(answer) for name, answer in solutions.items()}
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

    def _solution(self, exercise: Exercise) -> Answer | str | None:
        text = chapter_file(exercise.chapter, [exercise], solved=True)
        submission = Submission(Upload({"solution.py": text.encode()}), self._course.ids)
        return kind_of(exercise).comparable(submission, exercise)

    def _names_in(self, solution: Answer | str | None) -> set[str]:
        statements = solution.source.statements if isinstance(solution, Answer) else []
        return {*self._course.ids, *(name for item in statements for name in item.binds)}

    def _answers(self, standing: Standing) -> dict[str, Answer | str]:
        if standing.attempt is None:
            return {}
        submission = Submission(self._book.upload(standing.attempt.upload), self._course.ids)
        answers = {item.id: kind_of(item).comparable(submission, item) for item in self._exercises}
        return {name: answer for name, answer in answers.items() if answer is not None}

    def _lines(self, answers: dict[str, Answer | str]) -> dict[str, Lines]:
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
            for name in self._given
            if name in match.exercises
        ]
