"""Runs tasks in sandboxes, and gives each a verdict before any retry with reference helpers."""

import contextlib
import dataclasses
import math
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.checks.plans import Plan
from grader.course import Course, Exercise, SourceCourse
from grader.course.data import data_folder
from grader.errors import GraderFault
from grader.execution.causes import quote
from grader.execution.exercise_run import ExerciseRun
from grader.execution.faults import verdict_on_fault
from grader.execution.feedback import evidence_of, failed_verdict
from grader.execution.review_reasons import review_reason
from grader.execution.runtime import Runtime
from grader.execution.speed import SpeedCheck
from grader.execution.tasks import Task
from grader.results import PASSED, Verdict
from grader.sandbox.processes import Launcher
from grader.sandbox.values import Function
from grader.submissions import Submission
from grader.submissions.program import Program, RunMode, may_differ
from grader.submissions.submission import Answer
from grader.text import printable, shorten

if TYPE_CHECKING:
    from grader.checks.frozen import FrozenChecks
    from grader.checks.hidden import HiddenChecks
    from grader.execution.diagnosis.diagnoser import Diagnoser


class Deferred(Enum):
    """Why an exercise has no verdict until it has run with the reference's helpers."""

    HELPER_IS_WRONG = auto()
    HELPER_NEVER_ENDS = auto()


_LEFT_FOR_GRADING = Verdict("answered", "It has no public case, and is checked after you hand in.")

Results = dict[Task, Verdict | Deferred]


class TaskRunner:
    """Caches what a class has in common: the collected checks, their cases, the known mistakes."""

    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self._course, self._launcher, self._seed, self._own_work = course, launcher, seed, own_work
        self._has_reference = isinstance(course, SourceCourse)
        self._speed = SpeedCheck()
        self._checks: HiddenChecks | FrozenChecks | None = None
        self._plans: dict[str, Plan | GraderFault] = {}
        self._sandbox_faults: dict[str, str] = {}

    @cached_property
    def _diagnoser(self) -> "Diagnoser":
        from grader.execution.diagnosis.diagnoser import Diagnoser

        return Diagnoser(self._launcher)

    def close(self) -> None:
        if self._checks is not None:
            self._checks.close()

    def plan(self, exercise: Exercise) -> Plan:
        if isinstance(plan := self.plan_or_fault(exercise), GraderFault):
            raise GraderFault(*plan.args)
        return plan

    def plan_or_fault(self, exercise: Exercise) -> Plan | GraderFault:
        if exercise.id not in self._plans:
            try:
                self._plans[exercise.id] = self._load_checks().plan(exercise)
            except GraderFault as fault:
                self._plans[exercise.id] = fault
        return self._plans[exercise.id]

    def _load_checks(self) -> "HiddenChecks | FrozenChecks":
        if self._checks is None and isinstance(self._course, SourceCourse):
            from grader.checks.hidden import HiddenChecks

            self._checks = HiddenChecks(self._course, self._seed)
        elif self._checks is None:
            from grader.checks.frozen import FrozenChecks

            self._checks = FrozenChecks(self._course)
        return self._checks

    def run(
        self,
        submission: Submission,
        tasks: Sequence[Task],
        replacements: dict[str, Function] | None = None,
    ) -> Results:
        """Run the tasks. One that fails is tried in each run mode that may give another result."""

        def calls(task: Task, others: list[Task]) -> bool:
            helpers = called_helpers(submission, task.exercise)
            return any(other.id in helpers for other in others)

        results = self._run_as(RunMode.MAIN, submission, tasks, replacements)
        for mode in (RunMode.IMPORTED, RunMode.ABORTING, RunMode.WHOLE):
            again = [x for x in tasks if _may_differ(submission, x.exercise, mode, results[x])]
            if not again:
                continue
            deferred = [x for x in tasks if isinstance(results[x], Deferred)]
            # A deferred task has no verdict yet, and its helper may pass now.
            again = [x for x in tasks if x in again or (x in deferred and calls(x, again))]
            still_faulty = [x for x in tasks if x not in again and credit_of(results[x]) < 1]
            # A second failure changes nothing, unless it is the first over sound helpers.
            must_pass = [x for x in again if x not in deferred or calls(x, still_faulty)]
            rerun = self._run_as(mode, submission, again, replacements, must_pass)
            for task, result in rerun.items():
                if task in deferred or credit_of(result) > credit_of(results[task]):
                    results[task] = result
        return results

    def _run_as(
        self,
        mode: RunMode,
        submission: Submission,
        tasks: Sequence[Task],
        replacements: dict[str, Function] | None,
        must_pass: Collection[Task] = (),
    ) -> Results:
        """A task in `must_pass` stops at its first failure, and then has no result."""
        results: Results = {}
        by_data: dict[Path | None, dict[Task, Plan]] = {}
        for task in tasks:
            try:
                if isinstance(found := self._plan_of(submission, task), Verdict):
                    results[task] = found
                else:
                    by_data.setdefault(task.exercise.chapter.data_holder, {})[task] = found
            except Exception as error:
                results[task] = verdict_on_fault(error, own_work=self._own_work)
        for holder, plans in by_data.items():
            names = [
                x for task, plan in plans.items() for x in (task.exercise.id, *sorted(plan.called))
            ]
            watched = [name for task in plans for name in task.exercise.barred]
            data = data_folder(next(iter(plans)).exercise.chapter) if holder else None
            program = Program(submission, names, mode)
            runtime = Runtime(self._launcher, program, watched, replacements, data)
            with contextlib.closing(runtime):
                results |= self._run_in(runtime, plans, must_pass)
        return results

    def _plan_of(self, submission: Submission, task: Task) -> Plan | Verdict:
        """The task's plan, or its verdict if there is nothing to run."""
        if not isinstance(answer := submission.answer(task.exercise.id), Answer):
            return answer
        plan = self.plan(task.exercise)
        plan = plan.parts[task.part] if task.part else plan
        return plan if plan.batches or plan.tests else _LEFT_FOR_GRADING

    def _run_in(
        self, runtime: Runtime, plans: dict[Task, Plan], must_pass: Collection[Task]
    ) -> Results:
        results: Results = {}
        runs = {
            x: ExerciseRun(x.exercise, plan, runtime, self._own_work) for x, plan in plans.items()
        }
        # Every public case runs before the process has seen any hidden one, so that nothing which
        # feedback quotes can carry one.
        for phase in ("public", "hidden", "conclude"):
            for task, run in [item for item in runs.items() if item[0] not in results]:
                if run.wrong and task in must_pass:
                    continue
                try:
                    if deferred := self._defer_for_failed_helper(run, runs.values()):
                        results[task] = deferred
                    elif phase == "public":
                        run.run_public()
                    elif phase == "hidden":
                        run.run_hidden()
                    else:
                        results[task] = self._conclude(run, task.part)
                except Exception as error:
                    runtime.close()
                    results[task] = verdict_on_fault(error, own_work=self._own_work)
        return results

    def _defer_for_failed_helper(
        self, run: ExerciseRun, runs: Iterable[ExerciseRun]
    ) -> Deferred | None:
        """Stop a run early if its helper has failed, since it will be retried anyway."""
        exercise, submission = run.exercise, run.runtime.program.submission
        is_function = exercise.id not in submission.variables
        if exercise.uses and self._has_reference and is_function:
            for other in runs:
                is_relevant = other.has_timed_out or (other.wrong and run.wrong)
                if is_relevant and other.exercise.id in called_helpers(submission, exercise):
                    return Deferred.HELPER_IS_WRONG if run.wrong else Deferred.HELPER_NEVER_ENDS
        return None

    def _conclude(self, run: ExerciseRun, part: str) -> Verdict:
        """Turn a finished run into its verdict."""
        if not (wrong := run.wrong):
            verdict = _predicted_timeout(run) or self._speed.verdict(run) or awarded(run)
            return _with_prints(run, verdict) if self._own_work else verdict
        if cause := review_reason(run.runtime, run.answer):
            return Verdict("review", cause)
        if run.has_found_no_function:
            return run.runtime.program.submission.absent(run.exercise.id)
        if part and (stub := _stub_reached(run)):
            return Verdict("todo", f"Not started: {stub}")
        if (batch := wrong[0].batch) and batch.rule and (case := wrong[0].case):
            try:
                batch.assert_correct(case.want, case)
            except AssertionError as error:
                raise GraderFault(f"The rule refuses the reference's result: {error}") from error
        if run.was_stopped or any(item.outcome.raised or item.outcome.not_plain for item in wrong):
            self._require_working_sandbox(self._course.exercise(run.exercise.id))
        if run.failed_on_time_alone and (too_slow := self._speed.verdict(run)):
            return too_slow
        if run.failed_on_time_alone and self._has_reference and not self._own_work:
            cause = failed_verdict(run, None, reveal=False).message
            return Verdict("review", f"It was right until time ran out.\n{cause}")
        return failed_verdict(run, self._diagnoser.diagnose(run, part), self._own_work)

    def _require_working_sandbox(self, exercise: Exercise) -> None:
        """Raise GraderFault if the course's own solution fails in the sandbox too."""
        if self._has_reference and exercise.id not in self._sandbox_faults:
            whole, fault = self.plan(exercise), ""
            runtime = Runtime.of_solution(self._launcher, exercise, whole.called)
            with contextlib.closing(runtime):
                for plan in whole.parts.values() or [whole]:
                    proof = ExerciseRun(exercise, plan, runtime, one_by_one=False)
                    proof.run_all()
                    fault = (
                        failed_verdict(proof, None, reveal=True).message if proof.wrong else fault
                    )
            self._sandbox_faults[exercise.id] = fault
        if fault := self._sandbox_faults.get(exercise.id, ""):
            raise GraderFault(f"The course's solution fails in the sandbox here too. {fault}")

    def run_alone(
        self, submission: Submission, task: Task, replacements: dict[str, Function] | None = None
    ) -> Verdict:
        result = self.run(submission, [task], replacements)[task]
        assert isinstance(result, Verdict), "only another exercise's run defers one"
        return result


def credit_of(result: Verdict | Deferred) -> float:
    return result.credit if isinstance(result, Verdict) else 0.0


def awarded(run: ExerciseRun) -> Verdict:
    """The verdict on a run with no failure: a pass, or the mean of the shares from `award`."""
    if not run.awards:
        return PASSED
    credit = sum(award.share for award in run.awards) / len(run.awards)
    sentences = list(dict.fromkeys(printable(shorten(award.says, 500)) for award in run.awards))
    share = [f"That earns {math.floor(credit * 1000) / 10:g}% of its points."] if credit < 1 else []
    return Verdict("failed" if share else "passed", " ".join(sentences[:5] + share), credit=credit)


def _with_prints(run: ExerciseRun, verdict: Verdict) -> Verdict:
    trial = next((item for item in run.trials if item.outcome.printed.strip()), None)
    if trial is None:
        return verdict
    return dataclasses.replace(verdict, evidence=evidence_of(run, trial, verdict.message))


def _stub_reached(run: ExerciseRun) -> str | None:
    """The place of a `raise NotImplementedError` from the stub, if that is the first failure."""
    raised = run.wrong[0].outcome.raised
    if raised is None or raised.kind != "NotImplementedError":
        return None
    places = quote(run.runtime, raised.frames[-1:])
    return next((x.partition("\n")[0] for x in places if "raise NotImplementedError" in x), None)


def _may_differ(
    submission: Submission, exercise: Exercise, mode: RunMode, result: Verdict | Deferred
) -> bool:
    if credit_of(result) == 1 or not isinstance(answer := submission.answer(exercise.id), Answer):
        return False
    if isinstance(result, Verdict):
        return may_differ(answer, mode, result.status)
    return may_differ(answer, mode, "failed" if result is Deferred.HELPER_IS_WRONG else "timeout")


def _predicted_timeout(run: ExerciseRun) -> Verdict | None:
    """In a release: a `timeout` verdict if the answer looks too slow for grading's cases."""
    # Hidden cases are larger than public ones, so half of the limit has to be left for that.
    if 2 * run.estimated_seconds <= (limit := run.exercise.seconds):
        return None
    # The first calls may have paid for an import or a table, which later ones will not.
    again = ExerciseRun(run.exercise, run.plan, run.runtime, one_by_one=False)
    again.run_public()
    if again.wrong or 2 * (seconds := again.estimated_seconds) <= limit:
        return None
    return Verdict(
        "timeout",
        "It is right on the public cases, but too slow. At this pace grading's cases would take "
        f"{seconds:.2g} s, and longer as many are larger. The limit is {limit:g} s.",
    )


def called_helpers(submission: Submission, exercise: Exercise) -> dict[str, Exercise]:
    return {item.id: item for item in exercise.helpers if submission.calls(exercise.id, item.id)}
