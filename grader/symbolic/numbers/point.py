"""One choice of values for an exercise's symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.symbolic.numbers.intervals import PRECISION, SHARPNESS
from grader.symbolic.numbers.matrices import Value

Bound = Mapping[str, Value]
"""What sums, derivatives and limits have set names to, above the point's own values."""


@dataclass(frozen=True, eq=False)
class Point:
    """A value for each symbol. Sizes, indices and outcomes are plain integers."""

    values: Mapping[str, Value]
    bits: int = PRECISION
    ranges: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The values that each index and outcome can take."""
    joint: Mapping[tuple[tuple[str, int], ...], Any] = field(default_factory=dict)
    """The probability of each combination of outcomes."""
    laws: Mapping[str, list[tuple[Any, Any]]] = field(default_factory=dict)
    """The probabilities and values of each random symbol."""
    generic: bool = True
    """False where it was placed on a special value, at which an isolated gap is forgiven."""
    far: str = ""
    """A symbol that was placed beyond every constant."""
    sharpness: int = SHARPNESS
    """To how many bits two values must be known, to count as equal."""
