"""The checks as an instructor writes them for nbgrader or pytest: same cases, in-process.

A derivation is judged by its last line alone, which is all that those tools' users can do.
"""

import os
import pickle

import numpy as np
import sympy
from sympy.parsing.sympy_parser import parse_expr

with open(os.environ["PEER_CASES"], "rb") as file:
    CASES = pickle.load(file)

_s, _eps = sympy.symbols("s eps", positive=True)
RESULTS = {
    "derive_sigmoid_grad": _s * (1 - _s),
    "derive_adaboost_alpha": sympy.log((1 - _eps) / _eps) / 2,
}


def check(name, answer):
    if name in RESULTS:
        last = answer.strip().splitlines()[-1].rpartition("=")[2]
        got = parse_expr(last, {"s": _s, "eps": _eps}, transformations="all")
        assert sympy.simplify(sympy.exp(2 * got) - sympy.exp(2 * RESULTS[name])) == 0
        return
    for args, want in CASES[name]:
        with np.errstate(all="ignore"):
            got = answer(*args)
        if name == "svd":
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
