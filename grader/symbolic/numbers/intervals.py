"""Real numbers as intervals that hold them for sure, so rounding never passes for a difference."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mpmath import libmp
from mpmath.libmp import libmpi

PRECISION = 192
_LARGEST_EXPONENT = 64
"""`exp`, `sin` and `cos` take arguments below 2 to this power."""
_LARGEST_FACTORIAL = 400
SHARPNESS = 50
"""Two numbers agree when they overlap and are known to this many bits."""


class NoValue(ArithmeticError):
    """An expression has no usable value at a point."""


class Undefined(NoValue):
    """Outside a function's domain, as the log of a negative number is."""


class Pole(NoValue):
    """A division by zero, or the log of zero."""


class Imprecise(NoValue):
    """The precision does not suffice here."""


class NearPole(Imprecise):
    """A pole, or too close to one to tell."""


class TooLarge(Imprecise):
    """A number that would take too long to work with."""


class Interval:
    """The precision travels with the number, because mpmath's own is shared between threads."""

    __slots__ = ("ends", "bits")

    def __init__(self, ends: tuple[Any, Any], bits: int) -> None:
        self.ends, self.bits = ends, bits

    @staticmethod
    def of(value: int | Fraction, bits: int = PRECISION) -> "Interval":
        if value.denominator == 1:
            exact = libmp.from_int(value.numerator)
            return Interval((exact, exact), bits)
        low, high = (libmp.from_rational(*value.as_integer_ratio(), bits, way) for way in "fc")
        return Interval((low, high), bits)

    @staticmethod
    def pi(bits: int) -> "Interval":
        return Interval(libmpi.mpi_pi(bits), bits)

    def _with(self, operation: Any, other: Any) -> Any:
        if type(other) is not Interval:
            if not isinstance(other, int | Fraction):
                return NotImplemented
            other = Interval.of(other, self.bits)
        bits = max(self.bits, other.bits)
        return Interval(operation(self.ends, other.ends, bits), bits)

    def __add__(self, other: Any) -> Any:
        return self._with(libmpi.mpi_add, other)

    def __sub__(self, other: Any) -> Any:
        return self._with(libmpi.mpi_sub, other)

    def __mul__(self, other: Any) -> Any:
        return self._with(libmpi.mpi_mul, other)

    def __truediv__(self, other: Any) -> Any:
        if type(other) is Interval:
            other._require_nonzero()
        return self._with(libmpi.mpi_div, other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __rtruediv__(self, other: int) -> Any:
        return Interval.of(other, self.bits) / self

    def __neg__(self) -> "Interval":
        return Interval(libmpi.mpi_neg(self.ends), self.bits)

    def __float__(self) -> float:
        return libmp.to_float(self.middle.ends[0])

    def __str__(self) -> str:
        return self.text(6)

    def text(self, digits: int) -> str:
        if self.sign == 0:
            return "0"
        return libmp.to_str(self.middle.ends[0], digits).replace(".0e", "e").removesuffix(".0")

    @property
    def sign(self) -> int:
        """1 or -1 where that is sure, else 0."""
        low, high = self.ends
        return -1 if high[0] else 1 if low[1] and not low[0] else 0

    @property
    def is_zero(self) -> bool:
        return not (self.ends[0][1] or self.ends[1][1])

    @property
    def magnitude(self) -> float:
        """About log2 of the largest absolute value."""
        return max((end[2] + end[3] for end in self.ends if end[1]), default=float("-inf"))

    @property
    def middle(self) -> "Interval":
        middle = libmpi.mpi_mid(self.ends, self.bits)
        return Interval((middle, middle), self.bits)

    @property
    def whole(self) -> int | None:
        """The integer that this is exactly, if any."""
        low, high = self.ends
        is_whole = low == high and low[2] >= 0 and self.magnitude <= 4 * _LARGEST_EXPONENT
        return int(libmp.to_int(low)) if is_whole else None

    def give_or_take(self, error: "Interval") -> "Interval":
        most = libmpi.mpi_abs(error.ends)[1]
        return self + Interval((libmp.mpf_neg(most), most), self.bits)

    def compare(self, other: "Interval", sharpness: int = SHARPNESS) -> int | None:
        """The sign of the difference, or None where the two are too vague to tell."""
        gap = self - other
        if gap.sign or gap.magnitude <= max(self.magnitude, other.magnitude, -10) - sharpness:
            return gap.sign
        return None

    def _require_nonzero(self) -> None:
        if self.sign == 0:
            raise (Pole if self.is_zero else NearPole)("it divides by zero")

    def power(self, exponent: "Interval") -> "Interval":
        whole = exponent.whole
        if whole is not None and abs(whole) <= 10_000:
            if self.magnitude > 2**_LARGEST_EXPONENT:
                raise TooLarge("a number in it is too large")
            raised = Interval(libmpi.mpi_pow_int(self.ends, abs(whole), self.bits), self.bits)
            return raised if whole >= 0 else 1 / raised
        if self.is_zero and exponent.sign > 0:
            return self
        if self.sign >= 0:
            return (exponent * self.apply("log")).apply("exp")
        if whole is not None:
            return (-self).power(exponent) * (-1 if whole % 2 else 1)
        exponent.apply("floor")  # Unclear if it may be an integer after all.
        raise Undefined("it takes a fractional power of a negative number")

    def _factorial(self) -> "Interval":
        if (self + 1).sign <= 0 or (self - _LARGEST_FACTORIAL).sign > 0:
            raise TooLarge(f"factorials are of numbers above -1 and up to {_LARGEST_FACTORIAL}")
        if self.whole is not None:
            return Interval.of(math.factorial(self.whole), self.bits)
        # At a higher precision, mpmath takes seconds to set the gamma function up.
        rough = Interval(libmpi.mpi_factorial(self.ends, PRECISION), self.bits)
        return rough.give_or_take(rough * Fraction(256, 2**PRECISION))

    def apply(self, function: str) -> "Interval":
        """One of exp, log, sqrt, sin, cos, atan, erf, abs, sign, floor and factorial."""
        if function == "factorial":
            return self._factorial()
        ends = self.ends
        if function == "exp" and self.magnitude > _LARGEST_EXPONENT:
            floor = Interval.of(-(2 ** (_LARGEST_EXPONENT - 2)), self.bits)
            if (self - floor).sign < 0:
                return Interval((libmp.fzero, floor.apply("exp").ends[1]), self.bits)
        if function in ("exp", "sin", "cos", "floor") and self.magnitude > _LARGEST_EXPONENT:
            raise TooLarge("a number in it is too large")
        if function in ("log", "sqrt") and self.sign < 0:
            what = "log" if function == "log" else "root"
            raise Undefined(f"it takes the {what} of a negative number")
        if function == "log" and self.sign == 0:
            raise (Pole if self.is_zero else NearPole)("it takes the log of zero")
        if function == "sqrt" and self.sign == 0:
            ends = (libmp.fzero, ends[1])
        if function == "sign":
            if self.sign == 0 and not self.is_zero:
                raise Imprecise("it jumps here")
            return Interval.of(self.sign, self.bits)
        if function == "erf":  # It rises, and mpmath does not promise its last bits.
            rough = Interval(tuple(libmp.mpf_erf(end, self.bits) for end in ends), self.bits)
            return rough.give_or_take(rough * Fraction(256, 2**self.bits))
        if function == "floor":
            low, high = map(libmp.mpf_floor, ends)
            if low != high:
                raise Imprecise("it jumps here")
            return Interval((low, high), self.bits)
        return Interval(_applied(function, ends, self.bits), self.bits)


@lru_cache(maxsize=2048)
def _applied(function: str, ends: tuple[Any, Any], bits: int) -> tuple[Any, Any]:
    """Line after line takes the same exponentials and logarithms, at the same points."""
    return getattr(libmpi, f"mpi_{function}")(ends, bits)
