"""What the reader found at a place in a derivation, and how the student is told."""

from dataclasses import dataclass
from typing import Literal

from grader.symbolic.marking.rulings import Checker, Ruling
from grader.symbolic.marking.slips import Slip, diagnose
from grader.symbolic.marking.trials import trial
from grader.symbolic.numbers.agreement import Link, counterexample, holds
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.spelling import legible

_LONGEST_QUOTE = 200
_LONGEST_LINE = 100
"""Of a longer one, or one in LaTeX, a message quotes only the step."""

Kind = Literal["refuted", "doubt", "undecided", "gap", "unread", "aside", "reading"]
"""A step that is false; one that seems so; one that the points cannot decide; what cannot be read
and may be a step; what cannot be read and is none; what was read and claims nothing; which of two
readings was taken."""

FAULTS = ("refuted", "doubt", "undecided")
PASSED_OVER = ("gap", "unread", "aside")


@dataclass(frozen=True)
class Note:
    kind: Kind
    row: Row
    at: int
    """Where in the row the relation or the side starts that it is about."""
    quote: str
    reason: str = ""
    ruling: Ruling | None = None
    sides: tuple[str, str] = ("", "")
    """What to call the sides of the ruling's link."""


def quoted(text: object) -> str:
    shown = "".join(c if c.isprintable() else " " for c in legible(str(text))[: _LONGEST_QUOTE + 1])
    return f"`{shown}`" if len(shown) <= _LONGEST_QUOTE else f"`{shown[:_LONGEST_QUOTE]}...`"


def explained(checker: Checker, note: Note) -> tuple[str, Slip | None]:
    """The sentences on a step that does not stand, and the slip behind it if it is a usual one."""
    source, ruling = note.row.source, note.ruling
    is_short = len(source) <= _LONGEST_LINE and not any(sign in source for sign in "$\\")
    opening = f"Line {note.row.number}, {quoted(source if is_short else note.quote)},"
    if ruling is None:
        return f"{opening} {note.reason}.", None
    slip = slip_in(checker, ruling)
    advice = f" {slip.advice}" if slip else ""
    if ruling.point is None:
        return f"{opening} {note.reason}.{advice}", slip
    free = ruling.link.left.free | ruling.link.right.free
    names = [name for name in checker.problem.space.domains if name in free]
    example = counterexample(ruling.link, ruling.point, names, note.sides)
    return f"{opening} {note.reason}: {example}.{advice}", slip


def slip_in(checker: Checker, ruling: Ruling) -> Slip | None:
    problem, link, points = checker.problem, ruling.link, ruling.points
    if problem.is_inequality and points:
        level, boundary = (
            Link(link.left, "=", link.right),
            trial(problem, link.left, link.right).boundary,
        )
        if not holds(level, boundary, checker.meter):
            link, points = level, boundary
    return diagnose(link, points, problem.vocabulary.variable) if points else None


def passed_over(notes: list[Note], most: int = 6) -> str:
    """A sentence that lists them, or nothing."""
    items = list(
        dict.fromkeys(f"{quoted(x.quote)} in line {x.row.number} ({x.reason})" for x in notes)
    )
    more = f"; and {len(items) - most} more" if len(items) > most else ""
    return f"Passed over: {'; '.join(items[:most])}{more}." if items else ""
