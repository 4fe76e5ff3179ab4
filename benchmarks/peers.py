"""Grades a class as it is done today: with nbgrader, and with a pytest process a student."""

import dataclasses
import functools
import inspect
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cloudpickle
import nbformat
from classes import HEADLINE, Passes
from measure import CORES, timed
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook
from student_code import code_of

from grader.checks.cases import Batch
from grader.checks.plans import Plan
from grader.checks.recording import seeded
from grader.course import Course, Exercise, load_course
from grader.course.data import data_folder
from grader.course.modules import import_reference, module_name
from grader.judge.own_work import own_judge
from grader.sandbox.processes import ONE_THREAD

_TEST_FILE = """
import os, pathlib, pytest, peer_checks, student_code

answers = {{}}
exec(student_code.code_of(pathlib.Path(os.environ["WORK"])), answers)

@pytest.mark.parametrize("name", {ids})
def test(name):
    peer_checks.check(name, answers)
"""


def share_cases(folder: Path, ids: list[str], seed: bytes, course: Course | None = None) -> None:
    """Hand the peers the very cases that mlkata drew for the class, and the same tests."""
    with own_judge(course or load_course(), seed) as judge:
        code = [item for item in judge.course.select(ids) if item.id in item.chapter.code_ids]
        plans = {exercise.id: judge.plan(exercise) for exercise in code}
    cases = {
        name: [
            (batch.function, case.args, case.arguments.script, case.want, _rule(batch, ids))
            for batch in plan.batches
            for case in batch.public + batch.hidden
        ]
        for name, plan in plans.items()
    }
    tests = {x.id: _interactive_tests(judge.course, x, plans[x.id], seed) for x in code}
    # No import finds a course's modules.
    for name in [name for name in sys.modules if name.startswith("_course_")]:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    with (folder / "cases.pickle").open("wb") as file:
        _Pickler(file).dump((cases, tests, {x.id: x.seconds for x in code}))
    for name in ("peer_checks.py", "floor.py", "student_code.py"):
        shutil.copy(Path(__file__).with_name(name), folder)
    for data in {data_folder(exercise.chapter) for exercise in code} - {None}:
        shutil.copytree(data, folder / "data", dirs_exist_ok=True)
    os.environ["PEER_CASES"] = str(folder / "cases.pickle")
    # As mlkata has it, and as the peers do best.
    os.environ.update(ONE_THREAD, MPLBACKEND="Agg")


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: object) -> object:
        """cloudpickle would refer to a course's cached function by its name."""
        if hasattr(type(value), "cache_info") and value.__module__.startswith("_course_"):
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


def _rule(batch: Batch, ids: list[str]) -> Batch | None:
    """The headline exercises have plain assertions, which spare the peers an import of mlkata."""
    return None if set(ids) <= set(HEADLINE) else dataclasses.replace(batch, public=(), hidden=())


def _interactive_tests(
    course: Course, exercise: Exercise, plan: Plan, seed: bytes
) -> list[tuple[Callable[..., None], dict[str, object]]]:
    """The tests that call the student's code themselves, each with its fixtures but `student`."""
    tests, reference = [], import_reference(course, exercise.chapter)
    for test in (item for item in plan.tests if item.interactive):
        path = Path(test.place.rpartition(":")[0])
        function = getattr(sys.modules[module_name(course, path)], test.name)
        fixtures = {"reference": reference, "rng": seeded(seed, test.name)}
        wanted = inspect.signature(function).parameters
        tests.append((function, {name: fixtures[name] for name in fixtures if name in wanted}))
    return tests


def pytest_loop(folder: Path, students: list[Path], ids: list[str]) -> tuple[float, Passes]:
    """Seconds a student, with all cores in use."""
    (folder / "test_work.py").write_text(_TEST_FILE.format(ids=ids))

    def grade(student: Path) -> dict[str, bool]:
        # No third-party plugin and no traceback: the quickest that a pytest process can be.
        command = ["env", f"WORK={student}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable]
        command += ["-m", "pytest", "-q", "-rp", "--tb=no", "-pno:cacheprovider", "test_work.py"]
        passed = re.findall(r"PASSED \S+\[(\w+)\]", timed(command, folder, ok=(0, 1))[1])
        return {name: name in passed for name in ids}

    grade(students[0])  # fills the bytecode caches
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        passes = dict(zip((item.name for item in students), pool.map(grade, students), strict=True))
    return (time.perf_counter() - started) / len(students), passes


def nbgrader_autograde(folder: Path, students: list[Path], ids: list[str]) -> tuple[float, Passes]:
    """Seconds a student, with nbgrader's own start-up left out."""
    root = folder / "nbgrader"
    _write_notebook(root / "source/hw/hw.ipynb", "### BEGIN SOLUTION\n### END SOLUTION", ids)
    shutil.copy(folder / "peer_checks.py", root / "source/hw")
    if (folder / "data").exists():
        shutil.copytree(folder / "data", root / "source/hw/data")
    nbgrader = [sys.executable, "-m", "nbgrader"]
    timed([*nbgrader, "generate_assignment", "hw"], root)
    for student in students:
        _write_notebook(root / f"submitted/{student.name}/hw/hw.ipynb", code_of(student), ids)
    autograde = [*nbgrader, "autograde", "hw", "--force"]
    # The first run fills the bytecode caches.
    one = min(timed([*autograde, "--student", students[0].name], root)[0] for _ in range(2))
    every = timed(autograde, root)[0]
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        passes = {
            student.name: {
                name: book.find_grade(name, "hw", "hw", student.name).score == 1 for name in ids
            }
            for student in students
        }
    return (every - one) / (len(students) - 1), passes


def _write_notebook(path: Path, code: str, ids: list[str]) -> None:
    def cell(source: str, name: str, is_test: bool) -> nbformat.NotebookNode:
        role = {"grade": is_test, "solution": not is_test, "locked": is_test, "task": False}
        role |= {"points": 1} if is_test else {}
        metadata = {"nbgrader": {"schema_version": 3, "grade_id": name, **role}}
        return new_code_cell(source, metadata=metadata)

    tests = [cell(f"import peer_checks\npeer_checks.check({n!r}, globals())", n, True) for n in ids]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True)
    notebook = new_notebook(
        cells=[cell(code, "work", False), *tests], metadata={"kernelspec": kernel}
    )
    nbformat.write(notebook, path)
