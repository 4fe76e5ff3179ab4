"""One test an exercise. Its verdict is the judge's: pytest never imports a learner's file."""

import contextlib
import re
import warnings
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.course import Exercise
from grader.errors import InputError, NoPublicCase
from grader.learner.session import Session, open_session
from grader.learner.workspace import WORKSPACE_FILE, course_at
from grader.results import Mark


class WorkspacePlugin:
    def __init__(self, root: Path) -> None:
        self._root, self._stack = root, contextlib.ExitStack()
        course, counted_ids = course_at(root, None)
        self._by_file: dict[Path, list[Exercise]] = {}
        for exercise in course.select(counted_ids):
            self._by_file.setdefault(self._home(exercise), []).append(exercise)

    def _home(self, exercise: Exercise) -> Path:
        """The file that its test is listed under. The judge finds an answer wherever it is."""
        stem = f"{exercise.chapter.folder.name}/{exercise.chapter.name}"
        paths = (self._root / f"{stem}{suffix}" for suffix in (".py", ".ipynb"))
        return next(filter(Path.is_file, paths), self._root / WORKSPACE_FILE)

    @cached_property
    def _session(self) -> Session:
        return self._stack.enter_context(open_session(self._root, None, None))

    def judge(self, exercise: Exercise) -> Mark:
        # pytest's -W error would otherwise turn a warning in a check into another verdict.
        with warnings.catch_warnings(action="ignore"):
            return self._session.check([exercise]).marks[0]

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        if exercises := self._by_file.get(file_path.parent.resolve() / file_path.name):
            file = _Answers.from_parent(parent, path=file_path)
            file.workspace, file.exercises = self, exercises
            return [file]
        return others

    def pytest_unconfigure(self) -> None:
        self._stack.close()


class _Answers(pytest.File):
    workspace: WorkspacePlugin
    exercises: list[Exercise]

    def collect(self) -> Iterator[pytest.Item]:
        content = self.path.read_bytes()
        for exercise in self.exercises:
            found = re.search(rb"(?m)^(def |class )?%s\b" % exercise.id.encode(), content)
            test = _Test.from_parent(self, name=f"test_{exercise.id}")
            test.workspace, test.exercise = self.workspace, exercise
            test.line = content.count(b"\n", 0, found.start()) if found else 0
            test.extra_keyword_matches.add(exercise.chapter.name)
            yield test


class _Test(pytest.Item):
    workspace: WorkspacePlugin
    exercise: Exercise
    line: int

    def runtest(self) -> None:
        try:
            mark = self.workspace.judge(self.exercise)
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.user_properties += [("score", mark.score), ("max_score", mark.max_score)]
        verdict = mark.verdict
        if verdict.message == NoPublicCase.MESSAGE:
            pytest.skip(verdict.message)
        if verdict.status == "answered":
            pytest.skip(f"answered: {verdict.message}")
        if verdict.status != "passed":
            pytest.fail(f"{verdict.status}: {verdict.message}", pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line, self.name
