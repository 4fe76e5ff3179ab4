"""Shows verdicts, hints and progress in a terminal. Plain text: rich would slow every check."""

import itertools
import os
import shutil
import textwrap
from collections.abc import Mapping, Sequence

import click

from grader.course import Exercise
from grader.results import DONE, Mark, Result
from grader.text import counted

_COLOURS = {
    "passed": "green",
    "answered": "cyan",
    "todo": None,
    "review": "yellow",
    "edited": "yellow",
}
_INDENT = " " * 4


def print_marks(result: Result) -> None:
    for is_todo, group in itertools.groupby(result.marks, lambda m: m.verdict.status == "todo"):
        marks = list(group)
        if is_todo and len(marks) > 3:
            click.echo(f"{_status('todo')} {marks[0].id} and {len(marks) - 1} more")
        else:
            for mark in marks:
                print_mark(mark)


def print_mark(mark: Mark) -> None:
    verdict = mark.verdict
    click.echo(f"{_status(verdict.status)} {mark.id}  {mark.points}")
    print_indented(verdict.message)
    if verdict.message and verdict.status not in (*DONE, "todo"):
        click.echo()


def total(result: Result) -> str:
    passed = sum(mark.verdict.status == "passed" for mark in result.marks)
    pending = f" {result.pending} could not be judged." if result.pending else ""
    if answered := result.answered:
        points = counted(sum(mark.max_score - mark.score for mark in answered), "point")
        pending = f" {len(answered)} answered, for up to {points} more.{pending}"
    return (
        f"{passed} of {counted(len(result.marks), 'exercise')} passed: "
        f"{result.score:g} of {result.max_score:g} points.{pending}"
    )


def tally(exercises: Sequence[Exercise], statuses: Mapping[str, str]) -> str:
    own = [statuses[item.id] for item in exercises]
    passed, answered = own.count("passed"), own.count("answered")
    text = f"{passed} of {len(own)} passed" + (f", {answered} answered" if answered else "")
    if len(core := [statuses[item.id] for item in exercises if item.is_core]) < len(exercises):
        text += f" (core: {sum(status in DONE for status in core)} of {len(core)})"
    return text


def print_indented(text: str) -> None:
    if text:
        click.echo(wrapped(text, _INDENT, _width()))


def wrapped(text: str, margin: str, width: int) -> str:
    """Wrap text. The continuation of an indented line, such as a value, is indented further."""
    return "\n".join(
        _filled(line, width, margin, margin + 2 * _INDENT if line.startswith(" ") else margin)
        for line in text.splitlines()
    )


def print_hints(exercise: Exercise, taken: int) -> None:
    if not exercise.hints:
        click.echo(f"{exercise.id} has no hints.")
    for number, hint in enumerate(exercise.hints[:taken], 1):
        label = f"Hint {number} of {len(exercise.hints)}: "
        click.echo(_filled(" ".join(hint.split()), _width(), label, " " * len(label)))


def print_chapters(
    exercises: Sequence[Exercise], statuses: Mapping[str, str], current: Exercise | None = None
) -> None:
    """Progress by chapter. With a `current` exercise, only its own chapter is spelt out."""
    for chapter, group in itertools.groupby(exercises, lambda item: item.chapter):
        own = list(group)
        count = tally(own, statuses) if statuses else counted(len(own), "exercise")
        click.echo(f"{click.style(f'{chapter.name:24}', bold=True)} {count}")
        if current is None or current in own:
            for item in own:
                pointer = "  > " if item == current else _INDENT
                status = f"{_status(statuses[item.id])} " if statuses else ""
                facts = f"{item.kind:10} {item.points:<2g} {item.level}"
                click.echo(f"{pointer}{status}{item.id:36} {facts}".rstrip())


def _status(status: str) -> str:
    colour = None if os.environ.get("NO_COLOR") else _COLOURS.get(status, "red")
    return click.style(f"{status:8}", fg=colour, bold=status != "todo")


def _width() -> int:
    return min(max(shutil.get_terminal_size().columns, 40), 100)


def _filled(line: str, width: int, first: str, hanging: str) -> str:
    return textwrap.fill(
        line, width, initial_indent=first, subsequent_indent=hanging, break_on_hyphens=False
    )
