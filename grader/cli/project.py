"""The command that runs a chapter's project."""

from pathlib import Path

import click

from grader.cli import options
from grader.files import shown_path, write_whole
from grader.learner.findings import print_faults, print_findings, print_projects
from grader.learner.workspace import course_at, find_workspace, read_work
from grader.projects.catalogue import find_project, some_projects
from grader.text import one_line


@click.command()
@click.argument("name", required=False)
@click.argument("path", type=Path, required=False)
@options.course
def project(name: str | None, path: Path | None, course_path: Path | None) -> int:
    """Put your functions to work on data, and draw the result.

    With no NAME it lists the projects. PATH holds your answers, if the workspace does not.
    """
    here = Path.cwd()
    path = path or find_workspace(here) or here
    course, _ = course_at(path, course_path)
    if name is None:
        print_projects(some_projects(course))
        return 0
    chosen = find_project(course, name)
    from grader.judge.own_work import own_judge
    from grader.submissions import Submission

    work = Submission(read_work(path), course.ids)
    with own_judge(course) as judge:
        from grader.projects.running import Refused, run_project

        outcome = run_project(judge, chosen, dict.fromkeys(sorted(chosen.calls), work))
    if isinstance(outcome, Refused):
        print_faults(outcome.faults)
        return 1
    root = find_workspace(path)
    picture = (root / chosen.chapter.folder.name if root else here) / chosen.picture_name
    print_findings(chosen, outcome.findings)
    write_whole(picture, outcome.png)
    click.echo(f"\nThe picture: {one_line(shown_path(picture))}")
    return 0
