"""A student's answer as it was written."""

import ast
from collections.abc import Collection

from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import printable, shorten

_LONGEST_SHOWN = 8_000


def written(answer: Answer | str, given: Collection[str] | None = None) -> str:
    """The answer's text without its docstring. With `given`, the student's helpers follow it."""
    if isinstance(answer, str):
        return printable(shorten(answer, _LONGEST_SHOWN))
    shown = own_statements(answer) + ([] if given is None else _helpers(answer, given))
    parts, previous = [], answer.source
    for source, statement in dict.fromkeys(shown):
        lines = source.lines
        numbers = list(range(len(lines))[statement.lines])
        node = statement.node
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if node.lineno < first and last < node.body[1].lineno:
                numbers = [number for number in numbers if not first <= number + 1 <= last]
        heading, previous = [] if source is previous else [f"# In {source.path}"], source
        parts.append("\n".join([*heading, *(lines[number] for number in numbers)]))
    text = ("\n" if answer.variables else "\n\n").join(parts)
    return printable(shorten(text, _LONGEST_SHOWN))


def _helpers(answer: Answer, given: Collection[str]) -> list[tuple[Source, Statement]]:
    """What the answer reaches, less `given`.

    For a variable, only functions: it reaches all steps.
    """
    roles = ("function",) if answer.variables else ("function", "constant", "code", "broken")
    return [
        (source, item)
        for source, item in answer.reach
        if item.role in roles and (item.binds - answer.statement.binds).isdisjoint(given)
    ]


def own_statements(answer: Answer) -> list[tuple[Source, Statement]]:
    """The answer itself: its definition, or the statements that set its variables."""
    source = answer.source
    steps = sorted(answer.reach.positions[source].intersection(answer.span))
    own = [source.statements[position] for position in steps] or [answer.statement]
    return [(source, item) for item in own]
