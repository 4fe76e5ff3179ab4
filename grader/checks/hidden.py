"""Collects a course's hidden checks once, with pytest, and records them on the reference."""

import functools
import importlib
import inspect
import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import pytest
from _pytest.config import _prepareconfig, default_plugins, essential_plugins

from grader.checks.direct_calls import Backend, DirectCalls, Expectations
from grader.checks.plans import Plan, RecordedTest, StudentError, WrongShape
from grader.checks.plugin import CoursePlugin
from grader.checks.recording import ReferenceRecording
from grader.checks.reference_calls import ReferenceCalls
from grader.checks.time_limit import CourseCodeTimeout, with_time_limit
from grader.course import Chapter, Exercise, SourceCourse
from grader.course.definitions import definitions_of
from grader.course.modules import import_reference, module_name, working_in
from grader.course.parsing import suggest
from grader.errors import GraderFault, InputError, explain
from grader.sandbox.budget import Stopped

_KEPT_PLUGINS = (*essential_plugins, "python", "skipping", "monkeypatch", "recwarn")
_SECONDS = pytest.StashKey[float]()
"""The time limit of a test's exercise."""


class HiddenChecks:
    def __init__(self, course: SourceCourse, seed: bytes) -> None:
        if sys.flags.optimize:
            raise InputError("Python is set to skip assertions. Unset PYTHONOPTIMIZE, or drop -O.")
        self._course = course
        self._plugin = CoursePlugin(course, seed)
        self._errors: list[str] = []
        self._tests: dict[Chapter, list[pytest.Function] | GraderFault] = {}
        unwanted = [f"-pno:{name}" for name in default_plugins if name not in _KEPT_PLUGINS]
        folder = str(course.folder)
        options = [*unwanted, "-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
        with _own_settings():
            self._config = _prepareconfig([*options, "--noconftest"], [self._plugin, self])
        self._config._do_configure()
        self._session = pytest.Session.from_config(self._config)
        self._config.hook.pytest_sessionstart(session=self._session)

    def close(self) -> None:
        self._config._ensure_unconfigure()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._errors.append(str(report.longrepr))

    def plan(self, exercise: Exercise) -> Plan:
        _require_barred_functions(exercise, self._course.packages)
        recorded = []
        for test in self._tests_of(exercise):
            test.stash[_SECONDS] = exercise.seconds
            if recording := self._record(test, f"the solution of {exercise.id} ({exercise.place})"):
                recorded.append(
                    (_part_of(test, exercise), self._as_recorded(test, exercise, recording))
                )
        whole = _plan_of(exercise, [test for _, test in recorded], "")
        for part in exercise.parts:
            _plan_of(exercise, [test for own, test in recorded if own == part], part)
            # A test that is named after no part has to pass for each.
            tests = [test for own, test in recorded if own in (part, "")]
            whole.parts[part] = _plan_of(exercise, tests, part)
        return whole

    def _as_recorded(
        self, test: pytest.Function, exercise: Exercise, recording: ReferenceRecording
    ) -> RecordedTest:
        interactive = functools.partial(self._interact, test, recording.expected)
        with working_in(exercise.chapter), _silenced():
            probes = with_time_limit(
                recording.probes, exercise.names, extra_seconds=exercise.seconds
            )
        return RecordedTest(
            _place(test),
            test.name,
            tuple(recording.batches),
            interactive if recording.calls.attempted else None,
            frozenset(recording.roots),
            frozenset(recording.attributes),
            sum(action[2] for _, action in recording.calls.attempted),
            tuple(probes),
        )

    def _record(self, test: pytest.Function, solution: str) -> ReferenceRecording | None:
        self._plugin.recording = None
        try:
            self._run(test, None)
        except pytest.skip.Exception:
            return None
        except pytest.FixtureLookupError as error:
            raise GraderFault(
                f"{_place(test)}: {test.name} takes {error.argname}, which is no fixture. "
                "There are student, reference and rng, and those that checks.py defines."
            ) from error
        except (Exception, SystemExit, pytest.fail.Exception) as error:
            raise GraderFault(
                f"{_place(test)}: {solution} does not pass {test.name}. {explain(error)}. "
                "Mend the one that is wrong: `pytest --pdb` in the course stops at the failure."
            ) from error
        return self._plugin.recording

    def _interact(self, test: pytest.Function, expected: Expectations, backend: Backend) -> None:
        reference = ReferenceCalls(self._course, self._plugin.homes[test.path])
        calls = DirectCalls(reference.module, backend, expected, is_recording=False)
        try:
            self._run(test, calls)
        except pytest.fail.Exception as error:
            raise AssertionError(str(error)) from error
        except (pytest.skip.Exception, SystemExit) as error:
            raise GraderFault(f"{_place(test)}: {test.name} stopped half way.") from error
        except CourseCodeTimeout as error:
            raise GraderFault(f"{_place(test)}: {test.name} hangs. {explain(error)}") from error
        except (AssertionError, GraderFault, Stopped, StudentError):
            raise
        except Exception as error:
            # A test that crashes is at fault, unless it was handed a result of the wrong form.
            if found := calls.first_wrong_shape(reference):
                raise WrongShape(*found) from error
            raise

    def _run(self, test: pytest.Function, calls: DirectCalls | None) -> None:
        """pytest's own steps for one test, without its reports, which are slow."""
        self._plugin.calls, seconds = calls, test.stash[_SECONDS]
        test._initrequest()
        with working_in(self._plugin.homes[test.path]), _silenced():
            try:
                with_time_limit(
                    lambda: test.ihook.pytest_runtest_setup(item=test), extra_seconds=seconds
                )
                with_time_limit(test.runtest, extra_seconds=seconds)
            finally:
                test.ihook.pytest_runtest_teardown(item=test, nextitem=None)

    def _tests_of(self, exercise: Exercise) -> list[pytest.Function]:
        chapter = exercise.chapter
        if chapter not in self._tests:
            try:
                paths = chapter.files("checks.py")
                self._tests[chapter] = [t for path in paths for t in self._collect(chapter, path)]
            except GraderFault as fault:
                self._tests[chapter] = fault
        if isinstance(tests := self._tests[chapter], GraderFault):
            raise tests
        return [test for test in tests if subject(test.originalname, chapter) == exercise.id]

    def _collect(self, chapter: Chapter, path: Path) -> list[pytest.Function]:
        try:
            seconds = sum(x.seconds for x in chapter.exercises if x.id in chapter.variables)
            with working_in(chapter), _silenced():
                with_time_limit(import_reference, self._course, chapter, extra_seconds=seconds)
                with_time_limit(importlib.import_module, module_name(self._course, path))
        except (Exception, SystemExit, pytest.skip.Exception) as error:
            raise _unimportable(error, path, self._course) from error
        self._errors.clear()
        module = self._plugin.checks(chapter, path, self._session)
        tests = [item for item in self._session.genitems(module) if type(item) is pytest.Function]
        if self._errors:
            raise GraderFault(f"{path}: pytest cannot collect it.\n{self._errors[0][-1500:]}")
        for test in tests:
            if (name := subject(test.originalname, chapter)) is None:
                advice = suggest(test.originalname, (f"test_{name}" for name in chapter.code_ids))
                raise GraderFault(f"{_place(test)}: name {test.name} after its exercise. {advice}")
            if chapter.leaves_out(name) and path.is_relative_to(self._course.folder):
                raise GraderFault(f"{_place(test)}: add {name} to `take` in course.toml.")
        return tests


def subject(test_name: str, chapter: Chapter) -> str | None:
    """The exercise that a test checks: the longest id that its name starts with."""
    ids = (chapter.origin or chapter).code_ids
    named = [name for name in ids if f"{test_name}_".startswith(f"test_{name}_")]
    return max(named, key=len, default=None)


def _require_barred_functions(exercise: Exercise, packages: tuple[str, ...]) -> None:
    """Refuse a barred name that does not exist, as it would fail every student."""
    for name in exercise.barred:
        module, _, attribute = name.rpartition(".")
        if module.partition(".")[0] in (*packages, *sys.stdlib_module_names):
            with suppress(ImportError, AttributeError):
                if callable(getattr(importlib.import_module(module), attribute)):
                    continue
        raise GraderFault(
            f"{exercise.chapter.place('exercises.toml', exercise.id, 'barred')}: {name!r} is no "
            "function of an allowed package. Spell it in full, as in numpy.linalg.svd."
        )


def _part_of(test: pytest.Function, exercise: Exercise) -> str:
    rest = test.originalname.removeprefix(f"test_{exercise.id}")
    return max((x for x in exercise.parts if f"{rest}_".startswith(f"_{x}_")), key=len, default="")


def _plan_of(exercise: Exercise, tests: list[RecordedTest], part: str) -> Plan:
    name, called = exercise.id, frozenset[str]().union(*(test.roots for test in tests))
    if not called.isdisjoint(exercise.names):
        batches = tuple(batch for test in tests for batch in test.batches)
        parameters = definitions_of(exercise.chapter)[name].parameters
        return Plan(batches, parameters, called, tuple(tests))
    if tests:
        raise GraderFault(
            f"{tests[0].place}: no test calls {name}, so there is no assertion on it. "
            f"Write `student.{name}.check(cases)`, or `assert student.{name}(...) == ...`."
        )
    test, path = "_".join(filter(None, [name, part])), exercise.chapter.folder / "checks.py"
    lacking = f"the part {part} has no test" if part else f"no test calls {name}"
    raise GraderFault(f"{exercise.place}: {lacking}. Add `def test_{test}(student)` to {path}.")


def _unimportable(error: BaseException, path: Path, course: SourceCourse) -> GraderFault:
    if isinstance(error, SyntaxError):
        return GraderFault(f"{error.filename}:{error.lineno}: {error.msg}. Mend this syntax error.")
    own = (str(course.folder), str(course.reference))
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{item.filename}:{item.lineno}" for item in frames if item.filename.startswith(own)]
    fix = "Mend this line."
    if isinstance(error, ModuleNotFoundError):
        fix = "Install it, or, for a file of the course, write `from .rules import ...` and "
        fix += "`from ..reference import ...`."
    cause = f"{type(error).__name__}: {error}"
    return GraderFault(f"{[path, *places][-1]}: the file cannot be imported. {cause}. {fix}")


def _place(test: pytest.Function) -> str:
    return f"{test.path}:{inspect.unwrap(test.function).__code__.co_firstlineno}"


@contextmanager
def _silenced() -> Iterator[None]:
    """Hide what a solution prints, such as progress bars."""
    with redirect_stdout(io.StringIO()) as unread, redirect_stderr(unread):
        yield


@contextmanager
def _own_settings() -> Iterator[None]:
    """Keep the user's pytest plugins and options from changing a grade."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        patch.delenv("PYTEST_PLUGINS", raising=False)
        yield
