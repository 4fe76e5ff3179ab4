"""The commands for a course that is run with nbgrader."""

from pathlib import Path

import click

from grader.cli import options, shell
from grader.files import shown_path
from grader.text import counted, one_line, shorten, some


@click.group()
def nbgrader() -> None:
    """Set and grade assignments in an nbgrader course's folder."""


@nbgrader.command()
@click.argument("assignment")
@click.option(
    "--only", metavar="IDS", required=True, help="Exercise ids or chapter names, comma-separated."
)
@options.course
def source(assignment: str, only: str, course_path: Path | None) -> None:
    """Write an assignment's source notebooks, one for each chapter."""
    from grader.course import load_source_course
    from grader.integrations.nbgrader.config import add_plugins, load_settings
    from grader.integrations.nbgrader.source import write_source

    course = load_source_course(course_path)
    exercises = course.select(only)
    settings = load_settings(assignment)
    for path in write_source(settings, course, exercises):
        click.echo(one_line(shown_path(path)))
    if changed := add_plugins(settings):
        click.echo(f"{changed}: added the lines that keep work under review from counting as 0.")
    points = counted(sum(exercise.points for exercise in exercises), "point")
    click.echo(f"{counted(len(exercises), 'exercise')}, {points}. Next:\n")
    click.echo(f"    nbgrader generate_assignment {shell.quoted(assignment)}")


@nbgrader.command()
@click.argument("assignment")
@click.option("--no-sandbox", is_flag=True, help="Where there is none, run the code unconfined.")
@options.course
def autograde(assignment: str, no_sandbox: bool, course_path: Path | None) -> None:
    """Grade submitted/ into gradebook.db and autograded/, in the sandbox."""
    from grader.integrations.nbgrader.config import load_settings
    from grader.sandbox.processes import require_confinement

    if not no_sandbox:
        require_confinement()
    settings = load_settings(assignment)
    from grader.integrations.nbgrader.autograde import autograde as grade  # needs the extra

    report = grade(settings, course_path, no_sandbox)
    lines = [f"Graded {counted(report.graded, 'submission')} for {assignment}."]
    lines += [f"{student}: {shorten(text, 500)}" for student, text in sorted(report.remarks)]
    if report.foreign:
        lines.append(
            f"Not run, as they are not mlkata's test cells: {some(report.foreign)}. Score them in "
            "the formgrader, or run `nbgrader autograde --force`, which has no sandbox."
        )
    if waiting := sorted(report.waiting):
        lines.append(
            f"Needs a manual grade in the formgrader: {some(waiting, 10)}. "
            "Until then, nbgrader's pages count a cell without a score as 0."
        )
    click.echo("\n".join(map(one_line, lines)))
