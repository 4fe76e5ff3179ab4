"""The student's command."""

import contextlib
import sys
from pathlib import Path

import click

from grader.cli import options
from grader.errors import InputError
from grader.text import counted, listed


@click.command()
@click.argument("path", type=Path, default=".")
@click.option("--out", type=Path, metavar="FILE", help="By default, beside your folder.")
@options.course
def submit(path: Path, out: Path | None, course_path: Path | None) -> None:
    """Check your work, and write the one zip to hand in."""
    from grader.classroom.bundles import submission_file, zipped
    from grader.files import write_whole
    from grader.judge.own_work import own_judge
    from grader.learner import workspace
    from grader.learner.terminal import print_marks, total
    from grader.submissions import read_path

    course, counted_here = workspace.course_at(path, course_path)
    # From a chapter's folder, a student still means to hand in the whole assignment.
    root = (workspace.find_workspace(path) or path) if path == Path() else path
    upload = read_path(root)
    if not upload.files:
        cause = upload.problems[0] if upload.problems else f"{root} holds no .py file or notebook."
        raise InputError(f"{cause} Nothing was written.")
    target = submission_file(root, out)
    with contextlib.redirect_stdout(sys.stderr), own_judge(course) as judge:
        result = judge.grade(upload, course.select(counted_here))
    print_marks(result)
    click.secho(f"\n{total(result)}", bold=True)
    write_whole(target, zipped(upload.files.items()))
    warnings = [f"Left out: {problem}" for problem in upload.problems]
    if untouched := [mark.id for mark in result.marks if mark.verdict.status == "todo"]:
        more = [f"{len(untouched) - 10} more"] * (len(untouched) > 10)
        warnings.append(f"Untouched, so worth nothing: {listed(untouched[:10] + more)}.")
    for warning in warnings:
        click.secho(warning, fg="yellow")
    click.echo(f"Wrote {counted(len(upload.files), 'file')} to {target}. Hand in that zip.")
