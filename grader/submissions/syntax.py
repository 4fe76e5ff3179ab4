"""Parses a file so that a syntax error costs only the top-level statement that holds it."""

import ast
import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass

_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MAX_REPARSED = 5_000_000
"""How many characters recovery may parse. After that, the rest counts as broken."""


@dataclass(frozen=True)
class Broken:
    """Lines that are not Python."""

    line: int
    text: str
    error_line: int
    error: str


def statements(text: str, lines_above: int = 0) -> Iterator[ast.stmt | Broken]:
    whole = parse_whole(text, lines_above)
    if isinstance(whole, list):
        yield from whole
        return
    lines = [line + "\n" for line in text.split("\n")]
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or (_STARTS_A_STATEMENT.match(line) and not lines[index - 1].startswith("@"))
    ] + [len(lines)]
    position = spent = 0

    def parse(first: int, end: int) -> list[ast.stmt] | Broken:
        nonlocal spent
        chunk = "".join(lines[starts[first] : starts[end]])
        spent += len(chunk) + starts[first]
        return parse_whole(chunk, lines_above + starts[first])

    last = len(starts) - 1
    while position < last:
        rest = parse(position, last)
        if isinstance(rest, list) or spent > _MAX_REPARSED:
            yield from rest if isinstance(rest, list) else [rest]
            return
        # The culprit starts at or above the error: an unclosed quote is reported far below.
        reported = bisect.bisect_left(starts, rest.error_line - lines_above) - 1
        culprit = min(max(reported, position), last - 1)
        while isinstance(before := parse(position, culprit), Broken):
            culprit = position if spent > _MAX_REPARSED else culprit - 1
        yield from before
        alone = parse(culprit, culprit + 1)
        yield from alone if isinstance(alone, list) else [alone]
        position = culprit + 1


def parse_whole(text: str, lines_above: int = 0) -> list[ast.stmt] | Broken:
    # Blank lines are the quick way to number the lines, unless they far outweigh the text.
    blank = lines_above if lines_above < 20 * len(text) else 0
    shift = lines_above - blank
    try:
        tree = ast.parse("\n" * blank + text)
        return (ast.increment_lineno(tree, shift) if shift else tree).body
    except SyntaxError as error:
        line = error.lineno + shift if error.lineno else lines_above + 1
        return Broken(lines_above + 1, text, line, f"{type(error).__name__}: {error.msg}")
    except (ValueError, RecursionError, MemoryError):
        return Broken(lines_above + 1, text, lines_above + 1, "It is nested too deeply for Python.")
