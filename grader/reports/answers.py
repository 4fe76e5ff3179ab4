"""A student's answer as it was written."""

import ast
from collections.abc import Collection

from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import printable, shorten

_LONGEST_SHOWN = 8_000


def written(answer: Answer | str, given: Collection[str] | None = None) -> str:
    """Without its docstring. With `given`, the student's own helpers follow it."""
    if isinstance(answer, str):
        return printable(shorten(answer, _LONGEST_SHOWN))
    alone = _own_statements(answer)
    parts = []
    for source, statement in alone if given is None else with_helpers(answer, given):
        lines = source.lines
        numbers = list(range(len(lines))[statement.lines])
        node = statement.node
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if node.lineno < first and last < node.body[1].lineno:
                numbers = [number for number in numbers if not first <= number + 1 <= last]
        parts.append("\n".join(lines[number] for number in numbers))
    return printable(shorten(("\n" if answer.variables else "\n\n").join(parts), _LONGEST_SHOWN))


def with_helpers(answer: Answer, given: Collection[str]) -> list[tuple[Source, Statement]]:
    others = (
        (source, item)
        for source, item in answer.reach
        if item.role == "function" and item.binds.isdisjoint(given) and item is not answer.statement
    )
    return list(dict.fromkeys([*_own_statements(answer), *others]))


def _own_statements(answer: Answer) -> list[tuple[Source, Statement]]:
    source = answer.source
    steps = sorted(answer.reach.positions[source].intersection(answer.span))
    own = [source.statements[position] for position in steps] or [answer.statement]
    return [(source, item) for item in own]
