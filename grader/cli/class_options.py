"""Options that the instructor's commands share."""

from pathlib import Path

import click

class_dir = click.option(
    "--class-dir",
    type=Path,
    metavar="DIR",
    help="The class folder. By default the current one if it is one, else mlkata-class.",
)
assignment = click.option(
    "--assignment", "name", metavar="NAME", help="Needed once a class has more than one."
)
roster = click.option(
    "--roster",
    "roster_path",
    type=Path,
    metavar="FILE",
    help="A list of the students, or your LMS's grade sheet. The class remembers it.",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="By default, one for each core."
)
no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Where there is none, run the code unconfined."
)
yes = click.option("--yes", is_flag=True, help="Go on where the command would ask first.")
