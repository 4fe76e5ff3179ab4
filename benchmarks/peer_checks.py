"""The checks as an instructor writes them for nbgrader or pytest: same cases, in-process.

A derivation is judged by its last line alone, which is all that those tools' users can do.
"""

import os
import pickle
from types import SimpleNamespace

import numpy as np

with open(os.environ["PEER_CASES"], "rb") as file:
    CASES = pickle.load(file)

RESULTS = {"derive_sigmoid_grad": "s (1 - s)", "derive_adaboost_alpha": "log((1 - eps)/eps)/2"}


def check_derivation(name, answer):
    import sympy

    symbols = {name: sympy.Symbol(name, positive=True) for name in ("s", "eps")}
    last = answer.strip().splitlines()[-1].rpartition("=")[2]
    got, want = (sympy.parse_expr(text, symbols, "all") for text in (last, RESULTS[name]))
    assert sympy.simplify(sympy.exp(2 * got) - sympy.exp(2 * want)) == 0


def check(name, answer):
    if name in RESULTS:
        check_derivation(name, answer)
        return
    for args, want, rule in CASES[name]:
        with np.errstate(all="ignore"):
            got = answer(*args)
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
