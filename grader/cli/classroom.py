"""The instructor's commands before and after grading."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import class_options, operating, options
from grader.text import counted, one_line

if TYPE_CHECKING:
    from grader.classroom.assignments import Assignment

_KINDS = ("csv", "feedback", "similarity", "work")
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
@click.option("--install-from", metavar="SOURCE", help="Where a notebook gets mlkata, for pip.")
@class_options.roster
@class_options.yes
@class_options.class_dir
@options.course
def release(
    name: str,
    only: str | None,
    due: str | None,
    notebooks: bool,
    install_from: str | None,
    roster_path: Path | None,
    yes: bool,
    class_dir: Path | None,
    course_path: Path | None,
) -> None:
    """Set an assignment, and write the zip for the students."""
    from grader.classroom import folder, times
    from grader.operations import assignments

    place = folder.class_folder(class_dir)
    deadline = times.parse_time(due) if due else None
    if due and deadline and deadline.tzinfo is None:
        deadline = times.parse_time(due, times.local_zone())
    wanted = assignments.ReleaseRequest(
        name, only, deadline, notebooks, roster_path, course_path, install_from
    )
    operation = functools.partial(assignments.release, place, wanted)
    assignment, outcome = operating.with_confirmation(operation, operating.actor(yes=yes))
    when = f", due {times.show_time(assignment.due)}" if assignment.due else ""
    with folder.open_class(place) as classroom:
        click.echo(f"{assignment.name}: {counted(len(assignment.points), 'exercise')}{when}.")
        click.echo(f"Give the students {classroom.release_file(assignment.name)}")
        click.echo(f"Points and late policy: {classroom.assignment_file(assignment.name)}")
    _list_data(assignment, notebooks or bool(assignment.notebooks))
    operating.print_outcome(outcome)


def _list_data(assignment: "Assignment", notebooks: bool) -> None:
    from grader.classroom.releases import released_data
    from grader.course.data import show_size

    if files := released_data(assignment):
        click.echo("Data that it ships:")
    for file in files:
        line = f"  {one_line(file.path)}  {show_size(file.size)}"
        if notebooks and file.is_large:
            line += "  (too large for the notebook: on Colab, students upload it too)"
        click.echo(line)


@click.command()
@click.argument("student")
@click.argument("exercise", default="")
@click.option("--score", type=float, help="For EXERCISE, or else the final total.")
@click.option("--comment", metavar="TEXT", help="The student reads it on the feedback page.")
@click.option("--extension", metavar="TIME", help="This student's own deadline.")
@click.option("--excuse", "excused", flag_value=True, default=None, help="Excuse the student.")
@click.option("--handed-in", metavar="TIME", help="When the attempt that counts was handed in.")
@click.option("--attempt", type=int, metavar="N", help="Count this attempt.")
@click.option("--team", metavar="NAME", help='Their team on this assignment, or "" for none.')
@click.option("--extra-slip-days", type=int, metavar="N", help="For the term, beyond the class's.")
@click.option("--clear", type=click.Choice(list(_CLEARED)), multiple=True, help="Take one back.")
@class_options.no_sandbox
@class_options.assignment
@class_options.class_dir
@options.course
def adjust(
    student: str,
    exercise: str,
    team: str | None,
    extra_slip_days: int | None,
    clear: tuple[str, ...],
    no_sandbox: bool,
    name: str | None,
    class_dir: Path | None,
    course_path: Path | None,
    **given: Any,
) -> None:
    """Set a score, a comment, an extension or an excusal. It survives every regrade.

    With no option, show the student's scores, attempts and history.
    """
    from grader.classroom.folder import class_folder
    from grader.operations import adjusting, policy
    from grader.reports import terminal

    changes: dict[Any, Any] = {_CLEARED[what]: None for what in clear}
    changes |= {kind: value for kind, value in given.items() if value is not None}
    place, who = class_folder(class_dir), operating.actor(no_sandbox=no_sandbox)
    if sum([team is not None, extra_slip_days is not None, bool(changes or exercise)]) > 1:
        raise click.UsageError("Give --team and --extra-slip-days each in a command of its own.")
    if team is not None:
        operating.print_outcome(policy.set_team(place, name, student, team, who))
    elif extra_slip_days is not None:
        operating.print_outcome(policy.set_extra_slip_days(place, student, extra_slip_days, who))
    else:
        standing, outcome = adjusting.adjust(
            place, name, student, {exercise: changes}, who, course_path
        )
        click.echo("\n".join(terminal.student_summary(standing)))
        advice = dict.fromkeys(options.ADVICE[hold.remedy] for hold in standing.holds)
        operating.print_outcome(outcome, advice)


@click.command()
@click.option("--sheet", type=Path, metavar="FILE", help="Fill in a copy of your LMS's sheet.")
@click.option("--column", metavar="TITLE", help="The sheet's column, if that is unclear.")
@click.option("--out-of", type=float, metavar="N", help="That column's maximum, if it states none.")
@click.option("--csv", is_flag=True, help="A table with a column for each exercise.")
@click.option("--feedback", is_flag=True, help="A page for each student, and Moodle's zip.")
@click.option("--similarity", is_flag=True, help="A page of answers that match.")
@click.option("--work", is_flag=True, help="The files of every attempt.")
@click.option("--gradescope", is_flag=True, help="An autograder to upload to Gradescope.")
@click.option(
    "--minutes", type=click.IntRange(1), metavar="N", help="Its timeout in Gradescope; 10 at first."
)
@class_options.no_sandbox
@click.option("--out", type=Path, metavar="DIR", help="By default, under the class's reports/.")
@class_options.assignment
@class_options.class_dir
@options.course
def export(
    sheet: Path | None,
    column: str | None,
    out_of: float | None,
    gradescope: bool,
    minutes: int | None,
    no_sandbox: bool,
    out: Path | None,
    name: str | None,
    class_dir: Path | None,
    course_path: Path | None,
    **wanted: bool,
) -> None:
    """Write grades and reports. With no option: --csv, --feedback and --similarity."""
    from grader.classroom import choosing, folder
    from grader.operations import exporting

    if (column or out_of is not None) and not sheet:
        raise click.UsageError("--column and --out-of need --sheet.")
    if minutes and not gradescope:
        raise click.UsageError("--minutes needs --gradescope.")
    place, kinds = folder.class_folder(class_dir), [kind for kind in _KINDS if wanted[kind]]
    if gradescope:
        from grader.integrations.gradescope.autograder import write_autograder

        with folder.open_class(place) as classroom:
            assignment = choosing.chosen_assignment(classroom, name, course_path)
            target = out or classroom.reports_folder(assignment.name)
            click.echo(write_autograder(classroom, assignment, target, minutes or 10))
    if not (sheet or kinds or gradescope):
        kinds = ["csv", "feedback", "similarity"]
    if sheet or kinds:
        request = exporting.ExportRequest(kinds, sheet, column, out_of, out, course_path)
        operating.print_outcome(
            *exporting.export(place, name, request, operating.actor(no_sandbox=no_sandbox))
        )
