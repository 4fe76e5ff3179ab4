"""Tries edits in a separate sandbox, so that none can affect a verdict.

Each of at most `_MOST_EDITS` runs on one small failing case. The first few that pass it run on all
the cases.
"""

import ast
import contextlib
import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from grader.checks.plans import Plan
from grader.errors import GraderFault
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.execution.repairs import arrays, language, shapes
from grader.execution.repairs.edits import NUMPY, CodeMistake, Edit, EditableCode, Splice, Symptoms
from grader.execution.runtime import Runtime
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.protocol import Redefine
from grader.submissions.sources import compiled

_MOST_EDITS = 60
_MOST_FULL_RUNS = 4
_MOST_ROUNDS = 5000
"""The limit on `while` iterations. An edit may make a loop endless, and counting needs no clock."""
_MOST_NODES = 3000
_SECONDS = 1.0
"""The time limit for all the edits together on the one case."""
_ENOUGH_CASES = 4
_ENOUGH_MENDED = 8

# Where two edits fix an answer, the earlier one names the mistake.
_PROPOSERS = (
    language.operators,
    language.brackets,
    language.loops,
    language.iterables,
    language.results,
    arrays.functions,
    arrays.types,
    arrays.copies,
    shapes.axes,
    shapes.stray_columns,
    shapes.products,
    shapes.inverses,
    arrays.positions,
    shapes.broadcasting,
    shapes.dimensions,
)


@dataclasses.dataclass(frozen=True)
class Repair:
    code: EditableCode
    edit: Edit
    still_failing: frozenset[int] = frozenset()
    """The ids of the cases that fail with it too."""

    @property
    def says(self) -> str:
        places = map(self.code.source.quote, sorted(set(self.edit.lines))[:3])
        rest = (
            ["Mending that puts most of the failing cases right, but not all."]
            if self.still_failing
            else []
        )
        return "\n".join([self.edit.mistake.says, *places, *rest])


def find_repair(run: ExerciseRun) -> Repair | None:
    # A public case is a typical one, and the smallest of all is often a corner.
    trial = min(run.wrong, key=lambda item: (not item.is_public, item.size))
    repairs = _proposals(run, trial)
    if not repairs or not _has_enough_cases(run.plan):
        return None
    with contextlib.closing(run.runtime.fresh()) as runtime, contextlib.suppress(Stopped):
        runner, one_case = _EditRunner(run, runtime), _plan_of(run.plan, trial)
        budget, partial = Budget(_SECONDS), None
        # Code that draws at random or keeps state may pass this time with no edit at all.
        if runner.failures(repairs[0].code, (), one_case) == []:
            return None
        promising = (
            x for x in repairs if runner.failures(x.code, x.edit.splices, one_case, budget) == []
        )
        for repair in itertools.islice(promising, _MOST_FULL_RUNS):
            failures = runner.failures(repair.code, repair.edit.splices, run.plan)
            if failures == []:
                return repair
            if failures and not partial and _mends_most(run.wrong, failures):
                still_failing = frozenset(id(item.case) for item in failures)
                partial = dataclasses.replace(repair, still_failing=still_failing)
        return partial
    return None


def _mends_most(before: list[Trial], after: list[Trial]) -> bool:
    """Whether an edit fixes most failing cases and breaks none. The rest are a second mistake."""
    wrong, still = ({id(item.case) for item in side} for side in (before, after))
    return still <= wrong and len(wrong - still) >= max(_ENOUGH_MENDED, 2 * len(still))


class _EditRunner:
    """A sandbox in which one definition at a time is an edited one."""

    def __init__(self, run: ExerciseRun, runtime: Runtime) -> None:
        self._exercise, self._runtime = run.exercise, runtime
        self._edited: EditableCode | None = None

    def failures(
        self,
        code: EditableCode,
        splices: tuple[Splice, ...],
        plan: Plan,
        budget: Budget | None = None,
    ) -> list[Trial] | None:
        """The trials that fail with the edit, or None if it cannot be judged.

        With a `budget`, loops are counted too. Raises Stopped.
        """
        if self._edited is not None and self._edited is not code:
            self._define(self._edited, ())
        self._edited = code
        if not self._define(code, splices + (_counting(code) if budget else ())):
            return None
        run = ExerciseRun(self._exercise, plan, self._runtime, one_by_one=False, budget=budget)
        try:
            run.run_all()
        except GraderFault:  # A rule need not be ready for all that an edit may return.
            return None
        if run.wrong and isinstance(stopped := run.wrong[-1].failure, Stopped):
            raise stopped
        return run.wrong

    def _define(self, code: EditableCode, splices: tuple[Splice, ...]) -> bool:
        head = f"import numpy as {NUMPY}\n__rounds__ = iter(range(1, {_MOST_ROUNDS}))\n"
        if (packed := compiled(code.source.path, head + code.edited(splices))) is None:
            return False
        request = Redefine(code.source.path, min(code.statement.binds), packed)
        return self._runtime.redefine(request, Budget(_SECONDS))


def _counting(code: EditableCode) -> tuple[Splice, ...]:
    tests = (loop.test for loop in code.nodes(ast.While))
    return tuple(x for test in tests for x in code.wrap(test, " next(__rounds__) and (", ")"))


def _plan_of(plan: Plan, trial: Trial) -> Plan:
    if trial.batch is None or trial.case is None:
        return dataclasses.replace(plan, batches=())
    # A copy, so that edited code does not fill the case's cache of results.
    case = dataclasses.replace(trial.case, judged={})
    return plan.only(dataclasses.replace(trial.batch, public=(case,), hidden=()))


def _has_enough_cases(plan: Plan) -> bool:
    """Whether a pass means something. In a release, a few simple results can match by luck."""
    wants = [case.want for batch in plan.batches for case in batch.public + batch.hidden]
    if plan.interactive_tests or len(wants) >= _ENOUGH_CASES:
        return True
    return any(not np.isscalar(x) or (isinstance(x, float) and x % 0.5) for x in wants)


def _proposals(run: ExerciseRun, trial: Trial) -> list[Repair]:
    raised = trial.outcome.raised
    values = [x for item in run.trials if item.case for x in (*item.case.args, item.case.want)]
    has_matrix = not values or any(map(_holds_matrix, values))
    symptoms = Symptoms(raised.text if raised else "", has_matrix)
    repairs = [
        Repair(code, edit)
        for code in _definitions(run)
        for propose in _PROPOSERS
        for edit in _with_unions([x for x in propose(code, symptoms) if x.splices])
    ]
    if len(repairs) > _MOST_EDITS and raised and raised.frames:
        # The cause of an error is most often on its line, or just above.
        line = raised.frames[-1][1]
        repairs.sort(key=lambda x: not any(0 <= line - at <= 2 for at in x.edit.lines))
    return repairs[:_MOST_EDITS]


def _holds_matrix(value: object) -> bool:
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return any(map(_holds_matrix, itertools.islice(items, 8)))
    return isinstance(value, np.ndarray) and value.ndim > 1


def _definitions(run: ExerciseRun) -> list[EditableCode]:
    """The functions and classes that the answer reaches. Its own comes first."""
    found = [
        EditableCode(source, item)
        for source, item in run.answer.reach
        if isinstance(item.node, ast.FunctionDef | ast.ClassDef)
        and not (item.broken or item.condition or item.role == "stub")
        and item.node.name not in run.runtime.replacements
        and len(item.parts) <= _MOST_NODES
    ]
    return sorted(found, key=lambda code: code.statement is not run.answer.statement)


def _with_unions(edits: list[Edit]) -> Iterator[Edit]:
    """Yield each edit, and then combinations of the edits for the same mistake."""
    yield from edits
    alike: dict[tuple[CodeMistake, str], list[Edit]] = defaultdict(list)
    for edit in edits:
        alike[edit.mistake, edit.variant].append(edit)
    for (mistake, _), group in alike.items():
        pairs = itertools.combinations(group, 2) if len(group) in (3, 4) else ()
        if group[1:]:
            for chosen in [group, *pairs]:
                lines = tuple(line for edit in chosen for line in edit.lines)
                yield Edit(
                    mistake, lines, tuple(splice for edit in chosen for splice in edit.splices)
                )
