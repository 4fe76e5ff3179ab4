"""Splits a student's text into lines, without comments and numbering."""

import re
from dataclasses import dataclass

from grader.symbolic.limits import MAX_LINE, MAX_LINES, MAX_TEXT, Unreadable

_COMMENT = re.compile(
    r"""(?: \# | ←
    | (?:^|\s) (?:%|//) (?!\s*[\d(])   # but not Python's operators
    | (?<=[\w)}]) \s* (?:≈|\\approx) \s* [\d.]+ %? \s* $   # the value of an exact result
    | \s <-+ \s
    | \s -- \s+ [A-Za-z]{2}
    | \s\s \| \s* [*/·:+]              # what is done to both sides
    ).*""",
    re.VERBOSE,
)
_NUMBERING = re.compile(
    r"^\s*(?:[Ss]tep\s*\d+\s*[.:)]?|\d+[.):]|\(\d+\)|[a-z]\)|[*•])\s+"
    r"|(?:\s\s|\.\.\.\s?)\(\d+\)\s*$|\bQ\.?E\.?D\b\.?"
)
_RUNS_ON = re.compile(r"(?:[-+*/=·×(]|\\cdot|\\times)\s*$")


@dataclass(frozen=True)
class Line:
    number: int
    """Counted from the first line that is not blank."""
    text: str
    after_gap: bool


def split_lines(text: str) -> list[Line]:
    """The lines that are more than comments. One that plainly runs on is joined to the next."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"it has more than {MAX_TEXT:,} characters")
    lines: list[Line] = []
    after_gap = False
    for number, raw in enumerate(text.strip().splitlines(), 1):
        content = _NUMBERING.sub("", _COMMENT.sub("", re.sub(r"\s{3,}", "  ", raw))).strip()
        if not content.strip("-=_`$ \ufeff"):
            after_gap = True
            continue
        if lines and not after_gap and _runs_on(lines[-1].text, content):
            last = lines.pop()
            overlap = last.text.endswith("=") and content.startswith("=")
            lines.append(Line(last.number, f"{last.text} {content[overlap:]}", last.after_gap))
        else:
            lines.append(Line(number, content, after_gap))
        after_gap = False
        if len(lines) > MAX_LINES:
            raise Unreadable(f"it has more than {MAX_LINES} lines")
    return lines


def _runs_on(line: str, following: str) -> bool:
    if len(line) > MAX_LINE:
        return False
    in_matrix = len(re.findall(r"\\begin\{.?matrix", line)) > len(
        re.findall(r"\\end\{.?matrix", line)
    )
    in_rows = line.endswith(",") and line.count("[") > line.count("]")
    return in_matrix or in_rows or bool(_RUNS_ON.search(line)) or following.lstrip("& ")[:1] == "+"
