"""Public cases with frozen results: all that a release holds of a course's checks."""

import functools
import inspect
from typing import Any

import msgspec

from grader.checks.cases import Batch, Case
from grader.checks.plans import Plan
from grader.course import Course, Exercise
from grader.course.modules import import_from_chapter
from grader.errors import GraderFault, InputError
from grader.sandbox.session import Arguments
from grader.sandbox.values import Function, NotPlain, pack, unpack


class _Function(msgspec.Struct):
    """A function of rules.py, with the arguments that a `functools.partial` binds."""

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


def file_name(exercise: Exercise) -> str:
    return f"{exercise.id}.cases"


def freeze(exercise: Exercise, plan: Plan) -> bytes:
    def function(value: Any) -> _Function:
        is_partial = isinstance(value, functools.partial)
        plain = value.func if is_partial else value
        module = inspect.getmodule(plain)
        name = getattr(plain, "__name__", repr(plain))
        try:
            if getattr(module, name, None) is not plain or not plain.__module__.endswith(".rules"):
                raise NotPlain(name)
            return _Function(name, pack((value.args, value.keywords)) if is_partial else b"")
        except NotPlain:
            raise InputError(
                f"{exercise.chapter.folder / 'checks.py'}: a public case of {exercise.id} needs "
                f"{name}. Make it a top-level function of rules.py, or a partial of one over data."
            ) from None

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
    return msgspec.msgpack.encode(_Plan(plan.parameters, batches))


class FrozenChecks:
    def __init__(self, course: Course) -> None:
        self._course = course

    def close(self) -> None:
        """There is nothing to give back."""

    def plan(self, exercise: Exercise) -> Plan:
        def function(frozen: _Function) -> Function:
            rules = import_from_chapter(self._course, exercise.chapter, "rules")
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
            raise GraderFault(f"{exercise.id} has no public case. It is checked after hand-in.")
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
        return Plan(batches, frozen.parameters, called=frozenset(item.function for item in batches))
