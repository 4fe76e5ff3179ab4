"""Asks sympy to prove links. It is loaded only when there is one to prove."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from grader.symbolic.numbers.agreement import Link
from grader.symbolic.numbers.sampling import Space
from grader.symbolic.tree import E

QUICK_CALLS = 400_000
"""Python calls for one of a learner's derivations: about a third of a second."""
_PATIENT_CALLS = 3_000_000
_LARGEST_STEP = 200
_LARGEST_NUMBER = 10**6


class _GaveUp(BaseException):
    """Not an `Exception`, so that sympy does not catch it."""


def proved(
    space: Space, links: Sequence[Link], results: Sequence[Link], calls: int = _PATIENT_CALLS
) -> list[Link]:
    """Those that sympy proves. An equation is proved by putting the `results` into it."""
    found: list[Link] = []
    if not space.is_scalar or not any(map(is_provable, links)):
        return found
    from grader.symbolic.proving import exact

    def attempt() -> None:
        points = []
        for point in exact.in_symbols(space):
            for result in (x for x in results if x.left.op == "symbol"):
                solved = {result.left.value: exact.value(result.right, point)}
                point = replace(point, values={**point.values, **solved})
            points.append(point)
        for link in filter(is_provable, links):
            if all(is_zero(exact.gap(link, point)) for point in points):
                found.append(link)

    bounded(attempt, calls)
    return found


def is_provable(link: Link) -> bool:
    """Large constants are left out, since one call on them can take any time."""
    parts = [*link.left.walk(), *link.right.walk()]
    numbers = [part.value for part in parts if part.op == "number"]
    exponents = [
        part.args[-1]
        for part in parts
        if part.op == "pow" and part.args[0] != E or part.value == "factorial"
    ]
    return (
        link.relation == "="
        and len(parts) <= _LARGEST_STEP
        and all(max(x.numerator, x.denominator) <= _LARGEST_NUMBER for x in numbers)
        and all(x.value <= 100 for power in exponents for x in power.walk() if x.op == "number")
        and not any("pow" in exponent.ops and not exponent.free for exponent in exponents)
        and not {"order", "unspecified", "extremum"} & (link.left.ops | link.right.ops)
    )


def is_zero(gap: Any) -> bool:
    import sympy

    if not isinstance(gap, sympy.Expr):
        return False
    for tidy in (
        lambda x: x,
        lambda x: sympy.expand(x.as_numer_denom()[0]),
        lambda x: sympy.expand(_factored(x).as_numer_denom()[0]),
        lambda x: sympy.expand(x.rewrite(sympy.exp)),
        sympy.simplify,
    ):
        if tidy(gap) == 0:
            return True
    return False


def _factored(x: Any) -> Any:
    """With the inside of each root and logarithm as a product, whose signs sympy can see."""
    import sympy

    if x.is_Atom:
        return x
    args = [_factored(arg) for arg in x.args]
    if isinstance(x, sympy.log) or (x.is_Pow and not x.exp.is_Integer):
        args[0] = sympy.factor(args[0])
    return x.func(*args)


def bounded(attempt: Callable[[], None], most_calls: int = _PATIENT_CALLS) -> None:
    """Stops it by counting calls, which works in any thread and on any system."""
    calls = 0

    def count(frame: Any, event: str, argument: Any) -> None:
        nonlocal calls
        calls += 1
        if calls > most_calls and frame.f_code.co_name != "<module>":
            raise _GaveUp

    def count_again(dropped: Any) -> None:
        # Python drops an error that is raised in a finalizer, and has by then stopped the tracing.
        if dropped.exc_type is _GaveUp:
            sys.settrace(count)
        else:
            hook(dropped)

    tracer, hook = sys.gettrace(), sys.unraisablehook
    sys.unraisablehook = count_again
    sys.settrace(count)
    try:
        attempt()
    except (_GaveUp, Exception):  # A proof that fails is only a proof not found.
        pass
    finally:
        sys.settrace(tracer)
        sys.unraisablehook = hook
