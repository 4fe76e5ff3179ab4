"""Decides the verdict on each exercise of a submission."""

import contextlib
import dataclasses
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from grader.checks.plans import Plan
from grader.course import Course, Exercise
from grader.course.functions import reference_for
from grader.errors import GraderFault, InputError, NoPublicCase, explain
from grader.judge.attempt import Attempt
from grader.judge.diagnosis.diagnoser import Diagnoser
from grader.judge.doubts import doubt
from grader.judge.feedback import failed_verdict
from grader.judge.lending import Lender
from grader.judge.runtime import Runtime
from grader.results import Mark, Result, Verdict
from grader.sandbox.processes import Launcher, NoSandbox
from grader.sandbox.values import Function
from grader.submissions import Submission, Upload
from grader.submissions.program import Program, Reading, may_differ
from grader.submissions.submission import Answer
from grader.text import listed

if TYPE_CHECKING:
    from grader.checks.frozen import FrozenChecks
    from grader.checks.hidden import HiddenChecks

PASSED = Verdict("passed", credit=1.0)
# Neither is ever shown: each stands until the run with the reference's helpers.
_FAILED_OVER_A_HELPER = Verdict("failed")
_SPARED_AN_ENDLESS_HELPER = Verdict("timeout")


class Judge:
    """Keeps what a class has in common: the collected checks, the cases, the sandboxes' parent.

    `own_work` is for one who holds the course anyway: feedback then quotes hidden cases too, and
    reports proofs. The launcher is closed with the judge. One thread at a time may use a judge.
    """

    def __init__(self, course: Course, launcher: Launcher, seed: bytes, *, own_work: bool) -> None:
        self.course, self._launcher, self._seed, self._own_work = course, launcher, seed, own_work
        self._diagnoser = Diagnoser(launcher)
        self._lender = Lender(launcher)
        self._checks: HiddenChecks | FrozenChecks | None = None
        self._plans: dict[str, Plan | GraderFault] = {}
        self._sandbox_faults: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()
        if self._checks is not None:
            self._checks.close()

    def grade(self, upload: Upload | Submission, exercises: Sequence[Exercise]) -> Result:
        submission = Submission(upload, self.course.ids) if isinstance(upload, Upload) else upload
        # An exercise has more helpers than any of its helpers, so those are settled first.
        ordered = sorted(exercises, key=lambda item: len(item.uses and item.helpers))
        verdicts = self._run(submission, [item for item in ordered if item.kind == "code"])
        for exercise in ordered:
            if exercise.kind == "derivation":
                verdicts[exercise.id] = self._read(submission, exercise)
            elif verdicts[exercise.id].status not in ("passed", "todo"):
                verdicts[exercise.id] = self._charge_once(submission, exercise, verdicts)
        return Result(tuple(Mark(item.id, item.points, verdicts[item.id]) for item in exercises))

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

    def runtime(self, submission: Submission, names: Iterable[str]) -> Runtime:
        """A sandbox in which to call these answers, outside any check. The caller closes it."""
        return Runtime(self._launcher, Program(submission, names))

    def _load_checks(self) -> "HiddenChecks | FrozenChecks":
        if self._checks is None and self.course.reference:
            from grader.checks.hidden import HiddenChecks

            self._checks = HiddenChecks(self.course, self._seed)
        elif self._checks is None:
            from grader.checks.frozen import FrozenChecks

            self._checks = FrozenChecks(self.course)
        return self._checks

    def _read(self, submission: Submission, exercise: Exercise) -> Verdict:
        answer = submission.answer(exercise.id)
        if not isinstance(answer, Answer):
            return answer
        if (text := answer.text) is None:
            place = answer.source.quote(answer.statement.line)
            return Verdict(
                "error", f'Write the derivation as one plain string, r"""...""".\n{place}'
            )
        from grader.symbolic import judge_derivation

        try:
            return judge_derivation(exercise.spec, text, own_work=self._own_work)
        except Exception as error:
            return self._review(error)

    def _run(
        self,
        submission: Submission,
        exercises: Sequence[Exercise],
        replacements: dict[str, Function] | None = None,
    ) -> dict[str, Verdict]:
        """An answer passes if it does in any way that its author may have run it."""
        verdicts = self._run_as(Reading.MAIN, submission, exercises, replacements)
        for reading in (Reading.IMPORTED, Reading.ABORTING, Reading.WHOLE):
            again = [
                item
                for item in exercises
                if verdicts[item.id].status != "passed"
                and isinstance(answer := submission.answer(item.id), Answer)
                and may_differ(answer, reading, verdicts[item.id].status)
            ]
            # What was put off over a helper has no verdict yet, and the helper may pass now.
            put_off = [item for item in exercises if again and _is_put_off(verdicts[item.id])]
            if both := [item for item in exercises if item in again or item in put_off]:
                other = self._run_as(reading, submission, both, replacements)
                verdicts |= {
                    name: verdict
                    for name, verdict in other.items()
                    if verdict.status == "passed" or _is_put_off(verdicts[name])
                }
        return verdicts

    def _run_as(
        self,
        reading: Reading,
        submission: Submission,
        exercises: Sequence[Exercise],
        replacements: dict[str, Function] | None,
    ) -> dict[str, Verdict]:
        """Run the exercises' checks in one sandbox."""
        verdicts: dict[str, Verdict] = {}
        plans: list[tuple[Exercise, Plan]] = []
        for exercise in exercises:
            answer = submission.answer(exercise.id)
            try:
                if isinstance(answer, Answer):
                    plans.append((exercise, self.plan(exercise)))
                else:
                    verdicts[exercise.id] = answer
            except Exception as error:
                verdicts[exercise.id] = self._review(error)
        names = [name for exercise, plan in plans for name in (exercise.id, *sorted(plan.called))]
        watched = [name for exercise, _ in plans for name in exercise.barred]
        program = Program(submission, names, reading)
        runtime = Runtime(self._launcher, program, watched, replacements)
        attempts = [Attempt(exercise, plan, runtime, self._own_work) for exercise, plan in plans]
        with contextlib.closing(runtime):
            # Every public case runs before the process has seen any hidden one, so that nothing
            # which feedback quotes can carry one.
            for step in (Attempt.run_public, Attempt.run_hidden, self._conclude):
                for attempt in [item for item in attempts if item.exercise.id not in verdicts]:
                    try:
                        if verdict := self._put_off(attempt, attempts) or step(attempt):
                            verdicts[attempt.exercise.id] = verdict
                    except Exception as error:
                        runtime.close()
                        verdicts[attempt.exercise.id] = self._review(error)
        return verdicts

    def _put_off(self, attempt: Attempt, attempts: list[Attempt]) -> Verdict | None:
        """Spare an attempt the work whose result `_charge_once` is going to replace."""
        exercise, submission = attempt.exercise, attempt.runtime.program.submission
        for other in attempts if exercise.uses and self.course.reference else ():
            is_relevant = other.has_timed_out or (other.wrong and attempt.wrong)
            if is_relevant and other.exercise.id in _called_helpers(submission, exercise):
                return _FAILED_OVER_A_HELPER if attempt.wrong else _SPARED_AN_ENDLESS_HELPER
        return None

    def _conclude(self, attempt: Attempt) -> Verdict:
        if not (wrong := attempt.wrong):
            return _foreseen_timeout(attempt) or PASSED
        if cause := doubt(attempt.runtime, attempt.answer):
            return Verdict("review", cause)
        if attempt.has_found_no_function:
            return attempt.runtime.program.submission.absent(attempt.exercise.id)
        if (batch := wrong[0].batch) and batch.rule and (case := wrong[0].case):
            try:
                batch.hold(case.want, case)
            except AssertionError as error:
                raise GraderFault(f"The rule refuses the reference's result: {error}") from error
        if (
            any(item.outcome.raised or item.outcome.not_plain for item in wrong)
            or attempt.was_stopped
        ):
            self._require_working_sandbox(self.course.exercise(attempt.exercise.id))
        if attempt.is_timeout_unforeseen and self.course.reference and not self._own_work:
            cause = failed_verdict(attempt, None, reveal=False).message
            return Verdict("review", f"It was right until time ran out.\n{cause}")
        return failed_verdict(attempt, self._diagnoser.diagnose(attempt.probed()), self._own_work)

    def _require_working_sandbox(self, exercise: Exercise) -> None:
        """An error or a limit is the student's only if the course's own solution runs here."""
        if self.course.reference and exercise.id not in self._sandbox_faults:
            plan = self.plan(exercise)
            source = reference_for(exercise.chapter, " ".join(plan.called))
            with contextlib.closing(
                Runtime.of_text(self._launcher, source, plan.called)
            ) as runtime:
                proof = Attempt(exercise, plan, runtime, one_by_one=False)
                proof.run_public()
                proof.run_hidden()
            fault = failed_verdict(proof, None, reveal=True).message if proof.wrong else ""
            self._sandbox_faults[exercise.id] = fault
        if fault := self._sandbox_faults.get(exercise.id, ""):
            raise GraderFault(f"The course's solution fails in the sandbox here too. {fault}")

    def _charge_once(
        self, submission: Submission, exercise: Exercise, verdicts: dict[str, Verdict]
    ) -> Verdict:
        """Try a failed exercise again, with the reference's version of each faulty helper."""
        verdict = verdicts[exercise.id]
        helpers = _called_helpers(submission, exercise).values()
        verdicts |= self._run(submission, [item for item in helpers if item.id not in verdicts])
        faulty = [
            item.id
            for item in helpers
            if verdicts[item.id].status != "passed" or verdicts[item.id].message
        ]
        if not faulty:
            return verdict
        names = listed(faulty)
        if self.course.reference is None:
            note = f"It calls {names}, which must pass first. Grading charges that slip only once."
            return dataclasses.replace(verdict, message=f"{note}\n{verdict.message}")
        with self._lender.lend(exercise, faulty) as lent:
            # Each call of a lent helper is a round trip, which the student is not to pay for.
            patient = dataclasses.replace(exercise, seconds=3 * exercise.seconds)
            again = self._run(submission, [patient], lent)[exercise.id]
        was_spared = verdict is _SPARED_AN_ENDLESS_HELPER and again.status != "passed"
        if was_spared and self._run(submission, [exercise])[exercise.id].status == "passed":
            return PASSED
        note = f"Checked with the course's {names} in place of yours, so that a slip costs once."
        return dataclasses.replace(again, message=f"{again.message}\n{note}".strip())

    def _review(self, error: Exception) -> Verdict:
        if isinstance(error, NoSandbox):
            raise error
        if isinstance(error, NoPublicCase):
            return Verdict("review", error.MESSAGE)
        detail = str(error) if isinstance(error, GraderFault | InputError) else explain(error)
        message = "The grader could not judge this. That is no fault of yours: it waits for review."
        return Verdict(
            "review", f"{message}\n{detail}" if self._own_work else message, detail=detail
        )


def _is_put_off(verdict: Verdict) -> bool:
    return verdict is _FAILED_OVER_A_HELPER or verdict is _SPARED_AN_ENDLESS_HELPER


def _foreseen_timeout(attempt: Attempt) -> Verdict | None:
    # Hidden cases are larger than public ones, so half of the limit has to be left for that.
    if 2 * attempt.seconds_foreseen <= (limit := attempt.exercise.seconds):
        return None
    # The first calls may have paid for an import or a table, which later ones will not.
    again = Attempt(attempt.exercise, attempt.plan, attempt.runtime, one_by_one=False)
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
