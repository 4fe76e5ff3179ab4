"""What a test cell does in a kernel.

nbgrader reads an error or any text on stderr as zero, a plain number as the score, and almost
everything else as full marks.
"""

import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, InputError
from grader.results import DONE

PENDING = 1e100
"""The score of work under review. Being out of range, it stops nbgrader unless `pending` is on."""

_hidden_course: str | None = None
_answers: Iterator[str] = iter(())
"""The lines that the judge's process has yet to give: one for each test cell further down."""


class NotPassed(Exception):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines, in place of a traceback through the grader."""
        return str(self).splitlines()


def use_hidden_cases(course: str = "") -> None:
    """Make the next `test` grade the saved notebook, on the class's hidden cases."""
    global _hidden_course
    _hidden_course = course


def test(exercise: str) -> float | None:
    """Check an exercise, as the last line of an nbgrader test cell."""
    global _hidden_course
    course, _hidden_course = _hidden_course, None
    shell = sys.modules["IPython"].get_ipython()
    if course is not None:
        return _hidden_score(Path(shell.starting_dir), exercise, course)
    try:
        _pass_public_cases(shell, exercise)
    except (InputError, GraderFault) as error:
        raise NotPassed(f"mlkata: {error}") from None
    return None


def _pass_public_cases(shell: Any, name: str) -> None:
    from grader.integrations.nbgrader.notebooks import verdict_text
    from grader.judge.own_work import own_judge
    from grader.learner.namespace import Namespace, names_for
    from grader.learner.workspace import WORKSPACE_FILE, course_at

    if not (Path(shell.starting_dir) / WORKSPACE_FILE).is_file():
        raise InputError(
            f"Keep this notebook in the folder that it came in, beside {WORKSPACE_FILE}."
        )
    course, _ = course_at(Path(shell.starting_dir), None)
    exercise = course.exercise(name)
    if name not in shell.user_ns:
        raise NotPassed(f"{name} is not defined yet. Run the cell that holds it.")
    namespace = Namespace(shell.user_ns, dict(enumerate(shell.history_manager.input_hist_raw)))
    with own_judge(course) as judge:
        verdict = judge.grade(namespace.upload(names_for([exercise])), [exercise]).marks[0].verdict
    text = namespace.located(verdict_text(name, verdict))
    if verdict.status not in DONE:
        raise NotPassed(text)
    print(text)


def _hidden_score(folder: Path, name: str, course: str) -> float:
    """If the judge does not answer, the score is out of range: nbgrader stops for this student."""
    try:
        answer = _answer(name) or _start_judge(folder, name, course)
    except (Exception, KeyboardInterrupt):  # nbgrader interrupts a cell that takes too long
        answer = None
    if answer is None:
        print("The grader could not judge this.")
        return math.inf
    print(answer["text"])
    return PENDING if answer["score"] is None else float(answer["score"])


def _start_judge(folder: Path, name: str, course: str) -> dict[str, Any] | None:
    """Start the judge in its own process, which the student's cells cannot have affected."""
    global _answers
    module = f"{__package__}.hidden"
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, str(folder), name, course],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    _answers = process.stdout or iter(())
    return _answer(name)


def _answer(name: str) -> dict[str, Any] | None:
    return next((item for item in map(json.loads, _answers) if item["id"] == name), None)
