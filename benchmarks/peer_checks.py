"""The checks as an instructor writes them for nbgrader or pytest: same cases, in-process.

A derivation is judged by its last line alone, which is all that those tools' users can do.
"""

import contextlib
import copy
import operator
import os
import pickle
import signal
from types import SimpleNamespace

import numpy as np

with open(os.environ["PEER_CASES"], "rb") as file:
    CASES, TESTS, SECONDS = pickle.load(file)

RESULTS = {"derive_sigmoid_grad": "s (1 - s)", "derive_adaboost_alpha": "log((1 - eps)/eps)/2"}


def check_derivation(name, answer):
    import sympy

    symbols = {name: sympy.Symbol(name, positive=True) for name in ("s", "eps")}
    last = answer.strip().splitlines()[-1].rpartition("=")[2]
    got, want = (sympy.parse_expr(text, symbols, "all") for text in (last, RESULTS[name]))
    assert sympy.simplify(sympy.exp(2 * got) - sympy.exp(2 * want)) == 0


class OutOfTime(BaseException):
    """No `except Exception` can swallow it."""


@contextlib.contextmanager
def time_limit(name):
    """The same as mlkata's, since a slip in a helper can make a right answer endless."""

    def stop(*_):
        raise OutOfTime

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, SECONDS[name])
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def result_of(answers, function, args, script):
    with np.errstate(all="ignore"):
        if script is None:
            return answers[function](*args)
        from grader.sandbox.scripts import run_script

        return run_script(script, args, answers.__getitem__, None, operator.call)


def run_tests(name, answers):
    """Their `check` does nothing, as its cases are among the others."""
    for test, fixtures in TESTS[name]:
        student = SimpleNamespace(**answers)
        for other in CASES:
            if callable(answers[other]):
                answers[other].check = lambda *_, **__: None
            else:  # a variable, which a test may change
                setattr(student, other, copy.deepcopy(answers[other]))
        with np.errstate(all="ignore"):
            test(student=student, **fixtures)


def check(name, answers):
    if name in RESULTS:
        check_derivation(name, answers[name])
        return
    with time_limit(name):
        run_tests(name, answers)
        check_cases(name, answers)


def check_cases(name, answers):
    for function, args, script, want, rule in CASES[name]:
        got = result_of(answers, function, copy.deepcopy(args) if rule else args, script)
        if rule:
            rule.assert_correct(got, SimpleNamespace(args=args, want=want))
        elif name == "svd":
            U, s, Vt = got
            identity = np.eye(len(s))
            pairs = [
                (s, want[1]),
                (U.T @ U, identity),
                (Vt @ Vt.T, identity),
                (U * s @ Vt, args[0]),
            ]
            assert all(np.allclose(a, b, 1e-5, 1e-5) for a, b in pairs)
        elif name == "adaboost_alpha" and args[0] == 0:
            assert 5 < got < np.inf
        else:
            assert np.allclose(got, want, 1e-6, 1e-6)
