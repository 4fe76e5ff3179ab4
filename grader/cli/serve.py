"""The command that runs the class server."""

from pathlib import Path

import click

from grader.cli import class_options, operating, options


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@class_options.jobs
@class_options.no_sandbox
@class_options.class_dir
@options.course
def serve(
    port: int,
    host: str,
    jobs: int | None,
    no_sandbox: bool,
    class_dir: Path | None,
    course_path: Path | None,
) -> None:
    """Serve a class: students hand in work, and you review it."""
    from grader.extras import require_extra

    require_extra("server", "fastapi", "python_multipart", "uvicorn")
    from grader.classroom.folder import class_folder
    from grader.judge.workers import core_count
    from grader.operations.assignments import set_course
    from grader.sandbox.processes import require_confinement
    from grader.server import app

    def tell(link: str) -> None:
        click.echo(f"Serving {folder}. Ctrl-C stops it.\nSign in as the instructor: {link}")

    if not no_sandbox:
        require_confinement()
    folder = class_folder(class_dir)
    if course_path:
        set_course(folder, course_path, operating.actor())
    app.serve(folder, host, port, jobs or core_count(), no_sandbox, tell)
