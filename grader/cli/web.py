"""The command that opens the course in a browser."""

import contextlib
from pathlib import Path

import click

from grader.errors import InputError
from grader.learner.workspace import find_workspace


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def web(port: int | None, no_browser: bool) -> None:
    """Open the course in your browser: lessons, an editor and verdicts."""
    from grader.cli.lesson_viewer import open_in_browser
    from grader.web.api import Api
    from grader.web.server import listen

    if (root := find_workspace(Path.cwd())) is None:
        raise InputError("This is no workspace. `mlkata start DIR` makes one; run this in there.")
    with contextlib.closing(Api(root)) as api, listen(api, root, port) as server:
        click.echo(f"{server.link}\nThe course is open at that link. Ctrl-C ends.")
        if not no_browser:
            open_in_browser(server.link, root)
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
