"""Public cases with frozen results: all that a release holds of a course's checks."""

import functools
import importlib
import inspect
from pathlib import Path
from typing import Any

import msgspec

from grader.checks.cases import Batch, Case
from grader.checks.plans import Plan
from grader.course import Course, Exercise
from grader.course.modules import module_name
from grader.errors import InputError, NoPublicCase
from grader.sandbox.session import Arguments
from grader.sandbox.values import Function, NotPlain, pack, unpack

_RULE_FILES = ("rules.py", "own_rules.py")


class _Function(msgspec.Struct):
    """A function of rules.py, with the arguments that a `functools.partial` binds."""

    file: str
    name: str
    bound: bytes


class _Case(msgspec.Struct):
    arguments: bytes
    functions: list[_Function]
    want: bytes


class _Batch(msgspec.Struct):
    function: str
    cases: list[_Case]
    rule: _Function | None
    tolerance: float


class _Plan(msgspec.Struct):
    parameters: tuple[str, ...]
    batches: list[_Batch]
    graded_cases: int = 0


def file_name(exercise: Exercise) -> str:
    return f"{exercise.id}.cases"


def freeze(exercise: Exercise, plan: Plan) -> dict[str, bytes]:
    """The file of public cases, and the rules that those need, by name."""
    files = {}
    # A taken chapter may have two: the bundled course's, and this course's own.
    rules = dict(zip(exercise.chapter.files("rules.py"), _RULE_FILES, strict=False))

    def function(value: Any) -> _Function:
        is_partial = isinstance(value, functools.partial)
        plain = value.func if is_partial else value
        module = inspect.getmodule(plain)
        name = getattr(plain, "__name__", repr(plain))
        path = Path(getattr(module, "__file__", ""))
        try:
            if getattr(module, name, None) is not plain or path not in rules:
                raise NotPlain(name)
            bound = pack((value.args, value.keywords)) if is_partial else b""
        except NotPlain:
            raise InputError(
                f"{plan.tests[0].place}: a public case of {exercise.id} needs {name}. "
                "Make it a top-level function of rules.py, or a partial of one over data."
            ) from None
        files[rules[path]] = path.read_bytes()
        return _Function(rules[path], name, bound)

    def case(item: Case) -> _Case:
        functions = list(map(function, item.arguments.functions))
        return _Case(item.arguments.data, functions, item.packed_want)

    batches = [
        _Batch(
            batch.function,
            list(map(case, batch.public)),
            function(batch.rule) if batch.rule else None,
            batch.tolerance,
        )
        for batch in plan.batches
        if batch.public
    ]
    frozen = _Plan(plan.parameters, batches, _graded_cases(plan))
    return files | {file_name(exercise): msgspec.msgpack.encode(frozen)}


def _graded_cases(plan: Plan) -> int:
    shown = [len(case.arguments.data) for batch in plan.batches for case in batch.public]
    hidden = [*plan.probes, *(case for batch in plan.batches for case in batch.hidden)]
    return len(shown) + sum(len(case.arguments.data) >= min(shown, default=0) for case in hidden)


class FrozenChecks:
    def __init__(self, course: Course) -> None:
        self._course = course

    def close(self) -> None:
        """There is nothing to give back."""

    def plan(self, exercise: Exercise) -> Plan:
        def function(frozen: _Function) -> Function:
            path = exercise.chapter.folder / frozen.file
            rules = importlib.import_module(module_name(self._course, path))
            if not frozen.bound:
                return getattr(rules, frozen.name)
            args, keywords = unpack(frozen.bound)
            return functools.partial(getattr(rules, frozen.name), *args, **keywords)

        def case(item: _Case) -> Case:
            return Case.of(
                Arguments(item.arguments, tuple(map(function, item.functions))), item.want
            )

        path = exercise.chapter.folder / file_name(exercise)
        frozen = msgspec.msgpack.decode(path.read_bytes(), type=_Plan)
        if not frozen.batches:
            raise NoPublicCase
        batches = tuple(
            Batch(
                batch.function,
                tuple(map(case, batch.cases)),
                (),
                function(batch.rule) if batch.rule else None,
                batch.tolerance,
            )
            for batch in frozen.batches
        )
        called = frozenset(item.function for item in batches)
        return Plan(batches, frozen.parameters, called=called, graded_cases=frozen.graded_cases)
