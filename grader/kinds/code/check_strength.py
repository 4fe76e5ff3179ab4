"""Proves that each test of an exercise can fail, and that its rules survive any result."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.checks.awards import Award, collecting
from grader.checks.cases import Batch
from grader.checks.direct_calls import Backend
from grader.checks.failures import Failure, show
from grader.checks.frozen import freeze
from grader.checks.plans import InteractiveTest, Plan, RecordedTest
from grader.checks.reference_calls import ReferenceCalls
from grader.course import Course, Exercise
from grader.course.findings import Advice
from grader.errors import GraderFault, InputError, explain
from grader.kinds.code.malformed import corrupted
from grader.sandbox.arguments import Arguments
from grader.sandbox.values import NotPlain, pack, unpack
from grader.text import counted

MIN_CASES = 20
_WRONG_ANSWERS = 24


def faults_of_tests(course: Course, exercise: Exercise, plan: Plan) -> Iterator[str]:
    for test in plan.tests:
        try:
            yield from _test_faults(course, exercise, test)
        except GraderFault as fault:
            yield f"{test.place}: {fault}"


def weaknesses(course: Course, exercise: Exercise, plan: Plan) -> Iterator[str]:
    yield from faults_of_tests(course, exercise, plan)
    try:
        freeze(exercise, plan)
    except InputError as error:
        yield str(error)
    where = f"{plan.tests[0].place}: the check of {exercise.id}"
    count = sum(test.direct_calls for test in plan.tests)
    count += sum(len(item.public + item.hidden) for item in plan.batches)
    if count < MIN_CASES and _needs_many_cases(course, exercise, plan):
        yield Advice(
            f"{where} has {counted(count, 'case')}, so a wrong answer may slip through. "
            f"Draw {MIN_CASES} or more from `rng`."
        )
    if not any(batch.public for batch in plan.batches):
        yield Advice(
            f"{where} has no public case, so a release cannot try answers, and feedback can quote "
            f"no input. Add `student.{exercise.id}.check([public(...)])`."
        )


def _needs_many_cases(course: Course, exercise: Exercise, plan: Plan) -> bool:
    """False for a function with no arguments, and for a check that uses `award`."""
    awards: list[Award] = []
    with collecting(awards):
        for test in plan.interactive_tests:
            _passes(test, ReferenceCalls(course, exercise.chapter))
    scripted = (case.arguments.script for batch in plan.batches for case in batch.hidden)
    is_class = exercise.id in exercise.chapter.class_ids
    return bool(plan.parameters or is_class or any(scripted)) and not awards


def _test_faults(course: Course, exercise: Exercise, test: RecordedTest) -> Iterator[str]:
    where = f"{test.place}: {test.name}"
    fix = f"Give it an assertion on what student.{exercise.id} returns, or a `check` call."
    reference = ReferenceCalls(course, exercise.chapter)
    batches = [batch for batch in test.batches if batch.public or batch.hidden]
    for batch in batches:
        if batch.rule and not _rule_refuses(batch):
            name = getattr(getattr(batch.rule, "func", batch.rule), "__name__", "")
            yield f"{where} has a rule, {name}, that accepts every value. Give it an assertion."
    if test.interactive is None:
        if not batches:
            yield f"{where} never calls the student's function. {fix}"
    elif not _can_fail(test.interactive, reference):
        yield f"{where} has no assertion that can fail: it passes whatever is returned. {fix}"
    elif not _passes(test.interactive, _altered(reference, _nudged)):
        yield Advice(
            f"{where} demands every digit of a float, and right answers differ in the last ones. "
            "Compare with `pytest.approx`, or with `expect` from grader.checks."
        )


def _altered(reference: Backend, alter: Callable[[Any], Any]) -> Backend:
    """A backend that returns the reference's data after `alter`. Objects stay as they are."""

    def call(name: str, arguments: Arguments) -> bytes:
        result = reference(name, arguments)
        try:
            return pack(alter(unpack(result)))
        except NotPlain:
            return result

    return call


def _passes(interactive: InteractiveTest, backend: Backend) -> bool:
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        interactive(backend)
        return True
    return False


def _can_fail(interactive: InteractiveTest, reference: Backend) -> bool:
    """Whether some wrong result fails an assertion. A crash on a result does not count."""
    calls = itertools.count()

    def corrupt(choice: int, value: Any) -> Any:
        results = list(corrupted(value))
        # Odd choices vary from call to call, for tests that compare two results.
        return results[(choice // 2 + choice % 2 * next(calls)) % len(results)]

    def never_raising(name: str, arguments: Arguments) -> bytes:
        with contextlib.suppress(Exception):
            return reference(name, arguments)
        return pack(None)

    def shifted(value: Any) -> Any:
        """Change floats only, as a test may need other values to find its way through a tree."""
        return value + 1000 if isinstance(value, float) else value

    alterations: list[Callable[[Any], Any]] = [shifted]
    alterations += [functools.partial(corrupt, choice) for choice in range(2 * _WRONG_ANSWERS)]
    for alter in alterations:
        try:
            with np.errstate(all="ignore"):
                interactive(_altered(never_raising, alter))
        except AssertionError:
            return True
        except Exception:
            continue
    return False


def _nudged(value: Any) -> Any:
    """Change the last digits of each float, as a right answer by another method may."""
    if isinstance(value, list | tuple):
        return type(value)(map(_nudged, value))
    if isinstance(value, dict):
        return {key: _nudged(item) for key, item in value.items()}
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        return value * (1 + 1e-14 * (value != np.round(value)))
    return value


def _rule_refuses(batch: Batch) -> bool:
    """Whether the rule itself refuses some wrong result. Raises GraderFault if it crashes."""
    refuses = False
    cases = (*batch.public[:1], *batch.hidden[-1:])
    for case in itertools.chain(cases, batch.public + batch.hidden):
        for result in corrupted(case.want):
            try:
                batch.shaped(result, case)
            except Failure:
                continue
            try:
                batch.assert_correct(result, case)
            except Failure:
                refuses = refuses or result is not None
            except Exception as error:
                raise GraderFault(
                    f"its rule crashes on the result {show(result, 200)}, with "
                    f"{explain(error)}. Read the result with the as_ helpers and `require`."
                ) from error
        if refuses and case is not cases[0]:
            break
    return refuses
