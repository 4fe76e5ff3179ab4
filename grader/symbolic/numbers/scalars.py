"""Functions of one number, and dual numbers, which carry a derivative through them."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from grader.symbolic.numbers.intervals import Imprecise, Interval
from grader.symbolic.numbers.samples import Samples

Scalar = Any
"""An `Interval`, `Samples`, or a `Dual` of either."""


class Dual:
    """`value + slope * h` with `h^2 = 0`. In a nested derivative each `h` has its own level."""

    __slots__ = ("level", "value", "slope")

    def __init__(self, level: int, value: Scalar, slope: Scalar) -> None:
        self.level, self.value, self.slope = level, value, slope

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Dual | Interval | Samples | int | Fraction):
            return NotImplemented
        if _level(other) > self.level:
            return other + self
        if _level(other) < self.level:
            return Dual(self.level, self.value + other, self.slope)
        assert isinstance(other, Dual)
        return Dual(self.level, self.value + other.value, self.slope + other.slope)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Dual | Interval | Samples | int | Fraction):
            return NotImplemented
        if _level(other) > self.level:
            return other * self
        if _level(other) < self.level:
            return Dual(self.level, self.value * other, self.slope * other)
        assert isinstance(other, Dual)
        slope = self.value * other.slope + self.slope * other.value
        return Dual(self.level, self.value * other.value, slope)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Dual":
        return Dual(self.level, -self.value, -self.slope)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1, other) if isinstance(other, int) else 1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        inverse = 1 / self.value
        return Dual(self.level, inverse, -(inverse * inverse * self.slope)) * other


def _level(x: Any) -> int:
    return x.level if type(x) is Dual else 0


def plain(x: Scalar) -> Interval:
    """The number without its derivatives."""
    while type(x) is Dual:
        x = x.value
    return x


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if type(exponent) in (Dual, Samples):
        return apply("exp", exponent * apply("log", base))
    if type(base) is Dual:
        slope = exponent * power(base.value, exponent - 1) * base.slope
        return Dual(base.level, power(base.value, exponent), slope)
    return base.power(exponent)


def apply(function: str, x: Scalar) -> Scalar:
    if function in _COMPOSED:
        return _COMPOSED[function](x)
    if type(x) is not Dual:
        return x.apply(function)
    if function not in _SLOPES:
        raise Imprecise(f"`{function}` has no derivative here")
    value = apply(function, x.value)
    return Dual(x.level, value, _SLOPES[function](x.value, value) * x.slope)


def larger(a: Scalar, b: Scalar) -> Scalar:
    sign = plain(a - b).sign
    return a if sign > 0 else b if sign < 0 else (a + b + apply("abs", a - b)) / 2


def _exp(x: Scalar) -> Scalar:
    return apply("exp", x)


def _log(x: Scalar) -> Scalar:
    return apply("log", x)


def _sqrt(x: Scalar) -> Scalar:
    return apply("sqrt", x)


def _asin(x: Scalar) -> Scalar:
    return 2 * apply("atan", x / (1 + _sqrt(1 - x * x)))


def _reciprocal(function: str) -> Callable[[Scalar], Scalar]:
    return lambda x: 1 / apply(function, x)


def _of_reciprocal(function: str) -> Callable[[Scalar], Scalar]:
    return lambda x: apply(function, 1 / x)


_SLOPES: dict[str, Callable[[Scalar, Scalar], Scalar]] = {
    "exp": lambda x, y: y,
    "log": lambda x, y: 1 / x,
    "sqrt": lambda x, y: 1 / (2 * y),
    "sin": lambda x, y: apply("cos", x),
    "cos": lambda x, y: -apply("sin", x),
    "atan": lambda x, y: 1 / (1 + x * x),
    "erf": lambda x, y: 2 * _exp(-x * x) / _sqrt(Interval.pi(plain(x).bits)),
    "abs": lambda x, y: x / y,
    "sign": lambda x, y: 0,
    "floor": lambda x, y: 0,
}

_COMPOSED: dict[str, Callable[[Scalar], Scalar]] = {
    "tan": lambda x: apply("sin", x) / apply("cos", x),
    "cot": lambda x: apply("cos", x) / apply("sin", x),
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "tanh": lambda x: 1 - 2 / (_exp(2 * x) + 1),
    "asin": _asin,
    "acos": lambda x: Interval.pi(plain(x).bits) / 2 - _asin(x),
    "asinh": lambda x: _log(x + _sqrt(x * x + 1)),
    "acosh": lambda x: _log(x + _sqrt(x - 1) * _sqrt(x + 1)),
    "atanh": lambda x: _log((1 + x) / (1 - x)) / 2,
    "cbrt": lambda x: apply("sign", x) * _exp(_log(apply("abs", x)) / 3),
    "ceiling": lambda x: -apply("floor", -x),
    "order": lambda x: Interval.of(0).give_or_take(100 * plain(x)),
}
for _name, _inverse in {"sec": "cos", "csc": "sin", "sech": "cosh", "csch": "sinh"}.items():
    _COMPOSED |= {_name: _reciprocal(_inverse), f"a{_name}": _of_reciprocal(f"a{_inverse}")}
_COMPOSED |= {"coth": _reciprocal("tanh"), "acoth": _of_reciprocal("atanh")}
_COMPOSED |= {"acot": _of_reciprocal("atan")}
