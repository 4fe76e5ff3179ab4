"""Finds the lines of a learner's file that one field of the page edits."""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.course import Chapter, Course, Exercise
from grader.course.generated import is_generated
from grader.course.variables import HEADING
from grader.kinds import kind_of
from grader.kinds.answer_forms import Widget
from grader.kinds.handouts import chapter_file
from grader.submissions import Submission
from grader.submissions.decoding import FileText
from grader.submissions.headings import headings_in
from grader.submissions.question_values import UNANSWERED
from grader.submissions.sources import Source, parse
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import IN_NAME, without_spaces
from grader.web.texts import Text, text_at

_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)


@dataclass(frozen=True)
class Region:
    text: Text
    span: slice
    entry: str
    """What the field holds."""
    widget: Widget = "code"
    as_lines: Callable[[str], str] = str
    """Turns an entry into the text for the file."""

    def filled(self, entry: str) -> bytes:
        return self.text.replaced(self.span, self.as_lines(entry))


def trimmed(entry: str) -> str:
    """Without the blank lines around it, which are no part of an answer."""
    return re.sub(r"\A\s*\n", "", entry).rstrip()


def whole_region(text: Text) -> Region:
    return _code_region(text, 0, len(text.lines))


def answer_region(submission: Submission, course: Course, exercise: Exercise) -> Region | None:
    kind = kind_of(exercise)
    widget = kind.form(exercise).widget
    if found := definition_of(submission, exercise):
        source, statement = found
        text = text_at(submission, source, statement.line)
        if (entry := kind.entry(exercise, source, statement)) is None:
            blocks = kind.blocks(submission, exercise, source)
            own = next((block for block in blocks if statement in block), [statement])
            answers = [item for _, item in other_answers(submission, source, course, exercise)]
            neighbours = _of_neighbours(answers, source, statement)
            foreign = [*answers, *neighbours, *_given(source, exercise)]
            return _code_region(text, *_surroundings(text, own, foreign))
        as_lines = functools.partial(kind.entered, exercise)
        return Region(text, _span(text, statement), trimmed(entry), widget, as_lines)
    if (cell := kind.answer_cell(submission, exercise)) and cell[0].path in submission.upload.files:
        text = Text(cell[0].path, submission.upload.files[cell[0].path], cell[1])
        entry = trimmed("\n".join(text.lines))
        entry = "" if entry == UNANSWERED else entry
        return Region(text, slice(0, len(text.lines)), entry, widget, lambda x: x or UNANSWERED)
    return None


def definition_of(submission: Submission, exercise: Exercise) -> tuple[Source, Statement] | None:
    """The last definition in the file that is judged. A stub counts only if there is no other."""
    kind = kind_of(exercise)
    answer = kind.find(submission, exercise)
    judged = answer.source if isinstance(answer, Answer) else None
    found = [
        (source, statement)
        for source, statements in kind.places(submission, exercise)
        if source.path in submission.upload.files
        for statement in statements
    ]
    return max(
        found,
        key=lambda x: (x[0] is judged, x[1].role != "stub", x[0].path, x[1].line),
        default=None,
    )


def other_answers(
    submission: Submission, source: Source, course: Course, exercise: Exercise
) -> list[tuple[str, Statement]]:
    """The file's other answers, with their ids.

    In a chapter's folder, only that chapter's count.
    """
    is_at_home = source.path.startswith(f"{exercise.chapter.folder.name}/")
    others = exercise.chapter.exercises if is_at_home else course.exercises
    return [
        (other.id, statement)
        for other in others
        if other.id != exercise.id
        for block in kind_of(other).blocks(submission, other, source)
        for statement in block
    ]


def _surroundings(text: Text, own: list[Statement], foreign: list[Statement]) -> tuple[int, int]:
    """The lines around its own statements, up to the nearest foreign one on either side."""
    spans = [_span(text, item) for item in foreign if item not in own]
    first, end = _span(text, own[0]).start, min(_span(text, own[-1]).stop, len(text.lines))
    stamp = int(is_generated(f"{text.lines[0].rstrip()}\n"))
    start = max([stamp, *(span.stop for span in spans if span.stop <= first)])
    stop = min([len(text.lines), *(span.start for span in spans if span.start >= end)])
    if stop < len(text.lines):
        while stop > end and text.lines[stop - 1].startswith("#"):
            stop -= 1  # that comment states the next exercise
    lines = enumerate(text.lines[end:stop], end)
    return start, next((at for at, x in lines if HEADING.match(x) or headings_in(x)), stop)


def _given(source: Source, exercise: Exercise) -> list[Statement]:
    firsts = {without_spaces(source.text_of(item)): item for item in reversed(source.statements)}
    return [firsts[text] for text in _given_texts(exercise.chapter) & firsts.keys()]


@functools.lru_cache(maxsize=32)
def _given_texts(chapter: Chapter) -> frozenset[str]:
    source = parse("", FileText(chapter_file(chapter, [], solved=False)))
    return frozenset(without_spaces(source.text_of(item)) for item in source.statements)


def _of_neighbours(answers: Sequence[Statement], source: Source, own: Statement) -> list[Statement]:
    """The statements between this answer and its neighbours that belong to a neighbour.

    It compares words, so that a syntax error moves nothing from one editor to another.
    """

    def words(statement: Statement) -> set[str]:
        return set(re.findall(rf"{IN_NAME}+", _DOCSTRING.sub("", source.text_of(statement))))

    found, at = [], source.statements.index(own)
    for side in (source.statements[:at][::-1], source.statements[at + 1 :]):
        between = list(itertools.takewhile(lambda item: item not in answers, side))
        if between == side:
            continue
        other = last = side[len(between)]
        for item in reversed(between):
            is_its_helper = item.writes and item.writes <= words(other) - words(own)
            tries_it = not item.writes and (other.binds | own.binds) & words(item) == other.binds
            runs_on = item.lines.start == last.lines.stop and item.line < own.line
            if is_its_helper or tries_it or runs_on:
                found.append(last := item)
    return found


def _span(text: Text, statement: Statement) -> slice:
    lines = statement.lines
    return slice(lines.start - text.lines_above, lines.stop - text.lines_above)


def _code_region(text: Text, start: int, stop: int) -> Region:
    written = [at for at in range(start, stop) if text.lines[at].strip()]
    span = slice(written[0], written[-1] + 1) if written else slice(start, stop)
    return Region(text, span, trimmed("\n".join(text.lines[span])))
