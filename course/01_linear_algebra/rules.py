"""What makes an answer right, where several are."""

import numpy as np

from grader.checks import expect


def is_svd(got, want, A):
    U, s, Vt = got
    identity = np.eye(len(s))
    # A route through A.T @ A keeps only half the digits of a zero singular value.
    expect(s, want[1], "s", 1e-5)
    expect(Vt @ Vt.T, identity, "Vt @ Vt.T", 1e-5, mistake="not_orthonormal")
    expect(U.T @ U, identity, "U.T @ U", 1e-5, mistake="not_orthonormal")
    expect(U * s @ Vt, A, "U @ diag(s) @ Vt", 1e-5, mistake="factors_mismatch")
