"""Variables: top-level code that leaves a frame, a pipeline or any other value under a name."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from grader.course import Exercise, Release
from grader.course.definitions import definitions_of
from grader.kinds.code import Code
from grader.results import Verdict
from grader.submissions.assigning import is_given, sections
from grader.submissions.submission import Answer

if TYPE_CHECKING:
    from grader.checks.plans import Plan
    from grader.kinds.context import Context
    from grader.submissions import Submission
    from grader.submissions.sources import Source
    from grader.submissions.statements import Statement

_RUNS = Verdict("answered", "It runs. Its value is checked after you hand in.")
_MOST_VALUES = 20
"""That one variable has in turn, and that are tried."""


class Variable(Code):
    def gap(self, exercise: Exercise) -> str:
        return "".join(f"{name} = ...\n" for name in exercise.names)

    def stub(self, exercise: Exercise) -> str:
        return definitions_of(exercise.chapter)[exercise.id].with_body(self.gap(exercise))

    def public_plan(self, context: Context, exercise: Exercise) -> Plan:
        """It only reads the variables, since their values are the answer."""
        from grader.checks.cases import Batch, Case
        from grader.checks.plans import Plan
        from grader.checks.tracing import Trace
        from grader.sandbox.values import pack

        trace = Trace(exercise.id, (), ())
        for name in exercise.names:
            trace.perform(None, name, None)
        batch = Batch(exercise.id, (Case.of(trace.arguments(None, text=""), pack(None)),), ())
        plan = Plan((batch,), (), frozenset([exercise.id]))
        return dataclasses.replace(plan, parts=dict.fromkeys(exercise.parts, plan))

    def places(
        self, submission: Submission, exercise: Exercise
    ) -> list[tuple[Source, list[Statement]]]:
        """Under its heading: the gap, and the student's code that the answer needs."""
        answer, names = submission.answer(exercise.id), exercise.names
        given = definitions_of(exercise.chapter)[exercise.id].given
        needed = {item for _, item in answer.reach} if isinstance(answer, Answer) else set()
        found = []
        for source in submission.codebase.mentioning(exercise.id):
            if own := sections(source, exercise.id, submission.chapters):
                below = (source.statements[position] for section in own for position in section)
                typed = (x for x in below if not is_given(source, x, given))
                parts = [x for x in typed if x in needed or x.broken or x.binds & set(names)]
                found.append((source, parts))
        if found or not isinstance(answer, Answer):
            return found
        return [(answer.source, [answer.statement])]

    def blocks(
        self, submission: Submission, exercise: Exercise, source: Source
    ) -> list[list[Statement]]:
        found = []
        for section in sections(source, exercise.id, submission.chapters):
            block = [source.statements[position] for position in section]
            while block and block[-1].role in ("function", "import"):
                block.pop()  # it may be a helper of the next exercise
            found += [block] if block else []
        return found

    def has_attempted(self, submission: Submission, exercise: Exercise) -> bool:
        """Another chapter's file may well have a variable of its own by that name."""
        return any(item.is_stated for item in submission.assigning(exercise.id).values())

    def grade_all(
        self, context: Context, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        verdicts = super().grade_all(context, submission, exercises)
        if isinstance(context.course, Release):
            return {name: _RUNS if x.status == "passed" else x for name, x in verdicts.items()}
        return {x.id: _unless_doubtful(context, submission, x, verdicts[x.id]) for x in exercises}

    def lint(self, exercise: Exercise) -> Iterable[str]:
        yield from super().lint(exercise)
        unfit = {"barred": exercise.barred, "loops": exercise.may_loop is not None}
        for key in (key for key, is_set in unfit.items() if is_set):
            where = exercise.chapter.place(exercise.file, exercise.id, key)
            yield f"{where}: `{key}` holds only for calls. Ask for a function, or take it out."

    def weaknesses(self, context: Context, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.check_strength import faults_of_tests

        yield from self.weaknesses_by_chance(context, exercise)
        yield from faults_of_tests(context.course, exercise, context.code_grader.plan(exercise))


def _unless_doubtful(
    context: Context, submission: Submission, exercise: Exercise, verdict: Verdict
) -> Verdict:
    """To pass any value that a variable has had would reward guessing. To fail it may be wrong."""
    if verdict.status not in ("failed", "error"):
        return verdict
    others = submission.other_values(exercise.id)
    for count, answer in enumerate(others):
        cause = f"{exercise.id} is set more than {_MOST_VALUES} times."
        if count < _MOST_VALUES:
            again = context.code_grader.grade(submission.with_answer(answer), [exercise])
            if again[exercise.id].credit <= verdict.credit:
                continue
            place = answer.source.quote(answer.statement.line)
            cause = f"{exercise.id} earns more with the value that it has after {place}"
        fix = "Keep one answer, below the exercise's statement."
        return Verdict("review", f"{cause}\n{fix}\n{verdict.message}", detail=verdict.detail)
    return verdict
