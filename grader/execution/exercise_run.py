"""Runs one exercise's checks on a submission, and records what went wrong."""

import builtins
import contextlib
import copy
import hashlib
import math
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from grader.checks.cases import Batch, Case
from grader.checks.failures import Failure
from grader.checks.forms import conform
from grader.checks.plans import Caller, Plan
from grader.course import Exercise
from grader.errors import GraderFault, explain
from grader.execution.runtime import Runtime
from grader.sandbox.budget import Budget, Stopped, TooSlow
from grader.sandbox.protocol import RESULT_BYTES, Outcome
from grader.sandbox.session import Arguments
from grader.sandbox.values import NotPlain, unpack
from grader.submissions.submission import Answer
from grader.text import one_line, shorten

_NOTHING = Outcome()
_REMEMBERED = 32


class Trial(NamedTuple):
    """One call of the student's function."""

    function: str
    arguments: Arguments | None
    """None if the process died somewhere in a batch."""
    is_public: bool
    outcome: Outcome = _NOTHING
    failure: Failure | Stopped | None = None
    batch: Batch | None = None
    case: Case | None = None

    @property
    def is_wrong(self) -> bool:
        return self.failure is not None or self.outcome.raised is not None


class StudentError(Exception):
    """The student's function raised, in a test that called it directly."""


class ExerciseRun:
    """`one_by_one` is slower, and tells which case a process died on."""

    def __init__(self, exercise: Exercise, plan: Plan, runtime: Runtime, one_by_one: bool) -> None:
        self.exercise, self.plan, self.runtime = exercise, plan, runtime
        self.trials: list[Trial] = []
        self.wrong: list[Trial] = []
        self._one_by_one = one_by_one
        self._budget = Budget(exercise.seconds)
        self._quickest = math.inf

    @property
    def answer(self) -> Answer:
        return self.runtime.program.answers[self.exercise.id]

    @property
    def seconds_foreseen(self) -> float:
        """In a release: the least that grading's cases are likely to take."""
        return self._quickest * self.plan.graded_cases if self.plan.graded_cases else 0.0

    @property
    def has_found_no_function(self) -> bool:
        """Whether what might have made an answer has proved to be scratch work."""
        raised = self.wrong[0].outcome.raised
        if raised is None or self.runtime.load_failures or self.runtime.program.hung:
            return False
        is_missing = raised.kind == ("NotImplementedError" if raised.frames else "NameError")
        return is_missing and not self.runtime.program.submission.has_attempted(self.exercise.id)

    @property
    def is_timeout_unforeseen(self) -> bool:
        """Whether time alone failed it, where a release's `check` on a quick machine might not."""
        if not self.has_timed_out or len(self.wrong) > 1:
            return False
        has_passed_public = not self.wrong[0].is_public and any(x.is_public for x in self.trials)
        return has_passed_public or isinstance(self.wrong[0].failure, TooSlow)

    @property
    def was_stopped(self) -> bool:
        return bool(self.wrong) and isinstance(self.wrong[-1].failure, Stopped)

    @property
    def has_timed_out(self) -> bool:
        return bool(self.wrong) and getattr(self.wrong[-1].failure, "status", "") == "timeout"

    @property
    def behaviour(self) -> str:
        digest = hashlib.sha256()
        for trial in self.trials:
            raised, is_wrong = trial.outcome.raised, trial.is_wrong
            digest.update((raised.kind if raised else str(is_wrong and trial.failure)).encode())
        return digest.hexdigest()[:16]

    def run_public(self) -> None:
        for batch in self.plan.batches:
            self._run(batch, batch.public, is_public=True)

    def run_hidden(self) -> None:
        for batch in self.plan.batches:
            self._run(batch, batch.hidden, is_public=False)
        for interactive in self.plan.interactive_tests:
            if not self.wrong:
                self._interact(interactive)

    def probed(self) -> "ExerciseRun":
        """For a diagnosis. Plain assertions leave no results to compare, so this gathers some."""
        has_cases = any(batch.hidden or batch.rule for batch in self.plan.batches)
        if has_cases or not self.plan.probes or self.was_stopped:
            return self
        batch = Batch(self.exercise.id, (), self.plan.probes)
        plan = replace(self.plan, batches=(*self.plan.batches, batch), interactive_tests=())
        probe = ExerciseRun(self.exercise, plan, self.runtime, one_by_one=False)
        probe.run_public()
        probe.run_hidden()
        return probe

    def _run(self, batch: Batch, cases: tuple[Case, ...], is_public: bool) -> None:
        name, done, size = batch.function, 0, 1 if self._one_by_one else len(cases)
        room = _room_for(cases)
        while done < len(cases) and not self.was_stopped:
            chunk = cases[done : done + size]
            try:
                outcomes = self._call(name, [case.arguments for case in chunk], room)
                for case, outcome in zip(chunk, outcomes, strict=False):
                    fault = self._hold(batch, case, outcome)
                    self._note(Trial(name, case.arguments, is_public, outcome, fault, batch, case))
                    room -= len(outcome.value)
                # Slow work gets as many cases at a time as it has just managed.
                done, size = done + len(outcomes), len(outcomes)
            except Stopped as error:
                is_known = len(chunk) == 1 and not isinstance(error, TooSlow)
                arguments = chunk[0].arguments if is_known else None
                self._note(Trial(name, arguments, is_public, failure=error))

    def _note(self, trial: Trial) -> None:
        self.trials.append(trial)
        if trial.is_wrong:
            self.wrong.append(trial)

    def _call(self, function: str, cases: list[Arguments], room: int) -> list[Outcome]:
        """The outcomes of the first case or more."""
        if self._budget.is_spent:
            limit = f"{self.exercise.seconds:g} s"
            raise TooSlow(
                f"It is too slow: its calls end, but all the cases must take under {limit}."
            )
        self._budget.start_call()
        returned = self.runtime.call_some(function, cases, self._budget, self.exercise.barred, room)
        self._quickest = min(self._quickest, returned.quickest)
        return returned.outcomes

    def _raised(self, outcome: Outcome) -> bool:
        return outcome.raised is not None and outcome.barred not in self.exercise.barred

    def _hold(self, batch: Batch, case: Case, outcome: Outcome) -> Failure | None:
        if outcome.raised and self._raised(outcome):
            return None
        if outcome.barred or outcome.not_plain or outcome.changed is not None:
            return self._apply_rule(batch, case, outcome)
        if outcome.value in case.judged:
            return case.judged[outcome.value]
        started = time.thread_time()
        failure = self._apply_rule(batch, case, outcome)
        if len(outcome.value) > 2 * len(case.packed_want) + 99:
            # Reading a result that is out of all proportion goes on its author's account.
            self._budget.charge(time.thread_time() - started)
        elif len(case.judged) < _REMEMBERED:
            case.judged[outcome.value] = failure
        return failure

    def _apply_rule(self, batch: Batch, case: Case, outcome: Outcome) -> Failure | None:
        try:
            batch.assert_correct(self._result(outcome), case)
        except Failure as failure:
            return copy.copy(failure)  # without its frames
        except Exception as error:
            raise GraderFault(f"The rule of {self.exercise.id} raised {explain(error)}") from error
        return None

    def _result(self, outcome: Outcome) -> Any:
        if outcome.barred in self.exercise.barred:
            gist = "It calls a library function that this exercise bars."
            raise Failure(f"It calls {outcome.barred}, which this exercise bars.", "barred", gist)
        if outcome.changed is not None:
            names = dict(enumerate(self.plan.parameters))
            text = f"It changed its argument {names.get(outcome.changed, '')} in place."
            raise Failure(f"{text} Work on a copy.", "changed_argument", text)
        try:
            if outcome.not_plain:
                raise NotPlain(shorten(one_line(outcome.not_plain), 200))
            return unpack(outcome.value)
        except NotPlain as error:
            gist = "Return numbers, strings and arrays, or lists, tuples and dicts of them."
            raise Failure(f"The result is {error}. {gist}", None, gist) from None

    def _interact(self, interactive: Callable[[Caller], None]) -> None:
        calls: list[Trial] = []

        def call(function: str, args: tuple[Any, ...]) -> Any:
            arguments = Arguments.of(args)
            calls.append(Trial(function, arguments, False))
            (outcome,) = self._call(function, [arguments], _room_for(self.plan.probes))
            calls[-1] = Trial(function, arguments, False, outcome)
            if outcome.raised and self._raised(outcome):
                raise _as_exception(outcome.raised.kind)
            return self._result(outcome)

        failure: Failure | Stopped | None = None
        try:
            interactive(call)
            return
        except (Failure, Stopped) as error:
            failure = error
        except StudentError:
            failure = None if calls[-1].outcome.raised else Failure("An earlier call raised.")
        except AssertionError as error:
            line = traceback.extract_tb(error.__traceback__)[-1].line
            failure = Failure(str(error) or f"This does not hold: {line}")
        except GraderFault:
            raise
        except Exception as error:
            failure = self._blame(calls, error)
        last = calls[-1] if calls else Trial(self.exercise.id, None, False)
        self._note(Trial(last.function, last.arguments, False, last.outcome, failure))

    def _blame(self, calls: list[Trial], error: Exception) -> Failure:
        """A test that crashes is at fault, unless it was handed a result of the wrong form."""
        for trial in calls:
            if trial.arguments and self.plan.reference and not trial.outcome.raised:
                want = self.plan.reference(trial.function, trial.arguments.unpacked())
                try:
                    conform(unpack(trial.outcome.value), want, strict=False)
                except Failure as failure:
                    calls.append(trial)
                    return failure
        raise GraderFault(f"A test of {self.exercise.id} raised {explain(error)}") from error


def _room_for(cases: tuple[Case, ...]) -> int:
    """A list takes up to nine times the bytes of the reference's array."""
    return RESULT_BYTES + 10 * sum(len(case.packed_want) for case in cases)


def _as_exception(kind: str) -> Exception:
    """Of the same built-in type, so that a test can use `pytest.raises`."""
    base = getattr(builtins, kind, None)
    if isinstance(base, type) and issubclass(base, Exception):
        with contextlib.suppress(TypeError):
            return type(kind, (StudentError, base), {})()
    return StudentError()
