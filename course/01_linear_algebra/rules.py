"""What makes an answer right, where several are."""

import numpy as np

from grader.checks import as_array, as_vector, expect, free_form, require, usable

# A route through A.T @ A keeps only half the digits of a zero singular value.
TOLERANCE = 1e-5


def near(got, want, tolerance=TOLERANCE):
    return (np.abs(got - want) <= tolerance * (1 + np.abs(want))).all()


@free_form  # a complex factor of a real matrix is right too
def is_gram_factor(got, want, A):
    P = as_array(got, "P", A.shape, complex)
    if not near(P.conj().T @ P, A):
        require(
            not near(P @ P.conj().T, A),
            "Your P gives A as P Pᴴ. The statement asks for the other order, Pᴴ P.",
            mistake="other_order",
        )
        require(
            not near(P.conj().T @ P, A.conj()),
            "Pᴴ P comes out as the conjugate of A. A complex transpose must be conjugated too.",
            mistake="no_conjugate",
        )
    expect(P.conj().T @ P, A.astype(complex), "P.conj().T @ P", TOLERANCE)


def is_dominant_pair(got, want, A, x0):
    eigenvalue, v = got
    require(
        not (want[0] < 0 and near(-eigenvalue, want[0], 1e-4)),
        "The eigenvalue has the right size, but it is negative here, and a length never is.",
        mistake="sign_lost",
    )
    require(
        near(np.sqrt(v @ v), 1, 1e-4),
        "v does not have Euclidean length 1.",
        mistake="not_unit_length",
    )
    expect(eigenvalue, want[0], "the eigenvalue", 1e-4)
    expect(v, want[1] if v @ want[1] > 0 else -want[1], "v", 1e-4)


@usable(as_vector, 0)
def is_eigendecomposition(got, want, A):
    values, V = got
    require(
        near(values, want[0]) or not near(np.sort(values)[::-1], want[0]),
        "The eigenvalues are right, but not in descending order, sign included.",
        mistake="not_descending",
    )
    expect(values, want[0], "values", TOLERANCE)
    expect(V.T @ V, np.eye(len(A)), "V.T @ V", TOLERANCE, mistake="not_orthonormal")
    if not near(V * values @ V.T, A):
        in_rows = near(V.T * values @ V, A)
        out_of_order = near(V * np.diag(V.T @ A @ V) @ V.T, A)
        # In two dimensions, transposing V and reordering it can have the same effect.
        require(
            len(A) > 2 or not (in_rows or out_of_order),
            "Column i of V must belong to values[i]. The eigenvectors are columns, not rows, "
            "and they move with their values when those are sorted.",
            mistake="vectors_misplaced",
        )
        require(
            not out_of_order,
            "The columns of V are eigenvectors, but not in the order of the values.",
            mistake="vectors_not_sorted",
        )
        require(
            not in_rows,
            "The eigenvectors are the rows of your V. They should be its columns.",
            mistake="vectors_in_rows",
        )
    expect(V * values @ V.T, A, "V @ diag(values) @ V.T", TOLERANCE, mistake="factors_mismatch")


@usable(as_vector, 1)
def is_svd(got, want, A):
    U, s, Vt = got
    if not near(s, want[1]):
        expect(s, want[1], "s", TOLERANCE)
    identity = np.eye(len(s))
    for name, vectors in ("columns of U", U.T), ("rows of Vt", Vt):
        require(
            near(vectors @ vectors.T, identity),
            f"The {name} are not orthonormal. They must be, even where a singular value is "
            "repeated, or is 0 but for rounding.",
            mistake="not_orthonormal",
        )
    require(
        near(U * s @ Vt, A),
        "U @ diag(s) @ Vt is not A. Each column of U must belong to the same row of Vt, "
        "sign included.",
        mistake="factors_mismatch",
    )


def is_pca(got, want, X, k):
    components, variances, Z = got
    require(
        not near(variances * len(X) / (len(X) - 1), want[1]),
        "These variances divide by n. The statement divides by n - 1.",
        mistake="divides_by_n",
    )
    expect(variances, want[1], "variances", TOLERANCE)
    signs = np.where(np.sum(components * want[0], axis=1) < 0, -1, 1)
    expect(components, signs[:, None] * want[0], "components", TOLERANCE)
    require(
        near(Z, signs * want[2]) or not near(Z - Z.mean(axis=0), signs * want[2]),
        "Z is off by a shift. It holds the coordinates of the centred samples.",
        mistake="projects_uncentred",
    )
    expect(Z, signs * want[2], "Z", TOLERANCE)
