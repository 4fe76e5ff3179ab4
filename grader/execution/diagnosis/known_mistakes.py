"""Runs an exercise's known mistakes, and compares a student's results with theirs."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec

from grader.checks.cases import Batch, Case
from grader.checks.comparison import TOLERANCE, is_same
from grader.checks.failures import Failure
from grader.checks.forms import conform
from grader.course import Exercise
from grader.course.definitions import definitions_of, reference_for
from grader.course.mistakes import Mistake, known_mistakes
from grader.execution.diagnosis.pairing import Explanation
from grader.execution.exercise_run import ExerciseRun, max_result_bytes
from grader.execution.runtime import Runtime
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import CallOutcome
from grader.sandbox.values import NotPlain, unpack

_ARITHMETIC = ("ZeroDivisionError", "OverflowError", "FloatingPointError")
_OUTSIDE_DOMAIN = re.compile(r"math domain error|expected a (positive|nonnegative|number in)")
"""The text of a domain error from `math`, before and since Python 3.14."""


class Behaviour:
    """What a function did on one case. The result is decoded on first use."""

    def __init__(self, outcome: CallOutcome, case: Case) -> None:
        self.outcome, self.case = outcome, case

    @cached_property
    def value(self) -> Any:
        """The result. If it is no plain data, the NotPlain error, which equals nothing."""
        try:
            return unpack(self.outcome.value)
        except NotPlain as error:
            return error

    @cached_property
    def is_wrong(self) -> bool:
        return not is_same(self.value, self.case.want)

    @cached_property
    def has_bad_arithmetic(self) -> bool:
        """Whether it gave NaN or infinity, or raised as plain Python does in their place."""
        if raised := self.outcome.raised:
            return raised.kind in _ARITHMETIC or bool(_OUTSIDE_DOMAIN.match(raised.text))
        try:
            conform(self.value, self.case.want, strict=False)
        except Failure as failure:
            return failure.mistake == "not_finite"
        return False

    @property
    def breaks(self) -> bool:
        return self.outcome.raised is not None or self.has_bad_arithmetic

    def is_like(self, other: "Behaviour", word_for_word: bool) -> bool:
        mine, theirs = self.outcome, other.outcome
        if mine.raised and theirs.raised:
            same_words = mine.raised.text == theirs.raised.text
            return mine.raised.kind == theirs.raised.kind and (same_words or not word_for_word)
        if mine.changed != theirs.changed or not (mine.value and theirs.value):
            return False
        return mine.value == theirs.value or is_same(self.value, other.value, TOLERANCE)

    def is_as_good(self, other: "Behaviour", batch: Batch) -> bool:
        """Whether the two differ only as right answers may: by a tie-break, a guard, a solver."""
        if self.outcome.changed != other.outcome.changed:
            return False
        try:
            for one, model in ((self, other), (other, self)):
                want = batch.shaped(unpack(model.outcome.value), self.case)
                batch.assert_correct(unpack(one.outcome.value), replace(self.case, want=want))
        except Exception:  # A rule counts on a well-formed `want`, which neither of these need be.
            return False
        return True


@dataclass(frozen=True)
class MistakeRun:
    """What one known mistake does on each case."""

    explanation: Explanation
    behaviours: dict[int, Behaviour]
    """By the id of the case."""
    source: str

    @cached_property
    def is_constant(self) -> bool:
        first, *others = self.behaviours.values()
        return not first.outcome.raised and all(x.is_like(first, True) for x in others)

    @cached_property
    def only_raises(self) -> bool:
        """Whether it raises on some cases, and is right on all the others."""
        return all(x.outcome.raised or not x.is_wrong for x in self.behaviours.values()) and any(
            x.outcome.raised for x in self.behaviours.values()
        )


def run_mistakes(launcher: Launcher, run: ExerciseRun) -> list[MistakeRun]:
    exercise, plan = run.exercise, run.plan
    if not (mistakes := known_mistakes(exercise)):
        return []
    others = sorted(plan.called - {exercise.id})
    batches = [batch for batch in plan.batches if batch.function == exercise.id]
    cases = [case for batch in batches for case in batch.public + batch.hidden]
    arguments = [case.arguments for case in cases]
    known = []
    restrictions, room = (
        msgspec.structs.replace(run.restrictions, barred=(), may_loop=None),
        max_result_bytes(cases),
    )
    for source, named in _programs(exercise, mistakes, others):
        runtime = Runtime.of_text(launcher, source, [*named, *others], exercise.chapter)
        with contextlib.closing(runtime):
            for name, mistake in named.items():
                with contextlib.suppress(Stopped):
                    outcomes = runtime.call(
                        name, arguments, Budget(exercise.seconds), restrictions, room
                    )
                    by_case = {id(item.case): item for item in map(Behaviour, outcomes, cases)}
                    known.append(MistakeRun((mistake.name, mistake.says), by_case, mistake.source))
    return known


def _programs(
    exercise: Exercise, mistakes: list[Mistake], others: list[str]
) -> Iterator[tuple[str, dict[str, Mistake]]]:
    """Yield source code to run, with the mistakes in it by the name to call.

    Functions and classes are renamed and share one program. A variable needs one for each mistake.
    """
    chapter = exercise.chapter
    if exercise.id in chapter.variables:
        right = definitions_of(chapter)[exercise.id].text.rstrip()
        for mistake in mistakes:
            yield chapter.source.replace(right, mistake.source.rstrip()), {exercise.id: mistake}
        return
    named = {f"_mistake_{at}": item for at, item in enumerate(mistakes)}
    own_name = re.compile(rf"(?<=class ){exercise.id}\b|(?<![\w.]){exercise.id}(?=\()")
    variants = [own_name.sub(name, mistake.source) for name, mistake in named.items()]
    yield "\n".join([reference_for(chapter, "\n".join(variants + others)), *variants]), named
