"""A number at many nodes of a quadrature rule at once, in floats whose exponent has no limit.

The tails of a density fall far below the smallest float, and its logarithm is still needed there.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from grader.symbolic.numbers.intervals import PRECISION, Imprecise, Interval

_PLAIN = {"sin": np.sin, "cos": np.cos, "atan": np.arctan, "sign": np.sign, "floor": np.floor}
_PLAIN |= {"erf": np.vectorize(math.erf)}  # type: ignore[dict-item]


class Samples:
    """`mantissa * 2^exponent`. It takes the place of an `Interval` in an integrand."""

    __slots__ = ("mantissa", "exponent")
    bits = PRECISION

    def __init__(self, mantissa: Any, exponent: Any = 0.0) -> None:
        self.mantissa, shift = np.frexp(mantissa)
        self.exponent = np.where(self.mantissa == 0, -1e300, exponent + shift)

    @staticmethod
    def of(x: "Samples | Interval | int | Fraction") -> "Samples":
        return x if isinstance(x, Samples) else Samples(float(x))

    def floats(self, shift: Any = 0.0) -> Any:
        return np.ldexp(self.mantissa, np.clip(self.exponent - shift, -2_000, 2_000).astype(int))

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Samples | Interval | int | Fraction):
            return NotImplemented
        other = Samples.of(other)
        larger = np.maximum(self.exponent, other.exponent)
        return Samples(self.floats(larger) + other.floats(larger), larger)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Samples | Interval | int | Fraction):
            return NotImplemented
        other = Samples.of(other)
        return Samples(self.mantissa * other.mantissa, self.exponent + other.exponent)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Samples":
        return Samples(-self.mantissa, self.exponent)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1, other) if isinstance(other, int) else 1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return Samples(1 / self.mantissa, -self.exponent) * other

    def power(self, exponent: Interval) -> "Samples":
        whole = exponent.whole
        if whole is not None and abs(whole) <= 100:
            return Samples(self.mantissa ** float(whole), self.exponent * whole)
        return (self.apply("log") * exponent).apply("exp")

    def apply(self, function: str) -> "Samples":
        match function:
            case "exp":
                bits = np.clip(self.floats() / math.log(2), -1e290, 1e290)
                return Samples(np.exp2(bits - np.rint(bits)), np.rint(bits))
            case "log":
                return Samples(np.log(self.mantissa) + self.exponent * math.log(2))
            case "sqrt":
                odd = self.exponent % 2
                return Samples(np.sqrt(self.mantissa * (1 + odd)), (self.exponent - odd) / 2)
            case "abs":
                return Samples(np.abs(self.mantissa), self.exponent)
        if function not in _PLAIN:
            raise Imprecise(f"`{function}` cannot be integrated here")
        return Samples(_PLAIN[function](self.mantissa if function == "sign" else self.floats()))

    @property
    def sign(self) -> int:
        """1 or -1 if it is so at every node. An integral is cut at its kinks to see to that."""
        signs = set(np.unique(np.sign(self.mantissa))) - {0}
        return int(signs.pop()) if len(signs) == 1 else 0

    @property
    def magnitude(self) -> float:
        return float(np.max(self.exponent))
