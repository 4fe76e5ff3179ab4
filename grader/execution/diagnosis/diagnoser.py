"""Chooses the diagnosis of a failed answer, from its results, a repair or its error."""

import ast
import contextlib
import hashlib
from collections import defaultdict

from grader.execution.diagnosis.errors import read_error
from grader.execution.diagnosis.results import Diagnosis, ResultDiagnoser
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.execution.repairs.search import find_repair
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Raised
from grader.submissions.statements import Statement

_CACHE_SIZE = 5000
_SELF_EXPLAINING = frozenset(["barred", "loop", "changed_argument"])


class Diagnoser:
    def __init__(self, launcher: Launcher) -> None:
        self._results = ResultDiagnoser(launcher)
        self._beyond_repair: set[bytes] = set()

    def diagnose(self, run: ExerciseRun, part: str) -> Diagnosis | None:
        found = self._results.diagnose(run.probed(), part)
        faults = {getattr(trial.failure, "mistake", None) for trial in run.wrong}
        if run.has_timed_out:  # Feedback then shows an earlier failure, if there is one.
            return _by_error(run, None)
        if run.was_stopped or faults & _SELF_EXPLAINING or (found and _is_sure(found, run)):
            return found
        if found and _is_unlikely(found, run):
            found = None
        return self._by_repair(run, part) or _by_error(run, found) or found

    def _by_repair(self, run: ExerciseRun, part: str) -> Diagnosis | None:
        # A class writes the same few wrong answers, with other names for the variables.
        forms = [_form(statement) for _, statement in run.answer.reach]
        subject = run.exercise.id, part, run.behaviour, list(run.runtime.replacements), forms
        if (key := hashlib.sha256(repr(subject).encode()).digest()) in self._beyond_repair:
            return None
        # What goes wrong in the search must not cost the answer its verdict.
        with contextlib.suppress(Exception):
            if repair := find_repair(run):
                return Diagnosis(repair.edit.mistake.name, repair.says, repair.still_failing)
        if len(self._beyond_repair) < _CACHE_SIZE:
            self._beyond_repair.add(key)
        return None


def _is_sure(found: Diagnosis, run: ExerciseRun) -> bool:
    if found.lookalike:
        return found.lookalike.source.strip() in run.answer.source.text
    return found.is_sure


def _is_unlikely(found: Diagnosis, run: ExerciseRun) -> bool:
    """Whether the answer matches a constant known mistake only by chance, as `return 0` would.

    The sign is that it lacks one of the mistake's operators.
    """
    if not (found.lookalike and found.lookalike.is_constant):
        return False
    theirs = ast.walk(ast.parse(found.lookalike.source))
    mine = {type(node) for _, statement in run.answer.reach for node in statement.parts}
    return any(isinstance(node, ast.operator) and type(node) not in mine for node in theirs)


def _by_error(run: ExerciseRun, found: Diagnosis | None) -> Diagnosis | None:
    """Explain the exception, unless only some failing cases raise and the rest are explained."""
    errors = [(trial, raised) for trial in run.wrong if (raised := trial.outcome.raised)]
    if not errors or (found and len(errors) < len(run.wrong)):
        return None
    cases: dict[tuple[str, str, int], list[tuple[Trial, Raised]]] = defaultdict(list)
    codebase = run.runtime.program.submission.codebase
    for trial, raised in errors:
        if raised.frames and raised.frames[-1][0] in codebase.texts:
            cases[raised.kind, *raised.frames[-1]].append((trial, raised))
    for (_, path, _), alike in cases.items():
        # The case that feedback shows must be the one whose error has been read.
        shown, raised = min(alike, key=lambda item: (not item[0].is_public, item[0].size))
        if explanation := read_error(raised, codebase.source(path)):
            return Diagnosis(
                *explanation, frozenset(id(x.case) for x in run.wrong if x is not shown)
            )
    return None


def _form(statement: Statement) -> list[object]:
    """A statement's syntax with its local names numbered, so that renamed copies are equal."""
    numbers: dict[str, int] = {}
    form: list[object] = []
    for node in statement.parts:
        form.append(type(node).__name__)
        for _, value in ast.iter_fields(node):
            is_variable = isinstance(node, ast.Name | ast.arg) and isinstance(value, str)
            if is_variable and value not in statement.words:
                form.append(numbers.setdefault(value, len(numbers)))
            elif not isinstance(value, ast.AST):
                form.append(len(value) if isinstance(value, list) else value)
    return form
