"""A derivation's rows, for a page."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from grader.reports.mathematics import mathml
from grader.symbolic.typesetting import TypesetRow
from grader.text import printable


class ShownRow(NamedTuple):
    number: int
    content: Markup
    style: str
    passed_over: tuple[str, ...]


def shown_rows(typeset: Iterable[TypesetRow]) -> list[ShownRow]:
    """The rows in the student's own notation, with the relation marked where the
    derivation breaks.
    """
    rows = []
    for row in typeset:
        parts = []
        for piece in row.pieces:
            formula = None if piece.kind == "words" else mathml(piece.text, True)
            part = formula or printable(piece.text)
            parts.append(Markup("<mark>{}</mark>").format(part) if piece.is_faulty else part)
        style = "faulty" if row.is_faulty else "quiet" if row.is_comment else ""
        rows.append(ShownRow(row.number, Markup(" ").join(parts), style, row.passed_over))
    return rows
