"""The learner's commands."""

import contextlib
import importlib.util
import json
from pathlib import Path

import click

from grader.cli import options, shell
from grader.errors import InputError
from grader.files import shown_path
from grader.learner import workspace
from grader.text import counted, one_line

_id = click.argument("name", metavar="ID")


def learn(context: click.Context, course_path: Path | None) -> None:
    """The bare command: the loop in a workspace, and the help anywhere else."""
    if (root := workspace.find_workspace(Path.cwd())) is None:
        click.echo(f"{context.get_help()}\n\nNew here? `mlkata start DIR` makes a workspace.")
        return
    from grader.cli.lesson_viewer import LessonViewer
    from grader.learner.loop import Loop
    from grader.learner.session import open_session

    viewer = LessonViewer(root)
    with open_session(root, None, course_path) as session, contextlib.closing(viewer):
        Loop(session, root, viewer.show).run()


@click.command()
@click.argument("directory", type=Path, metavar="DIR")
@click.option("--notebooks", is_flag=True, help="A notebook a chapter, in place of .py files.")
@options.course
def start(directory: Path, notebooks: bool, course_path: Path | None) -> None:
    """Make a workspace with lessons and stubs, or add what is new."""
    from grader.learner import starting

    course, _ = workspace.course_at(directory, course_path)
    was_there = (directory / workspace.WORKSPACE_FILE).exists()
    written = starting.start(directory, course, notebooks)
    if was_there:
        for exercise in starting.restated(directory, course):
            click.echo(
                f"The course states {exercise.id} otherwise than your file does."
                f" `mlkata reset {exercise.id}` brings its stub."
            )
    done = f"Wrote {counted(len(written), 'file')} to" if written else "There is nothing new for"
    steps = ["jupyter lab" if notebooks else "mlkata"]
    if notebooks and importlib.util.find_spec("jupyterlab") is None:
        steps.insert(0, "pip install jupyterlab")
    where = "this folder" if directory == Path() else shell.quoted(directory)
    click.echo(f"{done} {where}. To begin:\n")
    click.echo(shell.commands_in(directory, *steps))
    click.echo("\nOr run `mlkata web` there, for the course in your browser.")


@click.command()
@click.argument("path", type=Path, default=".")
@options.only
@click.option("--watch", is_flag=True, help="Check again at each save, until Ctrl-C.")
@options.as_json
@options.course
def check(
    path: Path, only: str | None, watch: bool, as_json: bool, course_path: Path | None
) -> int:
    """Check your answers in a folder, .py, .ipynb or .zip."""
    from grader.learner import terminal
    from grader.learner.session import open_session

    with open_session(path, only, course_path, may_grow=watch and path.is_dir()) as session:
        for results in session.watch(path) if watch else [[session.check(session.exercises)]]:
            for result in results:
                if not as_json:
                    terminal.print_marks(result)
            if as_json and watch:
                click.echo(json.dumps(session.result.to_json()))
            elif as_json:
                options.print_json(session.result.to_json())
            else:
                click.secho(f"\n{terminal.total(session.result)}", bold=True)
                if watch:
                    click.echo("Waiting for a save. Ctrl-C ends.\n")
    return 0 if session.result.all_passed else 1


@click.command("list")
@options.as_json
@options.course
def list_exercises(as_json: bool, course_path: Path | None) -> None:
    """List the exercises, with your progress by chapter."""
    course, counted_ids = workspace.course_at(Path.cwd(), course_path)
    exercises = course.select(counted_ids)
    if as_json:
        options.print_json(
            [
                {
                    "id": item.id,
                    "chapter": item.chapter.name,
                    "kind": item.kind,
                    "points": item.points,
                    "difficulty": item.difficulty,
                    "core": item.is_core,
                }
                for item in exercises
            ]
        )
        return
    from grader.course.study_order import in_lesson_order
    from grader.learner.progress import statuses
    from grader.learner.terminal import print_chapters

    found = statuses(workspace.find_workspace(Path.cwd()), course, exercises)
    print_chapters(in_lesson_order(exercises), found)
    if "edited" in found.values():
        click.echo("\nedited: not checked as it is now. `mlkata check` does that.")


@click.command()
@_id
@options.course
def hint(name: str, course_path: Path | None) -> None:
    """Give a hint, one step further each time."""
    from grader.learner.progress import hint_progress
    from grader.learner.terminal import print_hints

    exercise = workspace.course_at(Path.cwd(), course_path)[0].exercise(name)
    progress = hint_progress(Path.cwd())
    progress.take_hint(exercise)
    print_hints(exercise, progress.hints_taken(exercise))


@click.command()
@_id
@click.option("--yes", is_flag=True, help="Do not ask, though the exercise has not passed.")
@options.course
def solution(name: str, yes: bool, course_path: Path | None) -> int:
    """Show the worked solution."""
    from grader.learner.progress import statuses
    from grader.learner.solutions import worked_solution
    from grader.results import DONE

    course, _ = workspace.course_at(Path.cwd(), course_path)
    exercise = course.exercise(name)
    root = workspace.find_workspace(Path.cwd())
    text = worked_solution(root, course, exercise)
    has_passed = statuses(root, course, [exercise]).get(name) in DONE
    question = f"You have not passed {name} yet. Show its solution?"
    if not (yes or has_passed or options.is_confirmed(question)):
        return 1
    click.echo(text, nl=False)
    return 0


@click.command()
@_id
@options.course
def reset(name: str, course_path: Path | None) -> None:
    """Put an exercise's stub back, and keep a copy of your answer."""
    from grader.learner import editing

    course, _ = workspace.course_at(Path.cwd(), course_path)
    exercise, root = course.exercise(name), _workspace_for("reset")
    told, copies = editing.start_again(root, course, exercise)
    for sentence in told:
        click.echo(one_line(sentence))
    _name_copies(copies)


@click.command()
@_id
@options.course
def draw(name: str, course_path: Path | None) -> None:
    """Get fresh numbers for a question, and keep a copy of your answer."""
    from grader.kinds.questions import draws
    from grader.learner import editing, terminal

    course, _ = workspace.course_at(Path.cwd(), course_path)
    exercise, root = course.exercise(name), _workspace_for("draw")
    exercise = editing.redrawn(root, course, exercise)
    copies = editing.reset(root, course, exercise)
    click.echo(f"{name} has fresh numbers. If its file is open, load it again.\n")
    terminal.print_indented(draws.statement_of(exercise).strip())
    click.echo()
    _name_copies(copies)


def _workspace_for(command: str) -> Path:
    if (root := workspace.find_workspace(Path.cwd())) is None:
        fix = f"Run `mlkata {command}` in the one that you started."
        raise InputError(f"This is no workspace. {fix}")
    return root


def _name_copies(copies: list[Path]) -> None:
    for copy in copies:
        click.echo(f"The file as it was: {one_line(shown_path(copy))}")
