"""What the instructor's commands share: running an operation, and printing its outcome."""

import dataclasses
import functools
import getpass
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import click

from grader.cli import options
from grader.errors import Needs
from grader.text import one_line

if TYPE_CHECKING:
    from grader.classroom.grading import Grader
    from grader.operations.updating import Actor
    from grader.reports.outcome import Outcome

Value = TypeVar("Value")


def actor(
    *,
    jobs: int | None = None,
    no_sandbox: bool = False,
    yes: bool = False,
    grader: "Grader | None" = None,
) -> "Actor":
    from grader.judge.pool import grade_all
    from grader.judge.workers import core_count
    from grader.operations.updating import Actor

    workers = jobs or core_count()
    grader = grader or functools.partial(grade_all, workers=workers)
    return Actor(_user(), grader, workers, no_sandbox, yes, _with_progress)


def with_confirmation(operation: Callable[["Actor"], Value], who: "Actor") -> Value:
    """Run the operation. If it asks for confirmation and gets it, run it again."""
    try:
        return operation(who)
    except Needs as need:
        if need.field != "confirmation":
            raise
        click.secho(one_line(need.cause), fg="yellow", err=True)
    if not options.is_confirmed("Go on?"):
        sys.exit(2)
    return operation(dataclasses.replace(who, is_confirmed=True))


def print_outcome(outcome: "Outcome", more: Iterable[str] = (), *, err: bool = False) -> None:
    from grader.reports import wording

    if lines := [*wording.told(outcome, options.ADVICE), *wording.moves(outcome.moves), *more]:
        click.echo("\n".join(lines), err=err)
    for warning in wording.warnings(outcome):
        click.secho(warning, fg="yellow", err=True)


def _with_progress(finished: Iterable[int], count: int) -> Iterator[int]:
    is_hidden = not (count and sys.stderr.isatty())
    with click.progressbar(
        finished, count, label="Grading", hidden=is_hidden, show_pos=True, file=sys.stderr
    ) as progress:
        yield from progress


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
