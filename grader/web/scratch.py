"""Runs a learner's own calls in a sandbox, among the names of the file that has their answer."""

import ast
import contextlib
import marshal
from collections.abc import Collection, Iterable
from typing import NamedTuple

from grader.course import Exercise
from grader.course.data import data_folder
from grader.execution.causes import top_level_causes, traceback_text
from grader.execution.runtime import Runtime
from grader.judge.judge import Judge
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.protocol import MAX_PRINTED, LoadStep, Module
from grader.submissions import Submission
from grader.submissions.program import Program
from grader.submissions.reach import reach_of
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import printable

SECONDS = 3.0
_PATH = "<scratch pad>"
_RUNNER = "__mlkata_scratch__"
_RUNNER_CODE = f"""
def {_RUNNER}(code):
    import marshal
    exec(marshal.loads(code), globals())
"""


class ScratchOutput(NamedTuple):
    printed: str = ""
    """With the value of each expression, as at Python's prompt."""
    raised: str = ""


class _ScratchProgram(Program):
    def __init__(
        self, submission: Submission, source: Source, statement: Statement, names: Iterable[str]
    ) -> None:
        super().__init__(submission, [])
        self._reaches = [
            reach_of(submission.codebase, source, x, submission.chapters) for x in names
        ]
        self.needs = [Answer(source, statement, source, reach) for reach in self._reaches]
        self.homes = {_RUNNER: source.path}

    def modules(self, replaced: Collection[str] = ()) -> list[Module]:
        modules, code = super().modules(replaced), compile(_RUNNER_CODE, "<mlkata>", "exec")
        for module in (item for item in modules if item.path == self.homes[_RUNNER]):
            module.steps.append(LoadStep(-1, marshal.dumps(code), [_RUNNER], False, None))
        # A traceback has the lines of those files only that are modules.
        return [*modules, Module(_PATH, [], {}, [], is_main=False, is_notebook=False)]


def run_beside(
    judge: Judge,
    submission: Submission,
    exercise: Exercise,
    source: Source,
    statement: Statement,
    text: str,
) -> ScratchOutput:
    try:
        tree = ast.parse(text)
        code = compile(ast.Interactive(tree.body), _PATH, "single", dont_inherit=True)
    except SyntaxError as error:
        return ScratchOutput(
            raised=f"SyntaxError: {error.msg}\nScratch pad, line {error.lineno or 1}"
        )
    except (ValueError, RecursionError, MemoryError):
        return ScratchOutput(raised="Python cannot read it.")
    names = {exercise.id, *(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))}
    program = _ScratchProgram(submission, source, statement, sorted(names))
    runtime = Runtime(judge.context.launcher, program, data=data_folder(exercise.chapter))
    with contextlib.closing(runtime):
        try:
            case = Arguments.of((marshal.dumps(code),))
            (outcome,) = runtime.call(_RUNNER, [case], Budget(max(SECONDS, exercise.seconds)))
        except Stopped as error:
            return ScratchOutput(raised=str(error))
    printed = printable(outcome.printed)
    printed += "\n[The rest is left out.]\n" if len(outcome.printed) >= MAX_PRINTED else ""
    if (raised := outcome.raised) is None:
        return ScratchOutput(printed)
    lines = [f"Scratch pad, line {line}" for path, line in raised.frames if path == _PATH]
    causes = (cause for answer in program.needs for cause in top_level_causes(runtime, answer))
    return ScratchOutput(
        printed, "\n".join([traceback_text(runtime, raised), *lines, *dict.fromkeys(causes)])
    )
