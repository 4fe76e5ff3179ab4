"""Runs a project. The learner's functions stay in a sandbox, and must pass their checks first."""

import contextlib
import functools
import importlib
import io
import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from grader.checks.failures import Failure
from grader.checks.time_limit import with_time_limit
from grader.course import Course
from grader.course.modules import module_name
from grader.errors import GraderFault, InputError, explain
from grader.execution.causes import top_level_causes, traceback_text
from grader.execution.runtime import Runtime
from grader.extras import require_extra
from grader.judge.judge import Judge
from grader.projects.catalogue import Project
from grader.projects.no_picture import blank_plots
from grader.projects.practice import loaded
from grader.results import Mark, Result, Verdict
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import IS_BROWSER
from grader.sandbox.values import NotPlain, unpack
from grader.submissions import Submission

SECONDS = 30
"""The CPU time for one call. A project's data is larger than a check's."""
_INCHES, _DPI = (11, 4.6), 110


@dataclass(frozen=True)
class ProjectOutput:
    findings: tuple[str, ...]
    png: bytes
    """Empty in a browser."""


@dataclass(frozen=True)
class ProjectBlocked:
    """The marks of the functions that failed, so that the project could not finish."""

    faults: Result


def run_project(
    judge: Judge, project: Project, homes: Mapping[str, Submission]
) -> ProjectOutput | ProjectBlocked:
    """`homes` has, for each exercise that the project calls, the work that holds its answer."""
    works = {work: [name for name in homes if homes[name] is work] for work in homes.values()}
    faults = [mark for work, names in works.items() for mark in _faults(judge, work, names)]
    if faults:
        return ProjectBlocked(Result(tuple(faults)))
    with contextlib.ExitStack() as stack:
        if IS_BROWSER:
            stack.enter_context(blank_plots())
        else:
            require_extra("plots", "matplotlib")
        runtimes: dict[str, Runtime] = {}
        for work, names in works.items():
            runtime = stack.enter_context(contextlib.closing(judge.runtime(work, names)))
            runtimes |= dict.fromkeys(names, runtime)
        return _run(judge.course, project, runtimes)


def _faults(judge: Judge, work: Submission, names: list[str]) -> list[Mark]:
    """The marks of those that fail. Helpers must pass too, since a project replaces none."""
    helpers = [
        helper.id
        for name in names
        for helper in judge.course.exercise(name).helpers
        if work.calls(name, helper.id)
    ]
    result = judge.grade(work, judge.course.select(names + helpers))
    return [mark for mark in result.marks if mark.verdict.status != "passed"]


class _Raised(Exception):
    """The learner's function raised. The message is its traceback."""


def _run(
    course: Course, project: Project, runtimes: Mapping[str, Runtime]
) -> ProjectOutput | ProjectBlocked:
    from matplotlib.figure import Figure

    called: list[str] = []

    def call(name: str, *args: Any) -> Any:
        called.append(name)
        (outcome,) = runtimes[name].call(name, [Arguments.of(args)], Budget(SECONDS))
        if outcome.raised:
            runtime = runtimes[name]
            causes = top_level_causes(runtime, runtime.program.answers[name])
            raise _Raised("\n".join([traceback_text(runtime, outcome.raised), *causes]))
        try:
            if outcome.not_plain:
                raise NotPlain(outcome.not_plain)
            return unpack(outcome.value)
        except NotPlain as error:
            raise Failure(f"The result is {error}.") from None

    student = SimpleNamespace(**{name: functools.partial(call, name) for name in runtimes})
    figure, png = Figure(figsize=_INCHES, dpi=_DPI, layout="constrained"), io.BytesIO()
    figure.suptitle(project.title, fontweight="bold")

    def draw() -> tuple[str, ...]:
        with _run_of(course, project) as run:
            findings = tuple(map(str, run(student, figure) or ()))
        figure.savefig(png, format="png", dpi=_DPI)
        return findings

    try:
        findings = with_time_limit(draw, extra_seconds=SECONDS)
    except (GraderFault, InputError):
        raise
    except Exception as error:
        if not (called and isinstance(error, _Raised | Stopped | Failure)):
            fault = InputError if project.is_own else GraderFault
            raise fault(
                f"The project {project.name} raised {_explained(error, project)}"
            ) from error
        return _blocked_by(course, called[-1], error, project)
    if IS_BROWSER:
        findings += (
            "This site lacks matplotlib, so there is no picture. To see it, download your work "
            f"and run `mlkata project {project.name}`.",
        )
    return ProjectOutput(findings, png.getvalue())


def _run_of(course: Course, project: Project) -> AbstractContextManager[Callable[..., Any]]:
    if project.is_own:
        return loaded(project.path)
    return contextlib.nullcontext(importlib.import_module(module_name(course, project.path)).run)


def _explained(error: Exception, project: Project) -> str:
    """Describe the error, with the line of the learner's script even if a library raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    if project.is_own and (own := [x for x in frames if Path(x.filename) == project.path]):
        place = f"{project.path.name}, line {own[-1].lineno}: {own[-1].line}"
        return f"{type(error).__name__}: {str(error).rstrip('.')}. See {place}"
    return explain(error)


def _blocked_by(course: Course, name: str, error: Exception, project: Project) -> ProjectBlocked:
    lead = "It passes its check, but fails on the project's data."
    if project.is_own:
        lead += " See that your settings and data are within what its statement allows."
    message = f"{lead}\n{error}"
    if isinstance(error, Stopped):
        verdict = Verdict(error.status, message)
    else:
        verdict = Verdict("failed" if isinstance(error, Failure) else "error", message)
    return ProjectBlocked(Result((Mark(name, course.exercise(name).points, verdict),)))
