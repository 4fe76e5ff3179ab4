"""Finds where a file states a question, and what the student has added there besides code."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from grader.course import Exercise
from grader.course.variables import HEADING
from grader.submissions.decoding import Prose
from grader.submissions.headings import has_heading, headings_in
from grader.submissions.question_values import UNANSWERED
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Submission
from grader.text import IN_NAME, without_spaces

_MARKS = ' \t#"'
_NEXT_PART = re.compile(rf"^(?:# )?(?:### `({IN_NAME}+)`$|## Project: )", re.MULTILINE)
_BY_A_TOOL = re.compile(
    rf"{UNANSWERED}|YOUR CODE HERE|(BEGIN|END) SOLUTION|"
    r"In ?\[[ \d]*\]:|%%.*|mlkata:.*|[\d.]+ points?( \(bonus\))?(\. \w+(, optional)?)?"
)
"""Lines that mlkata, nbgrader or a notebook's export put beside a statement."""


@dataclass
class QuestionSection:
    """The part of one file from a question's statement to the next exercise."""

    source: Source
    place: str = ""
    statement: str = ""
    """The statement as this file has it."""
    draws: set[str] = field(default_factory=set)
    """The draws that its headings name."""
    answers: list[Prose] = field(default_factory=list)
    """The student's Markdown."""
    remarks: list[Prose] = field(default_factory=list)
    """Comments, and lines of a statement that has since changed. They may be the student's."""
    code: list[Statement] = field(default_factory=list)
    """Its statements, the stub included."""
    cells: set[int] = field(default_factory=set)
    """The numbers of its notebook cells, code cells included."""


def sections_of(
    submission: Submission, exercise: Exercise, released: str | None
) -> list[QuestionSection]:
    """The question's section in each file that has one.

    `released` is all the text that came with the question, or None if that differs by student.
    """
    name, statement, found = exercise.id, without_spaces(exercise.spec["statement"]), []
    for path in submission.codebase.own_paths:
        code = submission.codebase.texts[path]
        prose = (item.text for item in code.prose)
        if name in code.text or any(name in x or statement in without_spaces(x) for x in prose):
            reader = _Reader(submission, submission.codebase.source(path), exercise, released)
            if (section := reader.read()).place:
                found.append(section)
    return found


def own_markdown(submission: Submission) -> list[tuple[str, Prose]]:
    """With their paths, the Markdown cells of the notebooks that did not come from a release."""
    found = []
    for path in submission.codebase.own_paths:
        cells = [x for x in submission.codebase.texts[path].prose if x.cell and x.text.strip()]
        if not any(headings_in(cell.text) or _NEXT_PART.search(cell.text) for cell in cells):
            found += [(path, cell) for cell in cells]
    return found


class _Reader:
    def __init__(
        self, submission: Submission, source: Source, exercise: Exercise, released: str | None
    ) -> None:
        self._source, self._name, self._section = source, exercise.id, QuestionSection(source)
        self._ids: Collection[str] = {*submission.chapters, *submission.questions}
        self._parts = {*self._ids, *submission.variables}
        self._released = None if released is None else without_spaces(released)
        self._lesson = without_spaces(exercise.chapter.lesson)
        texts = [source.code.text, *(item.text for item in source.code.prose)]
        self._headed = {item.question for text in texts for item in headings_in(text)}
        questions = (x for x in exercise.chapter.exercises if x.id in submission.questions)
        self._statements = {item.id: without_spaces(item.spec["statement"]) for item in questions}
        self._is_inside = self._is_stating = self._is_past_stub = self._is_past_code = False

    def read(self) -> QuestionSection:
        comments: list[Prose] = []
        for item in self._in_order():
            if isinstance(item, Statement):
                # What stands just above another exercise's stub is its statement.
                if self._name in item.binds or item.binds.isdisjoint(self._ids):
                    self._section.remarks += comments
                comments = []
                self._code(item)
            elif item.cell:
                self._markdown(item)
            elif not item.text.strip():
                self._section.remarks += comments
                comments, self._is_stating = [], False
            elif self._is_remark(item):
                comments.append(item)
        self._section.remarks += comments
        return self._section

    def _in_order(self) -> Iterator[Statement | Prose]:
        """The Markdown cells, the statements, and each line that is in neither."""
        source, done = self._source, 0
        # Colab's export turns Markdown cells into a string.
        code = [
            item
            for item in source.statements
            if item.binds or not headings_in(source.string_value(item) or "")
        ]
        cells = [item for item in source.code.prose if item.cell]
        items: list[Statement | Prose] = [*cells, *code, Prose("", "", len(source.lines) + 1)]
        for item in sorted(items, key=lambda item: item.line):
            span = item.lines if isinstance(item, Statement) else slice(item.line - 1, 0)
            for line in range(done + 1, span.start + 1):
                yield Prose(source.where(line), source.lines[line - 1], line)
            done = max(done, span.start, span.stop)
            yield item

    def _enter(self, name: str, place: str) -> None:
        self._is_inside, self._is_past_stub, self._is_past_code = name == self._name, False, False
        if self._is_inside:
            self._section.place = self._section.place or place

    def _begins(self, prose: Prose) -> bool:
        """Whether the text has a heading, which then decides whose section follows."""
        found = [item for item in headings_in(prose.text) if item.question in self._ids]
        self._section.draws |= {x.draw for x in found if x.question == self._name and x.draw}
        if found:
            self._enter(self._name if has_heading(prose.text, self._name) else "", prose.place)
            return True
        parts = _NEXT_PART.finditer(prose.text)
        if HEADING.search(prose.text) or any(not x[1] or x[1] in self._parts for x in parts):
            self._enter("", prose.place)
            return True
        return False

    def _markdown(self, cell: Prose) -> None:
        if (text := without_spaces(cell.text)) == self._lesson:
            return
        is_statement = self._begins(cell)
        unheaded = (x for x in self._statements.items() if x[0] not in self._headed)
        if not is_statement and (stated := [x for x, own in unheaded if own in text]):
            self._enter(self._name if self._name in stated else "", cell.place)
            is_statement = True
        if not self._is_inside:
            return
        self._section.cells.add(cell.cell)
        lines = cell.text.split("\n")
        if is_statement:
            self._section.statement = self._section.statement or cell.text
            lines = [line for line in lines if not (line.strip() and self._is_released(line))]
        if (own := "\n".join(lines).replace(UNANSWERED, "").strip("\n")).strip():
            is_certain = not is_statement or self._statements[self._name] in text
            found = self._section.answers if is_certain else self._section.remarks
            found.append(cell._replace(text=own))

    def _is_remark(self, line: Prose) -> bool:
        if self._begins(line):
            self._is_stating = self._is_inside and not self._section.statement
            return False
        if self._is_stating:
            self._section.statement += line.text.removeprefix("#").removeprefix(" ") + "\n"
        if not self._is_inside or self._is_past_code:
            return False
        # Below the stub, even a word that the statement has too is the student's.
        if self._is_past_stub:
            return not _is_by_a_tool(line.text)
        return not self._is_released(line.text)

    def _code(self, statement: Statement) -> None:
        source, self._is_stating = self._source, False
        if self._name in statement.binds:
            if self._name not in self._headed and statement.role == "constant":
                self._enter(self._name, source.where(statement.line))
            self._is_past_stub = True
            last = statement.node.end_lineno if statement.node else None
            if self._is_inside and last and (beside := source.lines[last - 1].partition("#")[2]):
                self._section.remarks.append(Prose(source.where(last), beside, last))
        elif not statement.binds.isdisjoint(self._ids):
            self._is_inside = False
        else:
            self._is_past_code = True
        if self._is_inside:
            self._section.code.append(statement)
        if self._is_inside and source.code.cells:
            self._section.cells.add(source.code.cells[source.cell(statement.line)][1])

    def _is_released(self, line: str) -> bool:
        if self._released is None or _is_by_a_tool(line):
            return True
        return without_spaces(line.strip(_MARKS)) in self._released


def _is_by_a_tool(line: str) -> bool:
    text = line.strip(_MARKS)
    return not text or bool(headings_in(line) or _BY_A_TOOL.fullmatch(text))
