"""Puts a failed run into words. A student's message never quotes a hidden case."""

from __future__ import annotations

import builtins
import textwrap
from typing import TYPE_CHECKING

import numpy as np

from grader.checks.comparison import TOLERANCE
from grader.checks.failures import Failure, show
from grader.execution.causes import allowed, quote, time_advice, top_level_causes, traceback_text
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.results import Evidence, Status, Verdict
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import OutOfTime, Stopped, TooSlow
from grader.sandbox.values import NotPlain, unpack
from grader.text import printable, shorten

if TYPE_CHECKING:
    from grader.execution.diagnosis.results import Diagnosis


def quoted_trial(run: ExerciseRun, diagnosis: Diagnosis | None, reveal: bool) -> Trial:
    """The failure that the feedback is about: the smallest that may be shown."""
    wrong = run.wrong
    # What ended the process comes first: it is why the remaining cases did not run.
    candidates = wrong[-1:] if run.was_stopped else wrong
    if run.has_timed_out and len(wrong) > 1:  # but more time would not have made it right
        candidates = wrong[:-1]
    quotable = [trial for trial in candidates if trial.is_public or reveal] or candidates
    if diagnosis:
        quotable = [
            item for item in quotable if id(item.case) not in diagnosis.unexplained
        ] or quotable
    return min(quotable, key=lambda item: item.size)


def failed_verdict(run: ExerciseRun, diagnosis: Diagnosis | None, reveal: bool) -> Verdict:
    trial = quoted_trial(run, diagnosis, reveal)
    full = _full_report(run, trial)
    is_quotable = trial.is_public or reveal
    report = full if is_quotable else _redacted_report(run, trial)
    # A rule may have said the very sentence of the known mistake.
    before = [diagnosis.says] if diagnosis and diagnosis.says not in report else []
    after = [time_advice(run.answer)] if type(trial.failure) is OutOfTime else []
    after += top_level_causes(run.runtime, run.answer)
    summary = "\n".join([*before, _failure_text(run, trial), *after]) if reveal else ""
    return Verdict(
        _status(trial),
        "\n".join(filter(None, [*before, report, *after])),
        diagnosis.name if diagnosis else getattr(trial.failure, "mistake", None),
        detail="" if is_quotable else full,
        behaviour=run.behaviour,
        evidence=evidence_of(run, trial, summary) if reveal else None,
    )


def evidence_of(run: ExerciseRun, trial: Trial, summary: str) -> Evidence | None:
    if trial.arguments is None:
        return None
    call, arguments = _call(run, trial.function, trial.arguments)
    want = trial.case.packed_want if trial.case and _has_one_right_result(trial) else b""
    tolerance = trial.batch.tolerance if trial.batch else TOLERANCE
    printed = printable(trial.outcome.printed)
    return Evidence(summary, call, tuple(arguments), trial.outcome.value, want, tolerance, printed)


def _status(trial: Trial) -> Status:
    if isinstance(trial.failure, Stopped):
        return trial.failure.status
    return "failed" if trial.failure else "error"


def _full_report(run: ExerciseRun, trial: Trial) -> str:
    """Describe one call in full. It is for a public case, or a reader who may see hidden ones."""
    lines = [_failure_text(run, trial)]
    if trial.arguments is not None:
        call, arguments = _call(run, trial.function, trial.arguments)
        lead = (
            f"On the calls\n{textwrap.indent(call, '    ')}\n"
            if "\n" in call
            else f"On the call {call} "
        )
        lines.append(f"{lead}with" if arguments else lead.rstrip())
        lines += [f"    {name} = {value}" for name, value in arguments]
    lines += _results(trial)
    if printed := trial.outcome.printed.strip():
        head = "\n".join(printable(printed).splitlines()[:12])
        lines.append("It printed\n" + textwrap.indent(shorten(head, 800), "    "))
    return "\n".join(lines)


def _failure_text(run: ExerciseRun, trial: Trial) -> str:
    raised = None if trial.failure else trial.outcome.raised
    return traceback_text(run.runtime, raised) if raised else printable(str(trial.failure))


def _call(
    run: ExerciseRun, function: str, arguments: Arguments
) -> tuple[str, list[tuple[str, str]]]:
    """The call as Python, and the name and value of each argument in it."""
    args, script = arguments.unpacked(), arguments.script
    if script is None:
        names = run.plan.parameters if function == run.exercise.id else ()
        labels = [*names, *(f"argument {i + 1}" for i in range(len(names), len(args)))]
        call = f"{function}({', '.join(names[: len(args)]) or ('...' if args else '')})"
        return call, list(zip(labels, map(show, args), strict=False))
    # A number or a string stands in the script as it is.
    named = zip(script.parameters, args, strict=True)
    return shorten(script.text, 1500), [(x, show(y)) for x, y in named if not np.isscalar(y)]


def _has_one_right_result(trial: Trial) -> bool:
    if trial.case is None or trial.batch is None:
        return False
    return trial.batch.rule is None or getattr(trial.failure, "wanted", None) is trial.case.want


def _results(trial: Trial) -> list[str]:
    try:
        got = show(unpack(trial.outcome.value))
    except NotPlain:
        return []
    lines = [f"It returned  {got}"]
    if trial.case and _has_one_right_result(trial):
        want = show(trial.case.want)
        if str(trial.failure).startswith(f"The result is {got}, and should be {want}"):
            return []
        lines.append(f"Wanted       {want}")
    return lines


def _redacted_report(run: ExerciseRun, trial: Trial) -> str:
    """Describe a hidden case's failure in the judge's words. The student's could leak it."""
    if isinstance(trial.failure, TooSlow):
        return str(trial.failure)
    if isinstance(trial.failure, Stopped):
        return f"It does not finish a hidden case. {trial.failure}"
    if isinstance(trial.failure, Failure) and trial.function in run.answer.variables:
        return f"It fails a hidden check of {trial.function}. {trial.failure.redacted}".strip()
    if isinstance(trial.failure, Failure):
        return f"It fails a hidden case. {trial.failure.redacted}".strip()
    assert trial.outcome.raised is not None
    kind, frames = trial.outcome.raised.kind, trial.outcome.raised.frames
    is_known = isinstance(getattr(builtins, kind, None), type) or kind == "LinAlgError"
    lines = [f"It raised {kind if is_known else 'an exception'} on a hidden case."]
    lines += ["The sandbox refused what it tried to do."] if trial.outcome.raised.refused else []
    lines += [allowed(run.runtime)] if kind == "ModuleNotFoundError" else []
    return "\n".join(lines + quote(run.runtime, frames[-1:]))
