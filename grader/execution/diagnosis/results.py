"""Names a student's mistake, where the results show which one it is.

A diagnosis holds on every case, but for some on which a function raises or gives NaN. Where two
fit equally well there is none.
"""

import hashlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from grader.checks.cases import Case
from grader.checks.failures import UNUSABLE
from grader.execution.diagnosis import relations
from grader.execution.diagnosis.known_mistakes import Behaviour, MistakeRun, run_mistakes
from grader.execution.diagnosis.pairing import ComparedCase, Explanation, PartComparison, Relations
from grader.execution.diagnosis.patterns import patterns
from grader.execution.exercise_run import ExerciseRun, Trial
from grader.sandbox.processes import Launcher

_ENOUGH = 3
"""How many wrong results must agree with a known mistake that is not matched exactly."""
_CACHE_SIZE = 5000
_MAX_BYTES = 2**20
"""Results that are larger in total are not searched for relations."""
_SURE = {item.name for item in relations.FORMS + relations.FACTORS} - {"truncated", "rounded"}
_BREAKS_TOO = " Apart from that, it raises or gives NaN on some cases."
_NOT_FINITE = "It is right except where it gives NaN or infinity. Look for 0/0, log(0) or overflow."


@dataclass(frozen=True)
class Diagnosis:
    name: str
    says: str
    """It quotes no case, so it fits hidden ones too."""
    unexplained: frozenset[int] = frozenset()
    """The ids of the cases that it does not explain, which make poor examples of it."""
    is_sure: bool = False
    """Whether the results explain everything, so that no repair need be tried."""
    lookalike: MistakeRun | None = None
    """The known mistake, if it only raises or is constant, so that other code may match it."""


class ResultDiagnoser:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._facts: dict[tuple[str, str], _ExerciseFacts] = {}
        self._found: dict[bytes, Diagnosis | None] = {}

    def diagnose(self, run: ExerciseRun, part: str) -> Diagnosis | None:
        name = run.exercise.id
        trials = [trial for trial in run.trials if trial.case and trial.function == name]
        faults = {getattr(trial.failure, "mistake", None) for trial in trials if trial.is_wrong}
        if run.was_stopped or not faults or faults & {"barred", "loop"}:
            return None
        # A class makes the same few mistakes, bit for bit.
        key = hashlib.sha256(
            msgspec.msgpack.encode([name, part, *map(_signature, trials)])
        ).digest()
        if key not in self._found:
            if (name, part) not in self._facts:
                known = run_mistakes(self._launcher, run)
                cases = [trial.case for trial in trials if trial.case]
                named = {(case.arguments.script or run.plan).parameters for case in cases}
                parameters = named.pop() if len(named) == 1 else ()
                self._facts[name, part] = _ExerciseFacts(known, cases, parameters)
            if len(self._found) >= _CACHE_SIZE:
                self._found.clear()
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                fits = next(filter(None, _Analysis(self._facts[name, part], trials).steps()), [])
            self._found[key] = fits[0] if len(fits) == 1 else None
        return self._found[key]


def _as_known(known: MistakeRun) -> Diagnosis:
    if known.is_constant or known.only_raises:
        return Diagnosis(*known.explanation, lookalike=known)
    return Diagnosis(*known.explanation, is_sure=True)


def _signature(trial: Trial) -> tuple[object, ...]:
    outcome, raised = trial.outcome, trial.outcome.raised
    error = raised and (raised.kind, raised.text)
    return outcome.value, error, outcome.changed, bool(outcome.printed.strip())


@dataclass(frozen=True)
class _ExerciseFacts:
    """What is worked out once for an exercise, and reused for every student."""

    known: list[MistakeRun]
    cases: list[Case]
    parameters: tuple[str, ...]

    @cached_property
    def patterns(self) -> dict[frozenset[int], Explanation]:
        return patterns(self.cases, self.parameters)

    @cached_property
    def sizes(self) -> dict[int, dict[str, float]]:
        return {id(case): relations.sizes_of(self.parameters, case.args) for case in self.cases}

    @cached_property
    def factors(self) -> list[relations.Relation]:
        names = dict.fromkeys(name for sizes in self.sizes.values() for name in sizes)
        return [*relations.FACTORS, *relations.size_factors(list(names))]


class _Analysis:
    """The search for a diagnosis of one run. Its dicts and sets hold `id(case)`."""

    def __init__(self, facts: _ExerciseFacts, trials: list[Trial]) -> None:
        self._facts = facts
        trials = sorted(trials, key=lambda trial: not trial.is_wrong)
        self._trials = {id(trial.case): trial for trial in trials}
        self._mine = {id(t.case): Behaviour(t.outcome, t.case) for t in trials if t.case}
        self._wrong = frozenset(key for key, trial in self._trials.items() if trial.is_wrong)
        self._faults = {getattr(self._trials[key].failure, "mistake", None) for key in self._wrong}

    def steps(self) -> Iterator[list[Diagnosis]]:
        """Yield lists of fitting diagnoses, surest first. The first list that has any decides."""
        # Code that only ever raises behaves like any other that does, so its words must match too.
        only_raises = all(item.outcome.raised for item in self._mine.values())
        for known in self._facts.known:
            theirs = known.behaviours
            if all(mine.is_like(theirs[key], only_raises) for key, mine in self._mine.items()):
                yield [_as_known(known)]
        if self._faults <= UNUSABLE:
            return  # The failure says it all, and right values are close to many a mistake's.
        gaps = [(known, self._differing_cases(known, only_raises)) for known in self._facts.known]
        yield [_as_known(known) for known, gap in gaps if gap == frozenset()][:1]
        yield [
            self._except_on(gap, known.explanation)
            for known, gap in gaps
            if gap and self._is_close(known, gap)
        ]
        if any((script := x.arguments.script) and not script.text for x in self._facts.cases):
            return  # A whole test, replayed, has no one result to speak of.
        yield self._printed()
        if sum(len(item.outcome.value) for item in self._mine.values()) <= _MAX_BYTES:
            yield from self._related()
        yield self._by_case()

    def _differing_cases(self, known: MistakeRun, word_for_word: bool) -> frozenset[int] | None:
        """The cases where the answer and a known mistake differ.

        None unless, on each of them, one of the two raises or gives NaN.
        """
        gap = set()
        for key, mine in self._mine.items():
            theirs, batch = known.behaviours[key], self._trials[key].batch
            if mine.is_like(theirs, word_for_word) or (batch and mine.is_as_good(theirs, batch)):
                continue
            if not (mine.breaks or theirs.breaks):
                return None
            gap.add(key)
        return frozenset(gap)

    def _is_close(self, known: MistakeRun, gap: frozenset[int]) -> bool:
        if 2 * len(gap) > len(self._mine):
            return False
        both = [side for key in gap for side in (self._mine[key], known.behaviours[key])]
        # Where plain Python overflows, numpy goes on with infinity, so its NaN has another cause.
        overflows = any(x.outcome.raised and x.outcome.raised.kind == "OverflowError" for x in both)
        if len(self._wrong) > 1 and all(side.has_bad_arithmetic for side in both) and not overflows:
            return True  # one mistake, which is NaN in numpy and an error in plain Python
        return sum(not self._mine[key].breaks for key in self._wrong - gap) >= _ENOUGH

    def _except_on(self, unexplained: frozenset[int], explanation: Explanation) -> Diagnosis:
        name, says = explanation
        breaks = (
            any(self._mine[key].breaks for key in unexplained) and not self._wrong <= unexplained
        )
        if breaks:
            says += _BREAKS_TOO
        return Diagnosis(name, says, unexplained, name in _SURE and not unexplained)

    def _printed(self) -> list[Diagnosis]:
        wrong = [self._mine[key] for key in self._wrong]
        if all(item.value is None and item.outcome.printed.strip() for item in wrong):
            says = "It prints, and returns nothing. Only `return` hands a result to the caller."
            return [Diagnosis("printed_not_returned", says, is_sure=True)]
        return []

    def _related(self) -> Iterator[list[Diagnosis]]:
        """Diagnose the result as a simple change of the right one, or of a known mistake's."""
        broken = frozenset(key for key in self._wrong if self._mine[key].breaks)
        if 2 * len(broken) > len(self._mine):
            return
        wanted = {key: item.case.want for key, item in self._mine.items() if key not in broken}
        plain = self._compare(wanted)

        def alone(explanations: list[Explanation]) -> list[Diagnosis]:
            return [self._except_on(broken, explanation) for explanation in explanations]

        yield alone(plain.swapped_parts())
        yield alone(plain.explanations(lambda _: relations.FORMS + relations.CHANGES))
        yield alone(plain.explanations(lambda _: relations.NORMALISING))
        yield alone(plain.explanations(lambda _: self._facts.factors))
        yield alone(plain.explanations(lambda _: relations.VAGUE))
        yield self._with_known(lambda _: relations.FORMS)
        # Two factors in a row could be any two, so such a pair comes last.
        yield alone(plain.explanations(relations.any_factor))
        yield self._with_known(lambda _: self._facts.factors)

    def _with_known(self, candidates: Relations) -> list[Diagnosis]:
        fits = []
        for known, unexplained, comparison in self._against_known:
            first_name, first = known.explanation
            for name, says in comparison.explanations(candidates):
                both = f"{first} Once that is mended, {says[0].lower()}{says[1:]}"
                fits.append(self._except_on(unexplained, (f"{first_name}+{name}", both)))
        return fits

    @cached_property
    def _against_known(self) -> list[tuple[MistakeRun, frozenset[int], PartComparison]]:
        compared = []
        for known in self._facts.known:
            theirs = known.behaviours
            unexplained = frozenset(
                key for key, mine in self._mine.items() if mine.breaks or theirs[key].breaks
            )
            kept = [key for key in self._mine if key not in unexplained]
            if not any(self._mine[key].is_wrong for key in kept):
                continue  # a second change would only undo the known one
            if (
                len(unexplained) <= len(kept)
                and sum(theirs[key].is_wrong for key in kept) >= _ENOUGH
            ):
                compared.append(
                    (known, unexplained, self._compare({key: theirs[key].value for key in kept}))
                )
        return compared

    def _compare(self, wanted: dict[int, object]) -> PartComparison:
        return PartComparison(
            [
                ComparedCase(self._mine[key].value, want, self._facts.sizes[key], batch.tolerance)
                for key, want in wanted.items()
                if (batch := self._trials[key].batch)
            ]
        )

    def _by_case(self) -> list[Diagnosis]:
        """Diagnose by the property that the failing cases have and the passing ones lack."""
        if len(self._wrong) == len(self._mine) or self._faults - {None, "not_finite"}:
            return []  # the failure has a name of its own
        pattern = self._facts.patterns.get(self._wrong)
        if self._faults == {"not_finite"}:
            return [
                Diagnosis("not_finite", f"{_NOT_FINITE} {pattern[1] if pattern else ''}".strip())
            ]
        return [Diagnosis(*pattern)] if pattern else []
