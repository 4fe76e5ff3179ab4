"""Makes a workspace, or brings one up to date with its course."""

import ast
from pathlib import Path

import msgspec

from grader.course import Course, Exercise, Release
from grader.course.data import shipped_data
from grader.course.definitions import definitions_of
from grader.course.generated import is_unedited, write_generated
from grader.course.loading import find_course
from grader.course.model import bundled_course
from grader.course.parsing import as_toml
from grader.course.pictures import pictures_in
from grader.course.pytest_settings import configure_pytest
from grader.errors import InputError
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_files
from grader.learner.data_copies import copy_data
from grader.learner.editing import add_missing_stubs, renew_lessons
from grader.learner.notebooks import chapter_notebooks, is_outdated, notebook_path
from grader.learner.workspace import (
    FORMAT,
    WORKSPACE_FILE,
    WorkspaceConfig,
    read_work,
    read_workspace_config,
)
from grader.projects.practice import copies
from grader.submissions import Submission, Upload


def start(workspace: Path, course: Course, notebooks: bool = False) -> list[Path]:
    """Make or update the workspace, and return the files that were written."""
    if workspace.exists() and not workspace.is_dir():
        raise InputError(f"{workspace} is a file. Name a new folder.")
    if isinstance(course, Release):
        raise InputError(f"{course.folder} is a release, which holds its stubs already.")
    exercises = course.exercises
    has_lessons = any(
        (workspace / item.folder.name / "lesson.md").exists() for item in course.chapters
    )
    notebooks |= any((workspace / notebook_path(item)).exists() for item in course.chapters)
    # All is cut before anything is written, so that a faulty course leaves no half a workspace.
    files = chapter_files(exercises, solved=False) if has_lessons or not notebooks else {}
    books = chapter_notebooks(exercises) if notebooks else {}
    data: dict[str, Path | bytes] = {**copies(course)}
    for chapter in course.chapters:
        pictures = pictures_in(chapter.lesson, chapter.lesson_folder) if files else {}
        data |= {f"{chapter.folder.name}/{name}": content for name, content in pictures.items()}
        data |= shipped_data([chapter])
    _write_config(workspace, course)
    configure_pytest(workspace)
    solved = {name for name in files if _is_copied_solution(workspace / name, course)}
    states = write_generated(workspace, {x: text for x, text in files.items() if x not in solved})
    written = [path for path, state in states.items() if state in ("missing", "outdated")]
    for name, text in books.items():
        if _needs_writing(path := workspace / name, text):
            write_atomically(path, text.encode())
            written.append(path)
    is_fresh = len(written) == len(files) + len(books)
    written += copy_data(workspace, data)[0]
    if not is_fresh:
        written += renew_lessons(workspace, course)
        written += add_missing_stubs(workspace, course, exercises)
    return list(dict.fromkeys(written))


def restated(workspace: Path, course: Course) -> list[Exercise]:
    """The exercises whose statement here is not the course's. An edited file keeps its old ones."""
    submission = Submission(read_work(workspace), course.ids)
    found = [item for item in course.exercises if kind_of(item).is_restated(submission, item)]
    for exercise in (item for item in course.exercises if item.id in definitions_of(item.chapter)):
        places = kind_of(exercise).places(submission, exercise)
        nodes = [item.node for _, named in places for item in named]
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        texts = ["".join(text.split()) for text in filter(None, map(ast.get_docstring, functions))]
        # Another example is no reason to give up an answer.
        stated = definitions_of(exercise.chapter)[exercise.id].docstring.partition(">>>")[0]
        newest = "".join(stated.split())
        if texts and not any(newest in text for text in texts):
            found.append(exercise)
    return found


def _write_config(workspace: Path, course: Course) -> None:
    """Record the workspace's course. It may follow a course that moved, but not change course."""
    config = WorkspaceConfig(FORMAT)
    if (workspace / WORKSPACE_FILE).exists():
        config = read_workspace_config(workspace)
        present = find_course(workspace / config.course if config.course else bundled_course())
        if present and present.samefile(course.folder):
            return
        if present:
            raise InputError(f"{workspace} is of the course in {present}. Name a new folder.")
    place = None if course.folder == bundled_course() else str(course.folder)
    write_atomically(
        workspace / WORKSPACE_FILE, as_toml(msgspec.structs.replace(config, course=place))
    )


def _is_copied_solution(path: Path, course: Course) -> bool:
    """A file of `solutions/` has a stamp too, and would pass for stubs that are out of date."""
    if path.suffix != ".py" or not path.is_file():
        return False
    if not is_unedited((content := path.read_bytes()).decode(errors="replace")):
        return False
    submission = Submission(Upload({path.name: content}), course.ids)
    own = (item for item in course.exercises if item.chapter.name == path.stem)
    return any(submission.has_attempted(item.id) for item in own)


def _needs_writing(notebook: Path, newest: str) -> bool:
    if notebook.is_symlink():
        return False
    return not notebook.exists() or is_outdated(notebook.read_bytes(), newest)
