"""Finds where a file assigns the variables that an exercise asks for.

A notebook goes on to change them. So they are read where the exercise ends, and the next begins.
"""

import ast
import bisect
from collections.abc import Container, Sequence
from typing import NamedTuple

from grader.course.variables import GIVEN, HEADING, names_in
from grader.submissions.headings import headings_in
from grader.submissions.sources import Source
from grader.submissions.statements import Statement


class Settings(NamedTuple):
    positions: list[int]
    """Of the student's statements that may set the variables."""
    ends: list[int]
    """The positions at which they may be meant to be read. The first counts."""
    is_stated: bool


def sections(source: Source, name: str, exercises: Container[str]) -> list[range]:
    """The positions of the statements below each of its headings, up to the next exercise."""
    if "# Assign:" not in source.text:
        return []
    starts, ends = [], [len(source.statements)]
    lines = [item.line for item in source.statements]
    for number, line in enumerate(source.lines, 1):
        if (heading := HEADING.match(line)) and names_in(heading)[0] == name:
            starts.append(bisect.bisect(lines, number))
        elif heading or headings_in(line):
            ends.append(bisect.bisect(lines, number))
    ends += [
        position
        for position, item in enumerate(source.statements)
        if any(x in exercises for x in item.binds) and (item.role != "code" or _is_class(item))
    ]
    return [range(start, min(end for end in ends if end >= start)) for start in starts]


def settings(
    source: Source, names: Sequence[str], exercises: Container[str], given: str
) -> Settings:
    own = sections(source, names[0], exercises)
    found = [
        position
        for position, item in enumerate(source.statements)
        if (_sets(item, names) or (item.broken and any(position in section for section in own)))
        and not is_given(source, item, given)
    ]
    answered = [section.stop for section in own if any(x in section for x in found)]
    # Later steps may well change a variable that has yet to be given a value.
    if not (answered or any(source.statements[x].reads_now.isdisjoint(names) for x in found)):
        found = []
    changing = [*found, *(x for name in names for x in source.changers.get(name, ()))]
    is_set_later = not answered or max(changing) >= answered[-1]
    last = [len(source.statements)] if is_set_later else []
    again = [x for x in found[1:] if not source.statements[x].binds.isdisjoint(names)]
    return Settings(found, list(dict.fromkeys([*answered[::-1], *last, *again[::-1]])), bool(own))


def given_after(source: Source, statement: Statement, end: int) -> list[int]:
    """The position at which the exercise's given code begins, if it has any."""
    numbers = (at for at, line in enumerate(source.lines, 1) if GIVEN.match(line))
    lines = [item.line for item in source.statements]
    positions = (bisect.bisect(lines, number) for number in numbers if number > statement.line)
    return [position for position in positions if position < end][:1]


def is_given(source: Source, statement: Statement, given: str) -> bool:
    return f"\n{source.text_of(statement)}\n" in given


def is_gap(statement: Statement, variables: Container[str]) -> bool:
    """As `X = ...` is."""
    is_ellipsis = isinstance(statement.value, ast.Constant) and statement.value.value is ...
    return is_ellipsis and any(name in variables for name in statement.binds)


def _is_class(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ClassDef)


def _sets(statement: Statement, names: Sequence[str]) -> bool:
    if statement.role == "stub":
        return False
    declared = (x for part in statement.parts if type(part) is ast.Global for x in part.names)
    return any(name in names for name in (*statement.writes, *declared))
