"""Runs one exercise's checks on a submission, and records what went wrong."""

import builtins
import contextlib
import copy
import hashlib
import math
import time
import traceback
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from grader.checks.awards import Award, collecting
from grader.checks.cases import Batch, Case
from grader.checks.failures import Failure, not_plain
from grader.checks.plans import InteractiveTest, Plan, StudentError, WrongShape
from grader.course import Exercise
from grader.errors import GraderFault, explain
from grader.execution.causes import quote
from grader.execution.runtime import Runtime
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped, TooSlow
from grader.sandbox.protocol import RESULT_BYTES, CallOutcome, Restrictions
from grader.sandbox.values import NotPlain, unpack
from grader.submissions.submission import Answer

_NOTHING = CallOutcome()
_CACHED_RESULTS = 32
_CACHED_BYTES = 2**20


class Trial(NamedTuple):
    """One call of the student's function, with what came of it."""

    function: str
    arguments: Arguments | None
    """None if the process died somewhere in a batch."""
    is_public: bool
    outcome: CallOutcome = _NOTHING
    failure: Failure | Stopped | None = None
    batch: Batch | None = None
    case: Case | None = None

    @property
    def size(self) -> int:
        return len(self.arguments.data) if self.arguments else 0

    @property
    def is_wrong(self) -> bool:
        return self.failure is not None or self.outcome.raised is not None


class ExerciseRun:
    """One exercise's plan, run on one runtime.

    `one_by_one` sends a case at a time. That is slower, but tells which case a process died on.
    """

    def __init__(
        self,
        exercise: Exercise,
        plan: Plan,
        runtime: Runtime,
        one_by_one: bool,
        budget: Budget | None = None,
    ) -> None:
        self.exercise, self.plan, self.runtime = exercise, plan, runtime
        self.trials: list[Trial] = []
        self.wrong: list[Trial] = []
        self.test_calls: list[Trial] = []
        """The calls of the last interactive test that ran, in order."""
        self.awards: list[Award] = []
        self.restrictions = Restrictions(
            exercise.barred, exercise.may_loop, exercise.in_place, plan.parameters
        )
        self._one_by_one = one_by_one
        self._budget = budget or Budget(exercise.seconds)
        self._quickest = math.inf

    @property
    def answer(self) -> Answer:
        return self.runtime.program.answers[self.exercise.id]

    @property
    def estimated_seconds(self) -> float:
        """In a release: a lower estimate of the time that grading's cases will take."""
        return self._quickest * self.plan.graded_cases if self.plan.graded_cases else 0.0

    @property
    def has_found_no_function(self) -> bool:
        """Whether the code that might have defined the answer did not."""
        raised = self.wrong[0].outcome.raised
        if raised is None or self.runtime.load_failures or self.runtime.program.hung:
            return False
        is_missing = raised.kind == ("NotImplementedError" if raised.frames else "NameError")
        return is_missing and not self.runtime.program.submission.has_attempted(self.exercise.id)

    @property
    def failed_on_time_alone(self) -> bool:
        """Whether it only ran out of time, in a way that `check` may not have shown."""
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
        """A digest that is equal for answers which fail in the same way."""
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
                self.interact(interactive)

    def run_all(self) -> None:
        self.run_public()
        self.run_hidden()

    def probed(self) -> "ExerciseRun":
        """A run with results to diagnose.

        A check of plain assertions has none, so run its probes.
        """
        has_cases = any(batch.hidden or batch.rule for batch in self.plan.batches)
        if has_cases or not self.plan.probes or self.was_stopped:
            return self
        batch = Batch(self.exercise.id, (), self.plan.probes)
        plan = self.plan.only(*self.plan.batches, batch)
        probe = ExerciseRun(self.exercise, plan, self.runtime, one_by_one=False)
        probe.run_all()
        return probe

    def _run(self, batch: Batch, cases: tuple[Case, ...], is_public: bool) -> None:
        name, done, size = batch.function, 0, 1 if self._one_by_one else len(cases)
        room = max_result_bytes(cases)
        while done < len(cases) and not self.was_stopped:
            chunk = cases[done : done + size]
            try:
                outcomes = self._call(
                    name, [case.arguments for case in chunk], self.restrictions, room
                )
                for case, outcome in zip(chunk, outcomes, strict=False):
                    failure = self._failure_of(batch, case, outcome)
                    self._note(
                        Trial(name, case.arguments, is_public, outcome, failure, batch, case)
                    )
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

    def _call(
        self, function: str, cases: list[Arguments], restrictions: Restrictions, room: int
    ) -> list[CallOutcome]:
        """Make one round trip, and return the outcomes of at least the first case."""
        if self._budget.is_spent:
            limit = f"{self.exercise.seconds:g} s"
            raise TooSlow(
                f"It is too slow: its calls end, but all the cases must take under {limit}."
            )
        self._budget.start_call()
        returned = self.runtime.call_some(function, cases, self._budget, restrictions, room)
        self._quickest = min(self._quickest, returned.quickest)
        return returned.outcomes

    def _raised(self, outcome: CallOutcome) -> bool:
        is_refused = outcome.barred in self.exercise.barred or outcome.loop
        return outcome.raised is not None and not is_refused

    def _failure_of(self, batch: Batch, case: Case, outcome: CallOutcome) -> Failure | None:
        if outcome.raised and self._raised(outcome):
            return None
        if outcome.barred or outcome.loop or outcome.not_plain or outcome.changed is not None:
            return self._apply_rule(batch, case, outcome)
        if outcome.value in case.judged:
            return case.judged[outcome.value]
        started, awarded = time.thread_time(), len(self.awards)
        failure = self._apply_rule(batch, case, outcome)
        is_small = len(outcome.value) < _CACHED_BYTES
        if len(outcome.value) > 2 * len(case.packed_want) + 99:
            # The time to read an oversized result counts against the student.
            self._budget.charge(time.thread_time() - started)
        elif is_small and len(self.awards) == awarded and len(case.judged) < _CACHED_RESULTS:
            case.judged[outcome.value] = failure
        return failure

    def _apply_rule(self, batch: Batch, case: Case, outcome: CallOutcome) -> Failure | None:
        try:
            self._check_restrictions(outcome, case.arguments)
            with collecting(self.awards):
                batch.assert_correct(_unpacked(outcome.value), case)
        except Failure as failure:
            return copy.copy(failure)  # without its frames
        except Exception as error:
            raise GraderFault(f"The rule of {self.exercise.id} raised {explain(error)}") from error
        return None

    def _check_restrictions(self, outcome: CallOutcome, arguments: Arguments) -> None:
        if outcome.barred in self.exercise.barred:
            redacted = "It calls a library function that this exercise bars."
            raise Failure(
                f"It calls {outcome.barred}, which this exercise bars.", "barred", redacted
            )
        if loop := outcome.loop:
            lead = f"It uses {loop.kind}, and this exercise asks for operations on whole arrays."
            text = "\n".join([lead, *quote(self.runtime, [(loop.path, loop.line)])])
            raise Failure(text, "loop", text)
        if outcome.changed is not None:
            names = dict(enumerate((arguments.script or self.plan).parameters))
            text = f"It changed its argument {names.get(outcome.changed, '')} in place."
            raise Failure(f"{text} Work on a copy.", "changed_argument", text)
        if outcome.not_plain:
            raise not_plain(outcome.not_plain)

    def interact(self, test: InteractiveTest) -> None:
        """Run an interactive test, whose calls go to the sandbox one at a time."""
        calls = self.test_calls = []
        restrictions = msgspec.structs.replace(self.restrictions, keeps_objects=True)
        room = max_result_bytes(self.plan.probes)

        def call(function: str, arguments: Arguments) -> bytes:
            calls.append(Trial(function, arguments, False))
            (outcome,) = self._call(function, [arguments], restrictions, room)
            calls[-1] = Trial(function, arguments, False, outcome)
            if outcome.raised and self._raised(outcome):
                raise _as_exception(outcome.raised.kind)
            self._check_restrictions(outcome, arguments)
            return outcome.value

        failure: Failure | Stopped | None = None
        try:
            with collecting(self.awards):
                test(call)
            self.trials += [
                trial for trial in calls if trial.outcome.printed and not trial.is_wrong
            ][:1]
            return
        except (Failure, Stopped) as error:
            failure = error
        except StudentError:
            failure = None if calls[-1].outcome.raised else Failure("An earlier call raised.")
        except AssertionError as error:
            line = traceback.extract_tb(error.__traceback__)[-1].line
            failure = Failure(str(error) or f"This does not hold: {line}")
        except WrongShape as error:
            del calls[[trial.arguments is error.arguments for trial in calls].index(True) + 1 :]
            failure = error.failure
        except GraderFault:
            raise
        except Exception as error:
            raise GraderFault(f"A test of {self.exercise.id} raised {explain(error)}") from error
        last = calls[-1] if calls else Trial(self.exercise.id, None, False)
        self._note(Trial(last.function, last.arguments, False, last.outcome, failure))


def _unpacked(value: bytes) -> Any:
    try:
        return unpack(value)
    except NotPlain as error:
        raise not_plain(str(error)) from None


def max_result_bytes(cases: Iterable[Case]) -> int:
    """The size limit on the cases' results. A list may take nine times an array's bytes."""
    return RESULT_BYTES + 10 * sum(len(case.packed_want) for case in cases)


def _as_exception(kind: str) -> Exception:
    """An exception of the same built-in type, so that a test can use `pytest.raises`."""
    base = getattr(builtins, kind, None)
    if isinstance(base, type) and issubclass(base, Exception):
        with contextlib.suppress(TypeError):
            return type(kind, (StudentError, base), {})()
    return StudentError()
