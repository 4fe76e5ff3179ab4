"""Code: a function or a class of the reference, run against the checks of its chapter."""

from __future__ import annotations

import ast
import contextlib
import importlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from grader.course import Exercise
from grader.course.definitions import Body, Definition, definitions_of
from grader.errors import GraderFault, NoPublicCase
from grader.kinds.answer_forms import AnswerForm
from grader.kinds.kind import Kind, PublicPart, SolutionWrapper, unwrapped
from grader.results import Verdict

if TYPE_CHECKING:
    from grader.checks.plans import Plan
    from grader.kinds.context import GradingContext
    from grader.submissions import Submission
    from grader.submissions.statements import Statement

_GAP = "raise NotImplementedError"
_EXAMPLE_LINE = re.compile(r"^ *(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_NO_LOOPS = "# Use no loop, comprehension, recursion, map or np.vectorize, here or in a helper."


class Code(Kind):
    depends_on_seed = True
    has_calls = True

    def stub(self, exercise: Exercise) -> str:
        def gap(body: Body) -> str:
            is_loopless = exercise.may_loop is not None and body.name not in exercise.may_loop
            return body.replaced(f"{_NO_LOOPS}\n{_GAP}" if is_loopless else _GAP)

        return _definition(exercise).filled(gap)

    def solution(self, exercise: Exercise, wrap: SolutionWrapper = unwrapped) -> str:
        return _definition(exercise).filled(lambda body: wrap(body.text, body.indent))

    def secrets(self, exercise: Exercise) -> list[str]:
        definition = _definition(exercise)
        # What a constructor does is no secret, and is much the same in any given class.
        return [body.text for body in definition.bodies if body.name != "__init__"]

    def public_part(self, context: GradingContext, exercise: Exercise) -> PublicPart:
        from grader.checks.frozen import freeze

        table = {
            "points": exercise.points,
            "hints": exercise.hints,
            "uses": [item.id for item in exercise.helpers],
            "barred": exercise.barred,
            "seconds": exercise.seconds,
            "parts": exercise.parts,
            "loops": True if exercise.may_loop is None else exercise.may_loop,
            "in_place": exercise.in_place,
            "given": exercise.chapter.given.get(exercise.id, ()),
        }
        return PublicPart(table, freeze(exercise, self.public_plan(context, exercise)))

    def public_plan(self, context: GradingContext, exercise: Exercise) -> Plan:
        """The plan whose public cases go into a release."""
        return context.code_grader.plan(exercise)

    def is_definition(self, statement: Statement) -> bool:
        is_class = isinstance(statement.node, ast.ClassDef)
        return is_class or statement.role in ("function", "stub", "broken")

    def preload(self) -> None:
        importlib.import_module("grader.checks.hidden")
        importlib.import_module("grader.execution.diagnosis.diagnoser")

    def prepare(self, context: GradingContext, exercise: Exercise) -> None:
        importlib.import_module("grader.execution.diagnosis.diagnoser")
        with contextlib.suppress(GraderFault, NoPublicCase):  # the verdict will tell of it
            context.code_grader.plan(exercise)

    def grade_all(
        self, context: GradingContext, submission: Submission, exercises: Sequence[Exercise]
    ) -> dict[str, Verdict]:
        from grader.execution.imports import with_import_advice

        verdicts = context.code_grader.grade(submission, exercises)
        if not context.own_work:
            return verdicts
        return {x: with_import_advice(verdicts[x], submission.answer(x)) for x in verdicts}

    def still_valid(
        self,
        context: GradingContext,
        submission: Submission,
        earlier: Submission,
        verdicts: Mapping[str, Verdict],
        exercises: Sequence[Exercise],
    ) -> set[str]:
        from grader.execution.resubmission import still_valid

        return still_valid(context.launcher, submission, earlier, verdicts, exercises)

    def lint(self, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.lint import findings

        return findings(exercise)

    def faults(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        try:
            context.code_grader.plan(exercise)
        except GraderFault as fault:
            return [str(fault)]
        return []

    def weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.wrong_answers import findings

        return findings(context, exercise)

    def seed_weaknesses(self, context: GradingContext, exercise: Exercise) -> Iterable[str]:
        from grader.kinds.code.wrong_answers import uncaught_mistakes

        return uncaught_mistakes(context, exercise)

    def form(self, exercise: Exercise) -> AnswerForm:
        example = "\n".join(_EXAMPLE_LINE.findall(_definition(exercise).docstring))
        return AnswerForm("code", blank=self.stub(exercise).rstrip(), example=example)


def _definition(exercise: Exercise) -> Definition:
    return definitions_of(exercise.chapter)[exercise.id]
