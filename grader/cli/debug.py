"""The command that replays a failing call."""

from pathlib import Path

import click

from grader.cli import options


@click.command()
@click.argument("name", metavar="ID")
@click.argument("path", type=Path, default=".")
@click.option("--pdb", "step", is_flag=True, help="Stop in pdb at the call's first line.")
@options.course
def debug(name: str, path: Path, step: bool, course_path: Path | None) -> int:
    """Replay the failing call in ordinary Python, where breakpoint() works.

    Your code runs outside the sandbox. In an editor, debug the module `grader` with `debug ID`.
    """
    from grader.judge.own_work import own_judge
    from grader.learner import debugging, workspace
    from grader.submissions import Submission

    course, _ = workspace.course_at(path, course_path)
    exercise = course.exercise(name)
    root = (workspace.find_workspace(path) or path) if path == Path() else path
    submission = Submission(workspace.read_work(root), course.ids)
    with own_judge(course) as judge:
        folder = root if root.is_dir() else root.parent
        return 0 if debugging.debug(judge, submission, exercise, folder, step) else 1
