import numpy as np
import pytest

from grader.checks import as_array, expect
from grader.checks.failures import Failure


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.bool_(True), True),
        (1, True),
        (3.0, 3),
        (np.array([[True]]).view(np.matrix), True),
        (np.ones((1, 1)).view(np.matrix), np.ones(1)),
        (np.ones((1, 1)).view(np.matrix), np.ones((1, 1)).view(np.matrix)),
        (1.0, np.ones((1, 1)).view(np.matrix)),
        (np.ones((1, 2)).view(np.matrix), [1.0, 1.0]),
        (1e-12, 0),
        (1e9 + 100, 1e9),
        (np.array(0.5), 0.5),
        (0.5 + 0j, 0.5),
        (np.inf, np.inf),
        (3**100, 3**100),
        ([[1, 2]], np.array([[1.0, 2.0]])),
        (np.array([1, 2], dtype=object), np.array([1, 2])),
        (np.array([1.0, 2.0]), (1, 2.0)),
        ([], np.empty((0, 3))),
        ([1, 0], np.array([True, False])),
        (("a", "b"), np.array(["a", "b"])),
        ([np.nan, 1], np.array([np.nan, 1.0])),
        ([[1, 2], [3, 4]], {(3, 4), (1, 2)}),
        ({"a": [1], 2: None}, {2: None, "a": np.ones(1)}),
    ],
)
def test_any_reasonable_spelling_of_a_right_answer_passes(got, want):
    assert expect(got, want) is None


@pytest.mark.parametrize(
    ("got", "want", "words"),
    [
        (0.333, 1 / 3, "is 0.333, and should be 0.33333333"),
        (3**100 + 1, 3**100, "should be"),
        (10**400, 1.0, "infinity"),
        (2, True, "should be True"),
        (2.5, 2, "is 2.5, and should be 2"),
        (1e300, np.inf, "should be inf"),
        (np.ones((1, 1)).view(np.matrix), 1.0, "np.matrix, not a number"),
        ([np.ones((1, 1)).view(np.matrix)], [1], "result[0] is a 1 x 1 np.matrix"),
        (np.ones((1, 2)).view(np.matrix), (1.0, 1.0), "Return a tuple"),
        (1j, 0.0, "a real number"),
        ("1", 1, "should be a number"),
        (np.ones((3, 1)), np.ones(3), "shape (3, 1), and should have shape (3,)"),
        (1.0, np.ones(3), "should be an array"),
        ([[1], [1, 2]], np.ones((2, 2)), "shape"),
        (["1"], np.array([1]), "should be a number"),
        ([1], np.array(["1"]), "should be a string"),
        (["ab"], np.array(["a"]), "result[0] is 'ab'"),
        ([1, np.nan], np.ones(2), "NaN"),
        ([0.0], np.array([np.nan]), "should be nan"),
        ([5.0], np.array([np.inf]), "should be inf"),
        (np.array([255], dtype="u1"), np.array([-1]), "should be -1"),
        ((7, np.ones(3)), (1, np.ones(2)), "result[1] has shape"),
        ({"a": 1, "b": 2}, {"a": 1}, "has the key 'b'"),
        ({}, {"a": 1}, "lacks the key 'a'"),
        ([1, 1], {1}, "twice"),
    ],
)
def test_a_wrong_answer_is_told_type_then_shape_then_value(got, want, words):
    with pytest.raises(Failure) as failure:
        expect(got, want)
    assert words in str(failure.value)


def test_a_rule_can_leave_a_length_open():
    assert as_array([[1, 2]], "x", (None, 2), int).tolist() == [[1, 2]]
    with pytest.raises(Failure, match=r"should have shape \(any, 3\)"):
        as_array([[1, 2]], "x", (None, 3))


@pytest.mark.parametrize("place", [(0, 1), (1, 2**19), (2, 2**19)])
def test_the_first_difference_is_found_anywhere_in_a_large_array(place):
    want = np.zeros((3, 2**19 + 1), np.uint8)
    expect(got := np.asfortranarray(want), want)
    got[place] = got[-1, -1] = 7
    with pytest.raises(AssertionError, match=rf"result\[{place[0]}, {place[1]}\] is 7, and should"):
        expect(got, want)
