"""The command that runs a chapter's project."""

import sys
from pathlib import Path

import click

from grader.cli import options
from grader.course import Course
from grader.files import shown_path, write_atomically
from grader.learner.own_projects import own_version
from grader.learner.project_output import print_faults, print_findings, print_projects
from grader.learner.workspace import course_at, find_workspace, read_work
from grader.projects.catalogue import Project, find_project, some_projects
from grader.projects.practice import FOLDER, own_script
from grader.text import one_line


@click.command()
@click.argument("name", required=False)
@click.argument("path", type=Path, required=False)
@options.course
def project(name: str | None, path: Path | None, course_path: Path | None) -> int:
    """Put your functions to work on data, and draw the result.

    With no NAME it lists the projects. NAME may be a script of your own. PATH holds your answers,
    if the workspace does not.
    """
    own = None if path else find_workspace(Path.cwd())
    path = path or own or Path.cwd()
    course, _ = course_at(path, course_path)
    if name is None:
        print_projects(some_projects(course))
        return 0
    if name.endswith(".py") and Path(name).is_file():
        return _run(course, own_script(course, Path(name).resolve()), path)
    # A script runs outside the sandbox, so none is taken from work that PATH names.
    return _run(course, own_version(course, find_project(course, name), own), path)


def run_script(script: str) -> None:
    """What `python projects/project_NAME.py` does, from any folder."""
    from grader.cli import main

    path = Path(script).resolve()
    sys.argv[1:] = ["project", str(path), str(find_workspace(path) or path.parent)]
    main()


def _run(course: Course, chosen: Project, path: Path) -> int:
    from grader.judge.own_work import own_judge
    from grader.submissions import Submission

    work = Submission(read_work(path), course.ids)
    with own_judge(course) as judge:
        from grader.projects.running import ProjectBlocked, run_project

        outcome = run_project(judge, chosen, dict.fromkeys(sorted(chosen.calls), work))
    if isinstance(outcome, ProjectBlocked):
        print_faults(outcome.faults)
        return 1
    root = find_workspace(path)
    picture = chosen.picture_in(root) if root else Path.cwd() / chosen.picture_name
    print_findings(chosen, outcome.findings)
    write_atomically(picture, outcome.png)
    click.echo(f"\nThe picture: {one_line(shown_path(picture))}")
    if root and (script := root / FOLDER / chosen.path.name).is_file():
        click.echo(f"To try other settings or data, edit {one_line(shown_path(script))}")
    return 0
