"""Random values cross the channel unchanged, and damaged ones are refused or harmless."""

import contextlib
import datetime
import os
import random
import warnings

import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grader.checks import expect
from grader.sandbox.values import NotPlain, pack, unpack

SEEDS = range(int(os.environ.get("MLKATA_VALUES", 2)))
JUNK = [None, True, -1, 0, 2**40, 1e308, float("nan"), "", "named", "UTC", "U99", b"x", [0, []]]


def column(rng, n):
    numbers = np.array([rng.randrange(-3, 9) for _ in range(n)], dtype=int)
    days = pd.Timestamp("2026-03-07") + pd.to_timedelta(numbers, unit="D")
    holes = [None if x < 0 else int(x) for x in numbers]
    return rng.choice(
        [
            *(numbers, numbers.astype("u1"), numbers > 2, np.where(numbers < 0, np.nan, 0.5)),
            *(numbers * 1j, numbers.astype(str), np.array(holes, object), pd.array(holes, "Int64")),
            *(
                pd.Categorical(holes, ordered=True),
                pd.arrays.IntervalArray.from_breaks(range(n + 1)),
            ),
            *(days, days.tz_localize("Asia/Kolkata"), days.to_period("M"), days - days.min()),
        ]
    )


def index(rng, n):
    levels = [column(rng, n) for _ in range(2)]
    flat = pd.Index(levels[0], name=rng.choice([None, "a", 1]))
    return rng.choice([pd.RangeIndex(2 * n, 0, -2), flat, pd.MultiIndex.from_arrays(levels)])


def value(rng):
    n = rng.randrange(4)
    dense = np.array([rng.randrange(2) for _ in range(3 * n)], float).reshape(n, 3)
    match rng.randrange(5):
        case 0:
            return pd.Series(column(rng, n), index(rng, n))
        case 1:
            names = rng.sample(["a", "b", 3, ("c", 1)], rng.randrange(4))
            return pd.DataFrame({x: column(rng, n) for x in names}, range(n)).set_axis(
                index(rng, n)
            )
        case 2:
            return index(rng, n)
        case 3:
            return rng.choice([sparse.csr_matrix, sparse.coo_array, sparse.csc_array])(dense)
    times = [datetime.date(2026, 1, 1 + n), datetime.timedelta(n), pd.Timestamp(n, tz="UTC")]
    return {"a": [dense.T, (rng.choice(times), 2**70 + n)], n: {1j, "é"}}


def damaged(rng, node):
    """One node of the message is replaced, dropped or repeated."""
    if not (isinstance(node, list) and node) or rng.random() < 0.05:
        return rng.choice(JUNK)
    if len(node) == 5 and isinstance(node[3], bytes) and rng.random() < 0.5:  # an array
        dtype, shape = rng.choice(["<i8", ">i8", "<f8", "<M8[ns]", node[1]]), node[2]
        return rng.choice([[4, dtype, x, node[3], False] for x in (shape, [], [1, *shape])])
    at = rng.choice([i for i, x in enumerate(node) for _ in range(9 if isinstance(x, list) else 1)])
    new = [damaged(rng, node[at])] if rng.random() < 0.9 else [node[at]] * rng.choice([0, 2])
    return [*node[:at], *new, *node[at + 1 :]]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_value_comes_back_as_it_was(seed):
    rng = random.Random(seed)
    for sent in (value(rng) for _ in range(60)):
        got = unpack(pack(sent))
        assert type(got) is type(sent), sent
        if isinstance(sent, pd.DataFrame | pd.Series | pd.Index):
            assert got.equals(sent), sent
        expect(got, sent)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_value_is_refused_or_can_be_shown_and_compared(seed):
    rng, refused = random.Random(seed), 0
    for sent in (value(rng) for _ in range(30)):
        tree = msgspec.msgpack.decode(pack(sent))
        for _ in range(10):
            with warnings.catch_warnings(action="ignore"):
                try:
                    got = unpack(msgspec.msgpack.encode(damaged(rng, tree)))
                except NotPlain:
                    refused += 1
                    continue
                repr(got)
                with contextlib.suppress(AssertionError):
                    expect(got, sent)
    assert 0 < refused < 300


@pytest.mark.parametrize("shape", [[], [1, 1]])
def test_an_array_with_other_axes_never_reaches_the_library(shape):
    """pandas crashed the whole process on periods with no axis."""
    message = pack(pd.period_range("2026-01", periods=1, freq="M"))
    vector, other = (b"\xa3<i8" + msgspec.msgpack.encode(x) for x in ([1], shape))
    assert vector in message
    with pytest.raises(NotPlain):
        unpack(message.replace(vector, other))
