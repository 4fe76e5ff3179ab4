# mlkata:2866aeddae61
"""Linear algebra: norms, kinds of matrices, eigenvectors and the singular value decomposition."""

import numpy as np


def vector_norm(x: np.ndarray, p: float) -> float:
    """Return the p-norm of x, (Σ |x_i|^p)^(1/p), or one of its three relatives.

    x is a float array of shape (n,), n >= 1, with entries from -100 to 100. p is one of:

    - a number from 1 to 100, not always whole: the formula above;
    - 0: the number of entries that are not exactly 0;
    - np.inf: the largest absolute value; -np.inf: the smallest absolute value.

    numpy.linalg.norm and numpy.linalg.vector_norm are barred.

    >>> x = np.array([1.0, -4.0, 3.0, 0.0])
    >>> [round(float(vector_norm(x, p)), 4) for p in (0, 1, 2, np.inf, -np.inf)]
    [3.0, 8.0, 5.099, 4.0, 0.0]
    """
    raise NotImplementedError


def matrix_norm(A: np.ndarray, kind: str) -> float:
    """Return a norm of the real (m, n) array A, where m, n >= 1. kind is one of:

    - "column": the largest sum of absolute values in a column;
    - "row": the largest sum of absolute values in a row;
    - "spectral": the square root of the largest eigenvalue of A.T @ A;
    - "frobenius": the square root of the sum of all squared entries.

    numpy.linalg.norm and numpy.linalg.matrix_norm are barred; eigvalsh is allowed.

    >>> A = np.array([[3.0, 0.0], [-4.0, 5.0]])
    >>> kinds = "column", "row", "spectral", "frobenius"
    >>> [round(float(matrix_norm(A, kind)), 4) for kind in kinds]
    [7.0, 9.0, 6.7082, 7.0711]
    """
    raise NotImplementedError


def matrix_properties(A: np.ndarray) -> dict[str, bool]:
    """Tell which of seven properties the real or complex (n, n) array A has.

    Return a dict with these keys, each True or False. Aᵀ is the plain transpose, also for a
    complex A, and Aᴴ is the transpose with every entry conjugated.

        "symmetric"   A = Aᵀ        "hermitian"   A = Aᴴ
        "orthogonal"  AᵀA = I       "unitary"     AᴴA = I
        "normal"      AᴴA = AAᴴ     "idempotent"  AA = A
        "singular"    A has no inverse

    A carries rounding errors. Each equation either holds within 1e-12 or misses by more than
    0.001 in some entry, and |det A| is likewise below 1e-12 or above 0.001.

    >>> found = matrix_properties(np.array([[0, -1j], [1j, 0]]))
    >>> sorted(name for name in found if found[name])
    ['hermitian', 'normal', 'unitary']
    """
    raise NotImplementedError


def definiteness(A: np.ndarray) -> str:
    """Classify the real symmetric (n, n) array A by the signs of xᵀAx over all x ≠ 0.

    Return the first of these that is true: "positive definite" (always > 0), "negative definite"
    (always < 0), "positive semidefinite" (always >= 0), "negative semidefinite" (always <= 0),
    "indefinite". So the zero matrix is "positive semidefinite".

    Each eigenvalue of A is at least 0.01 in size, or is 0 but for a rounding error below 1e-12.

    >>> definiteness(np.array([[1.0, 2.0], [2.0, 1.0]]))
    'indefinite'
    >>> definiteness(np.array([[1.0, -1.0], [-1.0, 1.0]]))
    'positive semidefinite'
    """
    raise NotImplementedError


def gram_factor(A: np.ndarray) -> np.ndarray:
    """Return an (n, n) array P with A = PᴴP, where Pᴴ is P.conj().T.

    A is a real or complex (n, n) array, Hermitian and positive semidefinite. It may be singular,
    and an eigenvalue of 0 may then be computed as a tiny negative number. Any P is right for
    which the equation holds within 1e-5.

    >>> P = gram_factor(np.array([[1.0, 2.0], [2.0, 4.0]]))
    >>> np.round(np.conj(P).T @ P, 4).real.tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    raise NotImplementedError


def power_iteration(A: np.ndarray, x0: np.ndarray) -> tuple[float, np.ndarray]:
    """Return (eigenvalue, v): the eigenvalue of A that is largest in size, and its eigenvector.

    Start from x0, and keep multiplying by A and rescaling. A is a real symmetric (n, n) array.
    The eigenvalue sought may be negative. Its size is from 0.1 to 100, and no other is more than
    0.8 times as large. x0 has shape (n,) and is far from orthogonal to the eigenvector.

    v has shape (n,), Euclidean length 1, and either sign. Both results must be right within 1e-4,
    for which 100 steps are enough. numpy.linalg's eig, eigh, eigvals, eigvalsh and svd are barred.

    >>> eigenvalue, v = power_iteration(np.array([[-2.0, 1.0], [1.0, -2.0]]), np.array([1.0, 0.0]))
    >>> round(float(eigenvalue), 3), np.round(np.abs(v), 3).tolist()
    (-3.0, [0.707, 0.707])
    """
    raise NotImplementedError


def symmetric_eigen(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (values, V) with A = V @ diag(values) @ V.T, by Jacobi's method.

    A is a real symmetric (n, n) array, n from 1 to 6, with entries from -100 to 100. Rotate pairs
    of coordinates (p, q), each time by the angle θ with tan 2θ = 2 A[p, q] / (A[q, q] - A[p, p]),
    until no entry off the diagonal exceeds 1e-10 in size. The lesson has the rotation's matrix.

    values has shape (n,) and is in descending order, sign included: 1 comes before -5. V has
    shape (n, n) and orthonormal columns, and column i is an eigenvector for values[i]. Values may
    repeat, and any such V is right. Each condition must hold within 1e-5. Leave A as it is.
    numpy.linalg's eig, eigh, eigvals, eigvalsh and svd are barred.

    >>> values, V = symmetric_eigen(np.array([[1.0, 2.0], [2.0, 1.0]]))
    >>> np.round(values, 4).tolist(), np.round(np.abs(V)[:, 0], 4).tolist()
    ([3.0, -1.0], [0.7071, 0.7071])
    """
    raise NotImplementedError


def svd(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the thin singular value decomposition (U, s, Vt), with A = U @ diag(s) @ Vt.

    A is a real (m, n) array: tall, square or wide, of any rank, perhaps all zeros. Each of its
    singular values is 0 or lies between 0.01 and 100, and values may repeat. With k = min(m, n):

    - s has shape (k,) and holds the singular values, largest first, zeros included;
    - U has shape (m, k) and orthonormal columns, also those that belong to a zero in s;
    - Vt has shape (k, n) and orthonormal rows.

    Any such factors are right, whatever their signs. Each condition must hold within 1e-5.
    numpy.linalg.svd and svdvals are barred; eigh, qr and matrix_rank are allowed. Mind that by
    way of A.T @ A, a singular value of 0 comes out as anything up to 1e-7 times the largest.

    >>> A = np.array([[1.0, 1.0], [1.0, 1.0], [0.0, 0.0]])
    >>> U, s, Vt = svd(A)
    >>> np.shape(U), np.round(s, 4).tolist(), np.shape(Vt)
    ((3, 2), [2.0, 0.0], (2, 2))
    >>> np.allclose(U @ np.diag(s) @ Vt, A), np.allclose(np.transpose(U) @ U, np.eye(2))
    (True, True)
    """
    raise NotImplementedError


def low_rank(A: np.ndarray, k: int) -> np.ndarray:
    """Return the matrix of rank at most k that is nearest to A in the Frobenius norm.

    It is the sum of the terms σ_i u_i v_iᵀ for the k largest singular values, and has A's shape.
    A is as in svd, and 0 <= k <= min(m, n). The last value kept never ties with the first one
    dropped, unless both are 0. The tolerance is 1e-5. Use your own svd or numpy's.

    >>> np.round(low_rank(np.array([[3.0, 0.0], [4.0, 5.0]]), 1), 4).tolist()
    [[1.5, 1.5], [4.5, 4.5]]
    """
    raise NotImplementedError


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (components, variances, Z): the first k principal components of the rows of X.

    X has shape (n, d), a sample a row, with n >= 2 and 1 <= k <= min(n - 1, d). Centre each
    column, but do not rescale it. The k largest variances are positive and tie with no other.

    - components has shape (k, d). Its rows are the unit directions of greatest variance, greatest
      first, each with either sign.
    - variances has shape (k,): the variance of the data along each, dividing by n - 1.
    - Z has shape (n, k): the coordinates of the centred samples along your components.

    The tolerance is 1e-5. Any function of numpy.linalg is allowed.

    >>> components, variances, Z = pca(np.array([[1.0, 1.0], [4.0, 5.0], [7.0, 9.0]]), 1)
    >>> np.round(np.abs(components), 4).tolist(), np.round(variances, 4).tolist()
    ([[0.6, 0.8]], [25.0])
    >>> np.round(np.abs(Z), 4).tolist()
    [[5.0], [0.0], [5.0]]
    """
    raise NotImplementedError


# Write the trace of A^T A in the entries A_ij of A. The result is the square of the Frobenius
# norm.
# Symbols:
#   m: a count
#   n: a count
#   i: an index from 1 to m
#   j: an index from 1 to n
#   A: m by n, each entry real
# Start from: tr(A^T A)
# End with: an expression in A alone, with no trace, no transpose and no norm.
derive_frobenius_trace = r"""

"""


# The eigenvalues of A are the roots of det(A - lambda I). For a 2 by 2 matrix, write that
# polynomial with the trace t and the determinant D.
# Symbols:
#   a: real
#   b: real
#   c: real
#   d: real
#   lambda: real
# Abbreviations:
#   A = [[a, b], [c, d]]
#   t = a + d
#   D = a d - b c
# Start from: det(A - lambda I)
# End with: an expression in lambda, t and D alone.
derive_characteristic_polynomial = r"""

"""


# Put the thin SVD of A into A^T A. The result shows where V and the singular values can be found.
# Symbols:
#   m: a count
#   n: a count
#   A: m by n, each entry real
#   U: m by n, with orthonormal columns
#   Sigma: the singular values (diagonal, n by n)
#   V: n by n, with orthonormal columns
# Facts:
#   A = U Sigma V^T
#   U^T U = I
#   V^T V = I
# Start from: A^T A
# End with: an expression in V and Sigma alone.
derive_svd_gram = r"""

"""


# The v_i are orthonormal eigenvectors of A^T A. Work out the dot product of A v_i and A v_j, in
# one expression that covers both i = j and i != j. It shows that the A v_i are orthogonal too,
# and gives their lengths.
# Symbols:
#   m: a count
#   n: a count
#   i: an index from 1 to n
#   j: an index from 1 to n
#   A: m by n, each entry real
#   v: v_i is eigenvector i, as a column (n by n, with orthonormal columns)
#   lambda: the eigenvalues (a column of n, each positive)
#   delta: delta_ij is Kronecker's delta (1 on the diagonal and 0 elsewhere)
# Facts:
#   A^T A v_j = lambda_j v_j
#   v_i^T v_j = delta_ij
# Start from: (A v_i) · (A v_j)
# End with: an expression in lambda and delta alone.
derive_svd_orthogonal = r"""

"""


# Question quiz_definite_from_two_numbers
# A symmetric 2 by 2 matrix has the trace -5 and the determinant 6. What kind is it?
#
# - (a) Positive definite
# - (b) Negative definite
# - (c) Indefinite
# - (d) That depends on its entries
#
# Set `quiz_definite_from_two_numbers` to one letter, in quotes.
quiz_definite_from_two_numbers = None


# Question quiz_column_norm, draw 0000000000dfd4b3
# A matrix has the two rows (7, 3, 0) and (-4, -4, -9). What is its column norm?
#
# Set `quiz_column_norm` to the number, to within 0.01, or to code that works it out.
quiz_column_norm = None


# Question quiz_stretch_of_product
# Two 2 by 2 matrices A and B have the spectral norms 3 and 2. What can you say about the spectral
# norm of AB?
#
# - (a) It is exactly 6.
# - (b) It is at most 5.
# - (c) It can be anything from 0 to 6.
# - (d) It can be anything from 2 to 6, but no less.
#
# Set `quiz_stretch_of_product` to one letter, in quotes.
quiz_stretch_of_product = None


# Question quiz_rayleigh_step, draw 000000000097fbe7
# A symmetric matrix A has the rows (2, 2) and (2, 1). Take one step of power iteration from (1,
# 0). What is the Rayleigh quotient of the vector that you reach?
#
# Set `quiz_rayleigh_step` to the number, to within 0.01, or to code that works it out.
quiz_rayleigh_step = None


# Question quiz_slow_power_iteration
# Four symmetric matrices have the eigenvalues below. From a random start, on which does power
# iteration need the most steps to find its eigenvector?
#
# - (a) 10, 1 and -9.9
# - (b) 10, 8 and 7
# - (c) 1000, 500 and 1
# - (d) 0.1, 0.05 and 0.01
#
# Set `quiz_slow_power_iteration` to one letter, in quotes.
quiz_slow_power_iteration = None


# Question quiz_pca_units
# A table gives people's height in metres, age in years, and yearly income in euros. After
# centring, its first principal component points almost exactly along income, and holds 99.99% of
# the variance. What should you conclude?
#
# - (a) Height and age can be dropped, since they carry almost no information.
# - (b) Height and age can be predicted almost perfectly from income.
# - (c) The columns were not centred well enough.
# - (d) Income has the largest numbers. Standardize, and look again.
#
# Set `quiz_pca_units` to one letter, in quotes.
quiz_pca_units = None


# Question quiz_low_rank_error, draw 0000000000c71b00
# A matrix has the singular values 10, 8, 7, 5, 4. How far from it, in the Frobenius norm, is the
# nearest matrix of rank 2?
#
# Set `quiz_low_rank_error` to the number, to within 0.01, or to code that works it out.
quiz_low_rank_error = None
