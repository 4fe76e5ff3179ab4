"""The learner's commands."""

import contextlib
import itertools
import sys
from pathlib import Path

import click

from grader.cli import options
from grader.errors import InputError
from grader.learner import workspace
from grader.text import counted


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@options.course
def start(directory: Path, course_path: Path | None) -> None:
    """Make a workspace with lessons and stubs."""
    course, _ = workspace.course_at(directory, course_path)
    states = list(workspace.start(directory, course).values())
    written = states.count("missing") + states.count("outdated")
    click.echo(f"Wrote {counted(written, 'file')} to {directory}. Run `mlkata check` in there.")


@click.command()
@click.argument("path", type=Path, default=".")
@options.only
@options.as_json
@options.course
def check(path: Path, only: str | None, as_json: bool, course_path: Path | None) -> int:
    """Check your answers in a folder, .py, .ipynb or .zip."""
    from grader.judge.own_work import own_judge
    from grader.learner.terminal import print_result
    from grader.submissions import read_path

    course, counted_here = workspace.course_at(path, course_path)
    exercises = course.select(counted_here if only is None else only)
    upload = read_path(path)
    if path.is_dir() and not (upload.files or upload.problems):
        raise InputError(f"{path} holds no .py file or notebook. `mlkata start DIR` makes some.")
    with contextlib.redirect_stdout(sys.stderr), own_judge(course) as judge:
        result = judge.grade(upload, exercises)
    if as_json:
        options.print_json(result.to_json())
    else:
        print_result(result)
    return 0 if result.all_passed else 1


@click.command("list")
@options.as_json
@options.course
def list_exercises(as_json: bool, course_path: Path | None) -> None:
    """List the exercises, by chapter."""
    course, counted_here = workspace.course_at(Path.cwd(), course_path)
    exercises = course.select(counted_here)
    if as_json:
        options.print_json(
            [
                {
                    "id": item.id,
                    "chapter": item.chapter.name,
                    "kind": item.kind,
                    "points": item.points,
                }
                for item in exercises
            ]
        )
        return
    for chapter, own in itertools.groupby(exercises, lambda item: item.chapter):
        click.secho(chapter.name, bold=True)
        for item in own:
            click.echo(f"    {item.id:36} {item.kind:11} {item.points:g}")
