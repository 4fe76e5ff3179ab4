"""The command that grades a class."""

import contextlib
import dataclasses
import functools
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import class_options, options
from grader.text import counted

if TYPE_CHECKING:
    from grader.classroom.assignments import Assignment
    from grader.classroom.folder import Classroom
    from grader.classroom.grading import Grader


@click.command()
@click.argument("submissions", type=Path, required=False)
@class_options.assignment
@options.only
@class_options.roster
@class_options.jobs
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
@class_options.no_sandbox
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
    as_json: bool,
    class_dir: Path | None,
    course_path: Path | None,
) -> None:
    """Grade a folder of students, or an LMS's download.

    Only what has changed is judged again. Without SUBMISSIONS, the work that the class already
    holds is brought up to date, in every assignment.
    """
    from grader.classroom import folder
    from grader.judge.workers import core_count

    place, workers = folder.class_folder(class_dir), jobs or core_count()
    if submissions is None and not folder.is_class(place):
        raise click.UsageError("Give SUBMISSIONS: a folder of students, or your LMS's zip.")
    grader = _grader(workers, cluster, no_sandbox)
    every = not (submissions or name or only or as_json or course_path)
    assignments, news = _take_in(
        place, submissions, roster_path, name, only, course_path, workers, every=every
    )
    with folder.open_class(place) as classroom:
        for assignment in assignments:
            if len(assignments) > 1:
                click.secho(f"\n{assignment.name}\n", bold=True)
            judged = _judge(classroom, assignment, grader, no_sandbox)
            _report(classroom, assignment, only, [*news, judged], as_json)


def _take_in(
    place: Path,
    submissions: Path | None,
    roster_path: Path | None,
    name: str | None,
    only: str | None,
    course_path: Path | None,
    workers: int,
    *,
    every: bool,
) -> tuple[list["Assignment"], list[str]]:
    """The assignments to grade, and what there is to tell. Bad input changes nothing."""
    from grader.classroom import choosing, folder, intake, people
    from grader.lms.downloads import open_download
    from grader.lms.rosters import read_roster
    from grader.reports import terminal

    roster = read_roster(roster_path) if roster_path else None
    with contextlib.ExitStack() as stack:
        download = stack.enter_context(open_download(submissions, place)) if submissions else None

        def choose(found: "Classroom | None") -> list["Assignment"]:
            names = found.assignment_names() if found and every else []
            return [
                choosing.choose_assignment(found, download, each, only, course_path, workers)
                for each in names or (name,)
            ]

        with folder.open_if_there(place) as found:
            before = found.assignment_names() if found else []
            assignments = choose(found)
        times, news = intake.times_of(download, roster) if download else ({}, [])
        classroom = stack.enter_context(folder.open_class(place, create=True))
        if found is None:
            news.append(f"Made a new class in {place}.")
        if classroom.assignment_names() != before:  # another command has been quicker
            assignments = choose(classroom)
        if roster:
            people.enrol(classroom.book, roster.people)
        for assignment in assignments:
            choosing.set_assignment(classroom, assignment)
            if download:
                new = intake.take_in(classroom.book, assignment.name, download, times)
                news += terminal.arrivals(download, new)
    return assignments, news


def _grader(workers: int, cluster: str | None, unconfined: bool) -> "Grader":
    from grader.extras import require_extra
    from grader.judge.pool import grade_all
    from grader.sandbox.processes import require_confinement

    if cluster is None:
        if not unconfined:
            require_confinement()
        return functools.partial(grade_all, workers=workers)
    if unconfined:
        raise click.UsageError("A cluster always confines students' code. Leave out --no-sandbox.")
    require_extra("cluster", "distributed")
    from grader.cluster.client import grade_on_cluster

    return functools.partial(grade_on_cluster, address=cluster)


def _judge(
    classroom: "Classroom", assignment: "Assignment", grader: "Grader", unconfined: bool
) -> str:
    from grader.classroom.grading import find_backlog, work_off

    backlog = find_backlog(classroom, assignment, unconfined=unconfined)
    count = len(backlog.items)
    with (
        contextlib.closing(work_off(classroom, backlog, grader)) as finished,
        click.progressbar(
            finished,
            count,
            label="Grading",
            hidden=not (count and sys.stderr.isatty()),
            show_pos=True,
            file=sys.stderr,
        ) as progress,
    ):
        for done, _ in enumerate(progress):
            if not done:
                from grader.reports.refresh import warm_up

                warm_up(assignment)
    if count:
        return f"Graded {counted(count, 'submission')} for {assignment.name}."
    return f"Graded 0 submissions for {assignment.name}: every verdict is up to date."


def _report(
    classroom: "Classroom",
    assignment: "Assignment",
    only: str | None,
    news: list[str],
    as_json: bool,
) -> None:
    from grader.classroom.assignments import teaching_course
    from grader.classroom.standings import standings
    from grader.reports import terminal
    from grader.reports.overview import overview
    from grader.reports.refresh import ReportWriter, moved_grades, refresh, reports_folder

    writer = ReportWriter()
    summary = refresh(classroom, assignment, writer.write)
    news = [*news, *terminal.moves(moved_grades(classroom, summary)), *terminal.remarks(summary)]
    files = {
        "Grades": classroom.folder / "grades.csv",
        "Class page": reports_folder(classroom, assignment) / "class.html",
    }
    news += [f"{title}: {path}" for title, path in files.items() if path not in writer.failures]
    wanted = teaching_course(assignment.course).select(only) if only else []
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
    click.echo("\n".join(news), err=as_json)
    for warning in writer.failures.values():
        click.secho(warning, fg="yellow", err=True)


def _print_json(assignment: str, students: Iterable[dict[str, Any]]) -> None:
    """A student a line, so that a large class is never in memory at once."""
    sys.stdout.write(f'{{"assignment": {json.dumps(assignment)}, "students": [')
    for index, student in enumerate(students):
        sys.stdout.write(f"{',' if index else ''}\n{json.dumps(student)}")
    click.echo("\n]}")
