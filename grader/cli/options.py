"""Options that several commands share."""

import json
from pathlib import Path
from typing import Any

import click

ADVICE = {
    "assignment": "Give --assignment NAME.",
    "column": "Give --column TITLE.",
    "confirmation": "Give --yes to go on.",
    "course": "Give --course PATH.",
    "exercises": "Give --only IDS. `mlkata list` shows the ids.",
    "maximum": "If it is a column of points, give --out-of N.",
    "roster": "Give that to `mlkata grade` as --roster.",
    "team": "To correct a team there, give `mlkata adjust` the --team, or `mlkata grade` the "
    "--roster with that --assignment and no download.",
    "score": "Mend the cause and grade again, or give `mlkata adjust` a --score.",
    "rescore": "Give `mlkata adjust` the --score again, or --clear score.",
    "attempt": "Give `mlkata adjust` the --attempt that is to count.",
    "time": "Give `mlkata adjust` the time as --handed-in, or an --extension.",
    "worksheet": "Give `mlkata grade` the current worksheet as --roster.",
    "download": "Grade a download that has the work, or give `mlkata adjust` a --score.",
    "slip_days": "Settle the assignment or mend the file that the slip days wait for.",
}
"""How the command line supplies each field that an operation needs, and settles each hold."""


def _inherit(context: click.Context, _: click.Parameter, value: Path | None) -> Path | None:
    """Let --course stand before the command's name too."""
    return value or context.find_root().params.get("course")


course = click.option(
    "--course",
    "course_path",
    type=Path,
    metavar="PATH",
    callback=_inherit,
    help="Use this course, not the bundled one.",
)
only = click.option("--only", metavar="IDS", help="Exercise ids or chapter names, comma-separated.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def is_confirmed(question: str) -> bool:
    """Ask a question, for a command that has `--yes`."""
    try:
        return click.confirm(question, err=True)
    except click.Abort:  # in a script or a notebook's cell, nobody is there to answer
        click.echo("\nNo answer came. Give --yes to go on.", err=True)
        return False
