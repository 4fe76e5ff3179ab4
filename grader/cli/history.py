"""The commands that show a class's changes, and take something back."""

from pathlib import Path

import click

from grader.cli import class_options, operating


@click.command()
@class_options.no_sandbox
@class_options.class_dir
def undo(no_sandbox: bool, class_dir: Path | None) -> None:
    """Take back the last change to a class: a download, a roster, an adjustment."""
    from grader.classroom.folder import class_folder
    from grader.operations import undoing

    operating.print_outcome(
        undoing.undo(class_folder(class_dir), operating.actor(no_sandbox=no_sandbox))
    )


@click.command("history")
@click.option("--last", type=click.IntRange(1), default=20, metavar="N", show_default=True)
@class_options.class_dir
def show_history(last: int, class_dir: Path | None) -> None:
    """List the changes to a class, with the grades that each one moved."""
    from grader.classroom.folder import class_folder, open_class
    from grader.classroom.history import history
    from grader.reports import terminal, wording

    with open_class(class_folder(class_dir)) as classroom:
        changes = history(classroom.book, last)
    for change in reversed(changes):
        undone = " (taken back)" if change.is_undone else ""
        click.echo(f"{terminal.minute(change.made)} {change.author}: {change.summary}{undone}")
        for line in wording.moves(change.moves):
            click.echo(f"    {line}")
    if not changes:
        click.echo("The history has no entries.")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@class_options.yes
@class_options.class_dir
def remove(name: str, yes: bool, class_dir: Path | None) -> None:
    """Remove an assignment with its work. `mlkata undo` brings it back."""
    from grader.classroom.folder import class_folder
    from grader.operations import assignments

    place, who = class_folder(class_dir), operating.actor(yes=yes)
    operating.print_outcome(
        operating.with_confirmation(lambda actor: assignments.remove(place, name, actor), who)
    )
