"""Puts a failed run into words. Of a hidden case, a student reads only the gist."""

import builtins
import textwrap

import numpy as np

from grader.checks.failures import Failure, show
from grader.execution.causes import allowed, quote, time_advice, top_level_causes, traceback_text
from grader.execution.diagnosis.diagnoser import Diagnosis
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.results import Status, Verdict
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import OutOfTime, Stopped, TooSlow
from grader.sandbox.values import NotPlain, unpack
from grader.text import printable, shorten


def failed_verdict(run: ExerciseRun, diagnosis: Diagnosis | None, reveal: bool) -> Verdict:
    wrong = run.wrong
    # What ended the process comes first: it is why the remaining cases did not run.
    candidates = wrong[-1:] if run.was_stopped else wrong
    if run.has_timed_out and len(wrong) > 1:  # but more time would not have made it right
        candidates = wrong[:-1]
    quotable = [trial for trial in candidates if trial.is_public or reveal] or candidates
    if diagnosis:
        quotable = [item for item in quotable if id(item.case) not in diagnosis.aside] or quotable
    trial = min(quotable, key=lambda item: len(item.arguments.data) if item.arguments else 0)
    full = _account(run, trial)
    is_quotable = trial.is_public or reveal
    account = full if is_quotable else _gist(run, trial)
    # A rule may have said the very sentence of the known mistake.
    parts = [diagnosis.says if diagnosis and diagnosis.says not in account else "", account]
    if type(trial.failure) is OutOfTime:
        parts.append(time_advice(run.answer))
    mistake = diagnosis.name if diagnosis else getattr(trial.failure, "mistake", None)
    return Verdict(
        _status(trial),
        "\n".join(filter(None, [*parts, *top_level_causes(run.runtime, run.answer)])),
        mistake,
        detail="" if is_quotable else full,
        behaviour=run.behaviour,
    )


def _status(trial: Trial) -> Status:
    if isinstance(trial.failure, Stopped):
        return trial.failure.status
    return "failed" if trial.failure else "error"


def _account(run: ExerciseRun, trial: Trial) -> str:
    """Everything about one call: for a public case, or for one who may see the hidden ones."""
    raised = None if trial.failure else trial.outcome.raised
    lines = [traceback_text(run.runtime, raised) if raised else printable(str(trial.failure))]
    if trial.arguments is not None:
        lines += _call(run, trial.function, trial.arguments)
    lines += _results(trial)
    if printed := trial.outcome.printed.strip():
        head = "\n".join(printable(printed).splitlines()[:12])
        lines.append("It printed\n" + textwrap.indent(shorten(head, 800), "    "))
    return "\n".join(lines)


def _call(run: ExerciseRun, function: str, arguments: Arguments) -> list[str]:
    args, script = arguments.unpacked(), arguments.script
    if script is None:
        names = run.plan.parameters if function == run.exercise.id else ()
        lines = [f"On the call {function}({', '.join(names[: len(args)]) or '...'}) with"]
        labels = [*names, *(f"argument {i + 1}" for i in range(len(names), len(args)))]
        return lines + [f"    {x} = {show(value)}" for x, value in zip(labels, args, strict=False)]
    # A number or a string stands in the script as it is.
    named = zip(script.parameters, args, strict=True)
    values = [f"    {x} = {show(value)}" for x, value in named if not np.isscalar(value)]
    if "\n" not in script.text:
        return [f"On the call {script.text}{' with' if values else ''}", *values]
    calls = textwrap.indent(shorten(script.text, 1500), "    ")
    return ["On the calls", calls, *(["with", *values] if values else [])]


def _results(trial: Trial) -> list[str]:
    try:
        got = show(unpack(trial.outcome.value))
    except NotPlain:
        return []
    lines = [f"It returned  {got}"]
    wanted = getattr(trial.failure, "wanted", None)
    if trial.case and trial.batch and (trial.batch.rule is None or wanted is trial.case.want):
        want = show(trial.case.want)
        if str(trial.failure).startswith(f"The result is {got}, and should be {want}"):
            return []
        lines.append(f"Wanted       {want}")
    return lines


def _gist(run: ExerciseRun, trial: Trial) -> str:
    """Built from the judge's own words: the student's could spell out the case."""
    if isinstance(trial.failure, TooSlow):
        return str(trial.failure)
    if isinstance(trial.failure, Stopped):
        return f"It does not finish a hidden case. {trial.failure}"
    if isinstance(trial.failure, Failure):
        return f"It fails a hidden case. {trial.failure.gist}".strip()
    assert trial.outcome.raised is not None
    kind, frames = trial.outcome.raised.kind, trial.outcome.raised.frames
    is_known = isinstance(getattr(builtins, kind, None), type) or kind == "LinAlgError"
    lines = [f"It raised {kind if is_known else 'an exception'} on a hidden case."]
    lines += ["The sandbox refused what it tried to do."] if trial.outcome.raised.refused else []
    lines += [allowed(run.runtime)] if kind == "ModuleNotFoundError" else []
    return "\n".join(lines + quote(run.runtime, frames[-1:]))
