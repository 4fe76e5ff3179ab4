"""What a measure such as accuracy gives: a share of the points, or a rank on a leaderboard."""

import contextlib
import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

from grader.checks.failures import Failure


class Award(NamedTuple):
    share: float
    says: str


_given: ContextVar[list[Award] | None] = ContextVar("awards", default=None)


def award(share: float, says: str) -> None:
    """Give this share of the points, cut to between 0 and 1. The student reads the sentence."""
    share = 0.0 if math.isnan(share) else round(min(max(float(share), 0.0), 1.0), 6)
    if (given := _given.get()) is not None:
        given.append(Award(share, str(says)))
    elif share < 1:  # Nobody collects awards for the reference, which must earn all.
        raise Failure(f"It earns only {share:.1%} of the points. {says}")


@contextlib.contextmanager
def collecting(given: list[Award]) -> Iterator[None]:
    token = _given.set(given)
    try:
        yield
    finally:
        _given.reset(token)


Best = Literal["highest", "lowest"]


class Measure(NamedTuple):
    name: str
    best: Best
    function: Callable[..., Any]


def measure(name: str, *, best: Best) -> Callable[[Callable[..., Any]], Measure]:
    """Marks a function of leaderboard.py, which takes `student` and `rng` and returns a number."""
    if best not in ("highest", "lowest"):
        raise ValueError(f'best is "highest" or "lowest", not {best!r}')
    return lambda function: Measure(str(name), best, function)
