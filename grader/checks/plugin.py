"""The pytest plugin behind a course's checks: their collection and their fixtures."""

import functools
import hashlib
import importlib
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from grader.checks.cases import Batch, Case, Public, Rule
from grader.checks.comparison import TOLERANCE
from grader.checks.plans import Caller
from grader.course import Chapter, Course
from grader.course.modules import chapter_module_name, import_reference
from grader.sandbox.session import Arguments
from grader.sandbox.values import pack, unpack

Cases = Callable[[np.random.Generator], Iterable[Any]]
_PUBLIC_SEED = b"public"


def seeded(seed: bytes, purpose: str) -> np.random.Generator:
    """Hashed, so that whoever learns one generator's state learns nothing of the seed."""
    digest = hashlib.sha256(seed + b"\0" + purpose.encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


class Rehearsal:
    """Stands in for a student with the reference, and records what a test asks of it."""

    def __init__(self, reference: ModuleType, seed: bytes, test: str) -> None:
        self._reference, self._seed, self._test = reference, seed, test
        self.batches: list[Batch] = []
        self.called: list[str] = []

    def call(self, name: str, args: tuple[Any, ...]) -> Any:
        self.called.append(name)
        return unpack(self._case(name, args).packed_want)

    def check(
        self, name: str, cases: Cases, rule: Rule | None = None, tolerance: float = TOLERANCE
    ) -> None:
        purpose = f"{self._test} {len(self.batches)}"
        shown = [case.args for case in cases(seeded(_PUBLIC_SEED, purpose)) if type(case) is Public]
        hidden = [
            case if isinstance(case, tuple) else (case,)
            for case in cases(seeded(self._seed, purpose))
            if type(case) is not Public
        ]
        run = functools.partial(self._case, name)
        self.batches.append(
            Batch(name, tuple(map(run, shown)), tuple(map(run, hidden)), rule, tolerance)
        )

    def _case(self, name: str, args: tuple[Any, ...]) -> Case:
        arguments = Arguments.of(args)
        with np.errstate(all="ignore"):
            return Case.of(arguments, pack(getattr(self._reference, name)(*arguments.unpacked())))


class Student:
    """The `student` fixture: `student.f(x)` calls f, and `student.f.check(cases)` checks it."""

    def __init__(self, call: Caller, check: Callable[..., None] = lambda *_, **__: None) -> None:
        self._call, self._check = call, check

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)

        def function(*args: Any) -> Any:
            return self._call(name, args)

        vars(function)["check"] = functools.partial(self._check, name)
        return function


class _Checks(pytest.Module):
    """A checks.py, imported as part of its course's private package."""

    module_name: str

    def _getobj(self) -> ModuleType:
        return importlib.import_module(self.module_name)


class CoursePlugin:
    """With no `caller`, a test is rehearsed on the reference."""

    def __init__(self, course: Course, seed: bytes) -> None:
        self._course, self._seed = course, seed
        self.caller: Caller | None = None
        self.rehearsal: Rehearsal | None = None

    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> _Checks:
        module = _Checks.from_parent(parent, path=module_path)
        module.module_name = chapter_module_name(
            self._course, self._chapter(module_path), module_path.stem
        )
        return module

    @pytest.fixture
    def reference(self, request: pytest.FixtureRequest) -> ModuleType:
        return import_reference(self._course, self._chapter(request.path))

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        return seeded(self._seed, request.node.name)

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest, reference: ModuleType) -> Student:
        if self.caller is not None:
            return Student(self.caller)
        self.rehearsal = Rehearsal(reference, self._seed, request.node.name)
        return Student(self.rehearsal.call, self.rehearsal.check)

    def _chapter(self, path: Path) -> Chapter:
        return next(chapter for chapter in self._course.chapters if chapter.folder == path.parent)
