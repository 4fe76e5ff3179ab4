"""Collects a course's hidden checks once, with pytest, and rehearses them on the reference."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pytest
from _pytest.config import _prepareconfig, default_plugins, essential_plugins

from grader.checks.cases import Batch
from grader.checks.plans import Caller, Plan
from grader.checks.plugin import CoursePlugin, Rehearsal
from grader.course import Chapter, Course, Exercise
from grader.course.functions import functions_of
from grader.course.modules import import_reference
from grader.errors import GraderFault, explain

_KEPT_PLUGINS = (*essential_plugins, "python", "skipping", "monkeypatch", "recwarn")


class HiddenChecks:
    def __init__(self, course: Course, seed: bytes) -> None:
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
        batches: list[Batch] = []
        dialogues: list[Callable[[Caller], None]] = []
        called: list[str] = []
        for test in self._tests_of(exercise):
            self._plugin.rehearsal = None
            try:
                self._run(test, None)
            except pytest.skip.Exception:
                continue
            except (Exception, SystemExit, pytest.fail.Exception) as error:
                raise GraderFault(
                    f"{_place(test)}: {test.name} fails on the reference. {explain(error)}"
                ) from error
            if rehearsal := self._plugin.rehearsal:
                batches += rehearsal.batches
                called += rehearsal.called
                dialogues += [functools.partial(self._converse, test)] * bool(rehearsal.called)
        names = frozenset(called + [batch.function for batch in batches])
        if not called and not any(batch.public or batch.hidden for batch in batches):
            raise GraderFault(
                f"{exercise.chapter.folder / 'checks.py'}: no test calls {exercise.id}. "
                f"Add `def test_{exercise.id}(student)`."
            )
        parameters = functions_of(exercise.chapter)[exercise.id].parameters
        reference = Rehearsal(import_reference(self._course, exercise.chapter), b"", "").call
        return Plan(tuple(batches), parameters, tuple(dialogues), names, len(called), reference)

    def _converse(self, test: pytest.Function, caller: Caller) -> None:
        try:
            self._run(test, caller)
        except pytest.fail.Exception as error:
            raise AssertionError(str(error)) from error
        except (pytest.skip.Exception, SystemExit) as error:
            raise GraderFault(f"{_place(test)}: {test.name} stopped half way.") from error

    def _run(self, test: pytest.Function, caller: Caller | None) -> None:
        """pytest's own steps for one test, without its reports, which are slow."""
        self._plugin.caller = caller
        test._initrequest()
        try:
            test.ihook.pytest_runtest_setup(item=test)
            test.runtest()
        finally:
            test.ihook.pytest_runtest_teardown(item=test, nextitem=None)

    def _tests_of(self, exercise: Exercise) -> list[pytest.Function]:
        chapter = exercise.chapter
        if chapter not in self._tests:
            self._tests[chapter] = self._collect(chapter)
        if isinstance(tests := self._tests[chapter], GraderFault):
            raise tests
        return [test for test in tests if subject(test.originalname, chapter) == exercise.id]

    def _collect(self, chapter: Chapter) -> list[pytest.Function] | GraderFault:
        path = chapter.folder / "checks.py"
        if not path.exists():
            return []
        self._errors.clear()
        module = self._plugin.pytest_pycollect_makemodule(path, self._session)
        tests = [item for item in self._session.genitems(module) if type(item) is pytest.Function]
        if self._errors:
            return GraderFault(f"{path} cannot be imported.\n{self._errors[0][-1500:]}")
        for test in tests:
            if subject(test.originalname, chapter) is None:
                return GraderFault(f"{_place(test)}: name {test.name} after its exercise.")
        return tests


def subject(test_name: str, chapter: Chapter) -> str | None:
    """The exercise that a test checks: the longest id that its name starts with."""
    named = [name for name in chapter.code_ids if f"{test_name}_".startswith(f"test_{name}_")]
    return max(named, key=len, default=None)


def _place(test: pytest.Function) -> str:
    return f"{test.path}:{test.function.__code__.co_firstlineno}"


@contextmanager
def _own_settings() -> Iterator[None]:
    """Keep the user's pytest plugins and options from changing a grade."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        patch.delenv("PYTEST_PLUGINS", raising=False)
        yield
