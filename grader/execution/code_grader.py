"""Decides the verdicts on a submission's code, so that each mistake costs points only once."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence

from grader.checks.plans import Plan
from grader.course import Course, Exercise, SourceCourse
from grader.errors import GraderFault, NoPublicCase
from grader.execution.exercise_run import max_result_bytes
from grader.execution.faults import verdict_on_fault
from grader.execution.methods import methods_of_parts, needed_from, reached_by
from grader.execution.reference_helpers import ReferenceHelpers
from grader.execution.task_runner import Deferred, Results, TaskRunner, called_helpers
from grader.execution.tasks import Task, combined, tasks_of
from grader.results import Verdict
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import RESULT_BYTES
from grader.submissions import Submission
from grader.submissions.submission import Answer
from grader.text import listed

_NOT_FAILED = ("passed", "answered")


class CodeGrader:
    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self._has_reference, self._own_work = isinstance(course, SourceCourse), own_work
        self._runner = TaskRunner(course, launcher, seed, own_work=own_work)
        self._helpers = ReferenceHelpers(course, launcher)
        self._retried: tuple[object, Results] = (None, {})
        """The last retry with the reference's values. All parts of its exercise reuse it."""

    def close(self) -> None:
        self._runner.close()

    def plan(self, exercise: Exercise) -> Plan:
        """The exercise's cases and tests. Raises GraderFault if its check is broken."""
        return self._runner.plan(exercise)

    def grade(self, submission: Submission, exercises: Sequence[Exercise]) -> dict[str, Verdict]:
        # An exercise has more helpers than any of its helpers, so those run first.
        ordered = sorted(exercises, key=lambda item: len(item.uses and item.helpers))
        results = self._runner.run(
            submission, [task for item in ordered for task in tasks_of(item)]
        )
        verdicts = {}
        for item in ordered:
            settled = {x.part: self._settle(submission, x, results) for x in tasks_of(item)}
            verdicts[item.id] = self._with_calls(submission, item, combined(item, settled))
        return verdicts

    def _with_calls(self, submission: Submission, exercise: Exercise, verdict: Verdict) -> Verdict:
        """Record which other answers the check calls, for `resubmission` to use."""
        if verdict.status == "review" or not isinstance(submission.answer(exercise.id), Answer):
            return verdict
        plan = self._runner.plan_or_fault(exercise)
        if isinstance(plan, Plan) and (others := plan.called - {exercise.id}):
            return dataclasses.replace(verdict, also_calls=tuple(sorted(others)))
        return verdict

    def _settle(self, submission: Submission, task: Task, results: Results) -> Verdict:
        """The task's final verdict. If it failed over a faulty helper, it is retried."""
        result = results[task]
        is_untouched = not isinstance(submission.answer(task.exercise.id), Answer)
        if isinstance(result, Verdict) and (is_untouched or result.status in _NOT_FAILED):
            return result
        faulty = self._faulty_helpers(submission, task, results)
        if faulty and self._has_reference and (submission.variables.keys() & {task.id, *faulty}):
            return self._retry_with_reference_values(submission, task, faulty, results)
        if faulty and self._has_reference:
            return self._retry_with_reference_helpers(submission, task, faulty, result)
        if isinstance(result, Deferred):  # its helper has passed in another run mode
            return self._runner.run_alone(submission, task)
        if faulty and result.status != "todo":
            note = f"It calls {listed(faulty)}, which must pass first. "
            note += "Grading charges that slip only once."
            return _reworded(result, lambda text: f"{note}\n{text}")
        return result

    def _faulty_helpers(self, submission: Submission, task: Task, results: Results) -> list[str]:
        """The failed functions, and methods as `Class.name`, that the task needs."""
        exercise, answer = task.exercise, submission.answer(task.exercise.id)
        called = called_helpers(submission, exercise).values()
        helpers = [item for item in called if item.id not in submission.passed]
        reached: set[str] = set()
        if task.part and exercise.id in exercise.chapter.class_ids and isinstance(answer, Answer):
            with contextlib.suppress(GraderFault, NoPublicCase):
                reached = reached_by(self.plan(exercise).parts[task.part], answer)
                helpers = [item for item in helpers if not reached.isdisjoint(item.names)]
        unseen = [other for item in helpers for other in tasks_of(item) if other not in results]
        results |= self._runner.run(submission, unseen)
        faulty: list[str] = []
        for helper in helpers:
            if failed := _failed_parts(helper, results):
                plan = self._plan_of_class(helper)
                faulty += methods_of_parts(helper, plan, failed) if plan else [helper.id]
        if reached and (plan := self._plan_of_class(exercise)):
            failed = _failed_parts(exercise, results)
            faulty += needed_from(exercise, plan, task.part, failed, reached)
        return faulty

    def _plan_of_class(self, exercise: Exercise) -> Plan | None:
        """The plan of a class. None for a function, or if there is no reference."""
        if not (self._has_reference and exercise.id in exercise.chapter.class_ids):
            return None
        return plan if isinstance(plan := self._runner.plan_or_fault(exercise), Plan) else None

    def _retry_with_reference_values(
        self, submission: Submission, task: Task, faulty: list[str], results: Results
    ) -> Verdict:
        """Run a task again with the reference's values for the faulty variables.

        A notebook's steps are slow, so code that only sets those variables is left out.
        """
        if isinstance(first := results[task], Deferred):
            first = self._runner.run_alone(submission, task)
        if isinstance(self._runner.plan_or_fault(task.exercise), GraderFault):
            return first  # which tells of the fault
        if self._retried[0] != (key := (submission, task.id, faulty)):
            with self._helpers.serving(task.exercise, faulty, RESULT_BYTES) as replacements:
                reduced = submission.with_given(task.id, faulty)
                self._retried = (
                    key,
                    self._runner.run(reduced, tasks_of(task.exercise), replacements),
                )
        again = self._retried[1][task]
        # A failure may quote what the code raised, and so the course's value of a variable.
        is_better = isinstance(again, Verdict) and again.credit > first.credit
        return (
            _with_helper_note(again, faulty) if isinstance(again, Verdict) and is_better else first
        )

    def _retry_with_reference_helpers(
        self, submission: Submission, task: Task, faulty: list[str], first: Verdict | Deferred
    ) -> Verdict:
        """Run a task again with the reference's helpers, and return the better verdict."""
        exercise = task.exercise
        if isinstance(plan := self._runner.plan_or_fault(exercise), GraderFault):
            return verdict_on_fault(plan, own_work=self._own_work)
        room = max_result_bytes(
            case for batch in plan.batches for case in batch.public + batch.hidden
        )
        with self._helpers.serving(exercise, faulty, room) as replacements:
            # Each call of such a helper is a round trip, which the student is not to pay for.
            extended = dataclasses.replace(exercise, seconds=3 * exercise.seconds)
            again = self._runner.run_alone(
                submission, Task(task.id, task.part, extended), replacements
            )
        if first is Deferred.HELPER_NEVER_ENDS and again.credit < 1:
            first = self._runner.run_alone(submission, task)
        # The student's methods may keep their state under other names than the course's do.
        is_incompatible = again.status == "error" and any("." in name for name in faulty)
        if isinstance(first, Verdict) and (
            first.credit > again.credit or (is_incompatible and first.status == "failed")
        ):
            return first
        return again if again.status == "todo" else _with_helper_note(again, faulty)


def _with_helper_note(verdict: Verdict, faulty: list[str]) -> Verdict:
    note = f"Checked with the course's {listed(faulty)} in place of yours, "
    note += "so that a slip costs once."
    return _reworded(verdict, lambda text: f"{text}\n{note}".strip())


def _failed_parts(exercise: Exercise, results: Results) -> list[str]:
    found = {task.part: results[task] for task in tasks_of(exercise)}
    return [
        part for part, x in found.items() if isinstance(x, Deferred) or x.status not in _NOT_FAILED
    ]


def _reworded(verdict: Verdict, change: Callable[[str], str]) -> Verdict:
    if evidence := verdict.evidence:
        evidence = dataclasses.replace(evidence, summary=change(evidence.summary))
    return dataclasses.replace(verdict, message=change(verdict.message), evidence=evidence)
