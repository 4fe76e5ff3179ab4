"""The command that grades a class."""

import dataclasses
import functools
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import class_options, operating, options

if TYPE_CHECKING:
    from grader.classroom.folder import Classroom
    from grader.classroom.grading import Grader
    from grader.reports.overview import Overview


@click.command()
@click.argument("submissions", type=Path, required=False)
@class_options.assignment
@options.only
@class_options.roster
@class_options.jobs
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
@class_options.no_sandbox
@class_options.yes
@options.as_json
@class_options.class_dir
@options.course
def grade(
    submissions: Path | None,
    name: str | None,
    only: str | None,
    roster_path: Path | None,
    jobs: int | None,
    cluster: str | None,
    no_sandbox: bool,
    yes: bool,
    as_json: bool,
    class_dir: Path | None,
    course_path: Path | None,
) -> None:
    """Grade a folder of students, or an LMS's download.

    Only what has changed is judged again. Without SUBMISSIONS, the work that the class already
    holds is brought up to date, in every assignment.
    """
    from grader.classroom import folder
    from grader.operations import grading
    from grader.reports import refresh, wording

    place = folder.class_folder(class_dir)
    if submissions is None and not folder.is_class(place):
        raise click.UsageError("Give SUBMISSIONS: a folder of students, or your LMS's zip.")
    grader = _grader(cluster, no_sandbox)
    who = operating.actor(jobs=jobs, no_sandbox=no_sandbox, yes=yes, grader=grader)
    is_for_all = not (submissions or name or only or as_json or course_path)
    request = grading.GradeRequest(submissions, roster_path, name, only, course_path, is_for_all)
    outcome = operating.with_confirmation(functools.partial(grading.grade, place, request), who)
    summaries = [update.summary for update in outcome.updates if update.graded is not None]
    more: list[str] = []
    with folder.open_class(place) as classroom:
        files = {classroom.folder / "grades.csv": "Grades"}
        for summary in summaries:
            title = summary.assignment.name
            if len(summaries) > 1:
                click.secho(f"\n{title}\n", bold=True)
            _print_grades(classroom, summary, only, as_json)
            remarks = wording.remarks(summary, options.ADVICE)
            more += (f"{title}: {line}" if len(summaries) > 1 else line for line in remarks)
            files[classroom.reports_folder(title) / "class.html"] = "Class page"
        if len(classroom.assignment_names()) > 1:
            files[refresh.term_page_file(classroom)] = "The term"
    more += [f"{title}: {path}" for path, title in files.items() if path not in outcome.unwritten]
    operating.print_outcome(outcome, more, err=as_json)


def _grader(cluster: str | None, unconfined: bool) -> "Grader | None":
    """The function that grades on the cluster, or None for this machine's own cores."""
    from grader.extras import require_extra
    from grader.sandbox.processes import require_confinement

    if cluster is None:
        if not unconfined:
            require_confinement()
        return None
    if unconfined:
        raise click.UsageError("A cluster always confines students' code. Leave out --no-sandbox.")
    require_extra("cluster", "distributed")
    from grader.cluster.client import grade_on_cluster

    return functools.partial(grade_on_cluster, address=cluster)


def _print_grades(
    classroom: "Classroom", summary: "Overview", only: str | None, as_json: bool
) -> None:
    from grader.classroom.standings import standings
    from grader.course import load_source_course
    from grader.reports import terminal
    from grader.reports.overview import overview

    assignment = summary.assignment
    wanted = load_source_course(assignment.course).select(only) if only else []
    shown = standings(classroom.book, assignment)
    if is_part := 0 < len(wanted) < len(assignment.points):
        points = {item.id: assignment.points[item.id] for item in wanted}
        assignment = dataclasses.replace(assignment, points=points)
        shown = (item.part(assignment) for item in shown)
    if as_json:
        _print_json(assignment.name, (item.to_json() for item in shown))
    else:
        summary = overview(assignment, shown) if is_part else summary
        sys.stdout.writelines(f"{line}\n" for line in terminal.table(summary))


def _print_json(assignment: str, students: Iterable[dict[str, Any]]) -> None:
    """Print one student a line, so that a large class is never in memory at once."""
    sys.stdout.write(f'{{"assignment": {json.dumps(assignment)}, "students": [')
    for index, student in enumerate(students):
        sys.stdout.write(f"{',' if index else ''}\n{json.dumps(student)}")
    click.echo("\n]}")
