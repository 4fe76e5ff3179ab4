"""How a page asks for an answer."""

import re
from typing import Literal, NamedTuple

from grader.submissions.sources import Source
from grader.submissions.statements import Statement

Widget = Literal["code", "mathematics", "line", "choice", "prose"]


class AnswerForm(NamedTuple):
    widget: Widget
    statement: str = ""
    """Markdown. Empty if the stub has it, or if it differs by student."""
    facts: str = ""
    """Plain text, laid out in lines."""
    label: str = "Your answer"
    blank: str = ""
    """What the widget holds at first."""
    example: str = ""
    """Python that calls the answer."""
    options: tuple[tuple[str, str], ...] = ()
    """Each option's key and Markdown. The widget holds the chosen keys, with spaces between."""
    multiple: bool = False
    symbols: tuple[tuple[str, str], ...] = ()
    """Each button's label, and the text that it types."""


def assigned_text(name: str, source: Source, statement: Statement) -> str | None:
    """The string that the statement assigns to `name`, or None if it does anything else."""
    if re.fullmatch(
        rf"{name} *= *r?(\"{{3}}|'{{3}}|[\"'])(.*)\1\s*", source.text_of(statement), re.S
    ):
        return source.string_value(statement)
    return None


def text_assignment(name: str, text: str) -> str:
    quotes = "'''" if '"""' in text else '"""'
    return f"{name} = r{quotes}\n{text}\n{quotes}"
