"""Decides the verdicts on a submission's code."""

import contextlib
import dataclasses
from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from grader.checks.plans import Plan
from grader.course import Course, Exercise, SourceCourse
from grader.course.definitions import reference_for
from grader.errors import GraderFault
from grader.execution.diagnosis.diagnoser import Diagnoser
from grader.execution.doubts import doubt
from grader.execution.exercise_run import ExerciseRun
from grader.execution.faults import verdict_on_fault
from grader.execution.feedback import failed_verdict
from grader.execution.reference_helpers import ReferenceHelpers
from grader.execution.runtime import Runtime
from grader.results import PASSED, Verdict
from grader.sandbox.processes import Launcher
from grader.sandbox.values import Function
from grader.submissions import Submission
from grader.submissions.program import Program, Reading, may_differ
from grader.submissions.submission import Answer
from grader.text import listed

if TYPE_CHECKING:
    from grader.checks.frozen import FrozenChecks
    from grader.checks.hidden import HiddenChecks


class Deferred(Enum):
    """Why an exercise has no verdict until it has run with the reference's helpers."""

    HELPER_IS_WRONG = auto()
    HELPER_NEVER_ENDS = auto()


Results = dict[str, Verdict | Deferred]


class CodeGrader:
    """Keeps what a class has in common: the collected checks, their cases, the known mistakes."""

    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self._course, self._launcher, self._seed, self._own_work = course, launcher, seed, own_work
        self._has_reference = isinstance(course, SourceCourse)
        self._diagnoser = Diagnoser(launcher)
        self._helpers = ReferenceHelpers(launcher)
        self._checks: HiddenChecks | FrozenChecks | None = None
        self._plans: dict[str, Plan | GraderFault] = {}
        self._sandbox_faults: dict[str, str] = {}

    def close(self) -> None:
        if self._checks is not None:
            self._checks.close()

    def grade(self, submission: Submission, exercises: Sequence[Exercise]) -> dict[str, Verdict]:
        # An exercise has more helpers than any of its helpers, so those run first.
        ordered = sorted(exercises, key=lambda item: len(item.uses and item.helpers))
        results = self._run(submission, ordered)
        return {item.id: self._settle(submission, item, results) for item in ordered}

    def plan(self, exercise: Exercise) -> Plan:
        """The exercise's cases and tests. Raises GraderFault if its check is broken."""
        if exercise.id not in self._plans:
            try:
                self._plans[exercise.id] = self._load_checks().plan(exercise)
            except GraderFault as fault:
                self._plans[exercise.id] = fault
        if isinstance(plan := self._plans[exercise.id], GraderFault):
            raise GraderFault(*plan.args)
        return plan

    def _load_checks(self) -> "HiddenChecks | FrozenChecks":
        if self._checks is None and isinstance(self._course, SourceCourse):
            from grader.checks.hidden import HiddenChecks

            self._checks = HiddenChecks(self._course, self._seed)
        elif self._checks is None:
            from grader.checks.frozen import FrozenChecks

            self._checks = FrozenChecks(self._course)
        return self._checks

    def _run(
        self,
        submission: Submission,
        exercises: Sequence[Exercise],
        replacements: dict[str, Function] | None = None,
    ) -> Results:
        """An answer passes if it does in any way that its author may have run it."""
        results = self._run_as(Reading.MAIN, submission, exercises, replacements)
        for reading in (Reading.IMPORTED, Reading.ABORTING, Reading.WHOLE):
            again = [x for x in exercises if _may_differ(submission, x, reading, results[x.id])]
            if not again:
                continue
            # What was deferred over a helper has no verdict yet, and the helper may pass now.
            both = [x for x in exercises if x in again or isinstance(results[x.id], Deferred)]
            for name, result in self._run_as(reading, submission, both, replacements).items():
                if _has_passed(result) or isinstance(results[name], Deferred):
                    results[name] = result
        return results

    def _run_as(
        self,
        reading: Reading,
        submission: Submission,
        exercises: Sequence[Exercise],
        replacements: dict[str, Function] | None,
    ) -> Results:
        """Run the exercises' checks in one sandbox."""
        results: Results = {}
        plans: list[tuple[Exercise, Plan]] = []
        for exercise in exercises:
            answer = submission.answer(exercise.id)
            try:
                if isinstance(answer, Answer):
                    plans.append((exercise, self.plan(exercise)))
                else:
                    results[exercise.id] = answer
            except Exception as error:
                results[exercise.id] = verdict_on_fault(error, own_work=self._own_work)
        names = [name for exercise, plan in plans for name in (exercise.id, *sorted(plan.called))]
        watched = [name for exercise, _ in plans for name in exercise.barred]
        program = Program(submission, names, reading)
        runtime = Runtime(self._launcher, program, watched, replacements)
        runs = [ExerciseRun(exercise, plan, runtime, self._own_work) for exercise, plan in plans]
        with contextlib.closing(runtime):
            # Every public case runs before the process has seen any hidden one, so that nothing
            # which feedback quotes can carry one.
            for step in (ExerciseRun.run_public, ExerciseRun.run_hidden, self._conclude):
                for run in [item for item in runs if item.exercise.id not in results]:
                    try:
                        if result := self._defer_for_failed_helper(run, runs) or step(run):
                            results[run.exercise.id] = result
                    except Exception as error:
                        runtime.close()
                        results[run.exercise.id] = verdict_on_fault(error, own_work=self._own_work)
        return results

    def _defer_for_failed_helper(
        self, run: ExerciseRun, runs: list[ExerciseRun]
    ) -> Deferred | None:
        """Spare a run the work whose result the retry is going to replace."""
        exercise, submission = run.exercise, run.runtime.program.submission
        for other in runs if exercise.uses and self._has_reference else ():
            is_relevant = other.has_timed_out or (other.wrong and run.wrong)
            if is_relevant and other.exercise.id in _called_helpers(submission, exercise):
                return Deferred.HELPER_IS_WRONG if run.wrong else Deferred.HELPER_NEVER_ENDS
        return None

    def _conclude(self, run: ExerciseRun) -> Verdict:
        if not (wrong := run.wrong):
            return _foreseen_timeout(run) or PASSED
        if cause := doubt(run.runtime, run.answer):
            return Verdict("review", cause)
        if run.has_found_no_function:
            return run.runtime.program.submission.absent(run.exercise.id)
        if (batch := wrong[0].batch) and batch.rule and (case := wrong[0].case):
            try:
                batch.assert_correct(case.want, case)
            except AssertionError as error:
                raise GraderFault(f"The rule refuses the reference's result: {error}") from error
        if run.was_stopped or any(item.outcome.raised or item.outcome.not_plain for item in wrong):
            self._require_working_sandbox(self._course.exercise(run.exercise.id))
        if run.is_timeout_unforeseen and self._has_reference and not self._own_work:
            cause = failed_verdict(run, None, reveal=False).message
            return Verdict("review", f"It was right until time ran out.\n{cause}")
        return failed_verdict(run, self._diagnoser.diagnose(run.probed()), self._own_work)

    def _require_working_sandbox(self, exercise: Exercise) -> None:
        """An error or a limit is the student's only if the course's own solution runs here."""
        if self._has_reference and exercise.id not in self._sandbox_faults:
            plan = self.plan(exercise)
            source = reference_for(exercise.chapter, " ".join(plan.called))
            runtime = Runtime.of_text(self._launcher, source, plan.called)
            with contextlib.closing(runtime):
                proof = ExerciseRun(exercise, plan, runtime, one_by_one=False)
                proof.run_public()
                proof.run_hidden()
            fault = failed_verdict(proof, None, reveal=True).message if proof.wrong else ""
            self._sandbox_faults[exercise.id] = fault
        if fault := self._sandbox_faults.get(exercise.id, ""):
            raise GraderFault(f"The course's solution fails in the sandbox here too. {fault}")

    def _settle(self, submission: Submission, exercise: Exercise, results: Results) -> Verdict:
        """The verdict, with a slip in a helper charged to that helper alone."""
        result = results[exercise.id]
        if isinstance(result, Verdict) and result.status in ("passed", "todo"):
            return result
        helpers = _called_helpers(submission, exercise)
        results |= self._run(submission, [x for x in helpers.values() if x.id not in results])
        faulty = [name for name in helpers if not _has_passed(results[name])]
        if faulty and self._has_reference:
            return self._retry_with_reference_helpers(submission, exercise, faulty, result)
        if isinstance(result, Deferred):  # its helper has passed under another reading
            return self._run_alone(submission, exercise)
        if faulty:
            note = f"It calls {listed(faulty)}, which must pass first. "
            note += "Grading charges that slip only once."
            return dataclasses.replace(result, message=f"{note}\n{result.message}")
        return result

    def _retry_with_reference_helpers(
        self,
        submission: Submission,
        exercise: Exercise,
        faulty: list[str],
        first: Verdict | Deferred,
    ) -> Verdict:
        with self._helpers.serving(exercise, faulty) as replacements:
            # Each call of such a helper is a round trip, which the student is not to pay for.
            patient = dataclasses.replace(exercise, seconds=3 * exercise.seconds)
            again = self._run_alone(submission, patient, replacements)
        is_untried = first is Deferred.HELPER_NEVER_ENDS and not _has_passed(again)
        if is_untried and _has_passed(self._run_alone(submission, exercise)):
            return PASSED
        note = f"Checked with the course's {listed(faulty)} in place of yours, "
        note += "so that a slip costs once."
        return dataclasses.replace(again, message=f"{again.message}\n{note}".strip())

    def _run_alone(
        self,
        submission: Submission,
        exercise: Exercise,
        replacements: dict[str, Function] | None = None,
    ) -> Verdict:
        result = self._run(submission, [exercise], replacements)[exercise.id]
        assert isinstance(result, Verdict), "only another exercise's run defers one"
        return result


def _has_passed(result: Verdict | Deferred) -> bool:
    return isinstance(result, Verdict) and result.status == "passed"


def _may_differ(
    submission: Submission, exercise: Exercise, reading: Reading, result: Verdict | Deferred
) -> bool:
    if _has_passed(result) or not isinstance(answer := submission.answer(exercise.id), Answer):
        return False
    if isinstance(result, Verdict):
        return may_differ(answer, reading, result.status)
    return may_differ(
        answer, reading, "failed" if result is Deferred.HELPER_IS_WRONG else "timeout"
    )


def _foreseen_timeout(run: ExerciseRun) -> Verdict | None:
    # Hidden cases are larger than public ones, so half of the limit has to be left for that.
    if 2 * run.seconds_foreseen <= (limit := run.exercise.seconds):
        return None
    # The first calls may have paid for an import or a table, which later ones will not.
    again = ExerciseRun(run.exercise, run.plan, run.runtime, one_by_one=False)
    again.run_public()
    if again.wrong or 2 * (seconds := again.seconds_foreseen) <= limit:
        return None
    return Verdict(
        "timeout",
        "It is right on the public cases, but too slow. At this pace grading's cases would take "
        f"{seconds:.2g} s, and longer as many are larger. The limit is {limit:g} s.",
    )


def _called_helpers(submission: Submission, exercise: Exercise) -> dict[str, Exercise]:
    return {item.id: item for item in exercise.helpers if submission.calls(exercise.id, item.id)}
