"""Finds the statements that answer a `variable` exercise.

A notebook goes on to change its variables, so they are read where the exercise ends and the next
begins. For the variable of a question, see `question_values`.
"""

import ast
import bisect
from collections.abc import Container, Sequence
from typing import NamedTuple

from grader.course import Chapter
from grader.course.definitions import definitions_of, given_code
from grader.course.variables import GIVEN, HEADING, names_in
from grader.submissions.headings import headings_in
from grader.submissions.sources import Source
from grader.submissions.statements import Statement


class VariableSpan(NamedTuple):
    positions: list[int]
    """The positions of the student's statements that may set the variables."""
    span: range
    """The positions of the statements that answer the exercise. The variables are read at its end.
    """
    is_stated: bool
    """Whether the file has the exercise's heading."""


def sections(source: Source, name: str, exercises: Container[str]) -> list[range]:
    """The positions of the statements below each of its headings, up to the next exercise."""
    starts = [start for start, names in _headings(source) if names[:1] == (name,)]
    ends = [start for start, names in _headings(source) if names[:1] != (name,)]
    ends += _definitions(source, exercises)
    return [range(start, min(end for end in ends if end >= start)) for start in starts]


def span_of(source: Source, chapter: Chapter, name: str, exercises: Container[str]) -> VariableSpan:
    names, given = chapter.variables[name], given_code(chapter)
    own, statements = sections(source, name, exercises), source.statements
    # Variables that the solution changes but does not assign, such as a given dict.
    filled_in = set(names).difference(definitions_of(chapter)[name].assigned)

    def is_attempt(position: int) -> bool:
        item, is_below = statements[position], any(position in section for section in own)
        is_step = is_below and bool(item.broken or filled_in & item.effects.changes)
        return (is_step or _sets(item, names)) and not is_given(source, item, given)

    found = list(filter(is_attempt, range(len(statements))))
    starts = [section.start for section in own if any(x in section for x in found)]
    # Later steps may well change a variable that has yet to be given a value.
    starts = starts or [x for x in found if filled_in or statements[x].reads_now.isdisjoint(names)]
    if not starts:
        return VariableSpan([], range(0), bool(own))
    # Where a heading is gone, its exercise begins with the first of its variables.
    headed = {word for _, words in _headings(source) for word in words}
    unheaded = chapter.variables.keys() - headed - set(names)
    ends = [start for start, words in _headings(source) if words[:1] != (name,)]
    ends += [at for at, item in enumerate(statements) if item.binds & unheaded]
    first = min(position for position in found if position >= starts[-1])
    end = min(end for end in (*ends, *_definitions(source, exercises)) if end > first)
    return VariableSpan(found, range(starts[-1], end), bool(own))


def changes(source: Source, names: Sequence[str], found: VariableSpan) -> list[int]:
    """The positions after each statement that may give one of the variables another value."""
    changing = {*found.positions, *(x for name in names for x in source.changers.get(name, ()))}
    return [position + 1 for position in sorted(changing) if position >= found.positions[0]]


def _headings(source: Source) -> list[tuple[int, tuple[str, ...]]]:
    """For each heading, the position of the statement below it and the variables that it names."""
    lines, found = [item.line for item in source.statements], []
    for number, line in enumerate(source.lines, 1):
        if line[:1] == "#" and ((heading := HEADING.match(line)) or headings_in(line)):
            found.append((bisect.bisect(lines, number), names_in(heading) if heading else ()))
    return found


def _definitions(source: Source, exercises: Container[str]) -> list[int]:
    """The positions of the answers to other kinds of exercise, and the end of the file."""
    return [
        position
        for position, item in enumerate(source.statements)
        if any(x in exercises for x in item.binds) and (item.role != "code" or _is_class(item))
    ] + [len(source.statements)]


def given_after(source: Source, statement: Statement, end: int) -> list[int]:
    """The position at which the exercise's given code begins, if it has any."""
    numbers = (at for at, line in enumerate(source.lines, 1) if GIVEN.match(line))
    lines = [item.line for item in source.statements]
    positions = (bisect.bisect(lines, number) for number in numbers if number > statement.line)
    return [position for position in positions if position < end][:1]


def is_given(source: Source, statement: Statement, given: str) -> bool:
    return f"\n{source.text_of(statement)}\n" in given


def is_gap(statement: Statement, variables: Container[str]) -> bool:
    """Whether the statement is a stub such as `X = ...`."""
    is_ellipsis = isinstance(statement.value, ast.Constant) and statement.value.value is ...
    return is_ellipsis and any(name in variables for name in statement.binds)


def _is_class(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ClassDef)


def _sets(statement: Statement, names: Sequence[str]) -> bool:
    if statement.role == "stub":
        return False
    declared = (x for part in statement.parts if type(part) is ast.Global for x in part.names)
    return any(name in names for name in (*statement.writes, *declared))
