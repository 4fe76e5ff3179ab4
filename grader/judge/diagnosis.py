"""Names a student's mistake, where the results show which one it is."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from grader.checks.comparison import TOLERANCE, is_same
from grader.checks.plans import Plan
from grader.course import Exercise
from grader.course.mistakes import Mistake, known_mistakes
from grader.judge.attempt import Attempt, Trial
from grader.judge.runtime import Runtime
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Outcome
from grader.sandbox.values import NotPlain, unpack


@dataclass(frozen=True)
class Diagnosis:
    name: str
    says: str
    """It quotes no case, so it fits hidden ones too."""


class Diagnoser:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._known: dict[str, list[tuple[Mistake, dict[int, Outcome]]]] = {}

    def diagnose(self, attempt: Attempt) -> Diagnosis | None:
        exercise = attempt.exercise
        if attempt.was_stopped or exercise.chapter.reference is None:
            return None
        if exercise.id not in self._known:
            self._known[exercise.id] = self._run_mistakes(exercise, attempt.plan)
        trials = [trial for trial in attempt.trials if trial.case and trial.function == exercise.id]
        trials.sort(key=lambda trial: not trial.is_wrong)
        if not trials or not trials[0].is_wrong:
            return None
        # Code that only ever raises behaves like any other that does, so its words must match too.
        only_raises = all(trial.outcome.raised for trial in trials)
        # The same results are the better evidence, so every mistake is tried for those first.
        for same in (_is_same, _is_as_good):
            for mistake, outcomes in self._known[exercise.id]:
                if all(_alike(item, outcomes[id(item.case)], same, only_raises) for item in trials):
                    return Diagnosis(mistake.name, mistake.says)
        return None

    def _run_mistakes(
        self, exercise: Exercise, plan: Plan
    ) -> list[tuple[Mistake, dict[int, Outcome]]]:
        mistakes = {f"_mistake_{i}": item for i, item in enumerate(known_mistakes(exercise))}
        own_name = re.compile(rf"(?<![\w.]){exercise.id}(?=\()")
        variants = [own_name.sub(name, mistake.function) for name, mistake in mistakes.items()]
        source = "\n".join([exercise.chapter.source, *variants])
        batches = [batch for batch in plan.batches if batch.function == exercise.id]
        cases = [case for batch in batches for case in batch.public + batch.hidden]
        arguments = [case.arguments for case in cases]
        known = []
        with contextlib.closing(Runtime.of_text(self._launcher, source, mistakes)) as runtime:
            for name, mistake in mistakes.items():
                with contextlib.suppress(Stopped):
                    outcomes = runtime.call(name, arguments, Budget(exercise.seconds))
                    known.append((mistake, dict(zip(map(id, cases), outcomes, strict=True))))
        return known


def _alike(
    trial: Trial, theirs: Outcome, same: Callable[[Trial, Any, Any], bool], word_for_word: bool
) -> bool:
    mine = trial.outcome
    if mine.raised and theirs.raised:
        same_words = mine.raised.text == theirs.raised.text
        return mine.raised.kind == theirs.raised.kind and (same_words or not word_for_word)
    if mine.raised or theirs.raised or mine.changed != theirs.changed:
        return False
    try:
        got, wrong = unpack(mine.value), unpack(theirs.value)
    except NotPlain:
        return False
    return same(trial, got, wrong)


def _is_same(trial: Trial, got: Any, wrong: Any) -> bool:
    return is_same(got, wrong, TOLERANCE)


def _is_as_good(trial: Trial, got: Any, wrong: Any) -> bool:
    """Whether the two differ only as right answers may: by a tie-break, a guard, a solver."""
    assert trial.batch and trial.case
    if _is_same(trial, got, wrong):
        return True
    try:
        for one, other in ((got, wrong), (wrong, got)):
            trial.batch.hold(one, replace(trial.case, want=trial.batch.shaped(other, trial.case)))
    except Exception:  # A rule counts on a well-formed `want`, which neither of these need be.
        return False
    return True
