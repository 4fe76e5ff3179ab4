"""The author's commands."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from grader.cli import options, shell
from grader.course import SourceCourse, load_source_course
from grader.course.loading import find_course
from grader.errors import InputError
from grader.text import counted, printable


def _authored_course(chosen: Path | None) -> SourceCourse:
    """The chosen course, else the one that the current folder is in, else the bundled one."""
    around = filter(None, map(find_course, (Path.cwd(), *Path.cwd().parents)))
    return load_source_course(chosen or next(around, None))


@click.command()
@click.argument("directory", type=Path, metavar="[DIR]", required=False)
@options.course
def new(directory: Path | None, course_path: Path | None) -> None:
    """Make a small course of your own to build on.

    It goes in DIR, or where --course says, or else in the current folder.
    """
    from grader.authoring.new import new_course

    if directory and course_path and directory.resolve() != course_path.resolve():
        raise InputError("DIR and --course both say where the new course goes. Give one of them.")
    new_course(directory := directory or course_path or Path())
    place = shell.quoted(directory)
    click.echo(f"Made a course in {place}. Its README.md says what is where. To prove it:\n")
    click.echo(shell.commands_in(directory, "mlkata verify"))


@click.command()
@options.only
@options.course
def build(only: str | None, course_path: Path | None) -> int:
    """Cut exercises/ and solutions/ from the course's source."""
    from grader.authoring.build import build as build_course
    from grader.authoring.build import leftovers
    from grader.authoring.lint import lint_course

    course = _authored_course(course_path)
    exercises = course.select(only)
    if faults := _print_findings(lint_course(course, exercises))[0]:
        click.echo(f"{counted(faults, 'fault')}. Nothing was written.")
        return 1
    states = build_course(course, exercises)
    for path, state in states.items():
        if state == "edited":
            click.echo(f"Kept {path}, which was edited. Move it away to get a new one.")
    for path in leftovers(course, exercises):
        click.echo(f"Kept {path}, which was edited. Its chapter is gone: move it away.")
    written = sum(state in ("missing", "outdated") for state in states.values())
    click.echo(f"Wrote {counted(written, 'file')}.")
    return 0


@click.command()
@options.only
@click.option("--seeds", type=click.IntRange(1), default=1, help="How many class seeds to try.")
@click.option("--strict", is_flag=True, help="Fail on advice too.")
@options.course
def verify(only: str | None, seeds: int, strict: bool, course_path: Path | None) -> int:
    """Prove that solutions pass, stubs fail and mistakes are caught."""
    from grader.authoring.verify import verify as verify_course

    course = _authored_course(course_path)
    exercises = course.select(only)
    faults, advice = _print_findings(verify_course(course, exercises, seeds))
    more = f", {counted(advice, 'piece')} of advice" if advice else ""
    click.echo(f"{counted(len(exercises), 'exercise')}, {counted(faults, 'fault')}{more}.")
    return 1 if faults or (strict and advice) else 0


def _print_findings(findings: Iterable[str]) -> tuple[int, int]:
    """Print the findings, and return the number of faults and the number of pieces of advice."""
    from grader.course.findings import Advice

    faults = advice = 0
    for finding in findings:
        if isinstance(finding, Advice):
            advice += 1
            text = finding.replace(": ", ": advice: ", 1)
        else:
            faults += 1
            text = finding
        text = text.replace(f"{Path.cwd()}{os.sep}", "")
        click.echo(f"{printable(text).rstrip()}\n")
    return faults, advice
