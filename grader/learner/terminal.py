"""Shows verdicts in a terminal. Plain text: importing rich would slow every check."""

import itertools
import shutil
import textwrap

import click

from grader.results import Mark, Result
from grader.text import counted

_COLOURS = {"passed": "green", "todo": None, "review": "yellow"}
_INDENT = " " * 4


def print_result(result: Result) -> None:
    for is_todo, group in itertools.groupby(result.marks, lambda m: m.verdict.status == "todo"):
        marks = list(group)
        if is_todo and len(marks) > 3:
            click.echo(f"{'todo':8} {marks[0].id} and {len(marks) - 1} more")
        else:
            for mark in marks:
                _print_mark(mark)
    passed = sum(mark.verdict.status == "passed" for mark in result.marks)
    pending = f" {result.pending} pending review." if result.pending else ""
    click.secho(
        f"\n{passed} of {counted(len(result.marks), 'exercise')} passed: "
        f"{result.score:g} of {result.max_score:g} points.{pending}",
        bold=True,
    )


def _print_mark(mark: Mark) -> None:
    verdict = mark.verdict
    status = click.style(f"{verdict.status:8}", fg=_COLOURS.get(verdict.status, "red"), bold=True)
    click.echo(f"{status} {mark.id}  {mark.score:g}/{mark.max_score:g}")
    width = min(shutil.get_terminal_size().columns, 100)
    for line in verdict.message.splitlines():
        hanging = _INDENT * (3 if line.startswith(" ") else 1)
        click.echo(textwrap.fill(line, width, initial_indent=_INDENT, subsequent_indent=hanging))
    if verdict.message and verdict.status not in ("passed", "todo"):
        click.echo()
