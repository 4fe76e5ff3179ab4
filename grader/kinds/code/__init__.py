"""Code: a function of the reference, judged by running it against the chapter's checks."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from grader.course import Exercise
from grader.course.functions import functions_of
from grader.errors import GraderFault, NoPublicCase
from grader.kinds.kind import Kind, Marker, PublicPart, unmarked
from grader.results import Verdict

if TYPE_CHECKING:
    from grader.kinds.context import Context
    from grader.submissions import Submission
    from grader.submissions.statements import Statement


class Code(Kind):
    depends_on_seed = True

    def stub(self, exercise: Exercise) -> str:
        return functions_of(exercise.chapter)[exercise.id].with_body("raise NotImplementedError")

    def solution(self, exercise: Exercise, mark: Marker = unmarked) -> str:
        function = functions_of(exercise.chapter)[exercise.id]
        return function.statement + mark(function.body, function.indent)

    def secrets(self, exercise: Exercise) -> list[str]:
        return [functions_of(exercise.chapter)[exercise.id].body]

    def public_part(self, context: Context, exercise: Exercise) -> PublicPart:
        from grader.checks.frozen import freeze

        table = {
            "points": exercise.points,
            "hints": exercise.hints,
            "uses": [item.id for item in exercise.helpers],
            "barred": exercise.barred,
            "seconds": exercise.seconds,
        }
        return PublicPart(table, freeze(exercise, context.code_grader.plan(exercise)))

    def is_definition(self, statement: Statement) -> bool:
        return statement.role in ("function", "stub", "broken")

    def preload(self) -> None:
        importlib.import_module("grader.checks.hidden")

    def prepare(self, context: Context, exercise: Exercise) -> None:
        with contextlib.suppress(GraderFault, NoPublicCase):  # the verdict will tell of it
            context.code_grader.plan(exercise)

    def grade_all(
        self, context: Context, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        return context.code_grader.grade(submission, exercises)

    def lint(self, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.lint import findings

        return findings(exercise)

    def faults(self, context: Context, exercise: Exercise) -> Iterable[str]:
        try:
            context.code_grader.plan(exercise)
        except GraderFault as fault:
            return [str(fault)]
        return []

    def weaknesses(self, context: Context, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.trials import findings

        return findings(context, exercise)

    def weaknesses_by_chance(self, context: Context, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.trials import uncaught_mistakes

        return uncaught_mistakes(context, exercise)
