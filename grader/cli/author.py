"""The author's commands."""

from pathlib import Path

import click

from grader.cli import options
from grader.course import Course, load_course
from grader.text import counted


def _authored_course(chosen: Path | None) -> Course:
    """The chosen course, else the one in the current folder, else the bundled one."""
    is_here = any(Path(name).is_file() for name in ("course.toml", "course/course.toml"))
    return load_course(chosen or (Path.cwd() if is_here else None))


@click.command()
@options.only
@options.course
def build(only: str | None, course_path: Path | None) -> None:
    """Cut exercises/ and solutions/ from the course's source."""
    from grader.authoring.build import build as build_course

    course = _authored_course(course_path)
    states = build_course(course, course.select(only))
    for path, state in states.items():
        if state == "edited":
            click.echo(f"Kept {path}, which was edited. Move it away to get a new one.")
    written = sum(state in ("missing", "outdated") for state in states.values())
    click.echo(f"Wrote {counted(written, 'file')}.")


@click.command()
@options.only
@click.option("--seeds", type=click.IntRange(1), default=1, help="How many class seeds to try.")
@options.course
def verify(only: str | None, seeds: int, course_path: Path | None) -> int:
    """Prove that solutions pass, stubs fail and mistakes are caught."""
    from grader.authoring.verify import verify as verify_course

    course = _authored_course(course_path)
    exercises = course.select(only)
    faults = 0
    for fault in verify_course(course, exercises, seeds):
        faults += 1
        click.echo(f"{fault}\n")
    click.echo(f"{counted(len(exercises), 'exercise')}, {counted(faults, 'fault')}.")
    return 1 if faults else 0
