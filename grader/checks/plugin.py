"""The pytest plugin behind a course's checks: their collection and their fixtures."""

import importlib
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from grader.checks.direct_calls import DirectCalls
from grader.checks.recording import ReferenceRecording, seeded
from grader.checks.reference_calls import ReferenceCalls
from grader.checks.student import StudentFixture
from grader.course import Chapter, Course
from grader.course.modules import import_reference, module_name, working_in


class _Checks(pytest.Module):
    """A checks.py, imported as part of its course's private package."""

    module_name: str
    chapter: Chapter

    def _getobj(self) -> ModuleType:
        with working_in(self.chapter):
            return importlib.import_module(self.module_name)


class CoursePlugin:
    """Provides the fixtures. While `calls` is None, a test is recorded on the reference."""

    recording_type = ReferenceRecording

    def __init__(self, course: Course, seed: bytes) -> None:
        self._course, self._seed = course, seed
        self.homes: dict[Path, Chapter] = {}
        self.calls: DirectCalls | None = None
        self.recording: ReferenceRecording | None = None

    def checks(self, chapter: Chapter, path: Path, parent: pytest.Collector) -> pytest.Module:
        self.homes[path] = chapter
        module = _Checks.from_parent(parent, path=path)
        module.module_name, module.chapter = module_name(self._course, path.resolve()), chapter
        return module

    @pytest.fixture
    def reference(self, request: pytest.FixtureRequest) -> ModuleType:
        return import_reference(self._course, self.homes[request.path])

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return seeded(self._seed, request.node.name)

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest, reference: ModuleType) -> StudentFixture:
        if self.calls is not None:
            return StudentFixture(reference, self.calls)
        calls = ReferenceCalls(self._course, self.homes[request.path])
        self.recording = self.recording_type(calls, self._seed, request.node.name)
        return self.recording.student
