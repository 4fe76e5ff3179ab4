"""Replays a check's call in this process, where a debugger can follow it."""

import bdb
import contextlib
import linecache
import marshal
import operator
import pdb
import sys
import traceback
from pathlib import Path
from types import CodeType, ModuleType

import click

from grader.checks.failures import show
from grader.checks.reference_calls import LocalCalls
from grader.course import Exercise
from grader.errors import InputError, NoPublicCase
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.execution.feedback import evidence_of
from grader.execution.replay import calls_to_replay
from grader.judge.judge import Judge
from grader.kinds import kind_of
from grader.learner.terminal import print_indented
from grader.sandbox.values import unpack
from grader.submissions import Submission
from grader.submissions.program import Program
from grader.submissions.sources import Source
from grader.submissions.submission import Answer


def debug(judge: Judge, submission: Submission, exercise: Exercise, root: Path, step: bool) -> bool:
    """Replay a call, and return whether the answer passes. With `step`, pdb stops at its start."""
    if not kind_of(exercise).has_calls:
        raise InputError(f"{exercise.id} is no code, so it has no call to replay.")
    if not isinstance(answer := submission.answer(exercise.id), Answer):
        raise InputError(f"There is no answer to {exercise.id} to run. {answer.message}")
    try:
        plan = judge.plan(exercise)
    except NoPublicCase:
        raise InputError(f"{exercise.id} has no public case to replay.") from None
    program = Program(submission, [exercise.id, *sorted(plan.called)])
    run, calls = calls_to_replay(judge.context.launcher, program, exercise, plan)
    if not calls or calls[-1].arguments is None:
        raise InputError("No one call is at fault. `mlkata check` says what is.")
    _introduce(run, calls[-1])
    path = (root / answer.home.path).resolve()
    # An answer opens data/NAME, and imports the files beside it.
    folders = (root.resolve() / exercise.chapter.folder.name, path.parent, root)
    sys.path[:0] = map(str, folders[1:])
    with contextlib.chdir(next(filter(Path.is_dir, folders))):
        _replay(LocalCalls(_loaded(program, answer.home, path)), calls, step)
    return not run.wrong


def _introduce(run: ExerciseRun, trial: Trial) -> None:
    click.secho(
        "It fails on this call:" if run.wrong else "It passes. One of its calls:", bold=True
    )
    if evidence := evidence_of(run, trial, ""):
        print_indented("\n".join([evidence.call, *(f"{x} = {y}" for x, y in evidence.arguments)]))
    click.echo()


def _loaded(program: Program, source: Source, path: Path) -> ModuleType:
    """Load the answer as a check does: only what it needs, going on past a statement that fails."""
    module = sys.modules["answer"] = ModuleType("answer")
    module.__file__ = name = str(path)
    if source.code.cells or not path.is_file():  # a debugger would show the notebook's JSON
        name = f"<{source.path}>"
        linecache.cache[name] = (0, None, source.code.text.splitlines(keepends=True), name)
    own = next(item for item in program.modules() if item.path == source.path)
    for statement in own.steps:
        try:
            exec(_named(marshal.loads(statement.code), name), vars(module))
        except Exception as error:
            place = source.where(source.statements[statement.index].line)
            click.secho(f"{place} failed: {type(error).__name__}: {error}", fg="yellow", err=True)
    return module


def _named(code: CodeType, name: str) -> CodeType:
    constants = (_named(x, name) if isinstance(x, CodeType) else x for x in code.co_consts)
    return code.replace(co_filename=name, co_consts=tuple(constants))


def _replay(local: LocalCalls, calls: list[Trial], step: bool) -> None:
    *earlier, last = calls
    for trial in earlier:
        with contextlib.suppress(Exception):  # the test went on, so it expected that
            assert trial.arguments is not None
            local.packed(local.result(trial.function, trial.arguments))
    assert last.arguments is not None
    try:
        got = local.result(last.function, last.arguments, pdb.runcall if step else operator.call)
    except (Exception, KeyboardInterrupt) as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__name__", "").startswith(("grader.", "bdb")):
            trace = trace.tb_next
        if not isinstance(error, bdb.BdbQuit):
            traceback.print_exception(type(error), error, trace)
        return
    click.echo(f"It returned  {show(got, 2000)}")
    if last.case is not None:
        click.echo(f"The course's {show(unpack(last.case.packed_want), 2000)}")
