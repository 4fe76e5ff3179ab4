"""Lays a marked derivation out for a page: its words, its formulas, and where it breaks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.symbolic.marking.assessment import Assessment
from grader.symbolic.marking.marks import Marked, mark
from grader.symbolic.marking.notes import FAULTS, PASSED_OVER
from grader.symbolic.reading.formulas import Formula, Tokens, written
from grader.symbolic.reading.latex import latex
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.spelling import legible
from grader.symbolic.spec import Spec

RowStatus = Literal["follows", "false", "unsure", ""]
"""Empty for a row that claims nothing."""


@dataclass(frozen=True)
class TypesetPiece:
    kind: Literal["words", "side", "relation"]
    text: str
    """LaTeX, but for words."""
    is_faulty: bool = False
    """Whether it is the relation that fails, or the side that could not be read."""


@dataclass(frozen=True)
class TypesetRow:
    number: int
    pieces: tuple[TypesetPiece, ...]
    is_comment: bool
    is_faulty: bool
    passed_over: tuple[str, ...]
    """Why each thing in it was passed over."""
    standing: RowStatus
    reason: str
    """Why it does not follow."""


def typeset_rows(spec: Spec, text: str) -> list[TypesetRow]:
    marked = mark(spec, text)
    return (
        [_typeset_row(marked, row) for row in marked.assessment.path.rows]
        if marked.assessment
        else []
    )


def typeset(spec: Spec, text: str) -> str:
    """One display formula, a row for each that has mathematics. Empty if none has."""
    rows = []
    for row in typeset_rows(spec, text):
        first = next((piece for piece in row.pieces if piece.kind == "relation"), None)
        cells, is_apart = [], False
        for piece in row.pieces:
            if piece.kind != "words":
                shown = (
                    rf"\boxed{{\color{{red}}{{{piece.text}}}}}" if piece.is_faulty else piece.text
                )
                cells += ["&" if piece is first else r"\quad" if is_apart else "", shown]
            is_apart = piece.kind == "words" and bool(cells)
        if cells and not row.is_comment:
            rows.append(" ".join(cells if first else ["&", *cells]))
    return "$$\\begin{aligned}" + r" \\[4pt] ".join(rows) + "\\end{aligned}$$" if rows else ""


def _typeset_row(marked: Marked, row: Row) -> TypesetRow:
    assert marked.assessment
    fault = marked.fault.at if marked.fault and marked.fault.row == row else None
    formulas = {x.tokens[0].at: x for own, x in marked.assessment.path.formulas if own == row}
    pieces, done = [], 0
    for start, formula in sorted(formulas.items()):
        pieces += [TypesetPiece("words", legible(row.text[done:start])), *_pieces(formula, fault)]
        done = formula.tokens[-1].at + len(formula.tokens[-1].written)
    pieces.append(TypesetPiece("words", legible(row.text[done:])))
    reasons = (x.reason for x in marked.assessment.notes if x.row == row and x.kind in PASSED_OVER)
    shown = tuple(piece for piece in pieces if piece.text.strip())
    passed_over, standing = tuple(dict.fromkeys(reasons)), _status(marked.assessment, row)
    return TypesetRow(row.number, shown, row.is_comment, fault is not None, passed_over, *standing)


def _status(assessment: Assessment, row: Row) -> tuple[RowStatus, str]:
    notes = [note for note in assessment.notes if note.row == row and note.kind != "reading"]
    if note := next((item for item in notes if item.kind in FAULTS), None):
        if note.kind == "refuted":
            return "false", f"It {note.reason}."
        return "unsure", f"As it is read here, it {note.reason}."
    if notes:
        is_aside = all(note.kind == "aside" for note in notes)
        return "" if is_aside else "unsure", f"Passed over: {notes[0].reason}."
    if row in assessment.path.naming:
        return "", "It brings in a name of your own."
    # A lone expression that is no step is among the formulas too.
    formulas = sum(own == row for own, _ in assessment.path.formulas)
    mentions = sum(mention.row == row for mention in assessment.path.mentions)
    return "follows" if formulas > mentions and not row.is_comment else "", ""


def _pieces(formula: Formula, fault: int | None) -> Iterator[TypesetPiece]:
    for sign, side in zip((None, *formula.relations), formula.sides, strict=True):
        if sign:
            yield TypesetPiece("relation", latex([sign]), sign.at == fault)
        if side:
            yield _side(side, side[0].at == fault)


def _side(side: Tokens, is_faulty: bool) -> TypesetPiece:
    try:
        return TypesetPiece("side", latex(side), is_faulty)
    except RecursionError:  # A side that was passed over may be nested to any depth.
        return TypesetPiece("words", legible(written(side)), is_faulty)
