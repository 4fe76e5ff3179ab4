"""Runs a course's checks for its author, with the reference as the student."""

import contextlib
from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from grader.checks.plugin import CoursePlugin
from grader.checks.recording import ReferenceRecording
from grader.course import SourceCourse
from grader.course.loading import home_of
from grader.course.modules import module_name, working_in


class _RuleCheckingRecording(ReferenceRecording):
    def check(self, *args: Any, **kwargs: Any) -> None:
        __tracebackhide__ = True
        super().check(*args, **kwargs)
        batch = self.batches[-1]
        # The rule is called bare, so that a traceback and --pdb end inside it.
        if batch.rule:
            for case in batch.public + batch.hidden:
                with np.errstate(all="ignore"):
                    batch.rule(batch.shaped(case.want, case), case.want, *case.args)


class AuthorsChecks(CoursePlugin):
    recording_type = _RuleCheckingRecording

    def __init__(self, course: SourceCourse) -> None:
        super().__init__(course, b"practice")
        self._chapters = {
            path: item for item in course.chapters for path in item.files("checks.py")
        }
        home = home_of(course.folder)
        self._not_tests = (course.reference, home / "exercises", home / "solutions")
        for path in self._chapters:
            rules = path.with_name("rules.py")
            pytest.register_assert_rewrite(module_name(course, path), module_name(course, rules))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        chapter = self.homes.get(item.path)
        with working_in(chapter) if chapter else contextlib.nullcontext():
            return (yield)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path in self._not_tests or None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        chapter = self._chapters.get(file_path.resolve())
        return [self.checks(chapter, file_path, parent)] if chapter else others
