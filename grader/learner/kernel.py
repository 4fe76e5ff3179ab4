"""`check`, `hint`, `project` and `set_up`, for a notebook's cells."""

import atexit
import contextlib
import dataclasses
import io
import linecache
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.course import Course, Exercise
from grader.course.data import complete_data, data_files
from grader.course.model import DATA
from grader.errors import GraderFault, InputError
from grader.files import write_atomically
from grader.judge.own_work import own_judge
from grader.kinds import kind_of
from grader.learner import terminal
from grader.learner.data_copies import copy_data
from grader.learner.namespace import Namespace, names_for
from grader.learner.own_projects import own_version
from grader.learner.progress import Progress, hint_progress
from grader.learner.project_output import print_faults, print_findings
from grader.learner.standalone_notebooks import EmbeddedRelease, unpack
from grader.learner.workspace import (
    course_at,
    course_of,
    find_workspace,
    read_work,
    read_workspace_config,
    warn_of_missing_data,
)
from grader.projects.catalogue import find_project
from grader.results import DONE, Mark, Result, Verdict
from grader.submissions import Submission, read_files
from grader.submissions.released_cells import Label, labels_in, without_setup
from grader.submissions.submission import Answer
from grader.submissions.uploads import stem_of
from grader.text import one_line

if TYPE_CHECKING:
    from grader.judge.judge import Judge

_UNDEFINED = Verdict("todo", "It is not defined yet. Run the cell that holds it.")
_UNSEEN = Verdict(
    "todo",
    "No answer is seen. A Markdown cell shows here once the notebook is saved in this folder. "
    "Colab saves it elsewhere: there the cell counts all the same when you hand the notebook in.",
)
_BADGES = {"passed": "✓", "answered": "●", "todo": "○", "review": "?"}
_WIDTH = 72
"""The width of messages. JupyterLab breaks a longer line in the middle of a word."""

_judges: dict[Course, "Judge"] = {}
_set_up: dict[Label, Path] = {}
"""The workspace of each assignment whose set-up cell has run, the latest last."""


def set_up(assignment: str, release: str, chapter: str, packed: str) -> None:
    """What a released notebook's set-up cell calls: it unpacks the assignment and its data."""
    label, here = Label(assignment, release), Path.cwd()
    with _errors_in_one_line():
        own = _own_release(label)
        _set_up.pop(label, None)
        _set_up[label] = own or unpack(EmbeddedRelease(label, [packed]), is_trusted=True)
        if own is None:
            (home,) = (x for x in course_of(_set_up[label])[0].chapters if x.folder.name == chapter)
            complete_data(home, here)
            warn_of_missing_data(
                home, "Upload it from the assignment's zip, and run this cell again."
            )
            files = {f"{DATA}/{name}": path for name, path in data_files(home).items()}
            for path in copy_data(here, files)[1]:
                told = f"mlkata: {path} is not as released. Delete it, and run this cell again."
                print(one_line(told), file=sys.stderr)
        print(f"{assignment} is set up.")


def check(*ids: str) -> None:
    """Check exercises or chapters as they are defined now. With none, check all that are."""
    values = sys._getframe(1).f_globals
    with _errors_in_one_line():
        course, counted_ids = _course(place := _place(values))
        exercises = course.select(",".join(ids) if ids else counted_ids)
        saved = _saved_answers(course, [item for item in exercises if item.takes_files])
        if not (exercises := [x for x in exercises if ids or x.id in values or x.id in saved]):
            raise InputError("No exercise is defined yet. Run the cell that holds one.")
        namespace = Namespace(values, _cells(values))
        submission = Submission(namespace.upload(names_for(exercises)), course.ids)
        with _judge(course) as judge:
            result = judge.grade(submission, exercises)
        Progress(find_workspace(place)).remember(submission, exercises, result)
        marks = list(_located(result, namespace, {x.id for x in exercises} - values.keys()).marks)
        for index, item in enumerate(exercises):
            if item.takes_files and marks[index].verdict.status == "todo":
                marks[index] = Mark(
                    item.id, item.points, saved.get(item.id, _UNSEEN), item.is_bonus
                )
        _show(Result(tuple(marks)), [_typeset(item, submission) for item in exercises])


def project(name: str) -> None:
    """Run a project on your functions as they are defined now; on other chapters' as saved."""
    from grader.projects.running import ProjectBlocked, run_project

    values = sys._getframe(1).f_globals
    with _errors_in_one_line():
        course, root = _course(_place(values))[0], find_workspace(Path.cwd())
        chosen = own_version(course, find_project(course, name), root)
        live = sorted(item for item in chosen.calls if item in values or item in chosen.chapter.ids)
        namespace = Namespace(values, _cells(values))
        homes = dict.fromkeys(live, Submission(namespace.upload(live), course.ids))
        if saved := sorted(chosen.calls - set(live)):
            homes |= dict.fromkeys(saved, Submission(read_work(root or Path.cwd()), course.ids))
        with _judge(course) as judge:
            outcome = run_project(judge, chosen, homes)
        if isinstance(outcome, ProjectBlocked):
            print_faults(_located(outcome.faults, namespace, set(live) - values.keys()))
            return
        print_findings(chosen, outcome.findings)
        if _shell() is None:
            write_atomically(Path(chosen.picture_name), outcome.png)
            print(f"\nThe picture: {chosen.picture_name}")
        else:
            display = sys.modules["IPython.display"]
            display.display(display.Image(outcome.png, alt=chosen.title))


def hint(name: str) -> None:
    """Give a hint, one step further each time."""
    values = sys._getframe(1).f_globals
    with _errors_in_one_line():
        exercise = _course(place := _place(values))[0].exercise(name)
        progress = hint_progress(place)
        progress.take_hint(exercise)
        terminal.print_hints(exercise, progress.hints_taken(exercise))


@contextlib.contextmanager
def _errors_in_one_line() -> Iterator[None]:
    """Print our errors as one line. A traceback would bury the cause, and stop Run All."""
    try:
        yield
    except (InputError, GraderFault) as error:
        print(f"mlkata: {error}", file=sys.stderr)


def _place(values: dict[str, Any]) -> Path:
    """The folder in which to find the course. The last label that was run names the assignment."""
    labels = [label for text in _cells(values).values() for label in labels_in(text)]
    if not (labels := labels or list(_set_up)):
        return Path.cwd()
    if root := _set_up.get(labels[-1]) or _own_release(labels[-1]):
        return root
    raise InputError(f"Run this notebook's set-up cell first. It brings {labels[-1].assignment}.")


def _course(place: Path) -> tuple[Course, tuple[str, ...] | None]:
    """Like `course_at`, but it does not repeat the set-up cell's warning of missing data."""
    return course_of(place) if place in _set_up.values() else course_at(place, None)


def _own_release(label: Label) -> Path | None:
    root = find_workspace(Path.cwd())
    return root if root and read_workspace_config(root).release == label.release else None


def _saved_answers(course: Course, exercises: list[Exercise]) -> dict[str, Verdict]:
    """Read written answers from the saved files, since a kernel cannot see Markdown cells."""
    if not exercises:
        return {}
    stems = {item.id.lower() for item in exercises}
    paths = (x for x in Path().glob("[!.]*.*") if x.suffix == ".ipynb" or stem_of(x.name) in stems)
    files = ((path.name, path.read_bytes()) for path in sorted(paths) if path.is_file())
    work = Submission(read_files(files), course.ids)
    found = {item.id: kind_of(item).find(work, item) for item in exercises}
    return {x: own for x, own in found.items() if isinstance(own, Verdict) and own.status in DONE}


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _cells(values: dict[str, Any]) -> dict[int, str]:
    """What has been run: a kernel's cells, or the file of a script."""
    if shell := _shell():
        return dict(enumerate(map(without_setup, shell.history_manager.input_hist_raw)))
    return {1: "".join(linecache.getlines(values.get("__file__", "")))}


def _located(result: Result, namespace: Namespace, undefined: set[str]) -> Result:
    """The result with its places given as cells."""
    marks = []
    for mark in result.marks:
        verdict = dataclasses.replace(mark.verdict, message=namespace.located(mark.verdict.message))
        marks.append(
            Mark(
                mark.id,
                mark.max_score,
                _UNDEFINED if mark.id in undefined else verdict,
                mark.is_bonus,
            )
        )
    return Result(tuple(marks))


@contextlib.contextmanager
def _judge(course: Course) -> Iterator["Judge"]:
    if course not in _judges:
        _judges[course] = own_judge(course)
        atexit.register(_judges[course].close)
    try:
        yield _judges[course]
    except KeyboardInterrupt:
        _judges.pop(course).close()  # it may be in the middle of an exchange
        raise


def _typeset(exercise: Exercise, submission: Submission) -> str:
    answer = (kind := kind_of(exercise)).find(submission, exercise)
    return kind.formula(exercise, answer) if isinstance(answer, Answer) else ""


def _show(result: Result, formulas: list[str]) -> None:
    total = terminal.total(result) if len(result.marks) > 1 else ""
    with contextlib.redirect_stdout(io.StringIO()) as plain:
        terminal.print_marks(result)
        print(total)
    if _shell() is None:
        print(plain.getvalue().rstrip())
        return
    parts = [*map(_markdown, result.marks, formulas), total]
    bundle = {"text/markdown": "\n\n".join(parts), "text/plain": plain.getvalue().rstrip()}
    sys.modules["IPython.display"].display(bundle, raw=True)


def _markdown(mark: Mark, formula: str) -> str:
    status, message = mark.verdict.status, terminal.wrapped(mark.verdict.message, "", _WIDTH)
    head = f"{_BADGES.get(status, '✗')} **{status}** `{mark.id}` {mark.points}"
    # A fence longer than any in the message keeps the learner's own prints text.
    fence = "`" * (3 + max(map(len, re.findall("`+", message)), default=0))
    return "\n\n".join(
        filter(None, [head, formula, message and f"{fence}text\n{message}\n{fence}"])
    )
