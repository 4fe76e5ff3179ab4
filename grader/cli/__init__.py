"""The command line. A command parses, calls and prints; what is heavy is imported when it runs."""

import gc
import importlib
import io
import sys
from pathlib import Path

import click

from grader.cli import options, shell
from grader.errors import GraderFault, InputError, Needs
from grader.text import one_line

# Each command, and the module of this package that holds it.
_COMMANDS = {
    "start": "learner",
    "check": "learner",
    "debug": "debug",
    "list": "learner",
    "hint": "learner",
    "solution": "learner",
    "reset": "learner",
    "draw": "learner",
    "project": "project",
    "web": "web",
    "site": "site",

    "submit": "submit",

    "release": "classroom",
    "grade": "grade",
    "adjust": "classroom",
    "export": "classroom",
    "leaderboard": "leaderboard",
    "history": "history",
    "undo": "history",
    "remove": "history",
    "serve": "serve",

    "nbgrader": "nbgrader",

    "new": "author",
    "build": "author",
    "verify": "author",
}  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        commands = [item for item in vars(module).values() if isinstance(item, click.Command)]
        return next(command for command in commands if command.name == cmd_name)


@click.group(cls=_Commands, invoke_without_command=True)
@click.option("--course", type=Path, metavar="PATH", help="Use this course, not the bundled one.")
@click.version_option(package_name="mlkata")
@click.pass_context
def cli(context: click.Context, course: Path | None) -> None:
    """A course in classical machine learning that grades itself.

    With no command, in a workspace, it shows the next exercise and checks each save.
    """
    if context.invoked_subcommand is None:
        from grader.cli.learner import learn

        learn(context, course)


def main() -> None:
    gc.set_threshold(150_000)  # imports make many objects, and no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        sys.exit(cli.main(shell.arguments(), prog_name="mlkata", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mlkata"
        _fail(f"{error.format_message()} See `{command} --help`.")
    except Needs as need:
        _fail(f"{need.cause} {options.ADVICE[need.field]}")
    except (InputError, GraderFault) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except click.Abort:
        sys.exit(130)
    finally:
        gc.freeze()  # or Python, as it exits, spends a tenth of a `check` on a search for garbage


def _fail(message: str) -> None:
    click.echo(f"mlkata: {one_line(message)}", err=True)
    sys.exit(2)
