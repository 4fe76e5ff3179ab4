"""Stands in for a student with the reference, and records what a test asks of it."""

import hashlib
import numbers
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from grader.checks.cases import Batch, Case, Public, Rule
from grader.checks.comparison import TOLERANCE
from grader.checks.direct_calls import DirectCalls, Exchange, Expectations
from grader.checks.proxies import Proxy
from grader.checks.reference_calls import ReferenceCalls
from grader.checks.student import StudentFixture
from grader.checks.tracing import Trace, parameters_of
from grader.sandbox.arguments import Arguments
from grader.sandbox.values import Ref, as_is, unpack

Cases = Callable[[np.random.Generator], Iterable[Any]] | Iterable[Any]
_PUBLIC_SEED = b"public"


def seeded(seed: bytes, purpose: str) -> np.random.Generator:
    """Hashed, so that whoever learns one generator's state learns nothing of the seed."""
    digest = hashlib.sha256(seed + b"\0" + purpose.encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


class ReferenceRecording:
    def __init__(self, reference: ReferenceCalls, seed: bytes, test: str) -> None:
        self._reference, self._seed, self._test = reference, seed, test
        self.batches: list[Batch] = []
        self.expected = Expectations()
        self.calls = DirectCalls(reference.module, reference, self.expected, is_recording=True)
        self.student = StudentFixture(reference.module, self.calls, self.check)
        self._traces: list[Trace] = []

    @property
    def roots(self) -> list[str]:
        """The names in the student's file that the test uses."""
        checked = [batch.function for batch in self.batches if batch.public or batch.hidden]
        scripted = [name for trace in self._traces for name in trace.roots]
        return [*checked, *scripted, *(name for name, _ in self.calls.attempted)]

    @property
    def attributes(self) -> list[str]:
        """The methods and attributes that its direct calls use."""
        actions = (action for _, action in self.calls.attempted if action[0])
        # A bound method's owner is `Class.name`. Calling that is no `__call__` of the object.
        return [name or "__call__" for owner, name, _ in actions if name or "." not in owner]

    def check(
        self,
        name: str,
        cases: Cases,
        rule: Rule | None = None,
        tolerance: float = TOLERANCE,
        *,
        script: Callable[..., Any] | None = None,
        slowdown: float | None = None,
    ) -> None:
        if not ((rule is None or callable(rule)) and isinstance(tolerance, numbers.Real)):
            raise TypeError("write check(cases, rule=a_function, tolerance=a_number)")
        if not (slowdown is None or (isinstance(slowdown, numbers.Real) and slowdown >= 2)):
            raise TypeError("slowdown is a number from 2 up: equal code varies by nearly as much")
        purpose = f"{self._test} {len(self.batches)}"
        if callable(cases):
            for_all, for_class = (cases(seeded(s, purpose)) for s in (_PUBLIC_SEED, self._seed))
        else:
            for_all = for_class = list(cases)
        shown = [case.args for case in for_all if type(case) is Public]
        hidden = [
            case if isinstance(case, tuple) else (case,)
            for case in for_class
            if type(case) is not Public
        ]

        def case(args: tuple[Any, ...]) -> Case:
            arguments = Arguments.of(args) if script is None else self._traced(name, script, args)
            return Case.of(arguments, self._reference.data(name, arguments))

        public = tuple(map(case, shown))
        self.batches.append(
            Batch(name, public, tuple(map(case, hidden)), rule, tolerance, slowdown)
        )

    def _traced(self, name: str, script: Callable[..., Any], args: tuple[Any, ...]) -> Arguments:
        trace = Trace(name, parameters_of(script, len(args)), args)
        with self.student._dispatching_to(trace):
            result = script(*args)
        if name not in trace.roots:
            raise TypeError(f"the script does not call student.{name}")
        self._traces.append(trace)
        return trace.arguments(result)

    def probes(self, names: Sequence[str]) -> list[Case]:
        """The direct calls as cases: each plain one alone, and all the others as one script."""
        name, exchanges = names[0], self.calls.exchanges
        plain = [item for item in exchanges if item.is_plain]
        cases = [Case.of(item.arguments, item.result) for item in plain if item.exercise == name]
        others = [item for item in exchanges if not item.is_plain]
        if any(item.exercise in names for item in others):
            try:
                arguments = _replayed(name, others)
                cases.append(Case.of(arguments, self._reference.data(name, arguments)))
            except Exception:  # It may rest on a call that raised, or on an object inside a list.
                return cases
        return cases


def _replayed(name: str, exchanges: list[Exchange]) -> Arguments:
    trace, slots, results = Trace(name, (), ()), dict[int, Proxy](), []

    for item in exchanges:
        call = None
        if item.call is not None:
            # As they were sent: the test may have changed its arrays since.
            values = [slots[x.handle] if type(x) is Ref else x for x in item.arguments.unpacked()]
            count = len(item.call[0])
            call = tuple(values[:count]), dict(zip(item.call[1], values[count:], strict=True))
        target = None if item.target is None else slots[item.target._ref.handle]
        slot = trace.dispatch(target, item.action[1], call)
        if isinstance(result := unpack(item.result, as_is), Ref):
            slots.setdefault(result.handle, slot)
        else:
            results.append(slot)
    return trace.arguments(results, text="")
