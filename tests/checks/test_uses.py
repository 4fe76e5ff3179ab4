from functools import partial

import numpy as np
import pytest

from grader.checks import (
    as_array,
    as_index,
    as_indices,
    as_integer,
    as_mask,
    as_vector,
    conform,
    expect,
    usable,
)
from grader.checks.cases import Batch, Case
from grader.checks.failures import Failure
from grader.sandbox.arguments import Arguments
from grader.sandbox.values import pack

ROW = np.array([[7, 9]]).view(np.matrix)


@pytest.mark.parametrize(
    ("read", "value", "wanted"),
    [
        (as_index, 7, 7),
        (as_index, np.uint8(7), 7),
        (as_index, np.array(7), 7),
        (as_indices, [7, np.array(9)], [7, 9]),
        (as_indices, np.array([7, 9], dtype=np.uint64), [7, 9]),
        (as_indices, [], []),
        (as_indices, np.array([]), []),
        (as_mask, [True, np.False_], [True, False]),
        (as_mask, [], []),
        (as_vector, (7, 9), [7, 9]),
        (partial(as_vector, matrix="row"), ROW, [7, 9]),
        (partial(as_vector, matrix="column"), ROW.T, [7, 9]),
    ],
)
def test_what_can_be_used_is_read(read, value, wanted):
    assert np.asarray(read(value, "x")).tolist() == wanted


@pytest.mark.parametrize(
    ("read", "value", "words"),
    [
        (as_index, 7.0, "int()"),
        (as_index, True, "is a boolean"),
        (as_indices, np.array([7.0, 9.0]), "holds floats"),
        (as_indices, [7, 9.0], "dtype=int"),
        (as_indices, np.array([7, 9], dtype=object), "holds Python objects"),
        (as_indices, [True, False], "np.flatnonzero"),
        (as_indices, (7, 9), "is a tuple"),
        (as_indices, ROW, "np.ravel"),
        (as_mask, np.array([1, 0]), "dtype=bool"),
        (as_mask, (True, False), "is a tuple"),
        (as_vector, ROW, "np.ravel"),
        (partial(as_vector, matrix="column"), ROW, "np.ravel"),
    ],
)
def test_what_cannot_be_used_is_told_how_to_mend_it_without_a_value(read, value, words):
    with pytest.raises(Failure) as failure:
        read(value, "x")
    assert words in str(failure.value)
    assert words in failure.value.redacted
    assert "7" not in failure.value.redacted


def test_the_helpers_that_go_by_value_still_do():
    assert as_integer(7.0) == 7
    assert as_array([7.0, True], dtype=int).tolist() == [7, 1]
    assert conform([1.0, 0], np.array([True, False])).tolist() == [True, False]


@usable(as_mask, "kept")
@usable(as_index, "pairs", ..., 0)
def is_selection(tolerance, got, want):
    expect(got, want, tolerance=tolerance)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"kept": [1, 0]}, "result['kept'] holds integers"),
        ({"pairs": [(0, 5), (1.0, 6)]}, "result['pairs'][1][0] is a float"),
        ({"pairs": [(0, 5), (2.0, 6)]}, "is 2, and should be 1"),
    ],
)
def test_a_mark_reaches_the_parts_on_its_path_and_no_others(change, words):
    want = {"kept": np.array([True, False]), "pairs": [(0, 5), (1, 6)]}
    case = Case.of(Arguments.of(()), pack(want))
    batch = Batch("select", (case,), (), partial(is_selection, 1e-6))
    batch.assert_correct(want | {"pairs": [(0, 5.0), [1, 6.0]]}, case)
    with pytest.raises(Failure) as failure:
        batch.assert_correct(want | change, case)
    assert words in str(failure.value)
