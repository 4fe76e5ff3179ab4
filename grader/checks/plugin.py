"""The pytest plugin behind a course's checks: their collection and their fixtures."""

import functools
import hashlib
import importlib
import inspect
import numbers
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from grader.checks.cases import Batch, Case, Public, Rule
from grader.checks.comparison import TOLERANCE
from grader.checks.plans import Caller
from grader.checks.time_limit import in_time
from grader.course import Chapter, Course
from grader.course.modules import import_reference, module_name
from grader.sandbox.session import Arguments
from grader.sandbox.values import pack, unpack

Cases = Callable[[np.random.Generator], Iterable[Any]] | Iterable[Any]
_PUBLIC_SEED = b"public"


def seeded(seed: bytes, purpose: str) -> np.random.Generator:
    """Hashed, so that whoever learns one generator's state learns nothing of the seed."""
    digest = hashlib.sha256(seed + b"\0" + purpose.encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def reference_result(reference: ModuleType, name: str, args: tuple[Any, ...]) -> Any:
    return unpack(in_time(_case, reference, name, args).packed_want)


def _case(reference: ModuleType, name: str, args: tuple[Any, ...]) -> Case:
    arguments = Arguments.of(args)
    with np.errstate(all="ignore"):
        return Case.of(arguments, pack(getattr(reference, name)(*arguments.unpacked())))


class ReferenceRecording:
    """Stands in for a student with the reference, and records what a test asks of it."""

    def __init__(self, reference: ModuleType, seed: bytes, test: str) -> None:
        self._reference, self._seed, self._test = reference, seed, test
        self.batches: list[Batch] = []
        self.called: list[str] = []
        self.answered: list[tuple[str, Case]] = []

    def call(self, name: str, args: tuple[Any, ...]) -> Any:
        self.called.append(name)
        self.answered.append((name, case := _case(self._reference, name, args)))
        return unpack(case.packed_want)

    def check(
        self, name: str, cases: Cases, rule: Rule | None = None, tolerance: float = TOLERANCE
    ) -> None:
        if not ((rule is None or callable(rule)) and isinstance(tolerance, numbers.Real)):
            raise TypeError("write check(cases, rule=a_function, tolerance=a_number)")
        purpose = f"{self._test} {len(self.batches)}"
        if callable(cases):
            for_all, for_class = (cases(seeded(s, purpose)) for s in (_PUBLIC_SEED, self._seed))
        else:
            for_all = for_class = list(cases)
        shown = [case.args for case in for_all if type(case) is Public]
        hidden = [
            case if isinstance(case, tuple) else (case,)
            for case in for_class
            if type(case) is not Public
        ]
        run = functools.partial(_case, self._reference, name)
        self.batches.append(
            Batch(name, tuple(map(run, shown)), tuple(map(run, hidden)), rule, tolerance)
        )


class Student:
    """The `student` fixture: `student.f(x)` calls f, and `student.f.check(cases)` checks it."""

    def __init__(
        self,
        reference: ModuleType,
        call: Caller,
        check: Callable[..., None] = lambda *_, **__: None,
    ) -> None:
        self._reference, self._call, self._check = reference, call, check

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._reference, name):
            raise AttributeError(f"{name} is no exercise of this chapter")

        def function(*args: Any, **keywords: Any) -> Any:
            if keywords:
                bound = inspect.signature(getattr(self._reference, name)).bind(*args, **keywords)
                bound.apply_defaults()
                if keywords.keys() & bound.kwargs.keys():
                    raise TypeError(f"{name} must take its arguments by position. Drop the `*`")
                args = bound.args
            return self._call(name, args)

        vars(function)["check"] = functools.partial(self._check, name)
        return function


class _Checks(pytest.Module):
    """A checks.py, imported as part of its course's private package."""

    module_name: str

    def _getobj(self) -> ModuleType:
        return importlib.import_module(self.module_name)


class CoursePlugin:
    """With no `caller`, a test is recorded on the reference."""

    recording_type = ReferenceRecording

    def __init__(self, course: Course, seed: bytes) -> None:
        self._course, self._seed = course, seed
        self._homes: dict[Path, Chapter] = {}
        self.caller: Caller | None = None
        self.recording: ReferenceRecording | None = None

    def checks(self, chapter: Chapter, path: Path, parent: pytest.Collector) -> pytest.Module:
        self._homes[path] = chapter
        module = _Checks.from_parent(parent, path=path)
        module.module_name = module_name(self._course, path.resolve())
        return module

    @pytest.fixture
    def reference(self, request: pytest.FixtureRequest) -> ModuleType:
        return import_reference(self._course, self._homes[request.path])

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return seeded(self._seed, request.node.name)

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest, reference: ModuleType) -> Student:
        if self.caller is not None:
            return Student(reference, self.caller)
        self.recording = self.recording_type(reference, self._seed, request.node.name)
        return Student(reference, self.recording.call, self.recording.check)
