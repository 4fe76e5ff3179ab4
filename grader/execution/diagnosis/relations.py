"""The general diagnoses: ways in which a wrong result can be made from the right one."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class ResultPair:
    """A student's result and the one that it is compared with, as arrays."""

    got: np.ndarray
    want: np.ndarray
    sizes: dict[str, float]
    """The arguments' lengths and numeric values, by what a message calls them."""
    tolerance: float

    def agrees(self, one: np.ndarray, other: np.ndarray) -> bool:
        if one.shape != other.shape:
            return False
        if one.size:  # Most relations fail on the first number, which is quick to tell.
            mine, theirs = one.item(0), other.item(0)
            if abs(mine - theirs) > self.tolerance * (1 + abs(theirs)):
                return False
        return bool(np.allclose(one, other, self.tolerance, self.tolerance, equal_nan=True))


@dataclass(frozen=True)
class Relation:
    name: str
    says: str
    """The rest of a sentence whose subject is, for example, "The result"."""
    holds: Callable[[ResultPair], bool]


def _made(name: str, says: str, make: Callable[[np.ndarray], np.ndarray]) -> Relation:
    """The student's result is what `make` makes of the right one."""
    return Relation(name, says, lambda pair: pair.agrees(pair.got, np.asarray(make(pair.want))))


def _short_of(name: str, says: str, finish: Callable[[np.ndarray], np.ndarray]) -> Relation:
    """The student's result is right once `finish` is applied to it."""
    return Relation(name, says, lambda pair: pair.agrees(np.asarray(finish(pair.got)), pair.want))


def _factor(name: str, factor: float, says: str) -> Relation:
    return _made(name, says, lambda want: factor * want)


def _along(axis: int | None, name: str, says: str, reduce: Callable[..., np.ndarray]) -> Relation:
    return _short_of(name, says, lambda got: reduce(got, axis) if got.ndim and got.size else got)


def _rounded(digits: int) -> Relation:
    says = "is right but for being rounded. Return it with all its digits."
    return _made("rounded", says, lambda want: want.round(digits))


def _off_by(step: int, says: str) -> Relation:
    def holds(pair: ResultPair) -> bool:
        return pair.agrees(pair.got, pair.want + step) and not (pair.want % 1).any()

    return Relation("one_too_high" if step > 0 else "one_too_low", says, holds)


def _normalised(axis: int | None, power: int) -> Relation:
    def divided(got: np.ndarray) -> np.ndarray:
        if not got.ndim:
            return got
        return got / (np.abs(got) ** power).sum(axis, keepdims=True) ** (1 / power)

    by = "its sum" if power == 1 else "its length"
    where = {None: "it", 0: "each column", -1: "each row"}[axis]
    says = f"has the right proportions, and is not normalised. Divide {where} by {by}."
    return _short_of("not_normalised", says, divided)


def _is_reshaped(pair: ResultPair, is_larger: bool) -> bool:
    got, want = pair.got, pair.want
    is_so = got.ndim >= want.ndim if is_larger else got.ndim <= want.ndim
    return (
        is_so
        and pair.agrees(got.ravel(), want.ravel())
        and (got.ndim != want.ndim or got.shape == want.shape)
    )


FORMS = (
    _factor(
        "flipped_sign",
        -1,
        "has the wrong sign. Look for a minus, or a subtraction the wrong way round.",
    ),
    _made(
        "transposed",
        "is the transpose of the right one: rows and columns are swapped.",
        np.transpose,
    ),
    _made("reversed", "has the right items in reverse order.", lambda x: x[::-1] if x.ndim else x),
    _made(
        "reversed",
        "has the right columns in reverse order.",
        lambda x: x[..., ::-1] if x.ndim else x,
    ),
    Relation(
        "extra_axis",
        "has the right numbers and an axis too many, such as (n, 1) for (n,). Drop that axis.",
        lambda pair: _is_reshaped(pair, True),
    ),
    Relation(
        "missing_axis",
        "has the right numbers with an axis too few. Give it the shape that the statement names.",
        lambda pair: _is_reshaped(pair, False),
    ),
    *map(_rounded, range(6)),
    _made(
        "truncated",
        "has lost its decimals. Look for //, int(), or floats put into an array of integers.",
        np.trunc,
    ),
)

CHANGES = (
    _made("complement", "is 1 minus the right one.", lambda want: 1 - want),
    _made(
        "reciprocal", "is 1 over the right one. A fraction is upside down.", lambda want: 1 / want
    ),
    _made("squared", "is the square of the right one. Is a square root missing?", np.square),
    _made("square_root", "is the square root of the right one. Is there a root too many?", np.sqrt),
    _made("logarithm", "is the logarithm of the right one. Is an exp missing?", np.log),
    _made("exponential", "is e to the power of the right one. Is a logarithm missing?", np.exp),
    _made("zero_for_minus_one", "has 0 where -1 belongs.", lambda x: np.where(x == -1, 0.0, x)),
    _made("minus_one_for_zero", "has -1 where 0 belongs.", lambda x: np.where(x == 0, -1.0, x)),
    _off_by(1, "is always 1 too high. Positions count from 0, and a range stops before its end."),
    _off_by(-1, "is always 1 too low. Look at where a count or a range starts and stops."),
    _made("first_missing", "lacks its first item.", lambda x: x[1:] if x.ndim else x),
    _made(
        "last_missing",
        "lacks its last item. Does a loop stop one step early?",
        lambda x: x[:-1] if x.ndim else x,
    ),
    _short_of(
        "extra_first", "has an item too many at its start.", lambda x: x[1:] if x.ndim else x
    ),
    _short_of("extra_last", "has an item too many at its end.", lambda x: x[:-1] if x.ndim else x),
)

FACTORS = (
    _factor(
        "doubled",
        2,
        "is twice the right one. Look for a missing 1/2, or for something that is counted twice.",
    ),
    _factor("halved", 0.5, "is half the right one. Look for a missing 2, or a 1/2 too many."),
    _factor(
        "factor_ln_2",
        math.log(2),
        "is ln 2 times the right one, as when the natural logarithm stands for that to base 2.",
    ),
    _factor(
        "factor_1_over_ln_2",
        1 / math.log(2),
        "is the right one over ln 2, as when the logarithm to base 2 stands for the natural one.",
    ),
    _factor(
        "factor_log10_2",
        math.log10(2),
        "is log10(2) times the right one, as when a logarithm has base 10 in place of 2.",
    ),
    _factor(
        "factor_1_over_ln_10",
        1 / math.log(10),
        "is the right one over ln 10, as when the logarithm to base 10 stands for the natural one.",
    ),
    _factor("percent", 100, "is 100 times the right one. Give a share, not a percentage."),
)

NORMALISING = tuple(_normalised(axis, power) for power in (1, 2) for axis in (None, -1, 0))

VAGUE = (
    _made(
        "summed",
        "is the sum of the right items, where each is wanted. Is an `axis` missing?",
        np.sum,
    ),
    _made(
        "averaged",
        "is the mean of the right items, where each is wanted. Is an `axis` missing?",
        np.mean,
    ),
    *(
        _along(axis, "not_summed", "holds the terms of the right one. Add them up.", np.sum)
        for axis in (None, 0, -1)
    ),
    *(
        _along(axis, "not_averaged", "holds the terms of the right one. Take their mean.", np.mean)
        for axis in (None, 0, -1)
    ),
    _made("sign_lost", "is the absolute value of the right one. Keep the sign.", np.abs),
    Relation(
        "wrong_order",
        "has the right items in the wrong order.",
        lambda pair: (
            pair.got.ndim == pair.want.ndim == 1
            and pair.agrees(np.sort(pair.got), np.sort(pair.want))
        ),
    ),
)
"""These can hold where a more specific relation does, so they are tried last."""

_BY_SIZE: tuple[tuple[str, Callable[[float], float], str], ...] = (
    (
        "times_n",
        lambda n: n,
        "is n times the right one, where n is {}. Is a division missing?",
    ),
    (
        "over_n",
        lambda n: 1 / n,
        "is the right one over n, where n is {}. Is there a division too many?",
    ),
    ("n_minus_1_for_n", lambda n: n / (n - 1), "divides by n - 1 in place of n, where n is {}."),
    (
        "n_minus_1_for_n",
        lambda n: (n / (n - 1)) ** 0.5,
        "divides by n - 1 in place of n under its root, where n is {}.",
    ),
    ("n_for_n_minus_1", lambda n: (n - 1) / n, "divides by n in place of n - 1, where n is {}."),
    (
        "n_for_n_minus_1",
        lambda n: ((n - 1) / n) ** 0.5,
        "divides by n in place of n - 1 under its root, where n is {}.",
    ),
)


def sizes_of(parameters: Sequence[str], args: Sequence[Any]) -> dict[str, float]:
    sizes: dict[str, float] = {}
    for name, value in zip(parameters, args, strict=False):
        if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
            sizes[f"the length of {name}"] = len(value)
        if isinstance(value, np.ndarray) and value.ndim == 2:
            sizes[f"the number of columns of {name}"] = value.shape[1]
        if type(value) in (int, float):
            sizes[f"the argument {name}"] = value
    return sizes


def size_factors(sizes: list[str]) -> Iterator[Relation]:
    """Factors that differ from case to case, with the size of an argument."""

    def relation(size: str, name: str, factor: Callable[[float], float], says: str) -> Relation:
        def holds(pair: ResultPair) -> bool:
            scale = factor(np.float64(pair.sizes.get(size, math.nan)))
            return pair.agrees(pair.got, pair.want * (scale if math.isfinite(scale) else 1))

        return Relation(name, says.format(size), holds)

    return (relation(size, *row) for size in sizes for row in _BY_SIZE)


def any_factor(pairs: list[ResultPair]) -> Iterator[Relation]:
    """A constant factor, estimated from the results. That needs three distinct values or more.

    The factor is never quoted.
    """
    wanted = np.concatenate([pair.want.ravel() for pair in pairs])
    got = np.concatenate([pair.got.ravel() for pair in pairs])
    # Round first: results near zero would match any others, with a tiny factor.
    distinct = (np.unique(np.abs(side[side != 0]).round(6)) for side in (wanted, got))
    if got.shape == wanted.shape and min(map(len, distinct)) >= 3:
        largest = np.where(np.isfinite(wanted), np.abs(wanted), 0).argmax()
        says = "is the right one times a constant. Check the constants in your formula."
        yield _factor("constant_factor", got[largest] / wanted[largest], says)
