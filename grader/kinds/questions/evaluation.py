"""Runs the code that works out a variable, in the sandbox, and brings back its value."""

import contextlib
import marshal
from collections.abc import Collection
from typing import NamedTuple

from grader.course import Exercise, Release
from grader.course.data import data_folder
from grader.execution.causes import top_level_causes, traceback_text
from grader.execution.review_reasons import review_reason
from grader.execution.runtime import LOAD_SECONDS, Runtime
from grader.kinds.context import GradingContext
from grader.results import Verdict
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.protocol import LoadStep, Module
from grader.sandbox.values import NotPlain, unpack
from grader.submissions import Submission
from grader.submissions.program import Program
from grader.submissions.submission import Answer

_GETTER = "__mlkata_value__"
# A float32 is converted through text, so that it keeps the digits that its author saw.
_GETTER_CODE = """
def {getter}(value={name}):
    try:
        return (value.astype("U32").astype("f8") if value.dtype == "f4" else value).tolist()
    except AttributeError:
        return value
"""


class Evaluated(NamedTuple):
    value: object
    """An object that cannot leave the sandbox is a NotPlain."""
    review_reason: str | None = None
    """Why the code may have given its author another value."""
    causes: tuple[str, ...] = ()
    """What went wrong in the code around it."""


class _ValueProgram(Program):
    """Takes the variable's value right after one statement, whatever later code does with it.

    `Program` keeps variables too, but a float32 must become text before it leaves the sandbox.
    """

    def __init__(self, submission: Submission, name: str, answer: Answer) -> None:
        super().__init__(submission, [])
        self.answers, self.homes = {name: answer}, {_GETTER: answer.source.path}
        self._reaches = [answer.reach]
        self.place = answer.source.path, answer.source.statements.index(answer.statement)
        code = compile(_GETTER_CODE.format(getter=_GETTER, name=name), "<mlkata>", "exec")
        self._getter = LoadStep(-1, marshal.dumps(code), [_GETTER], False, None)

    def modules(self, replaced: Collection[str] = ()) -> list[Module]:
        modules = super().modules(replaced)
        for module in (item for item in modules if item.path == self.place[0]):
            indices = [step.index for step in module.steps]
            if self.place[1] in indices:
                module.steps.insert(indices.index(self.place[1]) + 1, self._getter)
        return modules


def evaluate(
    context: GradingContext, submission: Submission, exercise: Exercise, answer: Answer
) -> Evaluated | Verdict:
    program = _ValueProgram(submission, exercise.id, answer)
    runtime = Runtime(context.launcher, program, data=data_folder(exercise.chapter))
    with contextlib.closing(runtime):
        try:
            (outcome,) = runtime.call(_GETTER, [Arguments.of(())], Budget(LOAD_SECONDS))
        except Stopped as error:
            return Verdict("review", str(error))
    cause, causes = review_reason(runtime, answer), top_level_causes(runtime, answer)
    if not (outcome.raised or program.place in runtime.load_failures):
        try:
            value = NotPlain(outcome.not_plain) if outcome.not_plain else unpack(outcome.value)
        except (NotPlain, ValueError) as error:
            value = NotPlain(str(error))
        if cause is None and program.hung:
            cause = causes[0]
        return Evaluated(value, cause, tuple(causes))
    if cause:
        return Verdict("review", cause)
    if program.hung:
        # Slow code may well give the right number, and nothing here has shown it wrong.
        is_graded = not (context.own_work or isinstance(context.course, Release))
        return Verdict("review" if is_graded else "timeout", "\n".join(causes))
    if (raised := runtime.load_failures.get(program.place)) is None:
        unset = f"This line does not run, so {exercise.id} has no value"
        causes.append(f"{unset}: {answer.source.quote(answer.statement.line)}")
        return Verdict("error", "\n".join(causes))
    others = [item for item in causes if answer.source.quote(answer.statement.line) not in item]
    return Verdict("error", "\n".join([traceback_text(runtime, raised), *others]))
