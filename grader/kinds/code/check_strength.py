"""Proves that each test of an exercise can fail, and that its rules survive any result."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.checks.cases import Batch
from grader.checks.failures import Failure, show
from grader.checks.frozen import freeze
from grader.checks.plans import InteractiveTest, Plan, RecordedTest
from grader.course import Exercise
from grader.course.findings import Advice
from grader.errors import GraderFault, InputError, explain
from grader.kinds.code.malformed import spoilt

MIN_CASES = 20
_WRONG_ANSWERS = 24


def weaknesses(exercise: Exercise, plan: Plan) -> Iterator[str]:
    for test in plan.tests:
        try:
            yield from _test_faults(exercise, plan, test)
        except GraderFault as fault:
            yield f"{test.place}: {fault}"
    try:
        freeze(exercise, plan)
    except InputError as error:
        yield str(error)
    where = f"{plan.tests[0].place}: the check of {exercise.id}"
    count = plan.direct_calls + sum(len(item.public + item.hidden) for item in plan.batches)
    if count < MIN_CASES:
        yield Advice(
            f"{where} has {count} case{'s' * (count != 1)}, so a wrong answer may slip through. "
            f"Draw {MIN_CASES} or more from `rng`."
        )
    if not any(batch.public for batch in plan.batches):
        yield Advice(
            f"{where} has no public case, so a release cannot try answers, and feedback can quote "
            f"no input. Add `student.{exercise.id}.check([public(...)])`."
        )


def _test_faults(exercise: Exercise, plan: Plan, test: RecordedTest) -> Iterator[str]:
    where = f"{test.place}: {test.name}"
    fix = f"Give it an assertion on what student.{exercise.id} returns, or a `check` call."
    batches = [batch for batch in test.batches if batch.public or batch.hidden]
    for batch in batches:
        if batch.rule and not _rule_refuses(batch):
            name = getattr(getattr(batch.rule, "func", batch.rule), "__name__", "")
            yield f"{where} has a rule, {name}, that accepts every value. Give it an assertion."
    if test.interactive is None:
        if not batches:
            yield f"{where} never calls the student's function. {fix}"
    elif not _can_fail(test.interactive, plan):
        yield f"{where} has no assertion that can fail: it passes whatever is returned. {fix}"
    elif not _passes(test.interactive, plan, _nudged):
        yield Advice(
            f"{where} demands every digit of a float, and right answers differ in the last ones. "
            "Compare with `pytest.approx`, or with `expect` from grader.checks."
        )


def _passes(interactive: InteractiveTest, plan: Plan, alter: Callable[[Any], Any]) -> bool:
    """Whether a test passes a student who returns the right results, altered."""

    def call(name: str, args: tuple[Any, ...]) -> Any:
        assert plan.reference is not None
        return alter(plan.reference(name, args))

    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        interactive(call)
        return True
    return False


def _can_fail(interactive: InteractiveTest, plan: Plan) -> bool:
    """Only a failed assertion counts: a test that crashes on a result has checked nothing."""
    calls = itertools.count()

    def wrong(choice: int, name: str, args: tuple[Any, ...]) -> Any:
        results = [None]
        with contextlib.suppress(Exception):
            results = list(spoilt(plan.reference and plan.reference(name, args)))
        # Odd choices vary from call to call, for tests that hold two results against each other.
        return results[(choice // 2 + choice % 2 * next(calls)) % len(results)]

    for choice in range(2 * _WRONG_ANSWERS):
        try:
            with np.errstate(all="ignore"):
                interactive(functools.partial(wrong, choice))
        except AssertionError:
            return True
        except Exception:
            continue
    return False


def _nudged(value: Any) -> Any:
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
        for result in spoilt(case.want):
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
