"""Shows projects and their findings as text."""

from collections.abc import Sequence

import click

from grader.learner import terminal
from grader.projects.catalogue import Project
from grader.results import Result
from grader.text import listed


def print_projects(projects: Sequence[Project]) -> None:
    width = max(len(project.name) for project in projects)
    chapters = max(len(project.chapter.name) for project in projects)
    for project in projects:
        click.echo(f"{project.name:{width}}  {project.chapter.name:{chapters}}  {project.title}")


def print_faults(faults: Result) -> None:
    terminal.print_marks(faults)
    names = listed(mark.id for mark in faults.marks)
    advice = f"Nothing was drawn. Finish or mend {names}, then run the project again."
    click.secho(terminal.wrapped(advice, "", 80), bold=True)


def print_findings(project: Project, findings: Sequence[str]) -> None:
    click.secho(project.title, bold=True)
    for paragraph in filter(None, [project.about, "\n".join(findings)]):
        click.echo()
        terminal.print_indented(paragraph)
