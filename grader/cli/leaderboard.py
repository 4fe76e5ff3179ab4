"""The command that ranks a class."""

from pathlib import Path

import click

from grader.cli import class_options, operating
from grader.text import one_line


@click.command()
@click.argument("name", metavar="[ASSIGNMENT]", required=False)
@click.option("--no-names", is_flag=True, help="Print aliases alone, for showing to the class.")
@class_options.no_sandbox
@class_options.class_dir
def leaderboard(name: str | None, no_names: bool, no_sandbox: bool, class_dir: Path | None) -> None:
    """Rank the class on each exercise that has a leaderboard."""
    from grader.classroom.folder import class_folder
    from grader.operations.leaderboards import measure_hand_ins

    actor = operating.actor(no_sandbox=no_sandbox)
    for board in measure_hand_ins(class_folder(class_dir), name, actor):
        click.echo(f"{board.exercise.id}: {board.measure.name if board.measure else 'no work yet'}")
        for rank, entry in [*board.ranked, *(("-", x) for x in board.unranked if not no_names)]:
            status = entry.measurement.status if entry.measurement else "waiting"
            shown = status if entry.value is None else f"{entry.value:g}"
            who = "" if no_names else ", ".join(member.id for member in entry.members)
            click.echo(one_line(f"{rank:>4}  {shown:>10}  {entry.alias:<18}  {who}".rstrip()))
