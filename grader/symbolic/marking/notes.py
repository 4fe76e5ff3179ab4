"""What the reader found at a place in a derivation, and how the student is told."""

from dataclasses import dataclass
from typing import Literal

from grader.symbolic.marking.mistakes import StepMistake, diagnose
from grader.symbolic.marking.point_sets import points_for
from grader.symbolic.marking.rulings import Checker, Ruling
from grader.symbolic.numbers.agreement import Link, counterexample, holds
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.spelling import legible

_LONGEST_QUOTE = 200
_LONGEST_LINE = 100
"""A message quotes a line up to this length. Of a longer one, or LaTeX, only the step."""

NoteKind = Literal["refuted", "doubt", "undecided", "gap", "unread", "aside", "reading"]
"""refuted: a false step. doubt: one that seems false. undecided: one that the points cannot decide.
gap: unreadable, and may be a step. unread: unreadable, and no step. aside: read, and claims
nothing. reading: says which of two readings was taken.
"""

FAULTS = ("refuted", "doubt", "undecided")
PASSED_OVER = ("gap", "unread", "aside")


@dataclass(frozen=True)
class Note:
    kind: NoteKind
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


def explained(checker: Checker, note: Note) -> tuple[str, StepMistake | None]:
    """The message on a faulty step, and the mistake behind it if that is a usual one."""
    source, ruling = note.row.source, note.ruling
    is_short = len(source) <= _LONGEST_LINE and not any(sign in source for sign in "$\\")
    opening = f"Line {note.row.number}, {quoted(source if is_short else note.quote)},"
    if ruling is None:
        return f"{opening} {note.reason}.", None
    mistake = mistake_in(checker, ruling)
    advice = f" {mistake.advice}" if mistake else ""
    if ruling.point is None:
        return f"{opening} {note.reason}.{advice}", mistake
    free = ruling.link.left.free | ruling.link.right.free
    names = [name for name in checker.problem.space.domains if name in free]
    example = counterexample(ruling.link, ruling.point, names, note.sides)
    return f"{opening} {note.reason}: {example}.{advice}", mistake


def mistake_in(checker: Checker, ruling: Ruling) -> StepMistake | None:
    problem, link, points = checker.problem, ruling.link, ruling.points
    if problem.is_inequality and points:
        level, boundary = (
            Link(link.left, "=", link.right),
            points_for(problem, link.left, link.right).boundary,
        )
        if not holds(level, boundary, checker.meter):
            link, points = level, boundary
    return diagnose(link, points, problem.vocabulary.variable) if points else None


def passed_over(notes: list[Note], most: int = 6) -> str:
    """A sentence that lists the notes, or "" if there are none."""
    items = list(
        dict.fromkeys(f"{quoted(x.quote)} in line {x.row.number} ({x.reason})" for x in notes)
    )
    more = f"; and {len(items) - most} more" if len(items) > most else ""
    return f"Passed over: {'; '.join(items[:most])}{more}." if items else ""
