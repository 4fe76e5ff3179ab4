# mlkata:35a17944f63b
"""Linear algebra: norms, kinds of matrices, eigenvectors and the singular value decomposition."""

import numpy as np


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
    >>> U.shape, np.round(s, 4).tolist(), Vt.shape
    ((3, 2), [2.0, 0.0], (2, 2))
    >>> np.allclose(U @ np.diag(s) @ Vt, A), np.allclose(U.T @ U, np.eye(2))
    (True, True)
    """
    k = min(A.shape)
    # AᵀA = V Σ² Vᵀ. eigh lists the smallest first, and rounding can push a zero below 0.
    eigenvalues, V = np.linalg.eigh(A.T @ A)
    largest = np.argsort(-eigenvalues)[:k]
    V = V[:, largest]
    s = np.sqrt(np.maximum(eigenvalues[largest], 0.0))
    rank = np.count_nonzero(s > 1e-6 * s[0])
    s[rank:] = 0.0
    # u = Av / σ ties each left vector to its right one, sign included.
    U = A @ V[:, :rank] / s[:rank]
    # Where σ = 0, any further orthonormal columns serve, and a complete QR supplies them.
    basis = np.linalg.qr(U, mode="complete")[0]
    U = np.hstack([U, basis[:, rank:k]])
    return U, s, V.T
