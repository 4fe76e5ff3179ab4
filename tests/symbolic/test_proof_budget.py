"""A proof stops when it has used up its calls."""

import pytest

from grader.symbolic.proving.proofs import bounded


class Finalized:
    def __del__(self):
        pass


@pytest.mark.parametrize("calls", range(10, 16))
@pytest.mark.parametrize("leave_garbage", [lambda: any(x for x in (1, 2)), lambda: Finalized()])
def test_it_stops_even_if_the_last_call_is_a_finalizer(leave_garbage, calls, capsys):
    turns = []

    def attempt():
        for turn in range(1000):
            turns.append(turn)
            leave_garbage()

    bounded(attempt, calls)
    assert 0 < len(turns) < calls
    assert not capsys.readouterr().err
