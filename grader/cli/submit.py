"""The student's command."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.errors import InputError
from grader.text import counted, one_line, some

if TYPE_CHECKING:
    from grader.results import Result
    from grader.submissions import Upload


@click.command()
@click.argument("path", type=Path, default=".")
@click.option("--to", "url", metavar="URL", help="Hand in to a class server: your sign-in link.")
@click.option("--out", type=Path, metavar="FILE", help="By default, beside your folder.")
@click.option("--yes", is_flag=True, help="Do not ask, though an earlier attempt answers more.")
@options.course
def submit(
    path: Path, url: str | None, out: Path | None, yes: bool, course_path: Path | None
) -> None:
    """Check your work, and write the one zip to hand in, or send it to a class server."""
    from grader.classroom.bundles import submission_file, submission_zip, why_empty, work_to_submit
    from grader.files import write_atomically
    from grader.judge.own_work import own_judge
    from grader.learner import workspace
    from grader.submissions import Upload

    if url is not None and out:
        raise click.UsageError("Give --to or --out, not both.")
    # From a chapter's folder, a student still means to hand in the whole assignment.
    root = (workspace.find_workspace(path) or path) if path == Path() else path
    try:
        course, counted_ids = workspace.course_at(path, course_path)
    except InputError:
        if url is None:
            raise
        course = None  # the server checks the work, so a lost course must not keep it from there
    upload = work_to_submit(root, course)
    exercises = course.select(counted_ids) if course else []
    # Without the course, it is for the server to say whether a document answers anything.
    takes_files = course is None or any(item.takes_files for item in exercises)
    if cause := why_empty(root, upload, takes_files):
        raise InputError(f"{cause} Nothing was {'written' if url is None else 'handed in'}.")
    if url is not None:
        upload = _send(root, upload, url, yes)
    else:
        assert course is not None
        target = submission_file(root, out)
        with contextlib.redirect_stdout(sys.stderr), own_judge(course) as judge:
            result = judge.grade(upload if takes_files else Upload(upload.files), exercises)
        _show(result)
        write_atomically(target, submission_zip(upload))
        count = counted(len(upload.files) + len(upload.attachments), "file")
        click.echo(f"Wrote {count} to {target}. Hand in that zip.")
    _name_what_is_no_code(upload)


def _name_what_is_no_code(upload: "Upload") -> None:
    """Name the attachments and omissions. It comes last, so that it stays on the screen."""
    from grader.classroom.bundles import omissions

    if upload.attachments:
        lead = "Besides your code, it holds" if upload.files else "It holds no code, only"
        click.echo(f"{lead} {some(list(upload.attachments), 20)}.")
    for sentence in omissions(upload):
        click.secho(sentence, fg="yellow")


def _send(root: Path, upload: "Upload", url: str, yes: bool) -> "Upload":
    """Send the work unchecked, since the deadline may be seconds away. Returns what was sent."""
    from grader.classroom.bundles import assignment_at, submission_zip, trimmed_to
    from grader.server.client import Client, Lacking
    from grader.server.limits import HAND_IN_BYTES

    client, upload = Client(url, _ask_for_link), trimmed_to(upload, HAND_IN_BYTES)
    assignment, archive = assignment_at(root), submission_zip(upload)
    try:
        receipt = client.hand_in(assignment, archive, anyway=yes)
    except Lacking as refusal:
        click.secho(one_line(str(refusal)), fg="yellow", err=True)
        if not options.is_confirmed("Hand it in all the same?"):
            sys.exit(1)
        receipt = client.hand_in(assignment, archive, anyway=True)
    click.secho(receipt.summary, bold=True)
    if receipt.warning:
        click.secho(receipt.warning, fg="yellow")
    if result := client.public_result(receipt):
        click.echo("\nOn the public cases:")
        _show(result)
    else:
        click.echo(f"Its public results are not ready. They will be at {client.page_of(receipt)}")
    return upload


def _ask_for_link() -> str:
    if token := os.environ.get("MLKATA_TOKEN"):
        return token
    if not sys.stdin.isatty():
        raise InputError("Give --to your whole sign-in link, or set MLKATA_TOKEN to it.")
    return str(click.prompt("Your sign-in link", hide_input=True))


def _show(result: "Result") -> None:
    from grader.learner.terminal import print_marks, total

    print_marks(result)
    click.secho(f"\n{total(result)}", bold=True)
    if untouched := [mark.id for mark in result.marks if mark.verdict.status == "todo"]:
        click.secho(f"Untouched, so worth nothing: {some(untouched, 10)}.", fg="yellow")
