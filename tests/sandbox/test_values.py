import contextlib
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.sandbox.values import NotPlain, Ref, pack, unpack

keys = st.integers() | st.text() | st.tuples(st.integers(), st.booleans())
plain = st.recursive(
    keys | st.none() | st.floats(allow_nan=False) | st.complex_numbers(allow_nan=False),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner) | st.sets(keys),
    max_leaves=10,
)
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@quick
@given(plain)
def test_plain_data_comes_back_as_it_was(value):
    back = unpack(pack(value))
    assert back == value
    assert type(back) is type(value)


@quick
@given(
    arrays.arrays(
        st.sampled_from(["?", "i1", ">i8", "u4", "f4", "f8", "c16", "U3"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
    ).filter(lambda array: array.dtype.kind != "U" or "\\ud" not in ascii(array.tolist()))
)
def test_arrays_come_back_as_they_were(array):
    back = unpack(pack(array))
    np.testing.assert_array_equal(back, array)
    assert (back.shape, back.dtype.kind) == (array.shape, array.dtype.kind)


def test_spoilt_bytes_give_plain_data_or_a_refusal():
    rng = np.random.default_rng(0)
    good = pack({"a": [np.eye(2), np.array(["x", "y"]), (1, 2**70, 1j)], 3: {1, 2}})
    refused = 3000
    for _ in range(3000):
        data = bytearray(good)
        data[rng.integers(len(data))] = rng.integers(256)
        with contextlib.suppress(NotPlain):
            pack(unpack(bytes(data)))
            refused -= 1
    assert 0 < refused < 3000


def test_a_result_cannot_hold_a_function():
    with pytest.raises(NotPlain):
        unpack(pack([len], lambda _: Ref(0)))


@pytest.mark.parametrize("container", [set, dict.fromkeys])
def test_keys_that_were_made_to_collide_are_refused(container):
    assert len(unpack(pack(container(range(20_000))))) == 20_000
    with pytest.raises(NotPlain):
        unpack(pack(container(i * sys.hash_info.modulus for i in range(1000))))
