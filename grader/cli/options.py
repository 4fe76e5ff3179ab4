"""Options that several commands share."""

import json
from pathlib import Path
from typing import Any

import click


def _inherit(context: click.Context, _: click.Parameter, value: Path | None) -> Path | None:
    """--course may stand before the command's name too."""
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
    """For a command that has `--yes`."""
    try:
        return click.confirm(question, err=True)
    except click.Abort:  # in a script or a notebook's cell, nobody is there to answer
        click.echo("\nNo answer came. Give --yes to go on.", err=True)
        return False
