"""The instructor's commands before and after grading."""

import getpass
from pathlib import Path
from typing import Any

import click

from grader.cli import class_options, options
from grader.text import counted

_CLEARED = {
    "score": "score",
    "comment": "comment",
    "extension": "extension",
    "excuse": "excused",
    "handed-in": "handed_in",
    "attempt": "attempt",
}


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@options.only
@click.option("--due", metavar="TIME", help='Such as "2026-03-02 23:59 America/New_York".')
@click.option("--notebooks", is_flag=True, help="Give notebooks in place of .py files.")
@class_options.roster
@class_options.class_dir
@options.course
def release(
    name: str,
    only: str | None,
    due: str | None,
    notebooks: bool,
    roster_path: Path | None,
    class_dir: Path | None,
    course_path: Path | None,
) -> None:
    """Set an assignment, and write the zip for the students."""
    from grader.classroom import folder, releases, times
    from grader.classroom.choosing import set_assignment
    from grader.classroom.people import enrol
    from grader.files import write_whole
    from grader.lms.rosters import read_roster

    place = folder.class_folder(class_dir)
    deadline = times.parse_time(due) if due else None
    if due and deadline and deadline.tzinfo is None:
        deadline = times.parse_time(due, times.local_zone())
    roster = read_roster(roster_path) if roster_path else None
    with folder.open_if_there(place) as found:
        assignment = releases.plan_release(found, name, only, deadline, course_path)
    content = releases.bundle(assignment, notebooks=notebooks)
    with folder.open_class(place, create=True) as classroom:
        set_assignment(classroom, assignment)
        if roster:
            enrol(classroom.book, roster.people)
        write_whole(target := releases.release_file(classroom, assignment.name), content)
        when = f", due {times.show_time(assignment.due)}" if assignment.due else ""
        click.echo(f"{assignment.name}: {counted(len(assignment.points), 'exercise')}{when}.")
        click.echo(f"Give the students {target}")
        click.echo(f"Points and late policy: {classroom.assignment_file(assignment.name)}")


@click.command()
@click.argument("student")
@click.argument("exercise", default="")
@click.option("--score", type=float, help="For EXERCISE, or else the final total.")
@click.option("--comment", metavar="TEXT", help="The student reads it on the feedback page.")
@click.option("--extension", metavar="TIME", help="This student's own deadline.")
@click.option("--excuse", "excused", flag_value=True, default=None, help="Excuse the student.")
@click.option("--handed-in", metavar="TIME", help="When the attempt that counts was handed in.")
@click.option("--attempt", type=int, metavar="N", help="Count this attempt.")
@click.option("--clear", type=click.Choice(list(_CLEARED)), multiple=True, help="Take one back.")
@class_options.assignment
@class_options.class_dir
@options.course
def adjust(
    student: str,
    exercise: str,
    clear: tuple[str, ...],
    name: str | None,
    class_dir: Path | None,
    course_path: Path | None,
    **given: Any,
) -> None:
    """Set a score, a comment, an extension or an excusal. It survives every regrade.

    With no option, show the student's scores, attempts and history.
    """
    from grader.classroom import adjusting, choosing, folder
    from grader.classroom.people import Directory
    from grader.reports import terminal
    from grader.reports.refresh import ReportWriter, refresh

    changes: dict[Any, Any] = {_CLEARED[what]: None for what in clear}
    changes |= {kind: value for kind, value in given.items() if value is not None}
    with folder.open_class(folder.class_folder(class_dir)) as classroom:
        book, assignment = classroom.book, choosing.chosen_assignment(classroom, name, course_path)
        student = Directory(book).meant_by(student)
        standing = adjusting.adjust(book, assignment, student, exercise, changes, _user())
        click.echo("\n".join(terminal.dossier(standing)))
        if changes:
            if book.announced(assignment.name):
                book.announce(assignment.name, {student: standing.grade})
            writer = ReportWriter()
            refresh(classroom, assignment, writer.write)
            for warning in writer.failures.values():
                click.secho(warning, fg="yellow", err=True)


@click.command()
@click.option("--sheet", type=Path, metavar="FILE", help="Fill in a copy of your LMS's sheet.")
@click.option("--column", metavar="TITLE", help="The sheet's column, if that is unclear.")
@click.option("--csv", is_flag=True, help="A table with a column for each exercise.")
@click.option("--feedback", is_flag=True, help="A page for each student, and Moodle's zip.")
@click.option("--similarity", is_flag=True, help="A page of answers that match.")
@click.option("--work", is_flag=True, help="The code of every attempt.")
@click.option("--gradescope", is_flag=True, help="An autograder to upload to Gradescope.")
@click.option("--out", type=Path, metavar="DIR", help="By default, under the class's reports/.")
@class_options.assignment
@class_options.class_dir
@options.course
def export(
    sheet: Path | None,
    column: str | None,
    gradescope: bool,
    out: Path | None,
    name: str | None,
    class_dir: Path | None,
    course_path: Path | None,
    **wanted: bool,
) -> None:
    """Write grades and reports. With no option: --csv, --feedback and --similarity."""
    from grader.classroom import choosing, folder
    from grader.reports import exports
    from grader.reports.refresh import reports_folder

    if column and not sheet:
        raise click.UsageError("--column needs --sheet.")
    kinds = [kind for kind in exports.WRITERS if wanted[kind]]
    with folder.open_class(folder.class_folder(class_dir)) as classroom:
        assignment = choosing.chosen_assignment(classroom, name, course_path)
        out = out or reports_folder(classroom, assignment)
        if gradescope:
            from grader.integrations.gradescope.autograder import write_autograder

            click.echo(write_autograder(assignment, classroom.seed, out))
            if not (sheet or kinds):
                return
        exports.require_work(classroom, assignment)
        if sheet:
            click.echo(exports.write_sheet(classroom, assignment, out, sheet, column))
        for kind in kinds or ([] if sheet else ["csv", "feedback", "similarity"]):
            click.echo(exports.WRITERS[kind](classroom, assignment, out))
        if warning := exports.outdated(classroom, assignment):
            click.secho(warning, fg="yellow", err=True)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
