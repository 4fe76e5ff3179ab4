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
from grader.errors import GraderFault, InputError, NoPublicCase
from grader.sandbox.arguments import Arguments, is_copied
from grader.sandbox.protocol import Script
from grader.sandbox.values import Function, NotPlain, noun_of, pack, unpack

_RULE_FILES = ("rules.py", "own_rules.py")
_NO_RULES = (
    "The code of this check is missing. It would run outside the sandbox, so it is taken from a "
    "lone notebook only once you have run that notebook's set-up cell. Check your own work in the "
    "notebook or in the assignment's folder, and other people's with `mlkata grade`."
)


class _Function(msgspec.Struct):
    """A function of rules.py, with the arguments that a `functools.partial` binds."""

    file: str
    name: str
    bound: bytes


class _Case(msgspec.Struct):
    arguments: bytes
    functions: list[_Function | None]
    """None stands for a library's object, which the sandbox builds from the arguments."""
    want: bytes
    script: Script | None = None


class _Batch(msgspec.Struct):
    function: str
    cases: list[_Case]
    rule: _Function | None
    tolerance: float


class _Plan(msgspec.Struct):
    parameters: tuple[str, ...]
    batches: list[_Batch]
    graded_cases: int = 0
    called: tuple[str, ...] = ()
    """The student's functions and classes that its scripts call."""
    parts: "dict[str, _Plan]" = {}


def file_name(exercise: Exercise) -> str:
    return f"{exercise.id}.cases"


def freeze(exercise: Exercise, plan: Plan) -> dict[str, bytes]:
    """The file of public cases, and the rules that those need, by name."""
    files = {}
    # A taken chapter may have two: the bundled course's, and this course's own.
    rules = dict(zip(exercise.chapter.files("rules.py"), _RULE_FILES, strict=False))

    def function(value: Any) -> _Function:
        if not callable(value):
            raise InputError(
                f"{plan.tests[0].place}: a public case of {exercise.id} holds {noun_of(value)}, "
                "and a release holds none of your classes. Make that case a hidden one."
            )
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
        functions = [None if is_copied(x) else function(x) for x in item.arguments.objects]
        return _Case(item.arguments.data, functions, item.packed_want, item.arguments.script)

    def batch(item: Batch) -> _Batch:
        rule = function(item.rule) if item.rule else None
        return _Batch(item.function, list(map(case, item.public)), rule, item.tolerance)

    def frozen(item: Plan) -> _Plan:
        if item.parts:
            return _Plan(item.parameters, [], parts={x: frozen(y) for x, y in item.parts.items()})
        shown = [test for test in item.tests if any(batch.public for batch in test.batches)]
        called = sorted({name for test in shown for name in test.roots})
        batches = [batch(own) for own in item.batches if own.public]
        return _Plan(item.parameters, batches, _graded_cases(item), tuple(called))

    content = msgspec.msgpack.encode(frozen(plan))
    return files | {file_name(exercise): content}


def _graded_cases(plan: Plan) -> int:
    shown = [len(case.arguments.data) for batch in plan.batches for case in batch.public]
    hidden = [*plan.probes, *(case for batch in plan.batches for case in batch.hidden)]
    return len(shown) + sum(len(case.arguments.data) >= min(shown, default=0) for case in hidden)


class FrozenChecks:
    def __init__(self, course: Course) -> None:
        self._course = course

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""

    def plan(self, exercise: Exercise) -> Plan:
        def function(frozen: _Function) -> Function:
            path = exercise.chapter.folder / frozen.file
            if frozen.file not in _RULE_FILES or not path.is_file():
                raise GraderFault(_NO_RULES)
            rules = importlib.import_module(module_name(self._course, path))
            if not frozen.bound:
                return getattr(rules, frozen.name)
            args, keywords = unpack(frozen.bound)
            return functools.partial(getattr(rules, frozen.name), *args, **keywords)

        def case(item: _Case) -> Case:
            functions = tuple(frozen and function(frozen) for frozen in item.functions)
            return Case.of(Arguments(item.arguments, functions, item.script), item.want)

        def batch(item: _Batch) -> Batch:
            rule = function(item.rule) if item.rule else None
            return Batch(item.function, tuple(map(case, item.cases)), (), rule, item.tolerance)

        def thawed(item: _Plan) -> Plan:
            parts = {name: thawed(part) for name, part in item.parts.items()}
            batches = tuple(map(batch, item.batches))
            batches += tuple(own for part in parts.values() for own in part.batches)
            called = frozenset([*item.called, *(own.function for own in batches)])
            return Plan(batches, item.parameters, called, (), parts, item.graded_cases)

        path = exercise.chapter.folder / file_name(exercise)
        if not (plan := thawed(msgspec.msgpack.decode(path.read_bytes(), type=_Plan))).batches:
            raise NoPublicCase
        return plan
