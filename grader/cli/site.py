"""The command that builds the course as a static site."""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.shell import quoted
from grader.course.data import show_size
from grader.errors import InputError
from grader.text import listed, one_line


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--with-solutions", is_flag=True, help="Publish your course's solutions too.")
@options.course
def site(directory: Path, with_solutions: bool, course_path: Path | None) -> None:
    """Build the course, or a release, as a static site that checks work in the browser."""
    from grader.site.building import build_site
    from grader.site.contents import find_source

    source = find_source(Path.cwd(), course_path)
    if source.gives_away_solutions and not with_solutions:
        raise InputError(
            f"A site of the whole of {source.course.title} publishes its solutions, checks and "
            "hidden data. Give --with-solutions to do so, or build it in the folder of a release."
        )
    built = build_site(directory, source, lambda news: click.echo(news, err=True))
    needing: dict[str, list[str]] = {}
    for name, packages in built.lacking.items():
        needing.setdefault(listed(packages), []).append(name)
    for lacked, names in needing.items():
        told = f"The site lacks {lacked}, so it may be unable to check: {', '.join(names)}."
        click.secho(f"{told} It tells the learner so, and fails nobody for it.", fg="yellow")
    title = source.config.assignment or source.course.title
    click.echo(one_line(f"Wrote the site of {title} to {directory} ({show_size(built.size)})."))
    click.echo(
        one_line(f"To try it: python -m http.server --bind 127.0.0.1 -d {quoted(directory)}")
    )
